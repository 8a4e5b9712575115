from fractions import Fraction

import pytest

import certify
from certify import Rejected, SetFunction
from certify.core.verdict import Certificate
from tests.verifier.claims.test_theorem import step

F = [0, 1, 1, 3]
G = [0, 1, 1, 2]
STEPS = [step("submodular", [1], [2]), step("normalised")]


def document(values=F, evidence=None, **changes):
    claim = {"kind": "gap", "status": "holds", "class": "polymatroid", "factor": "3/2", "tolerance": 0}
    function = None if values is None else SetFunction.from_table(values)
    return Certificate(claim | changes, function, evidence or sandwich()).document()


def sandwich(values=G, steps=STEPS, member=None):
    return {"rule": "sandwich", "values": values, "member": member or {"rule": "rescan"}, "steps": steps}


def no_factor(values, *steps, **changes):
    return document(values, {"rule": "no-factor", "steps": list(steps)}, **{"factor": "inf"} | changes)


DOWN = step("monotone", [1], [2])
ACCEPTED = [
    (document(), "is 1.5"),
    (document(G, sandwich(steps=[]), factor=1), "is 1"),
    (document([Fraction(1, 100), 1, 1, 3], tolerance="1/100"), "within 0.01 of 0"),
    (no_factor([0, 1, 1, 0], DOWN), "no α"),
    (no_factor([0, -1], step("nonnegative", [1])), "no α"),
]
REJECTED = [
    (document(factor="1499/1000"), "f exceeds the factor"),
    (document(factor="1501/1000"), "smaller factor"),
    (document(evidence=sandwich(steps=[])), "smaller factor"),
    (document(evidence=sandwich(steps=[DOWN])), "smaller factor"),
    (document(evidence=sandwich([0, 1, 1, 1]), factor=3), "smaller factor"),
    (document([0, 0], sandwich([0, 0], []), factor="1/2"), "at least 1"),
    (document(evidence=sandwich([0, 1, "1001/1000", 2])), "g exceeds f"),
    (document(evidence=sandwich(F, []), factor=1), "rescan"),
    (document(evidence=sandwich(G[:2])), "one value for each set"),
    (document(evidence=sandwich(steps=[step("supermodular", [1], [2], multiplier=-1)])), "do not have"),
    (document(evidence=sandwich(steps=[step("submodular", [1], [2], multiplier=-1)])), "negative"),
    (document(evidence=sandwich(steps=[step("at-most-size", [1, 2])])), "do not have"),
    (
        document(
            F, sandwich(F, [], {"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}), factor=1
        ),
        "does not show",
    ),
    (document(**{"class": "xos"}), "rescan"),
    (document(**{"class": "monotone"}), "not one of"),
    (document(factor="inf"), "another factor"),
    (document(status="fails"), "not one of"),
    (document(tolerance=-1), "negative"),
    (document([Fraction(1, 100), 1, 1, 3], tolerance="1/101"), "f exceeds the factor"),
    (document([0, 1, 1, 4]), "f exceeds the factor"),
    (document(None), "no function"),
    (no_factor([0, 1, 1, 0]), "every factor"),
    (no_factor([0, 0, 0, 0], DOWN), "every factor"),
    (no_factor([0, 1, 1, Fraction(1, 10**30)], DOWN), "every factor"),
    (no_factor(F, *STEPS), "every factor"),
    (no_factor([0, 1, 1, 0], DOWN, factor=2), "another factor"),
    (no_factor([0, 0, 0, 1], step("submodular", [1], [2]), **{"class": "xos"}), "do not have"),
]


@pytest.mark.parametrize(("certificate", "words"), ACCEPTED)
def test_accepted(certificate, words):
    assert words in certify.verify(certificate).statement


@pytest.mark.parametrize(("certificate", "cause"), REJECTED)
def test_rejected(certificate, cause):
    with pytest.raises(Rejected, match=cause):
        certify.verify(certificate)
