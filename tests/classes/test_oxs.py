import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.classes import oxs, oxs_solving
from certify.engines import smt
from certify.engines.oxs.obligation import obligation
from tests.oxs_tables import (
    NOT_OXS,
    matching_table,
    parallel_pairs,
    random_substitutes,
    random_trees,
    sets_of_size,
)

table = certify.SetFunction.from_table


def decided(values, **options):
    function = table(values)
    verdict = certify.check(function, "oxs", **options)
    certify.verify(verdict.certificate, function, expect=verdict.status)
    return verdict


def trees_of(verdict):
    return [[Fraction(weight) for weight in tree] for tree in verdict.details["trees"]]


def rule_of(verdict):
    return verdict.certificate["evidence"]["rule"]


@pytest.mark.parametrize("top", [1, 3, 1000, 2**62, 10**40])
@pytest.mark.parametrize("n", range(9))
def test_random_trees_are_recognised(n, top):
    rng = random.Random(n)
    for count in {1, 2, rng.randint(0, n), n + 1}:
        values = matching_table(random_trees(rng, n, count, top), n)
        verdict = decided(values)
        assert verdict.status == "holds"
        assert matching_table(trees_of(verdict), n) == values
        assert len(trees_of(verdict)) == min(s.bit_count() for s, v in enumerate(values) if v == values[-1])


