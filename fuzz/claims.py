"""A second opinion on accepted claims, from the textbook definitions, where the function is small."""

from functools import cache
from itertools import product
from typing import Any

import certify
from certify.core.documents import read_function
from certify.core.numbers import Exact, read_number
from certify.core.sources import Excerpt
from tests.definitions import TEXTBOOK, self_bounding

_MOST_ITEMS = 4
_Values = tuple[Exact, ...]


@cache
def _is_in(values: _Values, name: str, a: int | str) -> bool | None:
    """None where there is no brute-force definition."""
    if name == "self-bounding":
        return bool(self_bounding(values, read_number(a)[0]))
    return bool(TEXTBOOK[name](values)) if name in TEXTBOOK else None


def _values(document: dict[str, Any] | None) -> _Values | None:
    """The table, with 0 wherever an excerpt is silent: its claim is about every completion."""
    if document is None or "root" in document or (function := read_function(document)).n > _MOST_ITEMS:
        return None
    if isinstance(function.source, Excerpt):
        return tuple(function.source.values.get(mask, 0) for mask in range(1 << function.n))
    return tuple(function.values())


def _satisfies(values: _Values, claim: dict[str, Any]) -> bool | None:
    if "statement" not in claim:
        return _is_in(values, claim.get("class") or claim["implies"], claim.get("a", 1))
    return (
        certify.check(certify.SetFunction.from_table(values), statement=claim["statement"]).status == "holds"
    )


def is_false(certificate: dict[str, Any]) -> bool:
    """Whether brute force refutes the claim."""
    claim, values = certificate["claim"], _values(certificate.get("function"))
    kind, holds, a = claim["kind"], claim.get("status") == "holds", claim.get("a", 1)

    def within(table: _Values, key: str, wanted: bool = True) -> bool:
        return all(_is_in(table, name, a) is wanted for name in claim[key])

    def contradicts(table: _Values, key: str, wanted: bool = True) -> bool:
        return any(_is_in(table, name, a) is (not wanted) for name in claim[key])

    if values is not None:
        if kind in ("membership", "statement"):
            return _satisfies(values, claim) is (not holds)
        if kind == "separation":
            return contradicts(values, "in") or contradicts(values, "not_in", False)
        if kind == "theorem":
            return contradicts(values, "classes") or _satisfies(values, claim) is True
        if kind == "gap" and not claim["tolerance"] and _is_in(values, claim["class"], 1):
            return bool(claim["factor"] != 1)
        return kind == "extension" and claim["status"] == "fails" and within(values, "classes")
    if certificate.get("function") is None and claim.get("n") in (2, "all"):
        pool = product(range(3), repeat=4)
        if kind == "theorem" and holds:
            return any(within(table, "classes") and _satisfies(table, claim) is False for table in pool)
        if kind == "separation":
            return any(within(table, "in") and within(table, "not_in", False) for table in pool)
    return False
