"""One column an item: 0 and 1, yes and no, ticks, or two letters of which the user names one."""

import numpy as np
from numpy.typing import NDArray

from certify.core.errors import InputError
from certify.core.sets import Rows
from certify.core.text import counted, quoted
from certify.formats.columns import Column, Indices, factorize, packed, require_no_error

_YES = {"1", "1.0", "1,0", "1.00", "1,00", "true", "yes", "y", "t", "x", "✓", "✔", "wahr", "vrai"}
_NO = {"0", "0.0", "0,0", "0.00", "0,00", "false", "no", "n", "f", "falsch", "faux"}
_LONGEST = 32


def flag(text: str) -> bool | None:
    """What a cell says about its item, if it says anything."""
    text = text.casefold()
    if text in _YES or text in _NO:
        return text in _YES
    # As numpy.savetxt writes them.
    return (
        {"1": True, "0": False}.get(text.removesuffix("e+00").rstrip("0").removesuffix("."))
        if "." in text
        else None
    )


def _symbols(column: Column) -> tuple[list[str], Indices]:
    """The distinct cells, and which of them each cell is."""
    width = min(max(column.width, 1), _LONGEST)
    first, kinds = factorize(packed(column.buffer, column.starts, column.lengths, -(-width // 8)))
    if column.width > _LONGEST:
        row = int(column.lengths.argmax())
        raise InputError(f"{column.place(row)}: {quoted(column.text(row))} is neither 0 nor 1")
    symbols = [column.text(i) for i in first.tolist()]
    require_no_error(symbols, lambda kind: column.place(int((kinds == kind).argmax())))
    return symbols, kinds


def _digits(column: Column) -> NDArray[np.bool_] | None:
    if column.width == 1:
        codes = column.buffer.take(column.starts)
        if ((codes | 1) == ord("1")).all():
            return np.equal(codes, ord("1"))
    return None


def _by_symbol(column: Column, absent: str) -> NDArray[np.bool_]:
    symbols, kinds = _symbols(column)
    folded = [symbol.casefold() for symbol in symbols]
    others = set(folded) - {absent.casefold()}
    if len(others) > 1 or "" in others:
        row = int((kinds == folded.index("")).argmax()) if "" in others else 0
        raise InputError(
            f"{column.place(row)}: with {quoted(absent)} for an absent item the column can hold one other "
            f"symbol, but it holds {', '.join(map(quoted, sorted(symbols)[:5]))}"
        )
    return np.array([symbol in others for symbol in folded])[kinds]


def _absent_symbols(absent: str, count: int) -> list[str]:
    symbols = [symbol.strip() for symbol in absent.split(",")]
    if len(symbols) == 1:
        spelled = len(absent) == count and absent.isalnum()
        return list(absent) if spelled else symbols * count
    if len(symbols) != count:
        raise InputError(f"--absent gives {len(symbols)} symbols for {counted(count, 'item column')}")
    return symbols


def _ambiguous(columns: list[Column], column: Column, symbols: list[str]) -> InputError:
    example = ",".join(quoted(other.text(0))[1:-1] for other in columns)
    return InputError(
        f"{column.place(0)}: the column holds {' and '.join(map(quoted, sorted(symbols)))}, not 0 and 1, and "
        'which of them means "in the set" is ambiguous. Give the symbols of the empty set with --absent; '
        f"if that is the first row, --absent={example}"
    )


def read_items(columns: list[Column], count: int, absent: str | None) -> Rows:
    """One Boolean row for each of the ``count`` rows. A blank means no only where no cell spells it out."""
    items = np.empty((len(columns), count), np.bool_)
    if absent is not None:
        for k, symbol in enumerate(_absent_symbols(absent, len(columns))):
            items[k] = _by_symbol(columns[k], symbol)
        return np.ascontiguousarray(items.T)
    blank, spelled_out = None, False
    for k, column in enumerate(columns):
        if (digits := _digits(column)) is not None:
            items[k] = digits
            spelled_out = spelled_out or not digits.all()
            continue
        symbols, kinds = _symbols(column)
        flags = [flag(symbol) for symbol in symbols]
        if bad := [i for i, symbol in enumerate(symbols) if symbol and flags[i] is None]:
            if len(symbols) == 2 and "" not in symbols:
                raise _ambiguous(columns, column, symbols)
            row = int(np.isin(kinds, bad).argmax())
            raise InputError(f"{column.place(row)}: {quoted(column.text(row))} is neither 0 nor 1")
        if (flags.count(False) > 1 and True not in flags) or {"t", "y"} <= {s.casefold() for s in symbols}:
            raise _ambiguous(columns, column, symbols)
        items[k] = np.array(flags, np.bool_)[kinds]
        spelled_out = spelled_out or False in flags
        if "" in symbols and blank is None:
            blank = column.place(int(column.lengths.argmin()))
    if blank and spelled_out:
        raise InputError(f"{blank}: the cell is blank, and must say whether its item is in the set: 0 or 1")
    return np.ascontiguousarray(items.T)
