"""Running Lean on an exported file, and reading its answer."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from certify.core.budget import checkpoint
from certify.core.documents import Document
from certify.core.errors import InputError, Rejected, Undecided
from certify.core.text import quoted
from certify.exporters.lean.files import CLAIM_MARK, to_lean
from certify.verifier.envelope import open_certificate

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
_HOW_TO_INSTALL = (
    "Install Lean 4.33, for example with `conda install -c conda-forge lean4=4.33`, and put `lean` on PATH"
)
_AXIOMS = re.compile(r"'claim' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)\s*", re.DOTALL)
_OUT_OF_ROOM = re.compile("deep recursion|recursion depth|timeout|excessive memory|out of memory")
_POLL_SECONDS = 0.1


def find_lean() -> str:
    """The path of ``lean``."""
    if (path := shutil.which("lean")) is None:
        raise InputError(f"Lean was not found. {_HOW_TO_INSTALL}.")
    return path


def _run(lean: str, text: str) -> tuple[int, str]:
    with tempfile.TemporaryDirectory(prefix="certify-") as folder:
        (Path(folder) / "Claim.lean").write_text(text, encoding="utf-8", newline="\n")
        command = [str(Path(lean).absolute()), "--json", "-j1", "Claim.lean"]
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            try:
                while True:
                    checkpoint("the check by Lean")
                    try:
                        output = process.communicate(timeout=_POLL_SECONDS)[0]
                    except subprocess.TimeoutExpired:
                        continue
                    return process.returncode, output.decode(errors="replace")
            finally:
                process.kill()


def lean_messages(text: str) -> list[dict[str, Any]]:
    """What Lean says of a file. Raises if it stopped without getting through it."""
    try:
        code, output = _run(find_lean(), text)
    except OSError as error:
        raise InputError(f"Lean cannot be run: {error.strerror}. {_HOW_TO_INSTALL}.") from None
    if code not in (0, 1) or "out of memory" in output:
        raise Undecided(f"Lean stopped with the status {code}, perhaps for lack of memory")
    messages = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    if code and not any(message["severity"] == "error" for message in messages):
        raise InputError(f"Lean did not start: {quoted(output.strip(), 200)}. {_HOW_TO_INSTALL}.")
    return messages


def check_text(text: str) -> None:
    """Return only if Lean proves ``claim`` in this exported file, from its standard axioms alone."""
    messages = lean_messages(text)
    for message in messages:
        if message["severity"] != "information":
            said = quoted(" ".join(message["data"].split()), 200)
            if message["pos"]["line"] <= text.count("\n", 0, text.index(CLAIM_MARK)):
                raise InputError(f"this version of Lean cannot read the library: {said}. {_HOW_TO_INSTALL}.")
            if _OUT_OF_ROOM.search(message["data"]):
                raise Undecided(f"Lean gave up: {said}")
            raise Rejected(f"Lean does not accept the claim: {said}")
    reports = [match for message in messages if (match := _AXIOMS.fullmatch(message["data"]))]
    if len(reports) != 1:
        raise Rejected("Lean did not report the axioms of the claim")
    if others := set(re.findall(r"[^\s,]+", reports[0][1] or "")) - STANDARD_AXIOMS:
        raise Rejected(f"the Lean proof rests on the axiom {quoted(min(others))}")


def run_lean(certificate: Document) -> None:
    """Have Lean's kernel check the claim of a certificate.

    Raises ``Rejected`` if Lean refuses it, ``InputError`` if Lean is missing or does not cover this kind of
    certificate, and ``Undecided`` if Lean runs out of time or room.
    """
    check_text(to_lean(open_certificate(certificate)))
