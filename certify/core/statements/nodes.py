"""What a statement expands to once n is known: a tree with no loops, in which constants are folded.

A set is a bitmask, a number is exact and a truth is a bool; anything that is not constant is a ``Node``:

- sets: ``variable`` (its name), ``|``, ``&``, ``without``
- numbers: ``f`` and ``len`` (of a set), ``+``, ``*``, ``max``
- truths: ``>=`` and ``>`` (one number against 0), ``and``, ``or``
- sets and numbers: ``if`` (a truth that does not mention f, then, else)
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import and_, or_
from typing import Any

from certify.core.errors import TooLarge
from certify.core.limits import MAX_DIGITS, MAX_NESTING
from certify.core.numbers import Exact, simplest

MOST_NODES = 5_000_000

Value = Any


class Node:
    """An operation on values. ``degree`` is that of the node as a polynomial in f: 0 if f does not occur."""

    __slots__ = ("args", "degree", "depth", "op", "size")

    def __init__(self, op: str, *args: Value) -> None:
        self.op, self.args = op, args
        inner = [arg for arg in args if isinstance(arg, Node)]
        degrees = [arg.degree for arg in inner]
        self.degree: int = 1 if op == "f" else sum(degrees) if op == "*" else max(degrees, default=0)
        self.size: int = 1 + sum(arg.size for arg in inner)
        self.depth: int = 1 + max((arg.depth for arg in inner), default=0)
        if self.size > MOST_NODES or self.depth > MAX_NESTING:
            raise TooLarge(
                f"the statement expands past the limits of {MOST_NODES:,} operations, {MAX_NESTING} deep"
            )


def degree(value: Value) -> int:
    """The degree in f of a node or a constant."""
    return value.degree if isinstance(value, Node) else 0


def require_digits(bits: int) -> None:
    """Refuse a number of this many bits if it is past the limit."""
    if bits > 4 * MAX_DIGITS:
        raise TooLarge(f"the statement makes a number of more than {MAX_DIGITS:,} digits, which is the limit")


def bits(number: Exact) -> int:
    """The length of the longer half of a fraction."""
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _product(numbers: list[Exact]) -> Exact:
    require_digits(sum(map(bits, numbers)) - len(numbers))
    return simplest(math.prod(numbers))


# How constants combine, and the result that can be left out.
_FOLDS: dict[str, tuple[Any, Value]] = {
    "+": (lambda numbers: simplest(sum(numbers)), 0),
    "*": (_product, 1),
    "max": (lambda numbers: max(numbers, default=None), None),
    "and": (all, True),
    "or": (any, False),
    "|": (lambda masks: reduce(or_, masks, 0), 0),
    "&": (lambda masks: reduce(and_, masks, -1), -1),
}


def join(op: str, values: Iterable[Value]) -> Value:
    """Apply an associative operation to any number of values."""
    flat = [x for v in values for x in (v.args if isinstance(v, Node) and v.op == op else (v,))]
    fold, neutral = _FOLDS[op]
    constant, nodes = (
        fold([x for x in flat if not isinstance(x, Node)]),
        [x for x in flat if isinstance(x, Node)],
    )
    if not nodes or (op in ("*", "&", "and") and not constant) or (op == "or" and constant):
        return constant
    args = nodes if constant == neutral else [constant, *nodes]
    return args[0] if len(args) == 1 else Node(op, *args)


def make(op: str, *args: Value) -> Value:
    """Apply any operation, at once if the arguments allow it."""
    if op in _FOLDS:
        return join(op, args)
    if op == "if" and not isinstance(args[0], Node):
        return args[1] if args[0] else args[2]
    if op == "f" or any(isinstance(arg, Node) for arg in args):
        return Node(op, *args)
    if op == "without":
        return args[0] & ~args[1]
    return args[0].bit_count() if op == "len" else args[0] >= 0 if op == ">=" else args[0] > 0


def minus(number: Value) -> Value:
    """The negative of a number."""
    return make("*", -1, number)


def negation(truth: Value) -> Value:
    """The opposite of a truth."""
    if not isinstance(truth, Node):
        return not truth
    if truth.op in ("and", "or"):
        return join("or" if truth.op == "and" else "and", map(negation, truth.args))
    return make(">" if truth.op == ">=" else ">=", minus(truth.args[0]))


def substitute(value: Value, choice: Mapping[str, int], f: Any = None) -> Value:
    """Put sets for the variables and, if ``f`` (a callable on bitmasks) is given, numbers for its values."""
    if not isinstance(value, Node):
        return value
    if value.op == "variable":
        return choice[value.args[0]]
    args = [substitute(arg, choice, f) for arg in value.args]
    return f(args[0]) if value.op == "f" and f else make(value.op, *args)


def sets_in(value: Value) -> Iterator[Value]:
    """The arguments of f."""
    if isinstance(value, Node) and value.degree:
        for arg in value.args:
            yield from (arg,) if value.op == "f" else sets_in(arg)


def summands(number: Value, factor: Exact = 1) -> Iterator[tuple[Exact, Node | None]]:
    """A number as a sum of multiples of nodes that are neither sums nor multiples; None stands for 1."""
    if not isinstance(number, Node):
        yield factor * number, None
    elif number.op == "+":
        for arg in number.args:
            yield from summands(arg, factor)
    elif number.op == "*" and not isinstance(number.args[0], Node):
        yield from summands(join("*", number.args[1:]), factor * number.args[0])
    else:
        yield factor, number
