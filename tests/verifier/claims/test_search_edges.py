"""The edges of the claims that searches make: gaps, distortions, extensions, separations and counts."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from certify import Rejected, SetFunction
from certify.core.documents import function_document
from certify.core.errors import TooLarge
from certify.core.sets import Ground
from certify.core.sources import Excerpt
from certify.core.values import Table
from certify.core.verdict import Certificate
from certify.verifier.axioms import Step
from certify.verifier.claims import census, distortion
from certify.verifier.claims.gap import _sides
from certify.verifier.envelope import accept
from certify.verifier.inequalities import Inequality

table = SetFunction.from_table
RESCAN = {"rule": "rescan"}
STEPS = [
    {"condition": "submodular", "sets": [[1], [2]], "multiplier": 1},
    {"condition": "normalised", "sets": [], "multiplier": 1},
]


def gap(values, member, factor, steps=STEPS, tolerance=0):
    claim = {
        "kind": "gap",
        "status": "holds",
        "class": "polymatroid",
        "factor": factor,
        "tolerance": tolerance,
    }
    evidence = {"rule": "sandwich", "values": member, "member": RESCAN, "steps": steps}
    return accept(Certificate(claim, table(values), evidence))


def test_a_gap_with_small_values_and_small_multipliers():
    halved = [step | {"multiplier": "1/2"} for step in STEPS]
    values, member = [0, "1/9", "1/9", "1/3"], [0, "1/9", "1/9", "2/9"]
    assert gap(values, member, "3/2", halved, "1/100") == (
        "for the function f on 2 items, with values within 0.01 of 0 taken as 0, "
        "the least α ≥ 1 that has g ≤ f ≤ α·g with g polymatroid is 1.5"
    )
    with pytest.raises(Rejected, match="smaller factor"):
        gap(values, member, "151/100", halved)


def test_an_axiom_with_a_constant_bounds_no_factor():
    with pytest.raises(Rejected, match="with a constant"):
        _sides("matroid-rank", Table.from_exact([0, 1]), [Step("at-most-size", (1,))])


def test_roots_are_raised_exactly():
    for top, degree in product([2, 5, 6, 11, 12, 10**6], [2, 3, 7]):
        values = [0, Fraction(top, 13)]
        roots = [(Table.from_exact(values), 1), (Table.from_exact(values), degree)]
        (raised, kept), power = distortion.common_powers(roots, [0, 0])
        assert (raised.tolist(), kept.tolist(), power) == ([0, values[1] ** degree], values, degree)


def test_the_limit_on_the_digits_of_a_power(monkeypatch):
    def squared(value):
        return distortion.common_powers([(Table.from_exact([value]), degree) for degree in (1, 2)], [0, 0])

    monkeypatch.setattr(distortion, "MAX_DIGITS", 4)
    squared(63)
    with pytest.raises(TooLarge, match="digits"):
        squared(64)
    assert distortion.common_powers([(Table.from_exact([10**9]), 1)], [0])[1] == 1


def distorted(f, h, above, below, factor, tolerances=(0, 0)):
    claim = {"kind": "distortion", "status": "holds", "approximant": function_document(table(h))}
    claim |= {"power": 1, "factor": factor, "tolerances": list(tolerances)}
    return accept(Certificate(claim, table(f), {"rule": "worst-sets", "above": above, "below": below}))


def test_the_words_of_a_distortion():
    assert distorted([2, 6], [2, 2], [1], [], 3, (1, 0)) == (
        "for the function f on 1 item and the claim's approximant h, with values within 1 and 0 of 0 taken "
        "as 0, the least α ≥ 1 that has c·h ≤ f ≤ α·c·h with c > 0 is 3"
    )


@pytest.mark.parametrize(
    ("f", "h", "complaint"),
    [([0, 1], [1, 1], "two positive"), ([1, 1], [0, 1], "two positive"), ([1, 1], [1, -1], "negative")],
)
def test_a_distortion_needs_positive_values(f, h, complaint):
    with pytest.raises(Rejected, match=complaint):
        distorted(f, h, [], [], 0)


def extended(given, status, evidence, tolerance=0):
    claim = {"kind": "extension", "status": status, "classes": ["polymatroid"], "tolerance": tolerance}
    return accept(Certificate(claim, SetFunction(Excerpt(given, Ground.of(2)), Ground.of(2)), evidence))


def test_the_words_of_an_extension():
    completion = {"rule": "completion", "values": [0, 1, 1, 2], "members": [RESCAN]}
    assert extended({}, "holds", completion).endswith("has the 0 listed values")
    assert extended({1: 1}, "holds", completion, 1).endswith("has the 1 listed value")
    assert extended({1: 1, 2: 1, 3: 3}, "fails", {"rule": "conflict", "steps": STEPS}) == (
        "no function on 2 items that is polymatroid has the 3 listed values"
    )


def test_a_separation_on_no_items_with_a_factor_of_0():
    claim = {"kind": "separation", "status": "holds", "in": ["self-bounding"], "not_in": [], "n": 0, "a": 0}
    evidence = {"rule": "example", "inside": [RESCAN], "outside": []}
    assert "a = 0" in accept(Certificate(claim, table([0]), evidence))


def test_the_reach_of_a_count():
    assert [census.out_of_reach(*job) for job in [([], 0, 0), ([], 8, 1000), (["xos"], 5, 1)]] == [None] * 3


def test_a_count_in_many_batches(monkeypatch):
    monkeypatch.setattr(census, "_BATCH", 6)
    # The Dedekind number of 3, and its count up to isomorphism.
    assert [census.count(["monotone"], 3, 1, 1, unlabelled) for unlabelled in (False, True)] == [20, 10]
    assert census.count(["self-bounding"], 0, 2, 0, False) == 3


def test_no_table_of_a_batch_need_be_the_first_of_its_kind():
    assert len(census._first_of_their_kind(np.array([[0, 1, 0, 1]]), 2)) == 0


def test_a_count_tests_each_inequality_exactly():
    tables = np.array([[0], [1]], np.int8)
    assert census._meets(tables, Inequality({0: Fraction(1, 2)}, Fraction(-1, 3)), 1).tolist() == [
        False,
        True,
    ]
    assert census._meets(tables, Inequality({0: 100}, 100), 1).tolist() == [True, True]
