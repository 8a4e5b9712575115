from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import certify
from certify import Rejected, SetFunction, families
from certify.core import terms
from certify.core.verdict import Certificate
from certify.verifier.claims.membership import write_claim
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.envelope import accept
from certify.verifier.membership import Question
from certify.verifier.rules import closure_leaves
from certify.verifier.rules.closure import Derivation, follows
from tests.random_terms import random_family, random_term


@pytest.fixture
def without_tables(monkeypatch):
    """Small parts would be settled by their tables, and the other rules would go untested."""
    monkeypatch.setattr(closure_leaves, "MOST_SCANNED_ITEMS", -1)


def accepted(f, name, a=1):
    try:
        return bool(
            accept(Certificate(write_claim(Question(f, name, 0, a), "holds"), f, {"rule": "closure"}))
        )
    except Rejected:
        return False


def by_table(f, name, a=1):
    return certify.check(SetFunction.from_table(f.values()), name, a=a).status


def F(text):
    return SetFunction.from_formula(text, 4)


def gates(kind, sets, weights):
    return SetFunction.from_term(terms.Gates(kind, sets, weights), 4)


COVER = families.coverage([[1, 2], [2, 3], [3, 4], [4, 1]])
CUT = families.graph_cut([[1, 2], [3, 4]])
XOS = families.xos([[1, 1, 0, 0], [0, 0, 1, 1]])
OXS = families.oxs([[3, 2, 0, 1], [0, 2, 2, 1]])
GRAPH = families.graphic_matroid([[1, 2], [2, 3], [1, 3], [1, 3]])
PAIRS = families.graphic_matroid([[1, 2], [1, 2], [2, 3], [2, 3], [1, 3], [1, 3]])
BEST = families.unit_demand([1, 2, 3, 0])

