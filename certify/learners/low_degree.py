"""Learning in the 2-norm under the uniform distribution, after Feldman and Vondrák."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.core import terms
from certify.core.errors import InputError
from certify.core.numbers import Exact, Number, show_number, whole_parameter
from certify.core.setfunction import SetFunction
from certify.core.values import Cells, Values
from certify.engines.correlations import correlations
from certify.engines.integers import raised, times
from certify.learners.base import Learner, share, times_logarithm
from certify.learners.comparing import Factor, squared_error
from certify.learners.features import feature_count, small_sets
from certify.learners.samples import Sample


def _sums(sample: Sample, items: Sequence[int], degree: int) -> Cells:
    rows = sample.rows if list(items) == list(range(sample.n)) else sample.rows[:, list(items)]
    labels = sample.values.cells
    return correlations(rows, labels if sample.size == len(labels) else times(labels, sample.counts), degree)


def _at_least(sample: Sample, sums: Cells, squared: Fraction) -> Cells:
    """Where the square of the estimated coefficient reaches a threshold."""
    limit = squared * (max(sample.size, 1) * sample.values.denominator) ** 2
    return raised(sums, 2) >= math.ceil(limit)


def _ceiling_root(value: Exact) -> int:
    return math.isqrt(math.ceil(value) - 1) + 1


class Regressor(Learner):
    """Estimates each Fourier coefficient of low degree on some items by its mean over the sample."""

    model = "uniform"

    def top_degree(self, n: int) -> int:
        """The degree of the hypothesis."""
        raise NotImplementedError

    def select(self, sample: Sample) -> list[int]:
        """The items that the hypothesis depends on."""
        return list(range(sample.n))

    def divisor(self, sample: Sample) -> Exact:
        """What turns a sum over the sample into a mean."""
        return max(sample.size, 1)

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        """Samples enough for an error at most epsilon above the class's best, with probability 1 − delta."""
        return self._regression_size(n, n, share(epsilon, "epsilon"), share(delta, "delta"))

    def _regression_size(self, n: int, items: int, epsilon: Fraction, delta: Fraction) -> int:
        # The squared error of N estimates has mean at most N/m; Markov's inequality does the rest.
        return math.ceil((1 + feature_count(items, self.top_degree(n))) / (delta * epsilon**2))

    def _sample(self, sample: Sample) -> Sample:
        return sample

    def fit(self, X: ArrayLike, y: Iterable[object] | Values, counts: Iterable[object] | None = None) -> Self:
        """Learn from uniformly drawn rows and their labels. Row k counts as drawn ``counts[k]`` times."""
        sample = self._sample(Sample.of(X, y, counts))
        self.junta_ = items = sorted(self.select(sample))
        degree = self.top_degree(sample.n)
        sets = small_sets(items, degree)
        sums = _sums(sample, items, degree).tolist()
        # A parity's sign is 1 − 2·[odd]. The weights stay whole, and are scaled once.
        odd = terms.Gates("odd", sets, [-2 * total for total in sums[1:]])
        unit = Fraction(1, sample.values.denominator) / self.divisor(sample)
        return self._keep(
            SetFunction.from_term(terms.scale(terms.add(odd, terms.constant(sum(sums))), unit), sample.n)
        )

    def score(self, X: ArrayLike, y: Iterable[object] | Values) -> float:
        """Minus the root of the mean squared error, so that more is better."""
        return -float(Factor(squared_error(self.fitted(), X, y), 2))


@dataclass(kw_only=True, eq=False)
class LowDegree(Regressor):
    """Any labels, nearly as well as the best polynomial of degree `degree`.

    >>> LowDegree(degree=1).fit([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 4, 4, 4]).hypothesis_.values()
    [1, 3, 3, 5]
    """

    degree: int
    name: ClassVar[str] = "low-degree"
    statement: ClassVar[str] = "fv.thm-5.7"

    def assumed(self) -> str:
        degree = whole_parameter(self.degree, "degree")
        return f"anything; the class is the polynomials of degree at most {degree}"

    def top_degree(self, n: int) -> int:
        return min(whole_parameter(self.degree, "degree", 0), n)


@dataclass(kw_only=True, eq=False)
class ForClass(Regressor):
    """A regressor for labels from 0 to 1, whose degree follows from ``epsilon`` unless it is given."""

    epsilon: Number = Fraction(1, 10)
    degree: int | None = None
    # The error is split into this many equal parts.
    parts: ClassVar[int] = 2

    def class_degree(self, error: Fraction) -> int:
        """A degree that brings every function of the class within ``error``."""
        raise NotImplementedError

    def _part(self) -> Fraction:
        return share(self.epsilon, "epsilon") / self.parts

    def needed_degree(self, n: int) -> int:
        """The degree that the guarantee needs."""
        return min(self.class_degree(self._part()), n)

    def top_degree(self, n: int) -> int:
        return (
            self.needed_degree(n)
            if self.degree is None
            else min(whole_parameter(self.degree, "degree", 0), n)
        )

    def _sample(self, sample: Sample) -> Sample:
        cells, noise = sample.values.cells, sample.allowance(1)
        outside = (cells < -noise) | (cells > sample.values.denominator + noise)
        sample.refuse(outside, self.assumed(), "a label is outside that range. Scale the labels first.")
        return sample

    def _require_reach(self, epsilon: Number) -> None:
        if share(epsilon, "epsilon") < (own := share(self.epsilon, "epsilon")):
            raise InputError(f"this learner was made for epsilon = {show_number(own)}, and promises no less")

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        self._require_reach(epsilon)
        return self._regression_size(n, n, self._part(), share(delta, "delta"))


