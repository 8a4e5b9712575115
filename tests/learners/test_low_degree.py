import random
from fractions import Fraction

import numpy as np
import pytest

from certify import InputError, SetFunction, fourier
from certify import learners as L
from certify.core.sets import rows_of
from tests import tables


def unit(values):
    return [Fraction(value, max(*values, 1)) for value in values]


def cube(n):
    return rows_of(np.arange(1 << n), n)


@pytest.mark.parametrize("degree", range(6))
def test_on_the_whole_cube_the_error_is_the_tail(degree):
    f = SetFunction.from_table(unit(tables.xos(random.Random(degree), 5)))
    learner = L.LowDegree(degree=degree).fit(cube(5), f.values())
    assert L.squared_error(learner.hypothesis_, cube(5), f.values()) == fourier.levels(f).tail(degree)


@pytest.mark.parametrize("n", [4, 150])
def test_coefficients_are_exact_sample_means(n):
    rng = np.random.default_rng(n)
    sets, labels, counts = rng.random((40, n)) < 0.5, rng.normal(size=40) ** 9, rng.integers(0, 4, 40)
    h = L.LowDegree(degree=2).fit(sets, labels, counts).hypothesis_
    for point in sets[:3]:
        # The parities of up to two items, summed over a pair of points at distance k.
        kernel = [1 + (n - 2 * k) + ((n - 2 * k) ** 2 - n) // 2 for k in (sets != point).sum(axis=1).tolist()]
        total = sum(Fraction(y) * c * k for y, c, k in zip(labels, counts.tolist(), kernel, strict=True))
        assert h.batch([point]).at(0) == total / int(counts.sum())


def test_juntas_keep_the_items_that_matter():
    cut = [(s >> 1 ^ s >> 4) & 1 for s in range(64)]
    learner = L.JuntaSubmodular(epsilon=0.5, size=2).fit(cube(6), cut)
    assert (learner.junta_, learner.hypothesis_.values()) == ([1, 4], cut)
    either = [int(s & 0b101 > 0) for s in range(64)]
    learner = L.JuntaXOS(epsilon=0.5).fit(cube(6), either)
    assert (learner.junta_, learner.hypothesis_.values()) == ([0, 2], either)


def test_thresholds_are_met_exactly():
    # With n = 1 the coefficient is −y/2. For XOS θ = 1/64; for submodular a = 1/12.
    for learner, least in (
        (L.JuntaXOS(epsilon=1), Fraction(3, 128)),
        (L.JuntaSubmodular(epsilon=1), Fraction(1, 8)),
    ):
        assert learner.fit(cube(1), [0, least]).junta_ == [0]
        assert learner.fit(cube(1), [0, least - Fraction(1, 10**30)]).junta_ == []


@pytest.mark.parametrize("name", ["junta-submodular", "junta-xos", "agnostic-submodular", "agnostic-xos"])
def test_the_stated_sample_size_reaches_the_error(name):
    learner, rng = L.make(name, epsilon=0.5), np.random.default_rng(0)
    for seed in range(5):
        values = unit(tables.coverage(random.Random(seed), 4))
        counts = rng.multinomial(learner.sample_size(4, 0.5, 0.1), [1 / 16] * 16)
        assert learner.fit(cube(4), values, counts).score(cube(4), values) > -0.5


def test_degrees_and_sizes():
    assert L.LowDegree(degree=2).sample_size(4, 0.1, "1/3") == 3 * 11 * 100
    assert L.AgnosticXOS(epsilon=0.1).top_degree(99) == 23
    assert L.AgnosticSubmodular(epsilon=0.5).top_degree(99) == 15
    for epsilon in (Fraction(k, 20) for k in range(1, 21)):
        least = next(d for d in range(99) if d * (d + 1) >= 10 / epsilon**2)
        assert L.JuntaXOS(epsilon=epsilon).top_degree(99) == least
    with pytest.raises(InputError, match="promises no less"):
        L.AgnosticXOS(epsilon=0.5).sample_size(4, 0.1, 0.1)


def test_only_agnostic_learners_take_noise():
    rows, labels = [[1], [1], [0], [0]], [0, 1, 0, 0]
    assert L.AgnosticXOS().fit(rows, labels).predict([[1], [0]]).tolist() == [0.5, 0]
    with pytest.raises(L.Contradiction, match="two values"):
        L.JuntaXOS().fit(rows, labels)
    with pytest.raises(L.Contradiction, match=r"sample 2.*Scale"):
        L.AgnosticXOS().fit(rows, [0, 2, 0, 0])
