"""Theorems: their words, their counterexamples, and the edges of a Farkas proof."""

from fractions import Fraction

import pytest

from certify import Rejected, SetFunction
from certify.core.verdict import Certificate
from certify.verifier.axioms import Axioms, Step
from certify.verifier.envelope import accept
from certify.verifier.farkas import PROOF, Proof
from certify.verifier.theorems import Theorem, read_theorem

RESCAN = {"rule": "rescan"}
PAIR = {"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}
SUPER = SetFunction.from_table([0, 3, 3, 7])
SUBADDITIVE = "f(A | B) <= f(A) + f(B)"
SPLIT = {"A": [1], "B": [2]}
UP = Step("monotone", (0, 1))


def proved(theorem, *proofs, regions=False, status="holds", function=None):
    evidence = {"rule": "farkas", "regions": regions, "proofs": [proof.document() for proof in proofs]}
    return accept(Certificate(theorem.claim(status), function, evidence))


def refuted(theorem, function=SUPER, members=(RESCAN,), status="fails", **more):
    evidence = {"rule": "counterexample", "members": list(members), **more}
    return accept(Certificate(theorem.claim(status), function, evidence))


def monotone(statement, n=1):
    return Theorem(("monotone",), n, statement)


@pytest.mark.parametrize(
    "theorem",
    [
        Theorem((), 0, "f(N) >= 0"),
        Theorem(("xos",), None, implies="self-bounding", a=Fraction(3, 2)),
        Theorem(("self-bounding", "monotone"), 3000, implies="xos", a=0),
    ],
)
def test_a_claim_is_read_as_it_is_written(theorem):
    assert read_theorem(theorem.claim("holds")) == theorem


@pytest.mark.parametrize(
    "change",
    [
        *({"n": n} for n in (-1, 3001, True, "3", None)),
        {"implies": "xos"},
        {"a": 1},
        {"classes": ["self-bounding"]},
        {"classes": ["self-bounding"], "a": -1},
    ],
    ids=str,
)
def test_a_malformed_claim(change):
    with pytest.raises(Rejected):
        read_theorem(monotone("f(N) >= 0").claim("holds") | change)


def test_the_words():
    assert proved(Theorem((), 1, "f(N) >= f(N)")) == 'every function on 1 item satisfies "f(N) >= f(N)"'
    included = Theorem(("submodular", "valuation"), None, implies="self-bounding", a=2)
    assert accept(Certificate(included.claim("holds"), None, {"rule": "inclusion"})) == (
        "every function on any number of items that is submodular and valuation "
        "is self-bounding (scale-free, a = 2)"
    )
    subject = "some function on 2 items that is monotone"
    assert refuted(monotone(SUBADDITIVE, 2), choice=SPLIT) == f'{subject} violates "{SUBADDITIVE}"'
    assert (
        refuted(Theorem(("monotone",), 2, implies="submodular"), outside=PAIR)
        == f"{subject} is not submodular"
    )


STATED, IMPLIED = monotone(SUBADDITIVE, 2), Theorem(("monotone",), 2, implies="submodular")


@pytest.mark.parametrize(
    ("theorem", "evidence", "complaint"),
    [
        (STATED, {"choice": SPLIT, "function": None}, "no function"),
        (STATED, {"choice": SPLIT, "status": "holds"}, "the evidence is for"),
        (monotone(SUBADDITIVE, 3), {"choice": SPLIT}, "items 1..n"),
        (STATED, {"choice": SPLIT, "function": SetFunction.from_table([0, 3, 3, 7], [2, 1])}, "items 1..n"),
        (STATED, {"choice": SPLIT, "members": []}, "each class"),
        (Theorem(("submodular",), 2, SUBADDITIVE), {"choice": SPLIT, "members": [PAIR]}, "does not show"),
        (Theorem(("submodular",), 2, SUBADDITIVE), {"choice": SPLIT}, "is violated"),
        (STATED, {"choice": {"A": [1], "B": [1]}}, "not violated"),
        (STATED, {"outside": PAIR}, 'needs "choice"'),
        (STATED, {"outside": PAIR, "choice": SPLIT}, 'needs "choice"'),
        (IMPLIED, {"choice": SPLIT}, 'needs "outside"'),
        (Theorem(("monotone",), 2, implies="supermodular"), {"outside": RESCAN}, "does not show"),
    ],
)
def test_a_wrong_counterexample(theorem, evidence, complaint):
    with pytest.raises(Rejected, match=complaint):
        refuted(theorem, **evidence)


def test_a_proof_is_read_as_it_is_written():
    cover = Step("cover", (3, 1, 2), weights=(1, Fraction(3, 2)), multiplier=Fraction(1, 2))
    proof = Proof([cover, Step("normalised", (), part=1)], [1, 2], [1, 2], [[UP, UP]])
    assert PROOF.read(proof.document(), 2) == proof
    assert Proof([UP]).document() == {
        "steps": [{"condition": "monotone", "sets": [[], [1]], "multiplier": 1}]
    }


AT_MOST_1 = Step("at-most-size", (1,), multiplier=2)
RANK = ("matroid-rank",)
EITHER = "f({1}) > f({}) or f({1}) <= f({})"
BOTH_UP = [Step("monotone", (0, 1)), Step("monotone", (0, 2))]


@pytest.mark.parametrize(
    ("theorem", "proof"),
    [
        (monotone("f({1}) + 1/2 > f({})"), Proof([UP])),
        (
            monotone("f({1}) >= f({})"),
            Proof([Step("monotone", (0, 1), multiplier=Fraction(1, 2))], [Fraction(1, 2)]),
        ),
        (monotone("f({1}) >= f({})"), Proof([UP, Step("monotone", (0, 1), multiplier=0)])),
        (monotone(EITHER), Proof([], [1, 1])),
        (Theorem(RANK, 1, "2 * f({1}) <= 2"), Proof([AT_MOST_1])),
        (Theorem(("xos",), 2, "f({1}) <= f(N)"), Proof([Step("cover", (1, 3, 2), weights=(1, 0))])),
        (Theorem(("xos",), 1, "f({}) <= 0"), Proof([Step("cover", (0,))])),
        (Theorem(("xos",), 1, "f({1}) >= 0"), Proof([Step("nonnegative", (1,))])),
        (Theorem(("coverage",), 1, "f({1}) >= f({})"), Proof([UP])),
        (monotone("f({1}) + f({2}) >= 2 * f({})", 3), Proof([UP, UP], blocks=[3, 4])),
        (monotone("(f({1}) - f({})) * (f({2}) - f({}) + 1) >= 0", 2), Proof([UP], products=[BOTH_UP])),
    ],
)
def test_a_proof_at_the_edge(theorem, proof):
    assert proved(theorem, proof).startswith("every")


@pytest.mark.parametrize(
    ("theorem", "proof", "complaint"),
    [
        (Theorem(RANK, 1, "2 * f({1}) <= 1"), Proof([AT_MOST_1]), "weaker"),
        (monotone("f({1}) > f({}) or f({}) >= 7"), Proof([UP], [1, 0]), "weaker"),
        (monotone(EITHER), Proof([], [1]), "one weight"),
        (monotone("f({1}) >= f({})"), Proof([UP], products=[[UP, UP]]), "quadratic"),
        (monotone("(f({1}) - f({}))**2 > 0"), Proof([], products=[[UP, UP]]), "weaker"),
        (monotone("(f({1}) - f({}))**2 >= 0"), Proof([], blocks=[1], products=[[UP, UP]]), "without blocks"),
        (monotone("f({1}) >= f({})", 2), Proof([UP], blocks=[3]), "swapped"),
        (monotone("f({1}) >= f({})", 2), Proof([UP], blocks=[1, 1]), "partition"),
        (monotone("f({1}) >= f({})"), Proof([Step("monotone", (0,))]), "takes 2 sets"),
        (monotone("f({1}) >= f({})"), Proof([Step("monotone", (0, 1), part=1)]), "no such part"),
        (monotone("f({1}) >= f({})"), Proof([Step("monotone", (0, 1), weights=(1,))]), "only a cover"),
        (Theorem(("xos",), 1, "f({}) <= 0"), Proof([Step("cover", ())]), "a set to cover"),
        (Theorem(("xos",), 1, "f({}) <= 0"), Proof([Step("cover", (0,), part=1)]), "no part"),
        (Theorem(("coverage",), 1, implies="monotone"), Proof([UP]), "do not have"),
    ],
)
def test_a_proof_past_the_edge(theorem, proof, complaint):
    with pytest.raises(Rejected, match=f"proof 1: .*{complaint}"):
        proved(theorem, proof)


def test_each_goal_needs_its_own_proof():
    both = monotone("f({1}) >= f({}) and f({2}) >= f({})", 2)
    first, second = (Proof([step]) for step in BOTH_UP)
    proved(both, first, second)
    for proofs, complaint in [([first], "2 goals"), ([first, first], "proof 2")]:
        with pytest.raises(Rejected, match=complaint):
            proved(both, *proofs)
    with pytest.raises(Rejected, match="holds no function"):
        proved(both, first, second, function=SUPER)


def test_only_a_statement_that_names_no_item_is_proved_up_to_renaming():
    assert len(monotone("f(A) >= 0", 3).goals()) == 4
    assert len(monotone("f(A) >= f({1}) + 1", 3).goals()) == 8


def test_the_axioms_on_regions():
    assert Theorem(RANK, 7, SUBADDITIVE).axioms().n == 7
    assert Theorem(RANK, 0, SUBADDITIVE).axioms().n == 0
    merged = Theorem(RANK, 7, SUBADDITIVE).axioms(regions=True)
    assert merged.n == 4
    assert merged.names == {"monotone", "valuation", "submodular", "subadditive", "xos", "polymatroid"}
    assert not Axioms(3, ("lien-yan", "self-bounding")).merged(2).names
    with pytest.raises(Rejected, match="Venn"):
        IMPLIED.axioms(regions=True)


def test_the_constants_of_all_steps_add_up():
    steps = [Step("at-most-size", (1,)), Step("at-most-size", (2,))]
    assert Axioms(2, RANK).total(steps).constant == 2
