"""No function in some classes has the given values, since a solver finds none."""

from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.prover import extending_solver
from certify.verifier.claims import extension
from certify.verifier.shapes import one_of, record, require

BASIS = "solver"
CLAIM = extension.CLAIM
EVIDENCE = record({"rule": one_of(["no-completion"])})


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The SMT-LIB script that must be unsatisfiable, rebuilt from the claim."""
    asked = extension.read_extension(function, claim)
    EVIDENCE.read(evidence, asked.n)
    require(claim["status"] == "fails", "no-completion: the rule shows only that there is none")
    most = extending_solver.MOST_ITEMS
    require(asked.n <= most, f"no-completion: the rule covers up to {most} items")
    return [str(extending_solver.obligation(asked))]


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the obligation is unsatisfiable."""
    (script,) = obligations(function, claim, evidence)
    asked = extension.read_extension(function, claim)
    return f"{asked.in_words('fails')}, according to {smt.confirm_unsat(script)}"
