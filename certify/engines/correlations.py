"""Exact sums of labels times parities, Σ_k y_k·χ_S(x_k), for every small set S."""

from itertools import combinations
from math import comb

import numpy as np

from certify.core.budget import checkpoint
from certify.core.sets import Rows, masks_of
from certify.core.values import Cells
from certify.engines.integers import through_floats
from certify.engines.transforms import walsh_hadamard

MOST_HISTOGRAM_ITEMS = 24
_BLOCK = 1 << 19


def correlations(rows: Rows, labels: Cells, degree: int) -> Cells:
    """One sum for each set of at most ``degree`` items: by size, then lexicographically.

    >>> correlations(np.array([[0, 0], [1, 0], [1, 1]], bool), np.array([1, 2, 4]), 2).tolist()
    [7, -5, -1, 3]
    """
    m, n = rows.shape
    degree = min(degree, n)
    count = sum(comb(n, size) for size in range(degree + 1))
    # A step of the transform costs about as much as a few steps of a matrix product.
    if n <= MOST_HISTOGRAM_ITEMS and 4 * n << n <= (m + 1000) * count:
        masks, wanted = masks_of(rows), _small_masks(n, degree)
        return through_floats(
            labels, lambda limb: walsh_hadamard(np.bincount(masks, limb, 1 << n).astype(np.int64))[wanted]
        )
    return through_floats(labels, lambda limb: _by_products(rows, limb, degree, count))


def _small_masks(n: int, degree: int) -> Cells:
    bits = 1 << np.arange(n)
    levels = [np.zeros(1, np.int64)]
    for _ in range(degree):
        levels.append((levels[-1][:, None] | bits)[levels[-1][:, None] < bits])
    return np.concatenate(levels)


def _by_products(rows: Rows, labels: Cells, degree: int, count: int) -> Cells:
    """The sets that differ only in their last two items share one matrix product."""
    m, n = rows.shape
    sums = np.zeros(count)
    sums[0] = labels.sum()
    step = max(_BLOCK // max(n, 1), 256)
    above = np.triu(np.ones((n, n), bool), 1) if degree > 1 else np.zeros((0, 0), bool)
    for start in range(0, m if degree else 0, step):
        signs, part = (
            1.0 - 2.0 * np.ascontiguousarray(rows[start : start + step].T),
            labels[start : start + step],
        )
        sums[1 : n + 1] += signs @ part
        place = n + 1
        for size in range(degree - 1):
            for prefix in combinations(range(n - 2), size):
                checkpoint("estimating the coefficients", start / m)
                first = prefix[-1] + 1 if prefix else 0
                signed = signs[first:] * (part * signs[list(prefix)].prod(axis=0))
                pairs = (signed @ signs[first:].T)[above[first:, first:]]
                sums[place : place + len(pairs)] += pairs
                place += len(pairs)
    return sums
