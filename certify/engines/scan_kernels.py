"""The compiled loops of the local scans. Each finds the first place violated by more than a threshold.

"First" is in an order that does not depend on the threshold. A threshold is given as limbs: in a tuple if
there are one or two, so that the loops over limbs fold away, and otherwise in an array.
Slack plus threshold is summed limb by limb with carries, which leaves its exact sign in the last sum.

A tile is the sub-cube spanned by the lanes and the items in the mask ``free``; tiles are numbered by the
remaining items. Positions count cells, and so step by a vector's lanes.
"""

from typing import Any

from certify.core.values import Cells
from certify.engines.compiler import inline, kernel
from certify.engines.tiles import WIDE_LANES, Source, deposit, gather
from certify.engines.vector import (
    blend,
    flip,
    lane_bits,
    lanes,
    load,
    lower,
    lowest_bit,
    sign_mask,
    splat,
    store,
    upper,
)

# Four values, a threshold and a carry of this many bits cannot overflow 64.
LIMB_BITS = 60
# In a triple scan's program, the third number of a step that exchanges two axes.
SWAP = -1


@inline
def _carry_bits(work: Cells) -> int:
    """Narrower lanes carry only zero, but must not shift by more than their width."""
    return LIMB_BITS if lanes(work) == WIDE_LANES else 0


@inline
def _rises_in_lanes(work: Cells, at: int, size: int, threshold: Any) -> bool:
    limbs, count, shift = len(threshold), lanes(work), _carry_bits(work)
    signs = zero = splat(work, 0)
    index, end = at, at + size * limbs
    while index < end:
        c0 = c1 = c2 = c3 = c4 = c5 = zero
        for limb in range(limbs):
            values = load(work, index)
            raised = values + threshold[limb]
            c0 = raised - upper(values, 0) + (c0 >> shift)
            c1 = raised - upper(values, 1) + (c1 >> shift)
            c2 = raised - upper(values, 2) + (c2 >> shift)
            c3 = raised - upper(values, 3) + (c3 >> shift)
            c4 = raised - upper(values, 4) + (c4 >> shift)
            c5 = raised - upper(values, 5) + (c5 >> shift)
            index += count
        signs |= c0 | c1 | c2
        if count > 8:
            signs |= c3
        if count > 16:
            signs |= c4
        if count > 32:
            signs |= c5
    return bool(sign_mask(signs))


@inline
def _rises_on_cubes(work: Cells, at: int, size: int, threshold: Any, axes: int) -> bool:
    """Test the axes in a mask of up to three at once: twelve edges for eight loads."""
    limbs, count, shift = len(threshold), lanes(work), _carry_bits(work)
    free = size - count - axes
    a = axes & -axes
    b = (axes - a) & (a - axes)
    a, b, c = a * limbs, b * limbs, (axes - a - b) * limbs
    signs = zero = splat(work, 0)
    corner = 0
    while True:
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = c0 = c1 = c2 = c3 = zero
        for limb in range(limbs):
            x, room = at + corner * limbs + limb * count, threshold[limb]
            fa, fb, fc = load(work, x + a), load(work, x + b), load(work, x + c)
            fab, fac, fbc = load(work, x + (a + b)), load(work, x + (a + c)), load(work, x + (b + c))
            bottom, top = load(work, x) + room, load(work, x + (a + b + c)) - room
            a0 = bottom - fa + (a0 >> shift)
            b0 = bottom - fb + (b0 >> shift)
            c0 = bottom - fc + (c0 >> shift)
            fa, fb, fc = fa + room, fb + room, fc + room
            a1 = fb - fab + (a1 >> shift)
            a2 = fc - fac + (a2 >> shift)
            b1 = fa - fab + (b1 >> shift)
            b2 = fc - fbc + (b2 >> shift)
            c1 = fa - fac + (c1 >> shift)
            c2 = fb - fbc + (c2 >> shift)
            a3 = fbc - top + (a3 >> shift)
            b3 = fac - top + (b3 >> shift)
            c3 = fab - top + (c3 >> shift)
        signs |= (a0 | a1 | a2) | (a3 | b0 | b1) | (b2 | b3 | c0) | (c1 | c2 | c3)
        corner = (corner - free) & free
        if not corner:
            return bool(sign_mask(signs))


@inline
def _first_rise(work: Cells, at: int, size: int, threshold: Any, axis: int) -> int:
    """The first position whose value rises along one axis by more than the threshold, or -1."""
    limbs, count, shift = len(threshold), lanes(work), _carry_bits(work)
    step = (1 << axis) & -count
    for position in range(0, size, count):
        slack = splat(work, 0)
        for limb in range(limbs):
            x = at + limb * count
            above = upper(load(work, x + (position | step) * limbs), axis)
            slack = load(work, x + position * limbs) + threshold[limb] - above + (slack >> shift)
        signs = sign_mask(slack)
        if signs:
            return position + int(lowest_bit(signs))
    return -1


