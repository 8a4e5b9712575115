"""No function on n items is in some classes and outside others, since a solver finds none."""

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.prover import finding
from certify.verifier.claims import separation
from certify.verifier.shapes import one_of, record, require

BASIS = "solver"
CLAIM = separation.CLAIM
EVIDENCE = record({"rule": one_of(["no-example"])})


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The SMT-LIB script that must be unsatisfiable, rebuilt from the claim."""
    asked, n = separation.read_separation(claim)
    EVIDENCE.read(evidence, 0)
    require(
        claim["status"] == "fails" and function is None, "no-example: the rule shows only that there is none"
    )
    if n is None or n > finding.MOST_ITEMS:
        raise Rejected(f"no-example: the rule covers one number of items, up to {finding.MOST_ITEMS}")
    return [str(finding.obligation(asked, n))]


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the obligation is unsatisfiable."""
    (script,) = obligations(function, claim, evidence)
    asked, n = separation.read_separation(claim)
    return f"{asked.denied(n)}, according to {smt.confirm_unsat(script)}"
