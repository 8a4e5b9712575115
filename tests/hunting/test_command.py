"""``certify hunt``."""

import os
import shlex
import subprocess
import sys
from contextlib import ExitStack

import pytest

from certify.core.budget import time_limit
from certify.engines.executors import Executor
from certify.hunting.searching import Search

SEEDS = [[], *(pytest.param(["--seed", seed], marks=pytest.mark.slow) for seed in range(1, 6))]


@pytest.mark.parametrize("seed", SEEDS)
def test_algorithm_1_as_printed_has_a_negative_radicand(cli, seed):
    run = cli("hunt", "bciw.algorithm-1", "--as-printed", "--json", *seed)
    assert (run.code, run.json["status"], run.json["property"]) == (1, "fails", "bciw.algorithm-1/real")
    assert "the radicand is negative" in run.json["counterexample"]["failure"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_printed_price_list_fails(cli, seed):
    run = cli("hunt", "bciw.thm-8", "--as-printed", "--json", *seed)
    assert (run.code, run.json["property"]) == (1, "bciw.thm-8/price-doubling")
    assert run.json["counterexample"]["given"]["highest"].bit_count() > 1
    assert float(run.json["worst_ratio"]) > 1


@pytest.mark.parametrize("statement", ["bciw.algorithm-1", "BCIW.Thm-8"])
@pytest.mark.parametrize("effort", [["--examples", 60], pytest.param([], marks=pytest.mark.slow)])
def test_the_corrected_forms_have_none(cli, statement, effort):
    run = cli("hunt", statement, "--json", "--timeout", 600, *effort)
    assert (run.code, run.json["status"], run.json["proof"]) == (0, "none-found", False)
    assert f"none found in {run.json['examples']:,} examples" in run.json["explanation"]
    assert "not a proof" in run.json["explanation"] and 0 < run.json["worst_ratio"] <= 1


def test_the_printed_command_replays_the_find(cli):
    first = cli("hunt", "bciw.thm-8", "--as-printed", "--seed", 4, "--examples", 70)
    again = cli(*shlex.split(first.out.split("replay: certify ")[1]))
    assert again.code == 1 and again.out.split("\n")[1:] == first.out.split("\n")[1:]


@pytest.mark.slow
@pytest.mark.parametrize("hunted", [["bciw.thm-7", "--as-printed"], ["bciw.thm-1-upper", "--examples", 250]])
def test_processes_give_the_same_output(cli, hunted):
    arguments = ["hunt", *hunted, "--json", "--timeout", 600]
    assert cli(*arguments, "--jobs", 2) == cli(*arguments)


@pytest.mark.slow
def test_a_cluster_gives_the_same_output(cli):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        for hunted, code in ((["--examples", 250], 0), (["--as-printed"], 1)):
            arguments = ["hunt", "bciw.thm-8", *hunted, "--json", "--timeout", 600]
            spread = cli(*arguments, "--scheduler", cluster.scheduler_address)
            assert (spread.code, spread.out) == (code, cli(*arguments).out)


def test_a_find_outlives_a_timeout_before_it_is_shrunk():
    class Late(Executor):
        def map(self, work, tasks):
            first = work(next(iter(tasks)))
            limits.enter_context(time_limit(1e-9))
            return iter([first])

    search = Search("late", {"bciw.thm-8/price-doubling": None}, True, 0, 100, None)
    with ExitStack() as limits:
        hunt = search.run(Late())
    assert hunt.status == "fails" and "not fully shrunk" in str(hunt)


def test_a_learner_is_hunted_by_its_name(cli):
    run = cli("hunt", "Prices", "--examples", 3, "--json").json
    assert (run["id"], list(run["properties"])) == ("prices", ["bciw.thm-7/real", "bciw.thm-7/prices"])


def test_a_fresh_process_agrees_and_leaves_nothing_behind(cli, tmp_path):
    arguments = ["hunt", "bciw.thm-3/algorithm-2", "--examples", "150", "--json"]
    environment = os.environ | {"CI": "true", "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-m", "certify", *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == (cli(*arguments).out, "", [])


def test_a_timeout_is_unknown(cli):
    run = cli("hunt", "bciw.thm-2", "--examples", 10**12, "--timeout", 0.2, "--json")
    assert (run.code, run.json["status"]) == (3, "unknown")


def test_the_list(cli):
    listed = {row["id"]: row["properties"] for row in cli("hunt", "--list", "--json").lines}
    assert {"bciw.thm-8/price-search", "fv.lemma-3.3/lemma"} <= {
        p["name"] for ps in listed.values() for p in ps
    }
    assert [line.split()[0] for line in cli("hunt", "--list").out.splitlines()] == list(listed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give an ID"),
        (["bciw.thm8"], 'Did you mean "bciw.thm-8"'),
        (["bciw.thm-8/doubling"], 'Did you mean "bciw.thm-8/price-doubling"'),
        (["bciw.thm-8/real"], "Choose from: bciw.thm-8/price-doubling, bciw.thm-8/price-search."),
        (["bciw.lemma-6"], "takes no function"),
        (["bciw.thm-8/price-search", "--as-printed"], "no separate printed form"),
        (["bciw.thm-8", "--examples", 0], "at least 1"),
        (["bciw.thm-8", "--seed", -1], "at least 0"),
        (["bciw.thm-8", "--round", 0], "at least 1"),
    ],
)
def test_bad_usage(cli, arguments, message):
    run = cli("hunt", *arguments)
    assert run.code == 2 and message in run.err
