"""The learners that take labelled sets and promise a factor."""

import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify import InputError, SetFunction, families
from certify import learners as L
from certify.core.errors import TooLarge
from certify.core.sets import rows_of
from certify.learners.screening import screen
from tests import tables


def every_set(n):
    return rows_of(np.arange(1 << n), n)


def power_table(hypothesis):
    return getattr(hypothesis.source, "power", hypothesis.source).tabulate().tolist()


def sparse(rng, n, trees, leaves):
    top = rng.choice([3, 10**25])
    chosen = [rng.sample(range(n), min(leaves, n)) for _ in range(trees)]
    return [[rng.randint(0, top) if i in tree else 0 for i in range(n)] for tree in chosen]


CASES = [
    (L.XOS(), lambda rng, n: tables.xos(rng, n)),
    (L.XOS(slack="1e-20"), lambda rng, n: [s.bit_count() for s in range(1 << n)]),
    (L.Subadditive(), tables.stepped),
    (L.XOSTrees(trees=3, degree=3), lambda rng, n: families.xos(sparse(rng, n, 3, n)).values()),
    (L.OXSLeaves(leaves=2), lambda rng, n: families.oxs(sparse(rng, n, 4, 2)).values()),
    (L.Algorithm1(ratio=1, power=1, slack=0.001), tables.additive),
    (L.LeastFactor(), tables.budget),
    (L.LeastFactor(slack=0, power=1, degree=2), tables.coverage),
    (L.UnitDemand(), tables.unit_demand),
    (L.Algorithm2(leaves=2), lambda rng, n: families.xos(sparse(rng, n, 5, 2)).values()),
    (L.MetaItems(trees=2), lambda rng, n: families.oxs(sparse(rng, n, 2, n)).values()),
]


@pytest.mark.parametrize(("learner", "make"), CASES, ids=lambda case: getattr(case, "name", ""))
def test_the_factor_holds_on_the_sample(learner, make):
    rng = random.Random(1)
    for trial in range(18):
        n, unit = 1 + trial % 6, rng.choice([1, Fraction(1, 7)])
        values = [value * unit for value in make(rng, n)]
        masks = [rng.randrange(1 << n) for _ in range(rng.choice([1, 5, 100]))]
        learner.fit(rows_of(masks, n), [values[s] for s in masks])
        powers, factor = power_table(learner.hypothesis_), learner.factor(n)
        assert min(powers) >= 0
        assert all(powers[s] <= values[s] ** factor.root <= factor.power * powers[s] for s in masks)
        assert learner.score(rows_of(masks, n), [values[s] for s in masks]) == 1


@pytest.mark.parametrize("learner", [case[0] for case in CASES])
@pytest.mark.parametrize(("m", "n"), [(0, 3), (2, 0), (0, 0), (4, 2)])
def test_no_information_gives_zero(learner, m, n):
    assert set(learner.fit(np.ones((m, n)), [0] * m).hypothesis_.values()) == {0}


def test_hundreds_of_items_need_no_table(tmp_path):
    rng = np.random.default_rng(0)
    sets = rng.random((3000, 200)) < rng.uniform(0.05, 0.5, (3000, 1))
    values = (sets @ rng.integers(0, 50, (200, 5))).max(axis=1)
    learner = L.XOS().fit(sets[:2500], values[:2500])
    assert learner.score(sets[2500:], values[2500:]) > 0.95
    certify.write(learner.hypothesis_, tmp_path / "h.json")
    saved = certify.read(tmp_path / "h.json")
    assert saved.source.power.batch(sets).equals(learner.hypothesis_.source.power.batch(sets))


def test_items_that_were_seen_get_some_weight():
    learner = L.LeastFactor().fit([[1, 0, 0], [1, 1, 0], [0, 0, 1]], [2, 2, 1])
    assert learner.ratio_ == 1 and learner.predict([[0, 1, 0]]) > 0


def test_least_ratios_that_are_known():
    for n in (2, 5):
        for values in ([s.bit_count() for s in range(1 << n)], [min(s, 1) for s in range(1 << n)]):
            assert L.LeastFactor().fit(every_set(n), values).ratio_ == n
    assert L.LeastFactor(power=1).fit(every_set(2), [0, 2, 2, 3]).ratio_ == Fraction(4, 3)


def test_sample_sizes():
    assert L.printed_sample_size(10, 0.1, 0.1) == L.XOS().sample_size(10, 0.3, 0.3) == 11053
    assert L.Algorithm2().sample_size(10, 0.1, 0.1) == L.MetaItems(trees=2).sample_size(4, 0.1, 0.1) == 461
    assert L.XOSTrees(trees=2).sample_size(4, 0.3, 0.3) == 11053
    assert L.Subadditive().factor(3) == L.Factor(3 * Fraction(11, 6) ** 2 + 1, 2)
    assert (
        0 <= L.Subadditive().assumed_ratio(99) - 99 * sum(Fraction(1, k) for k in range(1, 100)) ** 2 < 1e-6
    )


def test_only_the_printed_algorithm_has_negative_radicands():
    def negative(learner):
        return min(power_table(learner.fit([[1, 0], [1, 1], [0, 1]], [1, 2, 1]).hypothesis_)) < 0

    assert any(negative(L.XOS(as_printed=True, seed=seed)) for seed in range(30))
    assert not any(negative(L.XOS(coins=True, seed=seed)) for seed in range(30))


def test_counts_stand_for_repeats():
    many = L.XOS(coins=True).fit(every_set(2), [0, 1, 1, 9], counts=[0, 10**30, 99, 0])
    assert many.hypothesis_.values() == L.XOS().fit([[1, 0], [0, 1], [1, 0]], [1, 1, 1]).hypothesis_.values()


