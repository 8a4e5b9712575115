"""Checking the arguments of families, whether they come from Python, JSON or the command line."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

from certify.core.errors import InputError, located
from certify.core.numbers import Exact, parameter, whole_parameter
from certify.core.setfunction import Items, labels_of
from certify.core.sets import Ground
from certify.core.text import quoted

# One number an item: a list in the items' order, or a mapping from items in which the others get 0.
Weights = Iterable[Any] | Mapping[Any, Any]


def listed(value: object, name: str, *lengths: int) -> list[Any]:
    """A list, from any collection but text or a mapping. A set is sorted, so that results repeat."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{name} must be a list, not {quoted(value)}")
    entries = sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
    if lengths and len(entries) not in lengths:
        raise InputError(f"{name} must have {' or '.join(map(str, lengths))} entries, not {len(entries)}")
    return entries


def number(value: object, name: str, least: int | None = 0) -> Exact:
    """A number, by default a non-negative one."""
    return parameter(value, name, least)


def label(name: object) -> str:
    """What identifies an item, a point or a vertex. JSON keys are text, so 7 and "7" are the same."""
    if isinstance(name, bool) or name is None or not isinstance(name, Hashable):
        raise InputError(f"{quoted(name)} cannot be a name: use text or a whole number")
    return str(name)


def _is_item_number(name: object) -> bool:
    if isinstance(name, str):
        return name.isascii() and name.isdigit() and name[0] != "0" and len(name) < 20
    return isinstance(name, Integral) and int(name) >= 1


class Positions:
    """The items of a family: those given, or else those mentioned. Numbers from 1 stand for 1..largest."""

    def __init__(self, items: Items | None, mentioned: Iterable[Any] = ()) -> None:
        if items is None:
            names = list({label(name): name for name in mentioned}.values())
            if all(map(_is_item_number, names)):
                items = max(map(int, names), default=0)
            else:
                items = sorted(names) if all(isinstance(name, Integral) for name in names) else names
        elif isinstance(items, str):
            items = whole_parameter(items, "the number of items")
        elif not isinstance(items, Ground | Integral):
            items = [name for name in listed(items, "items") if label(name) is not None]
        self.ground = Ground.of(items)
        self._positions = {str(name): k for k, name in enumerate(self.ground.labels)}

    def of(self, name: object) -> int:
        """One item's position, from 0."""
        if (position := self._positions.get(label(name))) is None:
            raise InputError(
                f"{quoted(name)} is not one of the items {self.ground.show((1 << self.ground.n) - 1)}"
            )
        return position

    def of_set(self, names: object, what: str) -> list[int]:
        """The positions of a set's items, in order."""
        with located(what):
            positions = sorted(map(self.of, listed(names, "it")))
            if len(set(positions)) != len(positions):
                raise InputError("it lists an item twice")
        return positions


def _weights(row: Weights, what: str) -> Mapping[Any, Any] | list[Any]:
    if (labels := labels_of(row)) is None:
        return row if isinstance(row, Mapping) else listed(row, what)
    if len(set(labels)) < len(labels):
        raise InputError(f"{what}: an item has two weights")
    return dict(zip(labels, row, strict=True))


def weight_rows(
    rows: Iterable[Weights], items: Items | None, what: str, least: int | None = 0
) -> tuple[Ground, list[dict[int, Exact]]]:
    """Several ``Weights`` on the same items, by position and without the zeros."""
    given = [_weights(row, what) for row in rows]
    if items is None:
        items = next((len(row) for row in given if isinstance(row, list)), None)
    positions = Positions(items, (name for row in given for name in row))
    labels, result = positions.ground.labels, []
    for index, row in enumerate(given, 1):
        with located(what if len(given) == 1 else f"{what} {index}"):
            if isinstance(row, list) and len(row) != len(labels):
                raise InputError(f"there are {len(row)} weights for {len(labels)} items")
            places = range(len(row)) if isinstance(row, list) else list(map(positions.of, row))
            if len(set(places)) != len(row):
                raise InputError("an item has two weights")
            pairs = zip(places, row if isinstance(row, list) else row.values(), strict=True)
            numbers = ((k, number(w, f"the weight of item {quoted(labels[k])}", least)) for k, w in pairs)
            result.append({k: weight for k, weight in numbers if weight})
    return positions.ground, result
