"""A function is in some classes and outside others, where being outside one rests on a solver."""

from certify.api.routes.solver_counterexample import PART, scripts_of
from certify.api.verify import recheck
from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.setfunction import SetFunction
from certify.core.verdict import Certificate, Status
from certify.verifier.claims import separation
from certify.verifier.claims.membership import write_claim
from certify.verifier.membership import Question
from certify.verifier.shapes import list_of, one_of, record, require

BASIS = "solver"
CLAIM = separation.CLAIM
EVIDENCE = record({"rule": one_of(["solver-example"]), "inside": list_of(PART), "outside": list_of(PART)})


def _parts(function: SetFunction | None, claim: Document, evidence: Document) -> list[Certificate]:
    """The claims of membership on which the example rests. All else is checked here."""
    asked, n = separation.read_separation(claim)
    fields = EVIDENCE.read(evidence, 0)
    require(claim["status"] == "holds", 'an example shows only "holds"')
    if function is None or function.n != n:
        raise Rejected("the certificate must hold a function on that many items")
    sides: list[tuple[tuple[str, ...], list[Document], Status]]
    sides = [(asked.inside, fields["inside"], "holds"), (asked.outside, fields["outside"], "fails")]
    parts = []
    for classes, pieces, status in sides:
        require(len(pieces) == len(classes), "there must be one piece of evidence for each class")
        for name, piece in zip(classes, pieces, strict=True):
            said = write_claim(Question(function, name, 0, asked.a), status)
            parts.append(Certificate(said, function, piece["evidence"], piece["basis"]))
    return parts


def obligations(function: SetFunction | None, claim: Document, evidence: Document) -> list[str]:
    """The scripts that must be unsatisfiable, rebuilt from the claim."""
    return scripts_of(_parts(function, claim, evidence))


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when each claim of membership is accepted by its own route."""
    for part in _parts(function, claim, evidence):
        recheck(part)
    return separation.read_separation(claim)[0].affirmed(claim["n"])
