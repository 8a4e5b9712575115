"""Exact numbers: reading them, writing them, and telling when they were rounded."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from certify.core.errors import InputError, TooLarge
from certify.core.limits import MAX_DIGITS
from certify.core.text import quoted

Exact = int | Fraction
Number = int | float | Fraction | Decimal | str

# The tolerance of rounded input is one of these times max|f|.
DOUBLE_ROUNDING = Fraction(1, 2**45)
_ROUNDING_BY_FLOAT_BYTES = {2: Fraction(1, 2**8), 4: Fraction(1, 2**21)}

_DECIMAL = re.compile(r"[+-]?(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+))?")
_RATIO = re.compile(r"([+-]?[0-9]+)\s*/\s*([0-9]+)")
_PRINTED_FLOAT_DIGITS = range(15, 20)
# Python converts at most 4,300 digits between int and str; Decimal has no such limit.
_LARGEST_PLAIN_INTEGER = 10**4000


def _too_long(text: str) -> TooLarge:
    return TooLarge(f"{quoted(text)} has more than {MAX_DIGITS:,} digits, the limit for one number")


def parse_integer(digits: str) -> int:
    """Convert a signed string of digits, of any length up to the limit."""
    if len(digits) < 4000:
        return int(digits)
    if len(digits) > MAX_DIGITS + 1:
        raise _too_long(digits)
    return int(Decimal(digits))


def simplest(value: Exact) -> Exact:
    """Give a whole number as an ``int``."""
    return value.numerator if value.denominator == 1 else value


def absolute(value: Exact) -> Exact:
    """``abs``, with a type that the checker can follow."""
    return -value if value < 0 else value


def _read_text(text: str) -> tuple[Exact, bool]:
    text = text.strip().replace("−", "-")
    if match := _DECIMAL.fullmatch(text):
        whole, part, exponent = match[1], match[2] or "", match[3] or "0"
        if len(exponent) > 9 or len(whole) + len(part) + abs(int(exponent)) > MAX_DIGITS:
            raise _too_long(text)
        digits = parse_integer(whole + part) * (-1 if text[0] == "-" else 1)
        shift = int(exponent) - len(part)
        value = digits * 10**shift if shift >= 0 else simplest(Fraction(digits, 10**-shift))
        return value, value.denominator != 1 and len((whole + part).lstrip("0")) in _PRINTED_FLOAT_DIGITS
    if match := _RATIO.fullmatch(text):
        if (denominator := parse_integer(match[2])) == 0:
            raise InputError(f"{quoted(text)} divides by zero")
        return simplest(Fraction(parse_integer(match[1]), denominator)), False
    if text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        raise InputError(f"{quoted(text)} is not a finite number")
    raise InputError(f"{quoted(text)} is not a number" if text else "the value is blank")


def float_rounding(dtype: np.dtype[Any]) -> tuple[Fraction, int]:
    """The relative tolerance of a float type, and the size up to which its whole numbers count as exact."""
    whole = 2 ** min(int(np.finfo(dtype).nmant) + 1, 53)
    return _ROUNDING_BY_FLOAT_BYTES.get(dtype.itemsize, DOUBLE_ROUNDING), whole


def read_number(value: object) -> tuple[Exact, Exact]:
    """Give the exact value of a number or its text, and its relative rounding: 0 if it is exact.

    >>> read_number("0.1"), read_number(3.0)
    ((Fraction(1, 10), 0), (3, 0))
    >>> read_number(0.5)[1] == read_number("0.30000000000000004")[1] == DOUBLE_ROUNDING
    True
    """
    if isinstance(value, int | np.integer | np.bool_):
        return int(value), 0
    if isinstance(value, str | Decimal):
        number, rounded = _read_text(str(value))
        return number, DOUBLE_ROUNDING if rounded else 0
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            raise InputError(f"{value} is not a finite number")
        number = simplest(Fraction(*value.as_integer_ratio()))
        rounding, whole = float_rounding(np.dtype(type(value)))
        return number, 0 if number.denominator == 1 and absolute(number) <= whole else rounding
    if isinstance(value, Rational):
        return simplest(Fraction(int(value.numerator), int(value.denominator))), 0
    if value is None:
        raise InputError("the value is blank")
    raise InputError(f"a {type(value).__name__} is not a number")


def parameter(value: object, name: str, least: int | None = None) -> Exact:
    """Read an argument such as a tolerance. A float means the decimal that was typed: 0.1 is 1/10."""
    try:
        number = read_number(str(value) if isinstance(value, float) else value)[0]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if least is not None and number < least:
        raise InputError(f"{name} must be at least {least}, not {show_number(number)}")
    return number


def whole_parameter(value: object, name: str, least: int | None = 0, most: int | None = None) -> int:
    """Read an argument that must be a whole number, by default a non-negative one."""
    number = parameter(value, name, least)
    if not isinstance(number, int):
        raise InputError(f"{name} must be a whole number, not {show_number(number)}")
    if most is not None and number > most:
        raise TooLarge(f"{name} can be at most {most:,}")
    return number


def _digits(value: int) -> str:
    return str(value) if abs(value) < _LARGEST_PLAIN_INTEGER else format(Decimal(value), "f")


def json_number(value: Exact) -> int | str:
    """Write a number as files hold it: an integer, or "p/q"."""
    if value.denominator == 1 and abs(value.numerator) < _LARGEST_PLAIN_INTEGER:
        return value.numerator
    return f"{_digits(value.numerator)}/{_digits(value.denominator)}"


def show_number(value: Exact, digits: int = 6) -> str:
    """Write a number for a person: exactly if that is short, else marked "≈" with ``digits`` digits.

    >>> [show_number(Fraction(x)) for x in ("3/2", "1/3", "3.000000001", 0.1)]
    ['1.5', '1/3', '3.000000001', '≈0.1']
    """
    top, bottom = value.numerator, value.denominator
    if bottom == 1 and abs(top) < 10 ** max(digits, 40):
        return _digits(top)
    if 10**20 % bottom == 0:
        exact = _decimal(value, 100)
        if len(exact.as_tuple().digits) <= max(digits, 15):
            return format(exact, "f" if -7 < exact.adjusted() < 40 else "g")
    if max(abs(top), bottom) < 10 ** max(digits // 2, 9):
        return f"{_digits(top)}/{_digits(bottom)}"
    return f"≈{_decimal(value, digits):g}"


def _decimal(value: Exact, digits: int) -> Decimal:
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)


def show_apart(first: Exact, second: Exact) -> tuple[str, str]:
    """Write two numbers with enough digits to tell them apart.

    >>> show_apart(Fraction(0.1) + Fraction(0.7), Fraction(0.8))
    ('≈0.79999999999999996', '≈0.80000000000000004')
    """
    digits = 6
    if first != second:
        closeness = max(absolute(first), absolute(second)) // absolute(first - second)
        digits = max(digits, closeness.bit_length() * 3 // 10 + 1)
        while _decimal(first, digits) == _decimal(second, digits):
            digits += 1 + digits // 20
    return show_number(first, digits), show_number(second, digits)
