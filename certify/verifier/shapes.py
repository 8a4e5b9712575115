"""The shapes of certificate fields. Each reads JSON data strictly and knows its own JSON Schema."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from certify.core.errors import Rejected
from certify.core.numbers import Exact, read_number
from certify.core.sets import mask_of, members
from certify.core.text import quoted

_RATIO = "^-?[0-9]+/[0-9]*[1-9][0-9]*$"


@dataclass(frozen=True)
class Shape:
    """``read(data, n)`` gives the value that the data stands for on n items, or raises ``Rejected``."""

    schema: dict[str, Any]
    read: Callable[[Any, int], Any]


def require(condition: object, complaint: str) -> None:
    """Reject unless the condition is true."""
    if not condition:
        raise Rejected(complaint)


def _plain(kind: type, schema_type: str) -> Shape:
    def read(data: Any, n: int) -> Any:
        require(type(data) is kind, f"expected a JSON {schema_type}")
        return data

    return Shape({"type": schema_type}, read)


def _read_number(data: Any, n: int) -> Exact:
    if type(data) is int:
        return data
    require(
        type(data) is str and re.fullmatch("-?[0-9]+/[0-9]+", data), 'expected an integer or a "p/q" string'
    )
    return read_number(data)[0]


def _read_set(data: Any, n: int) -> int:
    require(type(data) is list and all(type(i) is int for i in data), "expected a list of item numbers")
    require(all(1 <= i <= n for i in data), f"a set leaves the items 1..{n}")
    require(len(set(data)) == len(data), "a set lists an item twice")
    return mask_of(i - 1 for i in data)


def write_set(mask: int) -> list[int]:
    """A set as certificates hold it: the numbers of its items, from 1."""
    return [i + 1 for i in members(mask)]


TEXT = _plain(str, "string")
INTEGER = _plain(int, "integer")
BOOLEAN = _plain(bool, "boolean")
OBJECT = _plain(dict, "object")
NUMBER = Shape({"type": ["integer", "string"], "pattern": _RATIO}, _read_number)
SET = Shape({"type": "array", "items": {"type": "integer", "minimum": 1}, "uniqueItems": True}, _read_set)


def one_of(choices: Iterable[str]) -> Shape:
    """One of these strings."""
    allowed = list(choices)

    def read(data: Any, n: int) -> Any:
        require(type(data) is str, "expected a JSON string")
        require(data in allowed, f"{quoted(data)} is not one of: {', '.join(allowed)}")
        return data

    return Shape({"enum": allowed}, read)


def list_of(shape: Shape) -> Shape:
    """A list whose entries have this shape."""

    def read(data: Any, n: int) -> list[Any]:
        require(type(data) is list, "expected a JSON array")
        return [shape.read(entry, n) for entry in data]

    return Shape({"type": "array", "items": shape.schema}, read)


def record(fields: Mapping[str, Shape], optional: Mapping[str, Shape] | None = None) -> Shape:
    """An object with these keys, perhaps the optional ones, and no others."""
    every = {**fields, **(optional or {})}

    def read(data: Any, n: int) -> dict[str, Any]:
        require(type(data) is dict, "expected a JSON object")
        for key in fields.keys() - data.keys():
            raise Rejected(f'"{key}" is missing')
        result = {}
        for key, entry in data.items():
            if key not in every:
                raise Rejected(f"the key {quoted(key)} does not belong here")
            try:
                result[key] = every[key].read(entry, n)
            except Rejected as error:
                raise Rejected(f"{key}: {error}") from None
        return result

    properties = {key: shape.schema for key, shape in every.items()}
    schema = {
        "type": "object",
        "properties": properties,
        "required": [*fields],
        "additionalProperties": False,
    }
    return Shape(schema, read)


def by_rule(rules: Mapping[str, Mapping[str, Shape]]) -> Shape:
    """An object whose "rule" says which other fields it has."""
    shapes = {name: record({"rule": one_of([name]), **fields}) for name, fields in rules.items()}
    names = one_of(shapes)

    def read(data: Any, n: int) -> Any:
        require(type(data) is dict and "rule" in data, "the evidence names no rule")
        return shapes[names.read(data["rule"], n)].read(data, n)

    return Shape({"oneOf": [shape.schema for shape in shapes.values()]}, read)
