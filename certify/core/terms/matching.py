"""The best matching of a set's items into trees, each of which takes at most one."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import chain
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.limits import MAX_TABLE_ITEMS
from certify.core.numbers import Exact, json_number
from certify.core.terms.base import WHOLE_TABLE, Cube, Live, Run, Sets, Term, count_of, ratio, reach_of
from certify.core.terms.vectors import Vector, type_for
from certify.core.values import Cells

# With few trees, it is cheapest to keep the best value for each set of trees.
_FEW_TREES_FOR_CUBES = 6
_FEW_TREES_FOR_ROWS = 9


def _best_matching(trees: Sequence[Mapping[int, int]]) -> int:
    """The Hungarian method: each tree in turn enters along a shortest path of reassignments."""
    prices: dict[int, int] = {}
    owners: dict[int, int] = {}
    held: dict[int, int] = {}
    # A tree can always take an item of its own, which is worth nothing.
    offers = [{**tree, -1 - index: 0} for index, tree in enumerate(trees)]
    for entering in range(len(offers)):
        checkpoint("matching items to trees")
        reached: dict[int, tuple[int, int]] = {}
        queue: list[tuple[int, bool, int, int]] = []
        tree, base = entering, 0
        while True:
            for item, weight in offers[tree].items():
                if item not in reached:
                    heappush(queue, (base + prices.get(item, 0) - weight, item in owners, item, tree))
            while queue[0][2] in reached:
                heappop(queue)
            loss, owned, item, tree = heappop(queue)
            reached[item] = loss, tree
            if not owned:
                break
            tree = owners[item]
            base = loss + offers[tree][item] - prices.get(item, 0)
        for passed, (earlier, _) in reached.items():
            prices[passed] = prices.get(passed, 0) + loss - earlier
        while True:
            tree = owners[item] = reached[item][1]
            held[tree], item = item, held.get(tree, item)
            if tree == entering:
                break
    return sum(offers[tree][item] for tree, item in held.items())


def _offer(before: Cells, after: Cells, weights: Iterable[tuple[int, int]]) -> None:
    """Let each (bit, weight) raise ``after`` where that bit is set, from ``before`` where it is not."""
    for bit, weight in weights:
        shape = (-1, 2, before[0].size << bit)
        without, having = before.reshape(shape)[:, 0], after.reshape(shape)[:, 1]
        # NumPy is slow on short rows, so they are taken column by column.
        for source, target in zip(without.T, having.T, strict=True) if shape[2] < 8 else [(without, having)]:
            np.maximum(target, source + weight, out=target)


class Matching(Term):
    """The weight of the best matching. A tree maps items to non-negative weights."""

    def __init__(self, trees: Iterable[Mapping[int, Exact]]) -> None:
        self.trees = tuple(dict(sorted(tree.items())) for tree in trees)
        numbers = Vector.of([weight for tree in self.trees for weight in tree.values()])
        if numbers.low < 0:
            raise InputError("the weights of a tree must not be negative")
        self._denominator = numbers.denominator
        self._trees = [{i: int(w * numbers.denominator) for i, w in tree.items()} for tree in self.trees]
        self._bids: dict[int, list[tuple[int, int]]] = {}
        for index, tree in enumerate(self._trees):
            for item, weight in tree.items():
                self._bids.setdefault(item, []).append((index, weight))
        self._high = sum(max(tree.values(), default=0) for tree in self._trees)
        super().__init__(
            reach=reach_of(chain.from_iterable(self.trees)),
            size=len(numbers.cells) + len(self.trees),
            bits=math.log2(max(self._high, self._denominator)),
            piece=18 if len(self.trees) <= _FEW_TREES_FOR_CUBES else WHOLE_TABLE,
        )

    def at(self, row: bytes) -> Exact:
        trees = [{item: weight for item, weight in tree.items() if row[item]} for tree in self._trees]
        return ratio(_best_matching(trees), self._denominator)

    def on(self, sets: Sets, live: Live = None) -> Vector:
        if isinstance(sets, Cube):
            inside = [item for item in self._bids if sets.base[item]]
            if len(self.trees) <= _FEW_TREES_FOR_CUBES:
                cells = self._item_by_item(sets, inside)
            elif len(inside) <= 12 and len(sets.free) + len(inside) <= MAX_TABLE_ITEMS:
                cells = self._tree_by_tree(sets.opened(inside))[-count_of(sets) :].copy()
            else:
                return self.one_by_one(sets)
        elif len(self.trees) <= _FEW_TREES_FOR_ROWS:
            cells = self._on_rows(sets)
        elif 1 << len(self._bids) <= 1024 * len(sets):
            table = self._tree_by_tree(Cube(tuple(self._bids), b""))
            cells = table[sets[:, list(self._bids)] @ (1 << np.arange(len(self._bids)))]
        else:
            return self.one_by_one(sets)
        return Vector(cells, self._denominator, 0, self._high)

    def _no_items(self, columns: int) -> Cells:
        """The best value for each set of trees (a line) and each set of items (a column), at the start."""
        return np.zeros((1 << len(self.trees), columns), type_for(self._high, columns << len(self.trees)))

    def _with_item(self, best: Cells, item: int) -> Cells:
        checkpoint("matching items to trees")
        after = best.copy()
        _offer(best, after, self._bids.get(item, ()))
        return after

    def _on_rows(self, rows: Cells) -> Cells:
        best = self._no_items(len(rows))
        for item in self._bids:
            best = np.where(rows[:, item], self._with_item(best, item), best)
        return best[-1].copy()  # type: ignore[no-any-return]

    def _item_by_item(self, cube: Cube, inside: list[int]) -> Cells:
        type_for(self._high, count_of(cube) << len(self.trees))
        best = self._no_items(1)
        for item in inside:
            best = self._with_item(best, item)
        for item in cube.free:
            best = np.hstack([best, self._with_item(best, item)])
        return best[-1].copy()  # type: ignore[no-any-return]

    def _tree_by_tree(self, cube: Cube) -> Cells:
        best = np.zeros((count_of(cube), 1), type_for(self._high, 2 * count_of(cube)))
        for tree in self._trees:
            checkpoint("matching items to trees")
            _offer(
                best.copy(), best, [(bit, tree[item]) for bit, item in enumerate(cube.free) if item in tree]
            )
        return best.ravel()

    def groupings(self) -> Iterator[Sequence[Run]]:
        return ([(item, item + 1, weight) for item, weight in tree.items()] for tree in self._trees)

    def document(self) -> dict[str, Any]:
        trees = [[[item + 1, json_number(w)] for item, w in tree.items()] for tree in self.trees]
        return {"op": "matching", "trees": trees}
