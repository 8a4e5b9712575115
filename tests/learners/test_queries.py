"""The learners that ask for values or quote prices."""

import random
from fractions import Fraction

import numpy as np
import pytest

from certify import InputError, SetFunction, families
from certify import learners as L
from certify.core.sets import rows_of
from tests import tables


def holds_everywhere(learner, f):
    h, factor = learner.hypothesis_, learner.factor(f.n)
    powers = getattr(h.source, "power", h.source).tabulate().tolist()
    return all(x <= y**factor.root <= factor.power * x for x, y in zip(powers, f.values(), strict=True))


@pytest.mark.parametrize("kind", L.KINDS)
@pytest.mark.parametrize("name", ["singletons", "price-doubling", "price-search"])
def test_single_items_give_the_factor_everywhere(name, kind):
    rng = random.Random(kind)
    for bound in (1, 2, 3) * 4:
        trees, leaves = (bound, 5) if kind.endswith("trees") else (6, bound)
        chosen = [rng.sample(range(5), leaves) for _ in range(trees)]
        f = getattr(families, kind[:3])([[rng.randint(0, 13) * (i in c) for i in range(5)] for c in chosen])
        highest = {} if name == "singletons" else {"highest": max(f.at(1 << i) for i in range(5))}
        oracle = L.PriceOracle(f) if highest else L.ValueOracle(f)
        learner = L.make(name, kind=kind, bound=bound, **highest).fit(oracle)
        assert holds_everywhere(learner, f)
        assert 0 < oracle.queries <= learner.query_bound(5)


def test_price_lists():
    def estimate(kind, highest, value, **more):
        learner = kind(kind="oxs-trees", bound=1, highest=highest, **more)
        return learner.fit(L.PriceOracle(SetFunction.from_table([0, value]))).hypothesis_.at(1)

    for highest in range(18):
        for value in range(highest + 1):
            assert estimate(L.PriceSearch, highest, value) == value
            assert value / 2 <= estimate(L.PriceDoubling, highest, value) <= value
    assert estimate(L.PriceDoubling, 6, 5, as_printed=True) == 2
    assert estimate(L.PriceDoubling, 3, 1, as_printed="halvings") == 0


@pytest.mark.parametrize(
    ("kind", "make"), [("xos", tables.xos), ("xos", tables.coverage), ("matroid-rank", tables.matroid)]
)
def test_the_ellipsoid_gives_its_factor(kind, make):
    rng = random.Random(0)
    for n in [*range(8), 6, 6]:
        f = SetFunction.from_table(make(rng, n))
        learner = L.Ellipsoid(kind=kind).fit(oracle := L.ValueOracle(f))
        assert holds_everywhere(learner, f) and oracle.queries <= learner.query_bound(n)


def test_the_ellipsoid_learns_a_large_matroid():
    f = families.partition_matroid([range(1, 11), range(11, 41), range(41, 101)], [10, 1, 7])
    learner = L.Ellipsoid(kind="matroid-rank").fit(oracle := L.ValueOracle(f))
    sets = np.vstack([np.tri(100), np.tri(100).T, np.eye(100)])
    assert learner.score(sets, f.batch(sets)) == 1 and oracle.queries < 200_000


@pytest.mark.parametrize(
    "learner",
    [
        L.Prices(highest=24),
        L.Prices(highest=24, eta=0.2),
        L.MixedPricing(highest=24),
        L.MixedPricing(highest=24, rho=0.1, rule=lambda row: row.sum() / 2),
    ],
)
def test_enough_offers_give_the_factor(learner):
    rng = random.Random(2)
    for n in (1, 2, 3, 4, 5, 5):
        f = SetFunction.from_table(tables.xos(rng, n))
        learner.fit(rows_of(np.arange(1 << n), n), L.PriceOracle(f), counts=[5000] * (1 << n))
        assert holds_everywhere(learner, f)
    assert float(L.Prices(highest=9, eta=0.5).factor(4)) <= 1.5 * 2


def test_each_draw_gets_one_quote():
    oracle = L.PriceOracle(families.additive([1] * 100))
    sets = np.random.default_rng(0).random((400, 100)) < 0.3
    first = L.Prices(highest=100, seed=5).fit(sets, oracle).predict(sets)
    assert oracle.queries == 400
    assert (first == L.Prices(highest=100, seed=5).fit(sets, oracle).predict(sets)).all()
    assert L.Prices(highest=1).sample_size(10, 0.6, 0.3) == 11053
    assert L.MixedPricing(highest=1, rho=0.5).sample_size(10, 1, 0.3) == L.printed_sample_size(
        10, "1/12", 0.1
    )


def test_a_price_oracle_tells_no_values():
    oracle = L.PriceOracle(SetFunction.from_table([0, 1]))
    assert {name for name in dir(oracle) if name[0] != "_"} == {"buys", "buys_each", "ground", "n", "queries"}
    with pytest.raises(InputError, match="ValueOracle"):
        L.Singletons(kind="oxs-trees", bound=1).fit(oracle)


@pytest.mark.parametrize(
    ("learner", "values", "words"),
    [
        (L.Ellipsoid(), [0, 1, 1, 3], r"f\(\{1,2\}\) = 3 is above"),
        (L.Ellipsoid(), [1, 1, 1, 1], "contradicts"),
        (L.Ellipsoid(), [0, -1, 1, 1], "contradicts"),
        (L.Ellipsoid(kind="matroid-rank"), [0, 1, 1, 3], "gains 2"),
        (L.Ellipsoid(kind="oxs"), [0, 1, 1, 1], "no kind"),
        (L.Singletons(kind="oxs-trees", bound=1), [0, -1, 1, 1], "negative"),
        (L.Prices(highest=2), [0, 9, 9, 9], "higher price"),
        (L.Prices(highest=50), [0, 1, 1, 50], "need R"),
        (L.Prices(highest=2), [0, 0, 0, 2], "value 0"),
        (L.Prices(highest=2), [1, 1, 1, 1], "empty set"),
        (L.Prices(highest=2), [0, 1, 1, Fraction(3, 2)], "whole numbers"),
        (L.Prices(highest=10**9, eta="1e-6"), [0, 1, 1, 1], "grid"),
    ],
)
def test_targets_outside_the_model(learner, values, words):
    f = SetFunction.from_table(values)
    with pytest.raises(InputError, match=words):
        if learner.model == "offers":
            learner.fit(rows_of(np.arange(4), 2), L.PriceOracle(f), counts=[999] * 4)
        else:
            learner.fit(L.ValueOracle(f))
