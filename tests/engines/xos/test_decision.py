from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from certify.core.errors import InputError
from certify.core.values import Table
from certify.engines import xos
from certify.engines.xos import decision
from tests.definitions import TEXTBOOK
from tests.engines.xos.tables import (
    assert_covers,
    exact_maximum,
    highs_best,
    maximum,
    proves_membership,
    rademacher,
    valuations,
)


def is_xos(f, tolerance=0):
    return proves_membership(f, xos.decide(Table.read(f), tolerance), tolerance)


def test_every_table_on_three_items(engines):
    for f in product(range(3), repeat=8):
        assert is_xos(f) == TEXTBOOK["xos"](f), f


def test_no_items(engines):
    assert xos.decide(Table.read([0])).tolist() == [[]]
    assert not is_xos([1])
    assert not is_xos([-1])
    assert is_xos([-1], 1)


def test_agrees_with_the_definition(engines):
    answers = [(is_xos(f), TEXTBOOK["xos"](f)) for f in valuations(1, 48, [3, 4, 5, 4, 5])]
    assert set(answers) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    "factor", [1, 50, 10**6, 10**13 + 1, 2**47 + 1, 2**54 + 1, 10**40 + 1, Fraction(1, 21)]
)
def test_every_width(engines, factor):
    answers = Counter()
    for f in valuations(2, 28):
        # Adding the size keeps a common factor from being divided out.
        answers[is_xos([value * factor + mask.bit_count() for mask, value in enumerate(f)])] += 1
        assert is_xos([value * factor for value in f]) == is_xos(f)
    assert answers[True] >= 14
    assert answers[False] >= 2


@pytest.mark.parametrize("value", [20, 10**4, 10**9, 10**15, 2**54, 2**59, 2**61, 10**30])
def test_one_unit_decides(engines, value):
    f = [0, *[2 * value] * 6, 3 * value]
    assert is_xos(f)
    assert not is_xos([*f[:-1], f[-1] + 1])


def test_the_tolerance_is_sharp(engines):
    # The pairs cover the triple with weights that total 3/2, so Σ|c| = 5/2.
    for unit in (1, Fraction(1, 3), 10**30 + 1, 0.125):
        f = [0 * unit, *[2000 * unit] * 6, 3005 * unit]
        assert is_xos(f, 2 * Fraction(unit))
        assert not is_xos(f, (2 - Fraction(1, 10**25)) * Fraction(unit))


def test_the_search_goes_past_a_violation_that_the_tolerance_explains(engines):
    slight, grave = [0, *[200] * 6, 301], [0, *[200] * 6, 320]
    for low, high in ((slight, grave), (grave, slight)):
        assert not is_xos([a + b for b in high for a in low], 1)
    assert is_xos([a + b for b in slight for a in slight], 1)


@pytest.mark.parametrize("floats", [False, True])
def test_noisy_tables_need_not_be_monotone(engines, floats):
    random, answers = np.random.default_rng(3), Counter()
    for f in valuations(3, 42):
        noise = random.uniform(-2, 2, len(f)) if floats else random.integers(-2, 3, len(f))
        noisy = (4 * np.array(f) + noise).tolist()
        for tolerance in (0, Fraction(4, 3), 2):
            answers[tolerance, is_xos(noisy, tolerance)] += 1
        assert is_xos(noisy, 2) or not is_xos(f)
    assert answers[Fraction(4, 3), True] and answers[Fraction(4, 3), False]


def test_a_slow_descent_is_found_though_each_step_is_tolerated(engines):
    f = [0, *(20 - mask.bit_count() for mask in range(1, 32))]
    assert not is_xos(f, Fraction(19, 10))
    assert is_xos(f, 2)


@pytest.mark.parametrize("size", [1.0, 1e-310, 1e300])
@pytest.mark.parametrize("n", [3, 7])
def test_rounded_maxima(engines, size, n):
    f = maximum(np.random.default_rng(n).random((9, n)) * size)
    tolerance = Table.read(f).tolerance
    assert is_xos(f.tolist(), tolerance)
    f[-1] *= 3
    assert not is_xos(f.tolist(), tolerance)


def test_large_floats_are_refuted_exactly_without_becoming_integers():
    f = maximum(np.random.default_rng(4).random((9, 14)))
    table = Table.read(f)
    assert not proves_membership(f, xos.decide(table, monotone=True))
    assert "_scaled_floats" not in vars(table)


def test_a_small_violation_is_found_before_any_clause(monkeypatch):
    f = maximum(np.random.default_rng(5).integers(1, 50, (5, 14)))
    f[[1 << 4, 1 << 9]] = 0
    monkeypatch.setenv("CERTIFY_ENGINES", "always")
    monkeypatch.delattr(decision.Search, "solve_all")
    cover = xos.decide(Table.read(f), monotone=True)
    assert cover.target.bit_count() == 2
    assert not proves_membership(f.tolist(), cover)


def test_exact_clauses_of_a_polymatroid(engines):
    f = [min(mask.bit_count(), 3) for mask in range(64)]
    assert exact_maximum(xos.exact_clauses(Table.read(f))) == f
    assert xos.exact_clauses(Table.read([0, 0])) == [[0]]
    with pytest.raises(InputError, match="not XOS"):
        xos.exact_clauses(Table.read([0, 1, 1, 3]))


def test_the_same_table_gives_the_same_clauses(engines):
    f = rademacher(np.random.default_rng(6), 7)
    assert xos.exact_clauses(Table.read(f)) == xos.exact_clauses(Table.read(f))


def test_best_clause_matches_highs_and_its_own_dual():
    random = np.random.default_rng(7)
    for f in valuations(7, 42):
        f = [value**2 + 1 for value in f]
        for target in (0, len(f) - 1, int(random.integers(len(f)))):
            value, weights, cover = xos.best_clause(Table.read([Fraction(v, 7) for v in f]), target)
            assert float(7 * value) == pytest.approx(highs_best(f, target))
            reached = exact_maximum([weights])
            assert reached[target] == value == cover.cost(lambda mask, f=f: Fraction(f[mask], 7))
            assert all(7 * a <= b for a, b in zip(reached, f, strict=True))
            assert_covers(cover)


@pytest.mark.parametrize(("f", "target"), [([0, 1], 2), ([0, 1], -1), ([-1, 1], 1)])
def test_best_clause_refuses(f, target):
    with pytest.raises(InputError):
        xos.best_clause(Table.read(f), target)


@pytest.mark.parametrize(("n", "gap"), [(2, "1"), (3, "4/3"), (4, "3/2"), (5, "8/5")])
def test_the_gap_of_the_extremal_subadditive_function(engines, n, gap):
    assert xos.widest_gap(Table.read([0, *[1] * (2**n - 2), 2]))[0] == Fraction(gap)


def test_widest_gap_is_the_worst_over_all_sets(engines):
    for f in valuations(8, 20, [3, 4, 5]):
        f = [value**2 + mask.bit_count() for mask, value in enumerate(f)]
        table = Table.read(f)
        factor, cover, clauses = xos.widest_gap(table)
        assert factor == max(Fraction(f[t]) / xos.best_clause(table, t)[0] for t in range(1, len(f)))
        assert all(
            g <= value <= factor * g for g, value in zip(exact_maximum(clauses.tolist()), f, strict=True)
        )
        assert factor == (Fraction(f[cover.target]) / cover.cost(table.at) if cover else 1)
    with pytest.raises(InputError, match="any factor"):
        xos.widest_gap(Table.read([0, 0, 0, 1]))
