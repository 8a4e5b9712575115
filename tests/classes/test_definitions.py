"""Every class against its textbook definition, with and without the tuned engines."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest

import certify
from certify import SetFunction
from certify.verifier.definitions import DEFINITIONS, conditions_of, larger_classes
from tests import definitions
from tests.definitions import TEXTBOOK
from tests.tables import MAKERS, seeded_tables

LOCAL = [name for name in DEFINITIONS if DEFINITIONS[name].conditions]


def agrees(values, alone):
    f = SetFunction.from_table(values)
    expected = {name: "holds" if definition(values) else "fails" for name, definition in TEXTBOOK.items()}
    report = certify.classify(f, TEXTBOOK, verify=True)
    assert {name: verdict.status for name, verdict in report.items()} == expected, values
    if alone:
        assert {name: certify.check(f, name, verify=True).status for name in TEXTBOOK} == expected, values
    return report


def small_tables():
    return map(list, product(range(3), repeat=8))


@pytest.mark.slow
def test_every_table_on_three_items_with_values_up_to_two(engines):
    for values in small_tables():
        agrees(values, alone=True)


def test_the_published_counts_of_small_valuations():
    reports = [agrees(values, alone=False) for values in small_tables() if definitions.valuation(values)]
    assert len(reports) == 148
    assert sum(bool(report["gross-substitutes"]) for report in reports) == 34
    assert sum(bool(report["matroid-rank"]) for report in reports) == 15


@pytest.mark.parametrize("n", [0, 1, 2, 3, 4, 5, *(pytest.param(n, marks=pytest.mark.slow) for n in (6, 7))])
def test_random_tables_and_near_misses_in_every_width(n, engines):
    for seed in range(7 if n < 5 else 2):
        for values in seeded_tables(seed, n):
            for verdict in agrees(values, alone=True).values():
                if seed == 0:
                    certify.verify(json.loads(json.dumps(verdict.certificate)), expect=verdict.status)


@pytest.mark.parametrize("a", [0, Fraction(1, 2), Fraction(3, 2), 2, 7])
def test_self_bounding_with_other_factors(a, engines):
    for values in seeded_tables(1, 4):
        expected = definitions.self_bounding(values, a)
        f = SetFunction.from_table(values)
        assert bool(certify.check(f, "self-bounding", a=a, verify=True)) == expected
        report = certify.classify(f, TEXTBOOK, a=a, verify=True)
        assert (bool(report["self-bounding"]), bool(report["xos"])) == (expected, definitions.xos(values))


def test_each_inclusion_is_true_of_the_textbook_classes():
    seen = set()
    for values in (table for seed in range(7) for table in seeded_tables(seed, 4)):
        inside = {name for name, definition in TEXTBOOK.items() if definition(values)}
        seen |= inside
        assert all(larger_classes(name) & TEXTBOOK.keys() <= inside for name in inside)
    assert seen == set(TEXTBOOK)


def status_by_places(f, name, tolerance, a):
    requirements = [
        requirement
        for condition in conditions_of(name, a)
        for place in condition.places(f.n)
        for requirement in condition.requirements(f.n, place)
    ]
    for status, allowed in (("fails", tolerance), ("nearly", 0)):
        if any(all(one.is_broken(f, allowed) for one in alternatives) for alternatives in requirements):
            return status
    return "holds"


@pytest.mark.parametrize("seed", range(4))
def test_a_tolerance_is_applied_to_each_inequality_by_its_coefficients(seed, engines):
    rng, seen = random.Random(seed), set()
    for maker, n in product(MAKERS, (2, 3, 4)):
        spread = rng.choice([1, 2, 3])
        f = SetFunction.from_table(
            [value + Fraction(rng.randint(-spread, spread), 100) for value in maker(rng, n)]
        )
        a, tolerance = rng.choice([1, 1, Fraction(5, 2)]), Fraction(rng.choice([2, 3]), 200)
        for name in LOCAL:
            verdict = certify.check(f, name, tolerance=tolerance, a=a, verify=True)
            assert verdict.status == status_by_places(f, name, tolerance, a), (name, f.values())
            certify.verify(verdict.certificate, f)
            seen.add(verdict.status)
    assert seen == {"holds", "nearly", "fails"}


def test_rounding_a_member_never_makes_it_fail(engines):
    rng = random.Random(0)
    for maker in MAKERS:
        values = maker(rng, 5)
        report = certify.classify(
            SetFunction.from_table([value * 0.1 for value in values]), LOCAL, verify=True
        )
        for name in set(LOCAL) - {"matroid-rank"}:
            assert bool(report[name]) == TEXTBOOK[name](values), (name, values)
