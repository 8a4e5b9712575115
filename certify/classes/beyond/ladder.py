"""The ladder for a function that is not a table: closure rules, a search, counts, the table, then z3."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from weakref import WeakKeyDictionary, proxy

import numpy as np

from certify.classes import sharding
from certify.classes.beyond.obligations import Subject
from certify.classes.beyond.patterns import necessary_conditions
from certify.classes.beyond.sampling import Sampler
from certify.classes.beyond.solving import Solver
from certify.classes.self_bounding import with_step
from certify.classes.survey import Survey, annotated
from certify.core.errors import TimeUp, TooLarge, Undecided
from certify.core.limits import MAX_TABLE_ITEMS
from certify.core.numbers import Exact, json_number
from certify.core.setfunction import excerpt_of
from certify.core.terms import Convolution, Matching, Rank, RootSource, TermSource
from certify.core.verdict import Verdict
from certify.verifier.conditions import Condition, Place
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.inequalities import broken
from certify.verifier.rules.closure import Derivation, follows
from certify.verifier.rules.closure_leaves import Facts

# Up to here the table is as cheap as anything, and gives the fullest evidence.
_TINY = 12
# Up to here the table costs less than loading a solver, and its basis is stronger.
_SMALL = 20
_SMALL_CALLABLE = 16
_FEW_BLOCKS = 12
_SECONDS_BEFORE_THE_TABLE = 2.0
_MOST_ITEMS_FOR_STEPS = 2048
# A search's trials are these budgets divided by the cost of one value.
_QUICK, _THOROUGH = 2_000_000, 20_000_000
_COST_OF_A_CALL = 4000

Rung = Callable[[str], Verdict | None]


def refuted(
    survey: Survey, name: str, owner: str, condition: Condition, place: Place, tolerance: Exact
) -> Verdict:
    """``fails``, from a broken condition of ``owner``: the class itself or a larger one."""
    function = survey.function
    requirements = condition.requirements(function.n, place)
    if not isinstance(function.source, TermSource | RootSource):
        # A callable cannot be saved, so the certificate holds just the values that it uses.
        masks = {mask for ways in requirements for way in ways for mask in way.terms}
        if condition.name == "self-bounding":
            masks.add(place[0])
        function = excerpt_of({mask: function.at(mask) for mask in sorted(masks)}, function.ground)
    if not broken(requirements, function, tolerance):
        cause = (
            "the tolerance explains it" if tolerance else "it did not repeat when the values were replayed"
        )
        raise Undecided(f"a violation of the {condition.name} condition was found, but {cause}")
    verdict = survey.violation(owner, condition, place, function, tolerance)
    return verdict if owner == name else survey.inherit(name, verdict)


def solver_explanation(name: str, through: str, scope: str) -> str:
    """Why the solver says ``holds``."""
    return f"{DEFINITIONS[name].meaning if through == name else f'since {through} holds'}, {scope}"


class Ladder:
    """The rungs for one survey. Each gives a verdict, or None, or raises ``Undecided`` with a reason."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.function = survey, survey.function
        source = survey.function.source
        self.source = source if isinstance(source, TermSource) else None
        self._sampler = Sampler(survey.function, survey.given_tolerance)
        self._searched: dict[tuple[Condition, int], Place | None] = {}
        self._solvers: dict[float, Solver] = {}

    @cached_property
    def _derived(self) -> tuple[Facts, Exact, list[str]]:
        if self.source is None:
            return frozenset(), 0, []
        derivation = Derivation(self.source.n)
        facts = derivation.facts(self.source.term)
        return facts, self.source.at(0) if facts else 0, list(derivation.reasons)

    def by_closure(self, name: str) -> Verdict | None:
        """``holds``, from how the term is built."""
        facts, offset, reasons = self._derived
        if not follows(name, self.survey.a, facts, offset):
            return None
        text = f"by the closure rules for {', '.join(reasons)}"
        # This is the verifier's own derivation.
        return self.survey.conclude(name, "holds", {"rule": "closure"}, text, verified=True)

    @cached_property
    def _cost(self) -> int:
        source = self.function.source
        source = source.power if isinstance(source, RootSource) else source
        if not isinstance(source, TermSource):
            return 4 * self.function.n + _COST_OF_A_CALL
        slow = [part for part in source.term.walk() if isinstance(part, Matching | Rank | Convolution)]
        return 200 + 4 * source.n + source.term.size // 4 + sum(2000 + 30 * part.size for part in slow)

    def by_search(self, name: str, budget: int = _QUICK) -> Verdict | None:
        """``fails``, from a random place. Conditions that the closure rules give are not tried."""
        facts, offset, _ = self._derived
        for owner, condition in necessary_conditions(name, self.survey.a):
            if follows(owner, self.survey.a, facts, offset) or follows(condition.name, 0, facts, offset):
                continue
            if (condition, budget) not in self._searched:
                trials = max(budget // self._cost, budget // _QUICK * 16)
                self._searched[condition, budget] = self._sampler.search(condition, trials)
            if (place := self._searched[condition, budget]) is not None:
                return refuted(self.survey, name, owner, condition, place, self._sampler.tolerance)
        return None

    def by_solver(self, name: str, patience: float = float("inf")) -> Verdict | None:
        """Either answer, from z3 on the counts of the term's blocks."""
        if self.source is None:
            return None
        solver = self._solvers.setdefault(
            patience, Solver(Subject(self.source.term, self.source.n), patience)
        )
        answer = solver.settle(name, self.survey.a)
        if isinstance(answer, str):
            text = solver_explanation(name, answer, "as z3 shows that no violation exists")
            return self.survey.conclude(
                name, "holds", {"rule": "counts", "class": answer}, text, basis="solver"
            )
        self._sampler.gauge()
        return refuted(
            self.survey, name, answer.owner, answer.condition, answer.place, self._sampler.tolerance
        )

    def _can_shard(self, name: str) -> bool:
        # Shards never see the whole table, which the tolerance of rounded values comes from.
        exact = self.source is not None and (
            not self.source.rounding or self.survey.given_tolerance is not None
        )
        return exact and sharding.can_shard(self.survey, name)

    def by_table(self, name: str) -> Verdict | None:
        """Either answer, from the table, whole or in shards."""
        if self.function.n <= MAX_TABLE_ITEMS:
            try:
                return self.survey.from_table(name)
            except TooLarge:
                if not self._can_shard(name):
                    raise
        return sharding.decide(self.survey, name) if self._can_shard(name) else None

    def _rungs(self, name: str) -> list[Rung]:
        n, is_term = self.function.n, self.source is not None
        if n <= _TINY:
            return [self.by_table, self.by_closure]
        if self.function.tabulated or n <= (_SMALL if is_term else _SMALL_CALLABLE):
            return [self.by_closure, self.by_table]
        rungs: list[Rung] = [self.survey.inferred, self.by_closure, self.by_search]
        thorough = partial(self.by_search, budget=_THOROUGH)
        symmetric = self.source is not None and self.source.blocks(_FEW_BLOCKS) is not None
        if n > MAX_TABLE_ITEMS and not self._can_shard(name):
            return rungs + ([self.by_solver, thorough] if symmetric else [thorough, self.by_solver])
        if symmetric or n > MAX_TABLE_ITEMS:
            rungs.append(partial(self.by_solver, patience=_SECONDS_BEFORE_THE_TABLE))
        return [*rungs, self.by_table, thorough, self.by_solver]

    def _with_scale(self, verdict: Verdict) -> Verdict:
        """Add what the table's verdict on self-bounding says: the factor, and the largest step."""
        verdict, n = annotated(verdict, "", a=json_number(self.survey.a)), self.function.n
        if verdict.status != "holds" or "max_step" in verdict.details:
            return verdict
        if n <= _MOST_ITEMS_FOR_STEPS and "xos" in self._derived[0]:
            with suppress(TimeUp):
                # No step of an XOS function is larger than that item's step from the empty set.
                empty, *singles = self.function.batch(np.eye(n + 1, n, -1, np.bool_)).tolist()
                return with_step(verdict, max([empty, *singles]) - empty)
        return annotated(verdict, "if some step L exceeds 1, then in the textbook sense this is about f/L")

    def climb(self, name: str) -> Verdict:
        """The verdict of the first rung that gives one."""
        reasons = []
        for rung in self._rungs(name):
            try:
                if (verdict := rung(name)) is not None:
                    return self._with_scale(verdict) if name == "self-bounding" else verdict
            except (Undecided, TooLarge) as reason:
                reasons.append(str(reason))
                if isinstance(reason, TimeUp):
                    break
        if self.function.n > MAX_TABLE_ITEMS:
            reasons.insert(0, f"{self.function.n:,} items are too many for a table")
        if self.source is not None and "_derived" in vars(self):
            reasons.insert(0, f"no closure rule gives {name}")
        if self.source is None and self._searched:
            reasons.append("a search can refute a callable or a root, but cannot confirm one")
        if any(found is None for found in self._searched.values()):
            reasons.append("a seeded search found no violation")
        raise Undecided("; ".join(dict.fromkeys(reasons)))


_LADDERS: WeakKeyDictionary[Survey, Ladder] = WeakKeyDictionary()


def decide(survey: Survey, name: str) -> Verdict:
    """Decide one class of a function that is a term or a callable. Raises ``Undecided`` with the reasons."""
    if survey not in _LADDERS:
        # A strong reference from the ladder would keep its own key alive.
        _LADDERS[survey] = Ladder(proxy(survey))
    return _LADDERS[survey].climb(name)
