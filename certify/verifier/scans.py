"""Each condition, checked at all of its places in a table, in plain NumPy."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from math import comb
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import Exact
from certify.core.sets import mask_of, members, set_sizes
from certify.core.values import Cells, Table, cell_bytes, integer_type
from certify.verifier.conditions import Condition, Place


class Block(NamedTuple):
    """The slacks of many inequalities in units of cells, their common Σ|c|, and the place of each index."""

    slack: Cells
    weight: int
    place: Callable[[int], Place]
    done: float = 0.0


def _cells(table: Table, room: int) -> Cells:
    """Integer cells in which ``room`` of them can be added or subtracted without overflow."""
    cells = table.numerators(room)
    require_memory(2 * cells.nbytes, "rescanning the table")
    return cells


def halves(cells: Cells, item: int) -> tuple[Cells, Cells]:
    """Views of the sets without the item, and of the same sets with it."""
    split = cells.reshape(-1, 2, 1 << item)
    return split[:, 0], split[:, 1]


def _steps(cells: Cells, item: int) -> Cells:
    """f(S+item) − f(S), as a table over the other items."""
    without, including = halves(cells, item)
    return (including - without).ravel()


def _spread(index: int, *items: int) -> int:
    """The set at ``index`` in a table that leaves out ``items``, given in increasing order."""
    for item in items:
        index = (index >> item << item + 1) | (index & (1 << item) - 1)
    return index


def _single(index: int) -> Place:
    return (index,)


def _normalised(table: Table, _: Condition) -> Iterator[Block]:
    yield Block(np.array([-abs(int(table.integral().cells[0]))], object), 1, lambda _: ())


def _nonnegative(table: Table, _: Condition) -> Iterator[Block]:
    yield Block(table.integral().cells, 1, _single)


def _monotone(table: Table, _: Condition) -> Iterator[Block]:
    cells = _cells(table, 2)
    for i in range(table.n):
        yield Block(_steps(cells, i), 2, partial(lambda i, k: (_spread(k, i), 1 << i), i), i / table.n)


def _modular(sign: int, table: Table, _: Condition) -> Iterator[Block]:
    def place(i: int, j: int, index: int) -> Place:
        return _spread(index, i, j) | 1 << i, _spread(index, i, j) | 1 << j

    cells = _cells(table, 4)
    for j in range(table.n):
        steps = sign * _steps(cells, j)
        for i in range(j):
            yield Block(_steps(steps, i), 4, partial(place, i, j), (comb(j, 2) + i) / comb(table.n, 2))


def _triple(table: Table, _: Condition) -> Iterator[Block]:
    def place(triple: tuple[int, ...], alone: int, index: int) -> Place:
        return _spread(index, *triple), *(1 << i for i in triple if i != alone), 1 << alone

    cells = _cells(table, 4)
    for count, (i, j, k) in enumerate(combinations(range(table.n), 3)):
        cube = cells.reshape(-1, 2, 1 << k - j - 1, 2, 1 << j - i - 1, 2, 1 << i)
        # Each sum is f(S + one item) + f(S + the other two).
        with_i = cube[:, 0, :, 0, :, 1] + cube[:, 1, :, 1, :, 0]
        with_j = cube[:, 0, :, 1, :, 0] + cube[:, 1, :, 0, :, 1]
        with_k = cube[:, 1, :, 0, :, 0] + cube[:, 0, :, 1, :, 1]
        for alone, own, *others in (
            (k, with_k, with_i, with_j),
            (j, with_j, with_i, with_k),
            (i, with_i, with_j, with_k),
        ):
            slack = np.maximum(*others) - own
            yield Block(slack, 4, partial(place, (i, j, k), alone), count / comb(table.n, 3))


def _subadditive(table: Table, _: Condition) -> Iterator[Block]:
    """Each item is outside A∪B (0), in A and perhaps in B (1), or in B alone (2): 3^n cases, not 4^n."""
    cells, n = _cells(table, 3), table.n

    def cases(a: Cells, b: Cells, union: Cells) -> list[tuple[Cells, Cells, Cells]]:
        h = len(a) // 2
        return [
            (a[:h], b[:h], union[:h]),
            (a[h:], np.minimum(b[:h], b[h:]), union[h:]),
            (a[:h], b[h:], union[h:]),
        ]

    def place(fixed: list[int], index: int) -> Place:
        digits = [index // 3 ** (n - len(fixed) - 1 - i) % 3 for i in range(n - len(fixed))] + fixed[::-1]
        a = mask_of(i for i in range(n) if digits[i] == 1)
        choices = np.array([mask_of(i for i in range(n) if digits[i] == 2)])
        for i in members(a):
            choices = np.concatenate([choices, choices | 1 << i])
        return a, int(choices[cells[choices].argmin()])

    def descend(parts: tuple[Cells, Cells, Cells], fixed: list[int]) -> Iterator[Block]:
        if n - len(fixed) > 11:
            for digit, case in enumerate(cases(*parts)):
                yield from descend(case, [*fixed, digit])
            return
        a, b, union = (part[:, None] for part in parts)
        while len(a) > 1:
            a, b, union = (np.concatenate(three, axis=1) for three in zip(*cases(a, b, union), strict=True))
        done = sum(digit / 3 ** (depth + 1) for depth, digit in enumerate(fixed))
        yield Block(a + b - union, 3, partial(place, fixed), done)

    return descend((cells, cells, cells), [])


def _self_bounding(table: Table, condition: Any) -> Iterator[Block]:
    def place(points: Cells, items: Cells, index: int) -> Place:
        return int(points[index]), mask_of(items[index])

    n, top, bottom = table.n, condition.a.numerator, condition.a.denominator
    cells = _cells(table, top + 2 * (n + 1) * bottom)
    slack = top * cells
    for i in range(n):
        checkpoint("the self-bounding scan", i / n)
        without, including = halves(slack, i)
        rise = (bottom * _steps(cells, i)).reshape(without.shape)
        including -= np.maximum(rise, 0)
        without += np.minimum(rise, 0)
    # Σ|c| grows with the number k of items flipped, so each violated point is tried on its k largest drops.
    for start in range(0, len(cells), 1 << 14):
        points = start + np.flatnonzero(slack[start : start + (1 << 14)] < 0)
        if len(points) == 0:
            continue
        drops = bottom * (cells[points, None] - cells[points[:, None] ^ (1 << np.arange(n))])
        items = np.argsort(-drops, axis=1, kind="stable")
        drops = np.take_along_axis(drops, items, axis=1)
        for k in reversed(range(n + 1)):
            rows = (drops[:, :k] > 0).all(axis=1)
            left = top * cells[points[rows]] - drops[rows, :k].sum(axis=1, dtype=cells.dtype)
            weight = abs(top - k * bottom) + k * bottom
            yield Block(left, weight, partial(place, points[rows], items[rows, :k]), start / len(cells))


def coverage_weights(table: Table) -> Cells:
    """The weight covered by exactly the items T, for each T, over the denominator of the integral table."""
    whole = table.integral()
    largest = max(whole.magnitude, 1) << table.n
    require_memory(len(table) * (cell_bytes(largest) + 3), "rescanning the table")
    weights = whole.cells[::-1].astype(integer_type(largest))
    weights *= -1
    for i in range(table.n):
        checkpoint("the coverage weights", i / table.n)
        without, including = halves(weights, i)
        including -= without
    weights[0] = 0
    return weights


def _coverage_weight(table: Table, _: Condition) -> Iterator[Block]:
    weights = coverage_weights(table)
    sizes = np.where(weights < 0, set_sizes(table.n), 0)
    for size in range(1, int(sizes.max()) + 1):
        sets = np.flatnonzero(sizes == size)
        yield Block(weights[sets], 1 << size, partial(lambda sets, k: (int(sets[k]),), sets))


def _by_last_item(combine: np.ufunc, weight: int, table: Table, _: Condition) -> Iterator[Block]:
    for i in range(table.n):
        # Widened one item at a time, since most tables fail within the first few.
        cells = table.integral().cells[: 2 << i].astype(integer_type(3 * table.integral().magnitude))
        gap = cells[1 << i :] - combine(cells[: 1 << i], cells[1 << i : (1 << i) + 1])
        yield Block(-abs(gap), weight, partial(lambda i, k: (k, 1 << i), i), 2 ** (i - table.n))


def _cells_and_sizes(table: Table) -> tuple[Cells, Cells]:
    whole = table.integral()
    dtype = integer_type(whole.magnitude + (table.n + 1) * whole.denominator)
    require_memory(4 * len(table) * dtype.itemsize, "rescanning the table")
    return whole.cells.astype(dtype, copy=False), set_sizes(table.n).astype(dtype) * whole.denominator


def _at_most_size(table: Table, _: Condition) -> Iterator[Block]:
    singles = table.integral().cells[1 << np.arange(table.n)].astype(object)
    yield Block(table.integral().denominator - singles, 1, lambda i: (1 << i,))
    cells, sizes = _cells_and_sizes(table)
    yield Block(sizes - cells, 1, _single)


def _whole(table: Table, _: Condition) -> Iterator[Block]:
    if (unit := table.integral().denominator) > 1:
        cells, sizes = _cells_and_sizes(table)
        above = np.minimum(np.maximum(cells, 0), sizes) % unit
        yield Block(-np.minimum(above, unit - above), 1, _single)


_BLOCKS: dict[str, Callable[[Table, Condition], Iterator[Block]]] = {
    "normalised": _normalised,
    "nonnegative": _nonnegative,
    "monotone": _monotone,
    "submodular": partial(_modular, -1),
    "supermodular": partial(_modular, 1),
    "triple": _triple,
    "subadditive": _subadditive,
    "self-bounding": _self_bounding,
    "coverage-weight": _coverage_weight,
    "sum": partial(_by_last_item, np.add, 3),
    "maximum": partial(_by_last_item, np.maximum, 2),
    "at-most-size": _at_most_size,
    "whole": _whole,
}
# Tables never change, and the classes of one function share most of their conditions.
_scanned: WeakKeyDictionary[Table, dict[tuple[Condition, Exact], Place | None]] = WeakKeyDictionary()


def worst_place(table: Table, condition: Condition, tolerance: Exact) -> Place | None:
    """A place violated by more than the tolerance explains; else the largest violation; else None."""
    known = _scanned.setdefault(table, {})
    if (condition, tolerance) not in known:
        known[condition, tolerance] = _scan(table, condition, tolerance)
    return known[condition, tolerance]


def _scan(table: Table, condition: Condition, tolerance: Exact) -> Place | None:
    least, worst = 0, None
    for block in _BLOCKS[condition.name](table, condition):
        checkpoint(f"the {condition.name} scan", block.done)
        low = int(block.slack.min()) if block.slack.size else 0
        if low < 0 and low + tolerance * table.integral().denominator * block.weight < 0:
            return block.place(int(block.slack.argmin()))
        if low < least:
            least, worst = low, block.place(int(block.slack.argmin()))
    return worst
