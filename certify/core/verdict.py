"""The answer to one question, with what backs it."""

import marshal
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from certify.core.documents import Document, function_document
from certify.core.errors import Undecided
from certify.core.setfunction import SetFunction
from certify.core.text import html_table

Status = Literal["holds", "nearly", "fails", "unknown"]
Basis = Literal["verifier", "replay", "solver"]

CERTIFICATE_FORMAT = "certify-certificate"
CERTIFICATE_VERSION = 1


def _copied(data: Document) -> Document:
    """A deep copy of JSON data, far quicker than ``copy.deepcopy`` makes one."""
    copy: Document = marshal.loads(marshal.dumps(data, 2))
    return copy


@dataclass(frozen=True)
class Certificate:
    """A claim, the function that it is about (if any), and the evidence. Both dictionaries are JSON data.

    Large evidence may be given as a function that writes it, so that a bare verdict does not pay for it.
    """

    claim: Document
    function: SetFunction | None
    written: Document | Callable[[], Document]
    basis: Basis = "verifier"

    @property
    def evidence(self) -> Document:
        """The evidence. Do not change it."""
        return self.written() if callable(self.written) else self.written

    def __reduce__(self) -> tuple[Any, ...]:
        # The function that writes the evidence is a closure, which does not pickle.
        return Certificate, (self.claim, self.function, self.evidence, self.basis)

    def document(self) -> Document:
        """The certificate as it is saved."""
        document = {"format": CERTIFICATE_FORMAT, "version": CERTIFICATE_VERSION, "basis": self.basis}
        document["claim"] = _copied(self.claim)
        if self.function is not None:
            document["function"] = function_document(self.function)
        return document | {"evidence": _copied(self.evidence)}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What was found: true for ``holds`` and ``nearly``, false for ``fails``; ``unknown`` has no truth value.

    ``verified`` says whether the evidence has been through the verifier. ``details`` is JSON data, such as
    the witness.
    """

    subject: str
    status: Status
    explanation: str
    backing: Certificate | None = None
    verified: bool = False
    details: Document = field(default_factory=dict)

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise Undecided(f"{self.subject} is unknown ({self.explanation}); look at .status")
        return self.status != "fails"

    @property
    def basis(self) -> Basis | None:
        """What must be trusted to accept the certificate."""
        return self.backing.basis if self.backing else None

    @property
    def certificate(self) -> Document | None:
        """The certificate as JSON data, written anew on each use; None for ``unknown``."""
        return self.backing.document() if self.backing else None

    def to_json(self) -> dict[str, Any]:
        """The verdict as ``--json`` prints it."""
        head = {"status": self.status, "basis": self.basis, "verified": self.verified}
        return head | {"explanation": self.explanation} | self.details

    def __repr__(self) -> str:
        return f"{self.subject}: {self.status}. {self.explanation}".replace("\n", "\n  ")

    def _repr_html_(self) -> str:
        return verdict_table([self])


def verdict_table(verdicts: Iterable[Verdict]) -> str:
    """Verdicts as HTML, for a notebook."""
    colours = {"holds": "#1a7f37", "nearly": "#0b7f9e", "fails": "#cf222e", "unknown": "#9a6700"}
    rows = [(v.subject, v.status, v.explanation, v.basis or "") for v in verdicts]
    styles = {status: f"color:{colour};font-weight:bold" for status, colour in colours.items()}
    return html_table(("", "status", "why", "basis"), rows, styles)
