"""Learning from offers: each drawn set is quoted one price, and the buyer takes it or leaves it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, Number, parameter, show_number, simplest, whole_parameter
from certify.core.setfunction import boolean_rows
from certify.core.terms.source import MAX_ROOT
from certify.core.values import Cells, Values
from certify.learners.base import share
from certify.learners.comparing import Factor
from certify.learners.oracles import PriceOracle, require_oracle
from certify.learners.samples import Contradiction, Sample
from certify.learners.separators import RootLearner

MAX_GRID = 5000

# Which rows are offered, and at what prices.
Offers = tuple[Cells, Values]


@dataclass(kw_only=True, eq=False)
class Offering(RootLearner):
    """Theorem 7, but for the choice of prices. Values are whole numbers up to ``highest``.

    Some w ≥ 0 must have w ≤ f^power ≤ ratio·w. The default, ratio n and power 2, covers XOS functions.
    """

    highest: int
    ratio: Number | None = None
    power: int = 2
    seed: int = 0
    as_printed: bool = False
    model: ClassVar[str] = "offers"

    def step(self) -> Exact:
        """The ratio of one grid price to the next lower."""
        raise NotImplementedError

    def assumed(self) -> str:
        shape = "XOS" if self.ratio is None and self.exponent() == 2 else "near the root of a sum of weights"
        return f"{shape}, with values up to {show_number(self._highest())}"

    def _highest(self) -> int:
        return whole_parameter(self.highest, "highest", 0)

    def exponent(self) -> int:
        return whole_parameter(self.power, "power", 1, most=MAX_ROOT)

    def assumed_ratio(self, n: int) -> Exact:
        return max(n, 1) if self.ratio is None else parameter(self.ratio, "ratio", least=1)

    def scale(self, n: int) -> Exact:
        return self.assumed_ratio(n) * self.step() ** self.exponent()

    def factor(self, n: int) -> Factor:
        return Factor(simplest(self.assumed_ratio(n) * self.step() ** (2 * self.exponent())), self.exponent())

    def grid(self) -> list[Exact]:
        """The powers of the step, from 1 to the first that is above ``highest``."""
        prices: list[Exact] = [1]
        step, highest = self.step(), self._highest()
        while prices[-1] <= highest:
            if len(prices) == MAX_GRID:
                raise TooLarge(
                    f"the grid would have more than {MAX_GRID:,} prices; raise eta or lower highest"
                )
            prices.append(prices[-1] * step)
        return prices

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        return super().sample_size(n, share(epsilon, "epsilon") / len(self.grid()), delta)

    def _on_grid(self, counts: Cells, random: np.random.Generator) -> Offers:
        """A random grid price for each draw. A set is offered only once at each price."""
        grid = Values.from_exact(self.grid())
        step, chances = max((1 << 20) // len(grid), 1), np.full(len(grid), 1 / len(grid))
        pairs = [np.zeros((0, 2), np.intp)]
        for start in range(0, len(counts), step):
            checkpoint("drawing the prices", start / len(counts))
            pairs.append(np.argwhere(random.multinomial(counts[start : start + step], chances)) + (start, 0))  # noqa: RUF005
        which, places = np.concatenate(pairs).T
        return which, Values(grid.cells[places], grid.denominator)

    def offers(self, drawn: Sample, random: np.random.Generator) -> Offers:
        """The offers that are made for the drawn sets."""
        return self._on_grid(drawn.counts, random)

    def fit(self, X: ArrayLike, oracle: PriceOracle, counts: Iterable[object] | None = None) -> Self:
        """Offer the rows of X to the buyer. Row k counts as drawn ``counts[k]`` times."""
        require_oracle(oracle, PriceOracle)
        rows = boolean_rows(X, oracle.n)
        drawn = Sample.of(rows, np.zeros(len(rows), np.int8), counts).distinct(self.assumed())
        if drawn.size >= 1 << 63:
            raise TooLarge("prices can be drawn for fewer than 2^63 sets")
        drawn = Sample(drawn.rows, drawn.values, drawn.counts.astype(np.int64), drawn.origins)
        which, prices = self.offers(drawn, np.random.default_rng(whole_parameter(self.seed, "seed", 0)))
        offered, cells = drawn.take(which), prices.cells
        bought = oracle.buys_each(offered.rows, prices)
        dear = cells > self._highest() * prices.denominator
        offered.refuse(bought & dear, self.assumed(), "a set was bought at a higher price")
        if (free := bought & (cells > 0) & ~offered.rows.any(axis=1)).any():
            raise Contradiction(self.assumed(), "the empty set was bought", [offered.origins[free.argmax()]])
        # Values are whole, so only a refusal at a price of at most 1 shows a zero.
        zero = ~bought & (cells <= prices.denominator)
        telling = np.flatnonzero(cells > 0)
        quoted = Values(np.where(zero, 0, cells), prices.denominator)
        sample = Sample(offered.rows, quoted, offered.counts, offered.origins).take(telling)
        powers, bought = self._powers(sample), bought[telling]
        lower, upper = np.where(bought, powers, 0), np.where(bought, 0, powers)
        return self._fit_bounds(sample, lower, upper, self.assumed_ratio(sample.n))


@dataclass(kw_only=True, eq=False)
class Prices(Offering):
    """Whole values up to `highest`, from random prices, to a factor (1 + eta/3)²·ratio^(1/power).

    ``as_printed`` drops v ≥ 0, which the paper leaves out.
    """

    eta: Number = 1
    name: ClassVar[str] = "prices"
    statement: ClassVar[str] = "bciw.thm-7"

    def step(self) -> Exact:
        return 1 + share(self.eta, "eta") / 3

    def nonnegative(self) -> bool:
        return not self.as_printed


@dataclass(kw_only=True, eq=False)
class MixedPricing(Offering):
    """As `prices`, to a factor 4·ratio^(1/power), with only a share `rho` of the prices drawn at random.

    The others come from ``rule``, which gets the set as a Boolean row; the default is half of ``highest``.
    ``as_printed`` takes the paper's grid, which lacks a price above ``highest``.
    """

    rho: Number = Fraction(1, 2)
    rule: Callable[[Cells], Number] | None = None
    name: ClassVar[str] = "mixed-pricing"
    statement: ClassVar[str] = "bciw.note-mixed-pricing"

    def step(self) -> Exact:
        return 2

    def grid(self) -> list[Exact]:
        prices = super().grid()
        return prices[: max(len(prices) - 1, 1)] if self.as_printed else prices

    def sample_size(self, n: int, epsilon: Number, delta: Number) -> int:
        return super().sample_size(n, share(epsilon, "epsilon") * share(self.rho, "rho"), delta)

    def offers(self, drawn: Sample, random: np.random.Generator) -> Offers:
        exploring = random.binomial(drawn.counts, float(share(self.rho, "rho")))
        which, prices = self._on_grid(exploring, random)
        ruled = np.flatnonzero(exploring < drawn.counts)
        if self.rule is not None and not callable(self.rule):
            raise InputError("rule must be a callable that gives the price of a Boolean row")
        rule = self.rule or (lambda _: Fraction(self._highest(), 2))
        asked = [parameter(rule(drawn.rows[k]), "the rule's price", least=0) for k in ruled]
        return np.concatenate([which, ruled]), Values.from_exact(prices.tolist() + asked)
