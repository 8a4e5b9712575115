"""The ellipsoid learner of Goemans, Harvey, Iwata and Mirrokni."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of
from certify.core.text import no_such
from certify.core.values import Cells
from certify.families.bciw_ellipsoid import Farthest, ellipsoid_weights, farthest_clause
from certify.learners.base import Approximator, times_logarithm
from certify.learners.comparing import Factor
from certify.learners.oracles import ValueOracle, require_oracle
from certify.learners.samples import Contradiction

CLASSES = {"xos": "XOS", "matroid-rank": "the rank function of a matroid"}
MOST_XOS_ITEMS = 20
_SHARE_BITS = 36


def _best_share(weights: Cells, basis: Cells) -> float:
    """The step toward a basis that raises Σ ln w_i most, by bisection."""
    low, high = 0.0, 1.0
    for _ in range(_SHARE_BITS):
        share = (low + high) / 2
        rising = (1 / (weights / (basis - weights) + share)).sum() > 0
        low, high = (share, high) if rising else (low, share)
    return low


def matroid_weights(singles: list[Exact], farthest: Farthest) -> list[Exact]:
    """``ellipsoid_weights`` for a matroid, with the best step in each round; the fixed one takes n² rounds.

    Floats pick the step. The weights are integers over a unit, below a mixture of independent sets.
    """
    live = np.flatnonzero(np.array(singles, bool))
    n, unit = len(live), 1 << 6 * len(live).bit_length() + 16
    weights = np.zeros(len(singles), object)
    weights[live] = unit // max(n, 1)
    while True:
        checkpoint("growing the ellipsoid")
        basis = np.array(farthest(weights.tolist()), bool)
        if (unit * unit // weights[basis] + 1).sum() <= (n + 1) * unit:
            return [Fraction(weight, unit) for weight in weights.tolist()]
        with np.errstate(divide="ignore"):
            share = Fraction(_best_share((weights[live] / unit).astype(float), basis[live]))
        weights = weights * (share.denominator - share.numerator) // share.denominator
        weights[basis] += unit * share.numerator // share.denominator


@dataclass(kw_only=True, eq=False)
class Ellipsoid(Approximator):
    """Matroid ranks from polynomially many value queries, or XOS functions from all, to a factor √(n + 1).

    ``kind`` is "matroid-rank" or "xos", which includes the monotone submodular functions.

    >>> Ellipsoid().fit(ValueOracle(SetFunction.from_table([0, 1, 1, 1]))).predict([[1, 1]])
    array([1.])
    """

    kind: str = "xos"
    name: ClassVar[str] = "ellipsoid"
    statement: ClassVar[str] = "bciw.ellipsoid"
    model: ClassVar[str] = "values"
    subadditive: ClassVar[bool] = True

    def assumed(self) -> str:
        if self.kind not in CLASSES:
            raise InputError(no_such("kind", self.kind, CLASSES))
        return CLASSES[self.kind]

    def factor(self, n: int) -> Factor:
        return Factor(n + 1, 2)

    def query_bound(self, n: int) -> int:
        """The most queries that ``fit`` makes."""
        # Σ ln w_i can grow by n·ln n in all, and grows by more than 1/(4n²) in each round but the last.
        return 1 << n if self.kind == "xos" else n * (2 + times_logarithm(4 * n**3, max(n, 1)))

    def weights(self, singles: list[Exact], farthest: Farthest) -> list[Exact]:
        """The weights under the root."""
        if self.kind == "matroid-rank":
            return matroid_weights(singles, farthest)
        return ellipsoid_weights(singles, farthest)[0]

    def fit(self, oracle: ValueOracle) -> Self:
        """Grow an ellipsoid inside the target's polytope until no point of that is far outside."""
        require_oracle(oracle, ValueOracle)
        self.assumed()
        singles, farthest = self._by_clauses(oracle) if self.kind == "xos" else self._by_greedy(oracle)
        term = terms.linear(self.weights(singles, farthest))
        return self._keep(SetFunction.from_term(term, oracle.ground, root=2))

    def _by_clauses(self, oracle: ValueOracle) -> tuple[list[Exact], Farthest]:
        from certify.engines.xos import Cover, decide

        if oracle.n > MOST_XOS_ITEMS:
            raise TooLarge(
                f"for an XOS target the ellipsoid learner asks for every value, so it takes at most "
                f'{MOST_XOS_ITEMS} items. The kind "matroid-rank" has no such limit.'
            )
        table = oracle.table()
        if isinstance(found := decide(table, table.tolerance), Cover):
            show = oracle.ground.show
            cover = (
                " + ".join(f"{show_number(w)}·f({show(part)})" for part, w in found.weights.items()) or "0"
            )
            value, cost = show_number(table.at(found.target)), show_number(found.cost(table.at))
            raise Contradiction(
                self.assumed(), f"f({show(found.target)}) = {value} is above {cover} = {cost}"
            )
        clauses = found.tolist() or [[0] * oracle.n]
        return [max(weights) for weights in zip(*clauses, strict=True)], farthest_clause(clauses)

    def _by_greedy(self, oracle: ValueOracle) -> tuple[list[Exact], Farthest]:
        def require_step(gain: Exact, before: list[int], item: int) -> Exact:
            if gain not in (0, 1):
                added, rest = oracle.ground.show(1 << item), oracle.ground.show(mask_of(before))
                raise Contradiction(self.assumed(), f"adding {added} to {rest} gains {show_number(gain)}")
            return gain

        def farthest(weights: list[Exact]) -> list[Exact]:
            order = sorted((item for item, weight in enumerate(weights) if weight), key=weights.__getitem__)
            prefixes = np.zeros((len(order), oracle.n), bool)
            prefixes[:, order] = np.tri(len(order), dtype=bool)
            ranks = [0, *oracle.values(prefixes).tolist()]
            point: list[Exact] = [0] * oracle.n
            for k, item in enumerate(order):
                if gain := ranks[k + 1] - ranks[k]:
                    point[item] = gain if gain == 1 else require_step(gain, order[:k], item)
            return point

        return [require_step(oracle.value(1 << item), [], item) for item in range(oracle.n)], farthest
