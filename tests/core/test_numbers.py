from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify import InputError, SetFunction
from certify.core import limits
from certify.core.numbers import json_number, read_number, show_apart
from certify.core.sets import Ground, masks_of, rows_of
from certify.core.values import Values

DOUBLE, SINGLE = Fraction(1, 2**45), Fraction(1, 2**21)


@pytest.mark.parametrize(
    ("values", "rounding"),
    [
        ([0, 2**80], 0),
        ([0.0, 2.0**53], 0),
        ([0.0, 2.0**54], DOUBLE),
        ([0, 0.5], DOUBLE),
        (np.array([0, 2**24], np.float32), 0),
        (np.array([0, 2**25], np.float32), SINGLE),
        ([0, np.float32(0.1)], SINGLE),
        (["0", "0.12345678901234"], 0),
        (["0", "0.00123456789012345"], DOUBLE),
        (["0", "1.234567890123456789e-5"], DOUBLE),
        (["0", "1.2345678901234567891"], 0),
        (["0", "1.000000000000000000e+00"], 0),
        (["0", "123456789012345678"], 0),
        ([Fraction(1, 3), Decimal("0.1")], 0),
    ],
)
def test_which_input_is_rounded(values, rounding):
    table = SetFunction.from_table(values).table()
    assert table.tolerance == rounding * max(table.tolist())


@pytest.mark.parametrize(
    "bad",
    [
        float("nan"),
        float("inf"),
        "NaN",
        "",
        None,
        "1/0",
        "1,5",
        "1_0",
        "٣",
        1j,
        [1],
        "1e999999999",
        "9" * 10**6,
    ],
    ids=lambda bad: repr(bad)[:12],
)
def test_a_bad_value_is_refused_with_its_set(bad):
    with pytest.raises(InputError, match=r"f\(\{a,b\}\)"):
        SetFunction.from_table([0, 1, 1, bad], "ab")


@pytest.mark.parametrize(
    "values",
    [
        [],
        [0, 1, 1],
        np.zeros((2, 2)),
        "0123",
        {0, 1},
        np.array([0, np.nan]),
        np.ma.array([0, 1], mask=[0, 1]),
        5,
    ],
    ids=repr,
)
def test_a_bad_table_is_refused(values):
    with pytest.raises(InputError):
        SetFunction.from_table(values)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6))
def test_floats_become_exact_integers(floats):
    assert Values.read(floats).integral().tolist() == [Fraction(value) for value in floats]


@given(st.lists(st.fractions() | st.integers(-(2**65), 2**65), min_size=1, max_size=6))
def test_exact_numbers_survive_json(numbers):
    assert Values.read(Values.read(numbers).to_json()).tolist() == numbers


@pytest.mark.parametrize("outlier", [127, 128, -128, 2**15, -(2**31), 2**63 - 1, -(2**63)])
def test_an_outlier_late_in_an_array_keeps_its_value(outlier):
    array = np.zeros(1 << 19, np.int64)
    array[-2] = outlier
    table = SetFunction.from_table(array).table()
    assert (table.at(len(array) - 2), table.magnitude) == (outlier, abs(outlier))


def test_unsigned_values_past_int64():
    assert SetFunction.from_table(np.array([0, 2**64 - 1], np.uint64)).values() == [0, 2**64 - 1]


def test_numbers_past_pythons_own_digit_limit():
    huge = 7**20000
    assert read_number(json_number(huge))[0] == huge
    assert len(set(show_apart(huge, huge + 1))) == 2


def test_the_table_is_a_copy():
    array = np.array([0, 1], np.int8)
    f = SetFunction.from_table(array)
    array[1] = 5
    assert f({1}) == 1


def test_size_order_is_lexicographic_within_a_size():
    f = SetFunction.from_table(range(16), order="size")
    assert [f(pair) for pair in ({1, 2}, {1, 3}, {1, 4}, {2, 3})] == [5, 6, 7, 8]


def test_a_table_past_the_limits_is_refused_with_its_size(monkeypatch):
    with pytest.raises(InputError, match=r"2\^31 values and would need 2\.0 GiB"):
        SetFunction.from_table(np.broadcast_to(0, 1 << 31))
    monkeypatch.setattr(limits, "free_memory", lambda: 1 << 27)
    with pytest.raises(InputError, match=r"needs 1\.0 GiB, and 128\.0 MiB is free"):
        SetFunction.from_table(np.broadcast_to(0, 1 << 30))


@pytest.mark.parametrize("items", ["aa", [1, "1"], {"a", "b"}, "abc", -1])
def test_bad_items(items):
    with pytest.raises(InputError):
        SetFunction.from_table([0, 1, 1, 2], items)


def test_names_cannot_drive_the_terminal():
    assert Ground(["\x1b[2J"]).show(1) == r"{\x1b[2J}"


@pytest.mark.parametrize("n", [0, 5, 62, 63, 200])
def test_rows_and_masks_are_inverse(n):
    masks = [0, (1 << n) - 1, (1 << n) // 3]
    assert masks_of(rows_of(masks, n)).tolist() == masks