@inline
def _differentiate(work: Cells, at: int, size: int, limbs: int, axis: int) -> None:
    """Write ``size`` differences along an axis of ``work`` to ``work[at:]``. A lane axis stays, repeated."""
    count, step = lanes(work), 1 << axis
    if step < count:
        for x in range(0, size * limbs, count):
            values = load(work, x)
            store(work, at + x, upper(values, axis) - lower(values, axis))
        return
    position = 0
    while position < size:
        for limb in range(limbs):
            x = (position + (position & -step)) * limbs + limb * count
            store(work, at + position * limbs + limb * count, load(work, x + step * limbs) - load(work, x))
        position += count


@kernel
def find_rise(
    source: Source, work: Cells, threshold: Any, stage: tuple[int, ...], tile: int, end: int
) -> tuple[int, int, int, int]:
    """Find where the values, or their differences along item j, rise along item i: (tile, set, i, j).

    A tile has ``bits`` axes, of which the first ``skip`` only fill the vectors. Item j is each axis from
    ``first_j`` to below ``end_j``: those past the tile's are the items above it. Axis -1 stands for the
    values themselves. ``work`` holds two tiles. The tile is -1 if nothing is found.
    """
    sign, free, bits, skip, first_j, end_j = stage
    limbs, count, inner = len(threshold), lanes(work), lane_bits(work)
    spare, items = limbs << bits, free | (count - 1)
    while tile < end:
        base = deposit(tile, ~items)
        gather(source, base, free, sign, work, 0, limbs)
        for j in range(first_j, end_j):
            at, axes, j_item, below = spare, bits, 0, min(j, bits)
            if j < 0:
                at, below = 0, bits
            elif j < bits:
                j_item = deposit(1 << j, items)
                axes -= j >= inner
            else:
                j_item = 1 << j
                if base & j_item:
                    continue
                gather(source, base | j_item, free, sign, work, spare, limbs)
            size = 1 << axes
            if j >= 0:
                _differentiate(work, spare, size, limbs, below)
            # Axes go three at a time, so a short run is filled up with neighbours, whose pairs are real too.
            low = high = max(skip, inner)
            if below > low:
                low = max(inner, min(low, below - 3))
                high = min(max(below, low + 3), axes)
            found = skip == 0 and _rises_in_lanes(work, at, size, threshold)
            for axis in range(low, high, 3):
                three = (7 << max(low, min(axis, high - 3))) & ((1 << high) - 1)
                found |= _rises_on_cubes(work, at, size, threshold, three)
            if found:
                kept = items if axes == bits else items - j_item
                for i in range(low if skip else 0, high):
                    position = _first_rise(work, at, size, threshold, i)
                    if position >= 0:
                        return tile, (base | deposit(position, kept)) & ~j_item, deposit(1 << i, kept), j_item
                raise RuntimeError("a scan could not locate the violation that it saw")
        tile += 1
    return -1, 0, 0, 0


@inline
def _swap_axes(work: Cells, size: int, limbs: int, lane_axis: int, step: int) -> None:
    count, position = lanes(work), 0
    while position < size:
        for limb in range(limbs):
            x = position * limbs + limb * count
            without, within = load(work, x), load(work, x + step * limbs)
            store(work, x, blend(without, flip(within, lane_axis), lane_axis))
            store(work, x + step * limbs, blend(flip(without, lane_axis), within, lane_axis))
        position = ((position | step) + count) & ~step


@kernel
def find_lone_maximum(
    source: Source, work: Cells, threshold: Any, free: int, size: int, program: Cells, tile: int, end: int
) -> tuple[int, int, int]:
    """Find a triple where one of the three sums exceeds both others: (tile, step of the program, position).

    A step (a, b, c) tests the triple with those offsets. A step (lane axis, offset, SWAP) moves an item out
    of the lanes, so that tests need no shuffles and waste no lanes. The tile is -1 if nothing is found.
    """
    limbs, count, shift = len(threshold), lanes(work), _carry_bits(work)
    zero = splat(work, 0)
    while tile < end:
        gather(source, deposit(tile, ~free & -count), free, 0, work, 0, limbs)
        for step in range(len(program)):
            a, b, c = program[step, 0], program[step, 1], program[step, 2]
            if c == SWAP:
                _swap_axes(work, size, limbs, a, b)
                continue
            others, position = size - count - a - b - c, 0
            a, b, c = a * limbs, b * limbs, c * limbs
            while True:
                pq = pr = qp = qr = rp = rq = zero
                for limb in range(limbs):
                    x, room = position * limbs + limb * count, threshold[limb]
                    p = load(work, x + (a + b)) + load(work, x + c)
                    q = load(work, x + (a + c)) + load(work, x + b)
                    r = load(work, x + (b + c)) + load(work, x + a)
                    p_raised, q_raised, r_raised = p + room, q + room, r + room
                    pq, pr = q_raised - p + (pq >> shift), r_raised - p + (pr >> shift)
                    qp, qr = p_raised - q + (qp >> shift), r_raised - q + (qr >> shift)
                    rp, rq = p_raised - r + (rp >> shift), q_raised - r + (rq >> shift)
                signs = sign_mask((pq & pr) | (qp & qr) | (rp & rq))
                if signs:
                    return tile, step, position + lowest_bit(signs)
                position = (position - others) & others
                if not position:
                    break
        tile += 1
    return -1, 0, 0
