import pytest

import certify
from certify import Rejected
from certify.core.verdict import Certificate


def document(**changes):
    claim = {"kind": "census", "status": "holds", "classes": ["valuation"], "n": 3, "max_value": 2}
    claim |= {"up_to_isomorphism": False, "count": 148}
    return Certificate(claim | changes, None, {"rule": "recount"}).document()


ACCEPTED = [
    (document(), "are valuation number 148, labelled"),
    (document(classes=["matroid-rank"], n=5, max_value=5, up_to_isomorphism=True, count=38), "38, up to"),
    (document(classes=["monotone"], n=1, max_value=1000, count=501501), "501,501"),
    # Only 0,0 and 1,1 and 2,2, since a is a hair below 1/2.
    (document(classes=["self-bounding"], n=1, a=f"{10**30 - 1}/{2 * 10**30}", count=3), "number 3,"),
]
REJECTED = [
    (document(count=147), "the count is 148"),
    (document(count=149), "the count is 148"),
    (document(up_to_isomorphism=True), "the count is"),
    (document(max_value=3), "the count is"),
    (document(n=2), "the count is"),
    (document(classes=["valuation", "gross-substitutes"]), "the count is 34"),
    (document(classes=["xos"]), "the count is"),
    (document(classes=["self-bounding"], n=1, a="1/2", count=3), "the count is 5"),
    (document(classes=["oxs"]), "not rechecked"),
    (document(classes=["xos"], n=6), "not rechecked"),
    (document(classes=[], count=3**8), "no class"),
    (document(max_value=-1, count=0), "values up to"),
    (document(max_value=1001), "values up to"),
    (document(n=-1, count=0), "up to 8 items"),
    (document(n=9), "up to 8 items"),
    (document(a=1), '"a" goes with'),
    (document(status="fails"), "not one of"),
    (document() | {"evidence": {}}, "no rule"),
    (document() | {"function": {"order": "bitmask", "values": [0, 1]}}, "holds no function"),
]


@pytest.mark.parametrize(("certificate", "words"), ACCEPTED)
def test_accepted(certificate, words):
    assert words in certify.verify(certificate).statement


@pytest.mark.parametrize(("certificate", "cause"), REJECTED)
def test_rejected(certificate, cause):
    with pytest.raises(Rejected, match=cause):
        certify.verify(certificate)
