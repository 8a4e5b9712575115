"""Reading a term from JSON data, strictly: exactly what ``Term.document`` writes."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, read_number
from certify.core.sets import mask_of
from certify.core.terms.arithmetic import OPERATIONS, Apply, Linear, Lookup
from certify.core.terms.base import MAX_DEPTH, Term
from certify.core.terms.compound import IN, OUT, Convolution, Minor
from certify.core.terms.gates import GATES, Gates
from certify.core.terms.matching import Matching
from certify.core.terms.rank import Rank
from certify.core.text import no_such, quoted

Key = TypeVar("Key")
Value = TypeVar("Value")

_KEYS = {
    "linear": {"constant", "weights"},
    "lookup": {"of", "keys", "values"},
    "matching": {"trees"},
    "rank": {"prime", "vectors"},
    "minor": {"of", "reads"},
    "convolve": {"of"},
    **{op: {"of"} for op in OPERATIONS},
    **{op: {"sets", "weights"} for op in GATES},
}
_PART_COUNTS = {"lookup": 2, "minor": 1, "convolve": 2}


def _list(data: object, *lengths: int) -> list[Any]:
    if not isinstance(data, list):
        raise InputError(f"a term has a {type(data).__name__} where a list belongs")
    if lengths and len(data) not in lengths:
        raise InputError(
            f"a term has a list of {len(data)} where one of {' or '.join(map(str, lengths))} belongs"
        )
    return data


def _integer(data: object) -> int:
    if type(data) is not int:
        raise InputError(f"a term has a {type(data).__name__} where a whole number belongs")
    return data


def _item(data: object) -> int:
    if _integer(data) < 1:
        raise InputError("items are numbered from 1")
    return _integer(data) - 1


def read_exact(data: object) -> Exact:
    """A number, as a function's description holds it."""
    if type(data) not in (int, str):
        raise InputError('each number in a term must be an integer or a "p/q" string')
    return read_number(data)[0]


def _mapping(
    pairs: Iterable[Any], key: Callable[[Any], Key], value: Callable[[Any], Value]
) -> dict[Key, Value]:
    listed = [_list(pair, 2) for pair in pairs]
    mapping = {key(first): value(second) for first, second in listed}
    if len(mapping) != len(listed):
        raise InputError("a term gives one key two entries")
    return mapping


def read_listed_sets(data: object, n: int) -> dict[int, Exact]:
    """Pairs of a set and its value, by bitmask."""

    def mask(listed: object) -> int:
        items = list(map(_item, _list(listed)))
        if len(set(items)) != len(items) or max(items, default=-1) >= n:
            raise InputError(f"a set must list distinct items from 1..{n}")
        return mask_of(items)

    return _mapping(_list(data), mask, read_exact)


def read_term(data: object, depth: int = 1) -> Term:
    """The term that some JSON data describes."""
    if depth > MAX_DEPTH:
        raise TooLarge(f"the term is nested more than {MAX_DEPTH} deep, which is the limit")
    if not isinstance(data, dict) or not isinstance(op := data.get("op"), str):
        raise InputError('a term must be a JSON object with an "op"')
    if op not in _KEYS:
        raise InputError(no_such("kind of term", op, _KEYS))
    if odd := (data.keys() - {"op"}) ^ _KEYS[op]:
        key = min(odd, key=str)
        raise InputError(f'a "{op}" term {"has no" if key in data else "needs the"} key {quoted(key)}')
    counts = [_PART_COUNTS[op]] if op in _PART_COUNTS else []
    parts = [read_term(part, depth + 1) for part in _list(data.get("of", []), *counts)]
    if op == "linear":
        runs = [_list(run, 2, 3) for run in _list(data["weights"])]
        return Linear(
            [(_item(r[0]), _integer(r[-2]), read_exact(r[-1])) for r in runs], read_exact(data["constant"])
        )
    if op == "lookup":
        keys = _list(data["keys"])
        pairs = map(list, zip(keys, _list(data["values"], len(keys)), strict=True))
        return Lookup(parts[0], _mapping(pairs, read_exact, read_exact), parts[1])
    if op in GATES:
        sets = (map(_item, _list(members)) for members in _list(data["sets"]))
        return Gates(op, sets, map(read_exact, _list(data["weights"])))
    if op == "matching":
        return Matching(_mapping(_list(tree), _item, read_exact) for tree in _list(data["trees"]))
    if op == "rank":
        vectors = (_mapping(_list(vector), _integer, _integer) for vector in _list(data["vectors"]))
        return Rank(_integer(data["prime"]), vectors)
    if op == "minor":
        return Minor(
            parts[0], (IN if r == "in" else OUT if r == "out" else _item(r) for r in _list(data["reads"]))
        )
    return Convolution(*parts) if op == "convolve" else Apply(op, parts)
