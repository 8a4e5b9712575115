import pickle

import numpy as np
import pandas as pd
import pytest

import certify
from certify import InputError, SetFunction, families

XOS = [0, 1, 1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("row", [np.array([True, True, False]), [1, 1, 1], (True,), np.ones(3, int)])
def test_an_indicator_row_is_not_taken_for_a_set(row):
    with pytest.raises(InputError, match="batch"):
        SetFunction.from_table(XOS)(row)


def test_lists_of_items_are_sets():
    f = SetFunction.from_table(XOS)
    assert [f([1]), f([2, 3, 3]), f(np.array([1, 2, 3])), f([])] == [1, 2, 2, 0]


def test_a_series_is_read_by_position_only_while_its_labels_agree():
    column = pd.Series([0, 5, 2, 6])
    assert SetFunction.from_table(column).values() == [0, 5, 2, 6]
    assert SetFunction.from_table(column.set_axis(range(8, 12))).values() == [0, 5, 2, 6]
    labelled = column.set_axis(pd.Index([frozenset(s) for s in ("", "b", "a", "ab")]))
    for series in (column.sort_values(), labelled):
        with pytest.raises(InputError, match="labels"):
            SetFunction.from_table(series)
    assert SetFunction.from_mapping(labelled).values() == [0, 2, 5, 6]


def test_a_series_of_weights_names_the_items():
    f = families.additive(pd.Series({"b": 5, "a": 2}), items=["a", "b"])
    assert (f({"a"}), f({"b"})) == (2, 5)
    with pytest.raises(InputError, match="two weights"):
        families.additive(pd.Series([1, 2], index=["a", "a"]))


@pytest.mark.parametrize("values", [XOS, [0, 1, 1, 2], [0, 0.1, 0.7, 0.8]])
def test_reports_pickle_with_their_evidence(values):
    f = SetFunction.from_table(values)
    report = certify.classify(f)
    for name, verdict in pickle.loads(pickle.dumps(report)).items():
        assert verdict.certificate == report[name].certificate
        certify.verify(verdict, f)
