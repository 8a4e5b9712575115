from fractions import Fraction

import pytest

import certify
from certify import Rejected, SetFunction
from certify.core import terms
from certify.core.documents import function_document
from certify.core.verdict import Certificate

F, H = [0, 2, 3, 4], [0, 1, 1, 4]
ROOT = SetFunction.from_term(terms.count([0, 1]), 2, root=2)
WIDE = 2**62


def document(f=F, h=H, evidence=None, **changes):
    f, h = (SetFunction.from_table(x) if isinstance(x, list) else x for x in (f, h))
    claim = {"kind": "distortion", "status": "holds", "approximant": function_document(h)}
    claim |= {"power": 1, "factor": 3, "tolerances": [0, 0]}
    return Certificate(claim | changes, f, evidence or worst([2], [1, 2])).document()


def worst(above, below):
    return {"rule": "worst-sets", "above": above, "below": below}


def one_zero(f, h, where, **changes):
    return document(f, h, {"rule": "one-zero", "set": where}, **{"factor": "inf"} | changes)


ACCEPTED = [
    (document(), "is 3"),
    (document(h=[Fraction(x, 7) for x in H]), "is 3"),
    (document([0, 0], [0, 0], worst([], []), factor=1), "is 1"),
    (document([0, 1, 1, 2], ROOT, worst([1, 2], [1]), power=2, factor=2), "(2)^(1/2)"),
    (
        document([0, 0, 0, 1], ROOT, worst([1, 2], [1, 2]), power=2, factor=1, tolerances=[0, 1]),
        "before any root",
    ),
    (one_zero([1, 1], [0, 1], []), "no α"),
]
REJECTED = [
    (document(factor="2999/1000"), "another factor"),
    (document(factor="3001/1000"), "another factor"),
    (document(evidence=worst([1], [1, 2]), factor=2), "another set is worse"),
    (document(evidence=worst([2], [1]), factor="3/2"), "another set is worse"),
    (document(evidence=worst([1, 2], [2]), factor="1/3"), "another set is worse"),
    (document([0, WIDE, WIDE + 1, WIDE], [0, WIDE, WIDE, WIDE], worst([1], [1]), factor=1), "is worse"),
    (document(evidence=worst([], [1, 2])), "two positive"),
    (document(evidence=worst([3], [1, 2])), "leaves the items"),
    (document([1, 2, 3, 4]), "another set is worse"),
    (document(h=[1, 1, 1, 4]), "another set is worse"),
    (document([0, 0], [0, 1], worst([1], [1]), factor=1), "two positive"),
    (document([0, 0], [0, 0], worst([], []), factor=2), "another factor"),
    (document([-1, 2, 3, 4]), "negative"),
    (document([0, -1, 1, 2], ROOT, worst([1, 2], [1]), power=2, factor=2), "negative"),
    (document([0, 1, 1, 2], ROOT, worst([1, 2], [1]), factor=2), "the power"),
    (document(power=2, factor=9), "the power"),
    (document(h=[0, 1]), "number of items"),
    (document(tolerances=[0]), "one tolerance for each"),
    (document(tolerances=[0, -1]), "negative"),
    (document(approximant={}), "a table needs"),
    (document(factor="inf"), "another factor"),
    (document(None), "no function"),
    (one_zero(F, H, []), "exactly one"),
    (one_zero(F, H, [1]), "exactly one"),
    (one_zero([1, 1], [0, 1], [], tolerances=[1, 0]), "exactly one"),
    (one_zero([1, 1], [0, 1], [], factor=1), "another factor"),
]


@pytest.mark.parametrize(("certificate", "words"), ACCEPTED)
def test_accepted(certificate, words):
    assert words in certify.verify(certificate).statement


@pytest.mark.parametrize(("certificate", "cause"), REJECTED)
def test_rejected(certificate, cause):
    with pytest.raises(Rejected, match=cause):
        certify.verify(certificate)
