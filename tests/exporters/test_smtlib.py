import pytest

import certify
from certify import SetFunction
from certify.core.errors import TooLarge
from certify.engines import smt
from certify.exporters import smtlib
from tests.exporters import test_lean_samples as samples


def test_the_obligation_of_each_true_claim_is_unsatisfiable():
    for label, certificate in samples.true_certificates().items():
        assert not smt.solve(certify.export(certificate.document(), "smtlib")).sat, label


def test_the_obligation_of_each_false_claim_is_satisfiable():
    false = samples.false_certificates() | {
        "trees": samples.forged([0, 1, 1, 2], "oxs", "holds", {"rule": "trees", "trees": [[1, 1]]}),
        "weights": samples.forged(
            [0, 1, 1, 2], "coverage", "holds", {"rule": "weights", "sets": [[1, 2]], "weights": [1]}
        ),
    }
    for label, certificate in false.items():
        assert smt.solve(smtlib.to_smtlib(certificate)).sat, label


def answers(text):
    return {smt.solve(script).sat for script in text.split("(reset)")}


def test_each_obligation_of_a_true_theorem_is_unsatisfiable():
    for label, certificate in samples.true_theorems().items():
        if label != "an inclusion":
            assert answers(certify.export(certificate.document(), "smtlib")) == {False}, label


@pytest.mark.parametrize(
    "label", ["a step short", "a constant too small", "not strict", "all n", "not violated", "not satisfied"]
)
def test_the_obligation_of_a_false_theorem_is_satisfiable(label):
    assert answers(smtlib.to_smtlib(samples.false_theorems()[label])) == {True}


def test_an_averaged_proof_has_one_unknown_for_each_size():
    verdict = certify.prove("29 * f(N) <= sum(f(S) for S in subsets(N, 2))", classes=["polymatroid"], n=30)
    text = certify.export(verdict, "smtlib")
    assert text.count("declare-const") <= 31
    assert answers(text) == {False}
    assert "Average the sum" in certify.export(verdict, "latex")


def test_the_evidence_against_oxs_becomes_a_search_for_trees():
    verdict = certify.check(SetFunction.from_table(samples.TABLES["substitutes only"]), "oxs")
    assert verdict.certificate["evidence"]["rule"] == "mason-ingleton"
    assert answers(certify.export(verdict, "smtlib")) == {False}


def test_a_quadratic_goal_is_nonlinear_arithmetic():
    text = certify.export(samples.quadratic_theorem().document(), "smtlib")
    assert ("QF_NRA" in text, answers(text)) == (True, {False})
    assert answers(smtlib.to_smtlib(samples.quadratic_theorem("f({1}) * f({2}) > 0"))) == {True}


def test_a_second_solver_reads_the_script_and_names_stay_comments():
    pytest.importorskip("cvc5")
    function = SetFunction.from_table(samples.maximum_of(samples.random_clauses(5, 4)), samples.AWKWARD_NAMES)
    text = certify.export(certify.check(function, "xos"), "smtlib")
    assert [line[:2] for line in text.splitlines() if "assert false" in line] == ["; "]
    assert smt.confirm_unsat(text).startswith("cvc5")


def test_a_solver_certificate_gives_the_script_that_was_solved():
    from certify.api.routes.no_trees import obligations

    certificate = samples.forged([0, 1, 1, 3], "oxs", "fails", {"rule": "no-trees", "items": [1, 2]})
    (script,) = obligations(certificate.function, certificate.claim, certificate.evidence)
    assert certify.export(certificate.document() | {"basis": "solver"}, "smtlib").endswith(script)


def test_a_long_obligation_is_refused(monkeypatch):
    monkeypatch.setattr(smtlib, "MAX_FORMULAS", 5)
    with pytest.raises(TooLarge, match="more than 5 formulas"):
        certify.export(
            certify.check(SetFunction.from_table(samples.TABLES["budget"]), "submodular"), "smtlib"
        )
