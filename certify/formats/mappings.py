"""JSON that lists sets with their values: an object keyed by sets, a list of pairs, or a list of records."""

import json
from typing import Any

from certify.core.errors import InputError
from certify.core.sets import Ground, Rows
from certify.core.text import quoted
from certify.core.values import Namer
from certify.formats.columns import Column
from certify.formats.contents import Records
from certify.formats.headings import SET_NAMES, VALUE_NAMES
from certify.formats.jsonfiles import json_values
from certify.formats.options import ReadOptions
from certify.formats.setcells import looks_like_bits, read_lists, read_sets, stray_item


def _read(sets: list[Any], place: Namer, options: ReadOptions) -> tuple[Ground, Rows, Column]:
    if set(map(type, sets)) == {str}:
        column = Column.of(sets, place)
        return *read_sets(column, options), column
    for index, members in enumerate(sets):
        if not (isinstance(members, list) and set(map(type, members)) <= {int, str, bool}):
            raise InputError(f"{place(index)}: the sets must all be lists of items, or all be text")
    texts = [" ".join(str(int(m) if m is True or m is False else m) for m in members) for members in sets]
    column = Column.of(texts, place)
    if len(set(map(len, sets))) == 1 and looks_like_bits(column.sample()):
        return *read_sets(column, options), column
    return *read_lists([list(map(str, members)) for members in sets], column, options), column


def _records(sets: list[Any], values: list[Any], place: Namer, options: ReadOptions) -> Records:
    ground, rows, column = _read(sets, place, options)
    kept = [index for index, value in enumerate(values) if value is not None and value != ""]
    blank = None
    if len(kept) < len(values):
        blank = f"{place(min(set(range(len(values))) - set(kept)))}: the value is blank"

    def kept_place(index: int) -> str:
        return place(kept[index])

    numbers = json_values([values[index] for index in kept], kept_place)
    return Records(ground, rows[kept], numbers, kept_place, blank, lambda: stray_item(ground, rows, column))


def _key(record: dict[str, Any], wanted: object, usual: frozenset[str], kinds: Any, flag: str) -> str:
    fitting = [key for key, value in record.items() if kinds(value)]
    if wanted is not None:
        found = [key for key in record if key.casefold() == str(wanted).casefold()]
    else:
        found = [key for key in record if key.strip().casefold() in usual] or fitting
    if len(found) != 1:
        raise InputError(
            f"entry 1 has the keys {quoted(', '.join(record), 100)}. Name the right one with {flag}."
        )
    return found[0]


def _pairs(entries: list[Any], options: ReadOptions) -> list[Any]:
    if isinstance(first := entries[0], dict):
        if isinstance(first.get("values"), list) or not first.keys().isdisjoint(
            ("family", "formula", "term")
        ):
            raise InputError("this is a list of functions. Write them as one JSON document a line.")
        sets = _key(
            first, options.set_column, SET_NAMES, lambda value: isinstance(value, list), "--set-column"
        )
        rest = {key: value for key, value in first.items() if key != sets}
        keys = [sets, _key(rest, options.value_column, VALUE_NAMES, lambda _: True, "--value-column")]
        for index, entry in enumerate(entries):
            if not (isinstance(entry, dict) and entry.keys() >= set(keys)):
                raise InputError(f"entry {index + 1} needs the keys {json.dumps(keys)}, as entry 1 has them")
        return [[entry[key] for key in keys] for entry in entries]
    for index, entry in enumerate(entries):
        if not (isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], list | str)):
            raise InputError(
                f"entry {index + 1} is not a pair of a set and its value. "
                "Several functions go in one file as one JSON document a line."
            )
    return entries


def from_json(document: dict[str, Any] | list[Any], options: ReadOptions) -> Records:
    """Read ``{"a b": 3}``, ``[[["a", "b"], 3]]`` or ``[{"set": ["a", "b"], "value": 3}]``."""
    if not document:
        raise InputError("there are no values")
    if isinstance(document, list):
        sets, values = map(list, zip(*_pairs(document, options), strict=True))
        return _records(sets, values, lambda index: f"entry {index + 1}", options)
    keys = list(document)
    for key, value in document.items():
        if isinstance(value, list | dict):
            raise InputError(
                f'the key {quoted(key)} holds no number. A table is {{"order": "bitmask", "values": [...]}}, '
                "and a mapping has sets as its keys and numbers as its values."
            )
    return _records(keys, list(document.values()), lambda index: f"key {quoted(keys[index])}", options)
