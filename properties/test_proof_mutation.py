"""A changed proof is rejected, unless what it then claims is true as well."""

import copy
import random
from fractions import Fraction
from itertools import product

import pytest

import certify
from certify import InputError, Rejected, SetFunction
from certify.core.documents import read_function
from certify.verifier.definitions import DEFINITIONS
from tests.definitions import TEXTBOOK
from tests.prover.statements import HAN, INGLETON, SHEARER, SQUARES, TRIANGLE
from tests.prover.test_finding import HIERARCHY

PROOFS = {
    "han": lambda: certify.prove(HAN, ["polymatroid"], 4),
    "han-100": lambda: certify.prove(HAN, ["polymatroid"], 100),
    "symmetric": lambda: certify.prove(SHEARER, ["polymatroid"], 16),
    "regions": lambda: certify.prove(TRIANGLE, ["polymatroid"]),
    "cover": lambda: certify.prove(TRIANGLE, ["xos"]),
    "premise": lambda: certify.prove("f({1}) > 0 or f({1,2}) <= f({2})", ["polymatroid"], 2),
    "products": lambda: certify.prove(SQUARES.replace("{factor}", "5"), ["xos"], 3),
    "self-bounding": lambda: certify.prove(None, ["xos"], 7, implies="self-bounding"),
    "matroids": lambda: certify.prove(None, ["matroid-rank"], 8, implies="gross-substitutes"),
}
REFUTATIONS = {
    "ingleton": lambda: certify.prove(INGLETON, ["polymatroid"], 4),
    "tiny": lambda: certify.prove(f"{HAN} + 1e-12 * f(N)", ["polymatroid"], 3),
    "choice": lambda: certify.prove(TRIANGLE, ["subadditive", "valuation"]),
    "lien-yan": lambda: certify.prove(None, ["lien-yan"], 3, implies="gross-substitutes"),
}


def is_accepted(document):
    try:
        certify.verify(document)
    except Rejected:
        return False
    return True


def with_claim(document, **changes):
    return document | {"claim": document["claim"] | changes}


def nudged(number):
    return str(Fraction(number) + Fraction(1, 10**30))


@pytest.mark.parametrize("name", PROOFS)
def test_each_step_matters(name):
    original, rng = PROOFS[name]().certificate, random.Random(name)
    assert is_accepted(original)
    for change in ("drop", "nudge", "negate", "repeat", "rename", "drop proof", "repeat proof") * 2:
        document = copy.deepcopy(original)
        proofs = document["evidence"]["proofs"]
        proof = rng.choice([proof for proof in proofs if proof.get("steps") or proof.get("products")])
        parts = proof.get("products") or proof["steps"]
        k = rng.randrange(len(parts))
        step = parts[k][0] if "products" in proof else parts[k]
        match change:
            case "drop":
                del parts[k]
            case "nudge":
                step["multiplier"] = nudged(step["multiplier"])
            case "negate":
                step["multiplier"] = f"-{nudged(step['multiplier'])}"
            case "repeat":
                parts.append(parts[k])
            case "rename":
                step["condition"] = "supermodular"
            case "drop proof":
                proofs.remove(proof)
            case "repeat proof":
                proofs.append(proof)
        assert not is_accepted(document), change


@pytest.mark.parametrize("name", PROOFS)
def test_a_proof_proves_no_stronger_claim(name):
    original = PROOFS[name]().certificate
    claim = original["claim"]
    changes = [{"status": "fails"}, {"classes": []}, {"classes": ["valuation"]}]
    if "statement" in claim:
        changes += [
            {"statement": f"not ({claim['statement']})"},
            {"statement": f"{claim['statement']} {'+' if '>=' in claim['statement'] else '-'} 1e-30"},
        ]
    else:
        changes += [{"implies": "coverage"}]
    if claim["n"] != "all":
        changes += [{"n": "all"}, {"n": claim["n"] - 1}]
    for change in changes:
        assert not is_accepted(with_claim(original, **change)), change
    assert not is_accepted(original | {"function": {"order": "bitmask", "values": [0, 1]}})
    assert not is_accepted(original | {"basis": "solver" if original["basis"] == "verifier" else "verifier"})
    assert not is_accepted(original | {"evidence": {}})


