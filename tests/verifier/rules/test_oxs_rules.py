import random
from fractions import Fraction

import pytest

from certify.core.errors import Rejected
from certify.core.setfunction import SetFunction
from certify.verifier.membership import Question, establish
from certify.verifier.shapes import write_set
from tests.oxs_tables import NOT_OXS, matching_table, parallel_pairs, random_trees


def shown(values, evidence, tolerance=0, name="oxs"):
    return establish(Question(SetFunction.from_table(values), name, Fraction(tolerance)), evidence)


def trees(*weights):
    return {"rule": "trees", "trees": list(weights)}


def cyclic(*sets, dummies=()):
    listed = [(items, False) for items in sets] + [(items, True) for items in dummies]
    return [{"items": items, "dummies": flag} for items, flag in listed]


def at_unit_prices(n, sets):
    return {
        "rule": "mason-ingleton",
        "items": [*range(1, n + 1)],
        "prices": [1] * n,
        "slack": 0,
        "sets": sets,
    }


PAIRS = at_unit_prices(6, cyclic([1, 2], [3, 4], [5, 6]))
WITH_DUMMIES = at_unit_prices(4, cyclic([1, 2], [3, 4], dummies=[[]]))
VIOLATION = {"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}
INEXACT = {"rule": "larger-class", "class": "submodular", "evidence": VIOLATION}
NEAR = {"rule": "near-trees", "trees": [[1, 0], [0, 1]], "evidence": INEXACT}


def test_trees_are_accepted():
    assert shown([0, 2, 2, 3], trees([2, 2], [1, 1])) == "holds"
    assert shown([0, "1/3", "1/2", "1/2"], trees(["1/3", "1/2"])) == "holds"
    assert shown([0], trees()) == "holds"


@pytest.mark.parametrize(
    ("values", "evidence", "complaint"),
    [
        ([0, 2, 2, 3], trees(), "do not give"),
        ([0, 2, 2, 4], trees([2, 2]), "do not give"),
        ([0, 3, 3, 3], trees([2, 2], [1, 1]), "do not give"),
        ([1, 2, 2, 3], trees([2, 2], [1, 1]), "do not give"),
        ([0, 100, 100, -56], trees([100, 100], [100, 100]), "do not give"),
        ([0, 1], trees([2**64 + 1]), "do not give"),
        ([0, 2**53], trees([2**53 + 1]), "do not give"),
        ([0, 0], trees([-1]), "negative"),
        ([0, 2, 2, 3], trees([2, 2, 1], [1]), "one weight"),
        ([0, 1], trees([1], [0]), "more trees"),
        ([0, 1], trees([1.0]), "integer"),
    ],
)
def test_wrong_trees_are_rejected(values, evidence, complaint):
    for tolerance in (0, 10):
        with pytest.raises(Rejected, match=complaint):
            shown(values, evidence, tolerance)


def test_near_trees():
    assert shown([0, 1, 1, "2.2"], NEAR, "0.1") == "nearly"
    for values, evidence, tolerance in [
        ([0, 1, 1, "2.2001"], NEAR, "0.1"),
        ([0, 1, 1, "2.2"], NEAR, 0),
        ([0, 1, 1, "1.9"], NEAR, "0.1"),
        ([0, 1, 1, 2], NEAR | {"evidence": trees([1, 0], [0, 1])}, "0.1"),
        ([0, 1, 1, "2.2"], NEAR | {"evidence": {}}, "0.1"),
    ]:
        with pytest.raises(Rejected):
            shown(values, evidence, tolerance)


def test_the_rules_are_about_oxs_only():
    with pytest.raises(Rejected, match="not about"):
        shown(parallel_pairs(3), PAIRS, name="gross-substitutes")
    with pytest.raises(Rejected, match="not about"):
        shown([0, 1], trees([1]), name="coverage")


def test_broken_inequalities_are_accepted():
    assert shown(parallel_pairs(3), PAIRS) == shown(NOT_OXS, WITH_DUMMIES) == "fails"
    assert shown(NOT_OXS, WITH_DUMMIES, Fraction(1, 19)) == "fails"
    shifted = WITH_DUMMIES | {"items": [2, 3, 4, 5], "sets": cyclic([2, 3], [4, 5], dummies=[[]])}
    assert shown([NOT_OXS[s >> 1] + 7 * (s & 1) for s in range(32)], shifted) == "fails"


@pytest.mark.parametrize(
    ("values", "evidence", "tolerance", "complaint"),
    [
        (parallel_pairs(2), PAIRS, 0, "not cyclic"),
        (parallel_pairs(3), PAIRS | {"sets": cyclic([1, 2], [3, 4])}, 0, "inequality holds"),
        (parallel_pairs(3), PAIRS | {"sets": cyclic([1, 2], [1, 2], [1, 2])}, 0, "inequality holds"),
        # Without the premise, three single items would refute this OXS function.
        (parallel_pairs(0), PAIRS | {"sets": cyclic([1], [3], [5])}, 0, "not cyclic"),
        (parallel_pairs(3), PAIRS | {"sets": []}, 0, "1 to 7 sets"),
        (parallel_pairs(3), PAIRS | {"sets": cyclic([1, 2], [3, 4], [5, 6]) * 3}, 0, "1 to 7 sets"),
        (parallel_pairs(3), PAIRS | {"items": [1, 2, 3, 4, 5], "prices": [1] * 5}, 0, "leaves the items"),
        (parallel_pairs(3), PAIRS | {"prices": [1] * 5}, 0, "one price"),
        (parallel_pairs(3), PAIRS | {"prices": [-1, 1, 1, 1, 1, 1]}, 0, "every demanded set"),
        (parallel_pairs(3), PAIRS | {"prices": [2**64 + 1] * 6}, 0, "inequality holds"),
        (parallel_pairs(3), PAIRS | {"slack": -1}, 0, "negative"),
        (parallel_pairs(3), PAIRS | {"slack": 1}, 0, "too close"),
        (parallel_pairs(3), PAIRS | {"slack": 10**30}, 0, "not cyclic"),
        (NOT_OXS, WITH_DUMMIES, Fraction(1, 18), "too close"),
        (NOT_OXS, WITH_DUMMIES | {"sets": cyclic([1, 2], [3, 4], [])}, 0, "inequality holds"),
    ],
)
def test_near_misses_are_rejected(values, evidence, tolerance, complaint):
    with pytest.raises(Rejected, match=complaint):
        shown(values, evidence, tolerance)


@pytest.mark.parametrize("noise", [0, 1])
def test_no_evidence_refutes_a_function_within_the_tolerance_of_oxs(noise):
    rng, reached = random.Random(noise), 0
    for _ in range(150):
        n = rng.randint(3, 5)
        exact = matching_table(random_trees(rng, n, rng.randint(2, 3), 2), n)
        values = [100 * value + rng.randint(-noise, noise) for value in exact]
        for _ in range(15):
            sets = [{"items": write_set(rng.getrandbits(n)), "dummies": rng.random() < 0.4} for _ in range(3)]
            prices = [100 * rng.randint(1, 2) for _ in range(n)]
            with pytest.raises(Rejected) as caught:
                shown(values, at_unit_prices(n, sets) | {"prices": prices, "slack": 2 * noise}, noise)
            reached += "inequality holds" in str(caught.value)
    assert reached > 100
