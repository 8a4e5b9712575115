"""Algorithm 2 of Balcan, Constantin, Iwata and Wang: each item is worth the least label seen with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.core import terms
from certify.core.numbers import Exact, Number, whole_parameter
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.values import Cells, Values
from certify.engines.integers import times
from certify.learners.base import Approximator, share, times_logarithm
from certify.learners.comparing import Factor
from certify.learners.features import Feature, blocks_on, feature_count, small_sets
from certify.learners.samples import Contradiction, Sample


class UnitDemand(Approximator):
    """Unit-demand functions, exactly on most sets.

    >>> UnitDemand().fit([[1, 0], [1, 1]], [1, 2]).hypothesis_.values()
    [0, 1, 2, 2]
    """

    name = "unit-demand"
    statement = "bciw.lemma-3"
    model = "samples"
    subadditive = True

    def assumed(self) -> str:
        return "unit-demand"

    def assumed_ratio(self) -> int:
        """R: no set is worth more than R times its best feature."""
        return 1

    def width(self) -> int:
        """The most items in one feature."""
        return 1

    def merge(self) -> np.ufunc:
        """Picks one of two labels of a feature."""
        return np.minimum

    def unseen(self) -> Exact:
        """The weight of a feature that no sample has."""
        return 0

    def combine(self, sets: Sequence[Feature], weights: Sequence[Exact]) -> terms.Term:
        """The hypothesis: the greatest weight of a feature that is on."""
        return terms.Gates("best", sets, weights)

    def factor(self, n: int) -> Factor:
        return Factor(self.assumed_ratio())

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        features = max(feature_count(n, self.width()), 1)
        return times_logarithm(features / share(epsilon, "epsilon"), features / share(delta, "delta"))

    def fit(self, X: ArrayLike, y: Iterable[object] | Values, counts: Iterable[object] | None = None) -> Self:
        """Learn from the rows of X and their values. Row k counts as drawn ``counts[k]`` times."""
        sample = Sample.of(X, y, counts).of_valuation(self.assumed())
        sample = sample.take(np.argsort(sample.values.cells, kind="stable"))
        features = small_sets(range(sample.n), self.width())
        sources = self._sources(sample, features)
        weights = [self.unseen() if k < 0 else sample.values.at(k) for k in sources.tolist()]
        kept = {feature: weight for feature, weight in zip(features, weights, strict=True) if weight}
        return self._keep(SetFunction.from_term(self.combine(list(kept), list(kept.values())), sample.n))

    def _sources(self, sample: Sample, features: list[Feature]) -> Cells:
        """For each feature the sample that gives its weight, or -1. The samples go by increasing value."""
        sources, count = np.full(len(features), -1), len(sample.rows)
        if not count:
            return sources
        # For each sample, the last of the cheapest samples of its features.
        best = np.zeros(count, np.int32)
        for start, on in blocks_on(sample.rows, features):
            first, last = on.argmax(axis=1), count - 1 - on[:, ::-1].argmax(axis=1)
            sources[start : start + len(on)] = np.where(on.any(axis=1), self.merge()(first, last), -1)
            np.maximum(best, (on * first.astype(np.int32)[:, None]).max(axis=0), out=best)
        ratio, cells = self.assumed_ratio(), sample.values.cells
        excess = cells.astype(object) - times(cells[best], ratio)
        if (wrong := excess > sample.allowance(ratio + 1)).any():
            k = int(wrong.argmax())
            inside = small_sets(np.flatnonzero(sample.rows[k]).tolist(), self.width())
            cheaper = [j for _, on in blocks_on(sample.rows, inside) for j in on.argmax(axis=1)]
            part = "item" if self.width() == 1 else f"subset of up to {self.width()} items"
            much = "less" if ratio == 1 else f"less than 1/{ratio} as much"
            reason = f"each {part} of the most valuable of these sets lies in a set that is worth {much}"
            raise Contradiction(self.assumed(), reason, sample.origins[[k, *cheaper]])
        return sources


@dataclass(kw_only=True, eq=False)
class Algorithm2(UnitDemand):
    """XOS with at most `leaves` leaves a tree, or OXS with that many trees, to a factor `leaves`."""

    leaves: int = 1
    name: ClassVar[str] = "algorithm-2"
    statement: ClassVar[str] = "bciw.thm-3"

    def assumed(self) -> str:
        return f"XOS with no more than {self.assumed_ratio()} of the items in any tree"

    def assumed_ratio(self) -> int:
        return whole_parameter(self.leaves, "leaves", 1)


@dataclass(kw_only=True, eq=False)
class MetaItems(UnitDemand):
    """OXS with at most `trees` trees, or XOS with that many leaves a tree, exactly on most sets."""

    trees: int
    name: ClassVar[str] = "meta-items"
    statement: ClassVar[str] = "bciw.lemma-4"

    def assumed(self) -> str:
        return f"OXS with at most {counted(self.width(), 'tree')}"

    def width(self) -> int:
        return whole_parameter(self.trees, "trees", 1)
