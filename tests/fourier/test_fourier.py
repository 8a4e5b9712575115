import random
import subprocess
import sys
from fractions import Fraction as F
from itertools import permutations, product
from math import comb

import numpy as np
import pytest

from certify import SetFunction, fourier
from certify.core.errors import InputError, TooLarge
from certify.core.sets import members, subsets
from certify.core.values import Table
from certify.fourier import BySize

KINDS = {
    "small": lambda rng: rng.randint(-3, 3),
    "int8 edges": lambda rng: rng.choice([-127, 127]),
    "int64 edges": lambda rng: rng.choice([-1, 1]) * (2**63 - 1),
    "huge": lambda rng: rng.randint(-(10**30), 10**30),
    "fractions": lambda rng: F(rng.randint(-9, 9), rng.randint(8, 12)),
    "floats": lambda rng: rng.uniform(-1, 1) * 10.0 ** rng.randint(-9, 0),
}


def average(numbers):
    numbers = list(numbers)
    return F(sum(numbers), len(numbers))


def step(values, item):
    return [values[x | 1 << item] - values[x & ~(1 << item)] for x in range(len(values))]


def hockey_stick(k):
    return BySize.of([min(1, F(2 * size, k)) for size in range(k + 1)])


@pytest.fixture(params=[(kind, n) for kind in KINDS for n in (0, 1, 2, 4)], ids=str)
def drawn(request):
    kind, n = request.param
    rng = random.Random(n)
    return n, [KINDS[kind](rng) for _ in range(1 << n)]


@pytest.fixture
def table(drawn):
    return Table.read(drawn[1])


def test_transforms_and_levels_follow_their_definitions(table):
    f, sets = table.tolist(), range(len(table))
    hat = [average(f[x] * (-1) ** (x & s).bit_count() for x in sets) for s in sets]
    assert fourier.coefficients(table).tolist() == hat
    assert fourier.from_coefficients(fourier.coefficients(table)).tolist() == f
    dividends = [sum((-1) ** (s ^ t).bit_count() * f[t] for t in subsets(s)) for s in sets]
    assert fourier.moebius(table).tolist() == dividends
    assert fourier.from_moebius(fourier.moebius(table)).tolist() == f
    levels = fourier.levels(table)
    weights = [sum(hat[s] ** 2 for s in sets if s.bit_count() == j) for j in range(table.n + 1)]
    assert levels.weights == weights
    assert levels.tails == [sum(weights[d + 1 :]) for d in range(table.n + 1)]
    assert levels.squared_norm() == average(v * v for v in f)
    assert levels.tail(table.n + 3) == 0


def test_derivatives_and_norms_follow_their_definitions(table):
    f, n = table.tolist(), table.n
    assert fourier.mean(table) == average(f)
    assert fourier.sup_norm(table) == max(map(abs, f))
    assert fourier.distribution(table) == {abs(v): average(abs(w) == abs(v) for w in f) for v in f}
    cubes = (min(abs(v) ** 3, average(abs(w) >= abs(v) for w in f)) for v in f)
    assert fourier.threshold_norm_cubed(table) == max(cubes)
    for power in (1, 2, 3):
        assert fourier.moment(table, power) == average(abs(v) ** power for v in f)
        expected = [average(abs(F(v, 2)) ** power for v in step(f, i)) for i in range(n)]
        assert fourier.influences(table, power) == expected
    assert fourier.levels(table).total_influence() == sum(fourier.influences(table))
    for i in range(n):
        assert fourier.derivative(table, i).tolist() == step(f, i)
        for j in range(n):
            assert fourier.second_derivative(table, i, j).tolist() == step(step(f, i), j)


def test_energy_projection_and_noise_follow_their_definitions(table):
    f, n, sets = table.tolist(), table.n, range(len(table))
    for chosen in sets:
        pairs = permutations(members(chosen), 2)
        energy = sum(average(v * v for v in step(step(f, i), j)) for i, j in pairs)
        assert fourier.second_derivative_energy(table, chosen) == energy
        junta = [average(f[x & chosen | y & ~chosen] for y in sets) for x in sets]
        assert fourier.project(table, chosen).tolist() == junta
        assert (
            fourier.project(table, chosen, compact=True).tolist() == [junta[x] for x in subsets(chosen)][::-1]
        )
    for alpha in (0, F(1, 3), F(1, 2), 1):
        chances = [alpha ** y.bit_count() * (1 - alpha) ** (n - y.bit_count()) for y in sets]
        expected = average(sum(chances[y] * (f[x] - f[x ^ y]) ** 2 for y in sets) for x in sets)
        assert fourier.levels(table).noise_sensitivity(alpha) == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [0, 1, 2, 7])
def test_a_function_of_the_size_agrees_with_its_table(kind, n):
    rng = random.Random(n)
    f = BySize.of([KINDS[kind](rng) for _ in range(n + 1)])
    table = f.table()
    for transform in (fourier.coefficients, fourier.from_coefficients, fourier.moebius, fourier.from_moebius):
        assert transform(f).table().equals(transform(table))
    for measure in (fourier.mean, fourier.influences, fourier.distribution, fourier.threshold_norm_cubed):
        assert measure(f) == measure(table)
    assert fourier.levels(f).weights == fourier.levels(table).weights
    for chosen in (0, 0b1010011 % (1 << n), (1 << n) - 1):
        assert fourier.project(f, chosen).table().equals(fourier.project(table, chosen, compact=True))
        assert fourier.second_derivative_energy(f, chosen) == fourier.second_derivative_energy(table, chosen)
    for j in range(min(n, 2)):
        second, tabulated = fourier.second_derivative(f, 0, j), fourier.second_derivative(table, 0, j)
        assert fourier.distribution(second) == fourier.distribution(tabulated)
    sums = [sum(f.at(k) * fourier.krawtchouk(n, k, j) for k in range(n + 1)) for j in range(n + 1)]
    assert fourier.from_coefficients(f).tolist() == sums


