"""A term's value as SMT-LIB, at a set that is known only by how many items of each block it has."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.terms import IN, Apply, Gates, Linear, Lookup, Minor, Symbol, Term, constant_value
from certify.engines import smt

_LARGEST_EXPONENT = 64
_MOST_ENTRIES = 5000
NONLINEAR = "QF_NIRA"


class Point(NamedTuple):
    """A set: ``counts[k]``, an Int term, is how many items it has from the block of ``leaders[k]``."""

    leaders: Sequence[int]
    counts: Sequence[str]

    def among(self, start: int, stop: int) -> Sequence[str]:
        """The counts of the blocks whose leaders are in this range."""
        return self.counts[bisect_left(self.leaders, start) : bisect_left(self.leaders, stop)]

    def size(self) -> str:
        """The number of items, as an Int."""
        return smt.add(self.counts, "Int")


def _indicator(condition: str) -> str:
    return smt.ite(condition, 1, 0)


class Encoder:
    """Writes terms into a script. ``undefined`` collects the conditions under which one divides by zero."""

    def __init__(self, script: smt.Script, symbols: Mapping[str, str]) -> None:
        self.script, self.symbols = script, symbols
        self.undefined: list[str] = []
        self._numbers = count(1)

    def named(self, text: str, sort: str = "Real") -> str:
        """A name for a text, so that it is written once."""
        return self.script.define(f"t{next(self._numbers)}", text, sort)

    def value(self, term: Term, point: Point, reached: str = smt.TRUE) -> str:
        """The term's value, as a Real. ``reached`` is the condition under which it is evaluated at all."""
        if (number := constant_value(term)) is not None:
            return smt.real(number)
        checkpoint("writing the obligation")
        if isinstance(term, Symbol):
            return smt.to_real(point.size()) if term.name == "size" else self.symbols[term.name]
        if isinstance(term, Linear):
            loads = [(smt.to_real(smt.add(point.among(a, b), "Int")), w) for a, b, w in term.runs]
            return self.named(smt.linear(loads, term.constant))
        if isinstance(term, Gates):
            return self.named(self._gates(term, point))
        if isinstance(term, Minor):
            counts = {IN: "1", **dict(zip(point.leaders, point.counts, strict=True))}
            leaders = [k for k, item in enumerate(term.reads) if item in counts]
            return self.value(
                term.parts[0], Point(leaders, [counts[term.reads[k]] for k in leaders]), reached
            )
        if isinstance(term, Lookup) and len(term.entries) <= _MOST_ENTRIES:
            index = self.value(term.parts[0], point, reached)
            found = self.named(smt.any_of(smt.eq(index, key) for key in term.entries), "Bool")
            entry = smt.add(smt.ite(smt.eq(index, key), value, 0) for key, value in term.entries.items())
            default = self.value(term.parts[1], point, smt.all_of([reached, smt.negate(found)]))
            return self.named(smt.ite(found, entry, default))
        if isinstance(term, Apply):
            return self.named(self._operation(term, point, reached))
        raise Undecided("the solver takes no matchings, ranks of vectors, convolutions or long lookups")

    def _gates(self, term: Gates, point: Point) -> str:
        values = []
        for items, weight in zip(term.sets, term.weights, strict=True):
            hits = smt.add((own for item in items for own in point.among(item, item + 1)), "Int")
            length = smt.integer(len(items))
            on = {
                "any": smt.ge(hits, "1"),
                "odd": smt.eq(hits if len(items) <= 2 else smt.apply("mod", hits, "2"), "1"),
            }.get(term.kind, smt.ge(hits, length))
            if term.kind == "exactly":
                on = smt.all_of([on, smt.eq(point.size(), length)])
            values.append(smt.ite(on, weight, 0))
        return smt.maximum([0, *values]) if term.kind == "best" else smt.add(values)

    def _product(self, parts: Sequence[Term], values: Sequence[str], point: Point) -> str:
        """A factor that depends on one item has two values, so multiplying by it stays linear."""
        pairs = list(zip(parts, values, strict=True))
        simple = [p for p in parts if isinstance(p, Linear) and sum(b - a for a, b, _ in p.runs) <= 1]
        others = [value for part, value in pairs if part not in simple]
        if len(others) > 1:
            self.script.logic = NONLINEAR
        product = smt.multiply(others)
        for part in simple:
            rest = self.named(product)
            product = smt.multiply([part.constant, rest])
            for start, stop, weight in part.runs:
                taken = smt.ge(smt.add(point.among(start, stop), "Int"), "1")
                product = smt.ite(taken, smt.multiply([part.constant + weight, rest]), product)
        return product

    def _quotient(self, top: str, bottom: str, reached: str) -> str:
        # SMT-LIB lets x / 0 be any value. An obligation of its own shows that this never matters.
        self.script.logic = NONLINEAR
        self.undefined.append(smt.all_of([reached, smt.eq(bottom, 0)]))
        return smt.apply("/", top, bottom)

    def _operation(self, term: Apply, point: Point, reached: str) -> str:
        if term.op == "if":
            skipped = self.named(smt.eq(self.value(term.parts[0], point, reached), 0), "Bool")
            then = self.value(term.parts[1], point, smt.all_of([reached, smt.negate(skipped)]))
            return smt.ite(skipped, self.value(term.parts[2], point, smt.all_of([reached, skipped])), then)
        values = [self.value(part, point, reached) for part in term.parts]
        if term.op == "power":
            times = constant_value(term.parts[1])
            if times is None or times.denominator != 1 or abs(times.numerator) > _LARGEST_EXPONENT:
                raise Undecided(f"the solver takes only fixed whole exponents up to {_LARGEST_EXPONENT}")
            repeats = abs(times.numerator)
            power = self._product(term.parts[:1] * repeats, values[:1] * repeats, point)
            return power if times >= 0 else self._quotient(smt.real(1), self.named(power), reached)
        if term.op == "product":
            return self._product(term.parts, values, point)
        if term.op == "divide":
            return self._quotient(values[0], values[1], reached)
        if term.op == "floor":
            return smt.to_real(smt.apply("to_int", values[0]))
        if term.op in ("less", "equal"):
            return _indicator((smt.lt if term.op == "less" else smt.eq)(*values))
        if term.op == "sum":
            return smt.add(values)
        return {"min": smt.minimum, "max": smt.maximum}[term.op](values)
