"""Opening a certificate, and the one path by which the verifier accepts it."""

from collections.abc import Iterator
from contextlib import contextmanager

from certify.core.discovery import find_module
from certify.core.documents import read_function
from certify.core.errors import InputError, Rejected, TooLarge, Unreadable
from certify.core.text import quoted
from certify.core.verdict import CERTIFICATE_FORMAT, CERTIFICATE_VERSION, Certificate
from certify.verifier.shapes import INTEGER, OBJECT, one_of, record, require

ENVELOPE = record(
    {
        "format": one_of([CERTIFICATE_FORMAT]),
        "version": INTEGER,
        "basis": one_of(["verifier", "replay", "solver"]),
        "claim": OBJECT,
        "evidence": OBJECT,
    },
    {"function": OBJECT},
)


@contextmanager
def rejecting_bad_data() -> Iterator[None]:
    """Inside a certificate, data that cannot be used is a reason to reject it. Lack of room is not."""
    try:
        yield
    except (Rejected, TooLarge):
        raise
    except InputError as error:
        raise Rejected(str(error)) from None
    except RecursionError:
        raise Rejected("the certificate is nested too deeply") from None


def open_certificate(document: object) -> Certificate:
    """Read a certificate's parts, without judging them."""
    if not isinstance(document, dict) or document.get("format") != CERTIFICATE_FORMAT:
        raise Unreadable(f'this is not a certificate: it lacks "format": "{CERTIFICATE_FORMAT}"')
    version = document.get("version")
    if type(version) is int and version > CERTIFICATE_VERSION:
        raise Unreadable(
            f"the certificate has format version {min(version, 10**9)}, and this release reads up to "
            f"version {CERTIFICATE_VERSION}. Upgrade certify."
        )
    fields = ENVELOPE.read(document, 0)
    require(version == CERTIFICATE_VERSION, "there is no such format version")
    with rejecting_bad_data():
        function = read_function(fields["function"]) if "function" in fields else None
    return Certificate(fields["claim"], function, fields["evidence"], fields["basis"])


def accept(certificate: Certificate) -> str:
    """Return the claim in words if the evidence establishes it; raise ``Rejected`` otherwise."""
    require(certificate.basis == "verifier", f"the basis {certificate.basis} takes more than the verifier")
    kind = find_module("certify.verifier.claims", certificate.claim.get("kind"))
    if kind is None:
        raise Rejected(f"the verifier knows no claim of the kind {quoted(certificate.claim.get('kind'))}")
    with rejecting_bad_data():
        words: str = kind.check(certificate.function, certificate.claim, certificate.evidence)
    return words
