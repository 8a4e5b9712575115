"""Asking z3 about each condition once, and putting the answers together for a class."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from certify.classes.beyond.obligations import Model, Query, Subject, division_script, violation_script
from certify.classes.beyond.patterns import necessary_conditions
from certify.core.budget import share_of_time, time_limit
from certify.core.errors import InputError, TimeUp, Undecided
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact, show_number
from certify.core.sets import Ground
from certify.core.text import printable
from certify.engines import smt
from certify.verifier.conditions import Condition, Place
from certify.verifier.definitions import conditions_of

# One hard question must leave time for the others.
_SHARE_OF_TIME = 0.5
_SIZES_PREFERRED = (0, 1, 2, 3, 4, 6, 10, 100, 10_000, MAX_ITEMS)
_EFFORT_TO_SHRINK = 300_000


class Counterexample(NamedTuple):
    """The member with this n and these parameters breaks a condition of the class ``owner``."""

    n: int
    parameters: dict[str, Exact]
    owner: str
    condition: Condition
    place: Place


def show_member(n: int, parameters: dict[str, Exact]) -> str:
    """Write which function of a formula is meant."""
    return ", ".join(f"{printable(name)} = {show_number(x)}" for name, x in {"n": n, **parameters}.items())


class Solver:
    """z3's answers about one subject. No question gets more than ``patience`` seconds."""

    def __init__(self, subject: Subject, patience: float = math.inf) -> None:
        self.subject, self._patience = subject, patience
        self._answers: dict[object, Model | Undecided | None] = {}

    def _solve(self, script: smt.Script, task: str) -> Model | None:
        """A model, with few items if that comes cheaply; None if there is none."""
        if not (answer := smt.solve(script, task=task)).sat:
            return None
        model = answer.model
        least = self.subject.n if self.subject.open_ended else 0
        counts = (
            ["n"]
            if self.subject.open_ended
            else [k for k, v in model.items() if "part" in k and type(v) is int]
        )
        for bound in (least + extra for extra in _SIZES_PREFERRED):
            if sum(model[name] for name in counts) <= bound:
                break
            with suppress(Undecided):
                solver = smt.Incremental(script, task=task, effort=_EFFORT_TO_SHRINK)
                if (answer := solver.solve(smt.le(smt.add(counts), smt.integer(bound)))).sat:
                    model = answer.model
        if model.get("n", 0) > MAX_ITEMS:
            raise Undecided(f"z3's counterexample has more than {MAX_ITEMS:,} items, too many to replay")
        return model

    def _ask(self, key: object, task: str, write: Callable[[], smt.Script | None]) -> Model | None:
        if key not in self._answers:
            try:
                with time_limit(share_of_time(_SHARE_OF_TIME, self._patience)):
                    script = write()
                    self._answers[key] = None if script is None else self._solve(script, task)
            except TimeUp:
                self._answers[key] = Undecided(f"z3 used up its share of the time limit {task}")
            except Undecided as reason:
                self._answers[key] = reason
        if isinstance(answer := self._answers[key], Undecided):
            raise answer
        return answer

    def example(self) -> tuple[int, dict[str, Exact]]:
        """One member. Assumptions that have none are refused."""
        model = self._ask(
            "example", "meeting the assumptions", lambda: Query(self.subject, "Is there a member?").script
        )
        if model is None:
            raise InputError("the assumptions contradict one another, or the items that the formula mentions")
        return self.subject.member(model)

    def require_defined(self) -> None:
        """Refuse a subject that divides by zero."""
        model = self._ask("division", "looking for a division by zero", lambda: division_script(self.subject))
        if model is not None:
            n, parameters = self.subject.member(model)
            where = Ground.of(n).show(self.subject.sets(model, "S")[0])
            raise InputError(
                f"the formula divides by zero on the set {where} when {show_member(n, parameters)}. "
                "Rule that out with an assumption, or guard the division, as in 1/size if size else 0"
            )

    def violation(self, condition: Condition) -> Model | None:
        """A model in which the condition is violated; None if there is none."""
        task = f"looking for a violation of the {condition.name} condition"
        return self._ask(condition, task, lambda: violation_script(self.subject, condition))

    def settle(self, name: str, a: Exact) -> str | Counterexample:
        """A class inside ``name`` that holds throughout, or a counterexample. Else raises ``Undecided``."""
        self.require_defined()
        reasons = []
        for through in self.subject.sufficient_classes(name, a):
            try:
                if all(self.violation(condition) is None for condition in conditions_of(through, a)):
                    return through
            except Undecided as reason:
                reasons.append(str(reason))
        for owner, condition in necessary_conditions(name, a):
            try:
                if (model := self.violation(condition)) is not None:
                    return Counterexample(
                        *self.subject.member(model), owner, condition, self.subject.place(model, condition)
                    )
            except Undecided as reason:
                reasons.append(str(reason))
        raise Undecided(
            reasons[0] if reasons else f"the solver's conditions neither give nor rule out {name}"
        )