@pytest.mark.parametrize(
    ("k", "weights", "energy"),
    [
        (4, "169/256 1/16 3/128 0 1/256", "3/2"),
        (6, "729/1024 1/24 15/1024 0 5/3072 0 1/1024", "5/4"),
        (8, "48841/65536 1/32 175/16384 0 35/32768 0 7/16384 0 25/65536", "35/32"),
    ],
)
def test_weights_of_the_hockey_stick(k, weights, energy):
    for f in (hockey_stick(k), hockey_stick(k).table()):
        assert fourier.levels(f).weights == [F(weight) for weight in weights.split()]
        assert fourier.second_derivative_energy(f) == F(energy)


def test_degrees_of_the_hockey_stick():
    expected = {4: [2, 4, 4, 4], 6: [2, 4, 6, 6], 8: [2, 2, 6, 8], 16: [1, 2, 4, 12], 32: [1, 2, 2, 8]}
    for k, degrees in expected.items():
        assert [fourier.levels(hockey_stick(k)).degree(e) for e in (0.1, 0.05, "1/50", F(1, 100))] == degrees
    assert fourier.levels(hockey_stick(5)).tail(2) == F(1, 1280)


@pytest.mark.parametrize("k", [9, 2000])
def test_closed_form_of_the_hockey_stick(k):
    hat, a = fourier.coefficients(hockey_stick(k)), (k - 1) // 2
    assert hat.at(1) == F(-1, 2 * k)
    assert not hat.cells[3::2].any()
    for j in range(2, k + 1, 2 * (k // 20 + 1)):
        b = j // 2 - 1
        assert hat.at(j) == F(
            (-1) ** (b + 1) * comb(a, b) * comb(2 * a, a), 2 * k * 4**a * comb(2 * a, 2 * b)
        )


@pytest.mark.parametrize(
    ("values", "ratio"),
    [
        ("0 1 1", "8/3"),
        ("0 1 1 1", "24/7"),
        ("0 1 1 3/2 3/2", "336/85"),
        ("0 1 1 3/2 3/2 15/8 15/8", "10760/2653"),
    ],
)
def test_energy_over_squared_norm(values, ratio):
    levels = fourier.levels(BySize.of(values.split()).table())
    assert F(levels.energy()) / levels.squared_norm() == F(ratio)


def test_threshold_norms_and_energy_of_small_functions():
    for values, cube in (([0, 1, 1], F(1, 2)), ([0, 1, 1, 1], F(1, 4)), ([0, 1, 0], 1)):
        assert fourier.threshold_norm_cubed(fourier.derivative(BySize.of(values).table(), 0)) == cube
    assert fourier.second_derivative_energy(BySize.of([0, "2/3", "2/3", 1])) == F(5, 3)


@pytest.mark.parametrize(("r", "weight"), [(2, "3/16"), (3, "7/64"), (4, "15/256")])
def test_the_hamming_code_has_all_its_weight_on_one_level(r, weight):
    syndromes = np.zeros(1, int)
    for position in range(1, 2**r):
        syndromes = np.concatenate([syndromes, syndromes ^ position])
    levels = fourier.levels(Table.read(syndromes != 0))
    assert levels.weights[2 ** (r - 1)] == levels.variance() == F(weight)
    assert (levels.degree(0), levels.degree_for_weight(weight)) == (2 ** (r - 1), 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda f: fourier.derivative(f, 2),
        lambda f: fourier.second_derivative(f, 0, -1),
        lambda f: fourier.project(f, 4),
        lambda f: fourier.second_derivative_energy(f, -1),
        lambda f: fourier.moment(f, 0),
        lambda f: fourier.influence(f, 0, 1.5),
        lambda f: fourier.levels(f).degree(-1),
        lambda f: fourier.levels(f).tail(-1),
        lambda f: fourier.levels(f).noise_sensitivity(2),
        lambda f: BySize.of([]),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call(Table.read([0, 1, 1, 1]))


def test_too_many_sizes_are_refused():
    with pytest.raises(TooLarge, match="10,000"):
        BySize.of([0] * 10_002)


def test_small_tables_need_no_heavy_library(monkeypatch):
    monkeypatch.delenv("CERTIFY_ENGINES", raising=False)
    script = (
        "import sys; from certify import fourier; from certify.core.values import Table;"
        "fourier.levels(Table.read(range(1 << 14))); print({'numba', 'flint'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "call",
    [
        lambda f: fourier.coefficients([0, 1]),
        lambda f: fourier.influences([0, 1]),
        lambda f: fourier.second_derivative([0, 1], 0, 0),
        lambda f: fourier.derivative(f, "a"),
        lambda f: fourier.project(f, {0}),
        lambda f: fourier.levels(f).tail(1.5),
        lambda f: fourier.levels(f).weight(0.5),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call):
    with pytest.raises(InputError):
        call(SetFunction.from_table([0, 1, 1, 1]))


def test_symmetry_and_the_steepest_step_against_their_definitions():
    for values in product((0, 3), repeat=8):
        f = SetFunction.from_table(values)
        assert fourier.is_symmetric(f) == (len({(x.bit_count(), v) for x, v in enumerate(values)}) == 4)
        steps = [abs(values[x] - values[x ^ bit]) for x in range(8) for bit in (1, 2, 4)]
        assert fourier.steepest_step(f) == max(steps)
    assert fourier.steepest_step(fourier.BySize.of([0, 2, -3])) == 5
