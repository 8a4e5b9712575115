"""An unlucky run refutes nothing, and a false probability is refuted."""

from fractions import Fraction
from itertools import product

import pytest

import certify
from certify import strategies
from certify.hunting import Case, Outcome, Property
from certify.hunting.confirming import FALSE_ALARM, MAX_RUNS, binomial_tail, confirm, level


def coin(chance, delta, seen=None):
    def trial(case, rng):
        drawn = rng.random()
        if seen is not None:
            seen.append(drawn)
        return Outcome(drawn >= chance, "the coin fell badly")

    return Property(
        "coin", "It rarely fails.", strategies.valuations().map(lambda f: Case(f, {}, delta)), trial
    )


@pytest.mark.parametrize("failures", range(7))
def test_the_tail_is_the_sum_over_outcomes(failures):
    delta = Fraction(2, 7)
    outcomes = [sum(runs) for runs in product([0, 1], repeat=6)]
    expected = sum(delta**k * (1 - delta) ** (6 - k) for k in outcomes if k >= failures)
    assert binomial_tail(6, failures, delta) == expected


def test_all_tries_together_stay_within_the_false_alarm_rate():
    spent = sum(MAX_RUNS * level(r, k) for r in range(1, 40) for k in range(1, 40))
    assert FALSE_ALARM * Fraction(9, 10) < spent < FALSE_ALARM


def test_a_later_try_needs_more_evidence():
    first, later = (confirm(lambda: True, Fraction(1, 10), 1, attempt) for attempt in (1, 1000))
    assert first.runs < later.runs and later.tail == Fraction(1, 10**later.runs)


def test_a_claim_that_fails_exactly_as_often_as_it_may_is_not_refuted():
    seen = []
    hunt = certify.hunt(coin(0.25, Fraction(1, 4), seen), examples=200)
    assert hunt.status == "none-found" and hunt.searched["coin"].unconfirmed > 10
    assert len(set(seen)) == len(seen), "a seed was used twice"


def test_a_claim_that_fails_more_often_is_refuted_and_shrinking_counts_as_tries():
    hunt = certify.hunt(coin(0.5, Fraction(1, 100)), seed=1)
    shown = hunt.counterexample.confirmation
    assert shown.tail == binomial_tail(shown.runs, shown.failures, Fraction(1, 100))
    assert shown.tail <= shown.level == level(1, shown.attempt)
    assert hunt.to_json()["confirmation"]["runs"] == shown.runs and "fresh runs failed" in str(hunt)


def test_each_confirmation_while_shrinking_is_a_new_try():
    def trial(case, rng):
        return Outcome(case.function.values()[-1] < 50)

    cases = strategies.additive_functions().map(lambda f: Case(f, {}, Fraction(1, 10)))
    found = certify.hunt(Property("large", "It is small.", cases, trial)).counterexample
    assert found.case.function.values()[-1] == 50 and found.confirmation.attempt > 1
