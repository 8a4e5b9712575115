"""The arrays that the search for clauses works in, compiled or not."""

from typing import Any, NamedTuple

import numpy as np

from certify.core.values import Cells

# The slots of ``Basis.state``.
SIZE, DETERMINANT, SHIFT, STALLS, WORK, CURSOR, FOUND, RESUME, PIVOTS = range(9)
# How the work on a set, or on a list of sets, ended.
SOLVED, REFUTED, OVERFLOW, PAUSED = range(4)

# Compiled passes read rows of 2^ROW_BITS consecutive cells.
ROW_BITS = 6
ROW = 1 << ROW_BITS
# Sums of two numbers below this cannot overflow int64.
ROOM = 1 << 62
# The largest entry of a compiled basis, so that sums of a few hundred entries need no check.
LARGEST_ENTRY = 1 << 40
# The weights of the objective are positive and at most this.
LARGEST_DUAL = (1 << 10) + 7
# Bland's rule is slow, so it waits for this many degenerate pivots in a row.
PATIENCE = 16


class Job(NamedTuple):
    """Find for each set S an additive w with w(S) ≥ lower[S] − allowance and w ≤ upper + allowance.

    ``upper`` is monotone and at least −allowance. ``pending`` holds the size of each set that still lacks a
    clause, and 0 for the others. ``top`` bounds every cell plus the allowance. ``capacity`` is the total
    absolute weight that ``lanes`` can safely hold, or 0 for Python integers. After ``patience`` pivots in a
    row without progress, Bland's rule takes over. The search pauses after about ``quantum`` cells.
    """

    lower: Cells
    upper: Cells
    pending: Cells
    lanes: Cells
    allowance: int
    top: int
    capacity: int
    patience: int
    quantum: int


def plain_job(lower: Cells, upper: Cells, pending: Cells, magnitude: int, allowance: int = 0) -> Job:
    """A job for Python integers, on tables whose cells are within ±``magnitude``."""
    return Job(lower, upper, pending, np.empty(0), allowance, magnitude + allowance + 1, 0, PATIENCE, 1 << 17)


class Basis(NamedTuple):
    """k tight constraints w(sets[r]) = values[r] on the k ``items`` of one set, which is ``sets[0]``.

    ``inverse[i, r] / determinant`` is the inverse of their matrix, and its row k holds the dual values.
    ``column`` writes the entering set in terms of ``sets``. The weight of an item, by its position in the
    ground set, is ``whole + part / determinant`` with 0 ≤ part < determinant: kept apart, the two stay
    small where their common numerator would overflow.
    """

    state: Cells
    items: Cells
    sets: Cells
    values: Cells
    inverse: Cells
    column: Cells
    whole: Cells
    part: Cells
    scratch: Cells


def new_basis(n: int, dtype: Any) -> Basis:
    """Room for sets of up to ``n`` items, in int64 or in Python integers."""
    shapes = (PIVOTS + 1, n, n, n, (n + 1, n), n, n, n, (3, n + 1))
    return Basis(*(np.zeros(shape, dtype) for shape in shapes))
