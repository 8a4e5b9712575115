"""Columns, enclosures and steps against plain fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify import Undecided
from certify.catalogue import Column, at_most, below, ceiling, equal, larger, log, log2, select, smaller, sqrt
from certify.catalogue.steps import merged

EDGES = [sign * (2**bits + off) for sign in (1, -1) for bits in (7, 31, 62, 63) for off in (-1, 0)]
numbers = st.one_of(st.integers(-5, 5), st.sampled_from(EDGES), st.fractions(-3, 3, max_denominator=7))
pairs = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=5)


@given(pairs)
def test_columns_agree_with_fractions(rows):
    xs, ys = map(list, zip(*rows, strict=True))
    x, y = Column.of(xs), Column.of(ys)
    assert (x * y - abs(x) ** 3 + y / 3).tolist() == [a * b - abs(a) ** 3 + Fraction(b, 3) for a, b in rows]
    assert larger(x, y).tolist() == select(x > y, x, y).tolist() == list(map(max, rows))
    assert smaller(x, ys[0]).tolist() == [min(a, ys[0]) for a in xs]
    assert (x.sum(), x.max()) == (sum(xs), max(xs))
    sums = [sum(a for i, a in enumerate(xs) if mask >> i & 1) for mask in range(1 << len(xs))]
    assert Column.over_sets(xs).tolist() == sums


@given(pairs)
def test_a_step_holds_exactly_when_every_place_does(rows):
    xs, ys = map(list, zip(*rows, strict=True))
    for step, truth in (
        (at_most, lambda a, b: a <= b),
        (below, lambda a, b: a < b),
        (equal, lambda a, b: a == b),
    ):
        (one_by_one,) = merged(step("", a, b) for a, b in rows)
        assert step("", xs, ys).holds == one_by_one.holds == all(truth(a, b) for a, b in rows)


@given(st.lists(st.tuples(st.integers(0, 2**70), st.integers(1, 2**70)), min_size=1, max_size=6))
def test_the_tightest_place_has_the_largest_ratio(rows):
    step = at_most("", [a for a, _ in rows], [a + b for a, b in rows])
    assert step.ratio == max(Fraction(a, a + b) for a, b in rows)


def test_floats_never_enter_a_column():
    with pytest.raises(TypeError):
        Column.of(np.array([0.5]))


def test_enclosures_decide_what_floats_cannot():
    assert not at_most("", sqrt(10**100 + 1), 10**50).holds
    assert below("", log(1 + Fraction(1, 10**90)), Fraction(1, 10**90)).holds
    assert (sqrt(Fraction(9, 4)), log2(Fraction(1, 8)), log(1), ceiling(log2(1025))) == (1.5, -3, 0, 11)


def test_an_irrational_tie_is_undecided():
    with pytest.raises(Undecided):
        at_most("", sqrt(2) * sqrt(2), 2)
