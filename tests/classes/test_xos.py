import json
import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import certify
from certify.engines import xos
from tests.definitions import TEXTBOOK
from tests.engines.xos.tables import maximum, rademacher, valuations


def checked(values, items=None, **options):
    f = certify.SetFunction.from_table(values, items)
    verdict = certify.check(f, "xos", **options)
    certify.verify(json.loads(json.dumps(verdict.certificate)), f)
    return verdict


def test_every_normalised_table_on_three_items(engines):
    for f in product([0], *[range(3)] * 7):
        if TEXTBOOK["monotone"](f):
            assert bool(checked(f)) == TEXTBOOK["xos"](f), f


@pytest.mark.parametrize("factor", [1, 10**13 + 1, 10**30 + 1, Fraction(3, 7)])
def test_certificates_verify_in_every_width(engines, factor):
    rules = Counter(
        checked([v * factor for v in f]).certificate["evidence"]["rule"] for f in valuations(1, 42)
    )
    assert rules.keys() == {"clauses", "cover", "smaller-class"}


def test_numbers_too_long_for_json_readers():
    assert checked([v * (10**4400 + 1) for v in (0, 2, 2, 2, 2, 2, 2, 3)]).status == "holds"


def test_a_cover_is_shown_with_names_and_numbers():
    verdict = checked([0, 2, 2, 2, 2, 2, 2, "3.000000001"], "abc")
    inequality = "0.5·f({a,b}) + 0.5·f({a,c}) + 0.5·f({b,c}) = 3 < 3.000000001 = f({a,b,c})"
    assert (verdict.status, verdict.verified) == ("fails", True)
    assert verdict.explanation.endswith(inequality)
    assert verdict.details["witness"]["sets"] == [["a", "b"], ["a", "c"], ["b", "c"]]


def test_yes_counts_the_clauses_and_writes_them_only_on_demand(monkeypatch):
    f = certify.SetFunction.from_table([0, 2, 2, 2, 2, 2, 2, 3])
    with monkeypatch.context() as patch:
        patch.delattr(xos.Clauses, "integers")
        verdict = certify.check(f, "xos")
    assert verdict.explanation == "f is the maximum of 4 additive clauses"
    assert len(verdict.certificate["evidence"]["numerators"]) == 4


@pytest.mark.parametrize("values", [[1, 1, 1, 1], [0, 2, 1, 1]])
def test_a_failed_premise_is_named(values):
    verdict = checked(values)
    assert (verdict.status, verdict.details["because"]) == ("fails", "valuation")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounded_clauses_are_nearly_xos(engines, dtype):
    f = maximum(np.random.default_rng(2).random((20, 8))).astype(dtype)
    verdict = checked(f)
    assert verdict.status == "nearly"
    assert Fraction(verdict.details["witness"]["violation"]) > 0
    assert checked(f, tolerance=0).status == "fails"


def test_floats_that_are_exactly_xos_hold(engines):
    assert checked(rademacher(np.random.default_rng(3), 6) / 8).status == "holds"


def test_nearly_a_valuation(engines):
    assert checked([1e-17, 2, 2, 2, 2, 2, 2, 3.0]).status == "nearly"
    assert checked([0, -1e-17, 2, 2.0]).status == "nearly"
    assert checked([0, 1, 1, 1 - 1e-16]).status == "nearly"


@pytest.mark.parametrize("unit", [1, 0.125, 10**30 + 1])
def test_the_tolerance_is_sharp(engines, unit):
    f = [0 * unit, *[2000 * unit] * 6, 3005 * unit]
    assert checked(f, tolerance=2 * Fraction(unit)).status == "nearly"
    assert checked(f, tolerance=(2 - Fraction(1, 10**20)) * Fraction(unit)).status == "fails"


def test_noisy_tables_get_verified_answers(engines):
    random, statuses = np.random.default_rng(4), Counter()
    for f in valuations(4, 42):
        statuses[checked(np.array(f) + random.uniform(-0.4, 0.4, len(f)), tolerance="1/3").status] += 1
    assert statuses.keys() == {"nearly", "fails"}


def test_a_small_check_does_not_import_numba():
    values = rademacher(np.random.default_rng(5), 8).tolist()
    code = f"import certify, sys; v = certify.check(certify.SetFunction.from_table({values}), 'xos')\n"
    code += "print(v.certificate['evidence']['rule'], 'numba' in sys.modules)"
    environment = os.environ | {"CERTIFY_ENGINES": ""}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [
        b"clauses",
        b"False",
    ]
