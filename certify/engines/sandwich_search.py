"""The floating-point half of fitting weights between bounds. It only proposes; see ``sandwich``."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from certify.core.sets import Rows
from certify.core.values import Cells
from certify.engines.highs import run_highs
from certify.engines.integers import float_totals

TASK = "fitting the weights"
# The fewest violated bounds of each side that a round adds.
LEAST_BATCH = 20
_SLOP = 1e-6


class Search:
    """Lower the least t for which lower ≤ rows·v ≤ t·upper, by adding violated bounds to a warm HiGHS.

    The bounds are floats of at most 1, and 0 means none. Bound k is the lower one of row k, and bound ~k its
    upper one.
    """

    def __init__(self, rows: Rows, lower: Cells, upper: Cells, nonnegative: bool) -> None:
        self.rows, self.lower, self.upper, self.nonnegative = rows, lower, upper, nonnegative
        self._floored, self._capped = np.flatnonzero(lower), np.flatnonzero(upper)
        self._levels = np.where(lower > 0, lower, upper)
        self.used: list[int] = []
        self.binding: list[int] = []
        # The first weights, scaled to just meet the upper bounds.
        self.filler: Cells = np.zeros(rows.shape[1])
        self.value = 0.0

    def guess(self) -> Cells:
        """For each column, its mean share of the bounds of its rows."""
        shares = self._levels / np.maximum(np.count_nonzero(self.rows, axis=1), 1)
        guess: Cells = np.einsum("ij,i->j", self.rows, shares) / np.maximum(self.rows.sum(axis=0), 1)
        return guess

    def loads(self, weights: Cells) -> tuple[Cells, Cells]:
        """Each total over its lower bound, and over its upper bound."""
        sums = float_totals(self.rows, weights)
        return sums[self._floored] / self.lower[self._floored], sums[self._capped] / self.upper[self._capped]

    def rounds(self, start: Cells) -> Iterator[tuple[Cells, float, float]]:
        """Ever better weights, each with its least load on a lower bound and its greatest on an upper one.

        ``value`` is meanwhile a bound on t from below. It ends at the optimum, or where HiGHS gives up.
        """
        below, above = self.loads(start)
        self.filler = start / (above.max(initial=0) or 1)
        if self.nonnegative:
            yield start, below.min(), above.max(initial=0)
        # In these units no coefficient is above 1, however far apart the bounds are.
        levels = np.where(self._levels > 0, self._levels, 1)
        order = np.argsort(levels)
        units = levels[order[self.rows[order].argmax(axis=0)]]
        highs, batch = self._model(), max(LEAST_BATCH, len(units) // 2)
        new = self._worst(below, np.inf, above, -np.inf, batch)
        while new:
            self._add(highs, new, units)
            if (solution := self._solve(highs)) is None:
                return
            self.value, weights = solution[-1], np.where(abs(solution[:-1]) > 1e-9, solution[:-1], 0) * units
            if self.nonnegative:
                weights = np.maximum(weights, 0)
            below, above = self.loads(weights)
            yield weights, below.min(), above.max(initial=0)
            violated, used = (
                self._worst(below, 1 - _SLOP, above, self.value * (1 + _SLOP), batch),
                set(self.used),
            )
            new = [bound for bound in violated if bound not in used]

    def _worst(self, below: Cells, floor: float, above: Cells, cap: float, count: int) -> list[int]:
        def lowest(loads: Cells, limit: float) -> Cells:
            found = np.flatnonzero(loads < limit)
            return found if len(found) <= count else found[np.argpartition(loads[found], count)[:count]]

        return [
            *self._floored[lowest(below, floor)].tolist(),
            *(~self._capped[lowest(-above, -cap)]).tolist(),
        ]

    def _model(self) -> Any:
        import highspy

        highs, size = highspy.Highs(), self.rows.shape[1]
        highs.silent()
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("solver", "simplex")
        least = np.append(np.full(size, 0 if self.nonnegative else -np.inf), 0.0)
        highs.addVars(size + 1, least, np.full(size + 1, np.inf))
        highs.changeColCost(size, 1.0)
        return highs

    def _add(self, highs: Any, bounds: list[int], units: Cells) -> None:
        codes = np.array(bounds)
        is_upper = codes < 0
        which = np.where(is_upper, ~codes, codes)
        levels = np.where(is_upper, self.upper[which], self.lower[which])
        matrix = np.column_stack([self.rows[which] * units / levels[:, None], -1.0 * is_upper])
        row, column = np.nonzero(matrix)
        highs.addRows(
            len(bounds),
            np.where(is_upper, -np.inf, 1.0),
            np.where(is_upper, 0.0, np.inf),
            len(row),
            np.searchsorted(row, np.arange(len(bounds))).astype(np.int32),
            column.astype(np.int32),
            matrix[row, column],
        )
        self.used += bounds

    def _solve(self, highs: Any) -> Cells | None:
        run_highs(highs, TASK)
        if highs.getModelStatus().name != "kOptimal":
            return None
        solution = highs.getSolution()
        self.binding = [bound for bound, dual in zip(self.used, solution.row_dual, strict=False) if dual]
        return np.array(solution.col_value)
