import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from certify.cli import checking
from certify.core.discovery import module_names

XOS = [0, 1, 1, 1, 1, 1, 2, 2]


@pytest.fixture
def saved(tmp_path):
    def save(values, name="f.json", **more):
        (tmp_path / name).write_text(json.dumps({"order": "bitmask", "values": values, **more}))
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 0),
        (["--class", "fractionally-subadditive"], 0),
        (["--class", "submodular"], 1),
        (["--class", "submodular", "--tolerance", "1"], 0),
        (["--class", "xos", "--class", "submodular"], 1),
        (["--class", "xos", "--timeout", "1e-9"], 3),
        (["--timeout", "1e-9"], 0),
        (["--class", "self-bounding", "--a", "1/2"], 1),
        (["--class", "nonsense"], 2),
        (["--tolerance", "-1"], 2),
        (["--no-such-flag"], 2),
        (["--jobs", "0"], 2),
        (["--resume"], 2),
        (["--formula", "size"], 2),
        (["-n", "all"], 2),
    ],
)
def test_exit_codes(cli, saved, flags, code):
    assert cli("check", saved(XOS), *flags).code == code


def test_json_has_the_documented_keys(cli, saved):
    path = saved(XOS)
    answer = cli("check", path, "--class", "xos", "--verify", "--json").json
    assert (answer["source"], answer["n"]) == (str(path), 3)
    assert (
        answer["verdicts"]["xos"].items()
        >= {"status": "holds", "verified": True, "basis": "verifier"}.items()
    )


def test_the_report_states_its_time_limit(cli, saved):
    assert "time limit 60 s" in cli("check", saved(XOS)).out


def test_check_then_verify(cli, saved, tmp_path):
    path, certificate = saved(XOS), tmp_path / "c.json"
    cli("check", path, "--class", "xos", "--certificate", certificate)
    assert json.loads(certificate.read_text())["claim"]["class"] == "xos"
    done = cli("verify", certificate, "--input", path, "--expect", "holds")
    assert (done.code, "is xos" in done.out) == (0, True)
    assert cli("verify", certificate, "--expect", "fails").code == 1
    assert cli("verify", certificate, "--input", saved([0] * 8, "other.json")).code == 1
    assert cli("verify", certificate, "--timeout", "1e-9").code == 3
    assert cli("verify", certificate, path).code == 2
    assert cli("verify", tmp_path / "missing.json").code == 2


def test_an_empty_folder_or_file_is_not_accepted(cli, tmp_path):
    assert cli("verify", tmp_path).code == 2
    (tmp_path / "c.json").touch()
    assert cli("verify", tmp_path / "c.json").code == 2


def test_a_certificate_never_replaces_an_input(cli, saved):
    path = saved(XOS)
    before = path.read_text()
    assert cli("check", path, "--certificate", path).code == 2
    assert path.read_text() == before


def test_an_internal_error_is_not_a_verdict(cli, saved, monkeypatch):
    monkeypatch.setattr(checking, "classify", lambda *_, **__: 1 / 0)
    assert cli("check", saved(XOS), "--class", "xos").code == 4


def test_item_names_stay_text(cli, saved):
    assert "\x1b" not in cli("check", saved([0, 1, 1, 3], items=["\x1b[2J", "[red]"])).out


@pytest.mark.parametrize("command", module_names("certify.cli.commands"))
def test_help_has_an_example(cli, command):
    done = cli(command, "--help")
    assert done.code == 0
    assert "Example" in done.out


def test_a_small_check_imports_nothing_heavy(saved):
    program = (
        "import sys; from certify.cli.main import run; run(sys.argv[1:]);"
        "print(sys.modules.keys() & {'numba', 'z3', 'scipy', 'sympy', 'rich', 'highspy', 'flint'})"
    )
    clean = {key: value for key, value in os.environ.items() if key != "CERTIFY_ENGINES"}
    command = [sys.executable, "-c", program, "check", saved(XOS)]
    assert subprocess.run(command, capture_output=True, text=True, env=clean).stdout.endswith("set()\n")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["never", "always"])
def test_progress_on_a_terminal_and_ctrl_c(tmp_path, mode):
    import pty

    values = np.random.default_rng(0).integers(1000, 2001, 1 << 27, dtype=np.int16)
    np.save(tmp_path / "f.npy", values)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "certify", "check", tmp_path / "f.npy", "--class", "subadditive"]
    child = subprocess.Popen(
        command, stderr=theirs, env=os.environ | {"CERTIFY_ENGINES": mode, "TERM": "xterm"}
    )
    os.close(theirs)
    shown = b""
    while b"subadditiv" not in shown:
        shown += os.read(ours, 4096)
    time.sleep(0.3)
    child.send_signal(signal.SIGINT)
    assert child.wait(30) == 130


def test_a_class_given_as_a_file_gets_a_hint(cli, saved):
    assert "--class xos" in cli("check", saved(XOS), "xos").err


def test_input_may_be_a_batch(cli, saved, tmp_path):
    lines = [json.dumps({"order": "bitmask", "values": [0, 2, 2, top]}) + "\n" for top in (3, 4, 5)]
    batch, proofs = tmp_path / "batch.jsonl", tmp_path / "proofs.jsonl"
    batch.write_text("".join(lines))
    cli("check", batch, "--class", "xos", "--class", "monotone", "--certificate", proofs)
    batch.write_text("".join(reversed(lines)))
    assert cli("verify", proofs, "--input", batch).code == 0
    batch.write_text("".join(lines[1:]))
    statuses = [line["status"] for line in cli("verify", proofs, "--input", batch, "--json").lines]
    assert statuses == ["rejected"] * 2 + ["accepted"] * 4


def test_a_repeated_option_is_refused_and_not_dropped(cli, saved):
    run = cli("check", saved(XOS), "--statement", "f(A) < 0", "--statement", "f(A) >= 0")
    assert (run.code, run.out) == (2, "") and "--statement takes one value" in run.err
    assert cli("check", saved(XOS), "-c", "xos", "-c", "monotone", "--json", "--json").code == 0
