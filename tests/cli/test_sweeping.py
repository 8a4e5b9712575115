import io
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from certify.core.errors import Undecided
from tests.tables import seeded_tables

CLASSES = ["--class", "submodular", "--class", "xos"]


def write_batch(path, seeds):
    tables = [table for seed in range(seeds) for table in seeded_tables(seed, 4)]
    lines = [json.dumps({"order": "bitmask", "values": [*map(str, table)]}) for table in tables]
    lines[3] = '{"order": "bitmask", "values": [0, 1, 2]}'
    lines[5] = lines[5][:20]
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture(autouse=True)
def same_evidence_in_every_process(monkeypatch):
    monkeypatch.setenv("CERTIFY_ENGINES", "never")


@pytest.fixture
def batch(tmp_path):
    return write_batch(tmp_path / "batch.jsonl", 2)


def test_a_bad_function_does_not_end_the_sweep(cli, batch, tmp_path):
    done = cli("check", tmp_path / "missing.json", batch, *CLASSES, "--json")
    assert done.code == 2
    assert [index for index, line in enumerate(done.lines) if "verdicts" not in line] == [0, 4, 6]
    assert len(done.lines) == 45
    assert "44 functions, of which 2 could not be checked" in cli("check", batch, *CLASSES).out


def test_jobs_give_the_serial_output_and_certificates(cli, batch, tmp_path):
    runs = [
        cli("check", batch, *CLASSES, "--json", "-j", j, "--certificate", tmp_path / f"{j}.json")
        for j in (1, 2)
    ]
    assert runs[0] == runs[1]
    assert (tmp_path / "1.json").read_text() == (tmp_path / "2.json").read_text()
    assert cli("verify", tmp_path / "2.json").out.endswith("84 accepted\n")


