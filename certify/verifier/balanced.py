"""The fractional covers that define XOS on a few items: the minimal balanced collections."""

from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np

from certify.core.numbers import Exact, simplest
from certify.core.values import Cells

MOST_ITEMS = 5


def _determinants(columns: list[Cells], size: int) -> Cells:
    """The determinants of many 0/1 matrices whose columns are bitmasks, by expansion in minors."""
    minors: dict[tuple[int, ...], Cells] = {(): np.ones_like(columns[0])}
    for count, column in enumerate(columns, 1):
        smaller, minors = minors, {}
        for rows in combinations(range(size), count):
            minors[rows] = np.zeros_like(column)
            for k, i in enumerate(rows):
                minors[rows] += (
                    (-1) ** (count - 1 - k) * (column >> i & 1) * smaller[rows[:k] + rows[k + 1 :]]
                )
    return minors[tuple(range(size))]


@cache
def balanced_collections(size: int) -> list[dict[int, Exact]]:
    """The vertices of {weights ≥ 0 on proper subsets of ``size`` items: each item has the total 1}.

    A valuation is XOS exactly when no such collection, within any set, costs less than that set
    (Bondareva and Shapley).

    >>> [len(balanced_collections(size)) for size in range(5)]
    [0, 0, 1, 5, 41]
    """
    if size > MOST_ITEMS:
        raise ValueError(f"balanced collections are listed for at most {MOST_ITEMS} items")
    if size < 2:
        return []
    full = (1 << size) - 1
    bases = np.array(list(combinations(range(1, full), size)), np.int8)
    columns, ones = list(bases.T), np.full(len(bases), full, np.int8)
    whole = _determinants(columns, size)
    cramer = np.array([_determinants([*columns[:k], ones, *columns[k + 1 :]], size) for k in range(size)]).T
    feasible = (whole != 0) & (cramer * whole[:, None] >= 0).all(axis=1)
    found: dict[tuple[int, ...], dict[int, Exact]] = {}
    for sets, tops, bottom in zip(*(x[feasible].tolist() for x in (bases, cramer, whole)), strict=True):
        used = {mask: top for mask, top in zip(sets, tops, strict=True) if top}
        if tuple(used) not in found:
            found[tuple(used)] = {mask: simplest(Fraction(top, bottom)) for mask, top in used.items()}
    return list(found.values())
