"""Exact arithmetic on many values at once. Each result's range is worked out first, and picks its type."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from certify.core.errors import TooLarge
from certify.core.limits import MAX_DIGITS, require_memory
from certify.core.numbers import Exact
from certify.core.values import Cells, Values, cell_bytes, integer_type

MAX_BITS = int(MAX_DIGITS * math.log2(10))


def require_bits(bits: float) -> None:
    """Refuse numbers of this many bits if they are past the limit."""
    if bits > MAX_BITS:
        raise TooLarge(f"a value could have more than {MAX_DIGITS:,} digits, the limit for one number")


def type_for(bound: int, count: int) -> np.dtype[Any]:
    """The type for ``count`` integers of at most ``bound``, if there is room for them."""
    require_bits(bound.bit_length())
    require_memory(2 * count * cell_bytes(bound), "evaluating the term")
    return integer_type(bound)


class Vector(NamedTuple):
    """Value i is ``cells[i] / denominator``, with low ≤ cells[i] ≤ high. A lone cell stands for all."""

    cells: Cells
    denominator: int
    low: int
    high: int

    @staticmethod
    def of(numbers: Sequence[Exact]) -> "Vector":
        """Put exact numbers over one denominator."""
        values = Values.from_exact(list(numbers))
        return Vector(values.cells, values.denominator, *values.bounds)

    @property
    def bound(self) -> int:
        """No cell is larger in absolute value."""
        return max(self.high, -self.low, 1)

    def typed(self, bound: int) -> Cells:
        """The cells, in a type that holds them and also ±bound."""
        return self.cells.astype(type_for(max(bound, self.bound), len(self.cells)), copy=False)

    def over(self, denominator: int) -> "Vector":
        """The same values over a multiple of the denominator."""
        if (factor := denominator // self.denominator) == 1:
            return self
        cells = self.typed(self.bound * factor) * factor
        return Vector(cells, denominator, self.low * factor, self.high * factor)

    def filled(self, count: int) -> Cells:
        """The cells, with a lone one repeated."""
        return self.cells if len(self.cells) == count else np.full(count, self.cells[0], self.cells.dtype)


def aligned(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """Two vectors over one denominator and in one type."""
    denominator = math.lcm(a.denominator, b.denominator)
    require_bits(denominator.bit_length())
    a, b = a.over(denominator), b.over(denominator)
    return Vector(a.typed(b.bound), *a[1:]), Vector(b.typed(a.bound), *b[1:])


def add(a: Vector, b: Vector) -> Vector:
    a, b = aligned(a, b)
    low, high = a.low + b.low, a.high + b.high
    bound = max(high, -low, a.bound, b.bound)
    return Vector(a.typed(bound) + b.typed(bound), a.denominator, low, high)


def multiply(a: Vector, b: Vector) -> Vector:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    require_bits(a.denominator.bit_length() + b.denominator.bit_length())
    cells = a.typed(a.bound * b.bound) * b.typed(a.bound * b.bound)
    return Vector(cells, a.denominator * b.denominator, min(corners), max(corners))


def _extreme(ufunc: np.ufunc, pick: Callable[[int, int], int], a: Vector, b: Vector) -> Vector:
    a, b = aligned(a, b)
    # NumPy's minimum and maximum use vector instructions only on two full arrays.
    count = max(len(a.cells), len(b.cells))
    cells = ufunc(a.filled(count), b.filled(count))
    return Vector(cells, a.denominator, pick(a.low, b.low), pick(a.high, b.high))


def minimum(a: Vector, b: Vector) -> Vector:
    return _extreme(np.minimum, min, a, b)


def maximum(a: Vector, b: Vector) -> Vector:
    return _extreme(np.maximum, max, a, b)


def less(a: Vector, b: Vector) -> Vector:
    a, b = aligned(a, b)
    return Vector((a.cells < b.cells).view(np.int8), 1, 0, 1)


def equal(a: Vector, b: Vector) -> Vector:
    a, b = aligned(a, b)
    return Vector((a.cells == b.cells).view(np.int8), 1, 0, 1)


def floor(a: Vector) -> Vector:
    return Vector(a.typed(a.denominator) // a.denominator, 1, a.low // a.denominator, a.high // a.denominator)


def choose(condition: Cells, a: Vector, b: Vector) -> Vector:
    """``a`` where the condition is true, else ``b``."""
    a, b = aligned(a, b)
    cells = np.where(condition, a.cells, b.cells)
    return Vector(cells, a.denominator, min(a.low, b.low), max(a.high, b.high))


def by_distinct_pairs(
    operation: Callable[[Exact, Exact], Exact], a: Vector, b: Vector, bits: float
) -> Vector:
    """Apply an operation with no array form once for each pair of values. Results have about ``bits``."""
    (lefts, left), (rights, right) = (np.unique(v.cells, return_inverse=True) for v in (a, b))
    pairs, which = np.unique(left * len(rights) + right, return_inverse=True)
    require_memory(len(pairs) * (300 + int(bits) // 2), "evaluating the term")
    xs = Values(lefts[pairs // len(rights)], a.denominator).tolist()
    ys = Values(rights[pairs % len(rights)], b.denominator).tolist()
    results = Vector.of(list(map(operation, xs, ys)))
    return results._replace(cells=results.cells[which])


def weighted(switches: Cells, weights: Cells) -> Cells:
    """For each Boolean row, the sum of the weights that it switches on. Their type must hold every sum."""
    sums: Cells = np.einsum("ij,j->i", switches, weights)
    return sums


def joined(pieces: Iterable[tuple[int, Vector]], count: int) -> Vector:
    """Lay pieces, each given with its length, end to end in one array of ``count`` cells."""
    whole, start = Vector(np.zeros(0, np.int8), 1, 0, 0), 0
    for length, piece in pieces:
        if length == count:
            return piece._replace(cells=piece.filled(count))
        done, piece = (
            Vector(whole.cells[:start], *whole[1:]),
            piece.over(math.lcm(whole.denominator, piece.denominator)),
        )
        done = done.over(piece.denominator)
        low, high = min(done.low, piece.low), max(done.high, piece.high)
        cells = whole.cells
        if not start or done.denominator != whole.denominator or integer_type(max(high, -low)) != cells.dtype:
            require_memory(count * cell_bytes(max(high, -low)), "the values of the term")
            cells = np.empty(count, integer_type(max(high, -low)))
            cells[:start] = done.cells
        cells[start : start + length] = piece.cells
        whole, start = Vector(cells, piece.denominator, low, high), start + length
    return whole


def lowest_terms(a: Vector) -> Vector:
    """The same values over their least denominator, in the narrowest type that their range allows."""
    shared, start, step = a.denominator, 0, 64
    while shared > 1 and start < len(a.cells):
        shared = math.gcd(shared, int(np.gcd.reduce(a.cells[start : start + step])))
        start, step = start + step, 2 * step
    if shared > 1:
        a = Vector(a.typed(shared) // shared, a.denominator // shared, a.low // shared, a.high // shared)
    return a._replace(cells=a.typed(0))
