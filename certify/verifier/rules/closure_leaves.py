"""What the closure rules know of a term without looking at the facts of its parts.

A fact is the name of a class, or "antitone" or "nonnegative". It is said of f − f(∅).
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import cast

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact, simplest
from certify.core.sets import members, rows_of
from certify.core.terms import Apply, Gates, Linear, Lookup, Matching, Term, TermSource, linear
from certify.core.values import Table
from certify.verifier.definitions import DEFINITIONS, conditions_of, larger_classes
from certify.verifier.membership import Rule
from certify.verifier.scans import worst_place

RULES: list[Rule] = []

Facts = frozenset[str]
Runs = tuple[tuple[int, int, Exact], ...]

SUMMABLE = frozenset(
    ("monotone", "antitone", "nonnegative", "submodular", "supermodular", "subadditive", "xos", "coverage")
)
MOST_SCANNED_ITEMS = 12
_SHORT_CURVE = 4096
_MOST_ITEMS_IN_BASES = 4096
_SCANNED = ("monotone", "submodular", "supermodular", "gross-substitutes", "coverage", "matroid-rank")


def facts_if(**premises: object) -> Facts:
    """The facts whose premises are true."""
    return frozenset(name.replace("_", "-") for name, premise in premises.items() if premise)


@cache
def saturated(facts: Facts) -> Facts:
    """The facts, with all that follows from them."""
    more = facts.union(*(larger_classes(fact, 0) for fact in facts if fact in DEFINITIONS)) | facts_if(
        valuation="monotone" in facts,
        nonnegative=facts & {"monotone", "subadditive"},
        polymatroid=facts >= {"monotone", "submodular"},
        subadditive=facts >= {"nonnegative", "submodular"},
        gross_substitutes=facts >= {"submodular", "supermodular"},
        additive=facts >= {"submodular", "supermodular", "monotone"},
    )
    return facts if more == facts else saturated(more)


def of_linear(term: Linear) -> Facts:
    """A linear term is modular; the rest depends on its weights."""
    weights = {weight for _, _, weight in term.runs} | {0}
    return facts_if(
        submodular=True,
        supermodular=True,
        monotone=min(weights) == 0,
        antitone=max(weights) == 0,
        matroid_rank=weights <= {0, 1},
        unit_demand=min(weights) == 0 and sum(b - a for a, b, weight in term.runs if weight) <= 1,
    )


def _of_gate(kind: str, length: int, positive: bool) -> Facts:
    one = length == 1
    concave, convex = one or kind == "any" or (kind, length) == ("odd", 2), one or kind == "all"
    rising = one or kind != "odd"
    if positive:
        cover = one or kind == "any"
        return facts_if(
            submodular=concave, supermodular=convex, monotone=rising, coverage=cover, nonnegative=True
        )
    return facts_if(submodular=convex, supermodular=concave, antitone=rising)


def of_gates(term: Gates) -> Facts:
    """A sum of gates has what all of its gates have. The best of single items is unit-demand."""
    gates = [(len(items), weight) for items, weight in zip(term.sets, term.weights, strict=True) if weight]
    if term.kind == "best":
        singles = all(length <= 1 for length, _ in gates)
        return facts_if(monotone=True, unit_demand=singles, matroid_rank=set(gates) <= {(1, 1)})
    if term.kind == "exactly":
        return frozenset()
    shapes = {(min(length, 3), weight > 0) for length, weight in gates if length}
    return SUMMABLE.intersection(*(saturated(_of_gate(term.kind, *shape)) for shape in shapes))


def of_matching(term: Matching) -> Facts:
    """A matching is OXS. With weights 0 and 1 it is the rank of a transversal matroid."""
    weights = {weight for tree in term.trees for weight in tree.values()}
    return facts_if(oxs=True, unit_demand=len(term.trees) <= 1, matroid_rank=weights <= {0, 1})


def failed_exchange(bases: set[int]) -> tuple[int, int, int] | None:
    """A basis, one of its items and another basis with nothing to put in its place; None for a matroid."""
    completions: dict[int, int] = {}
    for basis in bases:
        for item in members(basis):
            completions[basis ^ 1 << item] = completions.get(basis ^ 1 << item, 0) | 1 << item
    # The axiom says that every basis meets the items that complete any basis less one item.
    for completing, rest in {completing: rest for rest, completing in completions.items()}.items():
        checkpoint("checking the exchange axiom")
        for other in bases:
            if not other & completing:
                return rest | completing & -completing, completing & -completing, other
    return None


def are_bases(parts: Iterable[Term]) -> bool:
    """Whether each term counts the items of one basis of a matroid, and no basis is left out."""
    bases = set()
    for part in parts:
        if not isinstance(part, Linear) or part.constant or any(weight != 1 for _, _, weight in part.runs):
            return False
        if part.reach > _MOST_ITEMS_IN_BASES:
            return False
        bases.add(sum((1 << b) - (1 << a) for a, b, _ in part.runs))
    return len({basis.bit_count() for basis in bases}) == 1 and failed_exchange(bases) is None


def common_load(leaves: Iterable[Term]) -> Runs | None:
    """The least whole, positive weights of which every term's are a multiple; None if there are none."""
    load: Runs = ()
    for leaf in leaves:
        if not isinstance(leaf, Linear):
            return None
        if leaf.runs:
            first = Fraction(leaf.runs[0][2])
            if not all(weight * first > 0 for _, _, weight in leaf.runs):
                return None
            own = tuple((a, b, weight / first) for a, b, weight in leaf.runs)
            if load and own != load:
                return None
            load = own
    unit = math.lcm(*{weight.denominator for _, _, weight in load})
    return tuple((a, b, int(weight * unit)) for a, b, weight in load)


