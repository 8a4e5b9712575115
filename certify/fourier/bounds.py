"""Proved bounds on the tail W^{>d}, for the classes that have one.

They follow the arguments of Feldman and Vondrák (arXiv 1504.03391), rescaled from the range [0, 1]. The
explicit constants are derived for this project, and are not quotations from the paper.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from certify.classes.survey import Survey
from certify.core.budget import or_default, time_limit
from certify.core.numbers import Exact, simplest
from certify.core.setfunction import SetFunction
from certify.core.values import Table
from certify.core.verdict import Verdict
from certify.fourier.derivatives import steepest_step
from certify.fourier.norms import mean, moment
from certify.fourier.symmetric import BySize, is_symmetric

_CLASSES = ("coverage", "xos", "submodular", "self-bounding", "monotone")
# Up to here a table settles every class at once, even one that a formula's text leaves open.
_MOST_ITEMS_TABULATED = 16
_DERIVED = "The bound and its constant are derived for certify."
_AFTER_PAPER = (
    "The argument follows Feldman and Vondrák's {}; the constant is derived for certify, not theirs."
)
_STEP = " L is the largest change that one item makes."


@dataclass(frozen=True)
class TailBound:
    """W^{>d} ≤ ``values[d]`` for the class ``name``; ``verdict`` shows that the function is in it."""

    name: str
    formula: str
    credit: str
    values: dict[int, Exact]
    verdict: Verdict


def _root_above(number: int) -> Fraction:
    return Fraction(isqrt((number << 64) - 1) + 1, 1 << 32) if number else Fraction(0)


def tail_bound(
    function: SetFunction, values: Table | BySize, timeout: float | None = None
) -> TailBound | None:
    """The bound of the smallest class that the function is found, within ``timeout``, to be in exactly."""
    if isinstance(values, Table):
        function = SetFunction(values, function.ground)
    elif values.n <= _MOST_ITEMS_TABULATED:
        function = SetFunction(values.table(), function.ground)
    with time_limit(or_default(timeout)):
        verdicts = Survey(function, 0).verdicts(_CLASSES, too_large_is_unknown=True)
    held = {name for name, verdict in verdicts.items() if verdict.status == "holds"}
    low, high = (Fraction(cell) / values.denominator for cell in values.bounds)

    def bound(name: str, formula: str, credit: str, first: int, at: Callable[[int], Exact]) -> TailBound:
        limits = {d: simplest(at(d)) for d in range(first, values.n + 1)}
        return TailBound(name, formula, credit, limits, verdicts[name.split()[-1].lower()])

    if "coverage" in held:
        return bound("coverage", "(max f)² / 2^(d+1)", _DERIVED, 0, lambda d: high**2 / (2 << d))
    if "submodular" in held and is_symmetric(values):
        formula, credit = "13 (max f − min f)² / (8 d² √d)", _AFTER_PAPER.format("Lemma 4.3")
        scale = 13 * (high - low) ** 2 / 8
        return bound("symmetric submodular", formula, credit, 1, lambda d: scale * _root_above(d) / d**3)
    if "xos" in held:
        formula, credit = "5 ‖f‖² / (4 d (d+1))", _AFTER_PAPER.format("Corollary 3.4")
        scale = Fraction(5 * moment(values, 2), 4)
        return bound("XOS", formula, credit, 1, lambda d: scale / (d * (d + 1)))
    # The rest bound the total influence, which is at least (d+1)·W^{>d}.
    if "submodular" in held:
        # f − min f is 2-self-bounding.
        name, formula, credit = "submodular", "L (E f − min f) / (d+1)", _DERIVED + _STEP
        scale = steepest_step(values) * (mean(values) - low)
    elif "self-bounding" in held:
        name, formula, credit = "self-bounding", "L E f / (2 (d+1))", _DERIVED + _STEP
        scale = Fraction(steepest_step(values) * mean(values), 2)
    elif "monotone" in held:
        name, formula, credit = "monotone", "√n (max f − min f)² / (4 (d+1))", _DERIVED
        scale = _root_above(values.n) * (high - low) ** 2 / 4
    else:
        return None
    return bound(name, formula, credit, 0, lambda d: scale / (d + 1))
