"""What a careful user writes without certify."""

from itertools import combinations

import numba
import numpy as np
from scipy.optimize import linprog

from benchmarks.inputs import Array


def _steps(table: Array, axis: int) -> Array:
    split = table.reshape(-1, 2, 1 << axis)
    return split[:, 1] - split[:, 0]


def numpy_submodular(table: Array) -> bool:
    for j in range(len(table).bit_length() - 1):
        steps = _steps(table, j)
        for i in range(j):
            split = steps.reshape(-1, 2, 1 << i)
            if (split[:, 1] > split[:, 0]).any():
                return False
    return True


def numpy_gross_substitutes(table: Array) -> bool:
    for i, j, k in combinations(range(len(table).bit_length() - 1), 3):
        cube = table.reshape(-1, 2, 1 << k - j - 1, 2, 1 << j - i - 1, 2, 1 << i)
        a = cube[:, 0, :, 0, :, 1] + cube[:, 1, :, 1, :, 0]
        b = cube[:, 0, :, 1, :, 0] + cube[:, 1, :, 0, :, 1]
        c = cube[:, 1, :, 0, :, 0] + cube[:, 0, :, 1, :, 1]
        high = np.maximum(a, b)
        if (np.maximum(np.minimum(a, b), np.minimum(high, c)) != np.maximum(high, c)).any():
            return False
    return numpy_submodular(table)


def numpy_self_bounding(table: Array) -> bool:
    drops = np.zeros_like(table)
    for i in range(len(table).bit_length() - 1):
        steps, split = _steps(table, i), drops.reshape(-1, 2, 1 << i)
        split[:, 1] += np.maximum(steps, 0)
        split[:, 0] -= np.minimum(steps, 0)
    return bool((drops <= table).all())


@numba.njit
def loop_subadditive(table: Array) -> bool:
    for union in range(1, len(table)):
        rest = union & (union - 1)
        part = rest
        while part:
            if table[part] + table[union ^ part] < table[union]:
                return False
            part = (part - 1) & rest
    return True


def lp_xos(table: Array) -> bool:
    """One HiGHS LP a subset, over that subset's own subsets."""
    masks = np.arange(len(table))
    rows = masks[:, None] >> np.arange(len(table).bit_length() - 1) & 1
    for mask in masks[1:]:
        inside = (masks & ~mask) == 0
        matrix = rows[inside][:, rows[mask] == 1]
        if -linprog(-matrix[-1], matrix, table[inside], method="highs").fun < table[mask] - 1e-6:
            return False
    return True
