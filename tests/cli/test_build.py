import json
from fractions import Fraction

import pytest

import certify


def test_building_and_combining_files(cli, tmp_path):
    first, second, both = (tmp_path / name for name in ("a.json", "b.json", "c.json"))
    assert cli("build", "budget-additive", "weights=3,0.1,4", "budget=6", "-o", first).code == 0
    assert cli("build", "formula", "text=min(size, 2)", "n=3", "-o", second, "--json").json["n"] == 3
    assert cli("build", "sum", f"functions={first},{second}", "-o", both).code == 0
    assert certify.read(both)({1, 2}) == Fraction(51, 10)
    assert cli("build", "restrict", f"function={both}", "items=2,", "-o", first).code == 0
    assert certify.read(first).values() == [0, Fraction(11, 10)]


def test_a_large_family_stays_compact(cli):
    run = cli("build", "uniform-matroid", "rank=3", "n=100000")
    assert json.loads(run.out)["n"] == 100_000
    assert len(run.out) < 300


def test_the_list(cli):
    assert {"oxs", "vamos", "convolve"} <= {line["name"] for line in cli("build", "--list", "--json").lines}


@pytest.mark.parametrize(
    "arguments", [[], ["additive", "1,2"], ["additive", "weights=[1,"], ["fano", "n=3"], ["k4", "--list"]]
)
def test_bad_usage_exits_2(cli, arguments):
    assert cli("build", *arguments).code == 2


def test_an_operand_is_never_overwritten(cli, tmp_path):
    path = tmp_path / "f.json"
    cli("build", "fano", "-o", path)
    before = path.read_text()
    assert cli("build", "scale", f"function={path}", "factor=2", "-o", path).code == 2
    assert path.read_text() == before
