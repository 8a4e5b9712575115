"""Seeded tables for the XOS tests, and brute-force checks of what the search returns."""

import math
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog


def sums(weights):
    result = np.zeros(1, np.asarray(weights).dtype)
    for weight in weights:
        result = np.concatenate([result, result + weight])
    return result


def maximum(clauses):
    return np.max([sums(clause) for clause in clauses], axis=0)


def rademacher(random, n):
    """A sum of maxima, which needs many clauses with fractional weights."""
    vectors = random.integers(-5, 6, (6, n))
    return sum(maximum(np.maximum(vectors * random.choice([-1, 1], n), 0)) for _ in range(8))


def monotone_closure(cells):
    for item in range(len(cells).bit_length() - 1):
        halves = cells.reshape(-1, 2, 1 << item)
        np.maximum(halves[:, 0], halves[:, 1], out=halves[:, 1])
    return cells


def valuations(seed, count, sizes=range(1, 8)):
    """XOS tables, and near misses that differ by one step at one set."""
    random = np.random.default_rng(seed)
    for index in range(count):
        n = sizes[index % len(sizes)]
        cells = (
            rademacher(random, n) if index % 3 == 0 else maximum(random.integers(0, 9, (2 + index % 9, n)))
        )
        if index % 2:
            cells[random.integers(1, 1 << n)] += random.choice([-1, 1])
            cells = monotone_closure(cells)
        yield cells.tolist()


def highs_best(f, target):
    """The greatest w(target) over additive 0 ≤ w ≤ f."""
    rows = np.arange(len(f))[:, None] >> np.arange(len(f).bit_length() - 1) & 1
    return -linprog(-rows[target], A_ub=rows, b_ub=f).fun


def exact_maximum(clauses):
    common = math.lcm(*(weight.denominator for clause in clauses for weight in clause))
    assert all(weight >= 0 for clause in clauses for weight in clause)
    rows = [np.array([int(weight * common) for weight in clause], object) for clause in clauses]
    return [Fraction(value, common) for value in maximum(rows).tolist()]


def assert_covers(cover):
    assert all(weight > 0 for weight in cover.weights.values())
    for item in range(cover.target.bit_length()):
        assert sum(w for mask, w in cover.weights.items() if mask >> item & 1) >= cover.target >> item & 1


def proves_membership(f, found, tolerance=0):
    """Check clauses or a cover against the definition; say which it was."""
    f = [Fraction(value) for value in f]
    if hasattr(found, "target"):
        assert_covers(found)
        cost = sum(weight * (f[mask] + tolerance) for mask, weight in found.weights.items())
        assert cost < f[found.target] - tolerance
        return False
    assert all(abs(a - b) <= tolerance for a, b in zip(exact_maximum(found.tolist()), f, strict=True))
    return True
