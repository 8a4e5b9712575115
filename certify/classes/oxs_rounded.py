"""OXS within a tolerance, for a function that is not exactly OXS."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certify.classes import oxs_verdicts as verdicts
from certify.classes.survey import Survey
from certify.core.values import Cells, integer_type
from certify.core.verdict import Verdict
from certify.engines.oxs.search import Located, errors, obstruct, search
from certify.engines.oxs.walk import Care, Trees
from certify.verifier.rules.oxs import NEARLY_FACTOR, restricted

# The noise may be anywhere below the tolerance, so these multiples of it are tried as the width of a tie.
_TIE_WIDTHS = (4, 16, 1, 64, Fraction(1, 8))
_GUESSING_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 32)
_GUESSES = 4


@dataclass(frozen=True)
class Grid:
    """A table rounded down to multiples of ``unit``, of which the tolerance is 64 to 127 and a fraction."""

    cells: Cells
    unit: Fraction
    tolerance: int

    @staticmethod
    def of(survey: Survey) -> "Grid":
        """The survey's table on the grid that suits its tolerance."""
        steps = survey.tolerance / verdicts.cell_unit(survey)
        shift = steps.numerator.bit_length() - steps.denominator.bit_length() - 7
        shift += steps / Fraction(2) ** shift >= 128
        cells = survey.table.numerators(2 << max(-shift, 7))
        cells = (
            cells << -shift
            if shift < 0
            else cells >> min(shift, survey.table.integral().magnitude.bit_length())
        )
        cells = cells.astype(integer_type(2 * max(int(cells.max()), -int(cells.min()))))
        return Grid(
            cells, verdicts.cell_unit(survey) * Fraction(2) ** shift, int(steps / Fraction(2) ** shift)
        )

    def error(self, trees: Trees) -> int:
        """The largest error of the trees, in units."""
        return int(np.abs(errors(self.cells, trees)).max())


def _obstructed(survey: Survey, grid: Grid, located: Located | None, width: int) -> Verdict | None:
    if located is None:
        return None
    surplus = restricted(grid.cells, located.items).astype(object)
    for item, price in enumerate(located.obstruction.prices):
        surplus.reshape(-1, 2, 1 << item)[:, 1] -= price
    loss = surplus.max() - surplus
    # One unit more covers the rounding to the grid.
    return verdicts.obstructed(survey, located, grid.unit, (loss[loss <= width].max() + 1) * grid.unit)


def _fitted(survey: Survey, grid: Grid, exact: Verdict) -> Verdict | None:
    """Start from the best trees that walks find when they ignore obstructions, and move them closer."""
    from certify.engines.oxs.fitting import fit

    n = survey.function.n
    walks = (search(grid.cells, factor * grid.tolerance, Care.LENIENT) for factor in _GUESSING_WIDTHS)
    guesses = {str(found): found for found in walks if not isinstance(found, Located)}
    for guess in sorted(guesses.values(), key=grid.error)[:_GUESSES]:
        spare = [[0] * n] * (len(guess) < n)
        fitted = fit(grid.cells, guess + spare, grid.tolerance, NEARLY_FACTOR * grid.tolerance - 1)
        if fitted is not None:
            return verdicts.nearly(survey, verdicts.scaled(fitted, grid.unit), exact)
    return None


def within_tolerance(survey: Survey, exact: Verdict) -> Verdict:
    """Look for close trees, or for a reason that there are none; ``exact`` is the failure at tolerance 0."""
    grid = Grid.of(survey)
    widths = [
        *(int(factor * grid.tolerance) for factor in _TIE_WIDTHS),
        *[0] * ("because" not in exact.details),
    ]
    for width in widths:
        found = search(grid.cells, width, Care.HASTY)
        if isinstance(found, Located):
            verdict = _obstructed(survey, grid, found, width)
        else:
            verdict = verdicts.nearly(survey, verdicts.scaled(found, grid.unit), exact)
        if verdict is not None:
            return verdict
    if (verdict := _obstructed(survey, grid, obstruct(grid.cells, widths[0]), widths[0])) is not None:
        return verdict
    if (verdict := _fitted(survey, grid, exact)) is not None:
        return verdict
    from certify.classes.oxs_solving import by_solver

    return by_solver(survey, exact)
