"""The compiled loops of the self-bounding scan, for the constant a = p / q.

Both return the first x where q * (sum of drops from x) - p * f(x) exceeds a threshold, or -1, and the largest
single drop in the tiles before x's. Tiles are contiguous.
"""

from certify.core.values import Cells
from certify.engines.compiler import inline, kernel
from certify.engines.tiles import WIDE_LANES, Source, gather
from certify.engines.vector import (
    VECTOR_BYTES,
    add_saturated_unsigned,
    flip,
    lane_bits,
    lanes,
    load,
    load_as,
    lowest_bit,
    maximum,
    minimum,
    reduce_max,
    sign_mask,
    splat,
    store,
)


@kernel
def find_large_drops_narrow(
    cells: Cells, sums: Cells, wide: Cells, threshold: int, p: int, q: int, size: int, tile: int, end: int
) -> tuple[int, int]:
    """Sum drops as unsigned numbers of the cells' own width; also stop at an x whose sum saturates.

    The test is made in the type of ``wide``, which must hold it.
    """
    count = lanes(cells)
    top_bit = 8 * VECTOR_BYTES // count - 1
    half, full = 1 << top_bit, ~(-2 << top_bit)
    steepest = splat(cells, half)  # With the top bit flipped, a signed maximum orders unsigned numbers.
    for base in range(tile * size, end * size, size):
        for offset in range(0, size, count):
            x = base + offset
            least = own = load(cells, x)
            total = splat(cells, 0)
            for axis in range(lane_bits(cells)):
                other = minimum(own, flip(own, axis))
                total, least = add_saturated_unsigned(total, own - other), minimum(least, other)
            item = count
            while item < len(cells):
                other = minimum(own, load(cells, x ^ item))
                total, least = add_saturated_unsigned(total, own - other), minimum(least, other)
                item += item
            store(sums, offset, total)
            steepest = maximum(steepest, (own - least) ^ half)
        for offset in range(0, size, WIDE_LANES):
            drops = load_as(sums, offset, wide) & full
            excess = drops * q - load_as(cells, base + offset, wide) * p
            signs = sign_mask((excess > threshold) | (drops == full))
            if signs:
                return base + offset + lowest_bit(signs), (reduce_max(steepest) ^ half) & full
    return -1, (reduce_max(steepest) ^ half) & full


@inline
def _add_drops(work: Cells, size: int, limbs: int, width: int, axis: int) -> int:
    """Add the drops along an axis of the first two tiles of ``work``, from the first, to the third."""
    count, sums, position = lanes(work), 2 * size * limbs, 0
    steepest = zero = splat(work, 0)
    while position < size:
        own, other = position * limbs, (position ^ ((1 << axis) & -count)) * limbs
        top = zero
        for limb in range(limbs):
            x = limb * count
            top = load(work, own + x) - flip(load(work, other + x), axis) + (top >> width)
        steepest = maximum(steepest, top)
        for limb in range(limbs):
            x = limb * count
            drop = load(work, own + x) - flip(load(work, other + x), axis)
            store(work, sums + own + x, load(work, sums + own + x) + (drop & ((top >> 63) ^ -1)))
        position += count
    return int(reduce_max(steepest))


@kernel
def find_large_drops(
    source: Source, work: Cells, threshold: Cells, ratio: Cells, shape: tuple[int, ...], tile: int, end: int
) -> tuple[int, int]:
    """Take numbers of any size. The largest drop is right only if values have one limb.

    The rows of ``ratio`` are the limbs of p and q. ``work`` holds three tiles of ``bits`` axes.
    """
    items, bits, limbs = shape
    count, width, size = lanes(work), source[3], 1 << bits
    spare, steepest = size * limbs, 0
    for base in range(tile * size, end * size, size):
        gather(source, base, size - count, 0, work, 0, limbs)
        for x in range(2 * spare, 3 * spare, count):
            store(work, x, splat(work, 0))
        for item in range(items):
            if item >= bits:
                gather(source, base ^ (1 << item), size - count, 0, work, spare, limbs)
            steepest = max(steepest, _add_drops(work, size, limbs, width, min(item, bits)))
        for position in range(0, size, count):
            slack = splat(work, 0)
            for place in range(len(threshold)):
                slack = (slack >> width) + threshold[place]
                for limb in range(max(0, place + 1 - ratio.shape[1]), min(place + 1, limbs)):
                    x = position * limbs + limb * count
                    slack += load(work, x) * ratio[0, place - limb]
                    slack -= load(work, 2 * spare + x) * ratio[1, place - limb]
            signs = sign_mask(slack)
            if signs:
                return base + position + lowest_bit(signs), steepest
    return -1, steepest
