import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import certify
from certify.learners import LEARNERS

EXAMPLES = Path(__file__).parents[2] / "examples"
SAMPLES = EXAMPLES / "samples.csv"
BOUNDED = ["--kind", "xos-leaves", "--bound", "1"]
FLAGS = {
    "xos-trees": ["--trees", "3"],
    "oxs-leaves": ["--leaves", "3"],
    "algorithm-1": ["--ratio", "3", "--power", "1"],
    "meta-items": ["--trees", "2"],
    "low-degree": ["--degree", "3"],
    **dict.fromkeys(["singletons", "price-doubling", "price-search"], BOUNDED),
}


def test_the_list_has_every_learner(cli):
    assert [json.loads(line)["name"] for line in cli("learn", "--list", "--json").out.splitlines()] == [
        *LEARNERS
    ]
    assert "xos-trees [--slack] [--degree] --trees" in cli("learn", "--list").out


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_runs_and_saves(cli, tmp_path, name):
    (tmp_path / "f.json").write_text(
        '{"items": ["a", "b", "c"], "order": "bitmask", "values": [0, 1, 1, 1, 0, 1, 1, 1]}'
    )
    arguments = ["learn", name, tmp_path / "f.json", "--samples", "900", *FLAGS.get(name, [])]
    result = cli(*arguments, "--json", "-o", tmp_path / "h.json").json
    assert certify.read(tmp_path / "h.json").items == ("a", "b", "c")
    if LEARNERS[name].model == "uniform":
        assert Fraction(result["squared_error"]) < 0.02
    else:
        assert result["within"] == result["tested"] > 0
    assert (result["sample_size"] is None) == (LEARNERS[name].model in ("values", "prices"))
    assert "guarantee:" in cli(*arguments).out


def test_held_out_sets_are_not_trained_on():
    result = certify.learn("unit-demand", (np.eye(10), [1] * 10), holdout=0.3)
    assert (result.trained, result.tested, result.within, result.worst) == (7, 3, 0, None)
    assert result.sample_size == 461 and "worst f/h: infinite" in str(result)


def test_the_example(cli):
    result = cli("learn", "least-factor", SAMPLES, "--json").json
    assert (result["trained"], result["tested"]) == (80, 20) and Fraction(result["factor"]["power"]) < 8
    assert "no sets" in cli("learn", "xos", SAMPLES, "--holdout", "0").out


@pytest.mark.parametrize("seed", range(4))
def test_a_contradiction_names_the_rows_of_the_file(cli, tmp_path, seed):
    (tmp_path / "s.csv").write_text("a,b,c,value\n" + "0,0,1,1\n" * 5 + "1,0,0,9\n1,1,0,1\n")
    for name, holdout in (("xos", "0.5"), ("oxs-leaves", "0")):
        result = cli(
            "learn", name, tmp_path / "s.csv", *FLAGS.get(name, []), "--holdout", holdout, "--seed", str(seed)
        )
        assert result.code == 2 and "s.csv: the data contradicts" in result.err
        assert "sample 6: f({a}) = 9\n  sample 7: f({a,b}) = 1" in result.err


def test_a_contradiction_in_the_fit_is_numbered_as_the_caller_numbers():
    rows, values = [[0, 0, 1]] * 50 + [[1, 0, 0], [0, 1, 0], [1, 1, 0]], [1] * 50 + [1, 1, 2]
    with pytest.raises(certify.learners.Contradiction) as caught:
        certify.learn("unit-demand", (rows, values), holdout=0.1)
    assert caught.value.samples == [50, 51, 52]


def test_rounded_targets_are_not_blamed():
    f = certify.SetFunction.from_table([0, 0.1, 0.2, 0.1 + 0.2, 0.7, 0.1 + 0.7, 0.2 + 0.7, 1.0])
    assert certify.learn("singletons", f, kind="xos-trees", bound=1).within == 8
    assert certify.learn("ellipsoid", f).within == 8


def test_notes_say_when_the_guarantee_is_void():
    rows = np.random.default_rng(0).random((500, 4)) < [0.5, 0.5, 0.9, 0.5]
    notes = certify.learn("agnostic-xos", (rows, rows[:, 0]), degree=1).notes
    assert "needs degree 4" in notes[0] and "item 3" in notes[1]
    assert certify.learn("low-degree", (rows[:, :2], rows[:, 0]), degree=1).notes == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--list"),
        (["xos"], "--list"),
        (["oxs", SAMPLES], "no learner"),
        (["xos", SAMPLES, "-o", SAMPLES], "overwrite"),
        (["xos", SAMPLES, "--holdout", "1"], "holdout"),
        (["xos", SAMPLES, "--seed", "-1"], "seed"),
        (["xos-trees", SAMPLES, "--trees", "many"], "trees"),
        (["singletons", SAMPLES], "needs --kind and --bound"),
        (["xos", SAMPLES, "--trees", "3"], "has no --trees. Its options: [--slack]"),
        (["singletons", EXAMPLES / "xos.json", *BOUNDED], "f({b,c}) = 2 and h is 1"),
        (["prices", EXAMPLES / "xos.json", "--highest", "1"], "higher price"),
    ],
)
def test_refusals(cli, arguments, words):
    result = cli("learn", *arguments)
    assert result.code == 2 and words in result.err


def test_a_class_is_not_a_learner():
    with pytest.raises(certify.InputError, match="not the class XOS"):
        certify.learn(certify.learners.XOS, ([[1]], [1]))


def test_a_timeout_is_unknown(cli, tmp_path):
    result = cli("learn", "xos", SAMPLES, "--timeout", "1e-9", "--json", "-o", tmp_path / "h.json")
    assert (result.code, result.json["status"], list(tmp_path.iterdir())) == (3, "unknown", [])
