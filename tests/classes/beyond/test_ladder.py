import gc
import json
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from random import Random

import numpy as np
import pytest

import certify
from certify import InputError, Rejected, SetFunction, families
from certify.api.routes import counts
from certify.classes.beyond import ladder
from certify.classes.beyond.patterns import PATTERNS
from certify.classes.survey import Survey
from certify.core.documents import function_document
from certify.core.errors import Undecided
from certify.core.terms import Gates
from certify.verifier.definitions import DEFINITIONS, conditions_of
from tests.random_terms import random_family, random_term


def saved(verdict):
    return json.loads(json.dumps(verdict.certificate))


def test_every_condition_has_a_pattern():
    assert {condition.name for name in DEFINITIONS for condition in conditions_of(name)} == PATTERNS.keys()


@pytest.mark.parametrize(
    ("rung", "seeds"),
    [
        ("by_search", range(40)),
        ("by_solver", range(16)),
        pytest.param("by_solver", range(16, 200), marks=pytest.mark.slow),
    ],
)
def test_each_rung_agrees_with_the_table(rung, seeds):
    seen = Counter()
    for seed in seeds:
        rng = Random(seed)
        n = rng.choice([1, 3, 4, 4, 5, 8])
        f = random_family(rng, n, 2) if seed % 2 else SetFunction.from_term(random_term(rng, min(n, 4), 2), n)
        table = certify.classify(SetFunction.from_table(SetFunction(f.source, f.ground).values()))
        climber = ladder.Ladder(Survey(f))
        for name in DEFINITIONS:
            try:
                verdict = getattr(climber, rung)(name)
            except Undecided as reason:
                assert "replayed" not in str(reason), seed
                continue
            if verdict is not None:
                assert verdict.status == table[name].status, (seed, verdict)
                seen[verdict.status] += 1
    assert seen["fails"] > 2 * len(seeds)
    assert seen["holds"] > len(seeds) // 2 if rung == "by_solver" else not seen["holds"]


def test_large_families_are_certified_by_their_construction(monkeypatch):
    monkeypatch.setattr(Gates, "on", None)
    rng = Random(0)
    graph = families.graphic_matroid([rng.sample(range(200), 2) for _ in range(500)])
    for f, name in [
        (families.coverage([rng.sample(range(3000), 10) for _ in range(1000)]), "submodular"),
        (families.budget_additive([rng.randint(1, 10**6) for _ in range(1000)], 10**7), "submodular"),
        (graph, "gross-substitutes"),
        (families.contract(families.truncate(graph, 50), [1, 2, 3]), "matroid-rank"),
        (families.oxs([[rng.randint(0, 9) for _ in range(100)] for _ in range(20)]), "oxs"),
        (SetFunction.from_formula("1 - 0.5**size", 300), "oxs"),
    ]:
        verdict = certify.check(f, name)
        assert (verdict.status, verdict.basis) == ("holds", "verifier")
        assert certify.verify(saved(verdict), f).basis == "verifier"


def test_the_work_of_a_closure_proof_is_linear_in_the_description():
    def calls(make, n):
        count = 0

        def profile(*_):
            nonlocal count
            count += 1

        sys.setprofile(profile)
        try:
            certify.verify(certify.check(make(n), "submodular").certificate)
        finally:
            sys.setprofile(None)
        return count

    for make in (
        lambda n: families.coverage([[i, i + 1, 7 * i % n] for i in range(n)]),
        lambda n: families.budget_additive(range(1, n + 1), n),
    ):
        calls(make, 250)
        assert calls(make, 1000) < 4.5 * calls(make, 250)


