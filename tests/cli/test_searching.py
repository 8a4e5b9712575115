import re
import shlex
import shutil
from pathlib import Path

import pytest

import certify

EXAMPLES = Path(__file__).parents[2] / "examples"
MATROIDS = ("enumerate", "-c", "matroid-rank", "-n", 6, "--max-value", 6)
PARTIAL, XOS = "examples/partial.csv", "examples/xos.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["prove", "find", "enumerate", "gap", "extend"])
def test_the_example_of_the_help_runs_with_the_common_flags(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    example = shlex.split(re.search("Example: certify (.*)", cli(command, "--help").out)[1])
    late = cli(*example, "--json", "--certificate", "c.json", "--timeout", "1e-9")
    assert (late.code, late.json["status"], Path("c.json").exists()) == (3, "unknown", False)
    run = cli(*example, "--json", "--certificate", "c.json", "--timeout", 60)
    assert (run.code, run.json["status"]) == (0, "holds")
    assert cli("verify", "c.json", "--expect", "holds").code == 0


def test_find_saves_its_function(cli):
    run = cli(
        "find", "--in", "xos", "--not-in", "submodular", "-o", "f.csv", "--certificate", "c.json", "--json"
    )
    assert run.json["function"]["values"] == certify.read("f.csv").values()
    assert cli("verify", "c.json", "--input", "f.csv").code == 0
    assert cli("find", "--in", "oxs", "--not-in", "xos", "-o", "none.json").code == 1
    assert not Path("none.json").exists()


def test_gap_saves_the_member_which_then_serves_as_an_approximant(cli):
    run = cli("gap", XOS, "-c", "polymatroid", "-o", "g.json", "--json", "--certificate", "c.json")
    assert run.json["factor"] == "3/2" and cli("check", "g.json", "-c", "polymatroid").code == 0
    assert cli("gap", XOS, "--against", "g.json", "--json", "--certificate", "d.json").json["factor"] == "3/2"
    assert cli("verify", "c.json", "d.json", "--input", XOS).code == 0
    assert cli("verify", "c.json", "--input", "g.json").code == 1


def test_check_points_to_extend_which_fills_the_holes(cli):
    run = cli("check", PARTIAL)
    assert run.code == 2 and "certify extend" in run.err
    assert cli("extend", PARTIAL, "-c", "xos", "-o", "whole.csv").code == 0
    assert cli("check", "whole.csv", "-c", "xos").code == 0
    assert certify.read("whole.csv")({"east", "mill"}) == 5
    run = cli("extend", PARTIAL, "-c", "submodular", "--json", "--certificate", "c.json")
    assert (run.code, [entry["value"] for entry in run.json["conflict"]]) == (1, [4, 5, 4, 7])
    assert cli("verify", "c.json", "--expect", "fails").code == 0


def test_a_list_is_a_batch_for_check(cli):
    arguments = ("enumerate", "-c", "valuation", "-n", 3, "--max-value", 2)
    assert cli(*arguments, "-o", "all.jsonl", "--json").json["count"] == 148
    assert Path("all.jsonl").read_text() == cli(*arguments, "--certificate", "c.json").out
    assert "number 148" in cli("verify", "c.json").out
    assert "holds for 34" in cli("check", "all.jsonl", "-c", "gross-substitutes").out
    Path("marked.jsonl").write_text(cli(*arguments, "--json").out)
    assert "holds for 34" in cli("check", "marked.jsonl", "-c", "gross-substitutes").out


def test_a_list_that_is_cut_short_is_not_saved(cli):
    Path("all.jsonl").write_text("earlier")
    run = cli("enumerate", "-c", "monotone", "-n", 7, "--max-value", 2, "-o", "all.jsonl", "--timeout", 0.1)
    assert (run.code, Path("all.jsonl").read_text()) == (3, "earlier") and "nothing was saved" in run.err


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--count",), ("--unlabelled", "-c", "oxs")])
def test_processes_print_what_one_process_prints(cli, flags):
    serial = cli(*MATROIDS, *flags)
    assert serial.code == 0 and cli(*MATROIDS, *flags, "--jobs", 2) == serial


@pytest.mark.slow
def test_a_cluster_prints_what_one_process_prints(cli, tmp_path):
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        for flags in ((), ("--count",)):
            run = cli(*MATROIDS, *flags, "--scheduler", cluster.scheduler_address)
            assert (run.code, run.out) == (0, cli(*MATROIDS, *flags).out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("find",), "at least one class"),
        (("find", "--in", "xos", "-o", "f.txt"), "must end in"),
        (("find", "--in", "xos", "-o", "f.json", "--certificate", "f.json"), "same file"),
        (("gap", XOS), "one --class"),
        (("gap", XOS, "--against", XOS, "-o", "g.json"), "nothing for -o"),
        (("gap", XOS, "-c", "xos", "-o", XOS), "input"),
        (("gap", PARTIAL, "-c", "xos"), "certify extend"),
        (("extend", PARTIAL), "at least one class"),
        (("extend", PARTIAL, "-c", "xos", "-o", PARTIAL), "input"),
        ((*MATROIDS, "--count", "-o", "all.jsonl"), "nothing for -o"),
        ((*MATROIDS, "-o", "all.csv"), "must end in"),
        ((*MATROIDS, "--jobs", 0), "number of jobs"),
        ((*MATROIDS, "-c", "oxs", "--certificate", "c.json"), "no certificate"),
    ],
)
def test_bad_usage_changes_no_file(cli, arguments, cause):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before, run = files(), cli(*arguments)
    assert (run.code, run.out, files()) == (2, "", before) and cause in run.err
