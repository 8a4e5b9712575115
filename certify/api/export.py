"""Writing a certificate for Lean, for a paper, or for an SMT solver."""

import os
from contextlib import nullcontext

from certify.api.verify import as_document, obligations_of, recheck
from certify.core.budget import time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, located
from certify.core.text import counted, no_such, printable, quoted
from certify.core.verdict import Certificate, Verdict
from certify.exporters.chains import refuse
from certify.formats.certificates import read_certificates
from certify.formats.writing import check_output, write_text
from certify.verifier.definitions import class_name
from certify.verifier.envelope import open_certificate

TARGETS = ("lean", "latex", "smtlib")
Path = str | os.PathLike[str]


def _picked(path: Path, pick: int | str | None) -> Document:
    """The one certificate of a file, or the one with this number or this class."""
    name = None if pick is None or str(pick).isdecimal() else class_name(str(pick))
    found: list[Document] = []
    count = 0
    for count, (_, document) in enumerate(read_certificates(path), 1):
        claim = document.get("claim")
        about = claim.get("class") if isinstance(claim, dict) else None
        if len(found) < 2 and (pick is None or (about == name if name else str(count) == str(pick))):
            found.append(document)
    if len(found) != 1:
        how = f", and {'several match' if found else 'none matches'} {quoted(pick)}" * (pick is not None)
        advice = ". Choose one with --pick NUMBER or --pick CLASS" * (count > 0)
        raise InputError(f"{printable(path)} holds {counted(count, 'certificate')}{how}{advice}")
    return found[0]


def _written(certificate: Certificate, to: str, words: str) -> str:
    if to == "smtlib":
        from certify.exporters import smtlib

        if certificate.basis == "verifier":
            return smtlib.to_smtlib(certificate)
        if (scripts := obligations_of(certificate)) is None:
            refuse("SMT-LIB", "basis", certificate.basis)
        return smtlib.joined(words, scripts)
    if to == "latex":
        from certify.exporters.latex import to_latex

        return to_latex(certificate)
    from certify.exporters.lean import to_lean

    return to_lean(certificate)


def export(
    certificate: Document | Verdict | Path | None,
    to: str,
    output: Path | None = None,
    *,
    pick: int | str | None = None,
    timeout: float | None = None,
) -> str:
    """Verify a certificate, and return it as ``lean``, ``latex`` or ``smtlib``; save it too to ``output``.

    From a file that holds several certificates, ``pick`` takes one by its number, from 1, or by its class.
    Raises ``Rejected`` if the certificate is not valid, and ``InputError`` if the target does not cover it.

    >>> from certify import SetFunction, check
    >>> verdict = check(SetFunction.from_table([0, 3, 3, 8]), "submodular")
    >>> print(export(verdict, "lean").split("\\n\\n")[-2])
    theorem claim : ¬ Submodular 2 f :=
      refute 2 f .submodular (.submodular 0b1 0b10) (by decide +kernel)
    """
    target = str(to).lower()
    if target not in TARGETS:
        raise InputError(no_such("export format", to, TARGETS))
    inputs = [certificate] if isinstance(certificate, str | os.PathLike) else []
    if inputs and os.path.isdir(inputs[0]):
        raise InputError(f"{printable(inputs[0])} is a folder; name the file of one certificate")
    if output is not None:
        check_output(output, inputs)
    if pick is not None and not inputs:
        raise InputError("pick chooses from a file of certificates, and this is not the name of one")
    with time_limit(timeout):
        document = _picked(inputs[0], pick) if inputs else as_document(certificate)
        with located(printable(inputs[0])) if inputs else nullcontext():
            opened = open_certificate(document)
            text = _written(opened, target, recheck(opened))
    if output is not None:
        write_text(text, output, inputs)
    return text
