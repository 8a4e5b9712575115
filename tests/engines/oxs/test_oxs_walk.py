import random

import numpy as np
import pytest

from certify.core.budget import time_limit
from certify.core.errors import TimeUp
from certify.engines.oxs.demand import Market
from certify.engines.oxs.search import Located, errors, obstruct, parts, search
from certify.engines.oxs.walk import Care, Obstruction, fewest_trees, walk
from tests.oxs_tables import matching_table, random_substitutes, random_trees, rank_table, sets_of_size


def test_cyclic_flats_match_their_definition():
    rng, n = random.Random(0), 5
    for _ in range(30):
        cells = np.array(random_substitutes(rng, n, 3))
        count = fewest_trees(cells)
        market = Market(cells, count)
        surplus = market.surplus([rng.randint(0, int(cells[1 << i])) for i in range(n)])
        demanded = surplus == surplus.max()
        bases = market.masks[demanded].tolist()
        rank = [
            max((z & s).bit_count() + (z >> n) * (count - s.bit_count()) for s in bases)
            for z in range(2 << n)
        ]
        cyclic = [z for z in range(2 << n) if all(rank[z & ~(1 << i)] == rank[z] for i in range(n))]
        flats = {z for z in cyclic if all(rank[z | 1 << i] > rank[z] for i in range(n + 1) if not z >> i & 1)}
        found = market.cyclic_flats(demanded)
        assert flats <= found.keys() <= set(cyclic)
        assert all(corank == count - rank[z] for z, corank in found.items())


def test_parts_are_the_summands():
    assert parts(np.array(matching_table([[1, 0, 2, 0, 0], [0, 3, 0, 0, 3]], 5))) == [0b101, 0b10010, 0b1000]


def test_three_lines_through_a_point_take_a_wary_walk():
    lines = (0b0000111, 0b0011001, 0b1100001)
    cells = np.array(rank_table([s for s in sets_of_size(7, 3) if s not in lines], 7))
    found = walk(cells, care=Care.PATIENT | Care.WARY)
    assert isinstance(found, Obstruction) and sorted(found.sets) == sorted(lines)


def test_a_thorough_walk_finds_an_obstruction_exactly_when_there_are_no_trees():
    rng, failures = random.Random(1), 0
    while failures < 8:
        cells = np.array(random_substitutes(rng, 6, 6))
        found = search(cells)
        if isinstance(found, Located) or errors(cells, found).any():
            failures += 1
            assert isinstance(walk(cells, care=Care.PATIENT | Care.WARY | Care.THOROUGH), Obstruction)
            assert obstruct(cells) is not None
    assert obstruct(np.array(matching_table(random_trees(rng, 5, 3, 9), 5))) is None


def test_the_walk_visits_few_prices(monkeypatch):
    visits, cyclic_flats = [], Market.cyclic_flats
    monkeypatch.setattr(Market, "cyclic_flats", lambda *given: visits.append(1) or cyclic_flats(*given))
    rng = random.Random(2)
    cells = np.array(matching_table([[rng.randrange(10**9) for _ in range(8)] for _ in range(8)], 8))
    assert not errors(cells, search(cells)).any()
    assert len(visits) <= 8 * 8


def test_a_hasty_walk_survives_any_table():
    rng = np.random.default_rng(3)
    for n in [*range(7)] * 10:
        found = search(rng.integers(-5, 30, 1 << n), int(rng.integers(3)), Care.LENIENT)
        assert len(found) <= n and all(len(tree) == n and min(tree) >= 0 for tree in found)


def test_the_time_limit_stops_the_walk():
    with pytest.raises(TimeUp), time_limit(1e-9):
        search(np.array([0, 2, 2, 3]))