# A class, a function that a rule puts in it, and the same with one premise dropped, which is outside it.
PREMISES = {
    "linear: weights not negative": ("additive", F("x1 + 2*x2"), F("x1 - 2*x2")),
    "linear: weights 0 or 1": ("matroid-rank", F("x1 + x2"), F("x1 + 2*x2")),
    "linear: one item": ("unit-demand", F("2*x1"), F("x1 + x2")),
    "offset: zero": ("xos", F("x1"), F("x1 + 1")),
    "offset: not negative": ("subadditive", F("x1 + 1"), F("x1 - 1")),
    "offset: not negative, for self-bounding": ("self-bounding", F("x1 + 1"), F("x1 - 1")),
    "any: weights positive": ("coverage", gates("any", [[0, 1]], [1]), gates("any", [[0, 1]], [-1])),
    "all: weights positive": ("supermodular", gates("all", [[0, 1]], [1]), gates("all", [[0, 1]], [-1])),
    "all: weights negative": (
        "submodular",
        gates("all", [[0, 1]], [-1]),
        gates("all", [[0, 1], [2, 3]], [-1, 1]),
    ),
    "odd: pairs": ("submodular", CUT, gates("odd", [[0, 1, 2]], [1])),
    "odd: weights positive": ("submodular", CUT, gates("odd", [[0, 1]], [-1])),
    "odd: single items": ("monotone", gates("odd", [[0]], [1]), CUT),
    "best: single items": ("unit-demand", BEST, gates("best", [[0, 1]], [1])),
    "best: weights 1": ("matroid-rank", gates("best", [[0], [1]], [1, 1]), BEST),
    "exactly: nothing": ("monotone", gates("all", [[0]], [1]), gates("exactly", [[0]], [1])),
    "matching: weights 0 or 1": ("matroid-rank", families.transversal_matroid([[1, 2], [2, 3]]), OXS),
    "matching: one tree": ("unit-demand", families.oxs([[1, 2]]), OXS),
    "curve: concave": ("submodular", F("1 - 0.5**size"), F("2**size")),
    "curve: convex": ("supermodular", F("2**size"), F("1 - 0.5**size")),
    "curve: weights of one sign": ("submodular", F("-(x1 + 2*x2)**2"), F("-(x1 - 2*x2)**2")),
    "curve: one load": ("submodular", F("min(x1 + x2, 2*x1 + 2*x2 - 1)"), F("min(x1 + x2, x3 + x4)")),
    "curve: equal weights": ("gross-substitutes", F("min(x1 + x2 + x3, 2)"), F("min(x1 + x2 + 2*x3, 2)")),
    "curve: rising": ("oxs", F("size * (8 - size)"), F("size * (4 - size)")),
    "curve: falling average": ("xos", families.symmetric([0, 2, 2, 3]), families.symmetric([0, 2, 2, 4])),
    "curve: steps of 1": ("matroid-rank", F("min(size, 2)"), F("min(size, 1.5)")),
    "curve: one step": ("unit-demand", F("min(x1 + 2*x2, 1)"), F("min(x1 + 2*x2, 3)")),
    "sum: every part": (
        "submodular",
        families.add([COVER, CUT]),
        families.add([COVER, CUT, families.scale(XOS, 9)]),
    ),
    "sum: disjoint, for GS": (
        "gross-substitutes",
        F("max(x1, x2) + max(x3, x4) - x1"),
        F("max(x1, x2) + max(x2, x3)"),
    ),
    "sum: disjoint, for OXS": ("oxs", F("max(x1, x2) + max(x3, x4) + x1"), F("max(x1, x2) + max(x2, x3)")),
    "sum: additive part, for OXS": ("oxs", F("max(x1, x2) + x1"), F("max(x1, x2) - x1")),
    "sum: disjoint, for ranks": ("matroid-rank", F("max(x1, x2) + x3"), F("max(x1, x2) + x1")),
    "scale: positive": ("submodular", families.scale(COVER, 2), families.scale(COVER, -2)),
    "scale: negative": ("supermodular", families.scale(COVER, -2), families.scale(COVER, 2)),
    "scale: by 1": ("matroid-rank", families.scale(GRAPH, 1), families.scale(GRAPH, 2)),
    "product: not negative": ("monotone", F("x1 * (x2 + x3)"), F("x1 * (x2 + x3 - 1)")),
    "product: one direction": ("supermodular", F("x1 * x2"), F("x1 * (1 - x2)")),
    "product: falling, not negative": (
        "supermodular",
        F("(1-x1)*(1-x2)*(1-x3)"),
        F("(1-2*x1)*(1-x2)*(1-x3)"),
    ),
    "product: supermodular parts": ("supermodular", F("x1 * (x2 + x3)"), F("x1 * max(x2, x3)")),
    "power: not negative": ("monotone", F("(x1*x2 + x3)**2"), F("(x1*x2 + x3 - 1)**2")),
    "power: positive exponent": ("monotone", F("(1 + x1*x2)**3"), F("(1 + x1*x2)**-3")),
    "min: monotone": ("submodular", families.truncate(COVER, 3), families.truncate(CUT, 1)),
    "min: a constant cap": ("submodular", F("min(max(x1, x2) + x3, 1)"), F("min(max(x1, x2), x3)")),
    "min: a whole cap": ("matroid-rank", families.truncate(GRAPH, 1), families.truncate(GRAPH, 1.5)),
    "min: not GS": ("gross-substitutes", F("x1 + x2 + 2*x3"), families.truncate(F("x1 + x2 + 2*x3"), 2)),
    "min: a long load": ("submodular", F("min(x1 + 1e9*x2, 5 - x1 - 1e9*x2)"), F("min(x1 - 1e9*x2, 0)")),
    "min: every part monotone": ("monotone", F("min(x1, x2)"), F("min(x1, 1 - x2)")),
    "max: weights not negative": ("xos", XOS, F("max(x1 - x2, x3)")),
    "max: equal offsets": ("subadditive", F("max(x1 + x2, x3)"), F("max(x1 + x2 - 1, x3)")),
    "max: one load": ("supermodular", F("max(x1 + 1e9*x2, 5)"), F("max(x1 + 1e9*x2, x3)")),
    "max: exchange": ("matroid-rank", F("max(x1 + x2, x1 + x3)"), XOS),
    "max: equal sizes": ("matroid-rank", F("max(x1 + x2, x1 + x3)"), F("max(x1 + x2, x3)")),
    "minor: no contraction, for XOS": ("xos", families.restrict(XOS, [1, 2, 3]), families.contract(XOS, [4])),
    "minor: no contraction, for subadditive": (
        "subadditive",
        families.restrict(XOS, [1, 3]),
        families.contract(XOS, [1]),
    ),
    "minor: no contraction, for OXS": (
        "oxs",
        families.restrict(OXS, [1, 2]),
        families.contract(families.transversal_matroid([[1, 2, 7], [3, 4, 7], [5, 6, 7]]), [7]),
    ),
    "convolution: both GS": (
        "gross-substitutes",
        families.convolve([GRAPH, OXS]),
        families.convolve([F("x1*x2*9"), OXS]),
    ),
    "convolution: both OXS": (
        "oxs",
        families.convolve([F("min(size, 2)"), OXS]),
        families.convolve([PAIRS, F("0")]),
    ),
    "convolution: one monotone": (
        "monotone",
        families.convolve([CUT, BEST]),
        families.convolve([CUT, F("-9*size")]),
    ),
    "convolution: not submodular": (
        "submodular",
        families.convolve([GRAPH, OXS]),
        families.convolve([F("x3"), F("min(x1 + x2 + 2*x3, 2)")]),
    ),
}


