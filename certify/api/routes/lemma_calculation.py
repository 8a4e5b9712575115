"""A paper's statement throughout a scope that a calculation exhausts."""

from certify.catalogue import Calculation, Form, proving, replay
from certify.core.documents import Document
from certify.core.setfunction import SetFunction
from certify.verifier.shapes import one_of, record, require

BASIS = "replay"
CLAIM = proving.CLAIM
EVIDENCE = record({"rule": one_of(["lemma-calculation"]), "steps": replay.STEPS})


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when every step holds, and comes out as recorded."""
    entry, proof = proving.read_claim(function, claim, Calculation)
    recorded = EVIDENCE.read(evidence, 0)["steps"]
    steps, status = replay.evaluated(proof.steps(Form.DEFAULT))
    replay.require_same_steps(recorded, steps)
    require(status == "holds", "a step of the calculation fails")
    return proving.in_words(entry, proof)
