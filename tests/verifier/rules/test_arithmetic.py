"""The arithmetic under the rules, against fractions, at the sizes where an integer type runs out."""

import random
from fractions import Fraction
from itertools import product

import pytest

from certify import Rejected, SetFunction
from certify.core.sets import members
from certify.verifier.membership import Question, establish
from certify.verifier.rules import oxs, xos
from certify.verifier.rules.local import distance_to_whole, nearest_whole
from certify.verifier.rules.prices import demand
from tests.oxs_tables import NOT_OXS, parallel_pairs

table = SetFunction.from_table


def status(values, name, evidence, tolerance=0):
    return establish(Question(table(values), name, tolerance), evidence)


def test_rounding_to_whole_values():
    for top, unit in product([1, 2, 20, 41, 63, 64, 127], [1, 2, 3, 43, 63, 64, 127, 128]):
        values = [Fraction(top, unit), Fraction(-top, unit), Fraction(1, unit), 0]
        nearest = [(2 * value + 1) // 2 for value in values]
        assert nearest_whole(table(values)).values() == nearest
        assert distance_to_whole(table(values).table()) == max(
            abs(a - b) for a, b in zip(values, nearest, strict=True)
        )


def test_a_failed_rescan_names_the_place():
    for values, where in [
        ([1, 1], "normalised condition is violated at the empty set"),
        ([0, -1], r"at \{\}, \{1\}"),
    ]:
        with pytest.raises(Rejected, match=where):
            status(values, "valuation", {"rule": "rescan"})


def test_a_weight_of_a_cover_may_be_0_or_small():
    evidence = {"rule": "weights", "sets": [[1], [2]], "weights": [0, "1/2"]}
    assert status([0, 0, "1/2", "1/2"], "coverage", evidence) == "holds"


def test_demand_by_brute_force():
    rng = random.Random(0)
    for _ in range(100):
        unit, offset = rng.choice([1, 2, 3]), rng.choice([-2, 0, 2])
        values = [Fraction(offset + rng.randint(0, 2), unit) for _ in range(4)]
        prices = [Fraction(rng.randint(-3, 3), unit) for _ in range(2)]
        utility = [values[s] - sum(prices[i] for i in members(s)) for s in range(4)]
        best = [s for s in range(4) if utility[s] == max(utility)]
        assert sorted(demand(table(values).table(), prices).tolist()) == best


def test_the_error_of_trees_does_not_wrap_around():
    for n, weight, unit in product([1, 2, 3], [1, 15, 21, 31, 42, 63, 64, 127], [1, 5, 200]):
        trees = [[Fraction(weight, unit)] * n] * n
        for low in (0, -1, -weight):
            assert (
                oxs.largest_error(table([low] * (1 << n)).table(), trees) == n * Fraction(weight, unit) - low
            )


def test_the_slack_of_a_demand_is_in_the_units_of_f():
    question = Question(table([0, "-1/8", -9, -9]), "oxs")
    assert oxs.demanded_sets(question, 3, [0, 0], Fraction(1, 8)).tolist() == [0, 1]


def test_the_gap_around_the_demanded_sets():
    # With 2 items, a slack of 1 and a tolerance of 3, the other sets must lose more than 6 + 4·7.
    def demanded(loss):
        return oxs.demanded_sets(Question(table([0, -1, -loss, -99]), "oxs", 3), 3, [0, 0], 1).tolist()

    assert demanded(Fraction(69, 2)) == [0, 1]
    with pytest.raises(Rejected, match="too close"):
        demanded(34)


def sides(values, *sets):
    n = len(values).bit_length() - 1
    listed = [{"items": items, "dummies": dummies} for items, dummies in sets]
    fields = {"items": (1 << n) - 1, "prices": [1] * n, "slack": 0, "sets": listed}
    return oxs.mason_ingleton_sides(Question(table(values), "oxs"), fields)


def test_the_sides_of_a_mason_ingleton_inequality():
    assert sides(parallel_pairs(3), (3, False)) == (1, 1)
    assert sides(parallel_pairs(3), (3, False), (12, False), (48, False)) == (0, 3 - 6 + 2)
    assert sides(NOT_OXS, *[(0, True)] * 5) == (3, 3)
    with pytest.raises(Rejected, match="1 to 5 sets"):
        sides(NOT_OXS, *[(0, True)] * 6)


def clauses(rows, denominators):
    return {"rule": "clauses", "numerators": rows, "denominators": denominators}


def maximum(rows, denominators):
    pairs = list(zip(rows, denominators, strict=True))
    return [
        max(Fraction(sum(row[i] for i in members(s)), d) for row, d in pairs)
        for s in range(1 << len(rows[0]))
    ]


def test_clauses_at_the_edge_of_a_type():
    for n, weight, below in product([1, 2, 3], [1, 21, 31, 32, 42, 63, 64, 126], [1, 32, 43, 64, 127]):
        rows = [[weight] * n]
        assert status(maximum(rows, [below]), "xos", clauses(rows, [below])) == "holds"
        low = [0] * (1 << n)
        with pytest.raises(Rejected, match="exceeds"):
            status(low, "xos", clauses(rows, [below]))
        # Below 1 on each item, and so below the function that counts them.
        fine = clauses([[1] * n, [below - 1] * n], [1, below])
        assert status([s.bit_count() for s in range(1 << n)], "xos", fine) == "holds"


def test_a_sparse_clause_with_a_weight_of_1():
    rows = [[1, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0]]
    assert status(maximum(rows, [1] * 3), "xos", clauses(rows, [1] * 3)) == "holds"


def test_clauses_in_batches(monkeypatch):
    monkeypatch.setattr(xos, "_BATCH", 2)
    rows = [[3, 0], [0, 3], [2, 2]]
    assert status([0, 3, 3, 4], "xos", clauses(rows, [1] * 3)) == "holds"
    with pytest.raises(Rejected, match=r"reaches f\(\{1,2\}\)"):
        status([0, 3, 3, 5], "xos", clauses(rows, [1] * 3))


def test_a_long_integer_is_written_as_a_ratio():
    assert status([0, 10**30], "xos", clauses([[f"{10**30}/1"]], [1])) == "holds"


def test_near_clauses_on_two_scales():
    for top, unit, scale, tolerance in product([1, 3, 60, 126], [1, 3, 50], [1, 3, 50], [0, 1, 70, 126]):
        for weight in (0, 1, 60):
            values = [0, Fraction(-top, unit)]
            violation = {"set": [], "sets": [[1]], "weights": [1]}
            evidence = clauses([[weight]], [1]) | {
                "rule": "near-clauses",
                "scale": scale,
                "violation": violation,
            }
            if weight - values[1] <= tolerance:
                assert status(values, "xos", evidence, tolerance) == "nearly"
            else:
                with pytest.raises(Rejected, match="exceeds"):
                    status(values, "xos", evidence, tolerance)
