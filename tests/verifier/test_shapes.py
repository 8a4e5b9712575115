"""Each shape against its own JSON Schema."""

from fractions import Fraction

import pytest

from certify.core.errors import Rejected
from certify.verifier import shapes
from certify.verifier.shapes import NUMBER, SET, by_rule, list_of, one_of, record


def test_a_record_reads_each_field_by_its_shape():
    shape = record({"sets": list_of(SET)}, {"weight": NUMBER})
    assert shape.read({"sets": [[3, 1], []]}, 3) == {"sets": [5, 0]}
    assert shape.read({"sets": [], "weight": "-1/2"}, 0) == {"sets": [], "weight": Fraction(-1, 2)}
    assert shape.schema == {
        "type": "object",
        "properties": {"sets": {"type": "array", "items": SET.schema}, "weight": NUMBER.schema},
        "required": ["sets"],
        "additionalProperties": False,
    }


def test_a_rule_chooses_the_record():
    shape = by_rule({"one": {"set": SET}, "none": {}})
    assert shape.read({"rule": "one", "set": [2]}, 2) == {"rule": "one", "set": 2}
    assert [option["required"] for option in shape.schema["oneOf"]] == [["rule", "set"], ["rule"]]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (["rule"], "names no rule"),
        ({}, "names no rule"),
        ({"rule": 1}, "expected a JSON string"),
        ({"rule": "other"}, "is not one of: one"),
        ({"rule": "one"}, '"of" is missing'),
        ({"rule": "one", "of": [], "more": 1}, "does not belong"),
        ({"rule": "one", "of": {}}, "of: expected a JSON array"),
        ({"rule": "one", "of": [[]]}, "of: expected a JSON object"),
        ({"rule": "one", "of": [{"side": "up"}]}, "of: side: .* is not one of: left, right"),
    ],
)
def test_a_complaint_names_the_place(data, complaint):
    with pytest.raises(Rejected, match=complaint):
        by_rule({"one": {"of": list_of(record({"side": one_of(["left", "right"])}))}}).read(data, 0)


def test_a_boolean_is_no_integer():
    integer = shapes._plain(int, "integer")
    assert integer.read(1, 0) == 1
    with pytest.raises(Rejected, match="integer"):
        integer.read(True, 0)
