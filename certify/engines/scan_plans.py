"""How the local scans cut a table into tiles, so that each inequality lies in one of them."""

from collections import Counter
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from certify.core.values import Cells
from certify.engines.scan_kernels import SWAP


class RiseStage(NamedTuple):
    """One pass over the table: the number of tiles, the cells in each, and what ``find_rise`` is told."""

    tiles: int
    size: int
    arguments: tuple[int, ...]


class TripleStage(NamedTuple):
    """One pass over the table. ``layouts`` gives, for each step, the item (as a mask) on each tile axis."""

    tiles: int
    size: int
    free: int
    program: Cells
    layouts: list[tuple[int, ...]]


@lru_cache(maxsize=512)
def rise_stages(
    items: int, lane_bits: int, tile_bits: int, high_bits: int, run_bits: int, pairs: bool, sign: int
) -> tuple[RiseStage, ...]:
    """A pass over contiguous tiles for whatever involves a low item, and one across the high items."""
    rest = items - lane_bits
    low = min(items, lane_bits + max(tile_bits, min(rest // 2, rest - high_bits)))
    free = (1 << low) - (1 << lane_bits)
    stages = [
        RiseStage(1 << (items - low), 1 << low, (sign, free, low, 0, *((1, items) if pairs else (-1, 0))))
    ]
    if (high := items - low) > pairs:
        # Short of high items, longer runs of low ones fill the tile.
        run = min(low, lane_bits + max(run_bits, tile_bits - high))
        free = (1 << items) - (1 << low) + (1 << run) - (1 << lane_bits)
        second = (run + 1, run + high) if pairs else (-1, 0)
        stages.append(RiseStage(1 << (low - run), 1 << (run + high), (sign, free, run + high, run, *second)))
    return tuple(stages)


@lru_cache(maxsize=128)
def triple_stages(n: int, items: int, lane_bits: int, group: int) -> tuple[TripleStage, ...]:
    """One pass for every three groups of items above the lanes. Items from ``n`` on are padding."""
    masks = [1 << item for item in range(items)]
    lanes, rest = masks[:lane_bits], masks[lane_bits:]
    groups = [rest[start : start + group] for start in range(0, len(rest), group)]
    left = {sum(triple): triple for triple in combinations(masks[:n], 3)}
    stages = []
    for chosen in combinations(groups, min(3, len(groups))):
        axes = list(chain(*chosen))
        axes = sorted(axes + [item for item in rest if item not in axes][: 3 * group - len(axes)])
        outside = ~sum(lanes + axes)
        triples = {mask: left.pop(mask) for mask in list(left) if not mask & outside}
        if triples:
            size = 1 << (lane_bits + len(axes))
            program, layouts = _program(triples, lanes + axes, lane_bits)
            stages.append(TripleStage((1 << items) // size, size, sum(axes), program, layouts))
    return tuple(stages)


def _program(
    triples: dict[int, tuple[int, int, int]], layout: list[int], lane_bits: int
) -> tuple[Cells, list[tuple[int, ...]]]:
    """Test the triples that avoid the lanes, exchange lane items for those least needed, and repeat."""
    steps, layouts = [], []
    while triples:
        in_lanes, current = sum(layout[:lane_bits]), tuple(layout)
        for mask in [mask for mask in triples if not mask & in_lanes]:
            steps.append([1 << layout.index(item) for item in triples.pop(mask)])
            layouts.append(current)
        if triples:
            needed = Counter(chain(*triples.values()))
            target = min(triples, key=lambda mask: (mask & in_lanes).bit_count())
            leaving = next(axis for axis in range(lane_bits) if layout[axis] & target)
            entering = layout.index(
                min((x for x in layout[lane_bits:] if not x & target), key=needed.__getitem__)
            )
            layout[leaving], layout[entering] = layout[entering], layout[leaving]
            steps.append([leaving, 1 << entering, SWAP])
            layouts.append(current)
    return np.array(steps, np.int64), layouts
