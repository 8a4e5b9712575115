"""One file that plain ``lean FILE`` checks: the parts of the library that a claim needs, then the claim."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from certify.core.verdict import Certificate
from certify.exporters.chains import refuse
from certify.exporters.lean import membership, statements, theorems
from certify.exporters.lean.syntax import Proof

_IMPORT = re.compile(r"^import Certify\.(\w+)\n", re.MULTILINE)
_HEADING = """\
-- Written by certify. Check it with `lean FILE`: it needs Lean 4.33, and no package.
-- Read the definitions that follow, and the claim at the end. Lean checks all that lies between.
"""
_STRICT = """\
set_option autoImplicit false
set_option warningAsError true
"""
_OPENING = """\
/-! # The claim -/
open Certify
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option synthInstance.maxSize 100000
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option Elab.async false
noncomputable section
"""
_PROVERS: dict[str, Callable[[Certificate], Proof]] = {
    "membership": membership.prove,
    "statement": statements.prove,
    "separation": theorems.prove_separation,
    "theorem": theorems.prove,
}


def library_folder() -> Path:
    """A wheel has the library beside this file, and a checkout has it in proofs/lean."""
    here = Path(__file__).resolve().parent
    return here / "library" if (here / "library").is_dir() else here.parents[2] / "proofs/lean/Certify"


def library(modules: Iterable[str]) -> str:
    """These modules and all that they import, each once."""
    texts: dict[str, str] = {}

    def include(module: str) -> None:
        if module not in texts:
            text = (library_folder() / f"{module}.lean").read_text(encoding="utf-8")
            for imported in _IMPORT.findall(text):
                include(imported)
            texts[module] = _IMPORT.sub("", text)

    for module in modules:
        include(module)
    return "\n".join([_HEADING + _STRICT, *texts.values()])


def preamble(modules: Iterable[str]) -> str:
    """The library, ready for a claim to follow."""
    return f"{library(modules)}\n{_OPENING}"


def prove(certificate: Certificate) -> Proof:
    """The part of the file that is particular to this certificate."""
    if certificate.basis != "verifier":
        refuse("Lean", "basis", certificate.basis)
    kind = certificate.claim.get("kind")
    if not isinstance(kind, str) or kind not in _PROVERS:
        refuse("Lean", "kind of claim", kind)
    return _PROVERS[kind](certificate)


def _ending(proof: Proof) -> str:
    return f"\n{proof.text}\n\n#print axioms claim\n"


def importing(module: str, proof: Proof) -> str:
    """The exported file, with its ``library`` already compiled under this name."""
    return f"import {module}\n{_STRICT}{_OPENING}{_ending(proof)}"


def to_lean(certificate: Certificate) -> str:
    """The whole file. The certificate is not verified here: Lean rejects a false one."""
    proof = prove(certificate)
    return preamble(proof.modules) + _ending(proof)
