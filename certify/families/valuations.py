"""The usual families of valuations, and cuts."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from certify.core import terms
from certify.core.errors import InputError
from certify.core.numbers import Exact, Number
from certify.core.setfunction import Items, SetFunction
from certify.core.text import quoted
from certify.families.arguments import Positions, Weights, label, listed, number, weight_rows
from certify.families.registry import family


def _best_item(weights: Mapping[int, Exact]) -> terms.Term:
    return terms.Gates("best", ([item] for item in weights), weights.values())


@family("additive")
def additive(weights: Weights, items: Items | None = None) -> SetFunction:
    """The sum of the items' weights, which may be negative.

    >>> additive({"tea": 2, "milk": 0.5})({"tea", "milk"})
    Fraction(5, 2)
    """
    ground, (row,) = weight_rows([weights], items, "weights", least=None)
    return SetFunction.from_term(terms.linear(row), ground)


@family("unit-demand")
def unit_demand(weights: Weights, items: Items | None = None) -> SetFunction:
    """The largest of the items' weights."""
    ground, (row,) = weight_rows([weights], items, "weights")
    return SetFunction.from_term(_best_item(row), ground)


@family("budget-additive")
def budget_additive(weights: Weights, budget: Number, items: Items | None = None) -> SetFunction:
    """The sum of the items' weights, up to a budget."""
    ground, (row,) = weight_rows([weights], items, "weights")
    return SetFunction.from_term(
        terms.minimum(terms.linear(row), terms.constant(number(budget, "budget"))), ground
    )


def _corners(curve: object) -> list[tuple[Exact, Exact]]:
    entries = listed(curve, "curve")
    nested = any(isinstance(entry, Iterable) and not isinstance(entry, str) for entry in entries)
    pairs = [listed(entry, "a point of the curve", 2) for entry in entries] if nested else enumerate(entries)
    points = [(number(x, "curve"), number(y, "curve", None)) for x, y in pairs]
    if len(points) < 2 or points[0][0] != 0 or any(p[0] >= q[0] for p, q in pairwise(points)):
        raise InputError("the curve needs two or more points [x, y], with x rising from 0")
    return points


@family("concave-of-additive")
def concave_of_additive(weights: Weights, curve: Iterable[Any], items: Items | None = None) -> SetFunction:
    """A concave curve at the sum of the weights: values at 0, 1, 2, …, or points [x, y] joined by lines.

    Past its last point the curve is flat.
    """
    ground, (row,) = weight_rows([weights], items, "weights")
    load, points = terms.linear(row), _corners(curve)
    if (total := load.bounds[1]) > points[-1][0]:
        points.append((total, points[-1][1]))
    slopes = [Fraction(q[1] - p[1]) / (q[0] - p[0]) for p, q in pairwise(points)]
    for (x, _), (before, after) in zip(points[1:], pairwise(slopes), strict=False):
        if after > before:
            raise InputError(f"the curve is not concave: its slope rises at x = {x}")
    if all(x == k for k, (x, _) in enumerate(points[:-1])) and len(points) > 4 and load.is_whole:
        values = [y for x, y in points[:-1]]
        if points[-1][0] == len(values) or slopes[-1] == 0:
            entries: dict[Exact, Exact] = dict(enumerate([*values, points[-1][1]]))
            return SetFunction.from_term(terms.Lookup(load, entries, terms.constant(points[-1][1])), ground)
    offsets = {slope: y - slope * x for (x, y), slope in zip(points, slopes, strict=False)}
    lines = [terms.add(terms.scale(load, slope), terms.constant(offset)) for slope, offset in offsets.items()]
    return SetFunction.from_term(terms.minimum(*lines), ground)


@family("symmetric")
def symmetric(values: Iterable[Number], items: Items | None = None) -> SetFunction:
    """A function of the size alone, from its n + 1 values."""
    numbers = [number(value, "values", None) for value in listed(values, "values")]
    ground = Positions(max(len(numbers) - 1, 0) if items is None else items).ground
    if len(numbers) != ground.n + 1:
        raise InputError(f"there must be one value for each size 0..{ground.n}, not {len(numbers)}")
    return SetFunction.from_term(terms.by_count(range(ground.n), numbers), ground)


