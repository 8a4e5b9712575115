"""Turning a candidate into a certified counterexample, and making its values small."""

from contextlib import suppress
from dataclasses import dataclass, replace

from certify.classes.survey import Survey
from certify.core.budget import checkpoint
from certify.core.documents import Document
from certify.core.errors import TooLarge, Undecided
from certify.core.setfunction import SetFunction
from certify.core.statements import Choice
from certify.core.verdict import Certificate, Verdict
from certify.engines import smt
from certify.prover.candidates import violates
from certify.prover.encoding import Encoding
from certify.prover.solving import obligation
from certify.verifier.choices import write_choice
from certify.verifier.goals import Goal
from certify.verifier.theorems import Theorem

MOST_ITEMS_TO_SHRINK = 5
_BOUNDS = (1, 2, 3, 4, 5, 6, 8, 12, 16)
_EFFORT = 1_000_000


def written_parts(parts: list[Certificate]) -> tuple[bool, list[Document]]:
    """Whether the verifier alone checks them all, and the evidence of each: with its basis, if not."""
    plain = all(part.basis == "verifier" for part in parts)
    return plain, [p.evidence if plain else {"basis": p.basis, "evidence": p.evidence} for p in parts]


@dataclass(frozen=True)
class Counterexample:
    """A function, its verdict on each class, and the goal that it violates or the class that it fails."""

    theorem: Theorem
    function: SetFunction
    members: list[Verdict]
    goal: Goal | None
    outside: Verdict | None

    @property
    def choice(self) -> Choice:
        """The sets at which the statement is false."""
        return self.goal.choice if self.goal else {}

    def certificate(self) -> Certificate:
        """The certificate; its basis is the weakest among its parts."""
        parts = [v.backing for v in (*self.members, self.outside) if v is not None and v.backing is not None]
        plain, written = written_parts(parts)
        evidence: Document = {"rule": "counterexample" if plain else "solver-counterexample"}
        evidence["members"] = written[: len(self.members)]
        evidence |= (
            {"choice": write_choice(self.choice)} if self.outside is None else {"outside": written[-1]}
        )
        return Certificate(
            self.theorem.claim("fails"), self.function, evidence, "verifier" if plain else "solver"
        )


def confirmed(theorem: Theorem, function: SetFunction, goal: Goal | None) -> Counterexample | None:
    """The counterexample, if the function is in the classes and does violate the goal."""
    if goal is not None and not violates(function.at, goal):
        return None
    survey, members, outside = Survey(function, 0, theorem.a), [], None
    try:
        for name in theorem.classes:
            members.append(survey.verdict(name))
            if members[-1].status != "holds":
                return None
        if theorem.implies is not None and (outside := survey.verdict(theorem.implies)).status != "fails":
            return None
    except (Undecided, TooLarge):
        checkpoint("checking a counterexample")
        return None
    return Counterexample(replace(theorem, n=function.n), function, members, goal, outside)


def _bounded(encoding: Encoding, bound: int) -> list[str]:
    values = [encoding.value(mask) for mask in range(1 << encoding.n)]
    return [limit for value in values for limit in (smt.le(value, bound), smt.ge(value, -bound))]


def shrunk(found: Counterexample) -> Counterexample:
    """A counterexample to the same goal with smaller whole values, if a short search finds one."""
    theorem, goal = found.theorem, found.goal
    if goal is None or found.function.n > MOST_ITEMS_TO_SHRINK:
        return found
    table = found.function.table()
    bounds = [bound for bound in _BOUNDS if bound < table.magnitude or table.denominator != 1]
    with suppress(Undecided):
        for bound in bounds:
            encoding = obligation(theorem.axioms(), goal, whole=True)
            encoding.script.require(*_bounded(encoding, bound))
            if (answer := smt.solve(encoding.script, task="making the values small", effort=_EFFORT)).sat:
                return (
                    confirmed(theorem, SetFunction.from_table(encoding.values(answer.model)), goal) or found
                )
    return found
