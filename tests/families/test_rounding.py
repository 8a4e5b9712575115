"""An operation on rounded input must not turn the rounding into a "fails"."""

import math

import numpy as np
import pytest

import certify
from certify import SetFunction, families
from certify.core.sets import rows_of


def rounded_additive(weights):
    rows = rows_of(np.arange(1 << len(weights)), len(weights))
    return SetFunction.from_table([math.fsum(row * weights) for row in rows])


LARGE = rounded_additive([1e9 / 3, 0.1, 0.7, 1 / 3])
SMALL_VALUES = {
    "contract": lambda: families.contract(LARGE, [1]),
    "difference": lambda: families.add([LARGE, families.scale(rounded_additive([1e9 / 3, 0, 0, 0]), -1)]),
    "nested": lambda: families.scale(families.restrict(families.contract(LARGE, 1), [2, 3, 4]), 1000),
}


@pytest.mark.parametrize("name", SMALL_VALUES)
def test_the_tolerance_outlasts_cancellation(name, tmp_path):
    certify.write(SMALL_VALUES[name](), tmp_path / "f.json")
    for f in (SMALL_VALUES[name](), certify.read(tmp_path / "f.json")):
        assert certify.check(f, "additive", tolerance=0).status == "fails"
        assert certify.check(f, "additive", verify=True).status == "nearly"
        assert certify.check(f, "unit-demand").status == "fails"


def test_a_sum_of_monotone_functions_keeps_their_rounding():
    assert families.add([LARGE, LARGE]).table().rounding == LARGE.table().rounding
