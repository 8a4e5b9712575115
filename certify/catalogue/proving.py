"""An entry's proofs beyond instances: running them, and rechecking their certificates."""

from typing import TypeVar

from certify.catalogue.cases import Form
from certify.catalogue.entries import Calculation, Entry, Obligation, Proof
from certify.catalogue.registry import find_entry
from certify.catalogue.replay import ABOUT, about, caveats, evaluated, step_details
from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import show_number
from certify.core.setfunction import SetFunction
from certify.core.text import quoted
from certify.core.verdict import Certificate, Verdict
from certify.engines import smt
from certify.verifier.shapes import TEXT, one_of, record, require

Kind = TypeVar("Kind", bound=Proof)

CLAIM = record(
    {
        "kind": one_of(["lemma-proof"]),
        "id": TEXT,
        "about": ABOUT,
        "proof": TEXT,
        "scope": TEXT,
        "text": TEXT,
        "status": one_of(["holds"]),
    }
)


def _claim(entry: Entry, proof: Proof) -> Document:
    head = {"kind": "lemma-proof", "id": entry.id, "about": about(entry), "proof": proof.name}
    return head | {"scope": proof.scope, "text": proof.text, "status": "holds"}


def read_claim(function: SetFunction | None, claim: Document, kind: type[Kind]) -> tuple[Entry, Kind]:
    """The entry and the proof that a claim names, and that it must word exactly as they do."""
    require(function is None, "the claim is not about one function, but the certificate holds one")
    fields = CLAIM.read(claim, 0)
    entry = find_entry(fields["id"])
    for proof in entry.proofs:
        if isinstance(proof, kind) and proof.name == fields["proof"]:
            require(claim == _claim(entry, proof), "the claim is not what that proof shows")
            return entry, proof
    raise Rejected(f"{entry.id} has no proof {quoted(fields['proof'])} of this kind")


def scope_of(proof: Proof) -> str:
    """The scope, which never suggests the whole statement if the proof covers a part."""
    return proof.scope + ", in part" * proof.partial


def in_words(entry: Entry, proof: Proof, solvers: str = "") -> str:
    """The claim, for a person."""
    subject = "a part of " * proof.partial + entry.subject(Form.DEFAULT)
    words = f"{subject} holds, {proof.scope}{f', according to {solvers}' * bool(solvers)}: {proof.text}"
    return " ".join([words, *caveats(entry, Form.DEFAULT)])


def heading(proof: Proof) -> tuple[str, Document]:
    """The first line and the details of a proof's verdict."""
    return f"{scope_of(proof)}: {proof.text}", {"scope": scope_of(proof), "proof": proof.name}


def run_proof(entry: Entry, proof: Obligation | Calculation, form: Form = Form.DEFAULT) -> Verdict:
    """Solve or calculate. Only a proof that succeeds has a certificate. Raises ``Undecided`` to give up."""
    subject, (text, details) = entry.subject(form), heading(proof)
    if isinstance(proof, Calculation):
        steps, status = evaluated(proof.steps(form))
        evidence = {"rule": "lemma-calculation", "steps": [step.record() for step in steps]}
        backing = Certificate(_claim(entry, proof), None, evidence, "replay")
        kept = backing if status == "holds" and form is Form.DEFAULT else None
        return Verdict(
            subject, status, "\n".join([text, *map(str, steps)]), kept, True, details | step_details(steps)
        )
    for script in obligations(proof, form):
        if (answer := smt.solve(script, task=f"proving {entry.id}")).sat:
            model = ", ".join(f"{name} = {show_number(value)}" for name, value in answer.model.items())
            return Verdict(subject, "fails", f"{text}\nthe solver found {model}", details=details)
    backing = Certificate(_claim(entry, proof), None, {"rule": "lemma-obligation"}, "solver")
    return Verdict(subject, "holds", text, backing if form is Form.DEFAULT else None, False, details)


def obligations(proof: Obligation, form: Form = Form.DEFAULT) -> list[str]:
    """The scripts that must be unsatisfiable."""
    if not (scripts := list(map(str, proof.scripts(form)))):
        raise RuntimeError(f"the proof {proof.name} has no obligation")
    return scripts
