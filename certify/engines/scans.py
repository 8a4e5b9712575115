"""Exact scans of the local inequalities of a table, in vector lanes and on every core.

Each ``worst_*`` returns None if no inequality is violated at all; otherwise a place that is violated by more
than ``allowance``, if there is one; otherwise the place of the largest violation. Sets are bitmasks, and the
place does not depend on the threads.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from certify.core.errors import InputError
from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, Table, integer_type
from certify.engines.drop_kernels import find_large_drops, find_large_drops_narrow
from certify.engines.scan_kernels import (
    LIMB_BITS,
    find_lone_maximum,
    find_rise,
)
from certify.engines.scan_plans import rise_stages, triple_stages
from certify.engines.threads import run_chunks
from certify.engines.tiles import WIDE, Numerators, limbs_of, scratch
from certify.engines.vector import VECTOR_BYTES

# A tile has 2^TILE_BITS vectors where the table allows; it and its differences should fit the first cache.
TILE_BITS = 8
# A tile across the high items should fit the second cache; past this many of them, both kinds of tile grow.
HIGH_TILE_BITS = 12
# Such a tile reads runs of at least 2^RUN_BITS adjacent vectors.
RUN_BITS = 1
# A tile of the triple scan has 2^(3 * TRIPLE_GROUP) vectors.
TRIPLE_GROUP = 3
# A thread takes about this many cache lines of tiles at a time.
CHUNK_VECTORS = 1 << 15
# Up to this many items, all integers go in 64-bit lanes: narrower ones would not repay their compilation.
SMALL_ITEMS = 12
# After this many ever larger violations in one chunk, the largest is sought by bisection.
PATIENCE = 6

Place = TypeVar("Place")
# (stage, first tile, end tile, threshold) -> the first tile and place violated by more than the threshold
Finder = Callable[[Any, int, int, int], tuple[int, Place] | None]

_LANE_BITS = {size: (VECTOR_BYTES // size).bit_length() - 1 for size in (1, 2, 4, 8)}
_largest_steps: WeakKeyDictionary[Table, Exact] = WeakKeyDictionary()


def worst_monotone(table: Table, allowance: Exact = 0) -> tuple[int, int] | None:
    """Sets (A, B), where B is one item, with f(A | B) < f(A).

    >>> worst_monotone(Table.read([0, 2, 1, 1]))
    (1, 2)
    """
    return _worst_rise("checking monotonicity", table, allowance, pairs=False, sign=-1)


def worst_submodular(table: Table, allowance: Exact = 0) -> tuple[int, int] | None:
    """Sets (A, B) = (S + i, S + j) with f(A) + f(B) < f(A | B) + f(A & B).

    >>> worst_submodular(Table.read([0, 1, 1, 3])), worst_submodular(Table.read([0, 1, 1, 2]))
    ((1, 2), None)
    """
    return _worst_rise("checking submodularity", table, allowance, pairs=True, sign=0)


def worst_supermodular(table: Table, allowance: Exact = 0) -> tuple[int, int] | None:
    """Sets (A, B) = (S + i, S + j) with f(A) + f(B) > f(A | B) + f(A & B)."""
    return _worst_rise("checking supermodularity", table, allowance, pairs=True, sign=-1)


def _worst_rise(task: str, table: Table, allowance: Exact, pairs: bool, sign: int) -> tuple[int, int] | None:
    f, n = Numerators(table), table.n
    limit, dtype, limbs = _arithmetic(f, n, allowance, 1 + pairs)
    if n <= pairs:
        return None
    lane_bits, every = _LANE_BITS[dtype.itemsize], (1 << n) - 1
    items = max(n, lane_bits)
    source = f.source(items, limbs, LIMB_BITS)

    def find(stage: Any, first: int, end: int, threshold: int) -> tuple[int, tuple[int, int]] | None:
        work = scratch(2 * stage.size * limbs, dtype)
        tile, base, i, j = find_rise(source, work, _threshold(threshold, limbs), stage.arguments, first, end)
        if tile < 0:
            return None
        base &= every
        return tile, (base | min(i, j), base | max(i, j)) if pairs else (base, i)

    def violation(place: tuple[int, int]) -> int:
        a, b = place
        rise = f[a | b] + f[a & b] - f[a] - f[b] if pairs else f[a | b] - f[a]
        return -rise if sign else rise

    stages = rise_stages(items, lane_bits, _tile_bits(limbs), HIGH_TILE_BITS, RUN_BITS, pairs, sign)
    return _worst(task, stages, dtype.itemsize * limbs, find, violation, limit)


def worst_triple(table: Table, allowance: Exact = 0) -> tuple[int, int, int, int] | None:
    """(S, a, b, c), where f(S+a+b) + f(S+c) exceeds both f(S+a+c) + f(S+b) and f(S+b+c) + f(S+a).

    The violation is the smaller excess.

    >>> worst_triple(Table.read([0, 1, 1, 1, 1, 2, 1, 2]))
    (0, 1, 4, 2)
    """
    f, n = Numerators(table), table.n
    limit, dtype, limbs = _arithmetic(f, n, allowance, 2)
    if n < 3:
        return None
    lane_bits = _LANE_BITS[dtype.itemsize]
    items = max(n, lane_bits + 3)
    source = f.source(items, limbs, LIMB_BITS)

    def find(
        stage: Any, first: int, end: int, threshold: int
    ) -> tuple[int, tuple[int, int, int, int]] | None:
        work, room = scratch(stage.size * limbs, dtype), _threshold(threshold, limbs)
        tile, step, position = find_lone_maximum(
            source, work, room, stage.free, stage.size, stage.program, first, end
        )
        if tile < 0:
            return None
        layout = stage.layouts[step]
        base = _spread(position, layout)
        if tile:
            base += _spread(tile, [1 << item for item in range(items) if 1 << item not in layout])
        s = base & ((1 << n) - 1)
        a, b, c = (layout[offset.bit_length() - 1] for offset in stage.program[step].tolist())
        orders = (s, a, b, c), (s, a, c, b), (s, b, c, a)
        return tile, max(orders, key=lambda order: f[s | order[1] | order[2]] + f[s | order[3]])

    def violation(place: tuple[int, int, int, int]) -> int:
        s, a, b, c = place
        return f[s | a | b] + f[s | c] - max(f[s | a | c] + f[s | b], f[s | b | c] + f[s | a])

    # With many limbs, a full tile would not fit the second cache.
    stages = triple_stages(n, items, lane_bits, TRIPLE_GROUP if limbs <= 16 else min(TRIPLE_GROUP, 2))
    return _worst("checking the triple condition", stages, dtype.itemsize * limbs, find, violation, limit)


def worst_self_bounding(table: Table, allowance: Exact = 0, a: Exact = 1) -> int | None:
    """A set x where the sum over items i of max(0, f(x) - f(x ^ i)) exceeds a * f(x).

    >>> worst_self_bounding(Table.read([0, 0, 0, 1])), worst_self_bounding(Table.read([0, 0, 0, 1]), a=2)
    (3, None)
    """
    f, n, p, q = Numerators(table), table.n, a.numerator, a.denominator
    if p < 0:
        raise InputError(f"the self-bounding constant must not be negative, not {a}")
    largest = q * n * (f.high - f.low) + p * f.magnitude
    limit = _limit(f, allowance * q, largest)
    narrow = f.kind > 0 and n > SMALL_ITEMS and n >= _LANE_BITS[f.kind] and max(largest, p, q) < 1 << 63

    width, ratio = _ratio_limbs(p, q)
    limbs, ratio_limbs = f.magnitude.bit_length() // width + 1, ratio.shape[1]
    places = max(limbs + ratio_limbs - 1, -(-limit.bit_length() // width))
    items = max(n, _LANE_BITS[8])
    bits = min(items, _LANE_BITS[f.kind if narrow else 8] + _tile_bits(limbs))
    source = f.source(items, limbs, width)
    steps: list[int] = []

    def violation(x: int) -> int:
        own = f[x]
        return q * sum(max(0, own - f[x ^ (1 << item)]) for item in range(n)) - p * own

    def find(_: Any, first: int, end: int, threshold: int) -> tuple[int, int] | None:
        if narrow:
            sums = scratch(1 << bits, f.cells.dtype)
            x, step = find_large_drops_narrow(f.cells, sums, ratio, threshold, p, q, 1 << bits, first, end)
            steps.append(step)
            if x < 0 or violation(x) > threshold:
                return None if x < 0 else (x >> bits, x)
            first = x >> bits  # A sum saturated, so wider lanes take over.
        work, room = scratch(3 * limbs << bits, WIDE), limbs_of(threshold, places, width)
        x, step = find_large_drops(source, work, room, ratio, (items, bits, limbs), first, end)
        steps.append(step if limbs == 1 else -1)
        return None if x < 0 else (x >> bits, x & ((1 << n) - 1))

    cell_bytes = f.kind if narrow else WIDE.itemsize * limbs * ratio_limbs
    stages = [(1 << (items - bits), 1 << bits)]
    worst = _worst("checking the self-bounding condition", stages, cell_bytes, find, violation, limit)
    if worst is None and min(steps) >= 0:
        _largest_steps[table] = f.amount(max(steps))
    return worst


@lru_cache(maxsize=16)
def _ratio_limbs(p: int, q: int) -> tuple[int, Cells]:
    """The widest limbs for which the self-bounding test fits 64 bits, and p and q in such limbs.

    A limb of a sum of drops is under 2^(width + 6). It is multiplied by a limb of q, and a limb of the result
    adds up one such product for each limb of q.
    """
    bits = max(p, q).bit_length()
    width = 56 - bits if bits <= 28 else (56 - bits.bit_length()) // 2
    return width, np.array([limbs_of(number, -(-bits // width), width) for number in (p, q)])


def largest_step(table: Table) -> Exact:
    """The greatest |f(x) - f(x ^ i)|. A self-bounding scan that finds no violation usually leaves it known.

    >>> largest_step(Table.read([0, 2, "1/2", -1]))
    3
    """
    if (step := _largest_steps.get(table)) is None:
        span = Fraction(table.bounds[1]) - Fraction(table.bounds[0])
        places = [_worst_rise("finding the largest step", table, span, False, sign) for sign in (0, -1)]
        drops = [Fraction(table.at(x | i) - table.at(x)) for x, i in filter(None, places)]
        step = _largest_steps[table] = simplest(max([Fraction(0), *drops, *(-drop for drop in drops)]))
    return step


def _limit(f: Numerators, allowance: Exact, largest: int) -> int:
    """The allowance in the table's units, cut down to the ``largest`` violation that there can be."""
    if allowance < 0:
        raise InputError("the allowance must not be negative")
    return min(f.units_within(allowance), largest) if allowance else 0


