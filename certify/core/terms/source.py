"""Terms, and roots of terms, as the source of a set function's values."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.limits import require_memory, require_table
from certify.core.numbers import DOUBLE_ROUNDING, Exact, json_number
from certify.core.sets import Rows, members, rows_of
from certify.core.terms.base import Cube, Term
from certify.core.terms.blocks import Block, blocks_of
from certify.core.terms.vectors import Vector, joined, lowest_terms
from certify.core.values import Table, Values

MAX_ROOT = 1000
Result = TypeVar("Result", bound=Values)


class TermSource:
    """A term on n items. ``rounding`` is the relative tolerance that its numbers call for."""

    def __init__(self, term: Term, n: int, rounding: Exact = 0) -> None:
        if term.reach > n:
            raise InputError(f"the term uses item {term.reach}, but there are only {n} items")
        self.term, self.n, self.rounding = term, n, rounding

    def at(self, mask: int) -> Exact:
        return self.term.at(rows_of([mask], self.n).tobytes())

    def batch(self, rows: Rows) -> Values:
        parts = (rows[start : start + (1 << 14)] for start in range(0, len(rows), 1 << 14))
        values = lowest_terms(joined(((len(part), self.term.on(part)) for part in parts), len(rows)))
        return Values(values.cells, values.denominator, self.rounding)

    def tabulate(self) -> Table:
        return self.subcube(range(self.n))

    def subcube(self, free: Sequence[int], inside: int = 0) -> Table:
        """The table of ``inside`` (a bitmask) with each set of ``free`` items: bit k is ``free[k]``."""
        require_table(len(free), 1)
        items = [*map(int, free), *members(inside)]
        if inside < 0 or len(set(items)) != len(items) or not all(0 <= item < self.n for item in items):
            raise InputError(
                "the free and the fixed items of a subcube must be distinct items of the function"
            )
        low, high = items[: len(free)][: self.term.piece], items[self.term.piece : len(free)]
        outer = Cube(tuple(high), rows_of([inside], self.n).tobytes())

        def pieces() -> Iterator[tuple[int, Vector]]:
            for index in range(1 << len(high)):
                checkpoint("filling the table", index / (1 << len(high)))
                yield 1 << len(low), self.term.on(Cube(tuple(low), outer.rows(np.array([index])).tobytes()))

        values = lowest_terms(joined(pieces(), 1 << len(free)))
        return Table(values.cells, values.denominator, self.rounding)

    def blocks(self, most: int = 8) -> list[Block] | None:
        """At most ``most`` blocks of items whose counts settle the value, or None."""
        return blocks_of(self.term, self.n, most)

    def document(self) -> dict[str, Any]:
        rounding = {"rounding": json_number(self.rounding)} if self.rounding else {}
        return {"n": self.n, "term": self.term.document()} | rounding


class RootSource:
    """The ``degree``-th root of a non-negative term. ``power`` is exact; the root's values are rounded."""

    def __init__(self, power: TermSource, degree: int) -> None:
        if not 2 <= degree <= MAX_ROOT:
            raise InputError(f"the degree of a root must be from 2 to {MAX_ROOT}")
        self.power, self.degree = power, degree

    def _roots(self, powers: Result) -> Result:
        if powers.bounds[0] < 0:
            raise InputError("the term under the root is negative on some set")
        require_memory(40 * len(powers), "taking roots")
        # Each value is split as m·2^e, with m correctly rounded, so that huge and tiny powers work too.
        if max(powers.magnitude, powers.denominator) < 2**53:
            mantissas, exponents = np.frexp(powers.cells.astype(np.float64) / powers.denominator)
        else:
            cells, bottom = powers.cells.tolist(), powers.denominator
            shifts = [cell.bit_length() - bottom.bit_length() for cell in cells]
            near = [(c << max(-s, 0)) / (bottom << max(s, 0)) for c, s in zip(cells, shifts, strict=True)]
            mantissas, exponents = np.frexp(near)
            exponents = np.where(mantissas == 0, 0, exponents + shifts)
        whole, left = np.divmod(exponents, self.degree)
        if np.abs(whole).max(initial=0) > 1000:
            raise TooLarge("a root is beyond the range of floating point")
        scaled = np.ldexp(mantissas, left)
        roots = np.sqrt(scaled) if self.degree == 2 else scaled ** (1 / self.degree)
        return type(powers)(np.ldexp(roots, whole), rounding=DOUBLE_ROUNDING)

    def at(self, mask: int) -> Exact:
        return self._roots(Values.from_exact([self.power.at(mask)])).at(0)

    def batch(self, rows: Rows) -> Values:
        return self._roots(self.power.batch(rows))

    def tabulate(self) -> Table:
        return self._roots(self.power.tabulate())

    def subcube(self, free: Sequence[int], inside: int = 0) -> Table:
        """As ``TermSource.subcube``."""
        return self._roots(self.power.subcube(free, inside))

    def document(self) -> dict[str, Any]:
        return self.power.document() | {"root": self.degree}
