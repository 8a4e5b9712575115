import os
import random
import subprocess
import sys
import tracemalloc
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import InputError, TimeUp
from certify.core.values import Table
from certify.engines import scans, threads
from certify.engines.scan_plans import triple_stages

SCANS = ["monotone", "submodular", "supermodular", "triple", "self_bounding"]
# A step of this size makes the planted tables need each kind of lane.
SCALES = {
    "int8": 1,
    "int16": 1 << 7,
    "int32": 1 << 20,
    "int64": 1 << 50,
    "two limbs": 1 << 70,
    "limbs": 1 << 130,
}


@pytest.fixture(autouse=True)
def tiny_tiles(monkeypatch):
    """Give small tables narrow lanes, many tiles, many chunks and threads."""
    monkeypatch.setattr(scans, "HIGH_TILE_BITS", 4)
    for name, value in {"SMALL_ITEMS": -1, "TILE_BITS": 1, "TRIPLE_GROUP": 1, "CHUNK_VECTORS": 8}.items():
        monkeypatch.setattr(scans, name, value)
    monkeypatch.setattr(threads, "WORTH_THREADS_SECONDS", 0)
    monkeypatch.setenv("CERTIFY_THREADS", "3")


def scan(name, table, allowance=0, a=1):
    return getattr(scans, f"worst_{name}")(table, allowance, *[a] * (name == "self_bounding"))


def violation(name, f, place, a=1):
    """By the definitions; ``place`` may hold arrays of sets."""
    if name == "self_bounding":
        drops = sum(np.maximum(0, f[place] - f[place ^ (1 << i)]) for i in range(len(f).bit_length() - 1))
        return Fraction(1, a.denominator) * (a.denominator * drops - a.numerator * f[place])
    if name == "triple":
        s, i, j, k = place
        return f[s | i | j] + f[s | k] - np.maximum(f[s | i | k] + f[s | j], f[s | j | k] + f[s | i])
    x, y = place
    if name == "monotone":
        return f[x] - f[x | y]
    return (f[x | y] + f[x & y] - f[x] - f[y]) * (1 if name == "submodular" else -1)


def largest_violation(name, f, a=1):
    sets, items = np.arange(len(f)), [1 << i for i in range(len(f).bit_length() - 1)]
    if name == "self_bounding":
        return max(0, *violation(name, f, sets, a))
    largest = 0
    for chosen in combinations(items, {"monotone": 1, "triple": 3}.get(name, 2)):
        s = sets[sets & sum(chosen) == 0]
        if name == "triple":
            places = [(s, *chosen[turn:], *chosen[:turn]) for turn in range(3)]
        else:
            places = [(s, chosen[0]) if name == "monotone" else (s | chosen[0], s | chosen[1])]
        largest = max(largest, *(violation(name, f, place).max() for place in places))
    return largest


def check_shape(name, place):
    if name == "triple":
        assert all(x.bit_count() == 1 for x in place[1:]) and sum(place) == np.bitwise_or.reduce(place)
    elif name == "monotone":
        assert place[1].bit_count() == 1 and not place[0] & place[1]
    elif name != "self_bounding":
        assert (place[0] & ~place[1]).bit_count() == (place[1] & ~place[0]).bit_count() == 1


def check_contract(name, table, a=1):
    whole = table.integral()
    f, unit = whole.cells.astype(object), Fraction(1, whole.denominator)
    largest = largest_violation(name, f, a)
    if name == "self_bounding":
        scan(name, table, 0, a)
        assert scans.largest_step(table) == unit * max(largest_violation("monotone", g) for g in (f, -f))
    for allowance in (0, Fraction(largest, 3), largest * (1 - Fraction(1, 1 << 300)), largest, 1 << 4000):
        place = scan(name, table, allowance * unit, a)
        assert (place is None) == (largest == 0)
        if place is not None:
            check_shape(name, place)
            size = violation(
                name, f, np.array([place]) if name == "self_bounding" else np.array(place)[:, None], a
            )
            assert size[0] > allowance if largest > allowance else size[0] == largest


def additive(weights, dtype=object):
    values = np.zeros(1, dtype)
    for weight in weights:
        values = np.concatenate([values, values + weight])
    return values


def sizes(n):
    return np.bitwise_count(np.arange(1 << n)).astype(object)


