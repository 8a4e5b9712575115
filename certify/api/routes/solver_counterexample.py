"""A counterexample about a whole class, where the function's place among the classes rests on a solver."""

from typing import Any

from certify.api.verify import obligations_of, recheck
from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.core.verdict import Certificate, Status
from certify.verifier import theorems
from certify.verifier.choices import CHOICE
from certify.verifier.claims.membership import write_claim
from certify.verifier.membership import Question
from certify.verifier.shapes import OBJECT, list_of, one_of, record, require

PART = record({"basis": one_of(["verifier", "solver"]), "evidence": OBJECT})

BASIS = "solver"
CLAIM = theorems.CLAIM
EVIDENCE = record(
    {"rule": one_of(["solver-counterexample"]), "members": list_of(PART)},
    {"choice": CHOICE, "outside": PART},
)


def _parts(function: SetFunction | None, claim: Document, evidence: Document) -> list[Certificate]:
    """The claims of membership on which the counterexample rests. All else is checked here."""
    theorem = theorems.read_theorem(claim)
    require(claim["status"] == "fails", 'a counterexample shows only "fails"')
    fields = EVIDENCE.read(evidence, theorem.axioms().n)
    parts: list[Certificate] = []

    def assume(question: Question, part: dict[str, Any]) -> Status:
        status: Status = "fails" if part is fields.get("outside") else "holds"
        parts.append(Certificate(write_claim(question, status), function, part["evidence"], part["basis"]))
        return status

    theorems.check_counterexample(theorem, function, fields, assume)
    return parts


def scripts_of(parts: list[Certificate]) -> list[str]:
    """The obligations of those parts that rest on a solver."""
    return [script for part in parts for script in obligations_of(part) or ()]


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The scripts that must be unsatisfiable, rebuilt from the claim."""
    return scripts_of(_parts(function, claim, evidence))


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when each claim of membership is accepted by its own route."""
    for part in _parts(function, claim, evidence):
        recheck(part)
    return theorems.read_theorem(claim).in_words("fails")
