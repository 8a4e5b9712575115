"""A set function as JSON data: the native file, and the "function" part of a certificate."""

from typing import Any

from certify.core.errors import InputError
from certify.core.setfunction import SetFunction, excerpt_of
from certify.core.sets import Ground
from certify.core.text import quoted
from certify.core.values import Table

Document = dict[str, Any]


def function_document(function: SetFunction) -> Document:
    """Describe a function completely."""
    names = {"items": list(function.ground.labels)} if function.ground.named else {}
    compact = None if isinstance(function.source, Table) else function.source.document()
    return names | (compact or {"order": "bitmask", "values": function.table().to_json()})


def _require_keys(document: Document, kind: str, *keys: str) -> None:
    if extra := document.keys() - {"items", *keys}:
        raise InputError(f"{kind} has no key {quoted(min(extra, key=str))}")


def _ground(document: Document) -> Ground:
    if type(document.get("n")) is not int:
        raise InputError('"n" must be the number of items')
    return Ground.of(document.get("items"), document["n"])


def _read_term(document: Document) -> SetFunction:
    from certify.core.terms.reading import read_exact, read_term

    _require_keys(document, "a function given by a term", "n", "term", "root", "rounding")
    root, rounding = document.get("root", 1), read_exact(document.get("rounding", 0))
    if type(root) is not int or not 0 <= rounding <= 1:
        raise InputError('"root" must be a whole number, and "rounding" from 0 to 1')
    return SetFunction.from_term(read_term(document["term"]), _ground(document), root=root, rounding=rounding)


def _read_excerpt(document: Document) -> SetFunction:
    from certify.core.terms.reading import read_listed_sets

    _require_keys(document, "an excerpt", "n", "excerpt")
    ground = _ground(document)
    return excerpt_of(read_listed_sets(document["excerpt"], ground.n), ground)


def read_function(document: object) -> SetFunction:
    """Read exactly what ``function_document`` writes."""
    if not isinstance(document, dict):
        raise InputError("a function must be a JSON object")
    items = document.get("items")
    if "items" in document and not (isinstance(items, list) and set(map(type, items)) <= {int, str}):
        raise InputError('"items" must be a list of names: text or whole numbers')
    if "term" in document:
        return _read_term(document)
    if "excerpt" in document:
        return _read_excerpt(document)
    _require_keys(document, "a table", "order", "values")
    values = document.get("values")
    if document.get("order") != "bitmask" or not isinstance(values, list):
        raise InputError('a table needs "order": "bitmask" and a list of "values"')
    if not set(map(type, values)) <= {int, str}:
        raise InputError('each value must be an integer or a "p/q" string')
    return SetFunction.from_table(values, items)
