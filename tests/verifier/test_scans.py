"""The conditions against the textbook, and each scan against its condition tried place by place."""

import random
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from certify import SetFunction
from certify.core.budget import reporting_to
from certify.core.errors import InputError, Rejected
from certify.verifier import conditions as c
from certify.verifier.definitions import DEFINITIONS, class_name, conditions_of, larger_classes
from certify.verifier.inequalities import Inequality, at_least, broken, violation_size
from certify.verifier.scans import coverage_weights, worst_place
from tests.definitions import TEXTBOOK
from tests.tables import MAKERS, seeded_tables, tabulate

CONDITIONS = [
    *dict.fromkeys(condition for known in DEFINITIONS.values() for condition in known.conditions),
    *(c.SelfBounding(a) for a in (0, Fraction(1, 3), Fraction(5, 2), 7)),
]
each_condition = pytest.mark.parametrize("condition", CONDITIONS, ids=repr)
table = SetFunction.from_table


def everywhere(condition, n):
    return [one for place in condition.places(n) for one in condition.requirements(n, place)]


def scanned(f, condition, tolerance=0):
    """The requirements at the place that the scan returns."""
    place = worst_place(f.table(), condition, tolerance)
    return [] if place is None else condition.requirements(f.n, place)


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if DEFINITIONS[name].conditions])
def test_the_conditions_give_the_textbook_class(name):
    for seed, n in product(range(2), range(5)):
        listed = [one for condition in conditions_of(name) for one in everywhere(condition, n)]
        for values in seeded_tables(seed, n):
            f, expected = table(values), TEXTBOOK[name](values)
            assert (broken(listed, f, 0) is None) == expected, values
            assert (not any(scanned(f, condition) for condition in conditions_of(name))) == expected, values


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        (c.Normalised(), 1),
        (c.Nonnegative(), 16),
        (c.Monotone(), 4 * 8),
        (c.Submodular(), comb(4, 2) * 4),
        (c.Triple(), 3 * comb(4, 3) * 2),
        (c.Subadditive(), comb(17, 2)),
        (c.SelfBounding(), 256),
        (c.CoverageWeight(), 15),
        (c.Sum(), 15),
    ],
    ids=repr,
)
def test_the_number_of_places_on_four_items(condition, count):
    places = list(condition.places(4))
    assert len(places) == len(set(places)) == count
    assert all(len(place) == condition.arity and max(place, default=0) < 16 for place in places)


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if DEFINITIONS[name].conditions])
def test_a_member_meets_each_condition_at_any_sets(name):
    tables = [[0, 1, 1, 1, 1, 2, 2, 2], *seeded_tables(0, 3)]
    members = [table(values) for values in tables if TEXTBOOK[name](values)]
    assert members
    for condition in conditions_of(name):
        for place in product(range(8), repeat=condition.arity):
            try:
                requirements = condition.requirements(3, place)
            except Rejected:
                assert place == (0,) or (place[0], *sorted(place[1:])) != (0, 1, 2, 4)
                continue
            assert not any(broken(requirements, f, 0) for f in members)


def test_whole_has_one_requirement_for_each_gap():
    gaps = c.Whole().requirements(2, (3,))
    inside = [k / 4 for k in range(-4, 13) if broken(gaps, table([0, 0, 0, Fraction(k, 4)]), 0)]
    assert inside == [0.25, 0.5, 0.75, 1.25, 1.5, 1.75]


def least_tolerance(requirements, f):
    """The least tolerance at which none is broken."""

    def needed(one):
        return -Fraction(one.slack(f)) / (sum(map(abs, one.terms.values())) or 1)

    return max([0, *(min(map(needed, alternatives)) for alternatives in requirements)])


@each_condition
def test_a_scan_finds_a_place_that_is_broken_up_to_the_last_tolerance(condition):
    rng, found = random.Random(0), 0
    for n in (1, 2, 3, 4):
        listed = everywhere(condition, n)
        for maker in MAKERS:
            values = [value + Fraction(rng.randint(-9, 9), 20) for value in maker(rng, n)]
            # These scans leave the inequalities whose terms cancel to the conditions before them.
            if condition.name in ("subadditive", "sum", "maximum"):
                values = [0, *map(abs, values[1:])]
            f = table(values)
            edge = least_tolerance(listed, f)
            assert bool(broken(scanned(f, condition, edge), f, 0)) == (edge > 0)
            if edge:
                found += 1
                for tolerance in (0, edge / 2, edge - Fraction(1, 10**6)):
                    assert broken(scanned(f, condition, tolerance), f, tolerance), values
                largest = max(violation_size(one, f) for one in listed)
                assert max(violation_size(one, f) for one in scanned(f, condition, edge)) == largest, values
    assert found > 5


