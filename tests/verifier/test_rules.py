"""Each general rule: a few certificates that it accepts, and the near misses that it must not."""

import subprocess
import sys

import pytest

import certify
from certify import Rejected, SetFunction

RESCAN = {"rule": "rescan"}
SUPER, SUB, ADDITIVE = [0, 3, 3, 8], [0, 3, 3, 4], [0, 1, 2, 3]
NOT_GS = [0, 1, 1, 2, 2, 2, 2, 2]


def certificate(values, name, status, evidence, tolerance=0, **claim):
    return {
        "format": "certify-certificate",
        "version": 1,
        "basis": "verifier",
        "claim": {"kind": "membership", "class": name, "status": status, "tolerance": tolerance, **claim},
        "function": {"order": "bitmask", "values": values},
        "evidence": evidence,
    }


def violation(condition, *sets):
    return {"rule": "violation", "condition": condition, "sets": list(sets)}


def through(rule, name, evidence):
    return {"rule": f"{rule}-class", "class": name, "evidence": evidence}


def prices(before=("1/2", "1/2", 1), after=(3, "1/2", 1), demanded=(1, 2), evidence=None):
    local = evidence or violation("triple", [], [1], [2], [3])
    return {
        "rule": "prices",
        "evidence": local,
        "before": [*before],
        "after": [*after],
        "demanded": [*demanded],
    }


def weights(sets, amounts):
    return {"rule": "weights", "sets": sets, "weights": amounts}


def rounding(evidence):
    return {"rule": "rounding", "evidence": evidence}