class AgnosticSubmodular(ForClass):
    """Any labels from 0 to 1, within `epsilon` of the best submodular function."""

    name = "agnostic-submodular"
    statement = "fv.thm-5.12"

    def assumed(self) -> str:
        return "a source of labels from 0 to 1"

    def class_degree(self, error: Fraction) -> int:
        # Such a function is 2-self-bounding, so its weight above level d is at most 1/(d+1). The paper's
        # ε^(-4/5)·log(1/ε) comes without a constant.
        return math.ceil(1 / error**2) - 1


class AgnosticXOS(AgnosticSubmodular):
    """Any labels from 0 to 1, within `epsilon` of the best XOS function."""

    name = "agnostic-xos"
    statement = "fv.thm-5.13"

    def class_degree(self, error: Fraction) -> int:
        return _ceiling_root(5 / (4 * error**2))


class _Junta(ForClass):
    """Keeps the items with a large coefficient, then regresses on them.

    One sample serves both steps: the kept items lie in a set that the target alone fixes, and the bound on
    the regression's error is for that whole set.
    """

    def _selection(self, n: int) -> tuple[int, Fraction, Fraction]:
        """How many coefficients are estimated, to what accuracy, and the most items that are then kept."""
        raise NotImplementedError

    def _sample(self, sample: Sample) -> Sample:
        return super()._sample(sample).distinct(self.assumed())

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        self._require_reach(epsilon)
        (estimates, accuracy, most), half = self._selection(n), share(delta, "delta") / 2
        selecting = times_logarithm(2 / accuracy**2, 2 * max(estimates, 1) / half)
        return max(selecting, self._regression_size(n, min(n, math.floor(most)), self._part(), half))


@dataclass(kw_only=True, eq=False)
class JuntaSubmodular(_Junta):
    """Submodular functions from 0 to 1, to error `epsilon`, on the few items that matter.

    The target must be within epsilon/6 of a function of ``size`` items. The default, n, is always enough.
    """

    size: int | None = None
    name: ClassVar[str] = "junta-submodular"
    statement: ClassVar[str] = "fv.thm-1.1"
    parts: ClassVar[int] = 3

    def assumed(self) -> str:
        return "submodular with values from 0 to 1"

    def class_degree(self, error: Fraction) -> int:
        return AgnosticSubmodular().class_degree(error)

    def _size(self, n: int) -> int:
        return max(n, 1) if self.size is None else whole_parameter(self.size, "size", 1)

    def _pair_threshold(self, n: int) -> Fraction:
        return self._part() ** 2 / (4 * self._size(n) ** 2)

    def _selection(self, n: int) -> tuple[int, Fraction, Fraction]:
        return feature_count(n, 2), self._pair_threshold(n) / 4, 4 / self._pair_threshold(n)

    def select(self, sample: Sample) -> list[int]:
        n = sample.n
        pairs = np.array(small_sets(range(n), 2)[n:], np.intp).reshape(-1, 2)
        sums = _sums(sample, range(n), 2)[1:]
        kept = _at_least(sample, sums[:n], 9 * self._part() ** 2 / (256 * self._size(n)))
        kept[pairs[_at_least(sample, sums[n:], (3 * self._pair_threshold(n) / 4) ** 2)]] = True
        return list(map(int, np.flatnonzero(kept)))


class JuntaXOS(_Junta):
    """XOS functions from 0 to 1, to error `epsilon`, on the few items that matter."""

    name = "junta-xos"
    statement = "fv.thm-1.2"
    subadditive = True

    def assumed(self) -> str:
        return "XOS with values from 0 to 1"

    def class_degree(self, error: Fraction) -> int:
        """The least d with d(d+1) ≥ 5/(2·error²)."""
        return _ceiling_root(10 / error**2 + 1) // 2

    def _threshold(self, n: int) -> Fraction:
        return self._part() ** 4 / (4 * Fraction(9) ** max(self.needed_degree(n) - 1, 0))

    def _selection(self, n: int) -> tuple[int, Fraction, Fraction]:
        return n, self._threshold(n) / 4, 2 / self._threshold(n)

    def select(self, sample: Sample) -> list[int]:
        sums = _sums(sample, range(sample.n), 1)[1:]
        return list(
            map(int, np.flatnonzero(_at_least(sample, sums, (3 * self._threshold(sample.n) / 4) ** 2)))
        )
