import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from certify.core.budget import time_limit
from certify.core.errors import TimeUp
from certify.engines import correlations as engine
from certify.engines import lp, sandwich_search
from certify.engines.integers import largest_ratio, raised, times, totals
from certify.engines.sandwich import Conflict, Sandwich
from certify.verifier.inequalities import Inequality


def array(numbers):
    return np.array(numbers, np.int64 if max(map(abs, numbers)) < 2**63 else object)


@pytest.mark.parametrize("bits", [3, 31, 50, 62, 63, 200])
def test_integer_arithmetic_matches_python(bits):
    rng = random.Random(bits)
    for count in (1, 2, 7, 33):
        a = [rng.randrange(1 - 2**bits, 2**bits) for _ in range(count)]
        b = [rng.randrange(1, 2**bits) for _ in range(count)]
        rows = np.random.default_rng(bits).random((5, count)) < 0.8
        assert totals(rows, array(a)).tolist() == [
            sum(x for x, on in zip(a, r, strict=True) if on) for r in rows
        ]
        assert times(array(a), array(b)).tolist() == [x * y for x, y in zip(a, b, strict=True)]
        assert raised(array(a), 3).tolist() == [x**3 for x in a]
        assert largest_ratio(array(a), array(b)) == max(map(Fraction, a, b))


@pytest.mark.parametrize("histogram", [24, -1])
@pytest.mark.parametrize(("n", "degree"), [(0, 2), (1, 1), (2, 2), (5, 0), (5, 1), (6, 3), (6, 6), (4, 9)])
def test_correlations_match_the_definition(monkeypatch, histogram, n, degree):
    monkeypatch.setattr(engine, "MOST_HISTOGRAM_ITEMS", histogram)
    monkeypatch.setattr(engine, "_BLOCK", 1)
    rows, rng = np.random.default_rng(n).random((300, n)) < 0.5, random.Random(n)
    labels = [rng.randrange(-(2**100), 2**100) for _ in rows]
    sets = [list(s) for size in range(degree + 1) for s in combinations(range(n), size)]
    expected = [
        sum(-y if odd else y for y, odd in zip(labels, rows[:, s].sum(axis=1) % 2, strict=True)) for s in sets
    ]
    assert engine.correlations(rows, array(labels), degree).tolist() == expected


def whole_program(rows, lower, upper, floored, capped):
    columns = [np.flatnonzero(row).tolist() for row in rows]
    bounds = [Inequality(dict.fromkeys(columns[k], 1), -lower[k]) for k in floored if lower[k]]
    bounds += [Inequality({**dict.fromkeys(columns[k], -1), -1: upper[k]}) for k in capped if upper[k]]
    return lp.minimise({-1: 1}, bounds + [Inequality({j: 1}) for j in range(-1, rows.shape[1])]).value


def meets(rows, lower, upper, weights, t, strictly):
    sums = [sum(w for w, on in zip(weights.tolist(), row, strict=True) if on) for row in rows]
    room = [t * high - total for total, high in zip(sums, upper, strict=True) if high]
    return (
        min(weights.tolist()) >= 0
        and all(total >= low for total, low in zip(sums, lower, strict=True))
        and all(gap > 0 if strictly else gap >= 0 for gap in room)
    )


@pytest.mark.parametrize("digits", [1, 12, 40, 400])
@pytest.mark.parametrize("seed", range(8))
def test_the_threshold_is_exact(seed, digits):
    rng, m, n = random.Random(seed), 5 + 7 * seed, 2 + seed // 2
    rows = np.random.default_rng(seed).random((m, n)) < 0.4
    rows[np.arange(m), np.arange(m) % n] = True
    rows[1] = rows[0]
    levels = [rng.randint(1, 9) * 10 ** rng.randrange(digits) for _ in range(m)]
    lower = [x if k == 0 or rng.random() < 0.7 else 0 for k, x in enumerate(levels)]
    upper = [x if k == 1 or rng.random() < 0.7 else 0 for k, x in enumerate(levels)]
    least = whole_program(rows, lower, upper, range(m), range(m))

    def system():
        return Sandwich(rows, array(lower), array(upper))

    for slack in (0, Fraction(1, 100)):
        t, weights = system().least(slack)
        assert t == least and meets(rows, lower, upper, weights, t + slack, False)
    for ratio in (least + Fraction(1, 10**30), least * Fraction(101, 100), 50 * least):
        assert meets(rows, lower, upper, system().within(ratio), ratio, True)
    for ratio in (least, Fraction(least, 2)):
        conflict = system().within(ratio)
        assert len(conflict.floored + conflict.capped) <= n + 1
        assert whole_program(rows, lower, upper, conflict.floored, conflict.capped) == conflict.least >= ratio


@pytest.mark.parametrize("lie", [None, np.array([0.0, 0.0, 1e9]), np.array([1.0, 1.0, 0.0])])
def test_the_float_solver_decides_nothing(monkeypatch, lie):
    monkeypatch.setattr(sandwich_search.Search, "_solve", lambda self, highs: lie)
    rows, levels = np.array([[1, 0], [0, 1], [1, 1]], bool), [1, 100, 100]
    ratio = Fraction(1011, 1000)
    assert meets(
        rows, levels, levels, Sandwich(rows, array(levels), array(levels)).within(ratio), ratio, True
    )
    conflict = Sandwich(rows, array(levels), array(levels)).within(Fraction(101, 100))
    assert (sorted(conflict.floored), conflict.capped) == ([0, 1], [2])


def test_an_empty_row_cannot_have_a_lower_bound():
    rows = np.array([[1], [0]], bool)
    assert Sandwich(rows, array([1, 1]), array([1, 1])).within(9) == Conflict([1], [], None)


def test_few_bounds_reach_the_solver_and_time_is_kept():
    rng = np.random.default_rng(0)
    rows = rng.random((5000, 30)) < 0.3
    levels = (rows @ rng.integers(1, 50, (30, 4))).max(axis=1) ** 2
    search = sandwich_search.Search(rows, levels / levels.max(), levels / levels.max(), True)
    *_, (_, below, above) = search.rounds(search.guess())
    assert above / below == pytest.approx(search.value) and len(search.used) < 500
    with pytest.raises(TimeUp), time_limit(1e-9):
        Sandwich(rows, levels, levels).least()
