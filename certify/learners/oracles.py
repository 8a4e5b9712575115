"""Oracles: they count their queries, and reveal only what their model allows."""

from numpy.typing import ArrayLike

from certify.core.errors import InputError
from certify.core.numbers import Exact, Number, parameter, show_number
from certify.core.setfunction import SetFunction, boolean_rows
from certify.core.sets import masks_of
from certify.core.values import Cells, Table, Values
from certify.engines.integers import times, widened


class _Oracle:
    def __init__(self, function: SetFunction) -> None:
        if not isinstance(function, SetFunction):
            raise InputError(f"an oracle needs a SetFunction, not a {type(function).__name__}")
        self._function, self.n, self.ground = function, function.n, function.ground
        self.queries = 0


class ValueOracle(_Oracle):
    """Tells the value of a set."""

    def value(self, mask: int) -> Exact:
        """The value of the set with this bitmask."""
        self.queries += 1
        return self._function.at(mask)

    def values(self, rows: ArrayLike) -> Values:
        """The values of the rows of a 0/1 matrix: one query a row."""
        found = self._function.batch(rows)
        self.queries += len(found)
        return found

    def table(self) -> Table:
        """Every value: 2^n queries."""
        table = self._function.table()
        self.queries += len(table)
        return table


class PriceOracle(_Oracle):
    """A buyer whose values are whole numbers, and who tells only whether a set is worth its price.

    >>> buyer = PriceOracle(SetFunction.from_table([0, 5]))
    >>> buyer.buys(1, 5), buyer.buys(1, 5.5), buyer.queries
    (True, False, 2)
    """

    def _require_whole(self, mask: int) -> Exact:
        if (value := self._function.at(mask)) < 0 or value.denominator != 1:
            raise InputError(
                "learning from prices needs values that are whole numbers of at least 0, "
                f"but f({self.ground.show(mask)}) = {show_number(value)}"
            )
        return value

    def buys(self, mask: int, price: Number) -> bool:
        """Whether the set with this bitmask is worth at least the price."""
        self.queries += 1
        return parameter(price, "the price") <= self._require_whole(mask)

    def buys_each(self, rows: ArrayLike, prices: Values) -> Cells:
        """The same for each row of a 0/1 matrix, at its own price: one query a row."""
        sets, prices = boolean_rows(rows, self.n), prices.integral()
        if len(sets) != len(prices):
            raise InputError("each set needs one price")
        values = self._function.batch(sets).integral()
        cells = widened(values.cells, max(values.magnitude, values.denominator))
        if (wrong := (cells < 0) | (cells % values.denominator != 0)).any():
            self._require_whole(int(masks_of(sets[wrong][:1])[0]))
        self.queries += len(sets)
        return times(prices.cells, values.denominator) <= times(cells, prices.denominator)


def require_oracle(oracle: object, kind: type[_Oracle]) -> None:
    """Refuse anything but an oracle of this kind."""
    if not isinstance(oracle, kind):
        raise InputError(f"this learner is fitted to a {kind.__name__}, not to a {type(oracle).__name__}")
