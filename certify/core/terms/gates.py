"""Weighted sets of items: polynomials, coverage, cuts, bids and exceptional sets."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact, json_number
from certify.core.terms.base import Cube, Live, Run, Sets, Term, count_of, ratio, reach_of
from certify.core.terms.vectors import Vector, type_for, weighted
from certify.core.text import no_such
from certify.core.values import Cells

# Whether a set of ``length`` items is on, when ``hits`` of them are among the ``size`` chosen items.
GATES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "all": lambda hits, length, size: hits == length,
    "any": lambda hits, length, size: hits > 0,
    "odd": lambda hits, length, size: hits % 2 == 1,
    "exactly": lambda hits, length, size: (hits == length) & (length == size),
    "best": lambda hits, length, size: hits == length,
}
_CELLS_AT_ONCE = 1 << 22


def _add(low: Cells, high: Cells) -> None:
    high += low


def _keep_best(low: Cells, high: Cells) -> None:
    np.maximum(low, high, out=high)


def _add_and_subtract(low: Cells, high: Cells) -> None:
    low += high
    high *= -2
    high += low


def _transform(out: Cells, masks: Cells, weights: Cells, merge: np.ufunc, step: Callable[..., None]) -> None:
    """Put the weights at their masks and apply ``step`` along every axis, skipping parts that are empty."""
    half = len(out) // 2
    if not masks.any():
        out[:] = merge.reduce(weights, initial=0)
    elif len(masks) * 512 < len(out):
        upper = masks >= half
        _transform(out[:half], masks[~upper], weights[~upper], merge, step)
        if upper.any():
            _transform(out[half:], masks[upper] - half, weights[upper], merge, step)
            step(out[:half], out[half:])
        else:
            out[half:] = out[:half]
    else:
        checkpoint("evaluating the term")
        out[:] = 0
        merge.at(out, masks, weights)
        for axis in range(half.bit_length()):
            pairs = out.reshape(-1, 2, 1 << axis)
            # NumPy is slow on short rows, so a long table takes its lowest axes column by column.
            for part in pairs.transpose(2, 0, 1) if axis < 3 and half > 1024 else [pairs]:
                step(part[:, 0], part[:, 1])


class Gates(Term):
    """The total weight of the sets that are on; for the kind "best", the largest such weight, or 0."""

    def __init__(self, kind: str, sets: Iterable[Iterable[int]], weights: Iterable[Exact]) -> None:
        if kind not in GATES:
            raise InputError(no_such("gate", kind, GATES))
        self.kind, self.sets, self.weights = kind, tuple(map(tuple, sets)), tuple(weights)
        if len(self.sets) != len(self.weights):
            raise InputError(f"there are {len(self.sets):,} sets but {len(self.weights):,} weights")
        if any(len(set(members)) != len(members) for members in self.sets):
            raise InputError("a set lists an item twice")
        numbers = Vector.of(self.weights)
        self._denominator = numbers.denominator
        self._weights: list[int] = numbers.cells.tolist()
        self._low = 0 if kind == "best" else sum(w for w in self._weights if w < 0)
        self._high = max(numbers.high, 0) if kind == "best" else sum(w for w in self._weights if w > 0)
        self._bound = max(self._high - self._low, numbers.bound) * (2 if kind == "odd" else 1)
        super().__init__(
            reach=reach_of(chain.from_iterable(self.sets)),
            size=sum(map(len, self.sets)) + len(self.sets),
            bits=math.log2(max(self._bound, self._denominator)),
            piece=24,
        )

    def at(self, row: bytes) -> Exact:
        gate, size = GATES[self.kind], row.count(1) if self.kind == "exactly" else 0
        pairs = zip(self.sets, self._weights, strict=True)
        on = [w for members, w in pairs if gate(sum([row[i] for i in members]), len(members), size)]
        return ratio(max([0, *on]) if self.kind == "best" else sum(on), self._denominator)

    @cached_property
    def _flat(self) -> tuple[Cells, Cells, Cells]:
        """All members in one array, each set led by -1 so that none is empty; the starts; the lengths."""
        members = np.fromiter(chain.from_iterable((-1, *members) for members in self.sets), np.intp)
        return members, np.flatnonzero(members < 0), np.array(list(map(len, self.sets)))

    def on(self, sets: Sets, live: Live = None) -> Vector:
        if not self.sets:
            return Vector.of([0])
        weights = np.array(self._weights, type_for(self._bound, count_of(sets)))
        cells = self._on_cube(sets, weights) if isinstance(sets, Cube) else self._on_rows(sets, weights)
        return Vector(cells, self._denominator, self._low, self._high)

    def _on_rows(self, rows: Cells, weights: Cells) -> Cells:
        members, starts, lengths = self._flat
        merge = {"any": np.bitwise_or, "odd": np.bitwise_xor}.get(self.kind, np.bitwise_and)
        cells = np.empty(len(rows), weights.dtype)
        step = max(8, min(_CELLS_AT_ONCE // len(starts), 8 * _CELLS_AT_ONCE // len(members)))
        for start in range(0, len(rows), step):
            checkpoint("evaluating the term")
            part = rows[start : start + step]
            # Eight sets to a byte; the last line is the neutral member that -1 picks.
            packed = np.packbits(np.vstack([part.T, np.full(len(part), merge is np.bitwise_and)]), axis=1)
            merged = merge.reduceat(packed[members], starts)
            on = np.unpackbits(merged, axis=1, count=len(part)).view(np.bool_).T
            if self.kind == "exactly":
                on = on & (np.count_nonzero(part, axis=1)[:, None] == lengths)
            best = self.kind == "best"
            cells[start : start + step] = (
                (on * weights).max(axis=1, initial=0) if best else weighted(on, weights)
            )
        return cells

    def _on_cube(self, cube: Cube, weights: Cells) -> Cells:
        members, starts, lengths = self._flat
        bits = np.zeros(len(cube.base) + 1, np.int64)
        bits[list(cube.free)] = 1 << np.arange(len(cube.free))
        masks = np.add.reduceat(bits[members], starts)
        hits = np.add.reduceat(np.frombuffer(cube.base + b"\0", np.uint8)[members], starts, dtype=np.int64)
        possible = hits + np.bitwise_count(masks) == lengths
        total = np.array(sum(self._weights) if self.kind in ("any", "odd") else 0, weights.dtype)
        cells = np.zeros(count_of(cube), weights.dtype)
        if self.kind == "all":
            _transform(cells, masks[possible], weights[possible], np.add, _add)
        elif self.kind == "best":
            _transform(cells, masks[possible], weights[possible], np.maximum, _keep_best)
        elif self.kind == "exactly":
            possible &= hits == cube.base.count(1)
            np.add.at(cells, masks[possible], weights[possible])
        elif self.kind == "any":
            # The sets that are off are those inside the complement.
            _transform(cells, masks[hits == 0], weights[hits == 0], np.add, _add)
            cells = total - cells[::-1]
        else:
            # This gives the weight of the even sets less that of the odd ones.
            _transform(cells, masks, np.where(hits % 2, -weights, weights), np.add, _add_and_subtract)
            np.subtract(total, cells, out=cells)
            cells //= 2
        return cells

    def groupings(self) -> Iterator[Sequence[Run]]:
        return ([(item, item + 1, 1) for item in members] for members in self.sets)

    def document(self) -> dict[str, Any]:
        sets = [[item + 1 for item in members] for members in self.sets]
        return {"op": self.kind, "sets": sets, "weights": list(map(json_number, self.weights))}
