"""Inequalities and violations, written for a person."""

from collections.abc import Iterable

from certify.core.documents import Document
from certify.core.numbers import Exact, json_number, show_apart, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, members
from certify.verifier.conditions import Condition, Place, SelfBounding
from certify.verifier.inequalities import Inequality, Requirement, violation_size

_MOST_TERMS = 12
_HEADINGS = {
    "normalised": "the empty set is not worth 0",
    "nonnegative": "a value is negative",
    "monotone": "adding an item lowers the value",
    "submodular": "not submodular",
    "supermodular": "not supermodular",
    "triple": "one sum of a triple is alone at the top",
    "subadditive": "a union is worth more than its parts",
    "self-bounding": "the drops add up to too much",
    "sum": "a value is not the sum of its parts",
    "maximum": "a value is not the maximum of its parts",
    "at-most-size": "a set is worth more than its size",
    "whole": "a value is not a whole number",
}


def show_terms(terms: Iterable[tuple[int, Exact]], ground: Ground, constant: Exact = 0) -> str:
    """Write a sum of positive multiples of values, given as (set, coefficient) pairs.

    >>> show_terms([(0b01, 1), (0b11, 2)], Ground("ab"))
    'f({a}) + 2·f({a,b})'
    """
    listed = list(terms)
    parts = [f"{show_number(c) + '·' if c != 1 else ''}f({ground.show(s)})" for s, c in listed[:_MOST_TERMS]]
    if len(listed) > _MOST_TERMS:
        parts.append(f"… ({len(listed) - _MOST_TERMS:,} more terms)")
    return " + ".join([*parts, show_number(constant)] if constant or not parts else parts)


def sides(inequality: Inequality) -> tuple[Inequality, Inequality]:
    """The side that should be larger and the other one, both with positive coefficients."""
    terms, constant = inequality.terms.items(), inequality.constant
    larger = Inequality({mask: c for mask, c in terms if c > 0}, max(constant, 0))
    return larger, Inequality({mask: -c for mask, c in terms if c < 0}, max(-constant, 0))


def show_evaluated(inequality: Inequality, function: SetFunction) -> str:
    """Write both sides with their values, as in ``f({a}) + f({b}) = 3 < 4 = f({a,b}) + f({})``."""
    larger, smaller = sides(inequality)
    values = larger.slack(function), smaller.slack(function)
    left, right = show_apart(*values)
    if larger.terms:
        left = f"{show_terms(larger.terms.items(), function.ground, larger.constant)} = {left}"
    if smaller.terms:
        right = f"{right} = {show_terms(smaller.terms.items(), function.ground, smaller.constant)}"
    sign = "<" if values[0] < values[1] else "=" if values[0] == values[1] else ">"
    return f"{left} {sign} {right}"


def _show_drops(function: SetFunction, a: Exact, place: Place) -> str:
    x, flipped = place
    drops = [function.at(x) - function.at(x ^ 1 << i) for i in members(flipped)]
    value = f"{show_number(a) + '·' if a != 1 else ''}f({function.ground.show(x)})"
    allowed, total = show_apart(a * function.at(x), sum(drops))
    if not drops:
        return f"{value} = {allowed} < 0"
    added = " + ".join(map(show_number, drops)) if 1 < len(drops) <= _MOST_TERMS else ""
    flips = f"the drops on flipping each item of {function.ground.show(flipped)}"
    return f"{value} = {allowed} < {total}{added and ' = ' + added}, {flips}"


def describe(
    function: SetFunction, condition: Condition, place: Place, requirement: Requirement, heading: bool
) -> tuple[str, Document]:
    """A violated requirement in words, and as the witness in JSON."""
    if isinstance(condition, SelfBounding):
        text = _show_drops(function, condition.a, place)
    elif condition.name == "whole":
        value = function.at(place[0])
        text = f"f({function.ground.show(place[0])}) = {show_apart(value, round(value))[0]}"
    else:
        text = ", and ".join(show_evaluated(inequality, function) for inequality in requirement)
    size = violation_size(requirement, function)
    witness = {
        "condition": condition.name,
        "sets": [function.ground.listed(mask) for mask in place],
        "inequality": text,
        "violation": json_number(size),
    }
    if condition.name == "coverage-weight":
        items = function.ground.show(place[0])
        return f"the weight covered by exactly {items} would be {show_number(-size)}: {text}", witness
    return f"{_HEADINGS[condition.name]}: {text}" if heading else text, witness
