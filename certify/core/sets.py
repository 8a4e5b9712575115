"""Sets as bitmasks (bit i is item i+1), and the names of their items."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_ITEMS
from certify.core.text import printable, quoted

Rows = NDArray[np.bool_]


def members(mask: int) -> Iterator[int]:
    """The positions in a set, counted from 0.

    >>> list(members(0b1101))
    [0, 2, 3]
    """
    return (i for i, bit in enumerate(reversed(bin(mask))) if bit == "1")


def mask_of(positions: Iterable[int]) -> int:
    """The set with these positions, counted from 0."""
    mask = 0
    for position in positions:
        mask |= 1 << int(position)
    return mask


def subsets(mask: int) -> Iterator[int]:
    """Every subset of a set, from the set itself down to the empty one."""
    subset = mask
    while subset:
        yield subset
        subset = (subset - 1) & mask
    yield 0


def rows_of(masks: Sequence[int] | NDArray[np.integer], n: int) -> Rows:
    """One Boolean row a set."""
    if n < 63:
        packed = np.asarray(masks, dtype="<i8").reshape(-1, 1).view(np.uint8)
    else:
        width = (n + 7) // 8
        joined = b"".join(int(mask).to_bytes(width, "little") for mask in masks)
        packed = np.frombuffer(joined, np.uint8).reshape(-1, width)
    return np.unpackbits(packed, axis=1, count=n, bitorder="little").view(np.bool_)


def masks_of(rows: Rows) -> NDArray[np.int64]:
    """The bitmask of each Boolean row; Python integers past 62 items."""
    packed = np.packbits(rows, axis=1, bitorder="little")
    if rows.shape[1] >= 63:
        return np.array([int.from_bytes(row.tobytes(), "little") for row in packed], dtype=object)
    padded = np.zeros((len(rows), 8), np.uint8)
    padded[:, : packed.shape[1]] = packed
    return padded.view("<i8").ravel()


def set_sizes(n: int) -> NDArray[np.uint8]:
    """The size of every set, in bitmask order."""
    high, low = (np.bitwise_count(np.arange(1 << half)) for half in (n - n // 2, n // 2))
    return (high[:, None] + low).ravel()


def size_order(n: int) -> NDArray[np.intp]:
    """All bitmasks by size, and lexicographically within a size.

    >>> size_order(3).tolist()
    [0, 1, 2, 4, 3, 5, 6, 7]
    """
    descending = np.zeros(1, np.intp)
    for item in reversed(range(n)):
        descending = np.concatenate([descending | (1 << item), descending])
    return descending[np.argsort(np.bitwise_count(descending), kind="stable")]


class Ground:
    """The items of a function, in bit order. Unnamed items are 1..n."""

    def __init__(self, items: Iterable[Hashable]) -> None:
        self.items = tuple(item.item() if isinstance(item, np.generic) else item for item in items)
        self.n = len(self.items)
        _require_count(self.n)
        # Files and messages hold text, so items must differ as text too.
        self.labels: tuple[int | str, ...] = tuple(i if type(i) is int else str(i) for i in self.items)
        seen: set[str] = set()
        for label in map(str, self.labels):
            if label in seen:
                raise InputError(f"two items have the name {quoted(label)}")
            seen.add(label)

    @staticmethod
    def of(items: "Ground | int | Iterable[Hashable] | None", n: int | None = None) -> "Ground":
        """Make the ground set from names, from a count, or from ``n`` alone, and check it against ``n``."""
        if items is None:
            items = n
        if isinstance(items, int | np.integer):
            ground = _numbered(int(items))
        elif isinstance(items, Ground):
            ground = items
        elif isinstance(items, set | frozenset) or not isinstance(items, Iterable):
            raise InputError("items must be their number, or their names in order (a list, not a set)")
        else:
            ground = Ground(items)
        if n is not None and ground.n != n:
            raise InputError(f"{ground.n} items are named, but the function has {n}")
        return ground

    @cached_property
    def named(self) -> bool:
        """Whether the items are anything but 1..n."""
        return self.labels != tuple(range(1, self.n + 1))

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        try:
            return {item: position for position, item in enumerate(self.items)}
        except TypeError:
            raise InputError("item names must be hashable, as text and numbers are") from None

    def mask(self, items: Iterable[Hashable]) -> int:
        """The bitmask of a set of items. A string that names one item is that item."""
        if isinstance(items, str) and items in self._positions:
            items = [items]
        if not isinstance(items, Iterable):
            raise InputError(f"expected a set of items, such as {{{items}}}, not {quoted(items)}")
        try:
            return mask_of(self._positions[item] for item in items)
        except KeyError as error:
            known = self.show((1 << self.n) - 1)
            raise InputError(f"{quoted(error.args[0])} is not one of the items {known}") from None

    def subset(self, mask: int) -> frozenset[Hashable]:
        """The items of a bitmask."""
        return frozenset(self.items[i] for i in members(mask))

    def listed(self, mask: int) -> list[int | str]:
        """The items of a bitmask, for JSON."""
        return [self.labels[i] for i in members(mask)]

    def show(self, mask: int) -> str:
        """Write a set for a person; in a long one, runs of consecutive items are shortened.

        >>> Ground("abc").show(0b101), Ground.of(99).show(2**99 - 3)
        ('{a,c}', '{1,3..99}')
        """
        runs: list[list[str]] = []
        shorten = mask.bit_count() > 12
        last = -2
        for i in members(mask):
            if not shorten or i != last + 1:
                runs.append([])
            runs[-1].append(printable(self.labels[i]))
            last = i
        return "{" + ",".join(f"{r[0]}..{r[-1]}" if len(r) > 2 else ",".join(r) for r in runs) + "}"


def _require_count(n: int) -> None:
    if n < 0:
        raise InputError(f"the number of items cannot be {n}")
    if n > MAX_ITEMS:
        raise TooLarge(f"a function has at most {MAX_ITEMS:,} items")


@cache
def _numbered(n: int) -> Ground:
    _require_count(n)
    return Ground(range(1, n + 1))
