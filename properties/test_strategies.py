"""What a strategy draws is in its class, and a near miss is not."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify import strategies
from certify.verifier.definitions import DEFINITIONS

share = settings(max_examples=max(25, settings().max_examples // 5))


@pytest.mark.parametrize("name", DEFINITIONS)
@share
@given(data=st.data())
def test_members_are_in_their_class(name, data):
    f = data.draw(strategies.members(name, min_size=0, max_size=6))
    assert certify.check(f, name, verify=True).status == "holds"


@pytest.mark.parametrize("name", DEFINITIONS)
@share
@given(data=st.data())
def test_near_misses_are_outside(name, data):
    assert certify.check(data.draw(strategies.near_misses(name)), name).status == "fails"


@pytest.mark.parametrize("name", ["subadditive", "gross-substitutes"])
@share
@given(data=st.data())
def test_valuations_on_request(name, data):
    f = data.draw(strategies.members(name, valuation=True))
    assert certify.check(f, name) and certify.check(f, "valuation")


@share
@given(st.sampled_from([0, Fraction(1, 2), Fraction(3, 2), 2, 3]), st.data())
def test_self_bounding_with_any_factor(a, data):
    assert certify.check(data.draw(strategies.self_bounding_functions(a=a)), "self-bounding", a=a)


@share
@given(strategies.unit_functions(strategies.submodular_functions(nonnegative=True)))
def test_unit_range(f):
    assert min(f.values()) >= 0 and max(f.values()) in (0, 1) and certify.check(f, "submodular")


@share
@given(strategies.symmetric_functions(submodular=True))
def test_symmetric(f):
    assert all(f.at(mask) == f.at((1 << mask.bit_count()) - 1) >= 0 for mask in range(1 << f.n))
    assert certify.check(f, "submodular")


@pytest.mark.parametrize(
    ("name", "option", "same_as"),
    [
        ("xos", "max_trees", "additive"),
        ("xos", "max_leaves", "unit-demand"),
        ("oxs", "max_trees", "unit-demand"),
        ("oxs", "max_leaves", "additive"),
    ],
)
@share
@given(data=st.data())
def test_one_tree_or_one_leaf(name, option, same_as, data):
    assert certify.check(data.draw(strategies.members(name, **{option: 1})), same_as)


@share
@given(st.integers(0, 5).flatmap(strategies.distributions))
def test_distributions(distribution):
    assert sum(distribution.probabilities) == 1 and min(distribution.probabilities) > 0
    assert (
        len(set(distribution.masks)) == len(distribution.masks)
        and max(distribution.masks) < 2**distribution.n
    )
