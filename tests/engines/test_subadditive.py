from fractions import Fraction

import numpy as np
import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import TimeUp
from certify.core.sets import set_sizes
from certify.core.values import Table
from certify.engines import subadditive
from certify.engines.subadditive import worst_subadditive

EVERYTHING = 10**400


@pytest.fixture
def small_tree(monkeypatch):
    """Twelve items then reach the lanes, a leaf, the tree and the tasks, on two threads."""
    monkeypatch.setattr(subadditive, "TREE_ITEMS", 6)
    monkeypatch.setattr("certify.engines.threads.WORTH_THREADS_SECONDS", 0)


def largest_violation(table):
    cells, sets = table.numerators(3), np.arange(len(table))
    if table.n <= 6 or not cells.dtype.hasobject:
        largest = max(int((cells[a | sets] - cells).max()) - int(cells[a]) for a in sets)
    else:
        # For speed, floats pick out the pairs that could be the worst.
        rough = np.array([cell / table.integral().magnitude for cell in cells])
        gaps = rough[sets[:, None] | sets] - rough - rough[:, None]
        a, b = np.nonzero(gaps >= gaps.max() - 1e-9)
        largest = (cells[a | b] - cells[a] - cells[b]).max()
    return Fraction(largest, table.integral().denominator)


def violation(table, pair):
    return table.at(pair[0] | pair[1]) - table.at(pair[0]) - table.at(pair[1])


def check(values):
    table = Table.read(values)
    cells, sets = table.cells, np.arange(len(table))
    is_monotone = all((cells[sets | 1 << i] >= cells).all() for i in range(table.n))
    largest = largest_violation(table)
    for monotone in {False, is_monotone}:
        if largest <= 0:
            assert worst_subadditive(table, 0, monotone) is None
            continue
        for allowance in (EVERYTHING, largest):
            assert violation(table, worst_subadditive(table, allowance, monotone)) == largest
        for allowance in (0, largest * Fraction(999, 1000)):
            assert violation(table, worst_subadditive(table, allowance, monotone)) > allowance


def additive(weights):
    values = np.zeros(1, np.asarray(weights).dtype)
    for weight in weights:
        values = np.concatenate([values, values + weight])
    return values


def shapes(n, rng):
    linear = additive(rng.integers(0, 9, n))
    yield linear
    yield np.minimum(linear, linear[-1] // 2)
    yield np.maximum(linear, additive(rng.integers(0, 9, n)))
    yield linear**2 // 64
    yield rng.integers(20, 41, 1 << n)
    yield rng.integers(-50, 50, 1 << n)
    yield np.minimum(linear, linear[-1] - linear)


@pytest.mark.parametrize("n", [0, 1, 2, 3, 5, 6])
@pytest.mark.parametrize("scale", [1, 331, 2**40 + 12345, 3**70, Fraction(1, 7), 0.1, 1e-320])
def test_small_tables_and_near_misses(n, scale):
    rng = np.random.default_rng(n)
    for shape in shapes(n, rng):
        values = [int(value) * scale for value in shape]
        check(values)
        values[rng.integers(1 << n)] += min(scale, 1) * int(rng.choice([-1, 1]))
        check(values)


@pytest.mark.parametrize("bits", [7, 13, 14, 15, 26, 27, 28, 31, 40, 63, 64, 130])
def test_values_at_the_edge_of_a_width(bits):
    rng = np.random.default_rng(bits)
    for top in (2**bits - 1, 2**bits):
        for choices in ([top, -top], [top, 0], [top, top // 2, top - top // 2], [-top, 1 - top], [top, -1]):
            check([choices[k] for k in rng.integers(len(choices), size=32)])
        # One item in the tree carries all of the value, which strains the pruning bounds.
        for low in (0, -top):
            check([top if x >> 5 else low + (x == 7) for x in range(64)])


@pytest.mark.parametrize(("n", "scale"), [(11, 1), (10, 2**33 + 77), (10, 0.1)])
def test_larger_tables(n, scale, small_tree, monkeypatch):
    monkeypatch.setattr(subadditive, "TREE_ITEMS", n - 6)
    rng = np.random.default_rng(n)
    for shape in shapes(n, rng):
        values = shape * scale
        values[rng.integers(1 << n, size=2)] += min(scale, 1)
        check(values)


@pytest.mark.parametrize("unit", [10, 10**6 + 1, 10**25 + 1])
@pytest.mark.parametrize("overlapping", [False, True])
def test_a_single_violated_pair_is_found_wherever_it_lies(unit, overlapping, small_tree):
    n, rng = 14, np.random.default_rng(unit % 97)
    for _ in range(40):
        cases = rng.integers(4 if overlapping else 3, size=n)
        a, b = (int((cases >> side & 1) @ (1 << np.arange(n))) for side in (0, 1))
        if a | b in (a, b):
            continue
        cells = np.full(1 << n, 2 * unit, np.int64 if unit < 2**60 else object)
        cells[a], cells[b] = unit, unit
        assert worst_subadditive(Table(cells.copy()), 0, False) is None
        cells[a | b] += 1
        assert set(worst_subadditive(Table(cells), 0, False)) == {a, b}


@pytest.mark.parametrize("scale", [1, 10**9 + 7])
def test_a_single_violated_pair_of_a_monotone_table(scale, small_tree):
    n, rng = 14, np.random.default_rng(scale)
    sets = np.arange(1 << n)
    for _ in range(40):
        a, union = int(rng.integers(1 << n)), int(rng.integers(1 << n) | rng.integers(1 << n))
        a, b = a & union, union & ~a
        if not (a and b):
            continue
        cells = scale * np.where((sets & ~a == 0) | (sets & ~b == 0), 5, 10)
        assert worst_subadditive(Table(cells.copy()), 0, True) is None
        cells[sets & union == union] += 1
        assert set(worst_subadditive(Table(cells), 0, True)) == {a, b}


def test_the_largest_of_many_rising_violations_takes_few_steps():
    values = additive(1 << np.arange(14)) ** 2
    steps = []
    with reporting_to(lambda *_: steps.append(1)):
        pair = worst_subadditive(table := Table.read(values), EVERYTHING, True)
    assert violation(table, pair) == 2 * 2**13 * (2**13 - 1)
    assert len(steps) < 80


def test_the_answer_does_not_depend_on_the_threads(small_tree, monkeypatch):
    table = Table.read(np.random.default_rng(0).integers(999, 2003, 1 << 15))
    answers = set()
    for threads in "1", "2", "5":
        monkeypatch.setenv("CERTIFY_THREADS", threads)
        answers.add((worst_subadditive(table, 0, False), worst_subadditive(table, 99, False)))
    assert len(answers) == 1 and None not in answers.pop()


def test_a_full_size_table_and_the_time_limit():
    table = Table.read(np.array([0] + [4000] * 18 + [8000] * 2)[set_sizes(20)])
    assert worst_subadditive(table, 0, True) is None
    with pytest.raises(TimeUp), time_limit(1e-9):
        worst_subadditive(table, 0, True)
