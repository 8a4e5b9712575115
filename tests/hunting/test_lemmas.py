"""A lemma's hunt draws functions that meet its premises, and can refute it."""

import pytest

import certify
from certify.catalogue import Form, find_entry
from certify.hunting.lemmas import Lemma


@pytest.mark.parametrize("name", ["fv.lemma-4.1", "fv.lemma-5.9", "fv.lemma-5.3", "bciw.claim-1"])
def test_a_tightened_lemma_is_refuted(name):
    hunt = certify.hunt(Lemma(find_entry(name)).in_form(Form.TIGHTENED))
    assert hunt.found and hunt.counterexample.case.function.n <= 4


def test_the_printed_triple_condition_is_refuted():
    f = certify.hunt("bciw.eq-5", as_printed=True).counterexample.case.function
    assert certify.check(f, "lien-yan") and not certify.check(f, "gross-substitutes")


def test_a_premise_that_leaves_the_empty_set_free_is_drawn_so():
    assert certify.hunt("bciw.footnote-3", as_printed=True).counterexample.case.function.values() == [1, 1]