def _holders(sets: Any, items: Items | None) -> tuple[Positions, dict[str, list[int]]]:
    """Turn "the points of each item" into "the items at each point"."""
    given = sets if isinstance(sets, Mapping) else listed(sets, "sets")
    positions = Positions(len(given) if items is None and isinstance(given, list) else items, given)
    if isinstance(given, list):
        given = dict(zip(positions.ground.labels, listed(given, "sets", positions.ground.n), strict=True))
    holders: dict[str, set[int]] = {}
    for item, points in given.items():
        position = positions.of(item)
        for point in listed(points, f"the set of item {quoted(item)}"):
            holders.setdefault(label(point), set()).add(position)
    return positions, {point: sorted(held) for point, held in holders.items()}


@family("coverage")
def coverage(sets: Any, weights: Weights | None = None, items: Items | None = None) -> SetFunction:
    """The weight of the points that the items' sets cover. A list of weights is for the points 1, 2, ….

    >>> coverage([["a", "b"], ["b", "c"]], {"a": 1, "b": 5, "c": 2}).values()
    [0, 6, 7, 8]
    """
    positions, holders = _holders(sets, items)
    worth: dict[str, Exact] = dict.fromkeys(holders, 1)
    if weights is not None:
        pairs = weights.items() if isinstance(weights, Mapping) else enumerate(listed(weights, "weights"), 1)
        worth = {label(point): number(w, f"the weight of point {quoted(point)}") for point, w in pairs}
    for point in (point for point in holders if point not in worth):
        raise InputError(
            f"the point {quoted(point)} has no weight; a list of weights is for the points 1, 2, …"
        )
    return SetFunction.from_term(
        terms.Gates("any", holders.values(), map(worth.__getitem__, holders)), positions.ground
    )


@family("facility-location")
def facility_location(clients: Iterable[Weights], items: Items | None = None) -> SetFunction:
    """The sum, over clients, of each one's best item. A client has one utility an item."""
    ground, rows = weight_rows(listed(clients, "clients"), items, "client")
    return SetFunction.from_term(terms.add(*map(_best_item, rows)), ground)


@family("graph-cut")
def graph_cut(edges: Iterable[Any], items: Items | None = None) -> SetFunction:
    """The weight of the edges with exactly one end in the set. An edge is [u, v] or [u, v, weight]."""
    rows = [listed(edge, f"edge {k}", 2, 3) for k, edge in enumerate(listed(edges, "edges"), 1)]
    positions = Positions(items, (end for row in rows for end in row[:2]))
    weights = [number(row[2], f"the weight of edge {k}") if row[2:] else 1 for k, row in enumerate(rows, 1)]
    ends = [sorted({positions.of(row[0])} ^ {positions.of(row[1])}) for row in rows]
    return SetFunction.from_term(terms.Gates("odd", ends, weights), positions.ground)


@family("xos")
def xos(clauses: Iterable[Weights], items: Items | None = None) -> SetFunction:
    """The largest of some additive clauses."""
    ground, rows = weight_rows(listed(clauses, "clauses"), items, "clause")
    return SetFunction.from_term(terms.maximum(*map(terms.linear, rows or [{}])), ground)


@family("oxs")
def oxs(trees: Iterable[Weights], items: Items | None = None) -> SetFunction:
    """The best matching of the set into trees, each of which takes one item at its own weight."""
    ground, rows = weight_rows(listed(trees, "trees"), items, "tree")
    return SetFunction.from_term(terms.Matching(rows), ground)


@family("xor-bids")
def xor_bids(bids: Any, items: Items | None = None) -> SetFunction:
    """The highest price of a bundle inside the set. A bid is [bundle, price]."""
    given = bids.items() if isinstance(bids, Mapping) else listed(bids, "bids")
    pairs = [listed(bid, f"bid {k}", 2) for k, bid in enumerate(given, 1)]
    bundles = [listed(bundle, f"the bundle of bid {k}") for k, (bundle, _) in enumerate(pairs, 1)]
    positions = Positions(items, (item for bundle in bundles for item in bundle))
    sets = [positions.of_set(bundle, f"bid {k}") for k, bundle in enumerate(bundles, 1)]
    prices = [number(price, f"the price of bid {k}") for k, (_, price) in enumerate(pairs, 1)]
    return SetFunction.from_term(terms.Gates("best", sets, prices), positions.ground)


@family("formula")
def formula(text: str, n: Items, parameters: Mapping[str, Number] | None = None) -> SetFunction:
    """A formula such as "min(size, k)", with values for its parameters."""
    if not isinstance(parameters, Mapping | None):
        raise InputError('parameters must map names to numbers, as {"k": 3} does')
    return SetFunction.from_formula(text, Positions(n).ground, parameters)
