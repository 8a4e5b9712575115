"""Finding the table among titles and notes, and telling what each of its columns is for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from certify.core.errors import InputError
from certify.core.text import no_such, quoted
from certify.formats import headings
from certify.formats.columns import Column, Indices
from certify.formats.grid import Grid
from certify.formats.itemcells import flag
from certify.formats.numerals import looks_numeric
from certify.formats.options import ReadOptions
from certify.formats.setcells import looks_like_bits, looks_like_set

MAX_PREAMBLE_ROWS = 50


def _is_header(cells: list[str], below: list[list[str]], stated: set[str]) -> bool:
    """Whether a row has a known heading, and is too wide to be a title."""
    if not any(headings.is_heading(cell) or cell.casefold() in stated for cell in cells):
        return False
    width = Counter(map(len, below)).most_common(1)[0][0] if below else len(cells)
    return (len(cells) >= min(width, 2) and not looks_numeric(cells[-1])) or cells[0].casefold() == "value"


def _is_data(cells: list[str], numeric: list[int], width: int) -> bool:
    """Whether a row has a set in it, or numbers in the ``numeric`` columns."""
    if any(map(looks_like_set, cells)):
        return True
    found = [cells[k] for k in numeric if k < len(cells) and cells[k]]
    fitting = sum(looks_numeric(cell) or (flag(cell) is not None and len(cell) > 1) for cell in found)
    wide = len(numeric) > 3 and len(cells) > 1
    if wide and fitting == len(found) - 1 and {"0", "1"}.issuperset(found[:-1]):
        return True
    return bool(found) and fitting == len(found) and (len(cells) > 1 or width == 1 or len(numeric) > 1)


def _resembles(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row is data with one bad cell: the others use only words that their columns use."""

    def fits(k: int) -> bool:
        column = [row[k] for row in below if k < len(row)]
        words = set(re.findall(r"\w+", " ".join(column)))
        bits = len(cells[k]) > 1 and looks_like_bits([cells[k], *column])
        return (bits and cells[k].isdigit()) or words.issuperset(re.findall(r"\w+", cells[k]) or "?")

    return len(cells) > 1 and sum(map(fits, range(len(cells)))) >= len(cells) - 1


