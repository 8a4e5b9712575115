"""A set function as JSON data: the native file, and the "function" part of a certificate."""

from typing import Any

from certify.core.errors import InputError
from certify.core.setfunction import SetFunction
from certify.core.text import quoted
from certify.core.values import Table

Document = dict[str, Any]


def function_document(function: SetFunction) -> Document:
    """Describe a function completely."""
    names = {"items": list(function.ground.labels)} if function.ground.named else {}
    compact = None if isinstance(function.source, Table) else function.source.document()
    return names | (compact or {"order": "bitmask", "values": function.table().to_json()})


def read_function(document: object) -> SetFunction:
    """Read exactly what ``function_document`` writes."""
    if not isinstance(document, dict):
        raise InputError("a function must be a JSON object")
    items = document.get("items")
    if "items" in document and not (isinstance(items, list) and set(map(type, items)) <= {int, str}):
        raise InputError('"items" must be a list of names: text or whole numbers')
    if extra := document.keys() - {"items", "order", "values"}:
        raise InputError(f"a table has no key {quoted(min(extra, key=str))}")
    values = document.get("values")
    if document.get("order") != "bitmask" or not isinstance(values, list):
        raise InputError('a table needs "order": "bitmask" and a list of "values"')
    if not set(map(type, values)) <= {int, str}:
        raise InputError('each value must be an integer or a "p/q" string')
    return SetFunction.from_table(values, items)