def _arithmetic(f: Numerators, n: int, allowance: Exact, differences: int) -> tuple[int, np.dtype[Any], int]:
    """The limit, the lane type and the limbs for inequalities that add up so many differences of values."""
    largest = differences * (f.high - f.low)
    limit = _limit(f, allowance, largest)
    if f.kind > 0 and largest + limit < 1 << 63:
        return limit, WIDE if n <= SMALL_ITEMS else integer_type(largest + limit), 1
    return limit, WIDE, max(f.magnitude, limit).bit_length() // LIMB_BITS + 1


def _threshold(threshold: int, limbs: int) -> Any:
    if limbs == 2:
        return threshold & ((1 << LIMB_BITS) - 1), threshold >> LIMB_BITS
    return (threshold,) if limbs == 1 else limbs_of(threshold, limbs, LIMB_BITS)


def _tile_bits(limbs: int) -> int:
    return max(TILE_BITS - (limbs - 1).bit_length(), 0)


def _spread(number: int, items: Sequence[int]) -> int:
    return sum(item for bit, item in enumerate(items) if number >> bit & 1)


def _worst(
    task: str,
    stages: Sequence[Any],
    cell_bytes: int,
    find: Finder[Place],
    violation: Callable[[Place], int],
    limit: int,
) -> Place | None:
    """The first place violated by more than ``limit``, or else the first of the largest violation.

    A stage starts with its number of tiles and the cells in each.
    """
    if len(stages) == 1 and stages[0][0] == 1:
        if not limit:
            hit = find(stages[0], 0, 1, 0)
            return None if hit is None else hit[1]
        only = _beat_record(stages[0], 0, 1, find, violation, 0, limit)
        return None if only is None else only[1]
    chunks = []
    for stage in stages:
        tiles, step = stage[0], max(1, CHUNK_VECTORS * VECTOR_BYTES // (stage[1] * cell_bytes))
        chunks += [(stage, first, min(first + step, tiles)) for first in range(0, tiles, step)]
    # A chunk need only beat earlier chunks. Which of them have finished changes the work, not the winner.
    records = [(-1, 0)]

    def work(chunk: int, _: int) -> tuple[int, Place] | None:
        record = max(size for earlier, size in tuple(records) if earlier < chunk)
        best = _beat_record(*chunks[chunk], find, violation, record, limit) if record <= limit else None
        if best is not None:
            records.append((chunk, best[0]))
        return best

    results = run_chunks(task, len(chunks), work, lambda best: best is not None and best[0] > limit)
    winner = max(filter(None, results), key=lambda best: best[0], default=None)
    return None if winner is None else winner[1]


def _beat_record(
    stage: Any,
    first: int,
    end: int,
    find: Finder[Place],
    violation: Callable[[Place], int],
    record: int,
    limit: int,
) -> tuple[int, Place] | None:
    """Like ``_worst``, within some tiles and for violations above ``record``; gives the size too."""
    best, threshold, ceiling, searches = None, record, limit, 0
    while True:
        if hit := find(stage, first, end, threshold):
            first, place = hit
            record = violation(place)
            if record <= threshold:
                raise RuntimeError("a scan reported a violation that exact arithmetic does not confirm")
            best = record, place
            if record > limit:
                return best
        elif threshold == record:
            return best
        else:
            ceiling = threshold
        searches += 1
        threshold = (record + ceiling) // 2 if searches >= PATIENCE and searches % 2 else record
