"""The edges of the closure rules: the last term that each still reaches, and the first that it must not."""

from fractions import Fraction
from itertools import combinations

import pytest

from certify import SetFunction
from certify.core.sets import members
from certify.core.terms import Apply, Convolution, Gates, Linear, Lookup, Matching, Minor, Rank, linear
from certify.verifier.rules import closure_leaves as leaves
from certify.verifier.rules.closure import Derivation, follows
from tests.definitions import TEXTBOOK


def number(value):
    return Linear((), value)


def op(name, *parts):
    return Apply(name, [number(part) if isinstance(part, int | Fraction) else part for part in parts])


def term(text, n=4):
    return SetFunction.from_formula(text, n).source.term


HALF = Fraction(1, 2)
RANK = Rank(2, [{0: 1}, {1: 1}, {0: 1, 1: 1}, {2: 1}])
BOTH = Gates("all", [[0, 1]], [1])
X1, X2, X3 = (linear([0] * i + [1]) for i in range(3))

# A term, a class, and whether the term is in it. The rules must find every one that is.
CASES = {
    "one item, odd": (Gates("odd", [[0]], [1]), "additive", True),
    "one item, all": (Gates("all", [[0], [1]], [1, 2]), "additive", True),
    "one item, any": (Gates("any", [[0], [1]], [1, 2]), "additive", True),
    "one item, falling": (op("product", -1, Gates("odd", [[0]], [-1])), "monotone", True),
    "all": (BOTH, "monotone", True),
    "all, a small weight": (Gates("all", [[0, 1]], [HALF]), "submodular", False),
    "any, falling": (op("product", -1, Gates("any", [[0, 1]], [-1])), "polymatroid", True),
    "best of pairs": (Gates("best", [[0, 1]], [1]), "monotone", True),
    "a matching with zeros": (Matching([{0: 1, 1: 0}]), "matroid-rank", True),
    "a matching with twos": (Matching([{0: 1, 1: 2}]), "matroid-rank", False),
    "a first power": (op("power", RANK, 1), "matroid-rank", True),
    "a square": (op("power", RANK, 2), "submodular", False),
    "factors that multiply to 1": (op("product", 2, RANK, HALF), "matroid-rank", True),
    "factors whose last is 1": (op("product", -1, RANK, 1), "monotone", False),
    "a factor of 0": (op("product", 0, BOTH), "additive", True),
    "only constants": (op("sum", op("product", 2, 3), RANK, -6), "gross-substitutes", True),
    "a sum with a constant": (op("sum", 0, Gates("best", [[0], [1]], [1, 2])), "unit-demand", True),
    "a sum of one": (op("sum", RANK), "matroid-rank", True),
    "a falling modular part": (op("sum", RANK, linear([1, -1])), "gross-substitutes", True),
    "a modular table": (op("sum", RANK, op("product", -1, linear([1, -1]))), "gross-substitutes", True),
    "two caps": (op("min", RANK, 2, 5), "matroid-rank", True),
    "two ranks and a cap": (op("min", Rank(2, [{0: 1}]), Rank(2, [{}, {0: 1}]), 9), "submodular", False),
    "a cap after an offset": (
        op("sum", op("min", op("sum", RANK, Fraction(1, 3)), Fraction(4, 3)), Fraction(-1, 3)),
        "matroid-rank",
        True,
    ),
    "half a step below the cap": (
        op("sum", op("min", op("sum", RANK, Fraction(1, 4)), Fraction(7, 4)), Fraction(-1, 4)),
        "matroid-rank",
        False,
    ),
    "a capped convex part": (op("min", BOTH, 5), "monotone", True),
    "a maximum of one": (op("max", RANK), "xos", True),
    "a maximum of convex parts": (op("max", BOTH, X3), "monotone", True),
    "bases with a constant": (op("max", linear([1, 1], 1), linear([1, 0, 1], 0)), "matroid-rank", False),
    "bases with a weight": (op("max", linear([1, 2]), linear([1, 0, 1])), "matroid-rank", False),
    "bases past the first item": (op("max", linear([0, 1, 1]), linear([0, 1, 0, 1])), "matroid-rank", True),
    "a load with fractions": (term("min(x1/2 + x2/3, 2/3)"), "submodular", True),
    "a load with small weights": (term("-(x1/4 + x2/2)**2"), "submodular", True),
    "a curve with an offset": (term("(size + 1)**2 - 1"), "monotone", True),
    "a flat start": (term("max(size - 1, 0)"), "xos", False),
    "a falling curve": (op("product", -1, term("-(size // 2)")), "monotone", True),
    "a wavy curve": (op("product", -1, term("size % 2")), "monotone", False),
    "a curve that is not negative": (term("size * (4 - size)"), "subadditive", True),
    "a curve that dips": (term("size * (3 - size)"), "subadditive", False),
    "a curve with two steps": (term("min(size, 2)"), "unit-demand", False),
    "a curve with steps of 1 over 2": (
        term("min(size, 2) + 1/2 - 1/2 * min(size + 1, 1)"),
        "matroid-rank",
        True,
    ),
    "a convolution, the first monotone": (Convolution(RANK, linear([-1, -1])), "monotone", True),
    "a convolution, the second monotone": (Convolution(linear([-1, -1]), RANK), "monotone", True),
    "a curve with flat steps": (op("sum", op("product", -1, term("-(size // 2)")), RANK), "monotone", True),
    "a convex curve with a straight part": (term("max(size, 2) + (size == 4)"), "supermodular", True),
    "a lookup": (Lookup(linear([1, 1, 1]), {0: 0, 1: 2}, number(3)), "polymatroid", True),
}