def _in_binary(term: Term, first_weight: Exact, bits: int) -> Term:
    """The term with its load replaced by a number that the items spell in binary."""
    if isinstance(term, Linear):
        slope = simplest(Fraction(term.runs[0][2]) / first_weight) if term.runs else 0
        return linear([slope * (1 << k) for k in range(bits)], term.constant)
    parts = [_in_binary(part, first_weight, bits) for part in term.parts]
    if isinstance(term, Lookup):
        return Lookup(parts[0], term.entries, parts[1])
    return Apply(cast(Apply, term).op, parts)


def of_curve(term: Term) -> Facts:
    """The facts of a function of one non-negative load, from its value at each load."""
    load = common_load(part for part in term.walk() if not isinstance(part, Apply | Lookup))
    if not load:
        return frozenset()
    total, counting = int(sum((b - a) * w for a, b, w in load)), all(w == 1 for _, _, w in load)
    if not counting and total > _SHORT_CURVE + 4 * term.size:
        return frozenset()
    try:
        source = TermSource(_in_binary(term, load[0][2], total.bit_length()), total.bit_length())
        curve = source.batch(rows_of(np.arange(total + 1), source.n))
    except InputError:
        return frozenset()
    values = curve.numerators(4 * (total + 1))
    gains, steps, loads = values - values[0], np.diff(values), np.arange(total + 1)
    rising, concave = (steps >= 0).all(), (np.diff(steps) <= 0).all()
    return facts_if(
        monotone=rising,
        antitone=(steps <= 0).all(),
        nonnegative=(gains >= 0).all(),
        submodular=concave,
        supermodular=(np.diff(steps) >= 0).all(),
        xos=rising and (steps * loads[:-1] <= gains[:-1]).all(),
        unit_demand=rising and not steps[1:].any(),
        gross_substitutes=counting and concave,
        oxs=counting and concave and rising,
        matroid_rank=counting and concave and set(np.unique(steps).tolist()) <= {0, curve.denominator},
    )


def spans(term: Term, n: int) -> list[tuple[int, int]]:
    """Disjoint ranges, in order, that hold every item on which the term depends."""
    if any(isinstance(part, Gates) and part.kind == "exactly" for part in term.walk()):
        return [(0, n)]
    merged: list[tuple[int, int]] = []
    for start, stop in sorted({run[:2] for runs in term.groupings() for run in runs}):
        if merged and start <= merged[-1][1]:
            start, stop = merged[-1][0], max(merged.pop()[1], stop)
        merged.append((start, stop))
    return merged


def of_small_table(term: Term, n: int) -> Facts:
    """The facts of a term on a few items, from its table."""
    ranges = spans(term, n)
    if sum(b - a for a, b in ranges) > MOST_SCANNED_ITEMS:
        return frozenset()
    try:
        table = TermSource(term, n).subcube([item for a, b in ranges for item in range(a, b)])
    except InputError:
        return frozenset()
    gains = Table(table.numerators(2) - table.numerators(2)[:1], table.denominator)
    found = [name for name in _SCANNED if all(worst_place(gains, c, 0) is None for c in conditions_of(name))]
    return frozenset(found) | facts_if(nonnegative=gains.bounds[0] >= 0)
