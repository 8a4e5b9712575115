import random
from fractions import Fraction

import pytest

import certify
from certify import InputError
from certify.core.sets import mask_of, members
from certify.verifier.claims.gap import CLASSES
from certify.verifier.definitions import DEFINITIONS
from tests import tables as makers
from tests.prover.searching import SMALL_TEXTBOOK, fits, tables, verified


def extended(given, classes, n, **options):
    partial = {tuple(i + 1 for i in members(mask)): value for mask, value in given.items()}
    return verified(certify.extend(partial, classes, items=range(1, n + 1), **options))


def conflict_of(found):
    return {mask_of(i - 1 for i in x["set"]): Fraction(x["value"]) for x in found.details["conflict"]}


def agrees(values, given):
    return all(values[mask] == value for mask, value in given.items())


@pytest.mark.parametrize("name", DEFINITIONS)
def test_against_every_small_table(name):
    rng, statuses = random.Random(name), set()
    for _ in range(20):
        near = rng.choice(tables(name, 3, 2))
        given = {
            s: near[s] + rng.choice([0, 0, 0, 0, 1, -1, 3]) for s in rng.sample(range(8), rng.randint(1, 8))
        }
        found = extended(given, name, 3)
        statuses.add(found.status)
        if found:
            assert SMALL_TEXTBOOK[name](found.function.values()) and agrees(found.function.values(), given)
            continue
        conflict = conflict_of(found)
        assert conflict.items() <= given.items() and found.details["irreducible"]
        assert not any(agrees(f, conflict) for f in tables(name, 3, 2))
        for dropped in conflict if len(conflict) > 1 else ():
            assert extended({s: x for s, x in conflict.items() if s != dropped}, name, 3)
    assert statuses == {"holds", "fails"}


@pytest.mark.parametrize("name", CLASSES)
def test_against_a_plain_simplex(name):
    rng = random.Random(name)
    for values in (values for seed in range(3) for values in makers.seeded_tables(seed, 3)):
        given = {s: values[s] for s in rng.sample(range(8), rng.randint(1, 7))}
        assert bool(extended(given, name, 3)) == fits(name, 3, given, given)


@pytest.mark.slow
def test_intersections():
    rng, statuses = random.Random(0), set()
    for _ in range(120):
        names = rng.sample(list(DEFINITIONS), rng.choice([2, 2, 3]))
        inside = sorted(set.intersection(*(set(tables(name, 3, 2)) for name in names)))
        near = rng.choice(inside)
        given = {s: near[s] + rng.choice([0, 0, 0, 1, -1]) for s in rng.sample(range(8), rng.randint(1, 6))}
        found = extended(given, names, 3)
        statuses.add(found.status)
        if found:
            values = found.function.values()
            assert agrees(values, given) and all(SMALL_TEXTBOOK[name](values) for name in names)
        else:
            assert not any(agrees(f, given) for f in inside)
    assert statuses == {"holds", "fails"}


@pytest.mark.parametrize(
    ("name", "maker", "n"),
    [
        ("xos", makers.xos, 10),
        ("additive", makers.additive, 12),
        ("coverage", makers.coverage, 7),
        ("polymatroid", makers.budget, 8),
        ("valuation", makers.stepped, 12),
        ("subadditive valuation", makers.stepped, 6),
        ("self-bounding valuation", makers.xos, 6),
        ("gross-substitutes valuation", makers.matroid, 5),
    ],
)
def test_holes_in_a_member_are_filled_and_a_planted_conflict_is_found(name, maker, n):
    rng = random.Random(name)
    values, full = maker(rng, n), 2**n - 1
    given = {s: values[s] for s in rng.sample(range(full), min(full // 2, 80))}
    assert agrees(extended(given, name.split(), n).function.values(), given)
    assert full in conflict_of(extended(given | {full: max(given.values()) - 1}, name.split(), n))


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_tolerance_moves_values_no_further_than_it_says(name):
    rng = random.Random(name)
    for _ in range(6):
        near, tolerance = rng.choice(tables(name, 3, 2)), Fraction(1, 10)
        given = {s: near[s] + rng.choice([-1, 1]) * tolerance for s in rng.sample(range(8), 7)}
        found = extended(given, name, 3, tolerance=tolerance)
        values = found.function.values()
        assert SMALL_TEXTBOOK[name](values) and all(abs(values[s] - x) <= tolerance for s, x in given.items())
        assert (found.status == "holds") == bool(extended(given, name, 3))


def test_rounded_values_get_the_default_tolerance():
    given = {1: 0.1, 2: 0.2, 3: 0.3}
    assert [extended(given, "additive", 3, tolerance=t).status for t in (None, 0)] == ["nearly", "fails"]
    assert extended(given | {3: 0.3001}, "additive", 3).status == "fails"


def test_a_conflict_that_no_linear_axiom_shows():
    found = extended({1: 1, 2: 1, 3: 2, 7: 2}, "unit-demand", 3)
    assert (found.status, found.basis, sorted(conflict_of(found))) == ("fails", "solver", [1, 2, 3])


def test_a_time_limit_gives_unknown():
    assert certify.extend({(1,): 1}, "polymatroid", items=range(1, 9), timeout=1e-6).status == "unknown"


@pytest.mark.parametrize(
    "arguments",
    [
        ({(1,): 1}, []),
        ({(1,): "x"}, "xos"),
        ({tuple(range(1, 22)): 1}, "xos"),
        ({(1, 2): 1, (2, 1): 2}, "xos"),
        ([0, 1], "xos"),
        (7, "xos"),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        certify.extend(*arguments)
