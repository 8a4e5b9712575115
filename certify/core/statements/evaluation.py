"""A statement on one function, for many choices of its sets at once, in exact integers."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.statements.nodes import Node, Value, degree
from certify.core.statements.reading import Choice, Statement
from certify.core.values import Cells, Values, integer_type

MOST_CHOICE_BITS = 36
_PIECE_BITS = 16


class Numbers(NamedTuple):
    """The numbers ``cells / unit``. No cell is past ±``bound``; a single cell stands for all."""

    cells: Cells
    unit: int
    bound: int

    def widened(self, bound: int) -> Cells:
        """The cells, in a type that holds ±bound too."""
        return self.cells.astype(integer_type(max(bound, self.bound)), copy=False)


def constant(number: Exact) -> Numbers:
    """The same number for every choice."""
    bound = max(abs(number.numerator), 1)
    return Numbers(np.array([number.numerator], integer_type(bound)), number.denominator, bound)


def aligned(parts: Sequence[Numbers]) -> tuple[list[Cells], int, int]:
    """Cells over one unit, in a type that holds the sum of all; that unit; and the bound of that sum."""
    unit = math.lcm(*(part.unit for part in parts))
    bound = sum(part.bound * (unit // part.unit) for part in parts)
    cells = [p.widened(bound) if p.unit == unit else p.widened(bound) * (unit // p.unit) for p in parts]
    return cells, unit, bound


def combined(operation: Any, parts: Sequence[Numbers]) -> Numbers:
    """The sum, maximum or minimum."""
    cells, unit, bound = aligned(parts)
    return Numbers(reduce(operation, cells), unit, bound)


def product(parts: Sequence[Numbers]) -> Numbers:
    """The product."""
    bound = math.prod(part.bound for part in parts)
    return Numbers(
        reduce(np.multiply, (p.widened(bound) for p in parts)), math.prod(p.unit for p in parts), bound
    )


def selected(test: Cells, then: Numbers, otherwise: Numbers) -> Numbers:
    """One or the other, for each choice."""
    cells, unit, bound = aligned([then, otherwise])
    return Numbers(np.where(test, *cells), unit, bound)


class Choices:
    """Some choices of sets: an array of bitmasks for each variable. The arrays broadcast to ``shape``."""

    def __init__(self, function: SetFunction, sets: dict[str, Cells]) -> None:
        self.function, self.sets = function, sets
        self.shape = np.broadcast_shapes((1,), *(masks.shape for masks in sets.values()))
        self._type = np.int64 if function.n < 63 else object

    @staticmethod
    def one(function: SetFunction, choice: Choice) -> "Choices":
        """A single choice."""
        dtype = np.int64 if function.n < 63 else object
        return Choices(function, {name: np.array([mask], dtype) for name, mask in choice.items()})

    def at(self, index: int) -> Choice:
        """One of the choices."""
        return {name: int(np.broadcast_to(x, self.shape).flat[index]) for name, x in self.sets.items()}

    def where(self, wanted: Cells) -> "Choices":
        """The choices at which ``wanted`` is true; it must be somewhere."""
        kept = np.broadcast_to(wanted, self.shape)
        sets = {name: np.broadcast_to(x, self.shape)[kept] for name, x in self.sets.items()}
        return Choices(self.function, sets)

    def masks(self, value: Value) -> Cells:
        """The value of a set."""
        if not isinstance(value, Node):
            return np.array([value], self._type)
        if value.op == "variable":
            return self.sets[value.args[0]]
        if value.op == "if":
            return np.where(self.truths(value.args[0]), *map(self.masks, value.args[1:]))
        parts = map(self.masks, value.args)
        if value.op == "without":
            return reduce(lambda a, b: a & ~b, parts)
        return reduce(np.bitwise_or if value.op == "|" else np.bitwise_and, parts)

    def _values(self, masks: Cells) -> Numbers:
        if self.function.tabulated:
            table = self.function.table().integral()
            return Numbers(table.cells.take(masks), table.denominator, max(table.magnitude, 1))
        checkpoint("evaluating the statement")
        values = Values.from_exact([self.function.at(mask) for mask in masks.tolist()])
        return Numbers(values.cells, values.denominator, max(values.magnitude, 1))

    def numbers(self, value: Value) -> Numbers:
        """The value of a number."""
        if not isinstance(value, Node):
            return constant(value)
        if value.op == "f":
            return self._values(self.masks(value.args[0]))
        if value.op == "len":
            masks = self.masks(value.args[0])
            sizes = (
                np.array([m.bit_count() for m in masks]) if masks.dtype.hasobject else np.bitwise_count(masks)
            )
            return Numbers(sizes, 1, self.function.n + 1)
        if value.op == "if":
            return selected(self.truths(value.args[0]), *map(self.numbers, value.args[1:]))
        parts = list(map(self.numbers, value.args))
        return (
            product(parts) if value.op == "*" else combined(np.add if value.op == "+" else np.maximum, parts)
        )

    def truths(self, value: Value, tolerance: Exact = 0) -> Cells:
        """The value of a truth. With a tolerance, False means false for every function that near."""
        if not isinstance(value, Node):
            return np.array([value])
        if value.op in ("and", "or"):
            parts = (self.truths(arg, tolerance) for arg in value.args)
            return reduce(np.logical_and if value.op == "and" else np.logical_or, parts)
        slack = self.numbers(value.args[0])
        if tolerance and value.degree:
            slack = combined(np.add, [slack, self.reach(value.args[0], tolerance)])
        return slack.cells >= 0 if value.op == ">=" else slack.cells > 0

    def reach(self, value: Value, tolerance: Exact) -> Numbers:
        """A bound on how far a number moves when each value of f moves by the tolerance; tight if linear."""
        terms, others = [], []
        for factor, node in self._summands(value, constant(1)):
            if node.op == "f":
                terms.append((factor, self.masks(node.args[0])))
                continue
            reaches = [self.reach(arg, tolerance) for arg in node.args]
            if node.op == "max":
                own = combined(np.maximum, reaches)
            else:
                sizes = [_absolute(self.numbers(arg)) for arg in node.args]
                widest = product([combined(np.add, pair) for pair in zip(sizes, reaches, strict=True)])
                own = combined(np.add, [widest, product([constant(-1), *sizes])])
            others.append(product([_absolute(factor), own]))
        return combined(np.add, [product([constant(tolerance), _total_weight(terms)]), *others])

    def _summands(self, value: Value, factor: Numbers) -> Iterator[tuple[Numbers, Node]]:
        """What depends on f, as multiples of values, of maxima and of products that are not linear."""
        if not degree(value):
            return
        if value.op == "+":
            for arg in value.args:
                yield from self._summands(arg, factor)
        elif value.op == "if":
            test = self.truths(value.args[0])
            yield from self._summands(value.args[1], selected(test, factor, constant(0)))
            yield from self._summands(value.args[2], selected(test, constant(0), factor))
        elif value.op == "*" and len(varying := [arg for arg in value.args if degree(arg)]) == 1:
            fixed = [self.numbers(arg) for arg in value.args if not degree(arg)]
            yield from self._summands(varying[0], product([factor, *fixed]))
        else:
            yield factor, value


def _absolute(numbers: Numbers) -> Numbers:
    return numbers._replace(cells=np.abs(numbers.widened(1)))


def _total_weight(terms: list[tuple[Numbers, Cells]]) -> Numbers:
    """Σ|coefficient| over the sets, once the coefficients of equal sets are added up."""
    if not terms:
        return constant(0)
    factors, unit, bound = aligned([factor for factor, _ in terms])
    arrays = np.broadcast_arrays(*factors, *(masks for _, masks in terms))
    weights, sets = np.array(arrays[: len(terms)]), np.array(arrays[len(terms) :])
    order = np.argsort(sets, axis=0)
    weights, sets = np.take_along_axis(weights, order, 0), np.take_along_axis(sets, order, 0)
    total, run = np.zeros_like(weights[0]), weights[0]
    for k in range(1, len(terms)):
        same = sets[k] == sets[k - 1]
        total, run = total + np.where(same, 0, np.abs(run)), np.where(same, run, 0) + weights[k]
    return Numbers(total + np.abs(run), unit, bound)


def all_choices(statement: Statement, function: SetFunction) -> Iterator[Choices]:
    """Every choice of sets for the variables, in pieces that fit the cache."""
    n, total = function.n, function.n * len(statement.variables)
    if total > MOST_CHOICE_BITS:
        raise TooLarge(
            f"the statement has 2^{total} choices of sets on {n} items, and the limit is 2^{MOST_CHOICE_BITS}"
        )
    if statement.variables:
        function.table()
    size = statement.truth.size if isinstance(statement.truth, Node) else 1
    piece = min(total, _PIECE_BITS, max(23 - size.bit_length(), 0))
    # Each variable that varies has an axis of its own, so that f(A) is looked up once for all B.
    full, widths = (1 << n) - 1, (min(max(piece - k * n, 0), n) for k in range(len(statement.variables)))
    varying = [np.arange(1 << bits).reshape(-1, *[1] * (k if bits else 0)) for k, bits in enumerate(widths)]
    for start in range(0, 1 << total, 1 << piece):
        checkpoint("trying each choice of sets", start / (1 << total))
        yield Choices(
            function, {x: varying[k] | start >> k * n & full for k, x in enumerate(statement.variables)}
        )
