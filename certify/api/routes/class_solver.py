"""A theorem about a whole class, where some goals rest on a solver's finding no counterexample."""

from typing import Any

from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.prover.solving import Unsatisfiable, obligation
from certify.verifier import theorems
from certify.verifier.axioms import Axioms
from certify.verifier.farkas import PROOF, Proof, check_proof
from certify.verifier.goals import Goal
from certify.verifier.shapes import BOOLEAN, OBJECT, SET, Shape, list_of, one_of, record, require

_UNSATISFIABLE = record({}, {"sets": list_of(SET)})


def _read_proof(data: Any, n: int) -> Any:
    return (
        PROOF.read(data, n)
        if "steps" in OBJECT.read(data, n)
        else Unsatisfiable(**_UNSATISFIABLE.read(data, n))
    )


BASIS = "solver"
CLAIM = theorems.CLAIM
EVIDENCE = record(
    {
        "rule": one_of(["class-solver"]),
        "regions": BOOLEAN,
        "proofs": list_of(Shape({"oneOf": [PROOF.schema, _UNSATISFIABLE.schema]}, _read_proof)),
    }
)


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The scripts that must be unsatisfiable, rebuilt from the claim. The other goals are checked here."""
    theorem = theorems.read_theorem(claim)
    require(
        claim["status"] == "holds" and function is None, 'the solver shows only "holds", of no one function'
    )
    regions = evidence.get("regions") is True
    scripts: list[str] = []

    def collect(proof: Proof | Unsatisfiable, goal: Goal, axioms: Axioms) -> None:
        if isinstance(proof, Proof):
            check_proof(proof, goal, axioms)
        else:
            scripts.append(str(obligation(axioms, goal, proof.sets).script))

    theorems.check_proofs(
        theorem, regions, EVIDENCE.read(evidence, theorem.axioms(regions).n)["proofs"], collect
    )
    return scripts


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when each goal is a sum of axioms, or has an unsatisfiable obligation."""
    for script in obligations(function, claim, evidence):
        smt.confirm_unsat(script)
    return theorems.read_theorem(claim).in_words("holds")
