"""A paper's statement throughout a scope, since a solver finds no counterexample there."""

from certify.catalogue import Obligation, proving
from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.verifier.shapes import one_of, record

BASIS = "solver"
CLAIM = proving.CLAIM
EVIDENCE = record({"rule": one_of(["lemma-obligation"])})


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The SMT-LIB scripts that must be unsatisfiable, rebuilt from the claim."""
    EVIDENCE.read(evidence, 0)
    return proving.obligations(proving.read_claim(function, claim, Obligation)[1])


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when every obligation is unsatisfiable."""
    solvers = dict.fromkeys(map(smt.confirm_unsat, obligations(function, claim, evidence)))
    return proving.in_words(*proving.read_claim(function, claim, Obligation), " and ".join(solvers))
