"""Shorthands that build terms, folding constants and merging linear parts. Items are counted from 0."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from certify.core.numbers import Exact, simplest
from certify.core.terms.arithmetic import Apply, Linear, Lookup, constant_value
from certify.core.terms.base import Term
from certify.core.terms.compound import IN, Minor
from certify.core.terms.gates import Gates
from certify.core.terms.matching import Matching


def constant(value: Exact) -> Linear:
    """A number."""
    return Linear((), simplest(value))


def _merged(runs: Iterable[tuple[int, int, Exact]], offset: Exact) -> Linear:
    steps: defaultdict[int, Exact] = defaultdict(int)
    for start, stop, weight in runs:
        steps[start] += weight
        steps[stop] -= weight
    merged = []
    level: Exact = 0
    for start, stop in pairwise(sorted(place for place, step in steps.items() if step)):
        if level := level + steps[start]:
            merged.append((start, stop, simplest(level)))
    return Linear(merged, simplest(offset))


def linear(weights: Mapping[int, Exact] | Sequence[Exact], offset: Exact = 0) -> Linear:
    """``offset`` plus the weights of the items in the set."""
    pairs = weights.items() if isinstance(weights, Mapping) else enumerate(weights)
    return _merged(((int(item), int(item) + 1, weight) for item, weight in pairs), offset)


def count(items: Iterable[int]) -> Linear:
    """How many of these items are in the set; ``count(range(n))`` is its size."""
    if isinstance(items, range) and items.step == 1:
        return Linear([(items.start, items.stop, 1)] if items else [])
    return linear(dict.fromkeys(items, 1))


def _flattened(op: str, terms: Iterable[Term]) -> list[Term]:
    return [p for t in terms for p in (t.parts if isinstance(t, Apply) and t.op == op else [t])]


def apply(op: str, *terms: Term) -> Term:
    """An operation on terms; a number if they all are."""
    term = Apply(op, _flattened(op, terms) if op in ("min", "max") else terms)
    if all(constant_value(part) is not None for part in term.parts):
        return constant(term.at(b""))
    return term.parts[0] if len(term.parts) == 1 and op != "floor" else term


def add(*terms: Term) -> Term:
    """A sum."""
    parts = _flattened("sum", terms)
    lines = [part for part in parts if isinstance(part, Linear)]
    line = _merged((run for part in lines for run in part.runs), sum(part.constant for part in lines))
    others = [part for part in parts if not isinstance(part, Linear)]
    return apply("sum", *others, *([line] if constant_value(line) != 0 or not others else []))


def multiply(*terms: Term) -> Term:
    """A product. Its constant factor, unless that is 1, comes first."""
    parts = Apply("product", _flattened("product", terms)).parts
    factor: Exact = math.prod(part.constant for part in parts if isinstance(part, Linear) and not part.runs)
    others = [part for part in parts if constant_value(part) is None]
    if len(others) == 1 and isinstance(line := others[0], Linear):
        return _merged(((a, b, w * factor) for a, b, w in line.runs), line.constant * factor)
    return apply("product", *([constant(factor)] if factor != 1 or not others else []), *others)


def scale(term: Term, factor: Exact) -> Term:
    """A multiple."""
    return multiply(constant(factor), term)


def subtract(first: Term, second: Term) -> Term:
    """A difference."""
    return add(first, scale(second, -1))


def divide(first: Term, second: Term) -> Term:
    """A quotient."""
    divisor = constant_value(second)
    return scale(first, 1 / Fraction(divisor)) if divisor else Apply("divide", [first, second])


def minimum(*terms: Term) -> Term:
    """The least of some terms."""
    return apply("min", *terms)


def maximum(*terms: Term) -> Term:
    """The greatest of some terms."""
    return apply("max", *terms)


def by_count(items: Iterable[int], values: Sequence[Exact]) -> Lookup:
    """``values[k]`` on a set with k of these items; the last value serves for all larger k."""
    return Lookup(count(items), dict(enumerate(values)), constant(values[-1]))


def junta(items: Sequence[int], values: Sequence[Exact]) -> Lookup:
    """A table, in bitmask order, on a few items."""
    return Lookup(
        linear({item: 1 << k for k, item in enumerate(items)}), dict(enumerate(values)), constant(0)
    )


def with_exceptions(default: Term, exceptions: Mapping[frozenset[int], Exact]) -> Term:
    """``default``, but for some sets that have values of their own."""
    if not exceptions:
        return default
    number = Gates("exactly", map(sorted, exceptions), range(1, len(exceptions) + 1))
    return Lookup(number, dict(enumerate(exceptions.values(), 1)), default)


def placed(term: Term, reads: Sequence[int]) -> Term:
    """``Minor(term, reads)``, written without the minor where that is simple."""
    minor = Minor(term, reads)
    if isinstance(term, Linear):
        pairs = [(reads[item], w) for a, b, w in term.runs for item in range(a, b)]
        return linear({i: w for i, w in pairs if i >= 0}, term.constant + sum(w for i, w in pairs if i == IN))
    if IN not in reads and (trees := trees_of(term)) is not None:
        return Matching({reads[item]: w for item, w in tree.items() if reads[item] >= 0} for tree in trees)
    return minor


def trees_of(term: Term) -> Sequence[Mapping[int, Exact]] | None:
    """The trees of a term that is written as a matching, as an additive or as a unit-demand function."""
    if isinstance(term, Matching):
        return term.trees
    if isinstance(term, Linear) and term.constant == 0 == term.bounds[0]:
        return [{item: w} for a, b, w in term.runs for item in range(a, b)]
    if isinstance(term, Gates) and term.kind == "best" and all(len(members) == 1 for members in term.sets):
        return [{i: max(w, 0) for w, (i,) in sorted(zip(term.weights, term.sets, strict=True))}]
    return None
