"""Exact comparisons of a hypothesis with true values. Roots are never taken: powers are compared."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from certify.core.numbers import Exact, Number, parameter, show_number, simplest
from certify.core.setfunction import SetFunction, boolean_rows
from certify.core.terms import RootSource
from certify.core.values import Cells, Values
from certify.engines.integers import largest_ratio, raised, times
from certify.learners.samples import read_labels


def logarithm(value: Exact) -> float:
    """The natural logarithm of a positive number of any size."""
    return math.log(value.numerator) - math.log(value.denominator)


@dataclass(frozen=True)
class Factor:
    """The number ``power``^(1/``root``).

    >>> print(Factor(5, 2), Factor(Fraction(3, 2)), Factor(27, 3), sep="; ")
    5^(1/2) ≈ 2.236; 1.5; 3
    """

    power: Exact
    root: int = 1

    def __float__(self) -> float:
        if 1e-300 < self.power < 1e300:
            return float(float(self.power) ** (1 / self.root))
        exponent = logarithm(self.power) / self.root if self.power else -math.inf
        return math.exp(exponent) if exponent < 709 else math.inf

    def __le__(self, other: "Factor") -> bool:
        return bool(self.power**other.root <= other.power**self.root)

    def __lt__(self, other: "Factor") -> bool:
        return not other <= self

    def __str__(self) -> str:
        shown = show_number(self.power)
        if len(shown) > 8 or "≈" in shown:
            return f"≈{float(self):.4g}"
        if self.root == 1:
            return shown
        if (rational := Fraction(float(self)).limit_denominator(10**4)) ** self.root == self.power:
            return show_number(rational)
        return f"{f'({shown})' if '/' in shown else shown}^(1/{self.root}) ≈ {float(self):.4g}"


@dataclass(frozen=True)
class Comparison:
    """h^root and f^root on some sets, as integers in one unit. A negative f keeps its sign."""

    guessed: Cells
    true: Cells
    root: int

    @property
    def negative(self) -> Cells:
        """Where h, or the number under its root, is negative."""
        return self.guessed < 0

    @property
    def above(self) -> Cells:
        """Where h > f."""
        return self.guessed > self.true

    def within(self, factor: Factor | Number) -> Cells:
        """Where 0 ≤ h ≤ f ≤ factor·h."""
        if not isinstance(factor, Factor):
            factor = Factor(parameter(factor, "the factor", least=0))
        shared = math.gcd(self.root, factor.root)
        power, exponent = factor.power ** (self.root // shared), factor.root // shared
        true, guessed = raised(self.true, exponent), raised(self.guessed, exponent)
        close = times(true, power.denominator) <= times(guessed, power.numerator)
        inside: Cells = ~self.negative & ~self.above & close
        return inside

    def worst(self) -> Factor | None:
        """The greatest f/h where f > 0; None if it is infinite. It is 1 if f is nowhere positive."""
        positive = self.true > 0
        if (self.guessed[positive] <= 0).any():
            return None
        if not positive.any():
            return Factor(1, self.root)
        return Factor(simplest(largest_ratio(self.true[positive], self.guessed[positive])), self.root)

    def spread(self) -> Factor | None:
        """The least factor that some multiple of h reaches on every set; None if none does."""
        positive, worst = self.true > 0, self.worst()
        if worst is None or self.guessed[~positive].any() or (self.true < 0).any():
            return None
        if not positive.any():
            return worst
        return Factor(
            simplest(worst.power * largest_ratio(self.guessed[positive], self.true[positive])), self.root
        )


def compare(hypothesis: SetFunction, rows: ArrayLike, labels: Iterable[object] | Values) -> Comparison:
    """Set a hypothesis beside the true values of some sets.

    >>> h = SetFunction.from_formula("sqrt(size)", 2)
    >>> compare(h, [[1, 0], [1, 1]], [1, 2]).within(Factor(2, 2)).tolist()
    [True, True]
    """
    sets, source = boolean_rows(rows, hypothesis.n), hypothesis.source
    true = read_labels(labels, len(sets))
    root = source.degree if isinstance(source, RootSource) else 1
    guessed = (source.power if isinstance(source, RootSource) else hypothesis).batch(sets).integral()
    powers = raised(true.cells, root)
    powers = np.where(true.cells < 0, -abs(powers), powers)
    units = Fraction(true.denominator**root, guessed.denominator)
    return Comparison(times(guessed.cells, units.numerator), times(powers, units.denominator), root)


def squared_error(hypothesis: SetFunction, rows: ArrayLike, labels: Iterable[object] | Values) -> Exact:
    """The mean of (h − label)² over some sets; 0 if there are none."""
    guessed = hypothesis.batch(rows).integral()
    true = read_labels(labels, len(guessed))
    unit = math.lcm(guessed.denominator, true.denominator)
    first, second = (side.cells.astype(object) * (unit // side.denominator) for side in (guessed, true))
    return simplest(Fraction(int(((first - second) ** 2).sum()), unit**2 * max(len(true), 1)))
