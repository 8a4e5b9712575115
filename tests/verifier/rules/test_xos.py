from fractions import Fraction

import numpy as np
import pytest

from certify.core.errors import Rejected
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.verifier.membership import Question, establish
from tests.engines.xos.tables import exact_maximum

XOS = [0, 2, 2, 2, 2, 2, 2, 3]
NOT_XOS = [0, 200, 200, 200, 200, 200, 200, 305]
ROWS = [[1, 1, 1], [2, 0, 0], [0, 2, 0], [0, 0, 2]]
CLAUSES = {"rule": "clauses", "numerators": ROWS, "denominators": [1] * 4}
PAIRS = {"set": [1, 2, 3], "sets": [[1, 2], [1, 3], [2, 3]], "weights": ["1/2"] * 3}
COVER = {"rule": "cover"} | PAIRS
NEAR = {
    "rule": "near-clauses",
    "numerators": [[101, 101, 101], [200, 0, 0], [0, 200, 0], [0, 0, 200]],
    "denominators": [1] * 4,
    "scale": 1,
    "violation": PAIRS,
}


def status(values, evidence, tolerance=0, name="xos"):
    return establish(Question(SetFunction.from_table(values), name, tolerance), evidence)


def test_each_rule_accepts():
    assert status(XOS, CLAUSES) == "holds"
    assert status([0], CLAUSES | {"numerators": [[]], "denominators": [1]}) == "holds"
    assert status(NOT_XOS, COVER, Fraction(199, 100)) == "fails"
    assert status([1, 1], COVER | {"set": [], "sets": [], "weights": []}) == "fails"
    assert status(NOT_XOS, NEAR, 2) == "nearly"


def with_clause(row, denominator=1):
    return {"numerators": [*ROWS, row], "denominators": [1, 1, 1, 1, denominator]}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"numerators": [], "denominators": []}, "there must be clauses"),
        ({"denominators": [1] * 3}, "one denominator for each"),
        ({"numerators": ROWS[1:], "denominators": [1] * 3}, r"no clause reaches f\({1,2,3}\)"),
        ({"numerators": ROWS[:3], "denominators": [1] * 3}, r"no clause reaches f\(\{3\}\)"),
        (
            {"numerators": [[10**30 - 1, 10**30, 10**30], *ROWS[1:]], "denominators": [10**30, 1, 1, 1]},
            "reaches",
        ),
        (with_clause([2, 1, 0]), r"a clause exceeds f\(\{1,2\}\)"),
        (with_clause([3, 4, 0], 3), "a clause exceeds"),
        (with_clause([10**30 + 1, 10**30, 0], 10**30), "a clause exceeds"),
        *[(with_clause([1 << bits, 0, 0]), "a clause exceeds") for bits in (7, 8, 16, 32, 62, 63, 64)],
        (with_clause([1 << 62] * 3), "a clause exceeds"),
        (with_clause([2, -1, 0]), "negative"),
        (with_clause([0, 0, 0], 0), "not positive"),
        (with_clause([1, 1, 1], -1), "not positive"),
        (with_clause([1, 1]), "3 weights"),
        (with_clause([1, 1, 1, 0]), "3 weights"),
        (with_clause([1, 1, "1/2"]), "whole numbers"),
        (with_clause([1, 1, 1.0]), "expected an integer"),
        (with_clause([1, 1, True]), "expected an integer"),
        (with_clause(1), "JSON array"),
    ],
)
def test_clauses_rejects(change, complaint):
    with pytest.raises(Rejected, match=complaint):
        status(XOS, CLAUSES | change)


@pytest.mark.parametrize("mask", range(8))
@pytest.mark.parametrize("step", [1, -1, Fraction(1, 10**30), -Fraction(1, 10**30)])
def test_clauses_of_another_function_are_rejected_at_any_tolerance(mask, step):
    with pytest.raises(Rejected):
        status([value + step * (index == mask) for index, value in enumerate(XOS)], CLAUSES, 5)


