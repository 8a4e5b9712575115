import random
import subprocess
import sys
from itertools import combinations

import pytest

import certify
from certify import SetFunction
from certify.classes import sharding
from certify.classes.survey import Survey
from certify.core import limits, terms
from certify.verifier import shards
from tests.definitions import TEXTBOOK
from tests.tables import seeded_tables

LOCAL = ["valuation", "submodular", "supermodular", "gross-substitutes"]


@pytest.fixture(autouse=True)
def tiny_tables(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_ITEMS", 5)
    monkeypatch.setattr(shards, "SHARD_ITEMS", 4)


def sharded(term, n, name, tolerance=None):
    f = SetFunction.from_term(term, n)
    verdict = sharding.decide(Survey(f, tolerance), name)
    assert not f.tabulated
    certify.verify(verdict.certificate, expect=verdict.status)
    return verdict


def test_shards_agree_with_the_textbook(engines):
    for values in seeded_tables(0, 6):
        term = terms.junta(range(6), values)
        assert [bool(sharded(term, 6, name)) for name in LOCAL] == [TEXTBOOK[name](values) for name in LOCAL]


def planted(n, i, j, rest):
    """Strictly submodular, but for the one square on `rest` and the items i and j."""
    size = terms.count(range(n))
    base = terms.subtract(terms.scale(size, 2 * n), terms.multiply(size, size))
    # Every square has a slack of 2, and only that one holds both of the raised sets.
    others = [frozenset(rest), frozenset({*rest, i, j})]
    return terms.add(base, terms.Gates("exactly", [sorted(s) for s in others], [2, 1]))


def test_a_single_violation_is_found_on_every_pair_of_axes():
    rng = random.Random(0)
    for i, j in combinations(range(7), 2):
        rest = {k for k in range(7) if k not in (i, j) and rng.random() < 0.5}
        found = sharded(planted(7, i, j, rest), 7, "submodular").details["witness"]["sets"]
        assert {frozenset(k - 1 for k in s) for s in found} == {frozenset({*rest, i}), frozenset({*rest, j})}


def test_nearly_in_shards():
    assert sharded(planted(7, 5, 6, {0}), 7, "submodular", tolerance=1).status == "nearly"


@pytest.mark.slow
@pytest.mark.parametrize("pair", [(0, 1), (29, 30), (15, 30)])
def test_thirty_one_items_under_a_memory_cap(pair, tmp_path):
    import resource

    f = SetFunction.from_term(planted(31, *pair, {2, 3, 14, 20, 25}), 31)
    program = (
        "import sys, certify; from certify.classes import sharding, survey;"
        "print(sharding.decide(survey.Survey(certify.read(sys.argv[1])), 'submodular').status)"
    )
    certify.write(f, tmp_path / "f.json")
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "f.json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)),
        capture_output=True,
        text=True,
    )
    assert done.stdout == "fails\n", done.stderr
