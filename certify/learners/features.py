"""Small sets of items as features: a feature is on in the sets that contain it."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.sets import Rows
from certify.core.text import counted

MAX_FEATURES = 2_000_000
_BLOCK = 1 << 22

Feature = tuple[int, ...]


def feature_count(n: int, width: int) -> int:
    """How many sets have from 1 to ``width`` of n items."""
    total, level = 0, 1
    for size in range(1, min(width, n) + 1):
        level = level * (n - size + 1) // size
        total += level
    return total


def small_sets(items: Sequence[int], width: int) -> list[Feature]:
    """The sets of 1 to ``width`` of these items: by size, then lexicographically."""
    # Twenty-one levels are past the limit already, so a huge width is refused at once.
    if feature_count(len(items), min(width, 21)) > MAX_FEATURES:
        raise TooLarge(
            f"{counted(len(items), 'item')} have more than {MAX_FEATURES:,} sets of up to "
            f"{min(width, len(items))}, the limit for a learner's features. Lower the degree or the trees."
        )
    sizes = range(1, min(width, len(items)) + 1)
    return list(chain.from_iterable(combinations(items, size) for size in sizes))


def blocks_on(rows: Rows, features: Sequence[Feature]) -> Iterator[tuple[int, Rows]]:
    """Where features are on, one row a feature: a block at a time, each with the number of its first."""
    columns, step = np.ascontiguousarray(rows.T), max(_BLOCK // max(len(rows), 1), 1)
    for start in range(0, len(features), step):
        checkpoint("listing the features", start / len(features))
        block = features[start : start + step]
        width = max(map(len, block))
        members = np.array([feature + feature[:1] * (width - len(feature)) for feature in block]).T
        on = columns[members[0]]
        for items in members[1:]:
            on &= columns[items]
        yield start, on