@pytest.mark.parametrize("name", SCANS)
@pytest.mark.parametrize("bits", [3, 7, 15, 31, 59, 60, 61, 63, 64, 119, 120, 400])
def test_random_and_extreme_integers(name, bits):
    rng = random.Random(bits)
    top = (1 << bits) - 1
    for n in (0, 1, 2, 3, 4, 7):
        near = additive([rng.randint(0, top // 8) for _ in range(n)])
        for values in (
            [rng.choice((-top, top)) for _ in near],
            [rng.randint(-top, top) for _ in near],
            [top - rng.randint(0, 2) for _ in near],
            [value + rng.randint(0, 1) for value in near],
            list(near),
        ):
            check_contract(name, Table.read(values))


@pytest.mark.parametrize("name", SCANS)
@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int32, np.int64])
def test_ranges_on_both_sides_of_what_a_lane_holds(name, dtype):
    rng, limits = np.random.default_rng(3), np.iinfo(dtype)
    for span in [(limits.max >> shift) + extra for shift in range(3) for extra in (0, 1)] + [
        2 * limits.max + 1
    ]:
        cells = rng.choice(np.array([limits.min, limits.min + span], dtype), 64)
        check_contract(name, Table(cells, 7))


@pytest.mark.parametrize("name", SCANS)
def test_floats_are_exact(name):
    rng = np.random.default_rng(4)
    extremes = [0.0, -0.0, 5e-324, -1.5e-323, 2.0**-1022, 1.0, 1 + 2.0**-52, sys.float_info.max, -1e308]
    for n in (0, 1, 2, 3, 6, 8):
        rounded = additive(rng.random(n), float)
        for cells in (
            rounded,
            np.sqrt(rounded),
            -additive(rng.random(n) * 10.0 ** rng.integers(-20, 20, n), float),
            additive(rng.integers(0, 9, n) / 4, float),
            rng.integers(-3, 4, 1 << n) * 5e-324,
            rng.integers(-3, 4, 1 << n) * 2.0**900,
            rng.choice(extremes, 1 << n),
            np.zeros(1 << n),
        ):
            check_contract(name, Table(cells))


@pytest.mark.parametrize(
    "a",
    [0, 3, 40, Fraction(2, 3), Fraction(2**28 - 1, 2**28 - 2), Fraction(0.3), 1 + Fraction(1, 7**90), 10**30],
)
def test_self_bounding_with_any_constant(a):
    rng = random.Random(5)
    for top in (0, 127, 2**15 - 1, 2**31 - 1, 2**55 - 1, 2**63 - 1, 2**200 - 1):
        for choices in ((0, top), (-top, top), (top - 1, top)):
            check_contract("self_bounding", Table.read([rng.choice(choices) for _ in range(128)]), a)
    check_contract("self_bounding", Table(additive([rng.random() for _ in range(6)], float)), a)


def test_self_bounding_is_tight_at_the_best_constant():
    for top in (100, 30000, 2**62, 2**90):
        table = Table.read([top * (x == 77) for x in range(256)])
        assert scans.worst_self_bounding(table, 0, 8) is None
        assert scans.worst_self_bounding(table, 0, 8 - Fraction(1, 10**40)) == 77


@pytest.mark.parametrize("kind", SCALES)
@pytest.mark.parametrize("tile_bits", [1, 4])
def test_a_lone_violation_is_found_on_every_item_and_pair(kind, tile_bits, monkeypatch):
    monkeypatch.setattr(scans, "TILE_BITS", tile_bits)
    n, rng, scale = 12, random.Random(6), SCALES[kind]
    sets, dtype = np.arange(1 << n), object if "limbs" in kind else np.int64
    count = sizes(n).astype(np.int64)

    def table(values):
        return Table.read(values.astype(dtype) * scale)

    for i in (1 << item for item in range(n)):
        s = rng.getrandbits(n) & ~i
        # Flat along i and steep along the rest, with one dent.
        values = 2 * count[sets & ~i] - (sets == s | i)
        assert scans.worst_monotone(table(values)) == (s, i)
        assert scans.worst_self_bounding(table(np.where(sets == s | i, 1, 0)), 0, n - 1) == s | i
        assert (
            scans.worst_self_bounding(table(np.where(sets == s, 0, 1) + (sets == s | i)), n * scale, 0)
            == s | i
        )
    for i, j in combinations([1 << item for item in range(n)], 2):
        s = rng.getrandbits(n) & ~(i | j)
        # Strictly submodular on every pair but this one, and then a bump that only this pair feels.
        values = count * (n + 1 - count) // 2 + (sets & (i | j) == i | j) + (sets == s | i | j)
        assert scans.worst_submodular(table(values)) == (s | i, s | j)
        assert scans.worst_supermodular(table(-values), 1 << 200) == (s | i, s | j)


@pytest.mark.parametrize("kind", SCALES)
@pytest.mark.parametrize("group", [1, 3])
def test_the_largest_violation_is_found_on_every_triple(kind, group, monkeypatch):
    monkeypatch.setattr(scans, "TRIPLE_GROUP", group)
    monkeypatch.setattr(scans, "CHUNK_VECTORS", 64)
    n, rng = 10, random.Random(7)
    for triple in combinations([1 << item for item in range(n)], 3):
        a, b, c = rng.sample(triple, 3)
        s = rng.getrandbits(n) & ~sum(triple)
        values = np.zeros(1 << n, object)
        values[[s | a | b, s | c]] = SCALES[kind] * 3
        found = scans.worst_triple(Table.read(values.tolist()), SCALES[kind] * 3)
        assert found == (s, min(a, b), max(a, b), c)


@pytest.mark.parametrize("n, lane_bits", [(13, 3), (20, 5), (17, 6), (30, 3)])
def test_the_triple_plan_tests_each_triple_once(n, lane_bits):
    tested = [
        sum(layout[offset.bit_length() - 1] for offset in step)
        for stage in triple_stages(n, n, lane_bits, 3)
        for step, layout in zip(stage.program.tolist(), stage.layouts, strict=True)
        if step[2] > 0
    ]
    assert sorted(tested) == sorted(map(sum, combinations([1 << i for i in range(n)], 3)))


@pytest.mark.parametrize("name", SCANS)
def test_threads_and_chunks_do_not_change_the_place(name, monkeypatch):
    rng = np.random.default_rng(8)
    for top in (2, 3, 900):
        table = Table.read(rng.integers(0, top, 1 << 12) * (rng.random(1 << 12) < 0.02))
        for allowance in (0, top - 1, 10**6):
            places = set()
            for count, chunk in ((1, 1 << 20), (1, 2), (2, 2), (5, 2), (5, 16)):
                monkeypatch.setenv("CERTIFY_THREADS", str(count))
                monkeypatch.setattr(scans, "CHUNK_VECTORS", chunk)
                places.add(scan(name, table, allowance))
            assert len(places) == 1 and None not in places


def test_ever_larger_violations_need_few_searches(monkeypatch):
    monkeypatch.undo()
    searches, find = [], scans.find_rise
    monkeypatch.setattr(scans, "find_rise", lambda *arguments: searches.append(1) or find(*arguments))
    assert scans.worst_monotone(Table.read(-(np.arange(1 << 11) ** 2)), 10**9) == (1023, 1024)
    assert len(searches) < 60


@pytest.mark.parametrize("name", SCANS)
def test_the_default_tiles(name, monkeypatch):
    monkeypatch.undo()
    rng = np.random.default_rng(9)
    for n in (1, 5, 9):
        check_contract(name, Table.read(rng.integers(-9, 9, 1 << n)))
    for scale in (1, 500, 1 << 20, 1 << 50, 1 + 2.0**-40):
        values = additive(rng.integers(1, 3, 18), np.int64) * scale
        assert scan(name, Table.read(values)) is None
        values[rng.integers(1 << 17, 1 << 18) & ~0b1011 | 0b100100] += 5 * scale
        assert violation(name, values, scan(name, Table.read(values))) > 0


@pytest.mark.parametrize("scale", [1, 1 << 50, 1 + 2.0**-40])
def test_every_pair_with_the_default_tiles(scale, monkeypatch):
    monkeypatch.undo()
    n, rng = 16, random.Random(10)
    sets = np.arange(1 << n)
    count = np.bitwise_count(sets).astype(np.int64)
    concave = count * (n + 1 - count) // 2
    for i, j in combinations([1 << item for item in range(n)], 2):
        s = rng.getrandbits(n) & ~(i | j)
        values = concave + (sets & (i | j) == i | j) + (sets == s | i | j)
        assert scans.worst_submodular(Table.read(values * scale)) == (s | i, s | j)


def test_widening_makes_no_copy_of_the_table(monkeypatch):
    monkeypatch.undo()
    table = Table.read(np.bitwise_count(np.arange(1 << 20)).astype(np.int64) << 58)
    assert [scan(name, table) for name in SCANS] == [None] * 5
    tracemalloc.start()
    try:
        assert [scan(name, table) for name in SCANS] == [None] * 5
        assert tracemalloc.get_traced_memory()[1] < table.cells.nbytes // 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", SCANS)
def test_progress_time_limits_and_bad_arguments(name):
    table, reports = Table.read(sizes(12).tolist()), []
    with reporting_to(lambda task, done: reports.append(done)):
        assert scan(name, table) is None
    assert len(reports) > 1 and reports == sorted(reports)
    with time_limit(1e-9), pytest.raises(TimeUp, match="checking"):
        scan(name, table)
    with pytest.raises(InputError, match="allowance"):
        scan(name, table, -1)
    with pytest.raises(InputError, match="constant"):
        scans.worst_self_bounding(table, 0, -1)


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{"NUMBA_BOUNDSCHECK": "1"}, {"NUMBA_CPU_NAME": "generic"}], ids=str)
def test_again_under_another_compiler_setting(setting):
    files = [__file__, os.path.join(os.path.dirname(__file__), "test_vector.py")]
    command = [sys.executable, "-m", "pytest", "-qx", "-m", "not slow", "-p", "no:cacheprovider", *files]
    done = subprocess.run(command, env=os.environ | setting, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
