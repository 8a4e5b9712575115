"""Roots and logarithms: exact where they are rational, and otherwise enclosed as tightly as is needed."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.numbers import Exact, simplest

_PRECISIONS = (256, 2048, 16384)


def _ball(value: "Side") -> Any:
    from flint import arb, fmpq

    return value.compute() if isinstance(value, Real) else arb(fmpq(value.numerator, value.denominator))


def _rational(point: Any) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    return mantissa * Fraction(2) ** exponent


def _combined(op: Callable[[Any, Any], Any], first: "Side", second: "Side") -> "Side":
    if op in (operator.mul, operator.truediv) and (first == 0 or (op is operator.mul and second == 0)):
        return 0
    return Real(lambda: op(_ball(first), _ball(second)))


class Real:
    """A real number, as a way to compute a ball around it at the working precision."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.compute = compute

    def bounds(self, bits: int = _PRECISIONS[0]) -> tuple[Fraction, Fraction]:
        """Two rationals that enclose the number."""
        from flint import ctx

        before, ctx.prec = ctx.prec, bits
        try:
            ball = self.compute()
            if not ball.is_finite():
                raise Undecided("a root, a logarithm or a quotient is not defined here")
            middle, radius = _rational(ball.mid()), _rational(ball.rad())
        finally:
            ctx.prec = before
        return middle - radius, middle + radius

    def __add__(self, other: "Side") -> "Side":
        return _combined(operator.add, self, other)

    def __mul__(self, other: "Side") -> "Side":
        return _combined(operator.mul, self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: "Side") -> "Side":
        return _combined(operator.sub, self, other)

    def __rsub__(self, other: "Side") -> "Side":
        return _combined(operator.sub, other, self)

    def __truediv__(self, other: "Side") -> "Side":
        return _combined(operator.truediv, self, other)

    def __rtruediv__(self, other: "Side") -> "Side":
        return _combined(operator.truediv, other, self)

    def __neg__(self) -> "Side":
        return self * -1


Side = Exact | Real


def remembered(compute: Callable[[int], Any]) -> Real:
    """A number that is dear to compute: ``compute(bits)`` is called once for each precision."""
    from flint import ctx

    ball = cache(compute)
    return Real(lambda: ball(ctx.prec))


def estimate(value: Side) -> Exact:
    """The number itself if it is rational, else one very near it. For display, never for deciding."""
    return sum(value.bounds()) / Fraction(2) if isinstance(value, Real) else value


def _settled(value: Side, measure: Callable[[Exact], int]) -> int:
    if not isinstance(value, Real):
        return measure(value)
    for bits in _PRECISIONS:
        checkpoint("enclosing a real number")
        low, high = map(measure, value.bounds(bits))
        if low == high:
            return low
    raise Undecided(f"{_PRECISIONS[-1]} bits do not tell two real numbers apart; they may be equal")


def sign(value: Side) -> int:
    """-1, 0 or 1. Raises ``Undecided`` if no enclosure settles it."""
    return _settled(value, lambda x: (x > 0) - (x < 0))


def ceiling(value: Side) -> int:
    """The least whole number that is not below this one.

    >>> ceiling(100 * log(100))
    461
    """
    return _settled(value, math.ceil)


def power(base: Side, exponent: Exact) -> Side:
    """A rational power of a non-negative number.

    >>> power(Fraction(4, 9), Fraction(3, 2))
    Fraction(8, 27)
    """
    from flint import fmpz

    if not isinstance(base, Real) and base >= 0:
        degree = exponent.denominator
        root = Fraction(*(int(fmpz(part).root(degree)) for part in (base.numerator, base.denominator)))
        if root**degree == base:
            return simplest(root**exponent.numerator)
    return Real(lambda: _ball(base) ** _ball(exponent))


def sqrt(value: Side) -> Side:
    """The square root."""
    return power(value, Fraction(1, 2))


def log(value: Side) -> Side:
    """The natural logarithm."""
    return 0 if value == 1 else Real(lambda: _ball(value).log())


def log2(value: Side) -> Side:
    """The binary logarithm."""
    if not isinstance(value, Real) and value > 0 and (value.numerator * value.denominator).bit_count() == 1:
        return value.numerator.bit_length() - value.denominator.bit_length()
    return _combined(operator.truediv, log(value), log(2))


def exp(value: Side) -> Side:
    """The exponential."""
    return 1 if value == 0 else Real(lambda: _ball(value).exp())
