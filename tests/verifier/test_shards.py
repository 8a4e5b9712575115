"""Scans by subcubes, with the limits lowered so that small terms need them."""

from itertools import product

import pytest

from certify import SetFunction
from certify.core import limits, terms
from certify.core.budget import reporting_to
from certify.core.errors import TooLarge
from certify.verifier import conditions as c
from certify.verifier import shards
from certify.verifier.inequalities import broken
from tests.tables import seeded_tables

SHARDED = [c.Normalised(), c.Monotone(), c.Submodular(), c.Supermodular(), c.Triple()]


@pytest.fixture(autouse=True)
def tiny_tables(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_ITEMS", 5)
    monkeypatch.setattr(shards, "SHARD_ITEMS", 4)
    monkeypatch.setattr(shards, "MAX_SHARDED_ITEMS", 8)


def size(n):
    return SetFunction.from_formula("size", n)


@pytest.mark.parametrize(("condition", "n"), list(product(SHARDED, (6, 8))), ids=repr)
def test_the_shards_hold_every_place(condition, n):
    pieces = shards.shards_for(size(n), condition)
    lifted = {piece.lift(place) for piece in pieces for place in condition.places(len(piece.free))}

    def read(place):
        return frozenset(s for one in condition.requirements(n, place) for x in one for s in x.terms)

    assert set(map(read, lifted)) == set(map(read, condition.places(n)))


@pytest.mark.parametrize(
    ("condition", "n", "count", "free"),
    [(c.Normalised(), 6, 1, 0), (c.Monotone(), 6, 8, 4), (c.Monotone(), 8, 32, 4), (c.Triple(), 8, 16, 6)],
)
def test_shards_are_as_small_as_asked_where_the_items_allow(condition, n, count, free):
    assert [len(piece.free) for piece in shards.shards_for(size(n), condition)] == [free] * count


def test_a_table_that_does_not_fit_in_memory_is_not_cut_below_the_shard_size(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ITEMS", 7)
    assert {len(piece.free) for piece in shards.shards_for(size(6), c.Monotone())} == {6}


def test_what_is_not_sharded():
    assert shards.shards_for(size(5), c.Monotone()) is None
    for f, condition in [
        (size(9), c.Monotone()),
        (size(6), c.Subadditive()),
        (SetFunction.from_callable(len, 6), c.Monotone()),
    ]:
        with pytest.raises(TooLarge):
            shards.shards_for(f, condition)


@pytest.mark.parametrize("condition", SHARDED, ids=repr)
def test_a_sharded_scan_agrees_with_the_condition(condition):
    listed = [one for place in condition.places(6) for one in condition.requirements(6, place)]
    for values in list(seeded_tables(0, 6))[::3]:
        f = SetFunction.from_term(terms.junta(range(6), values), 6)
        place = shards.worst_anywhere(f, condition, 0)
        if place is None:
            assert not broken(listed, SetFunction.from_term(terms.junta(range(6), values), 6), 0)
        else:
            assert broken(condition.requirements(6, place), f, 0)


def test_the_first_broken_place_wins_and_else_the_largest_violation():
    f = SetFunction.from_formula("-2*x1 - 6*x2 - 4*x3", 6)
    places, done = [None, *((0, item) for item in (1, 4, 2))], []
    with reporting_to(lambda _, fraction: done.append(fraction)):
        assert shards.worst_of(f, c.Monotone(), 3, places, 4) == (0, 2)
    assert done == [0.25, 0.5, 0.75, 1]
    assert shards.worst_of(f, c.Monotone(), 1, places, 4) == (0, 4)
    assert shards.worst_of(f, c.Monotone(), 0, [None], 1) is None
