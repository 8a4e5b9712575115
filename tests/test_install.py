"""The installed product runs the tutorial, in a fresh environment and away from the checkout."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.test_docs import ROOT, run_page
from tests.tools import needs

pytestmark = pytest.mark.slow
TUTORIAL = ROOT / "docs" / "tutorial.md"
COMPILED_SCAN = """
import certify
f = certify.SetFunction.from_table([min(mask.bit_count(), 3) for mask in range(1 << 10)])
assert certify.check(f, "monotone").status == "holds"
"""


def run(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done.stdout


def wheel(python, folder):
    run(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


def git_url(python, folder):
    """This installs the last commit, and so notices a file that was never added."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.resolve().as_uri()}"


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def bound_by_permissions(python):
    """Root ignores permission bits until it gives up that power. Another user might not reach this Python."""
    if os.geteuid() != 0:
        return python
    launcher = python.with_name("bound-python")
    drop = "setpriv --bounding-set=-dac_override --inh-caps=-dac_override"
    launcher.write_text(f'#!/bin/sh\nexec {drop} {shlex.quote(str(python))} "$@"\n')
    launcher.chmod(0o755)
    return launcher


def run_tutorial(python, folder):
    folder.mkdir()
    run_page(TUTORIAL, folder, python)
    exported = (folder / "Claim.lean").read_text(encoding="utf-8")
    (quoted,) = re.findall(r"```lean\n(.*?)\n```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    assert [part for part in quoted.split("\n\n") if part not in exported] == []


@pytest.mark.parametrize("source", [wheel, pytest.param(git_url, marks=needs("git"))])
def test_an_install_runs_the_tutorial_even_when_it_is_read_only(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PYTHONPATH", "NUMBA_CACHE_DIR", "CERTIFY_ENGINES"):
        monkeypatch.delenv(name, raising=False)
    python = tmp_path / "environment/bin/python"
    run(sys.executable, "-m", "venv", python.parents[1])
    run(python, "-m", "pip", "install", "--no-compile", source(python, tmp_path))
    package = Path(run(python, "-c", "import certify; print(certify.__path__[0])").strip())
    assert package.resolve().is_relative_to(tmp_path.resolve())

    run_tutorial(python, tmp_path / "writable")

    bound, cache = bound_by_permissions(python), tmp_path / "cache"
    with read_only(package):
        with pytest.raises(AssertionError, match="PermissionError"):
            run(bound, "-c", "import sys; open(sys.argv[1], 'w')", package / "probe")
        run_tutorial(bound, tmp_path / "read-only")
        watched = {"CERTIFY_ENGINES": "always", "NUMBA_DEBUG_CACHE": "1", "XDG_CACHE_HOME": str(cache)}
        first, second = (run(bound, "-c", COMPILED_SCAN, **watched) for _ in range(2))
    assert f"data saved to '{cache}" in first
    assert f"data loaded from '{cache}" in second
    assert "data saved" not in second
