"""Near misses for the certificates of statements."""

import copy
from functools import cache

import pytest

import certify
from certify.catalogue import Form, find_entry, given, run

F = certify.SetFunction.from_table([0, 1, 1, 1, 1, 1, 2, 2])
REMOVE = object()


@cache
def last_proof(name):
    return certify.lemma(name).certificates[-1]


def changed(document, path, value):
    document = holder = copy.deepcopy(document)
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    for key in parents:
        holder = holder[key]
    if value is REMOVE:
        del holder[last]
    else:
        holder[last] = value
    return document


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("basis", "verifier"),
        ("basis", "solver"),
        ("function", REMOVE),
        ("function.values.7", 3),
        ("claim.id", "bciw.claim-1"),
        ("claim.id", "bciw.nothing"),
        ("claim.id", "BCIW.THM-2"),
        ("claim.about", "statement"),
        ("claim.form", "as-printed"),
        ("claim.form", "tightened"),
        ("claim.status", "fails"),
        ("claim.parameters", {}),
        ("claim.parameters.L", 3),
        ("claim.parameters.L", 10**9),
        ("claim.parameters.L", [2]),
        ("claim.parameters.extra", 1),
        ("evidence.premises", {}),
        ("evidence.premises.xos", {}),
        ("evidence.premises.xos", {"rule": "rescan"}),
        ("evidence.found", {}),
        ("evidence.found.clauses", [[1, 1, 1]]),
        ("evidence.found.clauses.0", [0, 0]),
        ("evidence.found.clauses.0", [-1, 0, 0]),
        ("evidence.found.trees", [[1, 1, 1]]),
        ("evidence.steps", []),
        ("evidence.steps.0", REMOVE),
        ("evidence.steps.0.left", 0),
        ("evidence.steps.0.count", 7),
        ("evidence.steps.0.step", "anything"),
        ("evidence.rule", "lemma-calculation"),
    ],
)
def test_a_changed_instance_is_rejected(path, value):
    document = certify.lemma("bciw.thm-2", F).certificate
    certify.verify(document, F)
    with pytest.raises(certify.Rejected):
        certify.verify(changed(document, path, value))


def test_a_function_outside_the_premises_refutes_nothing():
    document = certify.lemma("bciw.lemma-1", as_printed=True).certificate
    with pytest.raises(certify.Rejected):
        certify.verify(changed(document, "claim.form", "default"))


@pytest.mark.parametrize("name", ["bciw.thm-6-1", "bciw.thm-8"])
@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("claim.scope", "everything"),
        ("claim.text", "Something stronger."),
        ("claim.proof", "another"),
        ("claim.id", "bciw.lemma-6"),
        ("claim.status", "fails"),
        ("function", {"order": "bitmask", "values": [0, 1]}),
        ("evidence.steps", []),
        ("evidence.rule", "lemma-instance"),
    ],
)
def test_a_changed_proof_is_rejected(name, path, value):
    document = last_proof(name)
    with pytest.raises(certify.Rejected):
        certify.verify(changed(document, path, value))


def test_the_tightened_form_has_no_certificate():
    assert run(find_entry("bciw.lemma-5"), given(), Form.TIGHTENED).certificate is None
