"""Exact arithmetic on integer arrays of any size, done in machine numbers wherever they cannot round."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import DTypeLike

from certify.core.budget import checkpoint
from certify.core.sets import Rows
from certify.core.values import Cells

# A block of this many float64 cells stays in cache.
_BLOCK = 1 << 16


def magnitude(cells: Cells) -> int:
    """The greatest absolute value; 0 if there is none."""
    return max(int(cells.max()), -int(cells.min())) if cells.size else 0


def widened(cells: Cells, bound: int) -> Cells:
    """The cells as int64 if ±bound fits, else as Python integers."""
    return cells.astype(np.int64 if bound < 1 << 63 else object, copy=False)


def times(cells: Cells, factor: int | Cells) -> Cells:
    """A product that never overflows."""
    other = abs(factor) if isinstance(factor, int) else magnitude(factor)
    bound = max(magnitude(cells), 1) * max(other, 1)
    product: Cells = widened(cells, bound) * (factor if isinstance(factor, int) else widened(factor, bound))
    return product


def raised(cells: Cells, exponent: int) -> Cells:
    """A power that never overflows."""
    return widened(cells, magnitude(cells) ** exponent) ** exponent


def subset_sums(weights: Sequence[int] | Cells, dtype: DTypeLike, *shape: int) -> Cells:
    """The sum of each subset, in bitmask order, in a type that holds them. A weight has this ``shape``."""
    sums = np.zeros((1 << len(weights), *shape), dtype)
    for i, weight in enumerate(weights):
        np.add(sums[: 1 << i], weight, out=sums[1 << i : 2 << i])
    return sums


def through_floats(cells: Cells, linear_map: Callable[[Cells], Cells]) -> Cells:
    """Apply a linear map whose outputs are signed sums of some of its inputs, exactly.

    The map gets float64 limbs so short that none of its sums can round, whatever their order.
    """
    bits, largest = 52 - len(cells).bit_length(), magnitude(cells)
    shifts = range(0, max(largest.bit_length(), 1), bits)
    cells = widened(cells, largest)
    total = linear_map((cells >> shifts[-1]).astype(np.float64)).astype(np.int64)
    for shift in reversed(shifts[:-1]):
        checkpoint("adding long integers")
        limb = ((cells >> shift) & ((1 << bits) - 1)).astype(np.float64)
        total = (total.astype(object) << bits) + linear_map(limb).astype(np.int64)
    return total


def float_totals(rows: Rows, weights: Cells) -> Cells:
    """``rows @ weights`` in floats, without a float copy of the whole matrix."""
    step = max(_BLOCK // max(rows.shape[1], 1), 1)
    totals = np.empty(len(rows))
    for start in range(0, len(rows), step):
        totals[start : start + step] = rows[start : start + step].astype(np.float64) @ weights
    return totals


def totals(rows: Rows, weights: Cells) -> Cells:
    """``rows @ weights``, exactly."""
    return through_floats(weights, lambda limb: float_totals(rows, limb))


def largest_ratio(tops: Cells, bottoms: Cells) -> Fraction:
    """The greatest tops[k]/bottoms[k], by a knockout of exact comparisons. The bottoms must be positive."""
    while (half := len(tops) // 2) > 0:
        later = times(tops[-half:], bottoms[:half]) > times(tops[:half], bottoms[-half:])
        winners = np.arange(len(tops) - half)
        winners[:half][later] += len(tops) - half
        tops, bottoms = tops[winners], bottoms[winners]
    return Fraction(int(tops[0]), int(bottoms[0]))


def place_of_largest_ratio(tops: Cells, bottoms: Cells) -> int:
    """The first k with the greatest tops[k]/bottoms[k], among the positive bottoms. There must be one."""
    places = np.flatnonzero(bottoms > 0)
    tops, bottoms = tops[places], bottoms[places]
    p, q = largest_ratio(tops, bottoms).as_integer_ratio()
    return int(places[np.argmax(times(tops, q) == times(bottoms, p))])
