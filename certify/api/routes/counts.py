"""A term is in a class, because no counts of its blocks violate that class or a smaller one."""

from certify.classes.beyond.obligations import Subject, obligations_for
from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.setfunction import SetFunction
from certify.core.terms import TermSource
from certify.engines import smt
from certify.verifier.claims import membership
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.shapes import one_of, record, require

BASIS = "solver"
CLAIM = membership.CLAIM
EVIDENCE = record({"rule": one_of(["counts"]), "class": one_of(DEFINITIONS)})


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The scripts that must be unsatisfiable, rebuilt from the claim."""
    question, status = membership.read_claim(function, claim)
    require(status == "holds", 'the solver shows only "holds"')
    if not isinstance(source := question.function.source, TermSource):
        raise Rejected("the function is not given by a term")
    return obligations_for(
        Subject(source.term, source.n), question.name, EVIDENCE.read(evidence, 0)["class"], question.a
    )


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when every obligation is unsatisfiable."""
    for script in obligations(function, claim, evidence):
        smt.confirm_unsat(script)
    return membership.in_words(*membership.read_claim(function, claim))
