"""What all learners share: parameters in scikit-learn's manner, predictions, and checks of arguments."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, Number, parameter, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import no_such
from certify.core.values import Cells, Values
from certify.learners.comparing import Factor, compare, logarithm


def share(value: object, name: str) -> Fraction:
    """Read a parameter that must be above 0 and at most 1."""
    if not 0 < (number := parameter(value, name)) <= 1:
        raise InputError(f"{name} must be above 0 and at most 1, not {show_number(number)}")
    return Fraction(number)


def times_logarithm(coefficient: Exact, argument: Exact) -> int:
    """⌈coefficient·ln(argument)⌉, and at least 1. The logarithm is rounded up."""
    return max(math.ceil(coefficient * Fraction(logarithm(argument) * (1 + 1e-12))), 1)


@dataclass(kw_only=True, eq=False)
class Learner:
    """A learner's fields are its parameters. ``fit`` sets ``hypothesis_``.

    ``model`` says what ``fit`` takes: labelled sets ("samples", or "uniform" if they must be uniform),
    a value oracle ("values"), a price oracle ("prices"), or sets and a price oracle ("offers").
    """

    name: ClassVar[str]
    statement: ClassVar[str]
    model: ClassVar[str]
    # Whether every function of the assumed class is a subadditive valuation.
    subadditive: ClassVar[bool] = False

    def assumed(self) -> str:
        """The assumed class, in words that follow "the target is"."""
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, as they were given."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters. The hypothesis is forgotten, as it no longer goes with them."""
        known = self.get_params()
        if unknown := parameters.keys() - known.keys():
            raise InputError(no_such(f"{self.name} parameter", min(unknown), known))
        vars(self).clear()
        vars(self).update(known | parameters)
        return self

    def _keep(self, hypothesis: SetFunction) -> Self:
        self.hypothesis_ = hypothesis
        return self

    def fitted(self) -> SetFunction:
        """The hypothesis; an error before ``fit``."""
        if not hasattr(self, "hypothesis_"):
            raise InputError(f"the learner {self.name} is not fitted yet; call fit first")
        return self.hypothesis_

    def predict(self, X: ArrayLike) -> Cells:
        """The hypothesis on each row of a 0/1 matrix, rounded to floats."""
        values = self.fitted().batch(X)
        cells = values.cells if values.denominator < 1 << 53 else values.cells.astype(object)
        try:
            return np.asarray(cells / values.denominator, np.float64)
        except OverflowError:
            raise TooLarge("a prediction is beyond the range of floats; use hypothesis_.batch") from None


class Approximator(Learner):
    """A learner that promises h ≤ f ≤ factor·h."""

    def factor(self, n: int) -> Factor:
        """The guaranteed factor on n items."""
        raise NotImplementedError

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        """Samples enough for the factor to hold on mass 1 − epsilon, with probability 1 − delta."""
        raise InputError(f"the learner {self.name} asks queries and takes no samples")

    def query_bound(self, n: int) -> int:
        """The most queries that ``fit`` makes."""
        raise InputError(f"the learner {self.name} draws samples, so its bound is sample_size")

    def score(self, X: ArrayLike, y: Iterable[object] | Values) -> float:
        """The share of these sets on which the guaranteed factor holds."""
        hypothesis = self.fitted()
        inside = compare(hypothesis, X, y).within(self.factor(hypothesis.n))
        return float(inside.mean()) if len(inside) else 1.0