@pytest.mark.parametrize("case", CASES)
def test_a_rule_at_its_edge(case, monkeypatch):
    monkeypatch.setattr(leaves, "MOST_SCANNED_ITEMS", -1)
    built, name, expected = CASES[case]
    f = SetFunction.from_term(built, 4)
    assert follows(name, 1, Derivation(4).facts(built), f.at(0)) == expected
    assert TEXTBOOK[name](f.values()) == expected


def test_the_reasons_are_the_rules_that_gave_something():
    derivation = Derivation(4)
    derivation.facts(op("sum", Minor(RANK, [3, 2, 1, 0]), X1))
    assert list(derivation.reasons) == ["the rank of vectors", "a minor", "additive weights", "a sum"]


def test_from_facts_to_a_class():
    facts = leaves.saturated(frozenset({"submodular", "nonnegative"}))
    assert facts == {"submodular", "nonnegative", "subadditive"}
    assert follows("self-bounding", 2, frozenset({"submodular", "nonnegative"}), 0)
    assert not follows("self-bounding", 2, frozenset({"submodular"}), 0)
    assert follows("subadditive", 1, facts, HALF) and not follows("subadditive", 1, facts, -HALF)
    for least, name in [
        ({"submodular", "monotone"}, "polymatroid"),
        ({"submodular", "supermodular"}, "lien-yan"),
    ]:
        assert name in leaves.saturated(frozenset(least))
    assert "self-bounding" not in leaves.saturated(frozenset({"xos"}))
    assert "additive" in leaves.saturated(frozenset({"submodular", "supermodular", "monotone"}))


def test_the_exchange_axiom_on_every_family_of_pairs():
    pairs, matroids = [a | b for a, b in combinations([1, 2, 4, 8, 16], 2)], 0
    for chosen in range(1, 1 << 10):
        bases = {pairs[k] for k in members(chosen)}
        failures = {
            (basis, 1 << i, other)
            for basis in bases
            for other in bases
            for i in members(basis & ~other)
            if not any(basis ^ 1 << i | 1 << j in bases for j in members(other & ~basis))
        }
        assert leaves.failed_exchange(bases) in (failures or {None})
        matroids += not failures
    assert matroids == 171  # The labelled matroids of rank 2 on five items.


def test_bases_are_read_up_to_the_limit():
    assert leaves.are_bases([Linear([(4095, 4096, 1)])])
    assert not leaves.are_bases([Linear([(4096, 4097, 1)])])


def test_a_common_load():
    assert leaves.common_load([linear([HALF, Fraction(3, 4)]), number(1), linear([-2, -3])]) == (
        (0, 1, 2),
        (1, 2, 3),
    )
    assert leaves.common_load([linear([HALF, HALF])]) == ((0, 2, 1),)
    for parts in ([X1, X2], [linear([1, -1])], [Linear([(0, 1, 1), (1, 2, 0)])], [X1, BOTH]):
        assert leaves.common_load(parts) is None


def test_a_curve_is_read_up_to_the_limit(monkeypatch):
    def capped(*runs):
        return op("min", Linear(runs), 1)

    monkeypatch.setattr(leaves, "_SHORT_CURVE", 10)
    most = 10 + 4 * capped((0, 1, 1), (1, 2, 2)).size
    assert leaves.of_curve(capped((0, 1, 1), (1, 2, most - 1)))
    assert not leaves.of_curve(capped((0, 1, 1), (1, 2, most)))
    assert leaves.of_curve(capped((0, 1000, 1)))


def test_a_curve_is_read_only_at_loads_up_to_the_total():
    assert "submodular" in leaves.of_curve(op("min", op("power", Linear([(3, 4, 1)]), 2), 9))
    assert "supermodular" in leaves.of_curve(op("divide", 1, Linear([(1, 3, -1)], 3)))
    assert not leaves.of_curve(op("divide", 1, Linear([(1, 3, -1)], 2)))


@pytest.mark.parametrize("top", [31, 32, 63, 64, 127, 2**62])
def test_neither_a_curve_nor_a_table_wraps_around(top):
    zigzag = Lookup(linear([1, 1]), {1: -top}, number(top))
    assert leaves.of_curve(zigzag) == {"supermodular"}
    assert leaves.of_small_table(zigzag, 2) == {"supermodular"}


def test_spans():
    assert leaves.spans(op("sum", Linear([(0, 5, 1), (7, 8, 1)]), X2, Linear([(5, 6, 1)])), 9) == [
        (0, 6),
        (7, 8),
    ]
    assert leaves.spans(op("sum", X2, Gates("exactly", [[1]], [1])), 9) == [(0, 9)]


def test_a_small_table_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(leaves, "MOST_SCANNED_ITEMS", 2)
    assert leaves.of_small_table(term("abs(x3 - x4) + 5"), 4) == {
        "submodular",
        "gross-substitutes",
        "nonnegative",
    }
    assert leaves.of_small_table(term("max(x3, x4) + 5"), 4) >= {"coverage", "matroid-rank"}
    assert not leaves.of_small_table(term("abs(x3 - x4) + x1"), 4)


def test_a_wavy_curve_joins_the_facts_of_its_parts(monkeypatch):
    monkeypatch.setattr(leaves, "MOST_SCANNED_ITEMS", -1)
    derivation = Derivation(4)
    derivation.facts(op("sum", term("size // 2"), term("size")))
    assert "a sum" in derivation.reasons
    assert leaves.of_curve(term("-(size // 2)")) == {"antitone"}


def test_a_curve_of_one_item_keeps_its_width():
    assert "antitone" not in leaves.of_curve(op("power", Linear([(0, 1, 256)]), 2))
