"""Fitting an XOS function into a band, with one clause for each set."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np

from certify.classes.xos import write_clauses
from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import simplest
from certify.core.values import Cells, Table, cell_bytes, integer_type
from certify.engines import xos
from certify.engines.integers import magnitude, subset_sums, times
from certify.engines.xos.search import Search
from certify.prover.gaps import Band, Fit
from certify.verifier.axioms import COVER, Step
from certify.verifier.scans import halves

_TASK = "tabulating the clauses"
_BATCH = 1 << 18


def least_above(band: Band) -> tuple[Cells, Cells]:
    """For each set, the least upper bound of a given superset, and that superset."""
    beyond = magnitude(band.upper) + 1
    least = band.upper.astype(integer_type(beyond))
    least[~band.given] = beyond
    origin = np.arange(len(least))
    for item in range(band.n):
        (without, including), (first, second) = halves(least, item), halves(origin, item)
        np.copyto(first, second, where=including < without)
        np.minimum(without, including, out=without)
    return least, origin


def _tabulated(n: int, numerators: list[list[int]], denominators: list[int]) -> Table:
    """The maximum of the clauses. Each is summed on the subsets of its support, in its own denominator."""
    common = math.lcm(*denominators)
    groups: dict[int, dict[int, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    for row, own in zip(numerators, denominators, strict=True):
        groups[own][n - row.count(0)].append(row)
    largest = max(sum(row) * (common // own) for row, own in zip(numerators, denominators, strict=True))
    require_memory(3 * cell_bytes(largest) << n, _TASK)
    best = np.zeros(1 << n, integer_type(max(largest, common)))
    for own, by_size in groups.items():
        reached = np.zeros(1 << n, integer_type(max(sum(row) for rows in by_size.values() for row in rows)))
        for size, rows in by_size.items():
            step = max(_BATCH >> size, 1)
            for start in range(0, len(rows), step):
                checkpoint(_TASK)
                weights = np.array(rows[start : start + step], reached.dtype)
                items = weights.nonzero()[1].reshape(len(weights), size)
                sums = subset_sums(np.take_along_axis(weights, items, axis=1).T, weights.dtype, len(items))
                np.maximum.at(reached, subset_sums(1 << items.T, np.intp, len(items)).ravel(), sums.ravel())
        used = reached.nonzero()[0]
        best[used] = np.maximum(best[used], reached[used].astype(best.dtype) * (common // own))
    for item in range(n):
        without, including = halves(best, item)
        np.maximum(including, without, out=including)
    return Table(best, common)


def fit_clauses(band: Band, only_whole: bool) -> Fit:
    """The bounds must not be negative, and the empty set's lower bound must be 0."""
    upper, origin = least_above(band)
    upper[0] = 0
    top, ceiling = max(magnitude(upper), magnitude(band.lower)), Table(upper)
    share, steps, search = Fraction(1), [], None
    while True:
        # Clauses that reached a greater share reach a smaller one too, so each search goes on from the last.
        above, below = share.as_integer_ratio()
        bounds = (
            times(cells, factor).astype(integer_type(top * below))
            for cells, factor in ((band.lower, above), (upper, below))
        )
        search = Search(
            next(bounds), next(bounds), top * below, Fraction(1, band.denominator * below), sharing=search
        )
        if (cover := next(search.solve_all(), None)) is None:
            break
        cost, _, cover = xos.best_clause(ceiling, cover.target)
        parts = {mask: weight for mask, weight in cover.weights.items() if mask}
        share = Fraction(cost) / int(band.lower[cover.target])
        steps = [
            Step(COVER, (cover.target, *(int(origin[mask]) for mask in parts)), 0, tuple(parts.values()))
        ]
        if only_whole or not share:
            return Fit(simplest(share), steps)
    clauses = search.clauses.integers()
    return Fit(
        simplest(share), steps, _tabulated(band.n, *clauses), {"rule": "clauses"} | write_clauses(*clauses)
    )
