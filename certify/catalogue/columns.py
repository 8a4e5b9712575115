"""Exact arithmetic on whole arrays, for steps that speak of every set at once."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, Table, Values, cell_bytes
from certify.engines import integers


def _widened(cells: Cells, magnitude: int) -> Cells:
    """The cells in a type that holds ±magnitude, so that no operation below can overflow."""
    if magnitude >= 1 << 63:
        require_memory(2 * cells.size * cell_bytes(magnitude), "exact arithmetic on every set")
    return integers.widened(cells, magnitude)


class Column:
    """Rationals over one denominator: machine integers while they fit, and Python's after that.

    >>> (Column.of([1, Fraction(1, 2)]) ** 2 * 2**70 + 1).tolist() == [2**70 + 1, 2**68 + 1]
    True
    """

    # NumPy then leaves ``array * column`` to this class.
    __array_ufunc__ = None

    def __init__(self, cells: Cells, denominator: int = 1) -> None:
        if cells.dtype.kind not in "biuO":
            raise TypeError(f"a column holds integers, not {cells.dtype}")
        self.cells, self.denominator = cells, denominator

    @staticmethod
    def of(values: "Operand") -> "Column":
        """A table, an integer or Boolean array, a list of exact numbers, or one number for every place."""
        if isinstance(values, Column):
            return values
        if isinstance(values, np.ndarray):
            return Column(values)
        if not isinstance(values, Values):
            values = Values.from_exact(list(values) if isinstance(values, Sequence) else [values])
        whole = values.integral()
        return Column(whole.cells, whole.denominator)

    @staticmethod
    def over_sets(weights: Iterable[Exact], combine: np.ufunc = np.add) -> "Column":
        """Each set's total weight in bitmask order; with ``np.maximum``, its largest weight or 0."""
        given = Column.of(list(weights))
        parts = _widened(given.cells, given.magnitude * len(given))
        cells = np.zeros(1 << len(parts), parts.dtype)
        for item in range(len(parts)):
            cells[1 << item : 2 << item] = combine(cells[: 1 << item], parts[item : item + 1])
        return Column(cells, given.denominator)

    @cached_property
    def magnitude(self) -> int:
        """A bound on the cells' absolute values, at least 1."""
        return max(integers.magnitude(self.cells), 1)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, places: Any) -> "Column":
        """The entries at a slice, an array of positions or a Boolean array."""
        return Column(self.cells[places], self.denominator)

    def _value(self, cell: Any) -> Exact:
        return simplest(Fraction(int(cell), self.denominator))

    def at(self, place: int) -> Exact:
        """One entry."""
        return self._value(self.cells[place])

    def tolist(self) -> list[Exact]:
        """Every entry."""
        return list(map(self._value, self.cells.tolist()))

    def table(self) -> Table:
        """The entries as the table of a function."""
        return Table(_widened(self.cells, self.magnitude).copy(), self.denominator)

    def sum(self) -> Exact:
        """The sum of the entries."""
        return self._value(_widened(self.cells, self.magnitude * len(self)).sum())

    def mean(self) -> Exact:
        """The mean of the entries."""
        return simplest(Fraction(self.sum(), len(self)))

    def max(self) -> Exact:
        """The greatest entry."""
        return self._value(self.cells.max())

    def min(self) -> Exact:
        """The least entry."""
        return self._value(self.cells.min())

    def __add__(self, other: "Operand") -> "Column":
        mine, theirs, denominator = aligned(self, other)
        return Column(mine + theirs, denominator)

    def __sub__(self, other: "Operand") -> "Column":
        mine, theirs, denominator = aligned(self, other)
        return Column(mine - theirs, denominator)

    def __rsub__(self, other: "Operand") -> "Column":
        return Column.of(other) - self

    def __mul__(self, other: "Operand") -> "Column":
        factor = Column.of(other)
        bound = self.magnitude * factor.magnitude
        cells = _widened(self.cells, bound) * _widened(factor.cells, bound)
        return Column(cells, self.denominator * factor.denominator)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Exact) -> "Column":
        return self * (1 / Fraction(divisor))

    def __pow__(self, exponent: int) -> "Column":
        return Column(_widened(self.cells, self.magnitude**exponent) ** exponent, self.denominator**exponent)

    def __neg__(self) -> "Column":
        return self * -1

    def __abs__(self) -> "Column":
        return Column(np.abs(_widened(self.cells, self.magnitude)), self.denominator)

    def __lt__(self, other: "Operand") -> Cells:
        return (self - other).cells < 0

    def __le__(self, other: "Operand") -> Cells:
        return (self - other).cells <= 0

    def __gt__(self, other: "Operand") -> Cells:
        return (self - other).cells > 0

    def __ge__(self, other: "Operand") -> Cells:
        return (self - other).cells >= 0

    def equals(self, other: "Operand") -> Cells:
        """Where the two agree, as a Boolean array."""
        same: Cells = (self - other).cells == 0
        return same


Operand = Column | Values | Cells | Sequence[Exact] | Exact


def aligned(first: Operand, second: Operand) -> tuple[Cells, Cells, int]:
    """Both as numerators of one length over one denominator, with room for their sum or difference."""
    columns = Column.of(first), Column.of(second)
    denominator = math.lcm(*(column.denominator for column in columns))
    bound = sum(column.magnitude * (denominator // column.denominator) for column in columns)
    mine, theirs = np.broadcast_arrays(
        *(_widened(c.cells, bound) * (denominator // c.denominator) for c in columns)
    )
    return mine, theirs, denominator


def larger(first: Operand, second: Operand) -> Column:
    """The greater of the two at each place."""
    mine, theirs, denominator = aligned(first, second)
    return Column(np.maximum(mine, theirs), denominator)


def smaller(first: Operand, second: Operand) -> Column:
    """The lesser of the two at each place."""
    mine, theirs, denominator = aligned(first, second)
    return Column(np.minimum(mine, theirs), denominator)


def select(condition: Cells, first: Operand, second: Operand) -> Column:
    """``first`` where the condition is true, and ``second`` elsewhere."""
    mine, theirs, denominator = aligned(first, second)
    return Column(np.where(condition, mine, theirs), denominator)
