"""Weights v on the columns of a 0/1 matrix with lower ≤ rows·v < ratio·upper, or the rows that forbid them.

The bounds are positive integers, with 0 for none. Weights can be rescaled, so there are some exactly when the
least t with lower ≤ rows·v ≤ t·upper is below the ratio. Floats search; every answer is checked in integers.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.sets import Rows
from certify.core.values import Cells, Values
from certify.engines.integers import magnitude, times, totals, widened
from certify.engines.sandwich_search import LEAST_BATCH, TASK, Search
from certify.verifier.inequalities import Inequality

# Bounds further apart than this are left to exact arithmetic.
_FLOAT_RANGE = 10**100
# Weights are first rounded to few binary digits, for short answers.
_DIGITS = (10, 30)
_T = -1


@dataclass(frozen=True)
class Conflict:
    """The lower bounds of some rows and the upper bounds of others need t ≥ ``least``; None if no t does."""

    floored: list[int]
    capped: list[int]
    least: Exact | None


class Sandwich:
    """One system of bounds."""

    def __init__(self, rows: Rows, lower: Cells, upper: Cells, nonnegative: bool = True) -> None:
        self.rows, self.lower, self.upper, self.nonnegative = rows, lower, upper, nonnegative
        self._floored, self._capped = lower > 0, upper > 0
        self._unit = 1 << max(magnitude(lower), magnitude(upper)).bit_length()
        self._search: Search | None = None
        if all(
            int(side[side > 0].min(initial=self._unit)) * _FLOAT_RANGE > self._unit for side in self._wide()
        ):
            floats = ((side / self._unit).astype(np.float64) for side in self._wide())
            self._search = Search(rows, next(floats), next(floats), nonnegative)

    def _wide(self) -> list[Cells]:
        return [widened(side, self._unit) for side in (self.lower, self.upper)]

    def within(self, ratio: Exact) -> Values | Conflict:
        """Weights that meet every bound, the upper ones strictly; well inside them where there is room."""
        if (trivial := self._trivial()) is not None:
            return trivial
        rough = float(min(ratio, _FLOAT_RANGE))
        start: list[int] = []
        for search, weights, below, above in self._rounds():
            if below > 0 and above < rough * below and (found := self._centred(weights, below, above, ratio)):
                return found
            start = search.used
            if search.value > rough * (1 + 1e-6):
                start = search.binding
                break
        outcome = self._exactly(start, ratio)
        return outcome if isinstance(outcome, Conflict) else outcome[1]

    def least(self, slack: Exact = 0) -> tuple[Exact, Values] | Conflict:
        """The least t, exactly, and weights with lower ≤ rows·v ≤ (t + slack)·upper."""
        if (trivial := self._trivial()) is not None:
            return trivial if isinstance(trivial, Conflict) else (0, trivial)
        rounds = list(self._rounds())
        outcome = self._exactly(rounds[-1][0].used if rounds else [], None)
        if isinstance(outcome, Conflict) or not (slack and rounds):
            return outcome
        _, weights, below, above = rounds[-1]
        short = self._centred(weights, below, above, outcome[0] + slack) if below > 0 else None
        return outcome[0], short or outcome[1]

    def _rounds(self) -> Iterator[tuple[Search, Cells, float, float]]:
        if (search := self._search) is not None:
            for weights, below, above in search.rounds(search.guess()):
                yield search, weights, float(below), float(above)

    def _trivial(self) -> Values | Conflict | None:
        if not self._floored.any():
            return Values(np.zeros(self.rows.shape[1], np.int8))
        if (empty := self._floored & ~self.rows.any(axis=1)).any():
            return Conflict([int(empty.argmax())], [], None)
        return None

    def _centred(self, weights: Cells, below: float, above: float, ratio: Exact) -> Values | None:
        """The weights, scaled to leave equal room on both sides and rounded, if they meet every bound."""
        rough = float(min(ratio, _FLOAT_RANGE))
        if self.nonnegative and self._search is not None and 0 < above < rough * below:
            # A vertex leaves many columns at 0, which serves new rows badly; some of the room goes to them.
            extra = min((rough * below - above) / 2, above)
            weights, above = weights + extra * self._search.filler, above + extra
        room = min(rough * below / above if above > 0 else math.inf, max(rough, 2))
        mantissas, exponents = np.frexp(weights * (math.sqrt(room) / below))
        if not (np.isfinite(mantissas).all() and mantissas.any()):
            return None
        for digits in _DIGITS:
            shift = min(int(exponents[mantissas != 0].min()) - digits, 0)
            shifts = np.where(mantissas != 0, exponents - digits - shift, 0).astype(object)
            cells = np.rint(np.ldexp(mantissas, digits)).astype(np.int64).astype(object) << shifts
            found = Values(cells * self._unit, 1 << -shift)
            shortfall, excess = self._errors(cells, Fraction(self._unit, 1 << -shift), ratio)
            if not (shortfall[self._floored] > 0).any() and not (excess[self._capped] >= 0).any():
                return found
        return None

    def _errors(self, cells: Cells, scale: Fraction, t: Exact) -> tuple[Cells, Cells]:
        """Positive multiples of lower − rows·v and of rows·v − t·upper, for v = scale·cells."""

        def difference(first: Cells, second: Cells) -> Cells:
            wide = magnitude(first) + magnitude(second) >= 1 << 63
            return np.asarray((first.astype(object) if wide else first) - second)

        sums, capped = totals(self.rows, cells), scale / t if t else None
        shortfall = difference(times(self.lower, scale.denominator), times(sums, scale.numerator))
        if capped is None:
            return shortfall, sums
        return shortfall, difference(times(sums, capped.numerator), times(self.upper, capped.denominator))

    def _inequality(self, bound: int) -> Inequality:
        row = max(bound, ~bound)
        columns = np.flatnonzero(self.rows[row]).tolist()
        if bound >= 0:
            return Inequality(dict.fromkeys(columns, 1), Fraction(-int(self.lower[row]), self._unit))
        return Inequality({**dict.fromkeys(columns, -1), _T: Fraction(int(self.upper[row]), self._unit)})

    def _exactly(self, start: list[int], ratio: Exact | None) -> tuple[Exact, Values] | Conflict:
        """Generate bounds in rationals until the optimum meets them all, or reaches ``ratio``."""
        from certify.engines import lp

        size = self.rows.shape[1]
        signs = [Inequality({j: 1}) for j in range(_T, size if self.nonnegative else 0)]
        bounds = list(start)
        while True:
            checkpoint(TASK)
            outcome = lp.minimise({_T: 1}, [*map(self._inequality, bounds), *signs])
            if not isinstance(outcome, lp.Optimal):
                raise RuntimeError("bounds on rows that are not empty must have a least t")
            if ratio is not None and outcome.value >= ratio:
                proof = [bounds[r] for r in outcome.multipliers if r < len(bounds)]
                return Conflict([b for b in proof if b >= 0], [~b for b in proof if b < 0], outcome.value)
            weights = Values.from_exact([outcome.point.get(j, 0) * self._unit for j in range(size)])
            shortfall, excess = self._errors(weights.cells, Fraction(1, weights.denominator), outcome.value)
            count = max(LEAST_BATCH, size // 2)
            new = _worst(shortfall, self.lower, count) + [~k for k in _worst(excess, self.upper, count)]
            if not new:
                return outcome.value, weights
            bounds += new


def _worst(errors: Cells, bounds: Cells, count: int) -> list[int]:
    """The rows with a bound and a positive error, the relatively largest first."""
    wrong: list[int] = np.flatnonzero((errors > 0) & (bounds > 0)).tolist()
    return heapq.nlargest(count, wrong, key=lambda k: math.log(int(errors[k])) - math.log(int(bounds[k])))
