"""Functions in JSON: the native file, a compact description, a bare list, or sets with their values."""

import re
from dataclasses import replace
from typing import Any

from certify.core.documents import read_function
from certify.core.errors import InputError
from certify.core.numbers import json_number, parameter
from certify.core.setfunction import ORDERS, SetFunction
from certify.core.sets import Ground, size_order
from certify.core.text import no_such, quoted
from certify.core.values import Namer, Values
from certify.formats.contents import Contents, Records, named, renamed
from certify.formats.jsontext import parse_json
from certify.formats.lists import from_list
from certify.formats.options import ReadOptions

_TABLE_KEYS = ("order", "values", "items", "n", "rounding")
_NOTE_KEYS = (
    "name",
    "title",
    "description",
    "comment",
    "note",
    "notes",
    "remarks",
    "source",
    "status",
    "id",
    "meta",
    "metadata",
    "$schema",
)
_BULK = 4096


def json_values(values: list[Any], place: Namer) -> Values:
    """Read JSON values as numbers; true and false are none."""
    kinds = set(map(type, values))
    if len(values) >= _BULK and str in kinds and kinds <= {str, int}:
        from certify.formats.columns import Column
        from certify.formats.numerals import read_numbers

        # Anything unusual is left to the plain reading below, which accepts or explains it.
        texts = [value if type(value) is str else str(json_number(value)) for value in values]
        if re.fullmatch(r"[-+.0-9eE]*", "".join(texts)):
            return read_numbers(Column.of(texts, place), "point")
    if bool in kinds:
        index = next(i for i, value in enumerate(values) if type(value) is bool)
        raise InputError(f"{place(index)}: {str(values[index]).lower()} is not a number")
    return Values.read(values, place)


def _list_places(count: int, order: str | None, items: list[int | str] | None) -> Namer:
    def place(index: int) -> str:
        n = count.bit_length() - 1
        if count != 1 << n or (order is None and n >= 3 and index < count - 1):
            return f"value {index + 1}"
        ground = Ground.of(items if items and len(items) == n else n)
        return f"value {index + 1}, f({ground.show(int(size_order(n)[index]) if order == 'size' else index)})"

    return place


def _native(document: dict[str, Any], options: ReadOptions) -> Contents:
    if extra := document.keys() - {*_TABLE_KEYS, *_NOTE_KEYS}:
        raise InputError(no_such("key", min(extra), _TABLE_KEYS + _NOTE_KEYS))
    order, items, values = document.get("order"), document.get("items"), document["values"]
    if order is not None and (order := str(order).strip().lower()) not in ORDERS:
        raise InputError(no_such("order", order, ORDERS))
    if items is not None and not (isinstance(items, list) and set(map(type, items)) <= {int, str}):
        raise InputError('"items" must be a list of names: text or whole numbers')
    if (n := document.get("n")) is not None and type(n) is not int:
        raise InputError('"n" must be a whole number')
    if not isinstance(values, list | dict):
        raise InputError('"values" must be a list, or an object from sets to values')
    rounding = parameter(document.get("rounding", 0), '"rounding"', least=0)
    if rounding > 1:
        raise InputError('"rounding" is a fraction of the largest value, and cannot exceed 1')
    found: Contents
    if isinstance(values, list) and _is_flat(values):
        numbers = json_values(values, _list_places(len(values), order or options.order, items))
        numbers.rounding = max(numbers.rounding, rounding)
        found = from_list(numbers, options, order, items)
    else:
        found = _listed(values, replace(options, items=items or options.items, n=options.n or n))
        found = replace(found, ground=renamed(found.ground, options))
        found.values.rounding = max(found.values.rounding, rounding)
    if n not in (None, found.ground.n):
        raise InputError(f'"n" is {quoted(n)}, but the values are those of {found.ground.n} items')
    return found


def _is_flat(values: object) -> bool:
    return isinstance(values, list) and not (values and isinstance(values[0], list | dict))


def _listed(document: Any, options: ReadOptions) -> Any:
    from certify.formats.mappings import from_json

    return from_json(document, options)


def _is_compact(document: dict[str, Any]) -> bool:
    """Whether this describes a function; in a mapping from sets, these keys would be items."""
    kinds = document.keys() & {"family", "formula", "term", "excerpt"}
    return bool(kinds) and document.keys().isdisjoint(("", "{}", "∅"))


def _compact(document: dict[str, Any], options: ReadOptions) -> SetFunction:
    if options.moebius:
        raise InputError("--moebius is for listed numbers, and this file describes a function")
    document = {key: value for key, value in document.items() if key not in _NOTE_KEYS}
    if "term" in document or "excerpt" in document:
        function = read_function(document)
    else:
        from certify.families import from_description

        function = from_description(document)
    return SetFunction(
        function.source, (renamed if function.ground.named else named)(function.ground, options)
    )


def _titled(found: Contents, keyed: dict[str, Any]) -> Contents:
    name = keyed.get("name")
    title = str(name) if type(name) in (str, int) else None
    if isinstance(found, Records):
        return replace(found, title=title)
    found.title = title
    return found


def parse_function(text: str, options: ReadOptions) -> Contents:
    """Parse one JSON document."""
    document = parse_json(text, constant=str)
    if _is_flat(document):
        return from_list(json_values(document, _list_places(len(document), options.order, None)), options)
    if isinstance(document, dict):
        keyed = {key.strip().lower(): value for key, value in document.items()}
        if "claim" in keyed and "evidence" in keyed:
            raise InputError("this is a certificate, not a function; `certify verify` reads it")
        if _is_compact(document):
            return _titled(_compact(document, options), keyed)
        if isinstance(keyed.get("values"), list | dict):
            if len(keyed) < len(document):
                raise InputError("two keys differ only in letter case. Keep one of the two.")
            return _titled(_native(keyed, options), keyed)
        if "order" in keyed and keyed["order"] in ORDERS:
            raise InputError('a table needs a list of "values"')
    elif not isinstance(document, list):
        raise InputError("expected a JSON object or list that holds a function")
    contents: Contents = _listed(document, options)
    return contents
