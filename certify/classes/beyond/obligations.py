"""SMT-LIB scripts that ask for a violation of a condition, and the sets that their models stand for.

Items that the term cannot tell apart form a block, and a set is its count in each. A block of one item is a
Boolean, so a term with no symmetry gets one Boolean an item.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate, pairwise

from certify.classes.beyond.encoding import NONLINEAR, Encoder, Point
from certify.classes.beyond.patterns import PATTERNS, sufficient_classes
from certify.core.errors import Undecided
from certify.core.numbers import Exact
from certify.core.sets import members
from certify.core.terms import Apply, Linear, Symbol, Term
from certify.core.terms.blocks import Block, blocks_of
from certify.core.terms.formulas import Template
from certify.engines import smt
from certify.verifier.conditions import Condition, Place, SelfBounding
from certify.verifier.definitions import conditions_of
from certify.verifier.shapes import require

MOST_BLOCKS = 2000
_MOST_BLOCKS_FLIPPED = 64
Model = Mapping[str, Exact]


def _mask(run: range) -> int:
    return (1 << len(run)) - 1 << run.start


@dataclass(frozen=True)
class Subject:
    """A term on ``n`` items or, if ``open_ended``, on n or more; for all parameters that meet ``assumed``."""

    term: Term
    n: int
    open_ended: bool = False
    parameters: tuple[str, ...] = ()
    assumed: tuple[Term, ...] = ()
    notes: tuple[str, ...] = field(default=(), compare=False)

    @staticmethod
    def of(template: Template) -> "Subject":
        """All the functions of a formula."""
        notes = (f"formula: {template.text}", *(f"assume: {text}" for text in template.assumptions))
        parameters, assumed = tuple(template.parameters), tuple(template.conditions)
        return Subject(template.term, template.least, template.n is None, parameters, assumed, notes)

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks of the first n items."""
        if (blocks := blocks_of(self.term, self.n, MOST_BLOCKS)) is None:
            raise Undecided(f"the solver takes at most {MOST_BLOCKS:,} kinds of item")
        return blocks

    def sufficient_classes(self, name: str, a: Exact) -> list[str]:
        """The classes through which the solver may show this one."""
        return sufficient_classes(name, a, len(self.blocks) + self.open_ended <= 1)

    def member(self, model: Model) -> tuple[int, dict[str, Exact]]:
        """The n and the parameters of a model."""
        return int(model.get("n", self.n)), {name: model[f"p{k}"] for k, name in enumerate(self.parameters)}

    def _all_blocks(self, model: Model) -> list[Block]:
        return self.blocks + [[range(self.n, self.member(model)[0])]] * self.open_ended

    def sets(self, model: Model, parts: str) -> list[int]:
        """The parts of a model, as bitmasks."""
        masks = [0] * len(parts)
        for b, block in enumerate(self._all_blocks(model)):
            ends = [0, *accumulate(int(model[f"part{k}_{b}"]) for k in range(len(parts)))]
            passed = 0
            for run in block:
                for k, (start, stop) in enumerate(pairwise(ends)):
                    masks[k] |= _mask(run[max(start - passed, 0) : max(stop - passed, 0)])
                passed += len(run)
        return masks

    def place(self, model: Model, condition: Condition) -> Place:
        """Where a model says that the condition is violated."""
        pattern = PATTERNS[condition.name]
        if not isinstance(condition, SelfBounding):
            return pattern.at(self.sets(model, pattern.parts))
        (x,) = self.sets(model, "S")
        masks = [sum(map(_mask, block)) for block in self._all_blocks(model)]
        dropped, added = (
            sum(m for b, m in enumerate(masks) if model[f"{way}{b}"]) for way in ("drop", "add")
        )
        return x, dropped & x | added & ~x


def _whole_parameters(assumed: Iterable[Term]) -> Iterator[str]:
    """The parameters k of which ``k == k // 1`` is assumed."""
    for assumption in assumed:
        match assumption:
            case Apply(
                op="equal", parts=(Symbol(name=name), Apply(op="floor", parts=(Symbol(name=same),)))
            ) if name == same:
                yield name


def _is_whole(term: Term, symbols: set[str]) -> bool:
    """Whether a term has whole values by its form alone, given that these symbols have."""
    match term:
        case Linear():
            return term.is_whole
        case Symbol():
            return term.name in symbols
        case Apply(op="sum" | "product" | "min" | "max" | "if"):
            return all(_is_whole(part, symbols) for part in term.parts)
    return isinstance(term, Apply) and term.op in ("floor", "less", "equal")