@pytest.mark.parametrize(
    ("learner", "masks", "values", "samples", "words"),
    [
        (L.XOS(), [1, 4, 2, 3], [1, 1, 1, 5], [0, 2, 3], "need R ≥ 12.5"),
        (L.XOS(), [4, 1, 2, 3], [1, 0, 0, 5], [1, 2, 3], "set of value 0"),
        (L.XOS(), [1, 4, 2, 3], [0, 1, 1, 5], [0, 2, 3], "need R ≥ 25"),
        (L.XOS(), [3, 1], [1, 2], [0, 1], "need R ≥ 4"),
        (L.LeastFactor(), [3, 3, 1], [0, 0, 5], [0, 2], "set of value 0"),
        (L.XOS(), [2, 1, 4, 1], [1, 1, 1, 2], [1, 3], "two values"),
        (L.XOS(), [1, 0], [1, 2], [1], "empty set"),
        (L.UnitDemand(), [1, 2], [1, -2], [1], "negative"),
        (L.UnitDemand(), [4, 3, 1, 2], [1, 3, 2, 2], [1, 2, 3], "worth less"),
        (L.Algorithm2(leaves=2), [7, 1, 6], [5, 2, 2], [0, 1, 2], "less than 1/2"),
        (L.MetaItems(trees=2), [7, 3, 5, 6], [3, 2, 2, 2], [0, 1, 2, 3], "up to 2 items"),
    ],
)
def test_contradictions_name_their_samples(learner, masks, values, samples, words):
    with pytest.raises(L.Contradiction, match=words) as caught:
        learner.fit(rows_of(masks, 3), values)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.samples, str(copy)) == (samples, str(caught.value))


def test_rounding_is_no_contradiction():
    rows, values = (
        [[1, 0, 0], [1, 0, 0], [0, 0, 0], [0, 1, 1], [0, 1, 0]],
        [0.3, 0.1 + 0.2, 1e-17, -1e-17, 1e-17],
    )
    screen(L.Sample.of(rows, values), "XOS")
    assert L.UnitDemand().fit(rows, values).predict(np.eye(3)).tolist() == [0.3, 0, 0]


def test_screening_matches_brute_force():
    rng, outcomes = random.Random(0), set()
    for _ in range(300):
        f = {s: rng.randint(s.bit_count(), s.bit_count() + 2) for s in rng.sample(range(1, 16), 5)}
        parts = {s: [1 << i for i in range(4) if s >> i & 1] for s in f}
        wrong = any(s & t == s and f[s] > f[t] for s in f for t in f)
        wrong |= any(f[s] > sum(f.get(i, math.inf) for i in parts[s]) for s in f)
        try:
            screen(L.Sample.of(rows_of(list(f), 4), list(f.values())), "XOS")
        except L.Contradiction as found:
            outcomes.add(found.reason)
            assert wrong
        else:
            assert not wrong
    assert len(outcomes) == 2


def test_comparisons_are_exact():
    root = SetFunction.from_formula("sqrt(size)", 2)
    close = Fraction(math.isqrt(2 * 10**80), 10**40)
    comparison = L.compare(
        root, [[1, 1], [1, 1], [1, 1], [1, 0], [0, 0]], [close, close + Fraction(1, 10**40), 2, -1, 0]
    )
    assert comparison.above.tolist() == [True, False, False, True, False]
    assert comparison.within(L.Factor(4, 4)).tolist() == [False, True, True, False, True]
    assert comparison.within(close).tolist() == [False, True, False, False, True]
    assert (comparison.worst(), comparison.spread()) == (L.Factor(2, 2), None)
    assert L.compare(root, [[1, 0], [1, 1]], [3, 2]).spread() == L.Factor(Fraction(9, 2), 2)
    assert L.compare(root, [[0, 0]], [1]).worst() is None
    signed = L.compare(SetFunction.from_term(certify.core.terms.linear([-1]), 1, root=2), [[1]], [0])
    assert signed.negative.all() and not signed.within(9).any()
    assert L.Factor(2, 2) < L.Factor(3, 3) <= L.Factor(9, 6)


def test_parameters_follow_scikit_learn():
    learner = L.make("XOS_trees", trees=2).fit([[1]], [1])
    assert type(learner)(**learner.get_params()).get_params() == learner.get_params()
    assert learner.set_params(trees=3).trees == 3
    with pytest.raises(InputError, match="not fitted"):
        learner.predict([[1]])


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: L.make("xoss"), 'Did you mean "xos"'),
        (lambda: L.make("xos-trees"), "needs a value for trees"),
        (lambda: L.make("xos", trees=1), "no parameter trees"),
        (lambda: L.XOS().set_params(slak=1), "slack"),
        (lambda: L.XOS(slack=0).fit([[1]], [1]), "slack must be above 0"),
        (lambda: L.XOS().fit([[2]], [1]), "neither 0 nor 1"),
        (lambda: L.XOS().fit([[1]], [1, 2]), "2 labels"),
        (lambda: L.XOS().fit([[1]], [math.nan]), "label 1"),
        (lambda: L.XOS().fit([[1]], [1], counts=[0.5]), "counts"),
        (lambda: L.XOS().sample_size(3, 0, 0.1), "epsilon"),
        (lambda: L.MetaItems(trees=1.5).fit([[1]], [1]), "whole number"),
        (lambda: L.LeastFactor().factor(3), "call fit"),
    ],
)
def test_bad_arguments(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt()


def test_too_many_features_are_refused_at_once():
    for learner in (L.XOSTrees(trees=2, degree=9), L.MetaItems(trees=10**9), L.LowDegree(degree=9)):
        with pytest.raises(TooLarge, match="limit"):
            learner.fit(np.ones((1, 500)), [1])