@pytest.mark.parametrize("size", [5, 10**4, 10**15, 10**19])
def test_sparse_clauses_are_checked_outside_their_supports(size):
    random = np.random.default_rng(1)
    rows = [
        [int(w) * size // 4 for w in row]
        for row in random.integers(1, 9, (30, 9)) * (random.random((30, 9)) < 0.4)
    ]
    below = random.integers(1, 6, 30).tolist()
    f = exact_maximum([[Fraction(w, own) for w in row] for row, own in zip(rows, below, strict=True)])
    evidence = {"rule": "clauses", "numerators": rows, "denominators": below}
    assert status(f, evidence) == "holds"
    for mask in random.integers(0, 512, 10).tolist():
        for step in (Fraction(1, 60), Fraction(-1, 60)):
            with pytest.raises(Rejected):
                status([*f[:mask], f[mask] + step, *f[mask + 1 :]], evidence)


@pytest.mark.parametrize(
    ("values", "change", "tolerance", "complaint"),
    [
        (XOS, {}, 0, "not cheap enough"),
        (NOT_XOS, {}, 2, "not cheap enough"),
        (NOT_XOS, {"weights": [1, 1, 0]}, 0, "not cheap enough"),
        (NOT_XOS, {"sets": [[1, 2, 3]], "weights": [1]}, 0, "not cheap enough"),
        (NOT_XOS, {"set": [], "sets": [], "weights": []}, 0, "not cheap enough"),
        (XOS, {"sets": [], "weights": []}, 0, "item 1 weigh less"),
        (XOS, {"weights": ["1/2", "1/2", "499/1000"]}, 0, "item 2 weigh less"),
        (XOS, {"sets": [[1, 2]] * 3}, 0, "item 3 weigh less"),
        (XOS, {"set": [1], "sets": [[1], [2]], "weights": [1, -1]}, 0, "negative"),
        (NOT_XOS, {"weights": ["1/2"] * 2}, 0, "one weight for each"),
        (NOT_XOS, {"weights": [0.5] * 3}, 0, "expected an integer"),
        (NOT_XOS, {"set": [1, 2, 3, 4]}, 0, "leaves the items"),
        (XOS, {"sets": [[1, 1, 2, 2, 3, 3]], "weights": ["1/2"]}, 0, "twice"),
    ],
)
def test_cover_rejects(values, change, tolerance, complaint):
    with pytest.raises(Rejected, match=complaint):
        status(values, COVER | change, tolerance)


def test_a_cover_needs_no_table():
    class Square:
        def at(self, mask):
            return mask.bit_count() ** 2

    evidence = {"rule": "cover", "set": [7, 500], "sets": [[7], [500]], "weights": [1, 1]}
    assert establish(Question(SetFunction(Square(), Ground.of(500)), "xos"), evidence) == "fails"


@pytest.mark.parametrize(
    ("values", "change", "tolerance", "complaint"),
    [
        ([100 * value for value in XOS], {}, 9, "not cheap enough"),
        (NOT_XOS, {}, 0, "a clause exceeds"),
        (NOT_XOS, {"scale": 1000}, Fraction(1999, 1000), "a clause exceeds"),
        ([*NOT_XOS[:-1], 306], {}, 2, "no clause reaches"),
        ([3, *NOT_XOS[1:]], {}, 2, r"no clause reaches f\({}\)"),
        ([-3, *NOT_XOS[1:]], {}, 2, r"a clause exceeds f\({}\)"),
        (
            NOT_XOS,
            {"numerators": [[304, 303, 303], *NEAR["numerators"][1:]], "denominators": [3, 1, 1, 1]},
            2,
            "exceeds",
        ),
        (
            NOT_XOS,
            {"numerators": [[302, 303, 303], *NEAR["numerators"][1:]], "denominators": [3, 1, 1, 1]},
            2,
            "reaches",
        ),
        (NOT_XOS, {"numerators": [], "denominators": []}, 999, "there must be clauses"),
        (NOT_XOS, {"violation": PAIRS | {"weights": [0, 0, 0]}}, 2, "weigh less"),
        (NOT_XOS, {"violation": {}}, 2, "missing"),
        *[(NOT_XOS, {"scale": scale}, 2, "positive whole number") for scale in (0, -1, "1/2")],
    ],
)
def test_near_clauses_rejects(values, change, tolerance, complaint):
    with pytest.raises(Rejected, match=complaint):
        status(values, NEAR | change, tolerance)


@pytest.mark.parametrize(("values", "evidence"), [(XOS, CLAUSES), (NOT_XOS, COVER), (NOT_XOS, NEAR)])
@pytest.mark.parametrize("name", ["submodular", "subadditive"])
def test_the_rules_are_about_xos_only(values, evidence, name):
    with pytest.raises(Rejected, match="not about"):
        status(values, evidence, 2, name)
