"""The greatest t ≤ 1 with t·lower ≤ g ≤ upper for some g in a class: a gap, or a completion if t is 1."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from certify.core.documents import Document
from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, Table
from certify.verifier.axioms import Axioms, Step
from certify.verifier.inequalities import Inequality

# Past these a job is refused at once, unless the function is already in the class.
MOST_ITEMS = {"xos": 20, "additive": 22, "coverage": 14, "polymatroid": 14}


@dataclass(frozen=True)
class Band:
    """Bounds, in multiples of 1/``denominator``, on the sets that are ``given``. The others have 0."""

    lower: Cells
    upper: Cells
    given: NDArray[np.bool_]
    denominator: int

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.given).bit_length() - 1


@dataclass(frozen=True)
class Fit:
    """``member`` reaches the ``share`` t, and if t < 1 the ``steps`` show that no member reaches more.

    ``evidence`` is that of the member's membership, where the search has it at hand.
    """

    share: Exact
    steps: list[Step]
    member: Table | None = None
    evidence: Document | None = None


def tidied(axioms: Axioms, steps: Iterable[Step]) -> tuple[list[Step], Inequality]:
    """The steps and their sum, scaled to whole coefficients without a common factor."""
    steps = list(steps)
    total = axioms.total(steps)
    numbers = [*total.terms.values(), total.constant]
    unit = Fraction(
        math.lcm(*(c.denominator for c in numbers)), math.gcd(*(c.numerator for c in numbers)) or 1
    )
    scaled = Inequality(
        {mask: simplest(c * unit) for mask, c in total.terms.items()}, simplest(total.constant * unit)
    )
    return [replace(step, multiplier=simplest(step.multiplier * unit)) for step in steps], scaled


def fit(name: str, band: Band, only_whole: bool = False) -> Fit:
    """Fit a member of ``xos``, ``polymatroid``, ``coverage`` or ``additive`` into the band.

    With ``only_whole`` the search may stop at any steps which show that t < 1.
    """
    if band.lower[0] > 0:
        return Fit(0, [Step("normalised", (), 1)])
    if band.upper.min() < 0:
        return Fit(0, [Step("nonnegative", (int(band.upper.argmin()),))])
    band = replace(band, lower=np.maximum(band.lower, 0))
    if name == "xos":
        from certify.prover.gaps_xos import fit_clauses

        return fit_clauses(band, only_whole)
    from certify.prover import gaps_linear

    return gaps_linear.fit_polymatroid(band) if name == "polymatroid" else gaps_linear.fit_weights(name, band)
