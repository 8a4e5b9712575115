"""A function is not OXS, since a solver finds no trees for one of its restrictions."""

from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.engines.oxs.obligation import obligation
from certify.verifier.claims import membership
from certify.verifier.shapes import SET, one_of, record, require

BASIS = "solver"
CLAIM = membership.CLAIM
EVIDENCE = record({"rule": one_of(["no-trees"]), "items": SET})


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The SMT-LIB script that must be unsatisfiable, rebuilt from the claim."""
    question, status = membership.read_claim(function, claim)
    require((question.name, status) == ("oxs", "fails"), "no-trees: the rule can only show that oxs fails")
    items = EVIDENCE.read(evidence, question.function.n)["items"]
    return [str(obligation(question.function, items, question.tolerance)[0])]


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the obligation is unsatisfiable."""
    (script,) = obligations(function, claim, evidence)
    solver = smt.confirm_unsat(script)
    return f"{membership.in_words(*membership.read_claim(function, claim))}, according to {solver}"
