"""The constructions of "Learning Valuation Functions", against their definitions."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
from scipy.optimize import linprog

import certify
from certify import families
from certify.families.bciw import polynomial_sets
from certify.families.bciw_sketches import closest_linear


def rows(seed, n=5):
    rng = random.Random(seed)
    return [[rng.choice([0, 1, 2, Fraction(7, 2), 40]) for _ in range(n)] for _ in range(3)]


def power_of(sketch):
    return sketch.source.power.tabulate().tolist()


def test_the_xos_family_hides_its_choice():
    sets = polynomial_sets(5, 2)
    assert max(len(set(a) & set(b)) for a, b in combinations(sets, 2)) == 2
    f = certify.build("xos-lower-bound", q=5, d=2, members=[1, 125])
    assert [f(i + 1 for i in items) for items in sets] == [5] + [2] * 123 + [5]


@pytest.mark.parametrize("n", range(1, 6))
def test_the_goemans_trees_give_the_formula(n):
    for size in range(n + 1):
        for alpha in range(n + 2):
            for beta in range(n + 2):
                expected = [min(beta + (s >> size).bit_count(), s.bit_count(), alpha) for s in range(2**n)]
                for name in ("goemans", "goemans-trees"):
                    assert (
                        certify.build(name, n=n, alpha=alpha, beta=beta, hidden=range(1, size + 1)).values()
                        == expected
                    )


def test_random_balcan_harvey_families_are_refused_or_matroids():
    rng, built = random.Random(0), 0
    for _ in range(150):
        sets = [rng.sample(range(1, 9), rng.randint(2, 4)) for _ in range(rng.randint(1, 4))]
        try:
            f = certify.build(
                "balcan-harvey",
                sets=sets,
                b=rng.randint(1, 3),
                d=rng.randint(2, 5),
                tau=rng.randint(2, 3),
                items=8,
            )
        except certify.InputError:
            continue
        built += 1
        assert certify.check(certify.SetFunction.from_table(f.values()), "matroid-rank").status == "holds"
    assert 20 < built < 150


@pytest.mark.parametrize("seed", range(5))
def test_each_sketch_is_within_its_factor(seed):
    f = families.xos(rows(seed))
    for name, arguments, power, factor in (
        ("root-of-linear", {}, 2, 5),
        ("ellipsoid-sketch", {}, 2, 6),
        ("polynomial-sketch", {"degree": 3}, 3, 3),
    ):
        lower = power_of(certify.build(name, function=f, **arguments))
        assert all(h <= value**power <= factor * h for h, value in zip(lower, f.values(), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_the_closest_linear_function_agrees_with_a_float_solver(seed):
    f = families.xos(rows(seed))
    squares = [float(value) ** 2 for value in f.values()]
    sets = [[mask >> i & 1 for i in range(5)] for mask in range(32)]
    matrix = [[*row, -square] for row, square in zip(sets, squares, strict=True)]
    matrix += [[-x for x in row] + [0] for row in sets]
    best = linprog([0] * 5 + [1], matrix, [0] * 32 + [-square for square in squares]).fun
    assert float(closest_linear(f.table())[1]) == pytest.approx(best)


@pytest.mark.parametrize(
    ("name", "arguments", "complaint"),
    [
        ("xos-lower-bound", {"q": 4, "d": 1}, "prime"),
        ("xos-lower-bound", {"q": 3, "d": 3}, "d must be"),
        ("xos-lower-bound", {"q": 101, "d": 9}, "limits"),
        ("xos-lower-bound", {"q": 3, "d": 1, "members": [10]}, "members"),
        ("goemans", {"n": 3, "alpha": 1, "beta": 1, "hidden": [4]}, "hidden"),
        ("goemans-trees", {"n": 10**5, "alpha": 100, "beta": 1}, "leaves"),
        ("balcan-harvey", {"d": 4}, "g = 3"),
        ("root-of-linear", {"function": {"order": "bitmask", "values": [0, 0, 0, 1]}}, "no root"),
        ("root-of-linear", {"function": {"order": "bitmask", "values": [0, 1, 1, 0]}}, "no root"),
        ("root-of-linear", {"function": 3}, "SetFunction"),
        ("ellipsoid-sketch", {"function": {"order": "bitmask", "values": [0, 1, 1, 3]}}, "(?i)xos"),
        ("polynomial-sketch", {"function": {"family": "fano"}, "degree": 0}, "degree"),
    ],
)
def test_bad_arguments(name, arguments, complaint):
    with pytest.raises(certify.InputError, match=complaint):
        certify.build(name, **arguments)
