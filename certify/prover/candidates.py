"""Functions that may be counterexamples."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from certify.core import terms
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import members
from certify.core.statements import nodes
from certify.verifier.axioms import Axioms
from certify.verifier.goals import Goal

# A counterexample on more items than this stays a term.
MOST_TABULATED = 14
_MOST_SIMPLE = 4
_MOST_EVALUATIONS = 500_000


def from_term(term: terms.Term, n: int) -> SetFunction:
    """The function of a term, as a table if that is small."""
    function = SetFunction.from_term(term, n)
    return SetFunction(function.table(), function.ground) if n <= MOST_TABULATED else function


def padded(function: SetFunction, items: Sequence[int], n: int) -> SetFunction:
    """A small function placed on these of n items. The others are worth nothing."""
    return from_term(terms.junta(items, function.values()), n)


def violates(f: Callable[[int], Exact], goal: Goal) -> bool:
    """Whether the goal is false of the function with these values."""
    if goal.alternatives is None:
        return not nodes.substitute(goal.formula, {}, f)
    slacks = (
        (x.constant + sum(c * f(s) for s, c in x.terms.items()), strict) for x, strict in goal.alternatives
    )
    return all(slack <= 0 if strict else slack < 0 for slack, strict in slacks)


def _shaped(count: int, knee: int, concave: bool) -> int:
    return min(count, knee) if concave else max(count - knee, 0)


def simple_functions(axioms: Axioms, goal: Goal) -> Iterator[SetFunction]:
    """A few functions min(|S ∩ T|, k) and max(|S ∩ T| − k, 0) that violate the goal, small k first."""
    n = axioms.n
    sets, everything = sorted(goal.sets), (1 << n) - 1
    supports = [
        everything,
        *(1 << i for i in range(min(n, 30))),
        *sets[:60],
        *(everything & ~s for s in sets[:60]),
    ]
    shapes = [
        (0, 0),
        *((t, k) for k in (*range(1, 9), n) for t in dict.fromkeys(supports) if k <= t.bit_count()),
    ]
    may_be_convex = not {"submodular", "subadditive"} & axioms.conditions.keys() and "xos" not in axioms.names
    knees = sorted({s.bit_count() for s in sets})[:8] if may_be_convex else []
    affordable = _MOST_EVALUATIONS // (len(sets) * (1 + n // 256) + 1)
    for concave, listed in ((True, shapes), (False, [(everything, k) for k in knees])):
        violating = (
            (t, k)
            for t, k in listed[:affordable]
            if violates({s: _shaped((s & t).bit_count(), k, concave) for s in sets}.__getitem__, goal)
        )
        for support, knee in islice(violating, _MOST_SIMPLE):
            count, level = terms.count(members(support)), terms.constant(knee)
            below = terms.minimum(count, level)
            yield from_term(below if concave else terms.subtract(count, below), n)
