"""The choices from which a table is built, and the checks on a strategy's options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from certify.core.setfunction import SetFunction

Option = TypeVar("Option")
Cells = list[int]
Functions = st.SearchStrategy[SetFunction]

# Hypothesis keeps about 8 KB of choices for one example, and a table may take two for each set.
MAX_SIZE = 8
# Small weights give zeros and ties; the last is past int64 and past what a float tells apart.
_TOPS = (3, 1, 2, 10, 99, 10**6, 10**20)


@dataclass(frozen=True)
class Choices:
    """Draws for one table on ``n`` items. Each shrinks toward zero, or toward the first option."""

    draw: st.DrawFn
    n: int
    top: int

    @property
    def full(self) -> int:
        """The set of all items."""
        return (1 << self.n) - 1

    def whole(self, least: int, most: int) -> int:
        """Any whole number in a range."""
        return self.draw(st.integers(least, most))

    def pick(self, options: Sequence[Option]) -> Option:
        """One of the options."""
        return options[self.whole(0, len(options) - 1)]

    def weight(self) -> int:
        """A number that is not negative."""
        return self.whole(0, self.top)

    def weights(self) -> list[int]:
        """A weight for each item."""
        return [self.weight() for _ in range(self.n)]

    def signed(self) -> int:
        """A number of either sign."""
        return self.whole(-self.top, self.top)

    def slack(self) -> int:
        """A weight that is 0 at least half of the time, so that inequalities are often tight."""
        return self.weight() if self.draw(st.booleans()) else 0

    def between(self, low: int, high: int) -> int:
        """Any number of an interval, and often one of its ends."""
        way = self.whole(0, 2)
        return (low, high)[way] if way < 2 else low + self.whole(0, high - low)

    def count(self, most: int) -> int:
        """From 1 to ``most``, and usually few."""
        return self.whole(1, self.pick([min(most, 3), min(most, 5), most]))

    def subset(self) -> int:
        """Any set."""
        return self.whole(0, self.full)


Builder = Callable[[Choices], Cells]


def check_whole(value: object, name: str, least: int, most: int | None = None) -> None:
    """Refuse an option that is not a whole number in a range."""
    if not isinstance(value, int) or isinstance(value, bool):
        raise InvalidArgument(f"Expected int but got {name}={value!r} (type={type(value).__name__})")
    if value < least or (most is not None and value > most):
        wanted = f"at least {least}" if most is None else f"from {least} to {most}"
        raise InvalidArgument(f"{name}={value!r} must be {wanted}")


def check_limit(value: object, name: str) -> None:
    """Refuse an option that is neither None nor a positive whole number."""
    if value is not None:
        check_whole(value, name, 1)


def check_flag(value: object, name: str) -> None:
    """Refuse an option that is not True or False."""
    if not isinstance(value, bool):
        raise InvalidArgument(f"Expected bool but got {name}={value!r} (type={type(value).__name__})")


def check_strategy(value: object, name: str) -> None:
    """Refuse an argument that is not a strategy."""
    if not isinstance(value, st.SearchStrategy):
        raise InvalidArgument(f"Expected a SearchStrategy but got {name}={value!r}")


def check_sizes(min_size: int, max_size: int) -> None:
    """Refuse a range of sizes that is empty or past the limit."""
    check_whole(min_size, "min_size", 0, MAX_SIZE)
    check_whole(max_size, "max_size", 0, MAX_SIZE)
    if max_size < min_size:
        raise InvalidArgument(f"Cannot have max_size={max_size} < min_size={min_size}")


def _restricted(table: Cells, c: Choices, min_size: int) -> Cells:
    """Now and then leave an item out. No class minds, and it lets the shrinker remove any one item."""
    for item in reversed(range(c.n)):
        if c.whole(0, 15) == 0 and len(table) > 1 << min_size:
            table = [value for mask, value in enumerate(table) if not mask >> item & 1]
    return table


def built_by(builders: Sequence[Builder], min_size: int, max_size: int, max_weight: int | None) -> Functions:
    """Tables from any of the builders, shrinking toward the first."""
    check_sizes(min_size, max_size)
    check_limit(max_weight, "max_weight")
    tops = _TOPS if max_weight is None else (*(top for top in _TOPS if top < max_weight), max_weight)

    @st.composite
    def tables(draw: st.DrawFn) -> SetFunction:
        builder, top = draw(st.sampled_from(builders)), draw(st.sampled_from(tops))
        n = draw(st.integers(min_size, max_size))
        choices = Choices(draw, n, top)
        return SetFunction.from_table(_restricted(builder(choices), choices, min_size))

    return tables()