def find_table(grid: Grid, options: ReadOptions) -> tuple[int | None, Indices]:
    """The row of the header, if there is one, and the rows of the data."""
    comments = grid.comments()
    rows = np.flatnonzero(~comments)
    if not len(rows):
        raise InputError("there are no values")
    top = [grid.cells(row) for row in rows[: MAX_PREAMBLE_ROWS + 20].tolist()]
    numbered = [cells for cells in top if any(map(looks_numeric, cells))] or top
    body = numbered[len(numbered) // 2 :]
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    numeric = [
        k for k in range(width) if 2 * sum(k < len(c) and looks_numeric(c[k]) for c in body) >= len(body)
    ]
    data = [_is_data(cells, numeric, width) for cells in top]
    named = [options.value_column, options.set_column, *(options.item_columns or ())]
    stated = {name.casefold() for name in named if isinstance(name, str) and not name.isdigit()}
    known = next(
        (k for k, cells in enumerate(top[:-1]) if not data[k] and _is_header(cells, body, stated)), None
    )
    # A few rows such as "Year, 2024" may stand above a header, but not the table itself.
    start = known if known is not None and sum(data[:known]) <= min(3, sum(data[known:]) // 2) else 0
    first = data.index(True, start) if True in data[start:] else min(start + 1, len(top) - 1)
    above = [k for k in range(start, first) if len(top[k]) >= min(width, 2)]
    titled = [k for k in above if _is_header(top[k], body, stated)]
    while above and not titled and _resembles(top[above[-1]], top[first:]):
        first = above.pop()
    header = None
    if above:
        chosen = (titled or above)[-1]
        header = int(rows[chosen])
        # Under the header only units or a ruled line are passed over: anything else is data.
        first = chosen + 1 + all(re.fullmatch(r"[-=:]*|\(\D+\)|\[\D+\]", cell) for cell in top[chosen + 1])
    elif (last := rows[first] - 1) >= 0 and comments[last] and width > 1:
        cells = grid.cells(last)
        header = int(last) if len(cells) - (cells[0] == "#") == width else None
    end = len(rows)
    while (
        width > 1
        and end > max(first + 1, len(rows) - MAX_PREAMBLE_ROWS)
        and _is_note(grid.cells(rows[end - 1]))
    ):
        end -= 1
    return header, rows[first:end]


def _is_note(cells: list[str]) -> bool:
    """Whether a row under the table is a sentence, and no set that lacks its value."""
    text = ",".join(cells)
    wordy = ": " in text or text.endswith(".") or sum(len(word) > 3 for word in text.split()) > 2
    return (
        wordy and not any(looks_numeric(cell) or looks_like_set(cell) for cell in cells) and len(cells) == 1
    )


@dataclass(eq=False)
class Field:
    """A column with its heading, and what a sample of its cells looks like."""

    number: int
    heading: str
    column: Column

    @cached_property
    def name(self) -> str:
        """The heading, for comparing with the usual ones."""
        return headings.plain_name(self.heading)

    @cached_property
    def sample(self) -> list[str]:
        """Some of the cells that are not blank."""
        column = self.column
        return (column if column.lengths.all() else column.take(np.flatnonzero(column.lengths))).sample()

    def share(self, kind: str) -> float:
        """How much of the sample is flags, numbers or sets."""
        test = {
            "flags": lambda text: flag(text) is not None,
            "numbers": looks_numeric,
            "sets": looks_like_set,
        }[kind]
        counts = Counter(self.sample)
        return sum(count for text, count in counts.items() if test(text)) / max(len(self.sample), 1)

    @property
    def is_binary(self) -> bool:
        """Whether the cells are flags, or two other short symbols."""
        symbols = set(self.sample)
        letters = len(symbols) == 2 and len(self.sample) >= 4 and all(len(s) <= 3 for s in symbols)
        return self.share("flags") == 1 or (
            letters and (self.share("numbers") < 1 or symbols <= {"-1", "1", "+1"})
        )

    def __str__(self) -> str:
        return quoted(self.heading) if self.heading else f"column {self.number}"


@dataclass
class Roles:
    """The column of values, and either the column of sets or those of the items; neither for a bare list."""

    values: Field
    sets: Field | None = None
    items: Sequence[Field] = ()


def _choose(fields: list[Field], wanted: str | int) -> Field:
    text = str(wanted).strip()
    if isinstance(wanted, str):
        for same in (str.__eq__, lambda a, b: a.casefold() == b.casefold()):
            if len(found := [field for field in fields if same(field.heading, text)]) == 1:
                return found[0]
            if found:
                raise InputError(f"several columns are called {quoted(text)}. Give the column's number.")
    if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(fields):
        return fields[int(text) - 1]
    raise InputError(no_such("column", text, [quoted(f.heading)[1:-1] or str(f.number) for f in fields]))


def _choose_all(fields: list[Field], wanted: Sequence[str | int]) -> list[Field]:
    chosen = []
    for name in wanted:
        if ".." in str(name) and all(field.heading != name for field in fields):
            first, last = (_choose(fields, end).number for end in str(name).split("..", 1))
            chosen += fields[first - 1 : last] or fields[last - 1 : first][::-1]
        else:
            chosen.append(_choose(fields, name))
    return chosen


def _listed(fields: list[Field]) -> str:
    return ", ".join(map(str, fields[:8])) + (", …" if len(fields) > 8 else "")


def _value_field(free: list[Field], sets_known: bool) -> Field:
    strong = [field for field in free if field.name in headings.VALUE_NAMES]
    if len(strong) == 1 or len(strong := [field for field in strong if field.name == "value"]) == 1:
        return strong[0]
    reserved = headings.SET_NAMES | headings.ASIDE_NAMES - {""}
    numeric = [field for field in free if field.share("numbers") >= 0.5 and field.name not in reserved]
    varied = [field for field in numeric if not field.is_binary]
    if not sets_known:
        # A first column of bit strings, or of sets such as 1, 2 and 12, is no rival.
        varied = [f for f in varied if not (f is free[0] and len(numeric) > 1 and _may_be_sets(f))]
    clear = [field for field in varied if field.share("flags") < 0.75]
    # After an item e or x, a last column f or y may be the next item.
    letters = {
        name for name, before in {"f": "e", "v": "u", "y": "x"}.items() if all(f.name != before for f in free)
    }
    weak = [f for f in free if f.name in headings.WEAK_VALUE_NAMES or (f is free[-1] and f.name in letters)]
    if len(clear) == 1 and clear[0] not in weak and free[-1] in weak:
        # A last column such as "label" may hold 0/1 values, and not be an item.
        clear.append(free[-1])
    for candidates in (clear, varied, weak, numeric[-1:] if len(free) <= 2 else numeric):
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            raise InputError(f"the values could be in {_listed(candidates)}. Say which with --value-column.")
    raise InputError(
        f"no column holds numbers; there {'is' if len(free) == 1 else 'are'} {_listed(free) or 'no other'}. "
        "Name the column of values with --value-column, or what separates the cells with --delimiter."
    )


def _may_be_sets(field: Field) -> bool:
    """Whether a column of digits is bit strings, or has the one blank cell of the empty set."""
    filled = int(np.count_nonzero(field.column.lengths))
    return looks_like_bits(field.sample) or filled == len(field.column) - 1 > 0


def _is_index(field: Field) -> bool:
    """Whether a column only numbers the rows, as pandas and R write it."""
    start = field.column.sample()[:64]
    counting = start[0] in ("0", "1") and start == [str(int(start[0]) + k) for k in range(len(start))]
    counting = counting and field.column.text(len(field.column) - 1) == str(
        int(start[0]) + len(field.column) - 1
    )
    return counting and len(start) > 2 and field.number == 1 and field.name in headings.INDEX_NAMES


def find_roles(fields: list[Field], options: ReadOptions) -> Roles:
    """Settle the columns' roles, or refuse with the flag that would."""
    sets = None if options.set_column is None else _choose(fields, options.set_column)
    items = None if options.item_columns is None else _choose_all(fields, options.item_columns)
    values = None if options.value_column is None else _choose(fields, options.value_column)
    taken = [field.number for field in (sets, values, *(items or ())) if field]
    if len(set(taken)) < len(taken):
        raise InputError("the options give one column two roles")
    headed = any(field.heading for field in fields)
    free = [
        f for f in fields if f.number not in taken and (f.column.width or f.heading or len(f.column) == 1)
    ]
    # Under a header, a column with no heading of its own is an index or a remark.
    others = [f for f in free if not _is_index(f) and (f.heading or not headed or f.share("numbers") < 1)]
    values = values or _value_field(others or free, bool(sets or items))
    if sets or items is not None:
        return Roles(values, sets, items or ())
    roles = _set_roles(values, [field for field in others if field is not values], options)
    # Beside a bare list there may be a running number, but nothing that could say which set a row is.
    unused = [field for field in free if field is not values and not (headed and _is_index(field))]
    if unused and not (roles.sets or roles.items):
        raise InputError(
            f"it is not clear whether {_listed(unused)} holds the sets. Name their column with --set-column, "
            'or the 0/1 columns with --item-columns. A column of bitmasks needs the heading "mask".'
        )
    return roles


def _set_roles(values: Field, free: list[Field], options: ReadOptions) -> Roles:
    aside = [f for f in free if f.heading and f.name in headings.ASIDE_NAMES]
    free = [f for f in free if f not in aside or 1 in (f.share("flags"), f.share("sets"))]
    written = [field for field in free if field.share("sets") > 0.5]
    titled = [field for field in free if field.name in headings.SET_NAMES]
    binary = [
        f for f in free if f not in titled and (f.is_binary or f.share("flags") >= 0.75 or not f.sample)
    ]
    if options.absent is not None:
        binary = [field for field in free if len({text.casefold() for text in field.sample}) <= 2]
    rest = [field for field in free if field not in binary]
    textual = [field for field in rest if field.share("numbers") < 1 or _may_be_sets(field)]
    binary = [field for field in binary if field.sample or not (titled or textual)]
    enough = len(binary) > 1 and 2 << min(len(binary), 60) > len(values.column)
    if not written and binary and (enough or not (titled or textual)):
        if stray := [f for f in rest if f.share("flags") >= 0.5 and f not in titled and not _may_be_sets(f)]:
            binary = sorted(binary + stray, key=lambda field: field.number)
        return Roles(values, items=binary)
    for candidates in ([field for field in written if field in titled], written, titled, textual):
        if len(candidates) == 1:
            return Roles(values, candidates[0])
        if candidates:
            raise InputError(
                f"the sets could be in {_listed(candidates)}. Say which with --set-column, "
                "or name the 0/1 columns with --item-columns."
            )
    return Roles(values)
