"""On the family of bciw.thm-1-lower, a factor below q/d costs every learner an error of (1 − m/k)/2."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from certify import learners as L
from certify.families.bciw import polynomial_sets, xos_lower_bound

LEARNERS = [
    L.XOS(),
    L.Subadditive(),
    L.XOSTrees(trees=125),
    L.LeastFactor(),
    L.Algorithm2(leaves=5),
    L.MetaItems(trees=5),
]


def family(q, d):
    rows = np.zeros((q ** (d + 1), q * q), bool)
    np.put_along_axis(rows, np.array(polynomial_sets(q, d)), True, axis=1)
    return rows


def error(hypothesis, rows, values, factor):
    return Fraction(int((~L.compare(hypothesis, rows, values).within(factor)).sum()), len(rows))


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.name)
def test_the_exact_average_over_all_subfamilies(learner):
    rows, seen, factor = family(3, 1), [0, 4, 5], Fraction(299, 100)
    hypotheses, total = {}, 0
    for values in all_targets():
        labels = tuple(values[seen])
        if labels not in hypotheses:
            hypotheses[labels] = learner.fit(rows[seen], labels).hypothesis_
        total += error(hypotheses[labels], rows, values, factor)
    assert total / 512 >= (1 - Fraction(3, 9)) / 2


@cache
def all_targets():
    rows = family(3, 1)
    subfamilies = (members for size in range(10) for members in combinations(range(1, 10), size))
    return [xos_lower_bound(3, 1, members).batch(rows).cells for members in subfamilies]


@pytest.mark.parametrize(("q", "d", "m"), [(5, 1, 5), (5, 2, 20)])
@pytest.mark.parametrize("learner", LEARNERS[:5], ids=lambda learner: learner.name)
def test_the_measured_error_on_random_subfamilies(learner, q, d, m):
    rows, rng, trials = family(q, d), np.random.default_rng(0), 12
    errors = []
    for seed in range(trials):
        values, seen = xos_lower_bound(q, d, seed=seed).batch(rows).cells, rng.integers(0, len(rows), m)
        hypothesis = learner.fit(rows[seen], values[seen]).hypothesis_
        errors.append(error(hypothesis, rows, values, Fraction(q, d) - Fraction(1, 100)))
    # The unseen labels are fair coins; this is three standard deviations of their mean.
    assert sum(errors) / trials >= (1 - m / len(rows)) / 2 - 1.5 / math.sqrt(trials * len(rows))


def test_the_bound_needs_the_factor_to_be_below_q_over_d():
    rows, values = family(5, 2), xos_lower_bound(5, 2).batch(family(5, 2))
    constant = L.UnitDemand().fit(rows, [2] * len(rows)).hypothesis_
    assert (
        error(constant, rows, values, Fraction(5, 2)) == 0 < error(constant, rows, values, Fraction(249, 100))
    )
