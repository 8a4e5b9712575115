"""What learners draw from: distributions on sets, and noisy labels."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.typing import NDArray

from certify.core.documents import Document, function_document
from certify.core.numbers import Exact, json_number, show_number, simplest
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, Rows, rows_of
from certify.strategies.choices import MAX_SIZE, Choices, Functions, check_strategy, check_whole

_RATES = (Fraction(0), Fraction(1, 2), Fraction(1), Fraction(1, 10), Fraction(1, 100))
_LABELS = (0, 1, Fraction(1, 2), Fraction(1, 4), Fraction(9, 10))


@dataclass(frozen=True, repr=False)
class Distribution:
    """Sets of ``n`` items, as bitmasks, each with a probability in proportion to its whole weight.

    >>> Distribution(2, (1, 3), (1, 3))
    {1}: 0.25, {1,2}: 0.75
    """

    n: int
    masks: tuple[int, ...]
    weights: tuple[int, ...]

    @staticmethod
    def uniform(n: int) -> "Distribution":
        """Every set is equally likely."""
        return Distribution(n, tuple(range(1 << n)), (1,) * (1 << n))

    @property
    def rows(self) -> Rows:
        """The support as a 0/1 matrix."""
        return rows_of(self.masks, self.n)

    @property
    def probabilities(self) -> list[Fraction]:
        """The exact probability of each row."""
        total = sum(self.weights)
        return [Fraction(weight, total) for weight in self.weights]

    def mass(self, chosen: Iterable[Any]) -> Fraction:
        """The exact probability of the rows that are marked true."""
        return Fraction(
            sum(w for w, mark in zip(self.weights, chosen, strict=True) if mark), sum(self.weights)
        )

    def counts(self, size: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """How often each row comes up in ``size`` independent draws. The cost does not grow with ``size``."""
        total = sum(self.weights)
        return rng.multinomial(size, [weight / total for weight in self.weights])

    def sample(self, size: int, rng: np.random.Generator) -> Rows:
        """Independent draws, one a row."""
        return rng.permutation(np.repeat(self.rows, self.counts(size, rng), axis=0))

    def to_json(self) -> list[Document]:
        """The support with its probabilities."""
        ground, pairs = Ground.of(self.n), zip(self.masks, self.probabilities, strict=True)
        return [{"set": ground.listed(mask), "probability": json_number(p)} for mask, p in pairs]

    def __repr__(self) -> str:
        if self == Distribution.uniform(self.n):
            return "uniform on all sets"
        ground, pairs = Ground.of(self.n), zip(self.masks, self.probabilities, strict=True)
        return ", ".join(f"{ground.show(mask)}: {show_number(p)}" for mask, p in pairs)


def _sparse(c: Choices) -> dict[int, int]:
    return {c.subset(): 1 + c.weight() for _ in range(c.count(c.full + 1))}


def _one_size(c: Choices) -> dict[int, int]:
    size = c.whole(0, c.n)
    return {mask: 1 for mask in range(c.full + 1) if mask.bit_count() == size}


def _uniform(c: Choices) -> dict[int, int]:
    return dict.fromkeys(range(c.full + 1), 1)


def _product(c: Choices) -> dict[int, int]:
    odds = [(1 + c.weight(), c.weight()) for _ in range(c.n)]
    return {mask: math.prod(odds[i][mask >> i & 1] for i in range(c.n)) for mask in range(c.full + 1)}


def distributions(n: int) -> st.SearchStrategy[Distribution]:
    """Distributions on the sets of ``n`` items: on any support, on one size, uniform, or products."""
    check_whole(n, "n", 0, MAX_SIZE)

    @st.composite
    def weighted_sets(draw: st.DrawFn) -> Distribution:
        build = draw(st.sampled_from([_sparse, _sparse, _one_size, _uniform, _product]))
        weights = build(Choices(draw, n, draw(st.sampled_from([1, 9, 99, 10**4]))))
        masks, common = sorted(mask for mask in weights if weights[mask]), math.gcd(*weights.values())
        return Distribution(n, tuple(masks), tuple(weights[mask] // common for mask in masks))

    return weighted_sets()


def _in_unit_range(function: SetFunction) -> SetFunction:
    values = function.values()
    if min(values) < 0:
        raise InvalidArgument(f"functions must not draw negative values, but drew {function!r}")
    top = max(values) or 1
    return SetFunction.from_table([simplest(Fraction(value, top)) for value in values], function.ground)


def unit_functions(functions: Functions) -> Functions:
    """Non-negative ``functions``, each divided by its largest value so that it lies in [0, 1]."""
    check_strategy(functions, "functions")
    return functions.map(_in_unit_range)


@dataclass(frozen=True, repr=False)
class NoisyLabels:
    """The label of a set x is ``noise(x)`` with probability ``rate``, and otherwise ``function(x)``."""

    function: SetFunction
    noise: SetFunction
    rate: Fraction

    def outcomes(self) -> tuple[Distribution, list[Exact]]:
        """The pairs of a uniform set and its label: a distribution that may list a set twice, and labels."""
        n, (wrong, total) = self.function.n, self.rate.as_integer_ratio()
        shares = [(self.function, total - wrong), (self.noise, wrong)]
        pairs = [(mask, share, f.at(mask)) for f, share in shares if share for mask in range(1 << n)]
        masks, weights, labels = zip(*pairs, strict=True)
        return Distribution(n, masks, weights), list(labels)

    def squared_error(self, hypothesis: SetFunction) -> Fraction:
        """E(h(x) − y)² for a uniform set x and its label y, exactly."""
        (pairs, labels), h = self.outcomes(), hypothesis.values()
        errors = (w * (h[s] - y) ** 2 for s, w, y in zip(pairs.masks, pairs.weights, labels, strict=True))
        return Fraction(sum(errors), sum(pairs.weights))

    def to_json(self) -> Document:
        """The noise and its rate."""
        return {"noise": function_document(self.noise), "rate": json_number(self.rate)}

    def __repr__(self) -> str:
        noise = ", ".join(map(show_number, self.noise.values()))
        return (
            f"({noise}) in place of f with probability {show_number(self.rate)}" if self.rate else "f itself"
        )


def noisy_labels(functions: Functions) -> st.SearchStrategy[NoisyLabels]:
    """Labels in [0, 1]: ``unit_functions(functions)``, replaced at some rate by a table of wrong answers."""
    targets = unit_functions(functions)

    @st.composite
    def labels(draw: st.DrawFn) -> NoisyLabels:
        rate, f = draw(st.sampled_from(_RATES)), draw(targets)
        noise = [draw(st.sampled_from(_LABELS)) if rate else 0 for _ in range(1 << f.n)]
        return NoisyLabels(f, SetFunction.from_table(noise, f.ground), rate)

    return labels()
