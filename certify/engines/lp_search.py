"""The floating-point half of linear programming: HiGHS proposes a basis, and nothing more.

HiGHS gets the dual program, with a column for each row. Its basis then has only one entry an unknown.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import highspy
import numpy as np

from certify.core.numbers import Exact, absolute
from certify.engines.highs import run_highs
from certify.engines.lp_exact import TASK, Program, Vector

# Switches. The interior point method takes over from the simplex method at this many unknowns.
INTERIOR_FROM = 400
# HiGHS's simplex_strategy: 1 is the dual simplex method, 4 the primal one.
SIMPLEX_STRATEGY = 1
PRESOLVE = "off"


_LARGEST = 10**7


def _floats(numbers: Iterable[Exact], unit: Exact) -> Any:
    """The numbers in this unit, cut off at a size that HiGHS still handles well."""
    limit = _LARGEST * unit
    return np.array([float(max(min(x, limit), -limit) / unit) if x else 0.0 for x in numbers])


def _largest(numbers: Iterable[Exact]) -> Exact:
    return max(map(absolute, numbers), default=0) or 1


class Search:
    """One program inside HiGHS. Its coefficients must be of moderate size; the rest is scaled here."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._highs = highs = highspy.Highs()
        highs.silent()
        highs.setOptionValue("presolve", PRESOLVE)
        highs.setOptionValue("simplex_strategy", SIMPLEX_STRATEGY)
        highs.setOptionValue("solver", "ipm" if program.size >= INTERIOR_FROM else "simplex")
        rows, none = program.rows, np.zeros(0, np.int32)
        target = _floats(self._dense(program.objective), _largest(program.objective.values()))
        highs.addRows(program.size, target, target, 0, none, none, np.zeros(0))
        starts = np.cumsum([0, *(len(row.terms) for row in rows)], dtype=np.int32)
        constants = [row.constant for row in rows]
        highs.addCols(
            len(rows),
            _floats(constants, _largest(constants)),
            np.zeros(len(rows)),
            np.full(len(rows), np.inf),
            int(starts[-1]),
            starts[:-1],
            np.fromiter(chain.from_iterable(row.terms for row in rows), np.int32),
            np.fromiter(chain.from_iterable(row.terms.values() for row in rows), np.float64),
        )

    def _dense(self, vector: Vector) -> list[Exact]:
        return [vector.get(j, 0) for j in range(self.program.size)]

    def run(self) -> bool:
        """Solve, and say whether HiGHS believes that it has an optimal basis."""
        run_highs(self._highs, TASK)
        optimal = self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return bool(optimal and self._highs.getBasis().valid)

    def support(self) -> list[int]:
        """The rows whose multipliers are clearly positive."""
        return [int(r) for r in np.flatnonzero(np.array(self._highs.getSolution().col_value) > 1e-11)]

    def value(self) -> float:
        """The optimum of the scaled dual program."""
        return float(self._highs.getObjectiveValue())

    def basis(self) -> list[int]:
        """The tight rows, with stand-ins."""
        basis, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        tight = [r for r, status in enumerate(basis.col_status) if status == basic]
        return tight + [~j for j, status in enumerate(basis.row_status) if status == basic]

    def magnify(self, multipliers: Vector, slacks: Sequence[Exact]) -> None:
        """Move the origin to an exact, nearly optimal pair, and scale its errors up to 1.

        The optimal bases stay the same (iterative refinement, after Gleixner, Steffy and Wolter).
        """
        highs, count, size = self._highs, len(slacks), self.program.size
        wrong = [y for r, y in multipliers.items() if r < 0 or y < 0]
        unit = _largest(wrong or multipliers.values())
        columns = np.arange(count, dtype=np.int32)
        lower = -_floats((multipliers.get(r, 0) for r in range(count)), unit)
        highs.changeColsBounds(count, columns, lower, np.full(count, np.inf))
        for j, missing in enumerate(_floats((multipliers.get(~j, 0) for j in range(size)), unit)):
            highs.changeRowBounds(j, missing, missing)
        highs.changeColsCost(
            count, columns, _floats(slacks, _largest([s for s in slacks if s < 0] or slacks))
        )
        highs.setOptionValue("solver", "simplex")
