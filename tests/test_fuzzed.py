"""Small inputs that once crashed or stalled a parser, and checks that the fuzzer can see a fault."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import certify
from certify.core.errors import InputError, TooLarge
from fuzz.claims import is_false
from fuzz.targets import TARGETS

LONG = "9" * 5000


@pytest.mark.parametrize(
    "text", ["2**size" + "/3 % 1" * 20, "abs(" * 22 + "size - 1" + ")" * 22, "(" * 22 + "x1" + " or x2)" * 22]
)
def test_a_short_formula_does_not_double_into_millions_of_entries(text):
    with pytest.raises(TooLarge, match="doubles"):
        certify.SetFunction.from_formula(text, 3)


def test_long_flat_formulas_stay_within_that_limit():
    f = certify.SetFunction.from_formula(" or ".join(f"x{i}" for i in range(1, 3001)), 3000)
    assert (f({2999}), f(())) == (1, 0)


@pytest.mark.parametrize(
    "text",
    [
        '{"n": #, "values": [0]}',
        '{"order": #, "values": [0]}',
        '{"items": [#, #], "values": [0, 1, 1, 2]}',
        '{"family": #}',
        "[[[#], 1]]",
        '[[["#"], 1]]',
    ],
)
def test_more_digits_than_python_prints(tmp_path, text):
    (path := tmp_path / "f.json").write_text(text.replace("#", LONG))
    with pytest.raises(InputError, match=r"f\.json"):
        certify.read(path)


@pytest.mark.parametrize("text", ["a if, \n-", "set,value\n---,---\n"])
def test_a_header_over_nothing_but_a_ruled_line(tmp_path, text):
    (path := tmp_path / "f.csv").write_text(text)
    with pytest.raises(InputError, match="no values under it"):
        certify.read(path)


def test_bidders_share_their_goods(tmp_path):
    (path := tmp_path / "f.cats").write_text("goods 1000\n0 1 0 #\n1 1 1 #\n")
    first, second = certify.read_all(path)
    assert first.ground is second.ground


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_no_seed_is_a_fault(name):
    target = TARGETS[name]
    seeds = list(target.seeds())
    assert seeds
    for seed in seeds:
        target.run(seed.encode())


@pytest.mark.parametrize(
    ("verdict", "change"),
    [
        (lambda f: certify.check(f, "submodular"), {"status": "holds"}),
        (lambda f: certify.check(f, statement="f(A) >= 0"), {"statement": "f(A) >= 1"}),
        (
            lambda f: certify.prove("f(A) >= 0", ["valuation"], 2),
            {"classes": ["submodular"], "statement": "f(A) > 0"},
        ),
        (lambda f: certify.find("monotone", "submodular"), {"in": ["additive"]}),
        (lambda f: certify.gap(certify.SetFunction.from_table([0, 1, 1, 2]), "xos"), {"factor": 2}),
    ],
)
def test_the_second_opinion_sees_a_false_claim(verdict, change):
    certificate = json.loads(json.dumps(verdict(certify.SetFunction.from_table([0, 3, 3, 8])).certificate))
    assert not is_false(certificate)
    assert is_false(certificate | {"claim": certificate["claim"] | change})


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("atheris"), reason="needs the fuzz extra")
def test_the_harness_keeps_a_planted_fault(tmp_path):
    plant = (
        "from fuzz import __main__, targets; "
        "targets.TARGETS['sets'] = targets.Target(lambda text: 1 / (len(text) < 3), lambda: ['ab', 'abcd']); "
        "__main__.main()"
    )
    command = [sys.executable, "-c", plant, "sets", "--seconds", "1", "--folder", tmp_path]
    run = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True)
    assert run.returncode == 1 and "ended early" not in run.stdout
    assert [path.name.split("-")[0] for path in (tmp_path / "sets/faults").iterdir()] == ["ZeroDivisionError"]