class Query:
    """A script about one member of the subject, and some disjoint sets of its items."""

    def __init__(self, subject: Subject, question: str) -> None:
        self.subject = subject
        self.script = script = smt.Script("QF_LIRA", question, *subject.notes)
        symbols = {name: script.real(f"p{k}") for k, name in enumerate(subject.parameters)}
        for name, symbol in symbols.items():
            script.comment(f"{symbol} is {name}")
        if subject.open_ended:
            script.require(smt.ge(script.integer("n"), smt.integer(subject.n)))
            symbols["n"] = smt.to_real("n")
        self.encoder = Encoder(script, symbols)
        for assumption in subject.assumed:
            script.require(smt.negate(smt.eq(self.encoder.value(assumption, Point([], [])), 0)))
        script.require(*map(smt.negate, self.encoder.undefined))
        self.encoder.undefined.clear()

    def choose(self, parts: str) -> None:
        """Declare the parts: ``part{k}_{b}`` is how many items part k has from block b."""
        subject, script = self.subject, self.script
        self.leaders = [block[0].start for block in subject.blocks] + [subject.n] * subject.open_ended
        self.sizes = [smt.integer(sum(map(len, block))) for block in subject.blocks]
        self.sizes += [smt.subtract("n", smt.integer(subject.n))] * subject.open_ended
        self.parts: list[list[str]] = [[] for _ in parts]
        for b, size in enumerate(self.sizes):
            ranges = subject.blocks[b] if b < len(subject.blocks) else None
            runs = ", ".join(f"{r.start + 1}..{r.stop}" for r in ranges) if ranges else f"{subject.n + 1}..n"
            script.comment(f"block {b} is the items {runs}")
            for k, kind in enumerate(parts):
                if kind == "i" or size == "1":
                    self.parts[k].append(smt.ite(script.boolean(f"part{k}_{b}"), "1", "0"))
                else:
                    self.parts[k].append(script.integer(f"part{k}_{b}"))
                    script.require(smt.ge(self.parts[k][b], "0"))
            script.require(
                (smt.eq if "R" in parts else smt.le)(smt.add((p[b] for p in self.parts), "Int"), size)
            )
        script.require(
            *(
                smt.eq(smt.add(p, "Int"), "1")
                for p, kind in zip(self.parts, parts, strict=True)
                if kind == "i"
            )
        )

    def value(self, counts: list[str]) -> str:
        """f at the set with these counts."""
        return self.encoder.value(self.subject.term, Point(self.leaders, counts))

    def _union(self, union: int) -> str:
        chosen = [self.parts[k] for k in members(union)]
        counts = [smt.add((part[b] for part in chosen), "Int") for b in range(len(self.sizes))]
        return self.value([self.encoder.named(count, "Int") for count in counts])

    def _too_many_drops(self, a: Exact) -> str:
        (x,), script = self.parts, self.script
        if len(x) > _MOST_BLOCKS_FLIPPED:
            raise Undecided(
                f"for self-bounding the solver takes at most {_MOST_BLOCKS_FLIPPED} kinds of item"
            )
        here, drops = self.value(x), []
        for b, size in enumerate(self.sizes):
            for name, sign, how_many in (("drop", "-", x[b]), ("add", "+", smt.subtract(size, x[b]))):
                drop = smt.subtract(here, self.value([*x[:b], smt.apply(sign, x[b], "1"), *x[b + 1 :]]))
                if size != "1":
                    script.logic, drop = NONLINEAR, smt.multiply([smt.to_real(how_many), drop])
                drops.append(
                    smt.ite(smt.all_of([script.boolean(f"{name}{b}"), smt.ge(how_many, "1")]), drop, 0)
                )
        return smt.lt(smt.scale(a, here), smt.add(drops))

    def violated(self, condition: Condition) -> str:
        """That the condition is violated at the parts."""
        if isinstance(condition, SelfBounding):
            return self._too_many_drops(condition.a)
        f = cache(self._union)
        if condition.name in ("at-most-size", "whole"):
            size = smt.to_real(smt.add(self.parts[0], "Int"))
            if condition.name == "at-most-size":
                return smt.gt(f(1), size)
            if _is_whole(self.subject.term, {"n", "size", *_whole_parameters(self.subject.assumed)}):
                # Solvers search for ever among the unbounded whole numbers, so this is settled here.
                return smt.FALSE
            below = smt.to_real(self.script.integer("below"))
            return smt.all_of(
                [smt.apply("<", 0, f(1), size), smt.apply("<", below, f(1), smt.add([below, 1]))]
            )
        return smt.any_of(
            smt.all_of(
                smt.lt(smt.linear([(f(union), c) for union, c in way.terms.items()], way.constant), 0)
                for way in requirement
            )
            for requirement in PATTERNS[condition.name].requirements(condition)
        )


def violation_script(subject: Subject, condition: Condition) -> smt.Script:
    """Satisfiable if the condition is violated somewhere, provided that nothing divides by zero."""
    query = Query(subject, f"Is the {condition.name} condition violated?")
    query.choose(PATTERNS[condition.name].parts)
    query.script.require(query.violated(condition))
    return query.script


def division_script(subject: Subject) -> smt.Script | None:
    """Satisfiable if the term divides by zero on some set; None if it does not divide."""
    query = Query(subject, "Does the function divide by zero?")
    query.choose("S")
    query.value(query.parts[0])
    query.script.require(smt.any_of(query.encoder.undefined))
    return query.script if query.encoder.undefined else None


def obligations_for(subject: Subject, name: str, through: str, a: Exact) -> list[str]:
    """The scripts that are all unsatisfiable only if the subject is in ``through``, and so in ``name``."""
    require(
        through in subject.sufficient_classes(name, a), f"the solver cannot show {name} through {through}"
    )
    scripts = [division_script(subject), *(violation_script(subject, c) for c in conditions_of(through, a))]
    return [str(script) for script in scripts if script is not None]
