"""The rules for OXS: trees that give the function, or a Mason–Ingleton inequality that no trees could break.

docs/certificates/oxs.md proves what the second rule relies on.
"""

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import lcm
from operator import and_
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import Exact, show_number
from certify.core.sets import mask_of, members
from certify.core.values import Cells, Table, cell_bytes, integer_type
from certify.core.verdict import Status
from certify.verifier.membership import NESTED, Question, Rule, establish
from certify.verifier.scans import halves
from certify.verifier.shapes import BOOLEAN, NUMBER, SET, list_of, record, require

# "nearly" means trees that miss no value by more than this many tolerances.
NEARLY_FACTOR = 2


def restricted(cells: Cells, items: int) -> Cells:
    """The table of the subsets of ``items``."""
    n = len(cells).bit_length() - 1
    axes = tuple(slice(None) if items >> i & 1 else slice(1) for i in reversed(range(n)))
    return np.reshape(cells.reshape((2,) * n)[(*axes, ...)], -1)


def with_tree(values: Cells, tree: list[int]) -> Cells:
    """The best matching of each set, once one more tree may take one of its items."""
    best = values.copy()
    for item, weight in enumerate(tree):
        if weight:
            checkpoint("matching items to trees")
            including = halves(best, item)[1]
            np.maximum(including, halves(values, item)[0] + weight, out=including)
    return best


def _on_one_scale(table: Table, items: int, numbers: list[Exact]) -> tuple[Cells, list[int], int]:
    """A restriction and some numbers as integers over one denominator, with room for n + 1 of them a side."""
    whole = table.integral()
    unit = lcm(whole.denominator, *(number.denominator for number in numbers))
    scaled = [int(number * unit) for number in numbers]
    factor = unit // whole.denominator
    bound = (2 * table.n + 2) * max(max(whole.magnitude, 1) * factor, *map(abs, scaled), 0)
    require_memory(4 * cell_bytes(bound) << items.bit_count(), "checking the evidence about OXS")
    return restricted(whole.cells, items).astype(integer_type(bound)) * factor, scaled, unit


def largest_error(table: Table, trees: list[list[Exact]]) -> Fraction:
    """The furthest that the best matching of any set into the trees is from its value."""
    n = table.n
    require(len(trees) <= n, "there are more trees than items, which is never needed")
    require(all(len(tree) == n for tree in trees), "a tree must have one weight for each item")
    require(all(weight >= 0 for tree in trees for weight in tree), "a weight is negative")
    cells, weights, unit = _on_one_scale(table, len(table) - 1, [w for tree in trees for w in tree])
    values = np.zeros_like(cells)
    for j in range(len(trees)):
        values = with_tree(values, weights[j * n : (j + 1) * n])
    return Fraction(int(np.abs(values - cells).max()), unit)


def check_trees(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if each value is the weight of the best matching of its set into the trees."""
    require(largest_error(question.function.table(), fields["trees"]) == 0, "the trees do not give f")
    return "holds"


def check_near_trees(question: Question, fields: dict[str, Any]) -> Status:
    """``nearly`` if the trees come close to each value, and the inner evidence shows that none are exact."""
    error = largest_error(question.function.table(), fields["trees"])
    require(error <= NEARLY_FACTOR * question.tolerance, f"the trees miss a value by {show_number(error)}")
    exactly = establish(replace(question, tolerance=0), fields["evidence"])
    require(exactly == "fails", "the evidence does not show that f is not exactly OXS")
    return "nearly"


def demanded_sets(question: Question, items: int, prices: list[Exact], slack: Exact) -> Cells:
    """The subsets of ``items`` whose value less price is within ``slack`` of the best, renumbered.

    Every other set must be so much worse that the tolerance cannot blur the line between the two.
    """
    m, tolerance = items.bit_count(), question.tolerance
    require(len(prices) == m, "there must be one price for each of the items")
    require(slack >= 0, "the slack is negative")
    surplus, scaled, unit = _on_one_scale(question.function.table(), items, prices)
    for item, price in enumerate(scaled):
        halves(surplus, item)[1][...] -= price
    loss = surplus.max() - surplus
    near = loss <= min(int(slack * unit), int(loss.max()))
    if not near.all():
        gap = Fraction(int(loss[~near].min()), unit) - 2 * tolerance
        require(gap > 2 * m * (slack + 2 * tolerance), "another set is too close to being demanded")
    demanded = np.flatnonzero(near)
    require(np.bitwise_and.reduce(demanded) == 0, "an item is in every demanded set")
    return demanded


def mason_ingleton_sides(question: Question, fields: dict[str, Any]) -> tuple[int, int]:
    """In the demand matroid: the rank of the sets' intersection, and the alternating sum for the unions."""
    items = fields["items"]
    m = items.bit_count()
    demanded = demanded_sets(question, items, fields["prices"], fields["slack"])
    idle = m - np.bitwise_count(demanded).astype(np.int64)
    require(1 <= len(fields["sets"]) <= m + 1, f"there must be 1 to {m + 1} sets")
    require(all(entry["items"] & ~items == 0 for entry in fields["sets"]), "a set leaves the items")
    # Bit m stands for all the dummies.
    sets = [
        mask_of(k for k, i in enumerate(members(items)) if entry["items"] >> i & 1) | entry["dummies"] << m
        for entry in fields["sets"]
    ]

    def rank(subset: int) -> int:
        checkpoint("checking a Mason–Ingleton inequality")
        return int((np.bitwise_count(demanded & subset) + (subset >> m) * idle).max())

    signs: dict[int, int] = {}
    for subset in sets:
        cyclic = all(rank(subset ^ 1 << i) == rank(subset) for i in members(subset) if i < m)
        require(cyclic, "a set is not cyclic: it loses rank without one of its items")
        for union, sign in [*signs.items(), (0, -1)]:
            signs[union | subset] = signs.get(union | subset, 0) - sign
    return rank(reduce(and_, sets)), sum(sign * rank(union) for union, sign in signs.items() if sign)


def check_mason_ingleton(question: Question, fields: dict[str, Any]) -> Status:
    """``fails`` if the sets demanded at some prices break an inequality of all transversal matroids."""
    common, alternating = mason_ingleton_sides(question, fields)
    require(common > alternating, f"the inequality holds: {common} ≤ {alternating}")
    return "fails"


_TREES = list_of(list_of(NUMBER))
_DEMAND = {"items": SET, "prices": list_of(NUMBER), "slack": NUMBER}
_SETS = list_of(record({"items": SET, "dummies": BOOLEAN}))
RULES = [
    Rule("trees", {"trees": _TREES}, check_trees, ("oxs",)),
    Rule("near-trees", {"trees": _TREES, "evidence": NESTED}, check_near_trees, ("oxs",)),
    Rule("mason-ingleton", _DEMAND | {"sets": _SETS}, check_mason_ingleton, ("oxs",)),
]
