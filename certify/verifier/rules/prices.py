"""The rule that refutes gross substitutes by its definition: a price rises, and another item is dropped."""

from fractions import Fraction
from typing import Any

import numpy as np

from certify.core.numbers import Exact
from certify.core.sets import mask_of
from certify.core.values import Cells, Table, Values
from certify.core.verdict import Status
from certify.verifier.membership import NESTED, Question, Rule, establish
from certify.verifier.shapes import NUMBER, SET, list_of, require


def demand(table: Table, prices: list[Exact]) -> Cells:
    """Every set that maximises f(S) − p(S), as bitmasks."""
    # An item priced past the range of f is in none of those sets, or in all of them.
    spread = (Fraction(table.bounds[1]) - Fraction(table.bounds[0])) / table.denominator
    sets = np.array([mask_of(i for i, price in enumerate(prices) if price < -spread)])
    exact = Values.from_exact(prices)
    costs = np.zeros(1, object)
    for i, price in enumerate(prices):
        if -spread <= price <= spread:
            sets = np.concatenate([sets, sets | 1 << i])
            costs = np.concatenate([costs, costs + int(exact.cells[i])])
    values = Values(table.cells[sets], table.denominator).integral()
    utilities = values.cells.astype(object) * exact.denominator - costs * values.denominator
    return sets[np.flatnonzero(utilities == utilities.max())]


def check_prices(question: Question, fields: dict[str, Any]) -> Status:
    """``fails`` if the local evidence does, and no set demanded after the rise keeps the unchanged items."""
    require(fields["evidence"].get("rule") == "violation", "the inner evidence must be a violation")
    establish(question, fields["evidence"])
    table, before, after = question.function.table(), fields["before"], fields["after"]
    require(len(before) == len(after) == table.n, "there must be one price an item")
    require(all(p <= q for p, q in zip(before, after, strict=True)), "a price falls")
    require(fields["demanded"] in demand(table, before), "the set is not demanded at the first prices")
    kept = fields["demanded"] & mask_of(i for i in range(table.n) if before[i] == after[i])
    require(((demand(table, after) & kept) != kept).all(), "a set demanded afterwards keeps the other items")
    return "fails"


_FIELDS = {"evidence": NESTED, "before": list_of(NUMBER), "after": list_of(NUMBER), "demanded": SET}
RULES = [Rule("prices", _FIELDS, check_prices, ("gross-substitutes",))]
