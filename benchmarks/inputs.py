"""Seeded tables on which no scan can stop early."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def additive(weights: Array) -> Array:
    table = np.zeros(1, weights.dtype)
    for weight in weights:
        table = np.concatenate([table, table + weight])
    return table


def submodular(n: int, bits: int = 13, seed: int = 0) -> Array:
    """A sum of four budget-additive functions, with values just below 2^bits."""
    rng, cap = np.random.default_rng(seed), (1 << bits - 2) - 1
    return sum(np.minimum(additive(rng.integers(1, 4 * cap // n, n)), cap) for _ in range(4))


def late_violation(n: int, seed: int = 0) -> Array:
    """Submodular but for its last value. As an XOS function it takes very many clauses."""
    table = submodular(n, seed=seed)
    table[-1] += 1
    return table


def submodular_floats(n: int, seed: int = 0) -> Array:
    """The root of an additive function whose weights span six orders of magnitude."""
    return np.sqrt(additive(10 ** np.random.default_rng(seed).uniform(-3, 3, n)))


def gross_substitutes(n: int, seed: int = 0) -> Array:
    """An additive function plus concave functions of the counts in nested blocks."""
    rng = np.random.default_rng(seed)
    table = additive(rng.integers(1, 100, n))
    for block in (np.arange(n) < n // 4, np.arange(n) < n // 2, np.arange(n) >= n // 2, np.ones(n, bool)):
        steps = np.sort(rng.integers(0, 100, n))[::-1]
        table += np.concatenate([[0], np.cumsum(steps)])[additive(block.astype(np.int64))]
    return table


def coverage(n: int, seed: int = 0) -> Array:
    """Twenty weighted points, each covered by about a third of the items."""
    rng, sets = np.random.default_rng(seed), np.arange(1 << n, dtype=np.int32)
    points = (int((rng.random(n) < 1 / 3) @ (1 << np.arange(n))) for _ in range(20))
    return sum(np.where(sets & point, rng.integers(1, 400), 0) for point in points)


def xos(n: int, clauses: int, seed: int = 0) -> Array:
    rng, table = np.random.default_rng(seed), np.zeros(1 << n, np.int64)
    for _ in range(clauses):
        np.maximum(table, additive(rng.integers(0, (1 << 13) // n, n)), out=table)
    return table


def subadditive(n: int, seed: int = 0) -> Array:
    """An XOS function rounded up to multiples of 100, which keeps it subadditive and no more."""
    return -(-xos(n, 5, seed) // 100) * 100
