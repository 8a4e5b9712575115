"""The committed certificates are valid and current, and the manual lists every statement."""

import json
import re

import pytest

import certify
from certify.catalogue import entries
from certify.catalogue.elsewhere import ELSEWHERE
from proofs.regenerate import FOLDER, PAGE, current_files, current_page

STATEMENTS = {
    "bciw": "def-1 def-2 def-3 def-4 def-5 def-6 eq-5 lemma-1 footnote-3 oxs-decide claim-1 subadditive-xos "
    "algorithm-1 claim-a1 claim-a2 thm-1-upper thm-1-lower thm-2 algorithm-2 thm-3 lemma-3 lemma-4 thm-4 "
    "lemma-2 thm-5 lemma-5 lemma-6 thm-6-1 ellipsoid thm-6-2 thm-7 note-mixed-pricing thm-8",
    "fv": "notation def-2.1 def-self-bounding eq-1 def-2.2 lemma-3.1 lemma-3.2 lemma-3.3 cor-3.4 lemma-4.1 "
    "lemma-4.2 lemma-4.3 boosting-lemma lemma-4.4 def-4.5 cor-4.6 lemma-4.7 lemma-4.8 thm-4.9 def-5.1 "
    "thm-5.2 lemma-5.3 cor-5.4 def-5.5 def-5.6 thm-5.7 lemma-5.8 lemma-5.9 thm-5.10 cor-5.11 thm-1.1 "
    "thm-1.2 thm-5.12 thm-5.13 hockey-stick eq-5 lemma-6.1 lemma-6.2 thm-6.3 lemma-6.4 def-6.5 thm-6.6 "
    "cor-6.7 thm-6.8 thm-6.9 thm-6.10 lemma-6.11 thm-6.12 thm-6.13 thm-A.1 thm-A.2 example-A.2 "
    "remark-degrees",
}


def test_the_manual_is_current_and_has_one_row_for_each_statement():
    text = PAGE.read_text(encoding="utf-8")
    assert text == current_page(), "run `make proofs`"
    rows = re.findall(r"^\| `((?:bciw|fv)\.\S+)` \|", text, re.M)
    expected = {f"{paper}.{name}" for paper, names in STATEMENTS.items() for name in names.split()}
    assert sorted(rows) == sorted(expected) == sorted([*entries(), *ELSEWHERE])


def test_the_manual_shows_a_real_certificate():
    page = (PAGE.parent / "certificates" / "lemmas.md").read_text(encoding="utf-8")
    certify.verify(json.loads(re.search(r"```json\n(.*?)```", page, re.S)[1]), expect="holds")


def settled(name, text):
    """What must not change. A search may find other evidence, and verifying judges the committed one."""
    return text if name.endswith(".smt2") else {k: v for k, v in json.loads(text).items() if k != "evidence"}


@pytest.mark.slow
def test_the_committed_files_are_current():
    saved = {path.name: settled(path.name, path.read_text(encoding="utf-8")) for path in FOLDER.iterdir()}
    assert saved == {name: settled(name, text) for name, text in current_files().items()}, "run `make proofs`"


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.cert.json")), ids=lambda path: path.name)
def test_a_committed_certificate_is_accepted(path):
    accepted = certify.verify(path, expect="fails" if "as-printed" in path.name else "holds")
    if accepted.basis == "solver":
        assert "according to cvc5" in accepted.statement
        assert "z3" not in accepted.statement