@each_condition
def test_no_scan_wraps_around(condition):
    """Tables of extreme values, at each size where some multiple of them leaves int8."""
    rng, listed = random.Random(1), everywhere(condition, 3)
    for top in (1, 3, 7, 9, 12, 15, 17, 21, 25, 31, 32, 42, 43, 63, 64, 127):
        parity = [top * (-1) ** s.bit_count() for s in range(8)]
        mixed = ([rng.choice([top, top, -top, 0]) for _ in range(8)] for _ in range(5))
        for values in ([top] * 8, [-top] * 8, parity, [-value for value in parity], *mixed):
            f = table([Fraction(value, rng.choice([1, 1, 41, 127])) for value in values[:1]] + values[1:])
            for g in (f, table(values), table([Fraction(value, 61) for value in values])):
                assert bool(broken(scanned(g, condition), g, 0)) == bool(broken(listed, g, 0)), g.values()


@each_condition
def test_progress_rises_from_0_towards_1(condition):
    done = {}
    f = table(tabulate(5, lambda s: Fraction(s * s % 11, 2)))
    with reporting_to(lambda task, fraction: done.setdefault(task, []).append(fraction)):
        worst_place(f.table(), condition, 99)
    assert all(0 <= fraction < 1 for fractions in done.values() for fraction in fractions)
    if condition.name not in ("self-bounding", "coverage-weight"):
        (fractions,) = done.values()
        assert fractions == sorted(fractions)


@pytest.mark.parametrize(
    ("a", "b"), [(0b1_0000_0000_0110, 0b0_1000_0001_0010), (0b0_1000_0000_0101, 0b1_1100_0000_0010)]
)
def test_the_subadditive_scan_in_pieces(a, b):
    values = [3] * (1 << 13)
    values[a], values[b], values[a | b] = 2, 2, 5
    done = []
    with reporting_to(lambda _, fraction: done.append(fraction)):
        assert set(worst_place(table(values).table(), c.Subadditive(), 1)) == {a, b}
    assert done == pytest.approx([k / 9 for k in range(9)])


@pytest.mark.parametrize("point", [0, (1 << 14) - 1, 1 << 14, (1 << 15) - 1])
def test_the_self_bounding_scan_in_pieces(point):
    values = [100] * (1 << 15)
    values[point] = 108
    done = []
    with reporting_to(lambda _, fraction: done.append(fraction)):
        assert worst_place(table(values).table(), c.SelfBounding(), 0) == (point, (1 << 15) - 1)
    assert done[-1] == (point >> 14) / 2


@pytest.mark.parametrize(
    ("condition", "expected"),
    [(c.Submodular(), [k / 6 for k in range(6)]), (c.Sum(), [1 / 16, 1 / 8, 1 / 4, 1 / 2])],
)
def test_progress_is_the_share_of_places_scanned(condition, expected):
    done = []
    with reporting_to(lambda _, fraction: done.append(fraction)):
        worst_place(table([0] * 16).table(), condition, 0)
    assert done == expected


def test_coverage_weights():
    assert coverage_weights(table([0, 4, 5, 6]).table()).tolist() == [0, 1, 2, 3]


def test_a_long_inequality_is_summed_exactly():
    f = table(tabulate(10, lambda s: Fraction(s, 3)))
    long = Inequality({s: Fraction(1, 2) for s in range(1024)}, 5)
    assert long.slack(f) == 5 + Fraction(1023 * 1024, 12)
    untabulated = SetFunction.from_formula("size", 99)
    assert long.slack(untabulated) == 5 + 10 * 256


def test_terms_that_cancel_are_dropped():
    assert at_least([1, 2, 2], [1, 3]) == Inequality.of([(2, 2), (-1, 3)]) == Inequality({2: 2, 3: -1}, 0)


def test_a_violation_is_as_large_as_its_nearest_alternative():
    assert violation_size((at_least([0], [1]), at_least([0], [2])), table([0, 3, 5, 0])) == 3


def test_class_names():
    assert class_name(" Lien–Yan ") == class_name("lien yan") == "lien-yan"
    assert class_name("Fractionally_Subadditive") == "xos"
    with pytest.raises(InputError, match="submodular"):
        class_name("submodlar")


def test_the_factor_is_1_unless_given():
    assert conditions_of("self-bounding") == (c.SelfBounding(1),)
    assert "self-bounding" in larger_classes("additive") - larger_classes("additive", Fraction(99, 100))
