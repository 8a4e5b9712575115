"""Solving an obligation again, by a second solver where there is one."""

import re
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from certify.core.budget import checkpoint, seconds_left
from certify.core.errors import Rejected
from certify.engines.smt.incremental import POLL_SECONDS, Incremental
from certify.engines.smt.scripts import Script

# How long cvc5 may try before z3 takes over. It is much the weaker of the two on nonlinear arithmetic.
LINEAR_PATIENCE = 30.0
NONLINEAR_PATIENCE = 3.0
_LINEAR_LOGIC = re.compile(r"^\(set-logic QF_(UF)?(LRA|LIA|LIRA|IDL|RDL|UF)\)", re.MULTILINE)
_TASK = "solving the obligation again"


def _ask_cvc5(text: str, seconds: float, proofs: bool) -> tuple[str, str]:
    """cvc5's answer and its name; the answer is "unknown" if it ran out of time or failed."""
    program = Path(__file__).with_name("cvc5_process.py")
    command = [sys.executable, "-P", str(program), str(max(1, int(seconds * 1000))), str(proofs).lower()]
    end = time.monotonic() + seconds
    with tempfile.TemporaryFile() as source:
        source.write(text.encode())
        source.seek(0)
        with subprocess.Popen(
            command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:
            try:
                while time.monotonic() < end:
                    checkpoint(_TASK)
                    try:
                        lines = process.communicate(timeout=POLL_SECONDS)[0].splitlines()
                    except subprocess.TimeoutExpired:
                        continue
                    if process.returncode == 0 and len(lines) == 2:
                        return lines[0], lines[1]
                    break
            finally:
                process.kill()
    return "unknown", "cvc5"


def confirm_unsat(script: Script | str) -> str:
    """Solve an obligation and name the solver that found it unsatisfiable.

    That is cvc5 if it is installed, with its proof checked in linear logics; otherwise, or if cvc5 gives up,
    z3. Raises ``Rejected`` if the obligation is satisfiable, and ``Undecided`` if neither solver can tell.
    """
    text, remark = str(script), ""
    if find_spec("cvc5") is not None and "\0" not in text:
        linear = bool(_LINEAR_LOGIC.search(text))
        patience = min(LINEAR_PATIENCE if linear else NONLINEAR_PATIENCE, seconds_left() / 2)
        answer, name = _ask_cvc5(text, patience, proofs=linear)
        if answer == "unsat":
            return f"{name} (proof checked)" if linear else name
        if answer == "sat":
            raise Rejected(f"the obligation should be unsatisfiable, but {name} satisfies it")
        remark = " (cvc5 gave up)"
    import z3

    name = f"z3 {z3.get_version_string()}"
    if Incremental(text, task=_TASK).satisfiable():
        raise Rejected(f"the obligation should be unsatisfiable, but {name} satisfies it")
    return name + remark
