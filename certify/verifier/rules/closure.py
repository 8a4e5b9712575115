"""The rule that shows membership from how a term is built, at any n. docs/certificates/terms.md lists it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from certify.core.budget import checkpoint
from certify.core.errors import Rejected
from certify.core.numbers import Exact
from certify.core.terms import (
    IN,
    Apply,
    Convolution,
    Gates,
    Linear,
    Matching,
    Minor,
    Rank,
    Term,
    TermSource,
    constant_value,
)
from certify.core.verdict import Status
from certify.verifier.membership import Question, Rule
from certify.verifier.rules import closure_leaves as leaves
from certify.verifier.rules.closure_leaves import SUMMABLE, Facts, facts_if, saturated
from certify.verifier.shapes import require

_NOTHING: Facts = frozenset()
_MODULAR = {"submodular", "supermodular"}
_OPPOSITES = {
    "submodular": "supermodular",
    "supermodular": "submodular",
    "monotone": "antitone",
    "antitone": "monotone",
}
_ANY_OFFSET = {"monotone", "submodular", "supermodular", "gross-substitutes", "lien-yan"}
_KEPT_BY_CONTRACTION = {*_OPPOSITES, "gross-substitutes", "coverage", "matroid-rank", "unit-demand"}
_KEPT_BY_CONVOLUTION = {"gross-substitutes", "oxs", "xos", "matroid-rank", "additive"}


class Derivation:
    """The facts of terms on n items. A term that has any fact has a value on every set.

    ``reasons`` collects the rules that gave something, for the explanation.
    """

    def __init__(self, n: int, reasons: dict[str, None] | None = None) -> None:
        self.n, self.empty, self.full = n, bytes(n), b"\1" * n
        self.reasons = {} if reasons is None else reasons

    def _because(self, reason: str, facts: Facts) -> Facts:
        if facts:
            self.reasons[reason] = None
        return facts

    def facts(self, term: Term) -> Facts:
        """What is known of term − term(∅)."""
        checkpoint("applying the closure rules")
        if isinstance(term, Linear):
            return saturated(self._because("additive weights", leaves.of_linear(term)))
        if (curve := leaves.of_curve(term)) & _MODULAR:
            return saturated(self._because("a curve of one weighted count", curve))
        facts = saturated(self._by_structure(term) | self._because("a curve of one weighted count", curve))
        if not facts & _MODULAR:
            facts |= self._because("the table of a part on few items", leaves.of_small_table(term, self.n))
        return saturated(facts)

    def _by_structure(self, term: Term) -> Facts:
        if isinstance(term, Gates):
            return self._because("weighted sets", leaves.of_gates(term))
        if isinstance(term, Matching):
            return self._because("a best matching", leaves.of_matching(term))
        if isinstance(term, Rank):
            return self._because("the rank of vectors", facts_if(matroid_rank=True))
        if isinstance(term, Minor):
            inner = Derivation(len(term.reads), self.reasons).facts(term.parts[0])
            return self._because("a minor", inner & _KEPT_BY_CONTRACTION if IN in term.reads else inner)
        op = term.op if isinstance(term, Apply) else "convolve" if isinstance(term, Convolution) else None
        parts = term.parts
        if op == "power" and (times := constant_value(parts[1])) and times > 0 and times.denominator == 1:
            op, parts = "product", parts[:1] * min(int(times), 2)
        if op not in ("sum", "product", "min", "max", "convolve"):
            return _NOTHING
        known = {part: self.facts(part) for part in dict.fromkeys(parts)}
        facts = [known[part] for part in parts]
        if not all(facts):
            return _NOTHING
        if op == "sum":
            return self._because("a sum", self._of_sum(parts, facts))
        if op == "product":
            return self._because("a product", self._of_product(parts, facts))
        if op == "min":
            return self._because("a minimum", self._of_minimum(parts, facts))
        if op == "max":
            return self._because("a maximum", self._of_maximum(parts, facts))
        rising = facts_if(monotone="monotone" in facts[0] | facts[1])
        return self._because("a convolution", facts[0] & facts[1] & _KEPT_BY_CONVOLUTION | rising)

    def _disjoint(self, parts: Sequence[Term]) -> bool:
        ranges = sorted(span for part in parts for span in leaves.spans(part, self.n))
        return all(first[1] <= second[0] for first, second in pairwise(ranges))

    def _of_sum(self, parts: Sequence[Term], facts: list[Facts]) -> Facts:
        varying = [own for part, own in zip(parts, facts, strict=True) if constant_value(part) is None]
        if len(varying) == 1:
            return varying[0]
        common = frozenset.intersection(*facts)
        curved = [part for part, own in zip(parts, facts, strict=True) if not own >= _MODULAR]
        if "gross-substitutes" in common and self._disjoint(curved):
            ranks = facts_if(matroid_rank="matroid-rank" in common and self._disjoint(parts))
            return common & (SUMMABLE | {"gross-substitutes", "oxs"}) | ranks
        return common & SUMMABLE

    def _of_product(self, parts: Sequence[Term], facts: list[Facts]) -> Facts:
        factor: Exact = 1
        varying = []
        for part, own in zip(parts, facts, strict=True):
            if (value := constant_value(part)) is None:
                varying.append((part, own))
            else:
                factor *= value
        if factor == 0 or not varying:
            return leaves.of_linear(Linear())
        result = varying[0][1]
        if len(varying) > 1:
            # Non-negative factors that all rise, or all fall, reinforce one another.
            common = result.intersection(*(own for _, own in varying))
            rising = "monotone" in common and all(part.at(self.empty) >= 0 for part, _ in varying)
            falling = "antitone" in common and all(part.at(self.full) >= 0 for part, _ in varying)
            supermodular = (rising or falling) and "supermodular" in common
            result = facts_if(monotone=rising, antitone=falling, supermodular=supermodular)
        if factor < 0:
            return frozenset(_OPPOSITES[fact] for fact in result if fact in _OPPOSITES)
        return result if factor == 1 else result - {"matroid-rank"}

    def _of_minimum(self, parts: Sequence[Term], facts: list[Facts]) -> Facts:
        common = frozenset.intersection(*facts)
        result = common & {"monotone", "antitone"} | facts_if(submodular=leaves.common_load(parts))
        varying = [part for part in parts if constant_value(part) is None]
        if len(varying) == 1 and "monotone" in common:
            rooms = [part.at(self.empty) - varying[0].at(self.empty) for part in parts]
            result |= common & {"submodular", "xos", "subadditive", "unit-demand"}
            result |= common & facts_if(matroid_rank=all(room.denominator == 1 for room in rooms))
        return result

    def _of_maximum(self, parts: Sequence[Term], facts: list[Facts]) -> Facts:
        common = frozenset.intersection(*facts)
        result = common & {"monotone", "antitone"}
        if len({part.at(self.empty) for part in parts}) == 1:
            result |= common & {"nonnegative", "xos", "subadditive", "unit-demand"}
        return result | facts_if(supermodular=leaves.common_load(parts), matroid_rank=leaves.are_bases(parts))


def follows(name: str, a: Exact, facts: Facts, offset: Exact) -> bool:
    """Whether f is in the class, given the facts of f − f(∅) and the ``offset`` f(∅)."""
    if name == "self-bounding":
        return offset >= 0 and (
            ("xos" in facts and a >= 1) or (facts >= {"submodular", "nonnegative"} and a >= 2)
        )
    return name in facts and (offset == 0 or name in _ANY_OFFSET or (name == "subadditive" and offset > 0))


def check_closure(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if the rules derive the class from the function's term."""
    source = question.function.source
    if not isinstance(source, TermSource):
        raise Rejected("the function is not given by a term")
    facts = Derivation(source.n).facts(source.term)
    require(
        facts and follows(question.name, question.a, facts, source.at(0)),
        f"the rules do not give {question.name}",
    )
    return "holds"


RULES = [Rule("closure", {}, check_closure)]
