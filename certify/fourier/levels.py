"""The weight of a function on each level, and all that depends on nothing else."""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact, Number, parameter, show_number, simplest, whole_parameter
from certify.engines.transforms import level_squares
from certify.fourier.symmetric import BySize, Function, binomials, krawtchouk_transform, values_of


class Levels:
    """The level weights W^j = Σ_{|S|=j} f̂(S)², each ``numerators[j] / denominator``.

    >>> xor = levels(BySize.of([0, 1, 0]))
    >>> [str(weight) for weight in xor.weights], xor.degree("1/2"), xor.degree(0.49)
    (['1/4', '0', '1/4'], 0, 2)
    """

    def __init__(self, numerators: list[int], denominator: int) -> None:
        self.numerators, self.denominator = numerators, denominator
        self.n = len(numerators) - 1

    def _exact(self, numerator: int) -> Exact:
        return simplest(Fraction(numerator, self.denominator))

    def _listed(self, numerators: Iterable[int]) -> list[Exact]:
        exact: list[Exact] = []
        for numerator in numerators:
            checkpoint("reducing the weights", len(exact) / (self.n + 1))
            exact.append(self._exact(numerator))
        return exact

    @cached_property
    def weights(self) -> list[Exact]:
        """W^0 to W^n."""
        return self._listed(self.numerators)

    def weight(self, level: int) -> Exact:
        """W^level."""
        level = whole_parameter(level, "the level", None)
        return self._exact(self.numerators[level]) if 0 <= level <= self.n else 0

    @cached_property
    def _above(self) -> list[int]:
        return list(accumulate(self.numerators[:0:-1], initial=0))[::-1]

    @cached_property
    def tails(self) -> list[Exact]:
        """W^{>d} for d = 0..n."""
        return self._listed(self._above)

    def tail(self, degree: int) -> Exact:
        """W^{>degree}: the squared distance to the nearest polynomial of that degree."""
        return self._exact(self._above[min(whole_parameter(degree, "the degree"), self.n)])

    def degree(self, epsilon: Number = 0) -> int:
        """deg_ε: the least degree of a polynomial within ``epsilon`` of f in the 2-norm."""
        return self.degree_for_weight(parameter(epsilon, "epsilon", 0) ** 2)

    def degree_for_weight(self, weight: Number) -> int:
        """The least d with W^{>d} ≤ weight. This is deg_ε for ε² = weight, where ε may be irrational."""
        allowed = parameter(weight, "the weight", 0) * self.denominator // 1
        return bisect_left(self._above, True, key=lambda above: above <= allowed)

    def squared_norm(self) -> Exact:
        """E f², the sum of all weights."""
        return self._exact(sum(self.numerators))

    def variance(self) -> Exact:
        """E f² − (E f)², which is W^{>0}."""
        return self.tail(0)

    def total_influence(self) -> Exact:
        """Σ_i E(∂_i f/2)², which is Σ_j j·W^j."""
        return self._exact(sum(j * weight for j, weight in enumerate(self.numerators)))

    def energy(self) -> Exact:
        """D = Σ E(∂_ij f)² over ordered pairs i ≠ j, which is 16·Σ_j j(j−1)·W^j."""
        return self._exact(16 * sum(j * (j - 1) * weight for j, weight in enumerate(self.numerators)))

    def noise_sensitivity(self, alpha: Number) -> Exact:
        """E(f(x) − f(y))², where y flips each bit of x with probability ``alpha``.

        For values 0 and 1 this is Pr[f(x) ≠ f(y)].
        """
        if (rate := parameter(alpha, "alpha", 0)) > 1:
            raise InputError(f"alpha is a probability, so it cannot be {show_number(rate)}")
        correlation, kept, scale = 1 - 2 * rate, 0, 1
        for done, weight in enumerate(reversed(self.numerators)):
            checkpoint("the noise sensitivity", done / (self.n + 1))
            scale *= correlation.denominator
            kept = kept * correlation.numerator + weight * scale
        return simplest(2 * Fraction(sum(self.numerators) * scale - kept, self.denominator * scale))


def levels(function: Function) -> Levels:
    """The level weights, without listing the coefficients as Python numbers."""
    values = values_of(function)
    if not isinstance(values, BySize):
        return Levels(*level_squares(values))
    sizes = values.integral()
    numerators: list[int] = []
    for count, cell in zip(binomials(sizes.n), krawtchouk_transform(sizes.cells.tolist()), strict=True):
        checkpoint("the level weights", len(numerators) / len(sizes))
        numerators.append(cell * cell * count)
    return Levels(numerators, sizes.denominator**2 << 2 * sizes.n)
