import datetime
from fractions import Fraction

import openpyxl
import pytest

from certify.core.errors import InputError, TooLarge
from certify.formats.reading import read

TABLE = [["Bids"], [], ["Bundle", "Value"], [None, 0], ["a", 0.1], ["b", "0.7"], ["a, b", 0.8]]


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
