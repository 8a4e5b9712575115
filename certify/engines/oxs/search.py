"""Trees or an obstruction for a whole table, found on its independent parts or on a small restriction."""

from dataclasses import dataclass

import numpy as np

from certify.core.limits import require_memory
from certify.core.sets import mask_of, members
from certify.core.values import Cells, cell_bytes, integer_type
from certify.engines.oxs.walk import Care, Obstruction, Trees, walk
from certify.verifier.rules.oxs import restricted, with_tree


@dataclass(frozen=True)
class Located:
    """An obstruction in the restriction to ``items``, in which they are numbered from 0."""

    items: int
    obstruction: Obstruction


def lift(subset: int, items: int) -> int:
    """A set of a restriction to ``items``, as a set of the whole table."""
    return mask_of(item for k, item in enumerate(members(items)) if subset >> k & 1)


def parts(cells: Cells) -> list[int]:
    """The smallest sets of items over which a polymatroid is a sum. The cells need room for two values."""
    splitting = cells + cells[::-1] == cells[-1]
    require_memory(20 * int(np.count_nonzero(splitting)), "splitting the function into independent parts")
    separators = np.flatnonzero(splitting)
    found, left = [], len(cells) - 1
    while left:
        holding = separators & (left & -left) != 0
        part = int(np.bitwise_and.reduce(separators[holding], initial=left))
        found.append(part)
        separators, left = separators[~holding], left & ~part
    return found


def errors(cells: Cells, trees: Trees) -> Cells:
    """The value of each set under the trees, less its value in the table."""
    bound = max(int(cells.max()), -int(cells.min())) + sum(map(max, trees))
    require_memory(3 * len(cells) * cell_bytes(bound), "evaluating OXS trees")
    values = np.zeros(len(cells), integer_type(bound))
    for tree in trees:
        values = with_tree(values, tree)
    return np.asarray(values - cells)


def search(cells: Cells, slack: int = 0, care: Care = Care.PATIENT) -> Trees | Located:
    """Walk on each part. The trees are right if the table is OXS, and have not been checked."""
    n, trees = len(cells).bit_length() - 1, Trees()
    for items in [len(cells) - 1] if slack else parts(cells):
        found = walk(restricted(cells, items), slack, care)
        if isinstance(found, Obstruction):
            return Located(items, found)
        for tree in found:
            weights = dict(zip(members(items), tree, strict=True))
            trees.append([weights.get(item, 0) for item in range(n)])
    return trees


def obstruct(cells: Cells, slack: int = 0) -> Located | None:
    """An obstruction that ``search`` missed: drop items while there are no trees, then look everywhere."""
    care = Care.WARY if slack else Care.WARY | Care.PATIENT
    items = len(cells) - 1
    for dropped in (0, *(1 << item for item in members(items))):
        fewer = restricted(cells, items ^ dropped)
        found = search(fewer, slack, care)
        if isinstance(found, Located):
            return Located(lift(found.items, items ^ dropped), found.obstruction)
        if int(np.abs(errors(fewer, found)).max()) > slack:
            items ^= dropped
    last = walk(restricted(cells, items), slack, care | Care.THOROUGH)
    return Located(items, last) if isinstance(last, Obstruction) else None
