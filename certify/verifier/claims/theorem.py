"""The claim that something is true, or is not true, of every function in some classes."""

from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.verifier import theorems
from certify.verifier.axioms import Axioms
from certify.verifier.choices import CHOICE
from certify.verifier.farkas import PROOF, check_proof
from certify.verifier.membership import NESTED, establish
from certify.verifier.shapes import BOOLEAN, Shape, by_rule, list_of, one_of, record, require

CLAIM = theorems.CLAIM
_COUNTEREXAMPLE = record(
    {"rule": one_of(["counterexample"]), "members": list_of(NESTED)}, {"choice": CHOICE, "outside": NESTED}
)
_PROVED = by_rule({"farkas": {"regions": BOOLEAN, "proofs": list_of(PROOF)}, "inclusion": {}})
EVIDENCE = Shape(
    {"oneOf": [*_PROVED.schema["oneOf"], _COUNTEREXAMPLE.schema]},
    lambda data, n: (_COUNTEREXAMPLE if data.get("rule") == "counterexample" else _PROVED).read(data, n),
)


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the evidence proves the theorem, or refutes it, as the claim says."""
    theorem = theorems.read_theorem(claim)
    regions = evidence.get("regions") is True
    fields = EVIDENCE.read(evidence, 0 if evidence.get("rule") == "inclusion" else theorem.axioms(regions).n)
    shown = "fails" if fields["rule"] == "counterexample" else "holds"
    require(shown == claim["status"], f'the evidence is for "{shown}", and the claim is "{claim["status"]}"')
    require(shown == "fails" or function is None, "a proof about a whole class holds no function")
    if fields["rule"] == "counterexample":
        theorems.check_counterexample(theorem, function, fields, establish)
    elif fields["rule"] == "inclusion":
        require(
            theorem.implies in Axioms(0, theorem.classes, theorem.a).names, "that is not a known inclusion"
        )
    else:
        theorems.check_proofs(theorem, regions, fields["proofs"], check_proof)
    return theorem.in_words(shown)
