"""The strategies reach the awkward members of their classes, and shrink to small tables."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import certify
from certify import SetFunction, strategies
from certify.strategies import intervals
from certify.strategies.choices import Choices
from certify.strategies.classes import BY_CLASS
from certify.verifier.definitions import DEFINITIONS


def reach(strategy, condition, shrink=False):
    phases = [Phase.generate, *[Phase.shrink] * shrink]
    return find(strategy, condition, settings=settings(max_examples=1000, phases=phases), random=Random(0))


def singles(f):
    return [f.at(1 << i) for i in range(f.n)]


def test_every_class_has_a_strategy():
    assert BY_CLASS.keys() == DEFINITIONS.keys()


@pytest.mark.parametrize(
    ("inside", "outside", "items"),
    [
        ("polymatroid", "coverage", 3),
        ("polymatroid", "gross-substitutes", 3),
        ("xos", "submodular", 3),
        ("oxs", "coverage", 3),
        ("coverage", "gross-substitutes", 3),
        ("submodular", "monotone", 1),
        ("lien-yan", "submodular", 2),
        ("self-bounding", "subadditive", 3),
    ],
)
def test_separations_are_reached_and_shrunk(inside, outside, items):
    f = reach(strategies.members(inside), lambda f: not certify.check(f, outside), shrink=True)
    assert f.n <= items + 1 and max(map(abs, f.values())) <= 9


@pytest.mark.parametrize(
    ("strategy", "outside"),
    [
        (strategies.gross_substitutes_functions(valuation=True), "oxs"),
        (strategies.subadditive_functions(valuation=True), "xos"),
        (strategies.subadditive_functions(), "monotone"),
        (strategies.matroid_rank_functions(min_size=7, max_size=7), "oxs"),
    ],
)
def test_rarer_separations_are_reached(strategy, outside):
    assert reach(strategy, lambda f: not certify.check(f, outside)).n >= 1


@pytest.mark.parametrize("name", DEFINITIONS)
def test_zero_items_ties_and_huge_ratios(name):
    strategy = strategies.members(name, min_size=2)
    reach(strategy, lambda f: min(singles(f)) == 0 < max(singles(f)))
    reach(strategy, lambda f: singles(f)[0] == singles(f)[1] > 0)
    if name != "matroid-rank":
        reach(strategy, lambda f: max(f.values()) > 10**9 * min((v for v in f.values() if v > 0), default=1))


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_simplest_member_is_tiny(name):
    assert reach(strategies.members(name), lambda f: True, shrink=True).values() == [0, 0]


def test_every_matroid_on_three_items_comes_out():
    seen = set()

    @settings(max_examples=500, derandomize=True)
    @given(strategies.matroid_rank_functions(min_size=3, max_size=3))
    def collect(f):
        seen.add(tuple(f.values()))

    collect()
    assert len(seen) == 16


def test_the_fallback_of_gross_substitutes_is_valid(monkeypatch):
    monkeypatch.setattr(intervals, "_MOST_PASSES", 0)

    @settings(max_examples=20, derandomize=True)
    @given(st.data())
    def check(data):
        table = intervals.gross_substitutes(Choices(data.draw, 5, 50))
        assert certify.check(SetFunction.from_table(table), "gross-substitutes")

    check()


@pytest.mark.parametrize("name", ["submodular", "xos", "gross-substitutes", "coverage"])
def test_a_near_miss_can_be_too_close_for_floats(name):
    def close(f):
        return certify.check(f, name, tolerance=Fraction(1, 10**25)).status == "nearly"

    assert certify.check(reach(strategies.near_misses(name, min_size=3), close), name).status == "fails"


def test_distributions_sample_their_support():
    d = reach(strategies.distributions(3), lambda d: len(set(d.weights)) > 2)
    counts = d.counts(10**12, np.random.default_rng(0))
    assert np.allclose(counts / 10**12, [float(p) for p in d.probabilities], atol=1e-5)
    rows = d.sample(50, np.random.default_rng(0))
    assert rows.shape == (50, 3) and set((rows @ [1, 2, 4]).tolist()) <= set(d.masks)
    assert d.mass([True] + [False] * (len(d.masks) - 1)) == d.probabilities[0]


def test_the_error_of_noisy_labels_is_exact():
    f, noise = SetFunction.from_table([0, 1]), SetFunction.from_table([1, 1])
    assert strategies.NoisyLabels(f, noise, Fraction(1, 10)).squared_error(f) == Fraction(1, 20)
    labels = reach(
        strategies.noisy_labels(strategies.xos_functions()), lambda y: y.squared_error(y.function) > 0
    )
    assert all(0 <= label <= 1 for label in labels.outcomes()[1])


@pytest.mark.parametrize(
    "make",
    [
        lambda: strategies.xos_functions(min_size=4, max_size=3),
        lambda: strategies.xos_functions(max_size=9),
        lambda: strategies.xos_functions(max_size=2.0),
        lambda: strategies.oxs_functions(max_trees=0),
        lambda: strategies.valuations(max_weight=0),
        lambda: strategies.submodular_functions(nonnegative="yes"),
        lambda: strategies.self_bounding_functions(a=-1),
        lambda: strategies.members("convex"),
        lambda: strategies.near_misses("lien-yan", max_size=2),
        lambda: strategies.distributions(-1),
        lambda: strategies.noisy_labels([0, 1]),
        lambda: reach(strategies.unit_functions(strategies.set_functions()), lambda f: False),
    ],
)
def test_bad_options_are_refused(make):
    with pytest.raises(InvalidArgument):
        make()
