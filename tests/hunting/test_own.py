"""Users hunt their own conjectures and learners."""

import math
import time

import pytest
from hypothesis import assume
from hypothesis import strategies as st

import certify
from certify import InputError, hunting, learners, strategies

ONE_ITEM = certify.SetFunction.from_table([0, 1])


def test_a_verdict_is_a_conjecture():
    hunt = certify.hunt(lambda f: certify.check(f, "submodular"), over="xos")
    f = hunt.counterexample.case.function
    assert f.n == 3 and certify.check(f, "xos") and not certify.check(f, "submodular")


def test_a_true_inequality_reports_its_worst_ratio_and_no_proof():
    hunt = certify.hunt(lambda f: (f(f.items), 2 * sum(f({i}) for i in f.items)), over="xos", examples=60)
    assert (hunt.status, hunt.worst_ratio, hunt.to_json()["proof"]) == ("none-found", 0.5, False)
    assert hunt.examples == 60
    with pytest.raises(TypeError, match="found"):
        bool(hunt)


def test_the_search_is_steered_by_the_ratio():
    over = strategies.additive_functions(min_size=5, max_size=5, max_weight=99)

    totals = {True: [], False: []}

    def hunt(steered):
        def conjecture(f):
            totals[steered].append(f(f.items))
            return (f(f.items), 5 * 99) if steered else True

        certify.hunt(conjecture, over=over, examples=200)
        return sorted(totals[steered])[-20]

    assert hunt(steered=True) > hunt(steered=False)


def test_rounding_alone_refutes_nothing():
    hunt = certify.hunt(lambda f: (math.sqrt(f(f.items)) ** 2, f(f.items)), over="additive", examples=60)
    assert hunt.status == "none-found"


def test_a_round_replays_its_find():
    def small(f):
        return f(f.items) < 7

    first = certify.hunt(small, over="coverage", seed=3, round=4)
    assert first.replay == "certify.hunt(..., seed=3, round=4)"
    assert certify.hunt(small, over="coverage", seed=3, round=4).to_json() == first.to_json()


def test_a_hunt_that_tries_nothing_is_unknown():
    assert certify.hunt(lambda f: assume(False), over="additive", examples=5).status == "unknown"


def test_a_timeout_is_unknown():
    hunt = certify.hunt(lambda f: time.sleep(0.02) is None, over="xos", timeout=0.1)
    assert hunt.status == "unknown" and "time limit of 0.1 s" in str(hunt)


def test_a_timeout_while_shrinking_keeps_the_counterexample():
    def slow_once_false(f):
        return f.n < 3 or time.sleep(1.1) is not None

    hunt = certify.hunt(slow_once_false, over="xos", timeout=1)
    assert hunt.status == "fails" and hunt.to_json()["shrunk"] is False and "not fully shrunk" in str(hunt)


def test_an_error_in_the_conjecture_is_raised_with_its_case():
    with pytest.raises(ZeroDivisionError) as raised:
        certify.hunt(lambda f: 1 / f(f.items) > 0, over="additive")
    assert "f = (0, 0)" in raised.value.__notes__[0]


def test_a_function_without_a_table_is_shown():
    over = st.lists(st.integers(0, 9), min_size=100, max_size=100).map(lambda w: certify.families.xos([w]))
    hunt = certify.hunt(lambda f: f(f.items) < 0, over=over)
    assert hunt.found and "n = 100, f = {" in str(hunt)


@pytest.mark.parametrize(("chance", "status"), [(0.05, "none-found"), (0.9, "fails")])
def test_a_property_that_may_fail_with_a_float_delta(chance, status):
    cases = strategies.additive_functions(max_size=2).map(lambda f: hunting.Case(f, delta=0.1))
    coin = hunting.Property("coin", "", cases, lambda case, rng: hunting.Outcome(rng.random() > chance))
    assert certify.hunt(coin, examples=60).status == status


@pytest.mark.parametrize("delta", [-0.1, 1])
def test_delta_is_a_probability(delta):
    with pytest.raises(InputError, match="delta"):
        hunting.Case(ONE_ITEM, delta=delta)


def memorise(X, y, rng):
    seen = {
        frozenset(i + 1 for i, bit in enumerate(row) if bit): v for row, v in zip(X.tolist(), y, strict=True)
    }
    return lambda s: math.sqrt(seen.get(s, 0)) ** 2


@pytest.mark.parametrize(
    ("samples", "status"),
    [
        (lambda n, eps, delta: (2**n + math.log(1 / delta)) / eps, "none-found"),
        (1, "fails"),
    ],
)
def test_own_learner(samples, status):
    over = strategies.valuations(max_size=3)
    assert (
        certify.hunt(
            hunting.pmac(memorise, over=over, factor=lambda n: 1, samples=samples), examples=50
        ).status
        == status
    )


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (lambda f: None, {"over": "xos"}, "must return True"),
        (lambda f: True, {}, "over must say"),
        (lambda f: True, {"over": "convex"}, "no class"),
        (lambda f: True, {"over": st.integers()}, "must draw SetFunction objects, not int"),
        (lambda f: True, {"over": "xos", "jobs": 2}, "only a hunt by id"),
        (lambda f: True, {"over": "xos", "as_printed": True}, "as_printed"),
        ("bciw.thm-8", {"over": "xos"}, "over goes with"),
        (learners.XOS(), {}, "give the class XOS"),
        (
            hunting.pmac(lambda X, y, rng: None, over="xos", factor=1, samples=1),
            {},
            "must return a SetFunction",
        ),
        (hunting.Property("p", "", st.integers(), None), {}, "must draw Case objects"),
        (hunting.Property("p", "", st.just(hunting.Case(ONE_ITEM)), lambda *_: True), {}, "return Outcome"),
        (dict, {}, "no built-in learner"),
        (3, {"over": "xos"}, "expected a function"),
    ],
)
def test_bad_arguments(subject, options, message):
    with pytest.raises(InputError, match=message):
        certify.hunt(subject, **options)
