"""The set function: named items, and an exact value for each set of them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sized
from itertools import chain, combinations, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from certify.core.errors import InputError
from certify.core.limits import require_table
from certify.core.listing import Listing
from certify.core.numbers import Exact, Number, parameter, show_number
from certify.core.sets import Ground, Rows, mask_of, masks_of, members, size_order
from certify.core.sources import Excerpt, Oracle, Source
from certify.core.text import counted, html_table, no_such, quoted
from certify.core.values import Table, Values

if TYPE_CHECKING:
    from certify.core.terms import Term

Items = Ground | int | Iterable[Hashable]
ORDERS = ("bitmask", "size")
_SHOWN_SETS = 32


def items_for_count(count: int) -> int:
    """The n for which a table has ``count`` values."""
    n = count.bit_length() - 1
    if count == 0:
        raise InputError("there are no values")
    if count != 1 << n:
        raise InputError(
            f"there are {count:,} values, but a table has one for each set: "
            f"{1 << n:,} for {counted(n, 'item')}, or {2 << n:,} for {n + 1}"
        )
    return n


def boolean_rows(rows: ArrayLike, n: int | None = None) -> Rows:
    """Check a 0/1 matrix with one row a set and one column an item."""
    array = np.asarray(rows)
    if array.ndim != 2 or n not in (None, array.shape[1]):
        columns = "one column an item" if n is None else counted(n, "column")
        raise InputError(f"expected a 0/1 matrix with one row a set and {columns}, not shape {array.shape}")
    if array.dtype != np.bool_ and not (binary := (array == 0) | (array == 1)).all():
        row, column = np.argwhere(~binary)[0]
        raise InputError(f"row {row + 1}, column {column + 1} of the matrix of sets is neither 0 nor 1")
    return array.astype(np.bool_, copy=False)


def labels_of(values: object) -> list[Any] | None:
    """The labels of a pandas Series, unless they are just 0, 1, 2 and so on."""
    index = getattr(values, "index", None)
    if index is None or not hasattr(index, "tolist"):
        return None
    labels: list[Any] = index.tolist()
    return None if labels == list(range(len(labels))) else labels


def listing_of(mapping: Mapping[Any, object], items: Items | None) -> Listing:
    if not callable(getattr(mapping, "items", None)):
        raise InputError(f"expected a mapping from sets to values, not a {type(mapping).__name__}")
    pairs = list(mapping.items())
    keys = [key for key, _ in pairs]
    sets = [key if isinstance(key, Iterable) and not isinstance(key, str) else (key,) for key in keys]
    if items is None:
        if text := [key for key in keys if isinstance(key, str) and len(key) != 1]:
            raise InputError(
                f"the key {quoted(text[0])} could be one item or several. "
                "Write each set as a tuple or a frozenset, or pass items="
            )
        items = sorted(set().union(*sets), key=lambda i: (0, i) if isinstance(i, Integral) else (1, str(i)))
    ground = Ground.of(items)
    masks = [
        ground.mask(key if isinstance(key, str) else listed) for key, listed in zip(keys, sets, strict=True)
    ]
    for key, listed, mask in zip(keys, sets, masks, strict=True):
        if isinstance(listed, tuple) and listed is key and len(listed) != mask.bit_count():
            raise InputError(f"the key {quoted(key)} lists an item twice")
    values = Values.read([value for _, value in pairs], lambda i: f"f({ground.show(masks[i])})")
    array = np.array(masks, np.int64 if ground.n < 63 else object)
    return Listing(ground, array, values, lambda i: f"the key {quoted(keys[i])}")


class SetFunction:
    """A function from the subsets of n items to exact numbers. It never changes once it is made.

    >>> f = SetFunction.from_table([0, 1, 1, "3/2"], items="ab")
    >>> f.n, f.items, f({"a", "b"})
    (2, ('a', 'b'), Fraction(3, 2))
    """

    # What its file calls the function; ``name`` is where it came from.
    title: str | None = None

    def __init__(self, source: Table | Source, ground: Ground, name: str | None = None) -> None:
        self.source = source
        self.ground = ground
        self.name = name
        self._table = source if isinstance(source, Table) else None

    @staticmethod
    def from_table(
        values: Iterable[object], items: Items | None = None, *, order: str = "bitmask"
    ) -> "SetFunction":
        """Take all 2^n values: integers, fractions, floats or text. They are copied.

        In ``bitmask`` order bit i of the index is item i+1. In ``size`` order the sets go by size, then
        lexicographically: {}, 1, 2, 3, 12, 13, 23, 123.
        """
        if order not in ORDERS:
            raise InputError(no_such("order", order, ORDERS))
        if isinstance(values, str | bytes | set | frozenset | Mapping) or not isinstance(values, Iterable):
            raise InputError(f"the values must be a list or an array, not a {type(values).__name__}")
        if len(shape := getattr(values, "shape", (0,))) != 1:
            raise InputError(f"the values must be one flat list, not an array of shape {shape}")
        labels = labels_of(values)
        # Rising row numbers are what a slice of a longer column has.
        if labels and not (all(type(label) is int for label in labels) and labels == sorted(labels)):
            raise InputError(
                "from_table goes by position, and these values have labels. If the labels are the sets, "
                "use from_mapping; to ignore them, pass values.to_numpy()"
            )
        listed = values if isinstance(values, Sized) else list(values)
        n = items_for_count(len(listed))
        require_table(n, 1)
        ground = Ground.of(items, n)
        if order == "bitmask":
            return SetFunction(Table.read(listed, lambda mask: f"f({ground.show(mask)})"), ground)
        require_table(n, 32)
        masks = size_order(n)
        given = Table.read(listed, lambda index: f"f({ground.show(int(masks[index]))})")
        cells = np.empty_like(given.cells)
        cells[masks] = given.cells
        return SetFunction(Table(cells, given.denominator, given.rounding, given.bounds), ground)

    @staticmethod
    def from_callable(function: Callable[[Any], Any], items: Items, *, batch: bool = False) -> "SetFunction":
        """Wrap a callable on a frozenset of items or, with ``batch``, on a Boolean matrix of sets.

        ``items`` is their names or their number. Nothing is evaluated until a value is needed.
        """
        if not callable(function):
            raise InputError(f"from_callable needs a callable, not a {type(function).__name__}")
        ground = Ground.of(items)
        return SetFunction(Oracle(function, ground, batch), ground)

    @staticmethod
    def from_mapping(mapping: Mapping[Any, object], items: Items | None = None) -> "SetFunction":
        """Take a value for every set. A key is a tuple or a frozenset; without ``items``, these are sorted.

        >>> SetFunction.from_mapping({(): 0, ("a",): 1, ("b",): 2, ("b", "a"): 2})
        <SetFunction on {a,b}: 0, 1, 2, 2>
        """
        listing = listing_of(mapping, items)
        return SetFunction(listing.table(), listing.ground)

    @staticmethod
    def from_moebius(
        coefficients: Mapping[Any, object] | Listing, items: Items | None = None
    ) -> "SetFunction":
        """Take Möbius coefficients (Harsanyi dividends): f(S) is their sum over the listed subsets of S.

        >>> SetFunction.from_moebius({(1,): 1, (2,): 1, (1, 2): -1}).values()
        [0, 1, 1, 1]
        """
        from certify.core.terms import Gates

        listing = (
            coefficients if isinstance(coefficients, Listing) else listing_of(coefficients, items)
        ).distinct()
        term = Gates("all", map(members, listing.masks.tolist()), listing.values.tolist())
        return SetFunction.from_term(term, listing.ground, rounding=listing.values.rounding)

    @staticmethod
    def from_term(term: "Term", items: Items, *, root: int = 1, rounding: Exact = 0) -> "SetFunction":
        """Wrap a term of the expression language, or its ``root``-th root."""
        from certify.core.terms import RootSource, TermSource

        ground = Ground.of(items)
        source = TermSource(term, ground.n, rounding)
        return SetFunction(source if root == 1 else RootSource(source, root), ground)

    @staticmethod
    def from_formula(text: str, n: Items, parameters: Mapping[str, Number] | None = None) -> "SetFunction":
        """Compile a formula on ``n`` items (or on items with these names). Nothing is evaluated yet.

        >>> SetFunction.from_formula("min(size, k) + 0.1*x7", 500, {"k": 2})({1, 7, 500})
        Fraction(21, 10)
        """
        from certify.core.terms.formulas import compile_formula

        ground = Ground.of(n)
        values = {name: parameter(value, quoted(name)) for name, value in (parameters or {}).items()}
        term, root = compile_formula(text, ground.n, values)
        return SetFunction.from_term(term, ground, root=root)

    @property
    def n(self) -> int:
        """The number of items."""
        return self.ground.n

    @property
    def items(self) -> tuple[Hashable, ...]:
        """The items in bit order; 1..n if they have no names."""
        return self.ground.items

    def __call__(self, items: Iterable[Hashable]) -> Exact:
        if isinstance(items, list | tuple | np.ndarray) and self._is_indicator(items):
            raise InputError("f takes a set of items, and this looks like a 0/1 row; use f.batch([row])")
        return self.at(self.ground.mask(items))

    def _is_indicator(self, entries: Any) -> bool:
        # True equals 1, so such a row would pass for the set {1}.
        if any(isinstance(entry, bool | np.bool_) for entry in entries):
            return bool not in map(type, self.items)
        bits = len(entries) == self.n and all(isinstance(e, Integral) and e in (0, 1) for e in entries)
        return bits and len(set(entries)) < self.n

    def at(self, mask: int) -> Exact:
        """The value of the set with this bitmask."""
        if mask >> self.n:
            raise InputError(f"{mask} is not the bitmask of a set of {counted(self.n, 'item')}")
        return (self.source if self._table is None else self._table).at(mask)

    def batch(self, rows: ArrayLike) -> Values:
        """The values of many sets, given as a 0/1 matrix; ``tolist()`` of the result lists them."""
        sets = boolean_rows(rows, self.n)
        if self._table is None and not isinstance(self.source, Table):
            return self.source.batch(sets)
        table = self.table()
        return Values(table.cells[masks_of(sets)], table.denominator, table.rounding)

    @property
    def tabulated(self) -> bool:
        """Whether the table is already in memory."""
        return self._table is not None

    def table(self) -> Table:
        """Every value, in bitmask order, as an array. It is filled once."""
        if self._table is None:
            self._table = self.source if isinstance(self.source, Table) else self.source.tabulate()
        return self._table

    def values(self) -> list[Exact]:
        """Every value, exactly, in bitmask order."""
        return self.table().tolist()

    def __repr__(self) -> str:
        text = f"SetFunction on {self.ground.show((1 << self.n) - 1)}"
        if self._table is not None and self.n <= 4:
            text += f": {', '.join(map(show_number, self.values()))}"
        return f"<{text}>"

    def _repr_html_(self) -> str:
        """The first values by size if they are at hand; nothing is evaluated."""
        if self._table is None:
            return html_table([repr(self)[1:-1]], [["Its values are worked out when they are needed."]])
        sets = chain.from_iterable(combinations(range(self.n), size) for size in range(self.n + 1))
        masks = [mask_of(positions) for positions in islice(sets, _SHOWN_SETS)]
        rows = [[self.ground.show(mask), show_number(self.at(mask))] for mask in masks]
        hidden = (1 << self.n) - len(rows)
        return html_table(["set", "value"], rows + [["…", f"{hidden:,} more"]] * (hidden > 0))


def excerpt_of(values: Mapping[int, Exact], ground: Ground) -> SetFunction:
    """A function of which only these values, by bitmask, are known."""
    return SetFunction(Excerpt(values, ground), ground)


def require_function(value: object) -> SetFunction:
    """Refuse anything but a set function."""
    if not isinstance(value, SetFunction):
        raise InputError(
            f"expected a SetFunction, not a {type(value).__name__}; "
            "make one with SetFunction.from_table or certify.read"
        )
    return value
