"""How a hypothesis stands against a guarantee, worked out exactly over every set that can be drawn."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.terms import RootSource
from certify.hunting.claims import Outcome, quotient
from certify.learners import Factor, compare
from certify.strategies import Distribution

FACTOR_RATIO = "factor / promised factor"
ERROR_RATIO = "error / allowed error"


def _values_at(h: SetFunction, f: SetFunction, mask: int) -> str:
    where = f.ground.show(mask)
    if isinstance(h.source, RootSource):
        guess = f"h({where})^{h.source.degree} = {show_number(h.source.power.at(mask))}"
    else:
        guess = f"h({where}) = {show_number(h.at(mask))}"
    return f"{guess} and f({where}) = {show_number(f.at(mask))}"


def within_factor(
    h: SetFunction, f: SetFunction, factor: Factor, support: Distribution, epsilon: Exact = 0
) -> Outcome:
    """Whether h ≤ f ≤ factor·h on all but mass ``epsilon``."""
    rows = support.rows
    comparison = compare(h, rows, f.batch(rows))
    inside = comparison.within(factor)
    error = support.mass(~inside)
    # The sets that the factor may miss count toward the error instead.
    counted = inside | (not epsilon)
    reached = replace(comparison, guessed=comparison.guessed[counted], true=comparison.true[counted]).worst()
    ratios = {FACTOR_RATIO: float(reached) / float(factor) if reached else math.inf}
    if epsilon:
        ratios[ERROR_RATIO] = quotient(error, epsilon)
    if error <= epsilon:
        return Outcome(True, ratios=ratios)
    mask = support.masks[max(np.flatnonzero(~inside), key=support.weights.__getitem__)]
    extent = f" on mass {show_number(error)} > {show_number(epsilon)}" * bool(epsilon)
    return Outcome(False, f"h ≤ f ≤ α·h with α = {factor} fails{extent}: {_values_at(h, f, mask)}", ratios)


def real_everywhere(h: SetFunction, f: SetFunction) -> Outcome:
    """Whether the number under the hypothesis's root is at least 0 on every set."""
    rows = Distribution.uniform(f.n).rows
    powers = compare(h, rows, f.batch(rows)).guessed.tolist()
    if (least := min(powers)) >= 0:
        return Outcome(True)
    return Outcome(False, f"the radicand is negative: {_values_at(h, f, powers.index(least))}")


def within_excess(squared: Fraction, best_squared: Exact, epsilon: Exact) -> Outcome:
    """Whether √squared ≤ √best_squared + epsilon."""
    gap = squared - best_squared - epsilon**2
    error, best = float(squared) ** 0.5, float(best_squared) ** 0.5
    explanation = f"the ℓ2 error is ≈{error:.4g}, more than {show_number(epsilon)}"
    explanation += f" above the ≈{best:.4g} that the class reaches" * bool(best_squared)
    holds = gap <= 0 or gap**2 <= 4 * epsilon**2 * best_squared
    return Outcome(holds, explanation, {ERROR_RATIO: max(error - best, 0) / float(epsilon)})
