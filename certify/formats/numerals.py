"""A column of numbers as people write them, parsed exactly and in bulk."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.core.errors import InputError, located
from certify.core.limits import require_memory
from certify.core.numbers import Exact, read_number
from certify.core.text import quoted
from certify.core.values import Values, cell_bytes, integer_type
from certify.formats.columns import Bytes, Column

_CURRENCY = "$€£¥₹"
_SPACES = " '’\u00a0\u202f\u2009"
_LOOKS_NUMERIC = re.compile(
    rf"(?i)[-+−(]?[{_CURRENCY}]? ?[-+−]?(?:[.,]?\d(?:[\d.,]|[{_SPACES}](?=\d{{3}}))*+(?:e[-+]?\d+| ?/ ?\d+)?"
    rf"|nan|inf|infinity) ?[{_CURRENCY}%]?"
)
# 1,234 and 1.234 are each either a decimal or a whole number with its thousands marked.
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_LONGEST = 32
_POINT, _COMMA = ord("."), ord(",")


def looks_numeric(text: str) -> bool:
    """Whether a cell is meant as a number. It may still be refused as one."""
    return bool(_LOOKS_NUMERIC.fullmatch(text))


class _Scan(NamedTuple):
    """Where ``plain``, a cell is ±digits · 10^shift. ``mark`` is its point or comma, if any."""

    plain: NDArray[Any]
    negative: NDArray[Any]
    digits: NDArray[Any]
    shift: NDArray[Any]
    significant: NDArray[Any]
    mark: NDArray[Any]
    either: NDArray[Any]


def _since(events: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether there was an event at or before each position."""
    seen = events.copy()
    for k in range(1, len(seen)):
        seen[k] |= seen[k - 1]
    return seen


