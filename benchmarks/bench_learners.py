"""Algorithm 1 beside HiGHS on the whole program, and the low-degree learner beside a feature matrix."""

from collections.abc import Iterator
from itertools import combinations

import highspy
import numpy as np

import certify
from benchmarks.timing import Row, best_of
from certify import learners


def _xos_samples(n: int, m: int) -> tuple[np.ndarray, np.ndarray]:
    """Sets of many sizes, labelled by the best of ten sparse clauses."""
    random = np.random.default_rng(0)
    sets = random.random((m, n)) < random.uniform(0.03, 0.6, (m, 1))
    sets[np.arange(m), random.integers(0, n, m)] = True
    clauses = 1 + random.integers(0, 100, (10, n)) * (random.random((10, n)) < 0.3)
    return sets, (sets @ clauses.T).max(axis=1)


def _whole_program(sets: np.ndarray, values: np.ndarray, ratio: float) -> None:
    """f² ≤ v(S) ≤ ratio·f² with v ≥ 0: one ranged row a sample, no objective, HiGHS's own settings."""
    (m, n), powers = sets.shape, values.astype(np.float64) ** 2
    row, column = np.nonzero(sets)
    highs = highspy.Highs()
    highs.silent()
    highs.addVars(n, np.zeros(n), np.full(n, np.inf))
    starts = np.searchsorted(row, np.arange(m)).astype(np.int32)
    highs.addRows(m, powers, ratio * powers, len(row), starts, column.astype(np.int32), np.ones(len(row)))
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError("HiGHS found no solution")


def _separator_row(sets: np.ndarray, values: np.ndarray, ratio: int, label: str) -> Row:
    learner = learners.Algorithm1(ratio=ratio)
    if learner.fit(sets, values).score(sets, values) != 1:
        raise RuntimeError("the hypothesis misses its own sample")
    ours = best_of(lambda: learner.fit(sets, values))
    peer = best_of(lambda: _whole_program(sets, values, ratio + 1), runs=3, warm=False)
    job = f"Algorithm 1, n={sets.shape[1]}, {len(sets):,} samples, {label}"
    return Row(job, ours, "HiGHS, whole program", peer, 5)


def _feature_matrix(sets: np.ndarray, labels: np.ndarray, degree: int) -> np.ndarray:
    """Each parity is one product of a smaller parity and an item, in bytes; then one matrix product."""
    m, n = sets.shape
    subsets = [subset for size in range(degree + 1) for subset in combinations(range(n), size)]
    place = {subset: k for k, subset in enumerate(subsets)}
    signs = np.ascontiguousarray(1 - 2 * sets.T.astype(np.int8))
    matrix = np.ones((len(subsets), m), np.int8)
    for k, subset in enumerate(subsets[1:], 1):
        np.multiply(matrix[place[subset[:-1]]], signs[subset[-1]], out=matrix[k])
    return np.einsum("ij,j->i", matrix, labels.astype(np.float64)) / m


def _low_degree_row(n: int, m: int, degree: int) -> Row:
    random = np.random.default_rng(0)
    sets = random.random((m, n)) < 0.5
    labels = np.minimum(sets @ random.integers(1, 100, n), 25 * n) / (25 * n)
    learner = learners.LowDegree(degree=degree)
    at_empty_set = learner.fit(sets, labels).predict(np.zeros((1, n)))[0]
    if not np.isclose(at_empty_set, _feature_matrix(sets, labels, degree).sum()):
        raise RuntimeError("the two fits disagree")
    ours = best_of(lambda: learner.fit(sets, labels))
    peer = best_of(lambda: _feature_matrix(sets, labels, degree))
    return Row(
        f"low-degree learner, n={n}, degree {degree}, {m:,} samples", ours, "NumPy, feature matrix", peer, 10
    )


def rows(n: int = 100, m: int = 50_000, small_n: int = 16, degree: int = 4) -> Iterator[Row]:
    certify.load_engines()
    sets, values = _xos_samples(n, m)
    yield _separator_row(sets, values, n, "R=n")
    least = int(learners.LeastFactor().fit(sets, values).ratio_)
    yield _separator_row(sets, values, least, f"R={least}, the least whole R that fits")
    # As many samples as the guarantee needs for error 0.2 with probability 2/3.
    draws = learners.LowDegree(degree=degree).sample_size(small_n, "0.2", "1/3")
    yield _low_degree_row(small_n, draws, degree)
