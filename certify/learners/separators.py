"""Algorithm 1 of Balcan, Constantin, Iwata and Wang: a root of a linear function."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.core import terms
from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, Number, parameter, show_number, simplest, whole_parameter
from certify.core.setfunction import SetFunction
from certify.core.terms.source import MAX_ROOT
from certify.core.terms.vectors import require_bits
from certify.core.text import counted
from certify.core.values import Cells, Values
from certify.engines.integers import raised
from certify.engines.sandwich import Conflict, Sandwich
from certify.learners.base import Approximator, share, times_logarithm
from certify.learners.comparing import Factor
from certify.learners.features import Feature, blocks_on, feature_count, small_sets
from certify.learners.samples import Contradiction, Sample

_EXACT_HARMONIC_UP_TO = 40


def printed_sample_size(features: int, epsilon: Number, delta: Number) -> int:
    """The paper's m, which gives error 3·epsilon with probability 1 − 3·delta.

    >>> printed_sample_size(10, 0.1, 0.1)
    11053
    """
    count, error = max(features, 1), share(epsilon, "epsilon")
    return times_logarithm(16 * count / error, count / (error * share(delta, "delta")))


def harmonic(n: int) -> Exact:
    """1 + 1/2 + … + 1/n; for large n a short number just above it."""
    if n <= _EXACT_HARMONIC_UP_TO:
        return sum(Fraction(1, k) for k in range(1, n + 1))
    return Fraction(sum(-(-(10**12) // k) for k in range(1, n + 1)), 10**12)


class RootLearner(Approximator):
    """Fits v with bounds on v(S) for each sampled S, and outputs (v/scale)^(1/p). These are its steps."""

    def exponent(self) -> int:
        """p: values are raised to this power."""
        raise NotImplementedError

    def assumed_ratio(self, n: int) -> Exact:
        """R: some w ≥ 0 has w ≤ f^p ≤ R·w."""
        raise NotImplementedError

    def scale(self, n: int) -> Exact:
        """What v is divided by."""
        raise NotImplementedError

    def root(self) -> int:
        """The root that is taken of v."""
        return self.exponent()

    def width(self) -> int:
        """The most items in one feature."""
        return 1

    def nonnegative(self) -> bool:
        """Whether v ≥ 0 is required. Without it the number under the root can be negative."""
        return True

    def zero_items(self, sample: Sample) -> Cells:
        """The items of the sets of value 0. They get no weight."""
        return np.asarray(sample.rows[sample.values.cells == 0].any(axis=0))

    def _powers(self, sample: Sample) -> Cells:
        require_bits(max(sample.values.magnitude, sample.values.denominator).bit_length() * self.exponent())
        return raised(sample.values.cells, self.exponent())

    def _system(self, sample: Sample, lower: Cells, upper: Cells) -> tuple[list[Feature], Sandwich]:
        weighted = sample.rows.any(axis=0) & ~np.asarray(self.zero_items(sample), bool)
        features = small_sets(np.flatnonzero(weighted).tolist(), self.width())
        if self.width() == 1:
            matrix = sample.rows if weighted.all() else np.compress(weighted, sample.rows, axis=1)
        else:
            require_memory(len(sample.rows) * len(features), "the matrix of features")
            matrix = np.empty((len(sample.rows), len(features)), bool)
            for start, on in blocks_on(sample.rows, features):
                matrix[:, start : start + len(on)] = on.T
        return features, Sandwich(matrix, lower, upper, self.nonnegative())

    def _contradiction(self, sample: Sample, conflict: Conflict) -> Contradiction:
        # Items that were held at 0 take part too, each through a set of value 0 that has it.
        zeros = np.flatnonzero(sample.values.cells == 0)
        held = sample.rows[zeros][:, sample.rows[conflict.floored].any(axis=0)]
        covering = zeros[held.argmax(axis=0)[held.any(axis=0)]].tolist() if held.size else []
        if conflict.least is None:
            reason = "a set has a positive value, yet each of its items lies in a set of value 0"
        else:
            power = "f" if self.exponent() == 1 else f"f^{self.exponent()}"
            reason = (
                f"weights w ≥ 0 with w ≤ {power} ≤ R·w on these sets need R ≥ {show_number(conflict.least)}, "
                f"and the class allows R = {show_number(self.assumed_ratio(sample.n))}"
            )
        involved = [*conflict.floored, *conflict.capped, *covering]
        return Contradiction(self.assumed(), reason, sample.origins[involved])

    def _output(self, sample: Sample, features: list[Feature], weights: Values) -> Self:
        unit = Fraction(1, sample.values.denominator ** self.exponent()) / self.scale(sample.n)
        kept = {f: simplest(w * unit) for f, w in zip(features, weights.tolist(), strict=True) if w}
        if all(len(feature) == 1 for feature in kept):
            term: terms.Term = terms.linear({item: w for (item,), w in kept.items()})
        else:
            term = terms.Gates("all", kept, kept.values())
        return self._keep(SetFunction.from_term(term, sample.n, root=self.root()))

    def _fit_bounds(self, sample: Sample, lower: Cells, upper: Cells, ratio: Exact) -> Self:
        features, system = self._system(sample, lower, upper)
        if isinstance(found := system.within(ratio), Conflict):
            raise self._contradiction(sample, found)
        return self._output(sample, features, found)

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        features = feature_count(n, self.width())
        return printed_sample_size(features, share(epsilon, "epsilon") / 3, share(delta, "delta") / 3)


@dataclass(kw_only=True, eq=False)
class Separator(RootLearner):
    """Algorithm 1, but for the choice of R, p and the features.

    Each sample bounds v from both sides. With ``coins`` a coin picks one side, as in the paper.
    ``as_printed`` also drops v ≥ 0, which the paper leaves out.
    """

    slack: Number = 1
    coins: bool = False
    seed: int = 0
    as_printed: bool = False
    model: ClassVar[str] = "samples"
    subadditive: ClassVar[bool] = True

    def _loosened(self, n: int) -> Exact:
        if (slack := parameter(self.slack, "slack")) <= 0:
            raise InputError(f"slack must be above 0, not {show_number(slack)}")
        return simplest(self.assumed_ratio(n) + slack)

    def scale(self, n: int) -> Exact:
        return self._loosened(n)

    def nonnegative(self) -> bool:
        return not self.as_printed

    def factor(self, n: int) -> Factor:
        return Factor(self._loosened(n), self.exponent())

    def fit(self, X: ArrayLike, y: Iterable[object] | Values, counts: Iterable[object] | None = None) -> Self:
        """Learn from the rows of X and their values. Row k counts as drawn ``counts[k]`` times."""
        sample = Sample.of(X, y, counts).of_valuation(self.assumed())
        lower = upper = self._powers(sample)
        if self.coins or self.as_printed:
            drawn = np.minimum(sample.counts, 1 << 20).astype(np.int64)
            heads = np.random.default_rng(whole_parameter(self.seed, "seed", 0)).binomial(drawn, 0.5)
            lower, upper = np.where(heads > 0, lower, 0), np.where(heads < drawn, upper, 0)
        return self._fit_bounds(sample, lower, upper, self._loosened(sample.n))


@dataclass(kw_only=True, eq=False)
class Algorithm1(Separator):
    """Any f with w ≤ f^power ≤ ratio·w, for weights w ≥ 0 on the sets of up to `degree` items."""

    ratio: Number
    power: int = 2
    degree: int = 1
    name: ClassVar[str] = "algorithm-1"
    statement: ClassVar[str] = "bciw.algorithm-1"
    subadditive: ClassVar[bool] = False

    def assumed(self) -> str:
        return f"a function whose power {self.exponent()} is near a sum of weights"

    def exponent(self) -> int:
        return whole_parameter(self.power, "power", 1, most=MAX_ROOT)

    def assumed_ratio(self, n: int) -> Exact:
        return parameter(self.ratio, "ratio", least=1)

    def width(self) -> int:
        return whole_parameter(self.degree, "degree", 1)


class XOS(Separator):
    """XOS functions, to a factor √(n + slack).

    >>> XOS().fit([[1, 0], [0, 1], [1, 1]], [1, 2, 2]).score([[1, 1]], [2])
    1.0
    """

    name = "xos"
    statement = "bciw.thm-1-upper"

    def assumed(self) -> str:
        return "XOS"

    def exponent(self) -> int:
        return 2

    def assumed_ratio(self, n: int) -> Exact:
        return max(n, 1)


class Subadditive(XOS):
    """Subadditive valuations, to a factor √(n·H_n² + slack)."""

    name = "subadditive"

    def assumed(self) -> str:
        return "a subadditive valuation"

    def assumed_ratio(self, n: int) -> Exact:
        return simplest(max(n * harmonic(n) ** 2, 1))


@dataclass(kw_only=True, eq=False)
class XOSTrees(Separator):
    """XOS functions with at most `trees` trees, to a factor (trees + slack)^(1/degree)."""

    trees: int
    degree: int = 2
    name: ClassVar[str] = "xos-trees"
    statement: ClassVar[str] = "bciw.thm-2"

    def assumed(self) -> str:
        return f"XOS with at most {counted(whole_parameter(self.trees, 'trees', 1), 'tree')}"

    def exponent(self) -> int:
        return whole_parameter(self.degree, "degree", 1, most=MAX_ROOT)

    def assumed_ratio(self, n: int) -> Exact:
        return whole_parameter(self.trees, "trees", 1)

    def width(self) -> int:
        return whole_parameter(self.degree, "degree", 1)


@dataclass(kw_only=True, eq=False)
class OXSLeaves(Separator):
    """OXS functions with at most `leaves` leaves a tree, to a factor leaves + slack."""

    leaves: int
    name: ClassVar[str] = "oxs-leaves"
    statement: ClassVar[str] = "bciw.thm-4"

    def assumed(self) -> str:
        return f"OXS with no more than {whole_parameter(self.leaves, 'leaves', 1)} of the items in any tree"

    def exponent(self) -> int:
        return 1

    def assumed_ratio(self, n: int) -> Exact:
        return whole_parameter(self.leaves, "leaves", 1)


@dataclass(kw_only=True, eq=False)
class LeastFactor(RootLearner):
    """Algorithm 1 with the least ratio that the sample allows; no class is assumed.

    >>> LeastFactor().fit([[1, 0], [0, 1], [1, 1]], [1, 1, 1]).ratio_
    2
    """

    power: int = 2
    degree: int = 1
    slack: Number = Fraction(1, 100)
    name: ClassVar[str] = "least-factor"
    statement: ClassVar[str] = "bciw.algorithm-1"
    model: ClassVar[str] = "samples"

    def assumed(self) -> str:
        return "within some factor of the root of a sum of weights"

    def exponent(self) -> int:
        return whole_parameter(self.power, "power", 1, most=MAX_ROOT)

    def width(self) -> int:
        return whole_parameter(self.degree, "degree", 1)

    def assumed_ratio(self, n: int) -> Exact:
        if not hasattr(self, "ratio_"):
            raise InputError("the factor of least-factor comes from the sample; call fit first")
        return self.ratio_

    def scale(self, n: int) -> Exact:
        return simplest(self.assumed_ratio(n) + parameter(self.slack, "slack", least=0))

    def factor(self, n: int) -> Factor:
        return Factor(self.scale(n), self.exponent())

    def fit(self, X: ArrayLike, y: Iterable[object] | Values, counts: Iterable[object] | None = None) -> Self:
        """Learn from the rows of X and their values. ``ratio_`` is then the least R, exactly."""
        sample = Sample.of(X, y, counts).of_valuation(self.assumed())
        powers = self._powers(sample)
        features, system = self._system(sample, powers, powers)
        if isinstance(found := system.least(parameter(self.slack, "slack", least=0)), Conflict):
            raise self._contradiction(sample, found)
        self.ratio_: Exact = max(found[0], 1)
        return self._output(sample, features, found[1])
