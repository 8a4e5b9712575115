from itertools import permutations, product

import pytest

import certify
from certify import Rejected, SetFunction
from certify.core.sets import mask_of, members
from certify.core.verdict import Certificate
from certify.verifier.axioms import MERGEABLE
from certify.verifier.balanced import balanced_collections
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.goals import representative_places
from tests.definitions import TEXTBOOK
from tests.tables import seeded_tables


def step(condition, *sets, multiplier=1, **more):
    return {"condition": condition, "sets": list(sets), "multiplier": multiplier, **more}


def document(statement, classes, n, *steps, regions=False, implies=None, **more):
    claim = {"kind": "theorem", "status": "holds", "classes": classes, "n": n}
    claim |= {"implies": implies} if implies else {"statement": statement}
    evidence = {"rule": "farkas", "regions": regions, "proofs": [{"steps": list(steps), **more}]}
    return Certificate(claim, None, evidence).document()


PAIR = "f({1}) + f({2}) >= f({1,2})"
SUBMODULAR = step("submodular", [1], [2])
NORMALISED = step("normalised")
UP = step("monotone", [], [1])
HALVES = "f({1,2}) + f({1,3}) + f({2,3}) >= 2 * f(N)"


def cover(*weights, multiplier=2):
    return step("cover", [1, 2, 3], [1, 2], [1, 3], [2, 3], weights=list(weights), multiplier=multiplier)


def test_written_proofs_are_accepted():
    certify.verify(document(PAIR, ["polymatroid"], 2, SUBMODULAR, NORMALISED))
    certify.verify(document(HALVES, ["xos"], 3, cover("1/2", "1/2", "1/2")))
    certify.verify(document("f(A) >= f({})", ["monotone"], "all", step("monotone", [], [2]), regions=True))
    twice = step("monotone", [], [1], multiplier=2)
    certify.verify(document("f({1}) + f({2}) >= 2 * f({})", ["monotone"], 2, twice, blocks=[[1, 2]]))
    certify.verify(document("(f({1}) - f({}))**2 >= 0", ["monotone"], 1, products=[[UP, UP]]))


