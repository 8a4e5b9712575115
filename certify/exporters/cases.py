"""The goals of a Farkas certificate, each with its proof."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from certify.core.numbers import Exact
from certify.core.sets import mask_of, members
from certify.core.statements import Statement
from certify.core.statements.nodes import Value
from certify.core.verdict import Certificate
from certify.verifier.axioms import Axioms, Step
from certify.verifier.claims.theorem import EVIDENCE
from certify.verifier.farkas import Proof
from certify.verifier.goals import Alternative, Clause, Goal, goals_of_statement
from certify.verifier.inequalities import Inequality
from certify.verifier.theorems import read_theorem

_MOST_ITEMS_IN_FULL = 9


@dataclass(frozen=True)
class Case:
    """One of the ``alternatives`` holds, since with these ``weights`` they are at least the ``steps``.

    A quadratic goal has a ``formula`` in their place, and ``products`` of two steps in its sum.
    """

    alternatives: Clause
    weights: Sequence[Exact]
    steps: Sequence[Step]
    blocks: Sequence[int] | None = None
    formula: Value = None
    products: Sequence[Sequence[Step]] = ()


def read_cases(certificate: Certificate) -> tuple[Axioms, list[Case]]:
    """What the proofs may assume, and the proofs as the certificate lists them."""
    theorem, regions = read_theorem(certificate.claim), certificate.evidence["regions"]
    axioms = theorem.axioms(regions)
    proofs = EVIDENCE.read(certificate.evidence, axioms.n)["proofs"]
    return axioms, [
        Case(goal.alternatives or (), p.weights, p.steps, p.blocks, goal.formula, p.products)
        for goal, p in zip(theorem.goals(regions), proofs, strict=True)
    ]


def without_averaging(case: Case, axioms: Axioms) -> Case | None:
    """The case with a proof that is a plain sum, if it has one or a small linear program finds one."""
    if case.blocks is None:
        return case
    from certify.prover import reductions

    searches = [reductions.chain, reductions.lattice, reductions.pairs]
    for search in searches + [reductions.full] * (axioms.n <= _MOST_ITEMS_IN_FULL):
        for found in search(axioms, Goal(case.alternatives)):
            if isinstance(found, Proof):
                return Case(case.alternatives, found.weights, found.steps)
    return None


def _key(alternative: Alternative) -> Hashable:
    return frozenset(alternative[0].terms.items()), alternative[0].constant, alternative[1]


def _renamed(case: Case, names: list[int]) -> Case:
    def moved(mask: int) -> int:
        return mask_of(names[i] for i in members(mask))

    alternatives = tuple(
        (Inequality({moved(mask): c for mask, c in x.terms.items()}, x.constant), strict)
        for x, strict in case.alternatives
    )
    steps = tuple(replace(step, sets=tuple(map(moved, step.sets))) for step in case.steps)
    return Case(alternatives, case.weights, steps)


def in_every_naming(cases: list[Case], statement: Statement, n: int) -> Iterator[Case]:
    """The linear cases for every choice of sets, from those for one naming of the items. Each comes once."""
    proved = {frozenset(map(_key, case.alternatives)): case for case in cases}
    seen: set[Hashable] = set()
    for sets in product(range(1 << n), repeat=len(statement.variables)):
        # The certificate's naming lists the items by falling region.
        regions = [mask_of(j for j, mask in enumerate(sets) if mask >> i & 1) for i in range(n)]
        names = (
            sorted(range(n), key=regions.__getitem__, reverse=True) if statement.anonymous else [*range(n)]
        )
        listed = tuple(mask_of(k for k, i in enumerate(names) if mask >> i & 1) for mask in sets)
        for goal in goals_of_statement(statement, [listed]):
            case = _renamed(proved[frozenset(map(_key, goal.alternatives or ()))], names)
            if (key := frozenset(map(_key, case.alternatives))) not in seen:
                seen.add(key)
                yield case