PAIR = violation("submodular", [1], [2])
FIFTHS = [0, "2/5", "2/5", "3/5"]
GOOD = {
    "rescan": (SUB, "submodular", "holds", RESCAN),
    "rescan, a tie": (ADDITIVE, "supermodular", "holds", RESCAN),
    "rescan, nearly at the very edge": (SUPER, "submodular", "nearly", RESCAN, "1/2"),
    "violation": (SUPER, "submodular", "fails", PAIR),
    "violation just past the tolerance": (SUPER, "polymatroid", "fails", PAIR, "49/100"),
    "smaller-class": (SUB, "subadditive", "holds", through("smaller", "polymatroid", RESCAN)),
    "larger-class": (SUPER, "oxs", "fails", through("larger", "submodular", PAIR)),
    "prices": (NOT_GS, "gross-substitutes", "fails", prices()),
    "prices that force items in and out": (
        [0, 0, 0, 1] * 4,
        "gross-substitutes",
        "fails",
        prices(["1/3", "1/3", -2, 2], [2, "1/3", -2, 2], [1, 2, 3], PAIR),
    ),
    "weights": (SUB, "coverage", "holds", weights([[1], [2], [1, 2]], [1, 1, 2])),
    "weights, none": ([0, 0], "coverage", "holds", weights([], [])),
    "rounding, nearly": ([0, "9/10"], "matroid-rank", "nearly", rounding(RESCAN), "1/10"),
    "rounding, fails": (FIFTHS, "matroid-rank", "fails", rounding(PAIR), "2/5"),
}
BAD = {
    "rescan of a non-member": (SUPER, "submodular", "holds", RESCAN),
    "rescan for a no": (SUB, "submodular", "fails", RESCAN),
    "rescan for a true no": (SUPER, "submodular", "fails", RESCAN),
    "rescan of a class with no conditions": (SUPER, "xos", "holds", RESCAN),
    "rescan of oxs": (SUB, "oxs", "holds", RESCAN),
    "rescan, holds within a tolerance": (SUPER, "submodular", "holds", RESCAN, 5),
    "rescan, nearly though exact": (SUB, "submodular", "nearly", RESCAN, 1),
    "rescan, nearly past the tolerance": (SUPER, "submodular", "nearly", RESCAN, "49/100"),
    "rescan, nearly without a tolerance": (SUPER, "submodular", "nearly", RESCAN),
    "rescan, nearly a matroid rank": (FIFTHS, "matroid-rank", "nearly", RESCAN, "2/5"),
    "rescan, a later condition": (SUPER, "polymatroid", "holds", RESCAN),
    "rescan, overlapping pairs": ([0, 2, 2, 1, 2, 1, 2, 3], "subadditive", "holds", RESCAN),
    "rescan, wrapping in int8": ([0, 127, 127, -128], "supermodular", "holds", RESCAN),
    "rescan, wrapping in int64": ([0, -(2**63) + 1, -(2**63) + 1, 2**63 - 1], "submodular", "holds", RESCAN),
    "violation, a tie": (ADDITIVE, "submodular", "fails", PAIR),
    "violation of another function": (SUB, "submodular", "fails", PAIR),
    "violation for a yes": (SUPER, "submodular", "holds", PAIR),
    "violation for nearly": (SUPER, "submodular", "nearly", PAIR),
    "violation at the tolerance": (SUPER, "submodular", "fails", PAIR, "1/2"),
    "violation, a negative tolerance": (SUB, "submodular", "fails", PAIR, -1),
    "violation of another class's condition": (SUPER, "monotone", "fails", PAIR),
    "violation, a foreign item": (SUPER, "submodular", "fails", violation("submodular", [1], [3])),
    "violation, item 0": (SUPER, "submodular", "fails", violation("submodular", [0], [2])),
    "violation, an item twice": (SUPER, "submodular", "fails", violation("submodular", [1, 1], [2])),
    "violation, true for an item": (SUPER, "submodular", "fails", violation("submodular", [True], [2])),
    "violation, a bare mask": (SUPER, "submodular", "fails", violation("submodular", 1, 2)),
    "violation, too few sets": (SUPER, "submodular", "fails", violation("submodular", [1])),
    "violation, too many sets": ([0, -1, 0, 0], "additive", "fails", violation("nonnegative", [1], [2])),
    "triple with a pair for an item": (
        [0, 0, 2, 2, 2, 2, 3, 3, 2, 2, 3, 3, 3, 3, 3, 9],
        "lien-yan",
        "fails",
        violation("triple", [], [1, 2], [3, 4], [1]),
    ),
    "triple with an item twice": ([0, 1, 1, 0], "lien-yan", "fails", violation("triple", [], [1], [1], [2])),
    "triple with an item in S": (SUPER, "lien-yan", "fails", violation("triple", [1], [1], [2], [1])),
    "triple with only one side broken": (
        [0, 0, 0, 1, 0, 1, 0, 1],
        "lien-yan",
        "fails",
        violation("triple", [], [1], [2], [3]),
    ),
    "coverage weight of the empty set": (SUB, "coverage", "fails", violation("coverage-weight", [])),
    "smaller-class that is larger": (SUB, "additive", "holds", through("smaller", "polymatroid", RESCAN)),
    "smaller-class that is the same": (SUB, "submodular", "holds", through("smaller", "submodular", RESCAN)),
    "smaller-class without valuation": ([1, 1], "xos", "holds", through("smaller", "submodular", RESCAN)),
    "smaller-class that fails": (SUPER, "xos", "holds", through("smaller", "polymatroid", PAIR)),
    "smaller-class for a no": (SUPER, "xos", "fails", through("smaller", "polymatroid", PAIR)),
    "smaller-class nearly": (SUPER, "xos", "holds", through("smaller", "polymatroid", RESCAN), 1),
    "smaller-class with no evidence": (SUB, "xos", "holds", through("smaller", "polymatroid", {})),
    "larger-class that is smaller": (SUPER, "monotone", "fails", through("larger", "polymatroid", PAIR)),
    "larger-class that holds": (SUB, "coverage", "fails", through("larger", "submodular", RESCAN)),
    "larger-class nearly": (SUPER, "coverage", "fails", through("larger", "submodular", RESCAN), 1),
    "larger-class for a yes": (SUB, "additive", "holds", through("larger", "submodular", RESCAN)),
    "larger-class unknown": (SUPER, "coverage", "fails", through("larger", "everything", PAIR)),
    "prices for another class": (NOT_GS, "lien-yan", "fails", prices()),
    "prices that fall": (NOT_GS, "gross-substitutes", "fails", prices(after=[3, "1/2", 0])),
    "prices that stay": (NOT_GS, "gross-substitutes", "fails", prices(after=["1/2", "1/2", 1])),
    "prices that all rise": (NOT_GS, "gross-substitutes", "fails", prices(after=[3, 3, 3])),
    "prices too few": (NOT_GS, "gross-substitutes", "fails", prices(["1/2", "1/2"], [3, "1/2"])),
    "prices, a set not demanded": (NOT_GS, "gross-substitutes", "fails", prices(demanded=[1, 2, 3])),
    "prices, a tie keeps the item": (NOT_GS, "gross-substitutes", "fails", prices([0, 0, 1], [3, 0, 1])),
    "prices within the tolerance": (NOT_GS, "gross-substitutes", "fails", prices(), 1),
    "prices on top of a rescan": (NOT_GS, "gross-substitutes", "fails", prices(evidence=RESCAN), 1),
    "weights for another class": (SUB, "additive", "holds", weights([[1], [2], [1, 2]], [1, 1, 2])),
    "weights, one negative": (SUPER, "coverage", "holds", weights([[1], [2], [1, 2]], [5, 5, -2])),
    "weights of another function": (SUB, "coverage", "holds", weights([[1], [2]], [3, 3])),
    "weights, too few": (SUB, "coverage", "holds", weights([[1], [2], [1, 2]], [1])),
    "weights, a set twice": ([0, 1], "coverage", "holds", weights([[1], [1]], [1, 1])),
    "weights, none": (SUB, "coverage", "holds", weights([], [])),
    "weights on the empty set": ([1, 1], "coverage", "holds", weights([[]], [1])),
    "weights that wrap": ([0, 100, 100, -56], "coverage", "holds", weights([[1], [2]], [100, 100])),
    "rounding for another class": ([0, "9/10"], "additive", "nearly", rounding(RESCAN), "1/10"),
    "rounding too far": ([0, "9/10"], "matroid-rank", "nearly", rounding(RESCAN), "1/11"),
    "rounding whole values": ([0, 1], "matroid-rank", "nearly", rounding(RESCAN), "1/10"),
    "rounding for a yes": ([0, "9/10"], "matroid-rank", "holds", rounding(RESCAN), "1/10"),
    "rounding without a tolerance": (FIFTHS, "matroid-rank", "fails", rounding(PAIR)),
    "rounding with two candidates": (FIFTHS, "matroid-rank", "fails", rounding(PAIR), "1/2"),
    "rounding to a non-matroid": (FIFTHS, "matroid-rank", "nearly", rounding(RESCAN), "2/5"),
    "no evidence": (SUB, "submodular", "holds", {}),
    "an unknown rule": (SUB, "submodular", "holds", {"rule": "trust-me"}),
    "an unknown status": (SUB, "submodular", "unknown", RESCAN),
    "a stray key": (SUB, "submodular", "holds", RESCAN | {"sets": []}),
    "a float tolerance": (SUB, "submodular", "holds", RESCAN, 0.5),
    "a decimal tolerance": (SUB, "submodular", "holds", RESCAN, "0.5"),
    "a zero denominator": (SUB, "submodular", "holds", RESCAN, "1/0"),
    "a float value": ([0, 0.5], "submodular", "holds", RESCAN),
    "a short table": ([0, 1, 1], "submodular", "holds", RESCAN),
    "an empty table": ([], "submodular", "holds", RESCAN),
}


