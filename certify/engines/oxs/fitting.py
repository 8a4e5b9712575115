"""Moving trees closer to a noisy table, by a sequence of linear programs in floats.

No matching may weigh too much, which is linear; some matching of each set must weigh enough, which becomes
linear once that matching is fixed. So each round takes the best matchings of the trees that it starts from.
"""

from random import Random

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from certify.core.budget import checkpoint, seconds_left
from certify.core.limits import require_memory
from certify.core.sets import members
from certify.core.values import Cells, cell_bytes, integer_type
from certify.engines.oxs.walk import Trees
from certify.verifier.rules.oxs import with_tree

Matching = tuple[int, ...]

_ROUNDS_AN_ITEM = 3
_SETS_A_ROUND = 256
_MOST_SETS = 1024


def _best_matching(layers: list[Cells], trees: Trees, subset: int) -> Matching:
    """The weights that a best matching of the set uses, numbered tree by tree."""
    used = []
    for j in reversed(range(len(trees))):
        before, value = layers[j], layers[j + 1][subset]
        for item in members(subset):
            if before[subset ^ 1 << item] + trees[j][item] == value:
                used.append(j * len(trees[j]) + item)
                subset ^= 1 << item
                break
    return tuple(used)


def _improved(
    cells: Cells, trees: Trees, rows: list[tuple[int, int, Matching]], allowed: int, scale: int
) -> Trees | None:
    """Minimise the total by which sets are off by more than ``allowed``. A row is (sign, set, matching)."""
    weights = [weight for tree in trees for weight in tree]
    excess = {subset: len(weights) + k for k, subset in enumerate({subset for _, subset, _ in rows})}
    entries, limits = [], []
    for row, (sign, subset, matching) in enumerate(rows):
        entries += [*((sign, row, column) for column in matching), (-1, row, excess[subset])]
        room = allowed - sign * (sum(weights[column] for column in matching) - int(cells[subset]))
        limits.append(min(room, 1000 * scale) / scale)
    signs, row_numbers, columns = zip(*entries, strict=True)
    result = linprog(
        [0] * len(weights) + [1] * len(excess),
        coo_array((signs, (row_numbers, columns)), shape=(len(rows), len(weights) + len(excess))),
        limits,
        bounds=[(-min(weight, scale) / scale, 1) for weight in weights] + [(0, None)] * len(excess),
        options={"time_limit": max(0.01, min(seconds_left(), 2.0))},
    )
    if not result.success:
        return None
    moves = iter(result.x.tolist())
    return [[max(0, w + (round(next(moves) * 2**40) * scale >> 40)) for w in tree] for tree in trees]


def fit(cells: Cells, trees: Trees, allowed: int, enough: int) -> Trees | None:
    """Aim for errors of at most ``allowed``, and return the first trees that have none above ``enough``."""
    ceiling = max(int(cells.max()), -int(cells.min()))
    bound = ceiling * (len(trees) + 1)
    require_memory((len(trees) + 4) * len(cells) * max(cell_bytes(bound), 8), "fitting OXS trees")
    watched: dict[int, None] = {}
    heavy: dict[tuple[int, int, Matching], None] = {}
    last, learned, shaker = None, True, Random(0)
    for _ in range(_ROUNDS_AN_ITEM * len(trees[0]) if trees else 0):
        checkpoint("fitting OXS trees")
        trees = [[min(weight, ceiling) for weight in tree] for tree in trees]
        layers = [np.zeros(len(cells), integer_type(bound))]
        for tree in trees:
            layers.append(with_tree(layers[-1], tree))
        misses = np.abs(layers[-1] - cells)
        if (worst := int(misses.max())) <= enough:
            return trees
        total = misses.sum(dtype=object)
        if last is not None and 50 * total > 49 * last and not learned:
            # The matchings are stuck: shake the weights, so that others get their turn.
            trees, last = [[max(0, w + shaker.randint(-worst, worst)) for w in tree] for tree in trees], None
            continue
        last, known = total, len(heavy)
        watched |= dict.fromkeys(np.argsort(misses)[-_SETS_A_ROUND:].tolist())
        current = [(subset, _best_matching(layers, trees, subset)) for subset in list(watched)[-_MOST_SETS:]]
        heavy |= dict.fromkeys((1, subset, matching) for subset, matching in current)
        learned = 20 * (len(heavy) - known) > len(current)
        light = [(-1, subset, matching) for subset, matching in current]
        if (better := _improved(cells, trees, [*heavy, *light], allowed, worst)) is None:
            break
        trees = better
    return None
