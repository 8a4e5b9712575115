"""Running Lean on an exported file, and reading its answer."""

import atexit
import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from certify.core.budget import checkpoint
from certify.core.documents import Document
from certify.core.errors import InputError, Rejected, Undecided
from certify.core.text import quoted
from certify.exporters.lean import files
from certify.verifier.envelope import open_certificate

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
_HOW_TO_INSTALL = (
    "Install Lean 4.33, for example with `conda install -c conda-forge lean4=4.33`, and put `lean` on PATH"
)
_AXIOMS = re.compile(r"'claim' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)\s*", re.DOTALL)
_OUT_OF_ROOM = re.compile("deep recursion|recursion depth|timeout|excessive memory|out of memory")
_POLL_SECONDS = 0.1
_LIBRARY = "CertifyLibrary"


def find_lean() -> str:
    """The path of ``lean``."""
    if (path := shutil.which("lean")) is None:
        raise InputError(f"Lean was not found. {_HOW_TO_INSTALL}.")
    return path


def _run(lean: str, text: str, options: tuple[str, ...], imports: str) -> tuple[int, str]:
    with tempfile.TemporaryDirectory(prefix="certify-") as folder:
        (Path(folder) / "Claim.lean").write_text(text, encoding="utf-8", newline="\n")
        command = [str(Path(lean).absolute()), "--json", "-j1", *options, "Claim.lean"]
        with subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"LEAN_PATH": imports or folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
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


def lean_messages(text: str, *options: str, imports: str = "") -> list[dict[str, Any]]:
    """What Lean says of a file that may import from the folder ``imports``. Raises if Lean stopped early."""
    try:
        code, output = _run(find_lean(), text, options, imports)
    except OSError as error:
        raise InputError(f"Lean cannot be run: {error.strerror}. {_HOW_TO_INSTALL}.") from None
    if code not in (0, 1) or "out of memory" in output:
        raise Undecided(f"Lean stopped with the status {code}, perhaps for lack of memory")
    messages = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    if code and not any(message["severity"] == "error" for message in messages):
        raise InputError(f"Lean did not start: {quoted(output.strip(), 200)}. {_HOW_TO_INSTALL}.")
    return messages


def _complaint(messages: list[dict[str, Any]]) -> str | None:
    """The first error or warning. Raises if that is only a lack of room."""
    for message in messages:
        if message["severity"] != "information":
            said = quoted(" ".join(message["data"].split()), 200)
            if _OUT_OF_ROOM.search(message["data"]):
                raise Undecided(f"Lean gave up: {said}")
            return said
    return None


@cache
def _compiled_library(lean: str, modules: tuple[str, ...]) -> str:
    """A folder with these modules as this ``lean`` checked them. That takes longer than most claims do."""
    folder = tempfile.mkdtemp(prefix="certify-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    output = os.path.join(folder, f"{_LIBRARY}.olean")
    if said := _complaint(lean_messages(files.library(modules), "-o", output)):
        raise InputError(f"this version of Lean cannot read the library: {said}. {_HOW_TO_INSTALL}.")
    return folder


def _require_proved(messages: list[dict[str, Any]]) -> None:
    """Return only if Lean proved ``claim``, from its standard axioms alone."""
    if said := _complaint(messages):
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
    proof = files.prove(open_certificate(certificate))
    imports = _compiled_library(find_lean(), proof.modules)
    _require_proved(lean_messages(files.importing(_LIBRARY, proof), imports=imports))
