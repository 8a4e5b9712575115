"""Lean itself, on exported certificates. Many claims share a file, so that the library is checked once."""

import json
import re
import subprocess
from bisect import bisect_right

import pytest

import certify
from certify import SetFunction
from certify.exporters.lean import files, run_lean, running
from tests.exporters import test_lean_samples as samples
from tests.tools import needs

pytestmark = [pytest.mark.slow, needs("lean")]
MODULES = sorted(path.stem for path in files.library_folder().glob("*.lean"))


def axioms(message):
    return set(re.findall(r"[\w.]+", message.partition("axioms:")[2]))


def lean_says(certificates):
    """For each label, the messages about its claim. The last is the list of axioms."""
    proofs = list(map(files.prove, certificates.values()))
    text, starts = files.preamble(sorted({module for proof in proofs for module in proof.modules})), []
    for number, proof in enumerate(proofs):
        starts.append(text.count("\n") + 1)
        text += f"namespace N{number}\n{proof.text}\n#print axioms claim\nend N{number}\n"
    said, labels = {label: [] for label in certificates}, ["the library", *certificates]
    for message in running.lean_messages(text):
        said[labels[bisect_right(starts, message["pos"]["line"])]].append(message["data"])
    return said


def unproved(said):
    return {
        label: messages
        for label, messages in said.items()
        if len(messages) != 1 or "axioms" not in messages[0] or axioms(messages[0]) - running.STANDARD_AXIOMS
    }


def test_every_theorem_of_the_library_rests_on_the_standard_axioms():
    audit = """
open Lean in
run_meta for (name, info) in (← getEnv).constants.map₂.toList do
  if info matches .thmInfo _ | .axiomInfo _ then logInfo m!"{name} axioms: {← collectAxioms name}"
"""
    said = [
        message["data"]
        for message in running.lean_messages("import Lean\n" + files.preamble(MODULES) + audit)
    ]
    assert all(" axioms: " in message for message in said), said
    assert {"Certify.MatroidRank.lienYan", "Certify.farkas"} <= {message.split()[0] for message in said}
    assert set().union(*map(axioms, said)) == running.STANDARD_AXIOMS


def test_lean_proves_each_true_claim():
    assert unproved(lean_says(samples.true_certificates(samples.LEAN_CLASSES))) == {}


def test_lean_proves_each_true_theorem():
    shearer = certify.prove("2 * f(A | B | C) <= f(A | B) + f(B | C) + f(A | C)", classes=["polymatroid"])
    pairs = certify.prove("7 * f(N) <= sum(f(S) for S in subsets(N, 2))", classes=["polymatroid"], n=8)
    assert "blocks" in pairs.certificate["evidence"]["proofs"][0]
    found = {"Shearer": shearer.backing, "averaged": pairs.backing}
    assert unproved(lean_says(samples.true_theorems() | found)) == {}


def test_lean_refutes_each_false_claim_when_the_verifier_is_bypassed():
    false = samples.false_certificates() | samples.false_theorems()
    rank, cover = samples.TABLES["uniform matroid"], {"rule": "cover", "set": [1, 2], "sets": [[1], [2]]}
    false |= {
        "not a cover": samples.forged(rank, "xos", "fails", cover | {"weights": [1, "9/10"]}),
        "another class": samples.forged(
            rank, "submodular", "fails", samples.violation("supermodular", [1], [2, 3])
        ),
        "an item twice": samples.forged(
            [0, 1, 0, 0], "lien-yan", "fails", samples.violation("triple", [], [1], [1], [2])
        ),
    }
    for label, messages in lean_says(false).items():
        assert messages[0].startswith(("Tactic `decide`", "`grind` failed")), (label, messages)
        assert "sorryAx" in axioms(messages[-1]), label


def test_a_submodular_table_on_sixteen_items():
    concave = SetFunction.from_table(samples.by_size(16, lambda k: k * (20 - k)))
    assert certify.verify(certify.check(concave, "submodular"), expect="holds", lean=True).lean


def test_an_xos_table_on_eight_items():
    verdict = certify.check(SetFunction.from_table(samples.maximum_of(samples.random_clauses(8, 30))), "xos")
    assert verdict.certificate["evidence"]["rule"] == "clauses"
    assert certify.verify(verdict, expect="holds", lean=True).lean


def test_plain_lean_checks_the_file_of_the_command(cli, tmp_path):
    function = SetFunction.from_table(samples.maximum_of(samples.random_clauses(5, 4)), samples.AWKWARD_NAMES)
    (tmp_path / "xos.json").write_text(json.dumps(certify.check(function, "xos").certificate))
    assert cli("export", tmp_path / "xos.json", "--to", "lean", "-o", tmp_path / "Claim.lean").code == 0
    done = subprocess.run(["lean", "Claim.lean"], cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert (done.returncode, axioms(done.stdout)) == (0, running.STANDARD_AXIOMS), done.stdout


def test_verify_runs_lean(cli, tmp_path):
    path = tmp_path / "claim.json"
    path.write_text(json.dumps(certify.check(SetFunction.from_table([0, 1, 1, 3]), "xos").certificate))
    result = cli("verify", path, "--lean", "--json")
    assert (result.code, result.json["lean"]) == (0, True)
    assert cli("verify", path, "--lean", "--timeout", "0.2").code == 3
    with pytest.raises(certify.Rejected, match="Lean does not accept"):
        run_lean(samples.false_certificates()["a tie"].document())
