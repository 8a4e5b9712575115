"""Finding the blocks of items that a term cannot tell apart."""

from collections import Counter
from collections.abc import Hashable
from itertools import count, pairwise

from certify.core.terms.base import Term

Block = list[range]


def blocks_of(term: Term, n: int, most: int) -> list[Block] | None:
    """Split the items so that the term depends only on how many of each block a set has.

    A block is a list of ranges. The answer is None if the term's text needs more than ``most`` blocks.

    >>> from certify.core.terms import count, minimum
    >>> blocks_of(minimum(count(range(9)), count(range(2, 5))), 9, 4)
    [[range(0, 2), range(5, 9)], [range(2, 5)]]
    """
    groupings = list(term.groupings())
    cuts = sorted({0, n}.union(end for runs in groupings for run in runs for end in run[:2]))
    places = {cut: place for place, cut in enumerate(cuts)}
    labels = [0] * (len(cuts) - 1)
    in_use, fresh = Counter(labels), count(1)
    for runs in groupings:
        renamed: dict[tuple[int, Hashable], int] = {}
        for start, stop, key in runs:
            for place in range(places[start], places[stop]):
                old = labels[place]
                labels[place] = renamed.setdefault((old, key), next(fresh))
                in_use[labels[place]] += 1
                in_use[old] -= 1
                if not in_use[old]:
                    del in_use[old]
        if len(in_use) > most:
            return None
    blocks: dict[int, Block] = {}
    for label, (start, stop) in zip(labels, pairwise(cuts), strict=True):
        block = blocks.setdefault(label, [])
        block.append(range(block.pop().start if block and block[-1].stop == start else start, stop))
    return list(blocks.values())