@pytest.mark.parametrize("top", [127, 2**15 - 1, 2**31 - 1, 2**63 - 1, Fraction(1, 3)])
def test_values_at_the_edge_of_their_type(top):
    assert decided([0, top - top // 3, top // 2, top]).status == "holds"
    assert decided([top * (value > 0) for value in NOT_OXS]).status == "holds"
    assert decided([top // 3 * value or top * value for value in NOT_OXS]).status == "fails"


def test_few_trees_on_many_items_need_no_scan_of_triples(monkeypatch):
    asked = []
    monkeypatch.setattr(oxs, "_exactly", asked.append)
    rng = random.Random(0)
    values = matching_table([[rng.randrange(10**6) for _ in range(13)] for _ in range(3)], 13)
    assert decided(values).status == "holds" and not asked
    values[0b1111] -= 1
    values[0b11] += 10**5
    assert decided(values).status == "fails"


def test_known_cases():
    assert certify.check(table([0, 5, 5, 1, 7, 6, 6, 8], order="size"), "oxs").status == "holds"
    assert decided(parallel_pairs(2)).status == "holds"
    for values in (parallel_pairs(3), NOT_OXS):
        verdict = decided(values)
        assert (verdict.status, verdict.basis, rule_of(verdict)) == ("fails", "verifier", "mason-ingleton")
    for values in ([0, 5, 5, 1, 7, 6, 6, 8], [1, 1], [0, 1, 1, 3], [0, 1, 1, 1, 1, 1, 2, 2]):
        verdict = decided(values)
        assert (verdict.status, rule_of(verdict)) == ("fails", "larger-class")


def test_a_report_gives_trees_even_for_an_additive_function():
    verdict = certify.classify(table([0, 1, 2, 3], items="ab"))["oxs"]
    assert verdict.details["trees"] == [[1, 0], [0, 2]]
    assert "tree 2 = {b: 2}" in verdict.explanation


def test_the_walk_and_the_solver_agree():
    rng, seen = random.Random(1), Counter()
    while min(seen["holds"], seen["fails"]) < 12:
        n = rng.randint(4, 5)
        function = table(random_substitutes(rng, n, rng.choice([3, 50])))
        verdict = certify.check(function, "oxs")
        seen[verdict.status] += 1
        if verdict.status != "holds" or seen["holds"] <= 25:
            assert verdict.basis == "verifier"
            assert smt.solve(obligation(function, (1 << n) - 1, 0)[0]).sat == (verdict.status == "holds")


def test_the_solver_finds_a_smallest_restriction_if_the_walk_gives_nothing(monkeypatch):
    monkeypatch.setattr(oxs, "search", lambda cells: [])
    monkeypatch.setattr(oxs, "obstruct", lambda cells: None)
    values = [NOT_OXS[s >> 1] + 7 * (s & 1) for s in range(32)]
    verdict = decided(values)
    assert (verdict.status, verdict.basis) == ("fails", "solver")
    assert verdict.certificate["evidence"] == {"rule": "no-trees", "items": [2, 3, 4, 5]}
    monkeypatch.setattr(oxs_solving, "MOST_ITEMS", 3)
    assert certify.check(table(values), "oxs").status == "unknown"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounded_tables_of_real_trees(dtype):
    rng, seen = random.Random(2), Counter()
    for n in [*range(2, 9)] * 2:
        trees = [[dtype(w / 3e17) for w in tree] for tree in random_trees(rng, n, rng.randint(2, n), 10**18)]
        values = np.array(matching_table(trees, n), dtype)
        verdict = decided(values)
        seen[verdict.status] += 1
        near = zip(matching_table(trees_of(verdict), n), table(values).values(), strict=True)
        assert max(abs(a - b) for a, b in near) <= 2 * table(values).table().tolerance
    assert seen["nearly"] and set(seen) <= {"holds", "nearly"}


def test_tables_rounded_to_two_decimals():
    rng = random.Random(3)
    for n in (4, 6, 7):
        exact = matching_table(random_trees(rng, n, 3, 10**6), n)
        verdict = decided([Fraction(round(value / 100), 100) for value in exact], tolerance="0.005")
        assert verdict.status in ("holds", "nearly")


def test_rounding_does_not_hide_a_real_failure():
    for values in (parallel_pairs(3), NOT_OXS):
        verdict = decided([value * 0.1 + (s % 3) * 1e-16 for s, value in enumerate(values)])
        assert (verdict.status, rule_of(verdict)) == ("fails", "mason-ingleton")


@pytest.mark.parametrize(
    ("tolerance", "status", "basis"),
    [
        ("1e-400", "fails", "verifier"),
        ("0.01", "fails", "verifier"),
        ("0.1", "fails", "solver"),
        ("0.5", "nearly", "verifier"),
        ("1e400", "nearly", "verifier"),
    ],
)
def test_a_growing_tolerance(tolerance, status, basis):
    verdict = decided(NOT_OXS, tolerance=tolerance)
    assert (verdict.status, verdict.basis) == (status, basis)


def test_a_table_within_the_tolerance_of_oxs_never_fails():
    rng = random.Random(4)
    for _ in range(20):
        n = rng.randint(0, 5)
        exact = matching_table(random_trees(rng, n, n, 60), n)
        assert decided([v + rng.randint(-2, 2) for v in exact], tolerance=2).status in ("holds", "nearly")


def test_an_exact_member_holds_at_any_tolerance():
    verdict = decided(parallel_pairs(2), tolerance=1)
    assert (verdict.status, verdict.certificate["claim"]["tolerance"]) == ("holds", 1)


def test_small_tables_load_no_heavy_library():
    code = f"""
import sys, certify
for values in {[parallel_pairs(2), parallel_pairs(3), NOT_OXS, [0, 0.1, 0.7, 0.8]]}:
    assert certify.check(certify.SetFunction.from_table(values), "oxs").status != "unknown"
sys.exit(bool({{"z3", "numba", "scipy", "highspy"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def transversal_counts(data, n):
    counts = []
    for rank in range(n + 1):
        sets, statuses = np.array(sets_of_size(n, rank)), Counter()
        for line in (data / "matroids" / f"n{n:02}r{rank:02}.txt").read_text().split():
            bases = sets[[mark == "*" for mark in line]]
            verdict = decided(np.bitwise_count(np.arange(1 << n)[:, None] & bases).max(axis=1))
            assert verdict.basis == "verifier"
            statuses[verdict.status] += 1
        counts.append(statuses["holds"])
    return counts


def test_counts_of_small_transversal_matroids(data):
    assert [sum(transversal_counts(data, n)) for n in range(7)] == [1, 2, 4, 8, 17, 38, 96]


@pytest.mark.slow
def test_counts_of_transversal_matroids_on_seven_and_eight_items(data):
    assert sum(transversal_counts(data, 7)) == 279
    assert transversal_counts(data, 8) == [1, 8, 50, 209, 432, 272, 58, 8, 1]
