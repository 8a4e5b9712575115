"""Small inputs that trip other tools."""

import math
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify import SetFunction
from certify.classes import scanning


def by_size(values):
    return [values[mask.bit_count()] for mask in range(1 << len(values) - 1)]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0, 3, 3, 4], {"submodular": "holds"}),
        ([0, 3, 3, 8], {"submodular": "fails"}),
        (["0", "0.1", "0.7", "0.8"], {"additive": "holds"}),
        ([0, 0.1, 0.7, 0.8], {"submodular": "nearly"}),
        ([0, 1, 1, 2 + 1e-12], {"submodular": "fails"}),
        ([0, 1e-14, 1e-14, 9e-14], {"submodular": "fails"}),
        ([0, 2**53, 0, 2**53 + 1], {"submodular": "fails"}),
        (by_size([0, 2, 2, "3.000000001"]), {"subadditive": "holds", "xos": "fails"}),
        (by_size([0, 2, 2, 3]), {"xos": "holds"}),
        ([0, 0, 0, 1], {"lien-yan": "holds", "gross-substitutes": "fails"}),
        ([0, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2, 2, 2, 2, 2], {"xos": "holds", "matroid-rank": "fails"}),
        ([1, 1], {"submodular": "holds", "xos": "fails"}),
        ([0, 1, 1, 1 + 1e-15], {"matroid-rank": "nearly"}),
    ],
)
def test_known_answers(values, expected, engines):
    f = SetFunction.from_table(values)
    for name, status in expected.items():
        verdict = certify.check(f, name)
        assert verdict.status == status
        assert certify.verify(verdict.certificate, f).claim["status"] == status


def test_min_of_size_and_three_on_twenty_items():
    values = np.minimum(np.bitwise_count(np.arange(1 << 20)), 3)
    assert certify.check(SetFunction.from_table(values), "submodular").status == "holds"


def test_a_no_shows_its_inequality_with_names_and_numbers():
    verdict = certify.check(SetFunction.from_table([0, 1, 1, 1, 1, 2, 1, 3], "abc"), "submodular")
    assert verdict.explanation == "f({a,c}) + f({b,c}) = 3 < 4 = f({a,b,c}) + f({c})"
    assert verdict.verified
    assert verdict.to_json()["witness"]["sets"] == [["a", "c"], ["b", "c"]]


@pytest.mark.parametrize(
    ("values", "before", "after"),
    [
        ([0, 0, 0, 1], ["1/3", "1/3"], [2, "1/3"]),
        ([0, 1, 1, 2, 2, 2, 2, 2], ["1/2", "1/2", 1], [3, "1/2", 1]),
    ],
)
def test_gross_substitutes_fails_with_prices(values, before, after):
    verdict = certify.classify(SetFunction.from_table(values))["gross-substitutes"]
    assert (verdict.details["prices"]["before"], verdict.details["prices"]["after"]) == (before, after)
    assert "demands {1,2}" in verdict.explanation


def test_prices_for_a_late_violation_in_a_large_table():
    values = 2 * np.minimum(np.bitwise_count(np.arange(1 << 14)), 13)
    values[-1] += 3
    certify.verify(certify.check(SetFunction.from_table(values), "gross-substitutes"), expect="fails")


def test_self_bounding_reports_its_largest_step(engines):
    verdict = certify.check(SetFunction.from_table([0, "5/2", 1, 3]), "self-bounding")
    assert verdict.to_json()["max_step"] == "5/2"
    assert "f/L" in verdict.explanation
    assert "f/L" not in certify.check(SetFunction.from_table([0, 1]), "self-bounding").explanation


def test_nearly_shows_the_largest_violation(engines):
    f = SetFunction.from_table([0, 10, 10, 21, 10, 23, 20, 30])
    assert certify.check(f, "submodular", tolerance=1).details["witness"]["violation"] == 3


def test_a_wide_tolerance_on_a_matroid_rank():
    f = SetFunction.from_table([0, Fraction(2, 5), Fraction(2, 5), Fraction(3, 5)])
    certify.verify(certify.check(f, "matroid-rank", tolerance="0.4"), expect="fails")
    assert certify.check(f, "matroid-rank", tolerance="0.6").status == "unknown"


def test_a_missing_premise_is_named():
    assert "only for a valuation" in certify.classify(SetFunction.from_table([1, 1]))["xos"].explanation


def test_classify_scans_for_nothing_twice_and_skips_what_an_inclusion_gives(monkeypatch):
    scanned, real = [], scanning.worst_place
    monkeypatch.setenv("CERTIFY_ENGINES", "never")
    monkeypatch.setattr(scanning, "worst_place", lambda t, c, tol: scanned.append(c.name) or real(t, c, tol))
    certify.classify(SetFunction.from_table(by_size([0, 1, 2, 2, 2])))
    assert len(scanned) == len(set(scanned))
    assert "submodular" in scanned
    assert not {"triple", "subadditive", "self-bounding"} & set(scanned)


def test_a_time_limit_gives_unknown_which_is_neither_true_nor_false():
    verdict = certify.check(SetFunction.from_table(by_size([0, 1, 1, 1, 2])), "subadditive", timeout=1e-9)
    assert (verdict.status, verdict.certificate) == ("unknown", None)
    assert "time limit" in verdict.explanation
    with pytest.raises(certify.Undecided):
        bool(verdict)


def test_a_tuned_yes_is_marked_until_it_is_rechecked(monkeypatch):
    monkeypatch.setenv("CERTIFY_ENGINES", "always")
    f = SetFunction.from_table(by_size([0, 1, 2, 2]))
    assert not certify.check(f, "submodular").verified
    assert certify.check(f, "submodular", verify=True).verified


@pytest.mark.parametrize(
    "options", [{"tolerance": -1}, {"a": -1}, {"a": "x"}, {"timeout": 0}, {"timeout": math.nan}], ids=str
)
def test_bad_arguments(options):
    with pytest.raises(certify.InputError):
        certify.check(SetFunction.from_table([0, 1]), "monotone", **options)


def test_every_matroid_on_up_to_eight_items(data, engines):
    count = 0
    for path in sorted((data / "matroids").glob("n0[0-8]r*.txt")):
        for f in certify.read_all(path):
            for verdict in certify.classify(f, ["matroid-rank", "gross-substitutes"]).values():
                certify.verify(verdict.certificate, f, expect="holds")
            assert certify.check(f, "gross-substitutes").status == "holds"
            count += 1
    assert count == 2198


def test_the_shapiq_games(data):
    for path in (data / "shapiq").glob("*.npz"):
        report = certify.classify(certify.read(path), verify=True)
        if path.stem == "rfensemble_bike_10":
            assert [report[n].status for n in ("polymatroid", "gross-substitutes")] == ["holds", "fails"]
            assert float(Fraction(report["coverage"].details["witness"]["violation"])) == pytest.approx(
                2.2e-6, 0.03
            )
        else:
            assert {report[n].status for n in ("monotone", "submodular", "supermodular")} == {"fails"}
    f = certify.read(data / "shapiq" / "totalcorr_california_8.npz")
    assert [round(float(f.at(mask)), 3) for mask in (0b11, 0b100011)] == [1.415, 0.038]
