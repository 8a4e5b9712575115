import random
from fractions import Fraction

import pytest

import certify
from certify.api.routes import no_trees
from certify.core.errors import Rejected, TooLarge
from certify.core.verdict import Certificate
from certify.engines import smt
from certify.engines.oxs.obligation import obligation
from tests.oxs_tables import NOT_OXS, matching_table, random_trees

CLAIM = {"kind": "membership", "class": "oxs", "status": "fails", "tolerance": 0}
EVIDENCE = {"rule": "no-trees", "items": [1, 2, 3, 4]}
table = certify.SetFunction.from_table


def document(values=NOT_OXS, claim=None, evidence=None, basis="solver"):
    return Certificate(CLAIM | (claim or {}), table(values), EVIDENCE | (evidence or {}), basis).document()


def test_an_unsatisfiable_obligation_is_accepted():
    accepted = certify.verify(document())
    assert accepted.basis == "solver" and "is not oxs" in accepted.statement


@pytest.mark.parametrize(
    "changes",
    [
        {"values": [min(s.bit_count(), 2) for s in range(16)]},
        {"evidence": {"items": [1, 2, 3]}},
        {"evidence": {"items": []}},
        {"evidence": {"items": [1, 2, 3, 5]}},
        {"evidence": {"script": "(assert false)"}},
        {"claim": {"tolerance": "1/2"}},
        {"claim": {"tolerance": -1}},
        {"claim": {"status": "holds"}},
        {"claim": {"class": "gross-substitutes"}},
        {"basis": "verifier"},
    ],
    ids=str,
)
def test_anything_else_is_rejected(changes):
    with pytest.raises(Rejected):
        certify.verify(document(**changes))


def test_item_names_cannot_reach_the_solver():
    named = table([0, 1, 1, 1], items=["a\n(assert false)", "b\r(assert false)"])
    (script,) = no_trees.obligations(named, CLAIM, EVIDENCE | {"items": [1, 2]})
    assert smt.solve(script).sat


@pytest.mark.parametrize("tolerance", [0, Fraction(3, 2)])
def test_a_function_within_the_tolerance_of_oxs_gets_its_trees(tolerance):
    rng = random.Random(0)
    for n in [*range(5)] * 5:
        exact = matching_table(random_trees(rng, n, rng.randint(0, n), 9), n)
        values = [value + rng.randint(-1, 1) * tolerance for value in exact]
        script, weights = obligation(table(values), (1 << n) - 1, tolerance)
        answer = smt.solve(script)
        assert answer.sat
        fitted = matching_table([[answer.model[weight] for weight in tree] for tree in weights], n)
        assert all(abs(a - b) <= tolerance for a, b in zip(fitted, values, strict=True))


def test_large_obligations_are_refused():
    with pytest.raises(TooLarge, match="at most 7 items"):
        obligation(table([0] * 256), 255, 0)
