"""Making set functions out of others. The results are as lazy as their parts."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import reduce

from certify.core import terms
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, Number, absolute, simplest
from certify.core.setfunction import SetFunction, require_function
from certify.core.sets import Ground, mask_of
from certify.core.terms import Term
from certify.families.arguments import Positions, listed, number
from certify.families.registry import family

_MOST_TABLE_ITEMS = 20


def _term(function: SetFunction) -> tuple[Term, Exact]:
    """A function's term and its rounding. One that has no term is looked up in its table."""
    require_function(function)
    if isinstance(function.source, terms.TermSource):
        return function.source.term, function.source.rounding
    if function.n > _MOST_TABLE_ITEMS:
        raise TooLarge(f"a table, a root or a callable can be an operand up to {_MOST_TABLE_ITEMS} items")
    return terms.junta(range(function.n), function.values()), function.table().rounding


def _largest(function: SetFunction) -> Exact:
    """max|f|. Without a table it is taken at the two ends, which is exact if f is monotone."""
    if function.n > _MOST_TABLE_ITEMS:
        return max(absolute(function.at(0)), absolute(function.at((1 << function.n) - 1)))
    return Fraction(function.table().magnitude) / function.table().denominator


def _result(term: Term, ground: Ground, rounding: Exact, error: Exact) -> SetFunction:
    """A term whose tolerance covers the ``error`` of its operands, even if its own values are far smaller."""
    if error and (largest := _largest(SetFunction.from_term(term, ground))):
        rounding = max(rounding, min(1, simplest(Fraction(error) / largest)))
    return SetFunction.from_term(term, ground, rounding=rounding)


def _combined(
    functions: Iterable[SetFunction],
    combine: Callable[..., Term],
    spread: Callable[[list[Exact]], Exact] = sum,
) -> SetFunction:
    """Combine functions on all their items together. Each ignores those that it does not have.

    ``spread`` gives the result's rounding error from those of the operands.
    """
    operands = listed(functions, "functions")
    if not operands:
        raise InputError("there must be at least one function")
    parts, roundings = zip(*map(_term, operands), strict=True)
    labels = [item for function in operands for item in function.ground.labels]
    if str in map(type, labels) and any(function.n and not function.ground.named for function in operands):
        raise InputError("some of the functions have named items and others do not; name them all, or none")
    names = {str(item): item for function in operands for item in function.items}
    positions = Positions(list(names.values()))
    placed = [
        part
        if f.ground.labels == positions.ground.labels
        else terms.placed(part, list(map(positions.of, f.items)))
        for f, part in zip(operands, parts, strict=True)
    ]
    errors = [rounding and rounding * _largest(f) for f, rounding in zip(operands, roundings, strict=True)]
    return _result(combine(*placed), positions.ground, max(roundings), spread(errors))


@family("sum")
def add(functions: Iterable[SetFunction]) -> SetFunction:
    """The sum of some functions."""
    return _combined(functions, terms.add)


@family("max")
def maximum(functions: Iterable[SetFunction]) -> SetFunction:
    """The largest of some functions."""
    return _combined(functions, terms.maximum, max)


@family("scale")
def scale(function: SetFunction, factor: Number) -> SetFunction:
    """A multiple of a function."""
    times = number(factor, "factor", None)
    return _combined([function], lambda term: terms.scale(term, times), lambda e: absolute(times) * e[0])


@family("truncate")
def truncate(function: SetFunction, cap: Number) -> SetFunction:
    """min(f, cap)."""
    return _combined([function], lambda term: terms.minimum(term, terms.constant(number(cap, "cap", None))))


def _convolved(first: Term, second: Term) -> Term:
    if (ours := terms.trees_of(first)) is not None and (theirs := terms.trees_of(second)) is not None:
        return terms.Matching([*ours, *theirs])
    return terms.Convolution(first, second)


@family("convolve")
def convolve(functions: Iterable[SetFunction]) -> SetFunction:
    """Max-plus convolution: the best total over all ways of sharing the set out among the functions."""
    return _combined(functions, lambda *parts: reduce(_convolved, parts))


def _minor(function: SetFunction, items: Iterable[Hashable], contracting: bool) -> SetFunction:
    term, rounding = _term(function)
    chosen = Positions(function.ground).of_set([items] if isinstance(items, int | str) else items, "items")
    kept = sorted(set(range(function.n)).difference(chosen)) if contracting else chosen
    places = {item: place for place, item in enumerate(kept)}
    term = terms.placed(
        term, [places.get(item, terms.IN if contracting else terms.OUT) for item in range(function.n)]
    )
    if contracting:
        term = terms.add(term, terms.constant(-function.at(mask_of(chosen))))
    error = rounding and rounding * _largest(function) * (2 if contracting else 1)
    return _result(term, Ground(function.items[item] for item in kept), rounding, error)


@family("restrict")
def restrict(function: SetFunction, items: Iterable[Hashable]) -> SetFunction:
    """The function on the subsets of these items, which keep their names."""
    return _minor(function, items, contracting=False)


@family("contract")
def contract(function: SetFunction, items: Iterable[Hashable]) -> SetFunction:
    """f(S ∪ items) − f(items), on the other items, which keep their names."""
    return _minor(function, items, contracting=True)
