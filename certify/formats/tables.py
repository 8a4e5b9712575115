"""Tables with one row a set: CSV, TSV, and the sheets of a workbook."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from certify.core.errors import InputError, located
from certify.core.numbers import Exact, parameter
from certify.core.sets import Ground, Rows
from certify.core.text import counted, quoted
from certify.core.values import Values
from certify.formats.columns import Column, Indices
from certify.formats.contents import Contents, Records, named, renamed
from certify.formats.grid import Grid, cut, find_delimiter
from certify.formats.headings import MASK_NAMES, REMARK_NAMES, is_heading
from certify.formats.itemcells import read_items
from certify.formats.layout import Field, Roles, find_roles, find_table
from certify.formats.lists import from_list
from certify.formats.numerals import looks_numeric, read_numbers
from certify.formats.options import ReadOptions, items_named
from certify.formats.setcells import (
    looks_like_bits,
    looks_like_set,
    read_masks,
    read_sets,
    stray_item,
)

ROUNDING_NOTE = "# rounding="
_ONE_A_ROW = (
    " If each row is a function, save the rows as JSON Lines (.jsonl), one list a line, such as [0, 1, 1, 2]."
)


def _item_ground(fields: Sequence[Field], options: ReadOptions) -> Ground:
    if not all(field.heading for field in fields):
        return named(Ground.of(len(fields)), options)
    # As in a spreadsheet, a leading apostrophe says that the rest is text.
    literal = [field.heading.startswith("'") for field in fields]
    if any(literal):
        from certify.formats.tablewriter import unescaped

        names = [
            unescaped(f.heading) if quote else f.heading for f, quote in zip(fields, literal, strict=True)
        ]
        ground = Ground(
            name if quote else items_named([name])[0] for name, quote in zip(names, literal, strict=True)
        )
    else:
        ground = Ground(items_named([field.heading for field in fields]))
    return renamed(ground, options)


def _require_no_spill(fields: list[Field], roles: Roles) -> None:
    """Refuse where the end of an unquoted 1,200 or 1,5 may have gone into the spare column beside it."""
    values = roles.values.column
    for spare in fields[roles.values.number :][:1]:
        if spare is roles.sets or spare in roles.items:
            return
        column, filled = spare.column, np.flatnonzero(spare.column.lengths)
        remarks = spare.name in REMARK_NAMES or spare.share("numbers") < 1
        remarks = remarks or bool(roles.values.heading and not spare.heading)
        # A column of numbers in its own right has some that are no group of three digits, or has no gaps.
        if not remarks and (
            (spare.heading and len(filled) == len(column))
            or not all(re.fullmatch(r"\d{3}(\.\d+)?", text) for text in spare.sample)
        ):
            return
        for row in filled[column.buffer[column.starts[filled]] - np.uint8(ord("0")) < 10].tolist():
            whole = f"{values.text(row)},{column.text(row)}"
            if re.fullmatch(r"\W{0,2}(\d+,\d+|\d{1,3},\d{3}\.\d+|\d{1,3}(\.\d{3})+,\d+) ?\W?", whole):
                raise InputError(
                    f"{values.place(row)}: {quoted(whole)} may be one number or two cells. Put quotes around "
                    "a number with a comma in it; if every comma does separate cells, give --delimiter comma."
                )


def _fits_a_table(count: int, options: ReadOptions) -> bool:
    return count.bit_count() == 1 or (options.empty is not None and (count + 1).bit_count() == 1)


class _Reader:
    """Reads one grid. ``rounding`` is what the file says of its numbers, apart from their digits."""

    def __init__(self, grid: Grid, options: ReadOptions, delimiter: str, rounding: Exact) -> None:
        self.grid, self.options, self.delimiter, self.rounding = grid, options, delimiter, rounding

    def numbers(self, column: Column) -> Values:
        values = read_numbers(column, self.options.decimal, continental=self.delimiter == ";")
        values.rounding = max(values.rounding, self.rounding)
        return values

    def records(
        self, ground: Ground, rows: Rows, column: Column, sets: Column | None, advice: str
    ) -> Records:
        every, blank = rows, None
        if len(blanks := np.flatnonzero(column.lengths == 0)):
            first = int(blanks[0])
            shown = ground.show(sum(1 << i for i in np.flatnonzero(rows[first]).tolist()))
            more = f" (one of {len(blanks):,} blank values)" if len(blanks) > 1 else ""
            blank = f"{column.place(first)}: the value of {shown} is blank{more}"
            if not self.delimiter:
                advice += " A formula that was never calculated counts as blank."
            kept = np.flatnonzero(column.lengths)
            rows, column = rows[kept], column.take(kept)

        def suspect() -> str:
            return "" if sets is None else stray_item(ground, every, sets)

        return Records(ground, rows, self.numbers(column), column.place, blank, suspect, advice)

    def one_row(self, header: int | None, row: int) -> Contents | None:
        """A bare list on one line, or a row of values under a row of sets."""
        column = self.grid.across(row)
        names = [] if header is None else self.grid.cells(header)
        if any(map(is_heading, names)) or any(map(looks_like_set, column.sample())):
            return None
        if header is not None and len(names) == len(column) > 1 and "" in names[:1]:
            sets = self.grid.across(header)
            return self.records(*read_sets(sets, self.options), column, sets, "")
        if len(names) > 1 or not looks_numeric(column.text(0)):
            return None
        return from_list(self.numbers(column), self.options)

    def wrapped(self, rows: Indices) -> Contents | None:
        """A bare list that runs over several lines. Only --order tells it from a table without a header."""
        if len(rows) < 2 or (width := len(first := self.grid.cells(rows[0]))) < 2:
            return None
        if not all(map(looks_numeric, first)) or self.options.set_column or self.options.item_columns:
            return None
        if self.options.order is None and (len(rows), width, first[0] in "01") != (2, 2, True):
            return None
        lines = [self.grid.cells(row) for row in rows.tolist()]
        widths, cells = list(map(len, lines)), [cell for line in lines for cell in line]
        if not all(map(looks_numeric, cells)):
            return None
        if self.options.order is None:
            if {first[0], lines[1][0]} != {"0", "1"} or widths != [2, 2]:
                return None
            raise InputError(
                "these four numbers may be one list, or a table on one item. For a list, write them on one "
                "line or give --order; for a table, give --item-columns 1."
            )
        if set(widths) == {width} and width > 2 and _fits_a_table(width, self.options):
            raise InputError(
                f"--order is for one list, and here are {len(rows):,} rows of {width:,} numbers.{_ONE_A_ROW} "
                "If they are one list, write it on one line; if they are a table, leave out --order."
            )
        # Many rows of two are sooner a set and its value, or a number with a decimal comma.
        even = set(widths[:-1]) == {width} and widths[-1] <= width and (width > 2 or len(rows) == 2)
        if not even or not _fits_a_table(len(cells), self.options):
            return None
        if width == 2 and self.delimiter == "," and self.options.delimiter is None:
            raise InputError("the commas may be decimal marks. Give --decimal comma or --delimiter comma.")
        column = Column.of(cells, lambda i: f"{self.grid.place(rows[i // width])}, cell {i % width + 1}")
        return from_list(self.numbers(column), self.options)

    def sideways(self) -> Contents | None:
        """A row of sets, and under it the row of their values."""
        if len(self.grid) != 2:
            return None
        names = self.grid.cells(0)
        skip = int(is_heading(names[0]))
        if len(names) < 3 or not (
            all(map(looks_like_set, names[skip + 1 :]))
            or (looks_like_bits(names[skip:]) and len(names[-1]) > 1)
        ):
            return None
        cells = self.grid.cells(1)
        if len(cells) > len(names):
            raise InputError(f"{self.grid.place(1)}: there are more values than sets above them")
        sets = self.grid.across(0).take(np.arange(skip, len(names)))
        values = Column.of(
            (cells + [""] * len(names))[skip : len(names)],
            lambda i: f"{self.grid.place(1)}, cell {i + skip + 1}",
        )
        return self.records(*read_sets(sets, self.options), values, sets, "")

    def fields(self, header: int | None, rows: Indices) -> list[Field]:
        names = [] if header is None else self.grid.cells(header)
        if names:
            # numpy.savetxt writes its header as a comment.
            names[:1] = [] if names[0] == "#" and self.delimiter == " " else [names[0].removeprefix("# ")]
        widths = Counter(len(self.grid.cells(row)) for row in rows[:: len(rows) // 200 | 1].tolist())
        usual = min(widths, key=lambda width: (-widths[width], width))
        # R leaves out the heading of its column of row names.
        if (
            names
            and len(widths) == 1
            and usual == len(names) + 1
            and self.grid.cells(rows[-1])[0] == str(len(rows))
        ):
            names.insert(0, "")
        width = len(names) if len(names) > 1 or (names and is_heading(names[0])) else usual
        for row in self.grid.wider(rows, width)[:1].tolist():
            cells = self.grid.cells(row)
            advice = (
                f" Put quotes around a cell that has {quoted(self.delimiter)} in it."
                if self.delimiter
                else ""
            )
            if self.delimiter == ",":
                advice += " For a bare list with decimal commas, give --decimal comma." * (width == 1)
            raise InputError(
                f"{self.grid.place(row)}: the row has {len(cells)} cells, but the table has "
                f"{counted(width, 'column')}: {quoted((self.delimiter or ' | ').join(cells), 60)}.{advice}"
            )
        names += [""] * width
        return [Field(k + 1, names[k], column) for k, column in enumerate(self.grid.columns(rows, width))]

    def with_roles(self, roles: Roles, hint: str) -> Contents:
        column, options = roles.values.column, self.options
        if roles.sets:
            sets = roles.sets.column
            sample = sets.sample()
            masks = (
                roles.sets.name in MASK_NAMES
                and all(map(looks_numeric, sample))
                and not looks_like_bits(sample)
            )
            return self.records(*(read_masks if masks else read_sets)(sets, options), column, sets, "")
        if not roles.items:
            return from_list(self.numbers(column), options)
        rows = read_items([field.column for field in roles.items], len(column), options.absent)
        guessed = (
            options.item_columns is None and (rows[0] == rows[:: len(rows) // 999 | 1]).all(axis=0).any()
        )
        advice = " If not every 0/1 column is an item, name those that are with --item-columns." * bool(
            guessed
        )
        return self.records(_item_ground(roles.items, options), rows, column, None, advice + hint)

    def read(self) -> Contents:
        if found := self.sideways():
            return found
        header, rows = find_table(self.grid, self.options)
        if len(rows) == 1 and (found := self.one_row(header, int(rows[0]))):
            return found
        if not len(rows) or (len(self.grid) == 1 and any(map(is_heading, self.grid.cells(0)))):
            raise InputError("there is a header, but there are no values under it")
        if header is None and (found := self.wrapped(rows)):
            return found
        fields = self.fields(header, rows)
        count = sum(field.share("numbers") == 1 for field in fields)
        hint = _ONE_A_ROW * (count > 2 and _fits_a_table(count, self.options))
        try:
            roles = find_roles(fields, self.options)
        except InputError as error:
            raise InputError(f"{error}{hint}") from None
        if self.delimiter == "," and self.options.delimiter is None:
            _require_no_spill(fields, roles)
        return self.with_roles(roles, hint if header is None else "")


def parse_grid(grid: Grid, options: ReadOptions, delimiter: str = "", rounding: Exact = 0) -> Contents:
    """Find the table in a grid of cells, and read it."""
    return _Reader(grid, options, delimiter, rounding).read()


def parse_delimited(text: str, options: ReadOptions) -> Contents:
    """Read CSV, TSV or a bare list."""
    if not text or text.isspace():
        raise InputError("the file is empty")
    delimiter, rounding = options.delimiter, parameter(0, "rounding")
    if hint := re.match(r'(?i)"?sep=([!#-/:-@|\t ])"?\n', text):
        delimiter, text = delimiter or hint[1], text[hint.end() - 1 :]
    if note := re.search(rf'(?m)^"?{ROUNDING_NOTE}([0-9/]+)', text[:1000]):
        with located("the note at the top"):
            rounding = parameter(note[1], "rounding")
    delimiter = delimiter or find_delimiter(text, options.decimal == "comma")
    return parse_grid(Grid(cut(text, delimiter)), options, delimiter, rounding)
