"""What every term offers, and the collections of sets on which it is evaluated."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact, simplest
from certify.core.sets import Rows, rows_of
from certify.core.terms.vectors import Vector, joined, require_bits
from certify.core.values import Cells

# A level of a term is two levels of JSON, and a certificate that holds it must stay readable.
MAX_DEPTH = 90
MAX_SIZE = 20_000_000
WHOLE_TABLE = 64

# Items start..stop-1, counted from 0, and what they have in common.
Run = tuple[int, int, Hashable]
# Where a value will be used; None for everywhere. Elsewhere a division by zero is no error.
Live = Cells | None


class Cube(NamedTuple):
    """The sets that add some ``free`` items to ``base``: bit k of an index stands for ``free[k]``.

    ``base`` has one byte an item, 1 or 0, and 0 at the free items.
    """

    free: tuple[int, ...]
    base: bytes

    def rows(self, indices: Cells) -> Rows:
        """The sets with these indices."""
        rows = np.tile(np.frombuffer(self.base, np.bool_), (len(indices), 1))
        rows[:, list(self.free)] = rows_of(indices, len(self.free))
        return rows

    def opened(self, items: Sequence[int]) -> "Cube":
        """The larger cube in which these members of the base are free too. This one is its last part."""
        base = bytearray(self.base)
        for item in items:
            base[item] = 0
        return Cube((*self.free, *items), bytes(base))


Sets = Rows | Cube


def count_of(sets: Sets) -> int:
    """How many sets there are."""
    return 1 << len(sets.free) if isinstance(sets, Cube) else len(sets)


def ratio(numerator: int, denominator: int) -> Exact:
    """An exact quotient."""
    return numerator if denominator == 1 else simplest(Fraction(numerator, denominator))


def reach_of(items: Iterable[int]) -> int:
    """The least n that has all these items."""
    listed = list(items)
    if min(listed, default=0) < 0 or max(listed, default=0) >= MAX_ITEMS:
        raise InputError(f"items are numbered from 1 to at most {MAX_ITEMS:,}")
    return max(listed, default=-1) + 1


class Term(ABC):
    """An expression whose value depends on a set. It never changes, and its items are counted from 0.

    ``reach`` is the least n on which it makes sense, ``size`` the length of its description, and ``bits``
    an estimate of its numbers' length. Its table is best filled 2^``piece`` values at a time.
    """

    def __init__(
        self, parts: Sequence["Term"] = (), *, reach: int = 0, size: int = 0, bits: float = 0, piece: int = 18
    ) -> None:
        self.parts = tuple(parts)
        self.reach: int = max([reach, *(part.reach for part in parts)])
        self.piece: int = max([piece, *(part.piece for part in parts)])
        self.size: int = 1 + size + sum(part.size for part in parts)
        self.depth: int = 1 + max((part.depth for part in parts), default=0)
        self.bits = bits
        require_bits(bits)
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"the term is nested more than {MAX_DEPTH} deep, which is the limit")
        if self.size > MAX_SIZE:
            raise TooLarge(f"the term has more than {MAX_SIZE:,} entries, which is the limit")

    @abstractmethod
    def at(self, row: bytes) -> Exact:
        """The value of one set, given as one byte an item. This defines the term's meaning."""

    @abstractmethod
    def on(self, sets: Sets, live: Live = None) -> Vector:
        """The values of many sets."""

    @abstractmethod
    def document(self) -> dict[str, Any]:
        """The term as JSON data."""

    def groupings(self) -> Iterator[Sequence[Run]]:
        """Lists of runs, such that two items which no list tells apart can be swapped."""
        for part in self.parts:
            yield from part.groupings()

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, parts first."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def one_by_one(self, sets: Sets, live: Live = None) -> Vector:
        """The values of many sets, for a term that has no array form on them."""

        def value(row: Cells) -> Exact:
            checkpoint("evaluating the term")
            return self.at(row.tobytes())

        def piece(indices: Cells) -> tuple[int, Vector]:
            rows = sets.rows(indices) if isinstance(sets, Cube) else sets[indices]
            used = np.ones(len(rows), np.bool_) if live is None else live[indices]
            return len(rows), Vector.of(
                [value(row) if use else 0 for row, use in zip(rows, used, strict=True)]
            )

        count = count_of(sets)
        return joined((piece(np.arange(i, min(i + 256, count))) for i in range(0, count, 256)), count)
