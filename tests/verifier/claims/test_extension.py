from fractions import Fraction

import pytest

import certify
from certify import Rejected, SetFunction
from certify.core.sets import Ground
from certify.core.sources import Excerpt
from certify.core.verdict import Certificate
from tests.verifier.claims.test_theorem import step

GOOD, BAD = {1: 1, 2: 1, 3: 2}, {1: 1, 2: 1, 3: 3}
STEPS = [step("submodular", [1], [2]), step("normalised")]
RESCAN = {"rule": "rescan"}


def document(given, status, evidence, basis="verifier", n=2, **changes):
    claim = {"kind": "extension", "status": status, "classes": ["polymatroid"], "tolerance": 0}
    function = SetFunction(Excerpt(given, Ground.of(n)), Ground.of(n))
    return Certificate(claim | changes, function, evidence, basis).document()


def completion(given=GOOD, values=(0, 1, 1, 2), status="holds", members=(RESCAN,), **changes):
    evidence = {"rule": "completion", "values": list(values), "members": list(members)}
    return document(given, status, evidence, **changes)


def conflict(given=BAD, steps=STEPS, status="fails", **changes):
    return document(given, status, {"rule": "conflict", "steps": list(steps)}, **changes)


def by_solver(given=None, status="fails", **changes):
    changes = {"classes": ["unit-demand"]} | changes
    return document(given or GOOD, status, {"rule": "no-completion"}, "solver", **changes)


ACCEPTED = [
    (completion(), "some function on 2 items that is polymatroid has the 3 listed values"),
    (completion(BAD, status="nearly", tolerance=1), "is within 1 of"),
    (conflict(), "no function"),
    (conflict(tolerance="33/100"), "is within 0.33 of"),
    (by_solver(), "according to"),
]
REJECTED = [
    (completion(BAD), "differs"),
    (completion(GOOD | {0: Fraction(1, 10**30)}), "differs"),
    (completion(BAD, status="nearly", tolerance="99/100"), "differs"),
    (completion(BAD, tolerance=1), 'shows "nearly"'),
    (completion(status="nearly", tolerance=1), 'shows "holds"'),
    (completion(status="fails"), 'shows "holds"'),
    (completion(BAD, (0, 1, 1, 3)), "rescan"),
    (completion(BAD, (0, 1, 1, 3), tolerance=1), "rescan"),
    (
        completion(
            BAD, (0, 1, 1, 3), members=[{"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}]
        ),
        "does not show",
    ),
    (completion(values=(0, 1, 1, 2) * 2), "one value for each set"),
    (completion(members=[]), "one piece of evidence"),
    (completion(classes=["polymatroid", "unit-demand"]), "one piece of evidence"),
    (completion(classes=[], members=[]), "no class"),
    (completion(classes=["self-bounding"]), '"a" goes with'),
    (completion(classes=["self-bounding"], a="1/2"), "rescan"),
    (completion(a=1), '"a" goes with'),
    (completion() | {"function": {"order": "bitmask", "values": [0, 1, 1, 2]}}, "as an excerpt"),
    (conflict(GOOD), "do not break"),
    (conflict(tolerance="1/3"), "do not break"),
    (conflict(GOOD, tolerance=-1), "negative"),
    (conflict(steps=[]), "do not break"),
    (conflict(steps=STEPS[:1]), "other sets"),
    (conflict({1: 1, 3: 3}), "other sets"),
    (conflict(GOOD, [step("monotone", [1], [2], multiplier=-1)]), "negative"),
    (conflict(classes=["valuation"]), "do not have"),
    (conflict({1: 1}, [step("at-most-size", [1])], classes=["matroid-rank"]), "do not break"),
    (conflict(GOOD, [step("maximum", [1], [2], part=2)], classes=["unit-demand"]), "not one linear"),
    (conflict(status="holds"), 'shows "fails"'),
    (by_solver({1: 1, 3: 2}), "satisfiable"),
    (by_solver(tolerance="1/2"), "satisfiable"),
    (by_solver(classes=["oxs"]), "satisfiable"),
    (by_solver(status="holds"), "only that there is none"),
    (by_solver(n=10), "up to 9"),
    (by_solver() | {"basis": "verifier"}, "not one of"),
]


@pytest.mark.parametrize(("certificate", "words"), ACCEPTED)
def test_accepted(certificate, words):
    assert words in certify.verify(certificate).statement


@pytest.mark.parametrize(("certificate", "cause"), REJECTED)
def test_rejected(certificate, cause):
    with pytest.raises(Rejected, match=cause):
        certify.verify(certificate)
