import pytest

import certify
from certify import Rejected, SetFunction
from certify.core.verdict import Certificate
from tests.oxs_tables import NOT_OXS

RESCAN = {"rule": "rescan"}
VIOLATION = {"rule": "violation", "condition": "submodular", "sets": [[1], [2]]}
NO_TREES = {"basis": "solver", "evidence": {"rule": "no-trees", "items": [1, 2, 3, 4]}}
SCANNED = {"basis": "verifier", "evidence": RESCAN}


def document(inside, outside, status, n, values, evidence, basis="verifier", **more):
    claim = {"kind": "separation", "status": status, "in": inside.split(), "not_in": outside.split(), "n": n}
    return Certificate(claim | more, values and SetFunction.from_table(values), evidence, basis).document()


def example(inside="valuation", outside="submodular", values=(0, 0, 0, 1), status="holds", n=2, **pieces):
    evidence = {
        "rule": "example",
        "inside": pieces.get("yes", [RESCAN]),
        "outside": pieces.get("no", [VIOLATION]),
    }
    return document(inside, outside, status, n, values, evidence)


def inclusion(inside, outside, status="fails", n="all", values=None, **more):
    return document(inside, outside, status, n, values, {"rule": "inclusion"}, **more)


def no_example(inside="valuation gross-substitutes", outside="oxs", n=3, status="fails", values=None):
    return document(inside, outside, status, n, values, {"rule": "no-example"}, "solver")


def solver_example(values=NOT_OXS, yes=(SCANNED,), no=(NO_TREES,), status="holds", n=4, inside="polymatroid"):
    evidence = {"rule": "solver-example", "inside": list(yes), "outside": list(no)}
    return document(inside, "oxs", status, n, values, evidence, "solver")


ACCEPTED = [
    (example(), "is valuation and not submodular"),
    (inclusion("valuation submodular", "additive xos"), "any number of items"),
    (inclusion("xos", "self-bounding", n=3, a=2), "3 items is xos and not self-bounding (a = 2)"),
    (no_example(n=2), "according to"),
    (solver_example(), "is polymatroid and not oxs"),
]
REJECTED = [
    (example(values=(0, 1, 1, 2)), "violation"),
    (example(values=(1, 1, 1, 2)), "rescan"),
    (example(values=(0, 1, 1, 2), no=[RESCAN]), "does not show that submodular fails"),
    (example("submodular", yes=[VIOLATION]), "does not show that submodular holds"),
    (example(outside="supermodular"), "violation"),
    (example("valuation xos"), "one piece of evidence"),
    (example(no=[]), "one piece of evidence"),
    (example("", "", yes=[], no=[]), "no class"),
    (example(n=3), "that many items"),
    (example(n="all"), "that many items"),
    (example(values=None), "that many items"),
    (example(status="fails"), "another status"),
    (inclusion("submodular", "xos"), "not a known inclusion"),
    (inclusion("gross-substitutes", "subadditive"), "not a known inclusion"),
    (inclusion("xos", "polymatroid"), "not a known inclusion"),
    (inclusion("xos", ""), "not a known inclusion"),
    (inclusion("", "monotone"), "not a known inclusion"),
    (inclusion("xos", "self-bounding", a="99/100"), "not a known inclusion"),
    (inclusion("xos", "self-bounding"), '"a" goes with'),
    (inclusion("self-bounding", "self-bounding", a=-1), "negative"),
    (inclusion("oxs", "xos", n=-1), "negative"),
    (inclusion("oxs", "xos", status="holds"), "another status"),
    (inclusion("oxs", "xos", values=[0, 1]), "holds no function"),
    (no_example(n=4), "satisfiable"),
    (no_example("polymatroid"), "satisfiable"),
    (no_example("valuation subadditive", "xos"), "satisfiable"),
    (no_example("valuation subadditive", "xos", 6), "satisfiable"),
    (no_example(n="all"), "one number of items"),
    (no_example(n=9), "one number of items"),
    (no_example(status="holds"), "only that there is none"),
    (no_example(values=[0] * 8), "only that there is none"),
    (solver_example([min(s.bit_count(), 2) for s in range(16)]), "satisfiable"),
    (solver_example(inside="additive"), "rescan"),
    (solver_example(inside="oxs", yes=[NO_TREES]), "only show that oxs fails"),
    (solver_example(no=[NO_TREES | {"basis": "verifier"}]), "not one of"),
    (solver_example(no=[]), "one piece of evidence"),
    (solver_example(yes=[]), "one piece of evidence"),
    (solver_example(status="fails"), 'only "holds"'),
    (solver_example(n=5), "that many items"),
    (solver_example(None), "that many items"),
]


@pytest.mark.parametrize(("certificate", "words"), ACCEPTED)
def test_accepted(certificate, words):
    assert words in certify.verify(certificate).statement


@pytest.mark.parametrize(("certificate", "cause"), REJECTED)
def test_rejected(certificate, cause):
    with pytest.raises(Rejected, match=cause):
        certify.verify(certificate)
