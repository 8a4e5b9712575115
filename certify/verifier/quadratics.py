"""Quadratic inequalities, held as linear ones in which each product f(A)·f(B) has a key past all bitmasks."""

from certify.core.statements.nodes import Node, Value, degree
from certify.verifier.inequalities import Inequality


def times(first: Inequality, second: Inequality, n: int) -> Inequality:
    """The product of two forms whose degrees add up to at most 2."""
    pairs = [
        (c * d, (max(a, b) + 1) << n | min(a, b))
        for a, c in first.terms.items()
        for b, d in second.terms.items()
    ]
    pairs += [(c * second.constant, a) for a, c in first.terms.items()]
    pairs += [(d * first.constant, b) for b, d in second.terms.items()]
    return Inequality.of(pairs, first.constant * second.constant)


def _expanded(number: Value, n: int) -> Inequality | None:
    if not isinstance(number, Node):
        return Inequality({}, number)
    if number.op == "f":
        return Inequality({number.args[0]: 1})
    parts = [part for arg in number.args if (part := _expanded(arg, n)) is not None]
    if len(parts) < len(number.args) or number.op not in ("+", "*"):
        return None
    if number.op == "+":
        return Inequality.of(
            ((c, key) for x in parts for key, c in x.terms.items()), sum(x.constant for x in parts)
        )
    product = parts[0]
    for part in parts[1:]:
        product = times(product, part, n)
    return product


def quadratic(formula: Value, n: int) -> tuple[Inequality, bool] | None:
    """A comparison of degree 2 multiplied out, and whether it is strict; None for any other formula."""
    if degree(formula) != 2 or formula.op not in (">=", ">"):
        return None
    form = _expanded(formula.args[0], n)
    return None if form is None else (form, formula.op == ">")
