import datetime
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from certify.core.errors import InputError, TooLarge
from certify.formats.reading import read, read_partial

TABLE = [["Bids"], [], ["Bundle", "Value"], [None, 0], ["a", 0.1], ["b", "0.7"], ["a, b", 0.8]]
# TABLE as xlwt saves it, in the sheet "bids"; "broken" has an error in place of the empty set.
XLS = Path(__file__).parent / "samples" / "bids.xls"


@pytest.fixture
def workbook(tmp_path):
    def save(far=None, **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
            if far:
                sheet[far] = 1
        book.save(path := tmp_path / "f.xlsx")
        return path

    return save


def test_the_sheet_with_numbers_is_read_exactly(workbook):
    f = read(workbook(cover=[["Read me"]], bids=TABLE))
    assert (f.items, f.values(), f.table().rounding) == (
        ("a", "b"),
        [Fraction(k, 10) for k in (0, 1, 7, 8)],
        0,
    )


def test_several_sheets_need_a_choice(workbook):
    path = workbook(old=TABLE, new=[["a", "value"], [False, 0], [True, 1 / 3]])
    with pytest.raises(InputError, match=r'"old", "new".*--sheet'):
        read(path)
    assert read(path, sheet="New").table().rounding
    assert read(path, sheet=2).n == 2
    with pytest.raises(InputError, match="no sheet"):
        read(path, sheet="other")


@pytest.mark.parametrize("cell", [datetime.date(2024, 3, 2), "#DIV/0!", "=1+1", None])
def test_a_cell_without_a_number_is_refused_with_its_place(workbook, cell):
    with pytest.raises(InputError, match="row 7, column 2"):
        read(workbook(bids=[*TABLE[:-1], ["a, b", cell]]))


def test_one_far_cell_does_not_take_all_memory(workbook):
    with pytest.raises(TooLarge, match="XFD1048576"):
        read(workbook(far="XFD1048576", bids=TABLE))


def test_a_damaged_workbook(saved):
    with pytest.raises(InputError, match="not a readable workbook"):
        read(saved(b"PK\x03\x04 and no more", "f.xlsx"))


def ods(path, rows):
    """An OpenDocument sheet, with an error cell as LibreOffice writes it."""

    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        if value == "#REF!":
            kind += ' office:string-value="" calcext:value-type="error" table:formula="of:=#REF!"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext", "manifest")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, row or [None]))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="s">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_other_kinds_of_workbook(workbook, tmp_path):
    macros = workbook(bids=TABLE).rename(tmp_path / "f.xlsm")
    for f in (read(XLS, sheet="bids"), read(ods(tmp_path / "f.ods", TABLE)), read(macros)):
        assert (f.items, f.values()) == (("a", "b"), [Fraction(k, 10) for k in (0, 1, 7, 8)])


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_an_error_cell_is_not_the_empty_set(workbook, tmp_path, kind):
    rows = [*TABLE[:3], ["#REF!", 0], *TABLE[4:]]
    path = {"xlsx": workbook(bids=rows), "xls": XLS, "ods": ods(tmp_path / "f.ods", rows)}[kind]
    with pytest.raises(InputError, match=r"row 4, column 1: .* is a spreadsheet's error"):
        read(path, sheet="broken" if kind == "xls" else None)


def test_an_error_cell_is_no_missing_tick_and_no_hole(workbook):
    with pytest.raises(InputError, match='row 2, column 1: "#N/A" is a spreadsheet'):
        read_partial(workbook(bids=[["a", "b", "value"], ["#N/A", "x", 1], *[["x", None, 2]] * 3]))
    with pytest.raises(InputError, match='row 7, column 2: "#N/A" is not a number'):
        read_partial(workbook(bids=[*TABLE[:-1], ["a, b", "#N/A"]]))


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([*TABLE[:3], ['="c"', 0], *TABLE[4:]], "row 4, column 1"),
        ([*TABLE[:-1], ["a, b", "=IF(B5>B6,1,2)"]], "row 7, column 2"),
        ([["a", "b", "value"], ["=1", "x", 1], *[["x", None, 2]] * 3], "row 2, column 1"),
    ],
)
def test_a_formula_without_its_result_is_no_empty_set_and_no_hole(workbook, rows, place):
    with pytest.raises(InputError, match=f"{place}: a formula was saved without its result"):
        read_partial(workbook(bids=rows))


def test_a_formula_without_its_result_does_no_harm_elsewhere(workbook):
    rows = [["Bundle", "Value", "Twice"], *([*row, "=2*B2"] for row in TABLE[3:])]
    assert read(workbook(cover=[["=1+1"]], bids=rows)).values() == read(workbook(bids=TABLE)).values()


def test_a_formula_counts_as_its_saved_result_even_if_that_is_blank(workbook, tmp_path):
    unsaved = workbook(bids=[*TABLE[:3], ['=""', "=1+1"], *TABLE[4:]])
    with zipfile.ZipFile(unsaved) as source, zipfile.ZipFile(path := tmp_path / "g.xlsx", "w") as saved:
        for name in source.namelist():
            data = source.read(name).replace(b'<c r="A4">', b'<c r="A4" t="str">')
            saved.writestr(name, re.sub(rb"1\+1</f><v ?(/>|></v>)", b"1+1</f><v>2</v>", data))
    assert read(path)(set()) == 2