@pytest.mark.parametrize("rule", PREMISES)
def test_each_rule_needs_each_premise(rule, without_tables):
    name, sound, broken = PREMISES[rule]
    assert accepted(sound, name)
    assert by_table(sound, name) == "holds"
    assert not accepted(broken, name)
    assert by_table(broken, name) == "fails"


def test_self_bounding_needs_its_factor(without_tables):
    star = families.graph_cut([[1, 2]])
    assert accepted(star, "self-bounding", 2) and accepted(XOS, "self-bounding", 1)
    for f, a in [(star, 1), (XOS, Fraction(1, 2)), (F("1 - size"), 2)]:
        assert not accepted(f, "self-bounding", a)
        assert by_table(f, "self-bounding", a) == "fails"


def test_a_small_part_is_read_from_its_table():
    text = " + ".join(f"abs(x{i} - x{i + 1})" for i in range(1, 30))
    assert accepted(SetFunction.from_formula(text, 30), "submodular")
    assert not accepted(SetFunction.from_formula(f"{text} + 3*abs(x1 + x2 - 1)", 30), "submodular")
    # This depends on every item, though it lists none.
    assert not accepted(SetFunction.from_term(terms.Gates("exactly", [[]], [1]), 30), "monotone")


@pytest.mark.parametrize("text", ["0 * (1/size)", "0 * (1/(x1 - x2)) + x3", "min(0, 1/size)"])
def test_a_function_with_a_hole_is_in_no_class(text):
    assert not accepted(F(text), "monotone")


def test_the_rule_is_only_for_terms_and_only_for_holds():
    assert not accepted(SetFunction.from_table([0, 1]), "monotone")
    assert not accepted(F("sqrt(size)"), "monotone")
    with pytest.raises(Rejected):
        accept(Certificate(write_claim(Question(COVER, "monotone"), "fails"), COVER, {"rule": "closure"}))


@pytest.mark.parametrize(
    ("scanned", "seeds"),
    [(-1, range(250)), (3, range(250, 350)), pytest.param(-1, range(350, 3000), marks=pytest.mark.slow)],
)
def test_whatever_the_rules_derive_is_true_of_the_table(monkeypatch, scanned, seeds):
    monkeypatch.setattr(closure_leaves, "MOST_SCANNED_ITEMS", scanned)
    derived = Counter()
    for seed in seeds:
        rng = Random(seed)
        n = rng.choice([2, 3, 4, 4, 5, 5, 6, 8])
        f = random_family(rng, n, 2) if seed % 4 else SetFunction.from_term(random_term(rng, min(n, 5), 2), n)
        facts = Derivation(n).facts(f.source.term)
        names = [name for name in DEFINITIONS if follows(name, 1, facts, f.at(0))]
        report = certify.classify(SetFunction.from_table(f.values()), names)
        assert {verdict.status for verdict in report.values()} <= {"holds"}, (seed, report)
        derived.update(names)
    assert derived.keys() == DEFINITIONS.keys()
