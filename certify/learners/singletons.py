"""Learners that ask only about single items, by value queries or by prices."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Self

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact, show_number, whole_parameter
from certify.core.setfunction import SetFunction
from certify.core.text import counted, no_such
from certify.learners.base import Approximator
from certify.learners.comparing import Factor
from certify.learners.oracles import PriceOracle, ValueOracle, require_oracle
from certify.learners.samples import Contradiction

# For each class, whether the best item approximates it; otherwise the sum of the items does.
KINDS = {"oxs-trees": True, "xos-leaves": True, "oxs-leaves": False, "xos-trees": False}
PRINTED_LISTS = ("powers", "halvings")


@dataclass(kw_only=True, eq=False)
class Singletons(Approximator):
    """OXS or XOS with at most `bound` trees or leaves a tree, to a factor `bound`, from n value queries.

    >>> oracle = ValueOracle(SetFunction.from_table([0, 2, 2, 3]))
    >>> Singletons(kind="xos-trees", bound=2).fit(oracle).hypothesis_.values(), oracle.queries
    ([0, 1, 1, 2], 2)
    """

    kind: str
    bound: int
    name: ClassVar[str] = "singletons"
    statement: ClassVar[str] = "bciw.thm-6-2"
    model: ClassVar[str] = "values"
    subadditive: ClassVar[bool] = True

    def _kind(self) -> str:
        if self.kind not in KINDS:
            raise InputError(no_such("kind", self.kind, KINDS))
        return self.kind

    def assumed(self) -> str:
        (family, part), bound = self._kind().split("-"), whole_parameter(self.bound, "bound", 1)
        if part == "trees":
            return f"{family.upper()} with at most {counted(bound, 'tree')}"
        return f"{family.upper()} with no more than {bound} of the items in any tree"

    def estimate(self, oracle: Any, item: int) -> Exact:
        """The value of one item, or a bound on it from below."""
        value: Exact = oracle.value(1 << item)
        return value

    def uses_maximum(self) -> bool:
        """Whether h is the best item's value, and not a share of the sum."""
        return KINDS[self._kind()]

    def divisor(self) -> Exact:
        """What the sum is divided by."""
        return whole_parameter(self.bound, "bound", 1)

    def factor(self, n: int) -> Factor:
        return Factor(whole_parameter(self.bound, "bound", 1))

    def query_bound(self, n: int) -> int:
        return n

    def fit(self, oracle: ValueOracle | PriceOracle) -> Self:
        """Ask the oracle about each item."""
        require_oracle(oracle, ValueOracle if self.model == "values" else PriceOracle)
        assumed, values = self.assumed(), []
        for item in range(oracle.n):
            checkpoint("asking about the items", item / oracle.n)
            values.append(self.estimate(oracle, item))
            if values[-1] < 0:
                raise Contradiction(assumed, f"f({oracle.ground.show(1 << item)}) is negative")
        if self.uses_maximum():
            term: terms.Term = terms.Gates("best", ([item] for item in range(oracle.n)), values)
        else:
            term = terms.linear([Fraction(value) / self.divisor() for value in values])
        return self._keep(SetFunction.from_term(term, oracle.ground))


@dataclass(kw_only=True, eq=False)
class _Quoting(Singletons):
    highest: int
    statement: ClassVar[str] = "bciw.thm-8"
    model: ClassVar[str] = "prices"

    def assumed(self) -> str:
        highest = whole_parameter(self.highest, "highest")
        return f"{super().assumed()}, with values up to {show_number(highest)}"


class PriceSearch(_Quoting):
    """The classes of `singletons`, to a factor `bound`, by binary search on each item's price."""

    name = "price-search"

    def estimate(self, oracle: Any, item: int) -> Exact:
        low, high = 0, whole_parameter(self.highest, "highest", 0)
        while low < high:
            price = (low + high + 1) // 2
            low, high = (price, high) if oracle.buys(1 << item, price) else (low, price - 1)
        return low

    def query_bound(self, n: int) -> int:
        return n * whole_parameter(self.highest, "highest", 0).bit_length()


@dataclass(kw_only=True, eq=False)
class PriceDoubling(_Quoting):
    """The classes of `singletons`, to a factor 2·`bound`, by doubling each item's price.

    The paper's list 1, 2, 4, …, H/2, H is right only if H is a power of two. ``as_printed`` picks one of its
    two readings: "powers" (or True) and "halvings".
    """

    as_printed: bool | str = False
    name: ClassVar[str] = "price-doubling"

    def prices(self) -> list[Exact]:
        """The prices that are quoted, in increasing order."""
        highest = whole_parameter(self.highest, "highest", 0)
        powers: list[Exact] = [1 << k for k in range(highest.bit_length())]
        if not self.as_printed:
            return powers
        if self.as_printed not in (True, *PRINTED_LISTS):
            raise InputError(no_such("printed price list", self.as_printed, PRINTED_LISTS))
        if self.as_printed == "halvings":
            return [Fraction(highest, power) for power in reversed(powers)]
        return [*powers[:-1], highest]

    def estimate(self, oracle: Any, item: int) -> Exact:
        paid: Exact = 0
        for price in self.prices():
            if not oracle.buys(1 << item, price):
                break
            paid = price
        return paid

    def factor(self, n: int) -> Factor:
        return Factor(2 * whole_parameter(self.bound, "bound", 1))

    def query_bound(self, n: int) -> int:
        return n * len(self.prices())