def test_resuming_from_a_file_cut_anywhere(cli, batch, tmp_path):
    output = tmp_path / "out.jsonl"
    whole = cli("check", batch, *CLASSES, "-o", output)
    expected = output.read_bytes()
    for length in (0, 3, expected.index(b"\n"), expected.index(b"\n") + 1, len(expected) // 2, len(expected)):
        output.write_bytes(expected[:length])
        again = cli("check", batch, *CLASSES, "-o", output, "--resume")
        assert (again.code, again.out, output.read_bytes()) == (whole.code, whole.out, expected)


def test_results_are_never_overwritten_or_mixed(cli, batch, tmp_path):
    output, notes = tmp_path / "out.jsonl", tmp_path / "notes.txt"
    cli("check", batch, *CLASSES, "-o", output)
    notes.write_text("my notes")
    before = [path.read_bytes() for path in (output, notes, batch)]
    assert "--resume" in cli("check", batch, *CLASSES, "-o", output).err
    for flags in (CLASSES[:2], [*CLASSES, "--tolerance", "1"], [*CLASSES, "--verify"]):
        assert "cannot resume" in cli("check", batch, *flags, "-o", output, "--resume").err
    assert "cannot resume" in cli("check", batch, *CLASSES, "-o", notes, "--resume").err
    assert cli("check", batch, *CLASSES, "-o", batch, "--resume").code == 2
    assert [path.read_bytes() for path in (output, notes, batch)] == before


def start_sweep(batch, output, *flags):
    command = [sys.executable, "-m", "certify", "check", batch, *CLASSES, "-o", output, *flags]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not (output.exists() and output.stat().st_size) and child.poll() is None:
        time.sleep(0.01)
    return child


@pytest.fixture
def long_sweep(cli, tmp_path):
    batch = write_batch(tmp_path / "long.jsonl", 300)
    cli("check", batch, *CLASSES, "-o", tmp_path / "serial.jsonl")
    return batch, (tmp_path / "serial.jsonl").read_text()


@pytest.mark.slow
def test_a_killed_sweep_resumes(cli, long_sweep, tmp_path):
    (batch, serial), output = long_sweep, tmp_path / "out.jsonl"
    child = start_sweep(batch, output, "--jobs", "2")
    child.kill()
    child.wait()
    assert 0 < len(output.read_text()) < len(serial)
    cli("check", batch, *CLASSES, "-o", output, "--resume")
    assert output.read_text() == serial


@pytest.mark.slow
def test_a_dask_cluster_that_loses_a_worker(long_sweep, tmp_path):
    from distributed import Client, LocalCluster

    (batch, serial), output = long_sweep, tmp_path / "out.jsonl"
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        child = start_sweep(batch, output, "--scheduler", cluster.scheduler_address)
        os.kill(victim, signal.SIGKILL)
        assert len(output.read_text()) < len(serial)
        assert child.wait(300) == 2
    assert output.read_text() == serial


def test_a_byte_in_another_encoding_spoils_one_line(cli, tmp_path):
    lines = [
        b'{"order": "bitmask", "values": [0, 1], "name": "%s"}\n' % name for name in (b"a", b"\xe9", b"c")
    ]
    (tmp_path / "batch.jsonl").write_bytes(b"".join(lines))
    run = cli("check", tmp_path / "batch.jsonl", "-c", "xos", "--json")
    assert ["verdicts" in line for line in run.lines] == [True, False, True]
    assert "batch.jsonl:2: the text is not in the expected encoding" in run.err


def test_a_dashboard_address_is_refused(cli, batch):
    assert "tcp://" in cli("check", batch, "--scheduler", "http://127.0.0.1:1").err


@pytest.mark.parametrize("flag", ["--output", "--plot"])
def test_two_outputs_cannot_share_a_file_that_does_not_exist_yet(cli, tmp_path, flag):
    (source := tmp_path / "f.json").write_text('{"order": "bitmask", "values": [0, 1]}')
    (link := tmp_path / "link.svg").symlink_to(target := tmp_path / "out.svg")
    done = cli("check", source, flag, target, "--certificate", link)
    assert (done.code, done.out) == (2, "")
    assert "name the same file" in done.err
    assert not target.exists()


@pytest.mark.parametrize(
    "statement",
    ["f(A)>>0", "f(A) >=", "f(A)", "g(A) >= 0", "f(a|b) >= 0", "f({tea, 9}) >> 0", "f(A)/f(B) >= 0", ""],
)
def test_a_statement_that_is_bad_for_every_function_is_refused_once(cli, batch, tmp_path, statement):
    done = cli("check", batch, "--statement", statement, "-o", output := tmp_path / "results.jsonl")
    assert (done.code, done.out, done.err.count("error:")) == (2, "", 1)
    assert not output.exists()


@pytest.mark.parametrize(
    "statement", ["f({tea}) >= 0", "f({A}) >= 0", "f({3}) >= 0", "f(N) / (n - 2) >= 0", "f(N) ** (n/3) >= 0"]
)
def test_a_statement_that_is_bad_for_some_functions_is_checked_on_the_others(cli, tmp_path, statement):
    tables = [{"values": [0, 1, 1, 1]}, {"values": [0] * 8, "items": ["tea", "A", 3]}]
    path = tmp_path / "two.jsonl"
    path.write_text("".join(json.dumps({"order": "bitmask"} | table) + "\n" for table in tables))
    first, second = cli("check", path, "--statement", statement, "--json").lines
    assert (first["status"], second["verdicts"]["statement"]["status"]) == ("error", "holds")


def test_solvers_that_give_up_on_a_recheck_make_it_unknown(cli, tmp_path, monkeypatch):
    def give_up(script):
        raise Undecided("z3 gave up")

    (path := tmp_path / "f.json").write_text('{"formula": "3*size - x1*x2 + x3*x4", "n": 100}')
    question = ("check", path, "--class", "monotone", "--json")
    assert cli(*question).json["verdicts"]["monotone"]["basis"] == "solver"
    monkeypatch.setattr("certify.engines.smt.confirm_unsat", give_up)
    done = cli(*question, "--verify")
    assert (done.code, done.json["verdicts"]["monotone"]["status"]) == (3, "unknown")


def npy(top):
    np.save(stream := io.BytesIO(), np.array([0, 2, 2, top]))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "before", "after", "flags"),
    [
        ("f.jsonl", *(b'{"order": "bitmask", "values": [0, 2, 2, %d]}' % top for top in (3, 5)), []),
        ("f.npy", npy(3), npy(5), []),
        ("n03r01.txt", b"***\n**0\n", b"***\n*0*\n", ["--items", "a,b,c"]),
        ("f.cats", *(b"goods 2\nbids 2\ndummy 0\n0 %b 0 #\n1 2 0 1 #\n" % p for p in (b"1.5", b"2.5")), []),
    ],
    ids=["jsonl", "npy", "matroids", "cats"],
)
def test_an_edited_input_is_not_resumed(cli, tmp_path, name, before, after, flags):
    source, output = tmp_path / name, tmp_path / "out.jsonl"
    command = ["check", source, "-c", "monotone", "-o", output, "--resume", *flags]
    source.write_bytes(before)
    assert cli(*command, "--jobs", "2").code == 0
    saved = output.read_bytes()
    assert cli(*command).code == 0
    source.write_bytes(after)
    run = cli(*command)
    assert run.code == 2 and "has changed since" in run.err
    assert output.read_bytes() == saved
