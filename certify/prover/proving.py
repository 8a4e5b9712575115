"""Settling a theorem: a proof for each of its goals, or a counterexample to one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from operator import and_, or_

from certify.core.budget import checkpoint, share_of_time, time_limit
from certify.core.documents import Document
from certify.core.errors import TooLarge, Undecided
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, members
from certify.core.statements import count_regions, read_statement
from certify.core.verdict import Certificate
from certify.engines import smt
from certify.prover import linear, reductions
from certify.prover.candidates import MOST_TABULATED, padded, simple_functions
from certify.prover.counterexamples import Counterexample, confirmed, shrunk
from certify.prover.enumerating import Census, functions
from certify.prover.rows import is_linear
from certify.prover.solving import Unsatisfiable, obligation
from certify.verifier.axioms import MERGEABLE, Axioms
from certify.verifier.choices import count_tuples
from certify.verifier.farkas import Proof
from certify.verifier.goals import Goal, goals_of_statement
from certify.verifier.theorems import Theorem

# A class that is not convex gets the full program of its linear axioms only up to here.
MOST_ITEMS_RELAXED = 8
# A known inclusion is proved again from the axioms up to this many items, if that takes less than this long.
MOST_ITEMS_REPROVED = 8
SECONDS_TO_REPROVE = 20.0
_FEW_CHOICES = 1000
_FEW_REGIONS = 8
_MOST_TABLES = 2000


@dataclass(frozen=True)
class Proved:
    """A proof for each goal; or, with no ``goals`` at all, an inclusion that the verifier knows."""

    theorem: Theorem
    regions: bool = False
    goals: list[Goal] | None = None
    proofs: tuple[Proof | Unsatisfiable, ...] = ()

    def certificate(self) -> Certificate:
        """The certificate; its basis is ``solver`` if any goal needed one."""
        claim = self.theorem.claim("holds")
        if self.goals is None:
            return Certificate(claim, None, {"rule": "inclusion"})
        plain = all(isinstance(proof, Proof) for proof in self.proofs)
        evidence: Document = {"rule": "farkas" if plain else "class-solver", "regions": self.regions}
        evidence["proofs"] = [proof.document() for proof in self.proofs]
        return Certificate(claim, None, evidence, "verifier" if plain else "solver")


def _neighbourhood(goal: Goal) -> set[int] | None:
    """The goal's sets, closed under union and intersection with the single items in which they differ."""
    sets = goal.sets or {0}
    differing = reduce(or_, sets) & ~reduce(and_, sets)
    return reductions.closure({0, *sets, *(1 << i for i in members(differing))}, reductions.MOST_SETS // 2)


def _by_solver(axioms: Axioms, goal: Goal, sets: set[int] | None) -> Iterator[Unsatisfiable | SetFunction]:
    encoding = obligation(axioms, goal, sets)
    if not (answer := smt.solve(encoding.script, task="asking z3")).sat:
        yield Unsatisfiable(sets)
    elif sets is None or len(sets) == 1 << axioms.n:
        for point in linear.scalings(dict(enumerate(encoding.values(answer.model)))):
            yield SetFunction.from_table(list(point.values()))


def _results(axioms: Axioms, goal: Goal, thorough: bool) -> Iterator[Proof | Unsatisfiable | SetFunction]:
    """Proofs of the goal and candidates against it, the cheap ones first."""
    convex = goal.alternatives is not None and is_linear(axioms)
    if goal.alternatives is None:
        yield from simple_functions(axioms, goal)
        for family in (goal.sets | {0}, None):
            yield from reductions.products(axioms, goal, family)
    else:
        for reduction in reductions.QUICK:
            yield from reduction(axioms, goal)
        for reduction in reductions.THOROUGH if thorough else ():
            if convex or axioms.n <= MOST_ITEMS_RELAXED or reduction is not reductions.full:
                yield from reduction(axioms, goal)
    if convex or not thorough:
        return
    if (near := _neighbourhood(goal)) is not None and len(near) < 1 << axioms.n:
        if goal.alternatives is not None or goal.formula.degree == 1:
            yield from _by_solver(axioms, goal, near)
        else:
            # Without the other axioms a polynomial goal may be as hard to satisfy as to refute.
            with suppress(Undecided), time_limit(2.0):
                yield from list(_by_solver(axioms, goal, near))
    if "oxs" in axioms.classes and axioms.inclusions and axioms.n <= MOST_ITEMS_RELAXED:
        yield from _by_solver(axioms, goal, set(range(1 << axioms.n)))
    yield from _by_solver(axioms, goal, None)


def _settle_goal(
    theorem: Theorem, axioms: Axioms, goal: Goal, thorough: bool
) -> Proof | Unsatisfiable | Counterexample:
    for result in _results(axioms, goal, thorough):
        if not isinstance(result, SetFunction):
            return result
        if found := confirmed(theorem, result, goal):
            return found
    raise Undecided("no proof was found, and no counterexample could be confirmed")


def _by_goals(theorem: Theorem, regions: bool = False, thorough: bool = True) -> Proved | Counterexample:
    axioms, goals = theorem.axioms(regions), theorem.goals(regions)
    proofs: dict[int, Proof | Unsatisfiable] = {}
    obstacle = None
    # The goals with the most sets are the likeliest to fail.
    for k in sorted(range(len(goals)), key=lambda k: -len(goals[k].sets) * (theorem.implies is None)):
        checkpoint("proving each case", len(proofs) / len(goals))
        try:
            result = _settle_goal(theorem, axioms, goals[k], thorough)
        except Undecided as reason:
            obstacle = obstacle or reason
            continue
        if isinstance(result, Counterexample):
            return result
        proofs[k] = result
    if obstacle is not None:
        raise obstacle
    return Proved(theorem, regions, goals, tuple(proofs[k] for k in range(len(goals))))


def _refuted_on(theorem: Theorem, n: int) -> Counterexample | None:
    """A counterexample on n items, if one is found."""
    with suppress(Undecided, TooLarge), time_limit(share_of_time(1 / 4)):
        if isinstance(result := _by_goals(replace(theorem, n=n)), Counterexample):
            return shrunk(result)
    checkpoint("looking for a small counterexample")
    return None


def _widened(theorem: Theorem, small: Counterexample | None) -> Counterexample | None:
    """A counterexample on the theorem's own items, from one on fewer, if worthless items leave it one."""
    if small is None or theorem.n is None:
        return small
    if small.function.n > min(theorem.n, MOST_TABULATED):
        return None
    function = padded(small.function, range(small.function.n), theorem.n)
    if theorem.statement is None:
        return confirmed(theorem, function, None)
    statement = read_statement(theorem.statement, Ground.of(theorem.n))
    goals = goals_of_statement(statement, [tuple(small.choice[name] for name in statement.variables)])
    return next(filter(None, (confirmed(theorem, function, goal) for goal in goals)), None)


def _refuted_by_single_items(theorem: Theorem, count: int) -> Counterexample | None:
    """A counterexample in which each variable is an item of its own."""
    small = replace(theorem, n=count)
    statement = read_statement(str(theorem.statement), Ground.of(count))
    for goal in goals_of_statement(statement, [tuple(1 << j for j in range(len(statement.variables)))]):
        with suppress(Undecided):
            if isinstance(result := _settle_goal(small, small.axioms(), goal, True), Counterexample):
                return shrunk(result)
    return None


def _by_regions(theorem: Theorem, regions: int) -> Proved | Counterexample | None:
    """Settle a statement about Venn regions without going through the choices on the theorem's own items."""
    count = regions.bit_length() - 1
    complete = set(theorem.classes) <= MERGEABLE
    found = None
    with suppress(Undecided):
        if isinstance(result := _by_goals(theorem, True, complete and regions <= _FEW_REGIONS), Proved):
            return result
        found = result
    checkpoint("proving on the Venn regions")
    if found is None or found.function.n > _FEW_REGIONS:
        found = (_refuted_by_single_items(theorem, count) if count <= _FEW_REGIONS else None) or found
    most = min(found.function.n if found else regions, regions if theorem.n is None else theorem.n - 1)
    for n in range(1, most + 1):
        if count_tuples(n, count) <= _FEW_CHOICES and (small := _refuted_on(theorem, n)):
            found = small
            break
    if found is None and theorem.n is None:
        return _by_goals(theorem, True)
    return _widened(theorem, found)


def _against_oxs(theorem: Theorem) -> Counterexample:
    """OXS has no inequalities to prove, so this can only refute."""
    n = theorem.n or 0
    for larger in ("valuation", "gross-substitutes"):
        result = settle(replace(theorem, implies=larger))
        if isinstance(result, Counterexample) and (found := confirmed(theorem, result.function, None)):
            return found
    # Small tables first, and on few items before many.
    for size, high in ((4, 3), (5, 2), (6, 2), (5, 4), (7, 2)):
        census = Census(theorem.classes, min(size, n), high, up_to_isomorphism=True, a=theorem.a)
        for function in islice(functions(census), _MOST_TABLES):
            if found := _widened(theorem, confirmed(theorem, function, None)):
                return found
    raise Undecided("oxs has no inequalities to prove, and no small member of the classes is outside it")


def is_known_inclusion(theorem: Theorem) -> bool:
    """Whether the verifier knows the inclusion for every n."""
    return theorem.implies in Axioms(0, theorem.classes, theorem.a).names


def _inclusion(theorem: Theorem, from_axioms: bool) -> Proved | Counterexample:
    n = theorem.n or 0
    if theorem.implies in theorem.classes:
        return Proved(theorem)
    if is_known_inclusion(theorem):
        if from_axioms:
            return _by_goals(theorem)
        if (
            theorem.n is not None
            and n <= MOST_ITEMS_REPROVED
            and "oxs" not in (*theorem.classes, theorem.implies)
        ):
            with suppress(Undecided), time_limit(share_of_time(1 / 2, SECONDS_TO_REPROVE)):
                return _by_goals(theorem)
        return Proved(theorem)
    if theorem.implies == "oxs":
        return _against_oxs(theorem)
    for size in range(1, 6 if n > 5 else 0):
        if found := _widened(theorem, _refuted_on(theorem, size)):
            return found
    return _by_goals(theorem)


def settle(theorem: Theorem, from_axioms: bool = False) -> Proved | Counterexample:
    """Prove or refute. Raises ``Undecided`` if it can do neither.

    With ``from_axioms``, an inclusion that the verifier knows must be proved all the same.
    """
    result: Proved | Counterexample | None = None
    if theorem.statement is None:
        result = _inclusion(theorem, from_axioms)
    elif (regions := count_regions(theorem.statement)) and (theorem.n is None or regions > 1):
        result = _by_regions(theorem, regions)
    result = result or _by_goals(theorem)
    return shrunk(result) if isinstance(result, Counterexample) else result
