"""No learner's guarantee has a counterexample."""

import pytest

from certify import learners
from certify.hunting.guarantees import GUARANTEES


def test_every_learner_has_a_guarantee():
    assert {guarantee.learner for guarantee in GUARANTEES} == set(learners.LEARNERS.values())


@pytest.mark.parametrize("name", [guarantee.name for guarantee in GUARANTEES])
def test_guarantee(name, nothing_found):
    nothing_found(name, share=0.6)
