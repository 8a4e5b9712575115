import math
import random
from fractions import Fraction

import pytest

import certify
from certify import InputError, SetFunction
from certify.core import terms
from certify.core.errors import Undecided
from certify.verifier.claims.gap import CLASSES
from tests.definitions import TEXTBOOK
from tests.prover.searching import fits, verified
from tests.tables import seeded_tables

table = SetFunction.from_table


def one_then_two(n):
    return table([0, *[1] * (2**n - 2), 2])


@pytest.mark.parametrize(("n", "factor"), [(3, "4/3"), (4, "3/2"), (5, "8/5"), (10, "9/5")])
def test_the_xos_gap_of_one_then_two(n, factor):
    found = verified(certify.gap(one_then_two(n), "xos"))
    assert (found.details["factor"], found.factor, found.verified) == (factor, Fraction(factor), True)


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_against_a_plain_simplex(name, n):
    for values in (values for seed in range(3) for values in seeded_tables(seed, n)):
        found, upper = verified(certify.gap(table(values), name)), dict(enumerate(values))
        below = 10**100 if found.factor == math.inf else found.factor * (1 - Fraction(1, 10**100))
        if found.factor != 1:
            assert not fits(name, n, {s: Fraction(x) / below for s, x in upper.items()}, upper)
        if found.factor != math.inf:
            g = found.function.values()
            assert TEXTBOOK[name](g) and all(
                y <= x <= found.factor * y for x, y in zip(values, g, strict=True)
            )


@pytest.mark.parametrize("n", [5, 7])
def test_smaller_classes_have_larger_gaps(n):
    rng = random.Random(n)
    for top in (9, 10**12, 10**30):
        f = table([0, *(rng.randint(1, top) for _ in range(2**n - 1))])
        factors = [verified(certify.gap(f, name)).factor for name in CLASSES]
        assert factors == sorted(factors) and 1 < factors[0] < factors[-1] < math.inf


@pytest.mark.parametrize("name", CLASSES)
def test_rounding_alone_does_not_make_the_factor_infinite(name):
    f = table([1e-17, 0.1, 0.2, 0.1 + 0.2])
    found = verified(certify.gap(f, name))
    assert 1 <= found.factor < 1 + 1e-15 and "taken as 0" in found.explanation
    assert verified(certify.gap(f, name, tolerance=0)).factor == math.inf


def test_no_items():
    assert [verified(certify.gap(table([x]), name)).factor for x in (0, 1) for name in CLASSES] == [1] * 4 + [
        math.inf
    ] * 4


def test_against_an_approximant():
    rng = random.Random(0)
    for top in (3, 127, 2**31, 2**63 - 1, 10**40) * 6:
        f, h = ([0, *(Fraction(rng.randint(1, top), rng.choice([1, 1, 3])) for _ in range(7))] for _ in "fh")
        ratios = [x / y for x, y in zip(f[1:], h[1:], strict=True)]
        found = verified(certify.gap(table(f), against=table(h)))
        assert found.factor == max(ratios) / min(ratios)
        for key, extreme in (("above", max), ("below", min)):
            mask = sum(1 << item - 1 for item in found.details[key]["set"])
            assert ratios[mask - 1] == Fraction(found.details[key]["ratio"]) == extreme(ratios)


def test_zeros_against_an_approximant():
    assert verified(certify.gap(table([0, 0]), against=table([0, 0]))).factor == 1
    for f, h in (([0, 0, 1, 1], [0, 1, 1, 1]), ([0, 1, 1, 1], [0, 0, 1, 1])):
        found = verified(certify.gap(table(f), against=table(h)))
        assert (found.factor, found.details["set"]) == (math.inf, [1])
    assert verified(certify.gap(table([-1e-17, 0.5]), against=table([0, 1]))).factor == 1


def test_named_items_are_matched_by_name():
    def value(s):
        return sum({"a": 1, "b": 2, "c": 4}[item] for item in s)

    f = SetFunction.from_callable(value, items="abc")
    for order in ("abc", "bca", "cab", "bac"):
        assert verified(certify.gap(f, against=SetFunction.from_callable(value, items=order))).factor == 1


def test_roots_are_compared_exactly():
    def root(n, degree):
        return SetFunction.from_term(terms.count(range(n)), n, root=degree)

    assert verified(certify.gap(SetFunction.from_formula("size", 4), against=root(4, 2))).factor == 2
    found = verified(certify.gap(root(3, 2), against=root(3, 3)))
    assert (found.details["power"], found.details["factor_to_the_power"]) == (6, 3)
    assert found.factor == pytest.approx(3 ** (1 / 6))


def test_a_time_limit_gives_no_factor():
    found = certify.gap(one_then_two(8), "polymatroid", timeout=1e-6)
    assert (found.status, found.certificate) == ("unknown", None)
    with pytest.raises(Undecided):
        found.factor  # noqa: B018


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "one class"),
        ({"name": "xos", "against": table([0, 1])}, "one class"),
        ({"name": "oxs"}, "Choose from"),
        ({"name": "xos", "tolerance": -1}, "tolerance"),
        ({"name": "xos", "function": [0, 1]}, "expected a SetFunction"),
        ({"name": "polymatroid", "function": one_then_two(15)}, "up to 14 items"),
        ({"against": table([0, 1, 1, 1])}, "approximant has 2"),
        ({"against": table([0, 1], ["b"])}, "approximant has {b}"),
        ({"against": table([0, -1])}, "negative at"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(InputError, match=cause):
        certify.gap(**{"function": table([0, 1], ["a"])} | options)
