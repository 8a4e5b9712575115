"""The terms of arithmetic: linear functions, parameters, operations and lookups."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.numbers import Exact, json_number, show_number, simplest
from certify.core.terms import vectors
from certify.core.terms.base import Cube, Live, Run, Sets, Term, count_of, ratio, reach_of
from certify.core.terms.vectors import MAX_BITS, Vector, require_bits, type_for
from certify.core.text import no_such, quoted
from certify.core.values import Cells

_LONG_RUN = 32


class Linear(Term):
    """A constant plus a weight for each item in the set. ``runs`` are (start, stop, weight), in order."""

    def __init__(self, runs: Iterable[tuple[int, int, Exact]] = (), constant: Exact = 0) -> None:
        self.runs, self.constant = tuple(runs), constant
        if any(a >= b for a, b, _ in self.runs) or any(r[1] > s[0] for r, s in pairwise(self.runs)):
            raise InputError("the items of a linear term must be in increasing order, each given once")
        numbers = Vector.of([constant, *(weight for _, _, weight in self.runs)])
        self._denominator = numbers.denominator
        self._constant, *weights = (int(cell) for cell in numbers.cells.tolist())
        self._runs = [(a, b, weight) for (a, b, _), weight in zip(self.runs, weights, strict=True)]
        self._low = self._constant + sum((b - a) * w for a, b, w in self._runs if w < 0)
        self._high = self._constant + sum((b - a) * w for a, b, w in self._runs if w > 0)
        self._bound = max(self._high, -self._low, numbers.bound)
        reach = reach_of([self.runs[0][0], self.runs[-1][1] - 1]) if self.runs else 0
        super().__init__(
            reach=reach, size=len(self.runs), bits=math.log2(max(self._bound, self._denominator))
        )

    @property
    def bounds(self) -> tuple[Exact, Exact]:
        """The least and the greatest value."""
        return ratio(self._low, self._denominator), ratio(self._high, self._denominator)

    @property
    def is_whole(self) -> bool:
        """Whether every value is a whole number."""
        return self._denominator == 1

    def _numerator(self, row: bytes) -> int:
        return self._constant + sum(w * row.count(1, a, b) for a, b, w in self._runs)

    def at(self, row: bytes) -> Exact:
        return ratio(self._numerator(row), self._denominator)

    def on(self, sets: Sets, live: Live = None) -> Vector:
        if not self.runs:
            cells = np.array([self._constant], type_for(self._bound, 1))
        else:
            cells = self._on_cube(sets) if isinstance(sets, Cube) else self._on_rows(sets)
        return Vector(cells, self._denominator, self._low, self._high)

    def _on_cube(self, cube: Cube) -> Cells:
        cells = np.empty(count_of(cube), type_for(self._bound, count_of(cube)))
        cells[0] = self._numerator(cube.base)
        weights = {item: w for a, b, w in self._runs if b - a < _LONG_RUN for item in range(a, b)}
        weights |= {i: w for a, b, w in self._runs if b - a >= _LONG_RUN for i in cube.free if a <= i < b}
        for k, item in enumerate(cube.free):
            np.add(cells[: 1 << k], np.array(weights.get(item, 0), cells.dtype), out=cells[1 << k : 2 << k])
        return cells

    @cached_property
    def _short_runs(self) -> tuple[Cells, list[int]]:
        pairs = [(item, w) for a, b, w in self._runs if b - a < _LONG_RUN for item in range(a, b)]
        return np.array([item for item, _ in pairs], np.intp), [w for _, w in pairs]

    def _on_rows(self, rows: Cells) -> Cells:
        dtype = type_for(max(self._bound, self._high - self._low), len(rows))
        items, weights = self._short_runs
        cells = vectors.weighted(rows[:, items], np.array(weights, dtype))
        for a, b, weight in self._runs:
            if b - a >= _LONG_RUN and weight:
                cells += np.count_nonzero(rows[:, a:b], axis=1).astype(dtype) * weight
        return cells + self._constant

    def groupings(self) -> Iterator[Sequence[Run]]:
        yield self._runs

    def document(self) -> dict[str, Any]:
        runs = [[b, json_number(w)] if b - a == 1 else [a + 1, b, json_number(w)] for a, b, w in self.runs]
        return {"op": "linear", "constant": json_number(self.constant), "weights": runs}


def constant_value(term: Term) -> Exact | None:
    """The number that a term is, if it is a bare number."""
    return term.constant if isinstance(term, Linear) and not term.runs else None


class Symbol(Term):
    """A name with no value yet, in a formula about many functions at once. No function holds one."""

    def __init__(self, name: str) -> None:
        super().__init__(bits=1)
        self.name = name

    def _unbound(self) -> InputError:
        return InputError(f"{quoted(self.name)} has no value")

    def at(self, row: bytes) -> Exact:
        raise self._unbound()

    def on(self, sets: Sets, live: Live = None) -> Vector:
        raise self._unbound()

    def document(self) -> dict[str, Any]:
        raise self._unbound()


def _length(value: Exact) -> float:
    return math.log2(max(abs(value.numerator), value.denominator))


def _quotient(a: Exact, b: Exact) -> Exact:
    if b == 0:
        raise InputError("the expression divides by zero; guard the division, as in 1/size if size else 0")
    return simplest(Fraction(a) / b)


def _power(base: Exact, exponent: Exact) -> Exact:
    if exponent.denominator != 1:
        raise InputError(f"an exponent must be a whole number, not {show_number(exponent)}")
    times = abs(exponent.numerator)
    require_bits(_length(base) * min(times, 2 * MAX_BITS))
    result: Exact = base ** (times if _length(base) else min(times, 2 + times % 2))
    return _quotient(1, result) if exponent < 0 else result


_ONE = Vector.of([1])
# Each operation on two numbers and on two vectors. The first four take any number of parts.
_OPERATIONS: dict[str, tuple[Callable[[Any, Any], Exact], Callable[[Vector, Vector], Vector] | None]] = {
    "sum": (operator.add, vectors.add),
    "product": (operator.mul, vectors.multiply),
    "min": (min, vectors.minimum),
    "max": (max, vectors.maximum),
    "less": (lambda a, b: int(a < b), vectors.less),
    "equal": (lambda a, b: int(a == b), vectors.equal),
    "divide": (_quotient, None),
    "power": (_power, None),
}
_PART_COUNTS = {"less": 2, "equal": 2, "divide": 2, "power": 2, "floor": 1, "if": 3}
OPERATIONS = (*_OPERATIONS, "floor", "if")


def _narrowed(live: Live, condition: Cells, sets: Sets) -> Cells:
    return np.broadcast_to(condition if live is None else live & condition, count_of(sets))


class Apply(Term):
    """One of ``OPERATIONS`` on other terms. "if" evaluates only the branch that it takes."""

    def __init__(self, op: str, parts: Sequence[Term]) -> None:
        if op not in OPERATIONS:
            raise InputError(no_such("operation", op, OPERATIONS))
        if not parts or len(parts) != _PART_COUNTS.get(op, len(parts)):
            raise InputError(f'"{op}" takes {_PART_COUNTS.get(op, "one or more")} terms, not {len(parts)}')
        self.op = op
        bits = [part.bits for part in parts]
        if op == "power":
            estimate = bits[0] * 2 ** min(bits[1], 64)
        elif op in ("product", "divide"):
            estimate = sum(bits)
        else:
            estimate = 0 if op in ("less", "equal") else max(bits) + (op == "sum") * math.log2(len(bits))
        super().__init__(parts, bits=estimate)

    def at(self, row: bytes) -> Exact:
        if self.op == "if":
            return self.parts[1 if self.parts[0].at(row) else 2].at(row)
        value = self.parts[0].at(row)
        for part in self.parts[1:]:
            value = _OPERATIONS[self.op][0](value, part.at(row))
            require_bits(_length(value))
        return math.floor(value) if self.op == "floor" else simplest(value)

    def on(self, sets: Sets, live: Live = None) -> Vector:
        checkpoint("evaluating the term")
        values = (part.on(sets, live) for part in self.parts)
        if self.op == "floor":
            return vectors.floor(next(values))
        if self.op == "if":
            taken = next(values).cells != 0
            then = self.parts[1].on(sets, _narrowed(live, taken, sets))
            return vectors.choose(taken, then, self.parts[2].on(sets, _narrowed(live, ~taken, sets)))
        on_numbers, on_vectors = _OPERATIONS[self.op]
        if on_vectors:
            return reduce(on_vectors, values)
        a, b = values
        if self.op == "power" and (times := constant_value(self.parts[1])) in (1, 2, 3, 4):
            return reduce(vectors.multiply, [a] * int(times or 0))
        if live is not None:
            a, b = vectors.choose(live, a, _ONE), vectors.choose(live, b, _ONE)
        return vectors.by_distinct_pairs(on_numbers, a, b, self.bits)

    def document(self) -> dict[str, Any]:
        return {"op": self.op, "of": [part.document() for part in self.parts]}


class Lookup(Term):
    """``entries[index]`` where the index is one of the keys, and ``default`` elsewhere."""

    def __init__(self, index: Term, entries: Mapping[Exact, Exact], default: Term) -> None:
        if not entries:
            raise InputError("a lookup needs at least one entry")
        self.entries = dict(sorted(entries.items()))
        self._keys, self._values = Vector.of(list(self.entries)), Vector.of(list(self.entries.values()))
        bits = max(math.log2(max(self._values.bound, self._values.denominator)), default.bits)
        super().__init__([index, default], size=len(entries), bits=bits)

    def at(self, row: bytes) -> Exact:
        value = self.entries.get(self.parts[0].at(row))
        return self.parts[1].at(row) if value is None else value

    def on(self, sets: Sets, live: Live = None) -> Vector:
        index, keys = vectors.aligned(self.parts[0].on(sets, live), self._keys)
        if keys.low == 0 <= index.low and index.high <= keys.high == len(keys.cells) - 1:
            return self._values._replace(cells=self._values.cells.take(index.cells))
        places = np.searchsorted(keys.cells[:-1], index.cells)
        found = keys.cells[places] == index.cells
        values = self._values._replace(cells=self._values.cells[places])
        return vectors.choose(found, values, self.parts[1].on(sets, _narrowed(live, ~found, sets)))

    def document(self) -> dict[str, Any]:
        return {
            "op": "lookup",
            "of": [part.document() for part in self.parts],
            "keys": list(map(json_number, self.entries)),
            "values": list(map(json_number, self.entries.values())),
        }