def test_a_closure_proof_loads_no_heavy_library():
    program = (
        "import sys, certify; certify.check(certify.families.uniform_matroid(3, 500), 'xos');"
        "sys.exit(bool({'z3', 'numba', 'scipy', 'cvc5'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


def test_counts_give_a_certificate_that_is_solved_again():
    f = SetFunction.from_formula("min(5 + count(11, 100), size, 20)", 100)
    verdict = certify.check(f, "xos")
    assert (verdict.status, verdict.basis, verdict.verified) == ("holds", "solver", False)
    certificate = saved(verdict)
    assert "is xos" in certify.verify(certificate, f).statement
    assert all(
        "(check-sat)" in text for text in counts.obligations(f, certificate["claim"], certificate["evidence"])
    )
    for change in [
        {"function": function_document(SetFunction.from_formula("min(x1, x2)", 100))},
        {"function": function_document(SetFunction.from_formula("0 * (1/size)", 100))},
        {"function": {"order": "bitmask", "values": [0, 1]}},
        {"claim": certificate["claim"] | {"class": "oxs"}},
        {"claim": certificate["claim"] | {"status": "fails"}},
        {"evidence": {"rule": "counts", "class": "xos"}},
        {"evidence": {"rule": "counts", "class": "monotone"}},
        {"basis": "verifier"},
    ]:
        with pytest.raises(Rejected):
            certify.verify(certificate | change)


def test_z3_finds_what_random_sets_miss():
    weights = " + ".join(f"{i}*x{i}" for i in range(1, 41))
    needle = "*".join(f"x{i}" if i % 2 else f"(1 - x{i})" for i in range(1, 41))
    verdict = certify.check(SetFunction.from_formula(f"{weights} + 50*{needle}", 40), "monotone")
    assert (verdict.status, verdict.verified) == ("fails", True)


def test_a_middle_sized_term_goes_to_its_table():
    f = families.truncate(families.graph_cut([[i, i + 1] for i in range(1, 14)]), 100)
    assert certify.check(f, "submodular").certificate["evidence"] == {"rule": "rescan"}


def test_a_division_by_zero_is_bad_input():
    with pytest.raises(InputError, match="divides by zero"):
        certify.check(SetFunction.from_formula("0/(count(1, 50) - 37 + 100*(size - 61))", 100), "monotone")


def test_a_callable_fails_with_only_the_values_used():
    def value(s):
        return min(len(s), 300) + ("i7" in s and "i150" in s)

    f = SetFunction.from_callable(value, [f"i{k}" for k in range(200)])
    verdict = certify.check(f, "gross-substitutes")
    assert verdict.details["witness"]["sets"] in ([["i7"], ["i150"]], [["i150"], ["i7"]])
    certificate = saved(verdict)
    assert len(certificate["function"]["excerpt"]) == 4
    certify.verify(certificate, f)
    with pytest.raises(Rejected, match="another function"):
        certify.verify(certificate, SetFunction.from_callable(len, f.items))
    short = deepcopy(certificate)
    short["function"]["excerpt"].pop()
    claimed = certificate | {
        "claim": certificate["claim"] | {"status": "holds"},
        "evidence": {"rule": "rescan"},
    }
    for forged in (short, claimed):
        with pytest.raises(Rejected, match="only some values"):
            certify.verify(forged)


def test_a_callable_never_holds_and_rounding_noise_is_no_violation():
    weights = np.random.default_rng(0).random(60)
    f = SetFunction.from_callable(lambda rows: rows @ weights, 60, batch=True)
    for verdict in certify.classify(f, ["submodular", "additive", "self-bounding"]).values():
        assert verdict.status == "unknown"
        assert "cannot confirm" in verdict.explanation
    assert certify.check(f, "unit-demand").status == "fails"


def test_a_callable_that_is_not_self_bounding():
    f = SetFunction.from_callable(lambda s: len(s) ** 2, 80)
    certify.verify(saved(certify.check(f, "self-bounding")), f, expect="fails")


def test_a_root_can_be_refuted():
    f = SetFunction.from_formula("size ** 1.5", 100)
    certify.verify(saved(certify.check(f, "subadditive")), f, expect="fails")
    assert certify.check(SetFunction.from_formula("sqrt(size)", 100), "submodular").status == "unknown"


def test_self_bounding_reports_its_largest_step():
    assert certify.check(families.budget_additive(range(100), 70), "self-bounding").details["max_step"] == 70


def test_a_finished_survey_is_forgotten():
    certify.check(families.uniform_matroid(2, 50), "xos")
    gc.collect()
    assert not ladder._LADDERS


def test_a_certificate_is_bound_to_its_term():
    certificate = saved(certify.check(families.uniform_matroid(2, 50), "xos"))
    with pytest.raises(Rejected, match="not written as"):
        certify.verify(certificate, families.uniform_matroid(3, 50))
