"""What is true of every entry. Select one paper or entry with -k."""

import copy

import pytest

import certify
from certify.api.lemma import proved
from certify.catalogue import Form, entries, given, run

ENTRIES = entries()
each_entry = pytest.mark.parametrize("entry", ENTRIES.values(), ids=list(ENTRIES))
each_proof = pytest.mark.parametrize(
    ("entry", "proof"),
    [pytest.param(e, proof, id=f"{e.id}-{proof.name}") for e in ENTRIES.values() for proof in e.proofs],
)


@each_entry
def test_the_default_instances_hold_and_replay(entry):
    instances = entry.instances_in(Form.DEFAULT)
    assert instances
    for instance in instances:
        verdict = run(entry, instance)
        assert verdict.status == "holds", verdict
        words = certify.verify(verdict.certificate, instance.function, expect="holds").statement
        assert "on one instance" in words
        assert ("Not proved here" in words) == ("finite core" in words) == bool(entry.core_of)


@each_entry
def test_a_tightened_constant_or_a_broken_construction_is_caught(entry):
    assert any(run(entry, i, Form.TIGHTENED).status == "fails" for i in entry.instances_in(Form.TIGHTENED))


@each_entry
def test_a_changed_step_is_rejected(entry):
    document = run(entry, entry.instances_in(Form.DEFAULT)[0]).certificate
    changed = copy.deepcopy(document)
    step = changed["evidence"]["steps"][-1]
    step.update({"right": "1/977"} if "right" in step else {"holds": False})
    for bad in (changed, document | {"claim": document["claim"] | {"status": "fails"}}):
        with pytest.raises(certify.Rejected):
            certify.verify(bad)


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if entry.printed])
def test_the_printed_form_has_a_counterexample(name):
    report = certify.lemma(name, as_printed=True)
    assert report.status == "fails"
    assert "as printed" in certify.verify(report.certificate, expect="fails").statement


@pytest.mark.slow
@each_proof
def test_the_proof_holds_and_verifies(entry, proof):
    verdicts = proved(entry, proof)
    assert verdicts
    for verdict in verdicts:
        assert verdict.status == "holds", verdict
        certify.verify(verdict.certificate, expect="holds")


@pytest.mark.slow
@each_proof
def test_the_tightened_proof_fails(entry, proof):
    assert "fails" in [verdict.status for verdict in proved(entry, proof, Form.TIGHTENED)]


@pytest.mark.parametrize("name", ["bciw.subadditive-xos", "bciw.claim-a2"])
@pytest.mark.parametrize("n", [1, 2])
def test_the_zero_function_refutes_no_bound_on_a_ratio(name, n):
    verdict = run(ENTRIES[name], given(certify.SetFunction.from_table([0] * 2**n)), Form.PRINTED)
    assert verdict.status == "holds"
