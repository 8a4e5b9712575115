"""Drives the simplex over a table: picks the arithmetic, orders the sets and keeps the time limit."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.sets import mask_of
from certify.core.values import Cells
from certify.engines.loading import use_engines
from certify.engines.xos import simplex
from certify.engines.xos.passes import TASK
from certify.engines.xos.results import Clauses, Cover
from certify.engines.xos.workspace import (
    CURSOR,
    DETERMINANT,
    FOUND,
    OVERFLOW,
    PAUSED,
    ROW,
    ROW_BITS,
    SIZE,
    SOLVED,
    Basis,
    Job,
    new_basis,
    plain_job,
)

# Compiled code takes tables below this, so that two cells and a capacity's worth of weights fit int64.
WIDEST_COMPILED = 1 << 61
_PIECE = 1 << 16
# Up to this many items, one list of all the sets costs less than a call for each size.
_LISTED = 14
_FOUND_ROWS = 1 << 10
# Compiled code comes back to a checkpoint after about this many cells.
_QUANTUM = 1 << 27
# Without numba a set of the table costs from a tenth of this, with few clauses, to three times as much.
_PLAIN_SECONDS = 1e-5


def _capacity(lanes: Cells) -> int:
    return 1 << (8 * lanes.itemsize - 2)


@cache
def _sizes(n: int) -> Cells:
    return np.bitwise_count(np.arange(1 << n)).astype(np.int8)


@cache
def _largest_first(n: int) -> Cells:
    return np.argsort(_sizes(n), kind="stable")[::-1].astype(np.int64)


@cache
def small_sets(n: int) -> Cells:
    """Every set of two or three items, and a few larger ones of a large table; the smallest first."""
    sets = [mask_of(items) for size in (2, 3) for items in combinations(range(n), size)]
    if n >= 16:
        random = np.random.default_rng(n)
        sets += [mask_of(random.permutation(n)[:size]) for size in range(4, 10) for _ in range(2 * n)]
    return np.array(sets, np.int64)


def _read_only(cells: Cells) -> Cells:
    view = cells.view()
    view.flags.writeable = False
    return view


def _refutation(basis: Basis) -> Cover:
    """The violated set is a multiple of the target less other basic sets: together they cover the target."""
    size = int(basis.state[SIZE])
    column, sets = basis.column[:size].tolist(), basis.sets[:size].tolist()
    amounts = {int(basis.scratch[0, 0]): int(basis.state[DETERMINANT])}
    amounts |= {sets[r]: -column[r] for r in range(1, size) if column[r]}
    return Cover(sets[0], {mask: simplest(Fraction(amounts[mask], column[0])) for mask in sorted(amounts)})


class Search:
    """A search for clauses that stay under ``upper + allowance`` and reach ``lower − allowance``.

    The tables hold integers within ±``magnitude``, in multiples of ``unit``. ``upper`` is monotone and at
    least −allowance; ``lower[0]`` is at most the allowance. A search may share another's progress.
    """

    def __init__(
        self,
        lower: Cells,
        upper: Cells,
        magnitude: int,
        unit: Exact,
        allowance: int = 0,
        sharing: "Search | None" = None,
    ) -> None:
        self.n, self.unit = len(lower).bit_length() - 1, unit
        self.clauses: Clauses = sharing.clauses if sharing else Clauses(self.n)
        self.pending: Cells = sharing.pending if sharing else self._all_pending(lower, allowance)
        self.plain = plain_job(lower, upper, self.pending, magnitude, allowance)
        self.compiled = self.plain.top < WIDEST_COMPILED and use_engines(_PLAIN_SECONDS * len(lower))
        self.job = self._compiled_job() if self.compiled else self.plain
        self.basis = (
            new_basis(max(self.n, ROW_BITS), np.int64) if self.compiled else new_basis(self.n, object)
        )

    def _all_pending(self, lower: Cells, allowance: int) -> Cells:
        require_memory(len(lower), TASK)
        pending = np.zeros(max(len(lower), ROW), np.int8)
        sizes = _sizes(min(self.n, _PIECE.bit_length() - 1))
        for start in range(0, len(lower), len(sizes)):
            piece = slice(start, start + len(sizes))
            np.multiply(sizes + start.bit_count(), lower[piece] > allowance, out=pending[piece])
        return pending

    def _compiled_job(self) -> Job:
        from certify.engines.vector import aligned_empty

        job = self.plain
        # Each type is compiled once, so a table keeps a rare type only where that saves real memory.
        dtype: Any = np.int16 if job.top < 1 << 15 else np.int32 if job.top < 1 << 31 else np.int64
        if job.lower.dtype == job.upper.dtype == np.int8 and dtype == np.int16 and self.n > 24:
            dtype = np.int8

        def converted(cells: Cells) -> Cells:
            if cells.dtype != dtype:
                require_memory(len(cells) * np.dtype(dtype).itemsize, TASK)
            cells = cells.astype(dtype, copy=False)
            # Items that change nothing fill up a table that is shorter than a row.
            return _read_only(np.tile(cells, ROW // len(cells)) if len(cells) < ROW else cells)

        upper = converted(job.upper)
        lower = upper if job.lower is job.upper else converted(job.lower)
        lanes = aligned_empty(2 * ROW, np.int32 if upper.itemsize <= 2 else np.int64)
        return job._replace(
            lower=lower, upper=upper, lanes=lanes, capacity=_capacity(lanes), quantum=_QUANTUM
        )

    def solve(self, sets: Cells, keep: bool = True, done: float | None = None) -> Iterator[Cover]:
        """Solve the pending ones of ``sets``, and yield a cover for each that has no clause."""
        return self._solve(self.job, self.basis, sets, keep, done)

    def _solve(self, job: Job, basis: Basis, sets: Cells, keep: bool, done: float | None) -> Iterator[Cover]:
        sweep = simplex.sweep
        if job.capacity:
            from certify.engines.xos.compiled import sweep
        width = len(basis.items)
        found = np.empty((min(len(sets), _FOUND_ROWS) if keep else 0, 2 * width + 1), basis.state.dtype)
        basis.state[CURSOR] = 0
        while True:
            checkpoint(TASK, done)
            outcome = sweep(job, basis, sets, found)
            rows = found[: basis.state[FOUND]]
            if width > self.n:
                rows = np.hstack([rows[:, : self.n], rows[:, width : width + self.n], rows[:, -1:]])
            self.clauses.add(rows, self.unit)
            if outcome == SOLVED:
                return
            if outcome != PAUSED:
                at = basis.state[CURSOR]
                basis.state[CURSOR] += 1
                if outcome == OVERFLOW:
                    yield from self._solve(
                        self.plain, new_basis(self.n, object), sets[at : at + 1], keep, done
                    )
                else:
                    yield _refutation(basis)

    def solve_all(self) -> Iterator[Cover]:
        """Solve every pending set, the largest first, since their clauses serve the most."""
        if self.n <= _LISTED:
            yield from self.solve(_largest_first(self.n))
            return
        total, step = 1 << self.n, _PIECE << 2
        passed = 0
        for size in range(self.n, 0, -1):
            for start in reversed(range(0, total, step)):
                sets = (self.pending[start : start + step] == size).nonzero()[0]
                if len(sets):
                    yield from self.solve(sets[::-1] + start, done=passed / total)
                elif start:
                    checkpoint(TASK, passed / total)
            passed += math.comb(self.n, size)