@pytest.mark.parametrize("name", REFUTATIONS)
def test_a_changed_counterexample_is_rejected_or_is_one(name):
    original = REFUTATIONS[name]().certificate
    claim, rejected = original["claim"], 0
    assert is_accepted(original)
    for mask in range(len(original["function"]["values"])):
        for change in (-1, 1):
            document = copy.deepcopy(original)
            values = document["function"]["values"]
            values[mask] += change
            if not is_accepted(document):
                rejected += 1
                continue
            assert all(TEXTBOOK[inside](values) for inside in claim["classes"])
            if "implies" in claim:
                assert not TEXTBOOK[claim["implies"]](values)
            else:
                assert not certify.check(read_function(document["function"]), statement=claim["statement"])
    assert rejected
    values = original["function"]["values"]
    for other in TEXTBOOK.keys() & DEFINITIONS.keys():
        if not TEXTBOOK[other](values):
            assert not is_accepted(with_claim(original, classes=[other, *claim["classes"][1:]]))
    for change in (
        {"status": "holds"},
        {"n": "all"},
        {"n": claim["n"] + 1},
        {"classes": [*claim["classes"], "additive"]},
    ):
        assert not is_accepted(with_claim(original, **change))
    for key in original["evidence"]:
        assert not is_accepted(
            original | {"evidence": {k: v for k, v in original["evidence"].items() if k != key}}
        )
    assert not is_accepted({key: value for key, value in original.items() if key != "function"})


@pytest.mark.parametrize(("inside", "outside"), [row[:2] for row in HIERARCHY])
def test_a_changed_separation_is_rejected_or_is_one(inside, outside):
    inside, outside = [*inside.split(), "valuation"], outside.split()
    original, rejected = certify.find(inside, outside).certificate, 0
    assert is_accepted(original)
    for mask, change in product(range(len(original["function"]["values"])), (-1, 1)):
        document = copy.deepcopy(original)
        values = document["function"]["values"]
        values[mask] += change
        if not is_accepted(document):
            rejected += 1
            continue
        for name in inside + outside:
            is_member = TEXTBOOK.get(name, lambda f: bool(certify.check(SetFunction.from_table(f), "oxs")))
            assert is_member(values) == (name in inside)
    assert rejected
    for change in ({"status": "fails"}, {"n": 5}, {"not_in": ["monotone"] * len(outside)}):
        assert not is_accepted(with_claim(original, **change))
    assert not is_accepted(with_claim(original, **{"in": [outside[0], *inside[1:]]}))


@pytest.mark.parametrize("name", ["xos", "polymatroid", "coverage", "additive"])
@pytest.mark.parametrize("n", [3, 4, 5])
def test_a_gap_is_accepted_with_no_other_factor(name, n):
    original = certify.gap(SetFunction.from_table([0, *[1] * (2**n - 2), 2]), name).certificate
    factor, evidence = Fraction(original["claim"]["factor"]), original["evidence"]
    assert is_accepted(original)
    for other in (1, "inf", nudged(factor), nudged(factor - Fraction(2, 10**30))):
        assert not is_accepted(with_claim(original, factor=other))
    changes = [{"steps": []}, {"values": original["function"]["values"]}]
    changes += [{"values": [nudged(x) for x in evidence["values"]]}]
    for change in changes:
        assert not is_accepted(original | {"evidence": evidence | change})


def test_a_statement_on_one_function_keeps_its_status():
    f = SetFunction.from_table([0, 2, 2, 5])
    made = [
        certify.check(f, statement=text, tolerance=tolerance)
        for text, tolerance in (
            ("f(A) <= f(N)", 0),
            ("f(A|B) <= f(A) + f(B)", 1),
            ("f(A|B) <= f(A) + f(B)", 0),
        )
    ]
    assert [verdict.status for verdict in made] == ["holds", "nearly", "fails"]
    for verdict in made:
        for other in made:
            changed = with_claim(verdict.certificate, status=other.status) | {
                "evidence": other.certificate["evidence"]
            }
            assert is_accepted(changed) == (other is verdict)
    violated = made[2].certificate
    for choice in ({}, {"A": [1]}, {"A": [1], "B": [1]}, {"A": [1], "B": [3]}, {"A": [1], "B": [2], "C": []}):
        assert not is_accepted(violated | {"evidence": {"rule": "choice", "choice": choice}})
    for change in ({"tolerance": "1/3"}, {"tolerance": -1}, {"statement": "f(A"}):
        assert not is_accepted(with_claim(violated, **change))
    with pytest.raises((Rejected, InputError)):
        certify.verify(violated, SetFunction.from_table([0, 2, 2, 4]))