def _count(events: NDArray[np.bool_]) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = events.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _horner(values: Bytes, used: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The numbers that the used digits spell. They wrap past 19 digits, which the caller rules out."""
    total = np.zeros(values.shape[1], np.uint64)
    factors, addends = used.view(np.uint8) * np.uint8(9) + np.uint8(1), values * used
    for k in np.flatnonzero(used.any(axis=1)):
        total *= factors[k]
        total += addends[k]
    return total


def _scan(matrix: Bytes, lengths: NDArray[Any]) -> _Scan:
    codes = np.ascontiguousarray(matrix.T)
    values = codes - np.uint8(ord("0"))
    digit, mark, letter = values < 10, (codes == _POINT) | (codes == _COMMA), (codes | 32) == ord("e")
    minus = codes == ord("-")
    sign = minus | (codes == ord("+"))
    sign[1:] &= letter[:-1]
    late = _since(letter)
    main, power = digit & ~late, digit & late
    marks, letters, mains, powers = _count(mark & ~late), _count(letter), _count(main), _count(power)
    significant, decimals = _count(main & _since(main & (values > 0))), _count(main & _since(mark))
    plain = mains + powers + marks + letters + _count(sign) == lengths
    plain &= (mains > 0) & (marks <= 1) & (letters == (powers > 0)) & (powers <= 3) & (significant <= 19)
    exponent = _horner(values, power).astype(np.int16)
    shift = np.where((minus & late).any(axis=0), -exponent, exponent) - decimals
    either = (decimals == 3) & (mains > 3) & (mains <= 6) & (significant == mains) & (letters == 0)
    return _Scan(
        plain, minus[0], _horner(values, main), shift, significant, (codes * mark).max(axis=0), either
    )


def _without_currency(texts: dict[int, str], column: Column) -> dict[int, str]:
    signs = {sign: i for i, text in texts.items() for sign in _CURRENCY if sign in text}
    if len(signs) > 1:
        raise InputError(f"{column.place(max(signs.values()))}: the values mix {' and '.join(signs)}")
    for sign in map(re.escape, signs):
        pattern = re.compile(rf"^([-+−]?){sign}\s*|\s?{sign}$")
        return {i: pattern.sub(r"\1", text, count=1) or text for i, text in texts.items()}
    return texts


def _mark_shown(text: str) -> str | None:
    """The decimal mark that a cell can only be using."""
    marks = re.findall("[.,]", text)
    if not marks or _EITHER.fullmatch(text) or not looks_numeric(text):
        return None
    if len(marks) == 1 or len(set(marks)) == 2:
        return str(marks[-1])
    return ("," if marks[0] == "." else ".") if re.fullmatch(r"\W?\d{1,3}([.,]\d{3})+", text) else None


def _decimal_mark(column: Column, scan: _Scan, odd: dict[int, str], continental: bool) -> str:
    telling = scan.plain & ~scan.either
    shown = {mark: i for i, text in odd.items() if (mark := _mark_shown(text))}
    for mark in ".,":
        if (cells := telling & (scan.mark == ord(mark))).any():
            shown[mark] = int(cells.argmax())
    if len(shown) == 2:
        first, second = sorted(shown.values())
        raise InputError(
            f"{column.place(second)}: {quoted(column.text(second))} has another decimal mark than "
            f"{quoted(column.text(first))} ({column.place(first)}). Use one of the two throughout."
        )
    if shown:
        return next(iter(shown))
    doubtful = np.flatnonzero(
        scan.plain & scan.either & ((scan.mark == _COMMA) | continental) & (scan.mark > 0)
    )
    unsure = [i for i, text in odd.items() if _EITHER.fullmatch(text) and ("," in text or continental)]
    for index in doubtful[:1].tolist() + unsure:
        raise InputError(
            f"{column.place(index)}: in {quoted(column.text(index))} the mark may be a decimal mark or may "
            "group thousands. Say which mark is the decimal one: --decimal point or --decimal comma."
        )
    return "."


def _read_cell(text: str, mark: str) -> tuple[Exact, Exact]:
    """Read a number that may have its thousands marked."""
    other = "," if mark == "." else "."
    grouped = rf"[-+−]?[1-9]\d{{0,2}}([{other}{_SPACES}])\d{{3}}(?:\1\d{{3}})*(?:[{mark}]\d*)?"
    if match := re.fullmatch(grouped, text):
        text = text.replace(match[1], "")
    if not looks_numeric(text) or text.endswith("%"):
        return read_number(text)
    if other in text:
        raise InputError(
            f"{quoted(text)} is not a number with a decimal {'point' if mark == '.' else 'comma'}"
        )
    return read_number(text.replace(",", ".") if text.count(",") == 1 else text)


def _rounding(column: Column, scan: _Scan, mark: str) -> Exact:
    """Put one decimal of each length that is not whole to the rule for rounded text."""
    rows = np.flatnonzero(scan.plain & (scan.shift < 0) & (scan.digits > 0))
    places = -scan.shift[rows]
    tens = (10 ** np.arange(20, dtype=np.uint64)).take(places, mode="clip")
    rows = rows[scan.digits[rows] % tens != 0]
    by_length = np.full(20, -1)
    by_length[scan.significant[rows]] = rows
    return max((_read_cell(column.text(i), mark)[1] for i in by_length.tolist() if i >= 0), default=0)


def _over_one_denominator(scan: _Scan, others: Values, positions: list[int], rounding: Exact) -> Values:
    digits = scan.digits * scan.plain
    shift = np.where(digits > 0, scan.shift, 0)
    lowest, highest = min(int(shift.min()), 0), max(int(shift.max()), 0)
    denominator = math.lcm(10**-lowest, others.denominator)
    factor, scale = denominator // 10**-lowest, denominator // others.denominator
    length = int(np.where(digits > 0, scan.significant + shift, 0).max())
    largest = max(factor * 10 ** (max(length, 0) - lowest), scale * max(others.magnitude, 1))
    dtype = np.dtype(np.int64 if largest < 2**63 else object)
    require_memory(2 * len(digits) * cell_bytes(largest), "putting the values over one denominator")
    cells = digits.astype(dtype)
    if lowest < highest or factor > 1:
        powers = np.array([factor * 10**k for k in range(highest - lowest + 1)], dtype)
        cells *= np.concatenate([powers, -powers]).take(shift - lowest + len(powers) * scan.negative)
    else:
        np.negative(cells, out=cells, where=scan.negative)
    cells[positions] = others.cells.astype(dtype) * scale
    common = math.gcd(denominator, *cells[:: len(cells) // 64 | 1].tolist())
    if common > 1 and (common := math.gcd(common, int(np.gcd.reduce(cells)))) > 1:
        cells //= common
    low, high = int(cells.min()), int(cells.max())
    narrow = cells.astype(integer_type(max(high, -low)), copy=False)
    return Values(narrow, denominator // common, rounding, (low, high))


def read_numbers(column: Column, decimal: str | None = None, continental: bool = False) -> Values:
    """The exact values of a column. In a ``continental`` file a point may group thousands.

    >>> read_numbers(Column.of(["1,5", "2.000,25", "1/4", "-3e2"], str)).tolist()
    [Fraction(3, 2), Fraction(8001, 4), Fraction(1, 4), -300]
    """
    if not len(column):
        return Values.read([])
    parts = [_scan(matrix, column.lengths[rows]) for rows, matrix in column.blocks(_LONGEST)]
    scan = _Scan(*map(np.concatenate, zip(*parts, strict=True)))
    odd = _without_currency({i: column.text(i) for i in np.flatnonzero(~scan.plain).tolist()}, column)
    mark = {"point": ".", "comma": ","}.get(decimal or "") or _decimal_mark(column, scan, odd, continental)
    foreign = np.flatnonzero(scan.plain & (scan.mark != 0) & (scan.mark != ord(mark)))
    scan.plain[foreign] = False
    odd |= {i: column.text(i) for i in foreign.tolist()}
    positions, numbers, rounding = sorted(odd), [], _rounding(column, scan, mark)
    widest = 4096
    for index in positions:
        try:
            number, own = _read_cell(odd[index], mark)
        except InputError:
            with located(column.place(index)):
                raise
        if (size := number.numerator.bit_length() + number.denominator.bit_length()) > widest:
            # A short cell such as 1e99999 is a long number, so look ahead before holding many.
            require_memory(len(positions) * size // 8, f"{column.place(index)}: reading values of this size")
            widest = 2 * size
        numbers.append(number)
        rounding = max(rounding, own)
    return _over_one_denominator(scan, Values.from_exact(numbers), positions, rounding)