DOWN = step("monotone", [], [1], multiplier=-1)
NEAR_MISSES = {
    "no steps": document(PAIR, ["polymatroid"], 2),
    "a step short": document(PAIR, ["polymatroid"], 2, SUBMODULAR),
    "an axiom of another class": document(PAIR, ["submodular"], 2, SUBMODULAR, NORMALISED),
    "an axiom of a smaller class": document(PAIR, ["xos"], 2, SUBMODULAR, NORMALISED),
    "a negative multiplier": document("f({1}) <= f({})", ["monotone"], 1, DOWN),
    "a negative weight": document("f({1}) <= f({})", ["monotone"], 1, UP, weights=[-1]),
    "a zero weight": document("f({1}) <= f({})", ["monotone"], 1, weights=[0]),
    "a strict goal": document("f({1}) > f({})", ["monotone"], 1, UP),
    "a larger constant": document("f({1}) >= f({}) + 1e-30", ["monotone"], 1, UP),
    "a false constant": document("0 >= 1", ["monotone"], 1, weights=[]),
    "half of an equation": document("f({1}) == f({})", ["monotone"], 1, UP),
    "a foreign item": document(PAIR, ["polymatroid"], 2, step("submodular", [1], [3])),
    "a part from the end": document("f({}) <= 0", ["valuation"], 1, step("normalised", part=-1)),
    "one side of a choice": document("f({1}) <= 0", ["matroid-rank"], 1, step("whole", [1])),
    "a thin cover": document(
        HALVES.replace("2 *", "3 *"), ["xos"], 3, cover("1/3", "1/3", "1/3", multiplier=3)
    ),
    "a cover without xos": document(HALVES, ["subadditive"], 3, cover("1/2", "1/2", "1/2")),
    "a negative cover": document("f({1}) <= -f({})", ["xos"], 1, step("cover", [], [1], weights=[-1])),
    "averaging a lopsided goal": document("f({1}) >= f({2})", ["monotone"], 2, blocks=[[1, 2]]),
    "blocks that miss an item": document("f({1}) >= f({})", [], 2, blocks=[[2]]),
    "blocks that overlap": document("f({1}) >= f({})", [], 2, blocks=[[1], [1], [1]]),
    "all n from one n": document("f({}) >= 0", ["valuation"], "all", NORMALISED),
    "regions for sizes": document(
        "f(A) <= 1", ["matroid-rank"], "all", step("at-most-size", [2]), regions=True
    ),
    "regions for items": document(
        "sum(f({i}) for i in A) <= f(A) + f(N) - f({})",
        ["monotone"],
        "all",
        step("monotone", [], [1, 2]),
        regions=True,
    ),
    "a circular inclusion": document(None, ["coverage"], 2, SUBMODULAR, implies="submodular"),
    "a negative product": document("(f({1}) - f({}))**2 <= 0", ["monotone"], 1, products=[[UP, DOWN]]),
    "three factors": document("(f({1}) - f({}))**2 >= 0", ["monotone"], 1, products=[[UP, UP, UP]]),
    "a cubic goal": document("f({1})**3 >= 0", ["monotone"], 1),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_near_misses(name):
    with pytest.raises(Rejected):
        certify.verify(NEAR_MISSES[name])


@pytest.mark.parametrize(
    "claim",
    [
        {"classes": ["xos"], "implies": "submodular"},
        {"classes": ["submodular"], "implies": "xos"},
        {"classes": ["xos"], "implies": "self-bounding", "a": "1/2"},
        {"classes": ["xos"], "statement": "f(N) >= 0"},
    ],
)
def test_inclusions_that_are_not_known(claim):
    with pytest.raises(Rejected):
        certify.verify(
            Certificate(
                {"kind": "theorem", "status": "holds", "n": 3} | claim, None, {"rule": "inclusion"}
            ).document()
        )


def test_the_solver_is_asked_again():
    forged = document(None, ["polymatroid"], 3, implies="lien-yan") | {"basis": "solver"}
    forged["evidence"] = {"rule": "class-solver", "regions": False, "proofs": [{}]}
    with pytest.raises(Rejected, match="satisfies"):
        certify.verify(forged)


@pytest.mark.parametrize(
    "condition",
    {c.name: c for d in DEFINITIONS.values() for c in d.conditions}.values(),
    ids=lambda c: c.name,
)
def test_representative_places_reach_every_place(condition):
    n = 4
    reached = {
        tuple(mask_of(renaming[i] for i in members(s)) for s in place)
        for place in representative_places(condition, n)
        for renaming in permutations(range(n))
    }
    assert set(condition.places(n)) <= reached


def test_published_counts_of_minimal_balanced_collections():
    # The published counts, 2, 6, 42 and 1292, include the collection of the whole set alone.
    assert [len(balanced_collections(size)) + 1 for size in (2, 3, 4, 5)] == [2, 6, 42, 1292]


def merged(values, parts):
    return [values[sum(parts[k] for k in members(t))] for t in range(1 << len(parts))]


def test_the_mergeable_classes_are_closed_under_merging():
    tried = set()
    for values in seeded_tables(3, 4):
        for name in sorted(MERGEABLE):
            if TEXTBOOK[name](values):
                tried.add(name)
                for owners in list(product(range(3), repeat=4))[::7]:
                    parts = [mask_of(i for i in range(4) if owners[i] == k) for k in range(3)]
                    assert TEXTBOOK[name](merged(values, parts))
    assert tried == MERGEABLE


@pytest.mark.parametrize(
    ("name", "values", "parts"),
    [
        ("self-bounding", [0, 0, 2, 2, 2, 2, 2, 3], [1, 6]),
        ("matroid-rank", [0, 1, 1, 2], [3]),
        *(
            (name, [min(s.bit_count(), 2) for s in range(16)], [1, 2, 12])
            for name in ("gross-substitutes", "lien-yan", "oxs")
        ),
    ],
)
def test_the_others_are_not(name, values, parts):
    assert name not in MERGEABLE and certify.check(SetFunction.from_table(values), name)
    assert not certify.check(SetFunction.from_table(merged(values, parts)), name)
