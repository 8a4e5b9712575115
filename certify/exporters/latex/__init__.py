"""A witness or a proof as a LaTeX fragment. It needs no package, so it can be pasted into any paper."""

from collections.abc import Callable

from certify.core.errors import TooLarge
from certify.core.verdict import Certificate
from certify.exporters.chains import refuse
from certify.exporters.latex import membership, theorems

MAX_LINES = 50_000
_WRITERS: dict[str, Callable[[Certificate], tuple[str, str]]] = {
    "membership": membership.write,
    "statement": theorems.write_statement,
    "separation": theorems.write_separation,
    "theorem": theorems.write_theorem,
}


def to_latex(certificate: Certificate) -> str:
    """The claim and its proof, as two paragraphs."""
    if certificate.basis != "verifier":
        refuse("LaTeX", "basis", certificate.basis)
    kind = certificate.claim.get("kind")
    if not isinstance(kind, str) or kind not in _WRITERS:
        refuse("LaTeX", "kind of claim", kind)
    claim, proof = _WRITERS[kind](certificate)
    if (lines := claim.count("\n") + proof.count("\n")) > MAX_LINES:
        raise TooLarge(f"the proof would take {lines:,} lines of LaTeX, and the limit is {MAX_LINES:,}")
    return (
        "% Written by certify, from a verified certificate.\n"
        f"\\par\\noindent\\textbf{{Claim.}}\n{claim}\n\\par\\smallskip\\noindent\\emph{{Proof.}}\n{proof}\n\\par\n"
    )
