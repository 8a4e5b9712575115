"""Rechecking a certificate, by the route that its basis calls for."""

import os
from dataclasses import dataclass, replace
from typing import TypeVar

from certify.core.budget import time_limit
from certify.core.discovery import find_module
from certify.core.documents import Document
from certify.core.errors import InputError, Rejected, Undecided
from certify.core.setfunction import SetFunction, require_function
from certify.core.text import no_such
from certify.core.verdict import Basis, Certificate, Verdict
from certify.verifier.binding import require_about
from certify.verifier.envelope import accept, open_certificate, rejecting_bad_data
from certify.verifier.shapes import require

EXPECTATIONS = ("holds", "nearly", "fails")
ROUTES = "certify.api.routes"

Result = TypeVar("Result", bound=Verdict)


@dataclass(frozen=True)
class Accepted:
    """A certificate that passed: its claim in words and as data, and what had to be trusted."""

    statement: str
    claim: Document
    basis: Basis
    lean: bool = False

    def __str__(self) -> str:
        return f"{self.statement} (basis: {self.basis}{'; checked by Lean too' * self.lean})"


def recheck(certificate: Certificate) -> str:
    """Return the claim in words if the evidence establishes it; raise ``Rejected`` otherwise."""
    if certificate.basis == "verifier":
        return accept(certificate)
    evidence = certificate.evidence
    route = find_module(ROUTES, evidence.get("rule"))
    if route is None or certificate.basis != route.BASIS:
        raise Rejected(f"the evidence names no rule with the basis {certificate.basis}")
    with rejecting_bad_data():
        words: str = route.check(certificate.function, certificate.claim, evidence)
    return words


def obligations_of(certificate: Certificate) -> list[str] | None:
    """The SMT-LIB scripts that must be unsatisfiable; None unless the evidence rests on a solver."""
    route = find_module(ROUTES, certificate.evidence.get("rule")) if certificate.basis == "solver" else None
    if route is None or not hasattr(route, "obligations"):
        return None
    scripts: list[str] = route.obligations(certificate.function, certificate.claim, certificate.evidence)
    return scripts


def confirmed(verdict: Result) -> Result:
    """Our own verdict, once its evidence has been rechecked. Raises ``Undecided`` if that does not finish."""
    if verdict.verified or verdict.backing is None:
        return verdict
    try:
        recheck(verdict.backing)
    except Undecided as reason:
        raise type(reason)(f"the recheck did not finish: {reason}") from None
    except Rejected as error:
        raise RuntimeError(f"the evidence for {verdict.subject} was rejected: {error}") from error
    return replace(verdict, verified=True)


def rechecked(verdict: Verdict) -> Verdict:
    """As ``confirmed``, but ``unknown`` if time runs out or the solvers give up."""
    try:
        return confirmed(verdict)
    except Undecided as reason:
        return Verdict(verdict.subject, "unknown", str(reason))


def _only_certificate(path: str | os.PathLike[str]) -> Document:
    from certify.formats.certificates import read_certificates

    documents = [document for _, document in read_certificates(path)]
    if len(documents) != 1:
        raise InputError(f"{path} holds {len(documents)} certificates; pass them one at a time")
    return documents[0]


def as_document(certificate: object) -> object:
    """The JSON data of a certificate that is given as such, as a verdict, or as the path of its file."""
    if isinstance(certificate, Verdict):
        return certificate.certificate
    return _only_certificate(certificate) if isinstance(certificate, str | os.PathLike) else certificate


def verify(
    certificate: Document | Verdict | str | os.PathLike[str] | None,
    function: SetFunction | None = None,
    *,
    expect: str | None = None,
    lean: bool = False,
    timeout: float | None = None,
) -> Accepted:
    """Recheck a certificate, and return the claim that was checked. Raises ``Rejected`` if it is not shown.

    With ``function``, the certificate must be about that function; with ``expect``, it must claim exactly
    that status. With ``lean``, Lean's kernel must accept the claim too.

    >>> from certify import SetFunction, check
    >>> f = SetFunction.from_table([0, 3, 3, 8])
    >>> print(verify(check(f, "submodular").certificate, f))
    the function on 2 items is not submodular (basis: verifier)
    """
    if expect is not None and expect not in EXPECTATIONS:
        raise InputError(no_such("status to expect", expect, EXPECTATIONS))
    if function is not None:
        require_function(function)
    document = as_document(certificate)
    with time_limit(timeout):
        opened = open_certificate(document)
        if function is not None:
            require_about(opened, function)
        statement = recheck(opened)
        require(
            expect in (None, opened.claim.get("status")), f"expected {expect}, but the claim is: {statement}"
        )
        if lean:
            from certify.exporters.lean import run_lean

            run_lean(opened.document())
    return Accepted(statement, opened.claim, opened.basis, lean)