@pytest.mark.parametrize("case", GOOD)
def test_accepted(case):
    assert certify.verify(certificate(*GOOD[case])).claim["status"] == GOOD[case][2]


@pytest.mark.parametrize("case", BAD)
def test_rejected(case):
    with pytest.raises(Rejected):
        certify.verify(certificate(*BAD[case]))


def test_the_factor_of_self_bounding():
    inherited = through("smaller", "polymatroid", RESCAN)
    assert (
        "a = 2" in certify.verify(certificate([0, 1, 1, 0], "self-bounding", "holds", RESCAN, a=2)).statement
    )
    certify.verify(certificate([0, 1], "self-bounding", "holds", inherited, a=1))
    for bad in (
        certificate([0, 1, 1, 0], "self-bounding", "holds", RESCAN, a="19/10"),
        certificate([0, 1], "self-bounding", "holds", inherited, a="1/2"),
        certificate([0, 1], "self-bounding", "holds", RESCAN),
        certificate([0, 0], "self-bounding", "holds", RESCAN, a=-1),
        certificate([0, 1], "monotone", "holds", RESCAN, a=1),
    ):
        with pytest.raises(Rejected):
            certify.verify(bad)


@pytest.mark.parametrize(
    "change",
    [
        *({"version": version} for version in (0, -1, True, "1", 1.0, None)),
        *({"basis": basis} for basis in ("solver", "replay", "lean")),
        {"format": "other"},
        {"claim": {}},
        {"claim": {"kind": "..rules.local"}},
        {"evidence": None},
        {"function": {}},
        {"comment": "hello"},
    ],
    ids=str,
)
def test_a_bad_envelope(change):
    with pytest.raises(Rejected):
        certify.verify(certificate(*GOOD["rescan"]) | change)


@pytest.mark.parametrize("key", ["format", "version", "basis", "claim", "function", "evidence"])
def test_a_missing_part(key):
    document = certificate(*GOOD["rescan"])
    del document[key]
    with pytest.raises(Rejected):
        certify.verify(document)


@pytest.mark.parametrize("document", [None, [], {}, 1])
def test_not_a_certificate(document):
    with pytest.raises(Rejected, match="not a certificate"):
        certify.verify(document)


def test_a_newer_version_is_refused_by_name():
    with pytest.raises(Rejected, match="format version 2"):
        certify.verify(certificate(*GOOD["rescan"]) | {"version": 2, "new": 1})


def test_binding_to_the_callers_function():
    document = certify.check(SetFunction.from_table([0, 1, "1/2", 1], "ab"), "submodular").certificate
    certify.verify(document, SetFunction.from_table([0, 1, 0.5, 1]))
    for other in ([0, 1], [0, 2, 1, 2], [0, 1, "1/2", 2]):
        with pytest.raises(Rejected, match="another function"):
            certify.verify(document, SetFunction.from_table(other))
    with pytest.raises(Rejected, match="names"):
        certify.verify(document, SetFunction.from_table([0, 1, "1/2", 1], "ba"))


@pytest.mark.parametrize(
    ("case", "expect"), [("violation", "holds"), ("rescan, nearly at the very edge", "holds")]
)
def test_expect_is_exact(case, expect):
    with pytest.raises(Rejected, match="expected holds"):
        certify.verify(certificate(*GOOD[case]), expect=expect)


def test_guards_survive_optimised_python_and_the_verifier_stands_alone():
    program = f"""
import sys
from certify.core.errors import Rejected
from certify.verifier.envelope import accept, open_certificate
try:
    accept(open_certificate({certificate(*BAD["rescan of a non-member"])}))
except Rejected:
    print(sorted({{name.split(".")[1] for name in sys.modules if name.startswith("certify.")}}))
"""
    done = subprocess.run([sys.executable, "-O", "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['core', 'verifier']"
