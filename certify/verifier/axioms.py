"""What may be assumed of every function in some classes, and sums of such assumptions (Farkas proofs)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from certify.core.documents import Document
from certify.core.numbers import Exact, json_number
from certify.core.sets import members
from certify.verifier.conditions import Condition, Monotone, Nonnegative, Normalised, Place
from certify.verifier.definitions import conditions_of, larger_classes
from certify.verifier.inequalities import Inequality
from certify.verifier.shapes import INTEGER, NUMBER, SET, TEXT, Shape, list_of, record, require, write_set

COVER = "cover"
_OF_XOS = (Normalised(), Nonnegative(), Monotone())

# If f is in one of these, so is T ↦ f(union of the parts in T), for any disjoint parts, empty ones too.
MERGEABLE = frozenset(
    {"monotone", "valuation", "submodular", "supermodular", "subadditive"}
    | {"xos", "polymatroid", "coverage", "unit-demand", "additive"}
)


@dataclass(frozen=True)
class Step:
    """``multiplier`` times one linear axiom: requirement number ``part`` of a condition, at some sets.

    The condition ``cover`` says that f(sets[0]) ≤ Σ weights[k]·f(sets[k+1]), where those sets cover each
    item of the first with a total weight of at least 1. It holds for a maximum of additive functions.
    """

    condition: str
    sets: Place
    part: int = 0
    weights: tuple[Exact, ...] = ()
    multiplier: Exact = 1

    def document(self) -> Document:
        """The step as certificates hold it."""
        data: Document = {"condition": self.condition, "sets": [write_set(mask) for mask in self.sets]}
        if self.part:
            data["part"] = self.part
        if self.weights:
            data["weights"] = [json_number(weight) for weight in self.weights]
        return data | {"multiplier": json_number(self.multiplier)}


_FIELDS = record(
    {"condition": TEXT, "sets": list_of(SET), "multiplier": NUMBER},
    {"part": INTEGER, "weights": list_of(NUMBER)},
)


def _read_step(data: Any, n: int) -> Step:
    fields = _FIELDS.read(data, n)
    place, weights = tuple(fields["sets"]), tuple(fields.get("weights", ()))
    return Step(fields["condition"], place, fields.get("part", 0), weights, fields["multiplier"])


STEPS = list_of(Shape(_FIELDS.schema, _read_step))


def cover_inequality(target: int, parts: Sequence[int], weights: Sequence[Exact]) -> Inequality:
    """Σ weight·f(part) ≥ f(target), which every XOS function meets. Rejects what is not a cover."""
    require(len(parts) == len(weights), "there must be one weight for each covering set")
    require(all(weight >= 0 for weight in weights), "a weight is negative")
    weighted = list(zip(weights, parts, strict=True))
    covered: dict[int, Exact] = dict.fromkeys(members(target), 0)
    for weight, part in weighted:
        for item in members(part & target):
            covered[item] += weight
    for item, total in covered.items():
        require(total >= 1, f"the sets that hold item {item + 1} weigh less than 1 in all")
    return Inequality.of([*weighted, (-1, target)])


@dataclass(frozen=True)
class Axioms:
    """The axioms of the functions on n items that are in all of ``classes``.

    With ``inclusions``, those of every larger class count too. ``a`` is the factor of ``self-bounding``.
    """

    n: int
    classes: tuple[str, ...]
    a: Exact = 1
    inclusions: bool = True

    @cached_property
    def names(self) -> frozenset[str]:
        """The classes whose axioms count."""
        larger = (larger_classes(name, self.a) for name in self.classes if self.inclusions)
        names = frozenset(self.classes).union(*larger)
        if self.inclusions and {"submodular", "valuation"} <= names:
            return names | {"polymatroid"} | larger_classes("polymatroid", self.a)
        return names

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """Their conditions, by name."""
        lists = (_OF_XOS if name == "xos" else conditions_of(name, self.a) for name in sorted(self.names))
        return {condition.name: condition for listed in lists for condition in listed}

    def merged(self, n: int) -> "Axioms":
        """What still holds once the items are merged into n parts."""
        return Axioms(n, tuple(sorted(self.names & MERGEABLE)), self.a, inclusions=False)

    def inequality(self, step: Step) -> Inequality:
        """The axiom that a step names, before its multiplier. Raises ``Rejected`` if there is none."""
        if step.condition == COVER:
            require("xos" in self.names, "cover: that is an axiom of xos, which is not assumed")
            require(step.sets and not step.part, "cover: it takes a set to cover, and no part")
            return cover_inequality(step.sets[0], step.sets[1:], step.weights)
        require(step.condition in self.conditions, "a step uses a condition that the classes do not have")
        condition = self.conditions[step.condition]
        require(len(step.sets) == condition.arity, f"{condition.name}: it takes {condition.arity} sets")
        require(not step.weights, f"{condition.name}: only a cover has weights")
        requirements = condition.requirements(self.n, step.sets)
        require(0 <= step.part < len(requirements), f"{condition.name}: there is no such part")
        require(len(requirements[step.part]) == 1, f"{condition.name}: that is not one linear inequality")
        return requirements[step.part][0]

    def total(self, steps: Iterable[Step]) -> Inequality:
        """The sum of the steps, which every function in the classes satisfies."""
        return weighted_sum((step.multiplier, self.inequality(step)) for step in steps)


def weighted_sum(parts: Iterable[tuple[Exact, Inequality]]) -> Inequality:
    """Add up non-negative multiples of inequalities."""
    terms: list[tuple[Exact, int]] = []
    constant: Exact = 0
    for multiplier, inequality in parts:
        require(multiplier >= 0, "a multiplier is negative")
        terms += [(multiplier * c, mask) for mask, c in inequality.terms.items()]
        constant += multiplier * inequality.constant
    return Inequality.of(terms, constant)
