"""Spreadsheets: xlsx, xlsm, xls and ods. A formula counts as the result that was saved with it."""

import io
import re
import zipfile
import zlib
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from certify.core.errors import InputError, located
from certify.core.limits import require_memory
from certify.core.numbers import DOUBLE_ROUNDING
from certify.core.text import no_such, printable, quoted
from certify.formats.contents import Contents
from certify.formats.files import PathLike, reopened
from certify.formats.grid import Grid, joined_rows
from certify.formats.numerals import looks_numeric
from certify.formats.options import ReadOptions
from certify.formats.tables import parse_grid

_CELL_BYTES = 64
_WORKSHEET = re.compile(r"xl/worksheets/[^/]*\.xml")
# A formula's result is missing or blank. Only a result of the type "str", such as that of ="", can be blank.
_NO_RESULT = re.compile(
    rb'<c\b(?![^<>]* t="str")(?:[^<>]*?( r="\w+"))?[^<>]*>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*'
    rb"(?:<v\s*/>|<v></v>)?\s*</c>"
)
_UNCALCULATED = "#UNCALCULATED!"


def _require_room(stream: IO[bytes]) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a tiny file can ask for all memory."""
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            require_memory(
                3 * sum(member.file_size for member in archive.infolist()), "unpacking the workbook"
            )
            for name in archive.namelist():
                if _WORKSHEET.fullmatch(name):
                    cells = re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', archive.read(name))
                    letters, rows = b"A", 0
                    for cell in cells:
                        if (len(cell[1]), cell[1]) > (len(letters), letters):
                            letters = cell[1]
                        rows = max(rows, int(cell[2]))
                    columns = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
                    require_memory(
                        _CELL_BYTES * rows * columns, f"a sheet that reaches {letters.decode()}{rows}"
                    )
    stream.seek(0)


def _with_missing_results_marked(stream: IO[bytes]) -> IO[bytes]:
    """Calamine gives a formula without a saved result as a blank cell, which would be the empty set."""
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            sheets = map(archive.read, filter(_WORKSHEET.fullmatch, archive.namelist()))
            if any(b"<f" in sheet and _NO_RESULT.search(sheet) for sheet in sheets):
                mark = rb'<c\1 t="str"><v>%s</v></c>' % _UNCALCULATED.encode()
                with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
                    for name in dict.fromkeys(archive.namelist()):
                        data = archive.read(name)
                        copy.writestr(
                            name, _NO_RESULT.sub(mark, data) if _WORKSHEET.fullmatch(name) else data
                        )
    stream.seek(0)
    return stream


def _text(cell: Any) -> str:
    if type(cell) is float:
        return str(int(cell)) if cell.is_integer() and abs(cell) <= 2**53 else repr(cell)
    text = cell.value if isinstance(cell, CellError) else str(cell)
    return text if text.isprintable() else " ".join(text.replace("\0", " ").split())


def _has_numbers(rows: list[list[Any]]) -> bool:
    """Whether a sheet may hold a table; a cover or a page of notes has hardly a number."""
    return sum(looks_numeric(_text(cell)) for row in rows[:200] for cell in row) >= 2


def _sheet(book: CalamineWorkbook, wanted: str | int | None) -> tuple[str, list[list[Any]]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [
        sheet.name for sheet in sheets if wanted is not None or sheet.visible == SheetVisibleEnum.Visible
    ]
    if wanted is not None:
        found = [name for name in names if isinstance(wanted, str) and name.casefold() == wanted.casefold()]
        found = found or [name for k, name in enumerate(names, 1) if str(k) == str(wanted)]
        if not found:
            raise InputError(no_such("sheet", wanted, map(printable, names)))
        names = found
    loaded = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
        for name in names
    }
    filled = [name for name in names if _has_numbers(loaded[name])] or [
        name for name in names if loaded[name]
    ][:1]
    if not filled:
        raise InputError("there are no values")
    if len(filled) > 1:
        raise InputError(
            f"the sheets {', '.join(map(quoted, filled))} all hold numbers. Choose one with --sheet."
        )
    return filled[0], loaded[filled[0]]


def parse_workbook(payload: PathLike | bytes, options: ReadOptions) -> Contents:
    """Read the one sheet that holds numbers, or the one that the user chose."""
    try:
        with reopened(payload) as stream:
            _require_room(stream)
            book = CalamineWorkbook.from_filelike(_with_missing_results_marked(stream))
            name, rows = _sheet(book, options.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"this is not a readable workbook: {printable(error)}") from None
    # Past 2^53 a number cell is rounded even if it is whole.
    huge = any(type(cell) is float and abs(cell) > 2**53 for row in rows for cell in row)
    with located(f"sheet {quoted(name)}"):
        grid = Grid(joined_rows(map(_text, row) for row in rows), "row")
        try:
            return parse_grid(grid, options, rounding=DOUBLE_ROUNDING if huge else 0)
        except InputError as error:
            place, marked, _ = str(error).partition(quoted(_UNCALCULATED))
            if not marked:
                raise
            raise InputError(
                f"{place}a formula was saved without its result. "
                "Open the workbook in a spreadsheet program, and save it again."
            ) from None
