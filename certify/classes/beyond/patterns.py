"""Each condition's place, as unions of a few disjoint parts. The search and the solver choose the parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from certify.core.numbers import Exact
from certify.core.sets import members
from certify.verifier.conditions import Condition, Place
from certify.verifier.definitions import DEFINITIONS, conditions_of, larger_classes
from certify.verifier.inequalities import Requirement


class Pattern(NamedTuple):
    """``parts`` has a letter a part: S for any set, i for one item, R for all the remaining items.

    ``place`` is the condition's place, with bit k standing for part k.
    """

    parts: str
    place: Place

    def requirements(self, condition: Condition) -> list[Requirement]:
        """The condition's requirements, on unions of parts."""
        return condition.requirements(len(self.parts), self.place)

    def at(self, sets: Sequence[int]) -> Place:
        """The place that these parts, given as bitmasks, make."""
        return tuple(sum(sets[k] for k in members(union)) for union in self.place)


# But for coverage-weight, a condition that holds for all choices of the parts holds everywhere.
PATTERNS = {
    "normalised": Pattern("", ()),
    "nonnegative": Pattern("S", (1,)),
    "at-most-size": Pattern("S", (1,)),
    "whole": Pattern("S", (1,)),
    "self-bounding": Pattern("S", (1,)),
    "monotone": Pattern("Si", (1, 2)),
    "sum": Pattern("Si", (1, 2)),
    "maximum": Pattern("Si", (1, 2)),
    "submodular": Pattern("Sii", (0b011, 0b101)),
    "supermodular": Pattern("Sii", (0b011, 0b101)),
    "subadditive": Pattern("SSS", (0b011, 0b101)),
    "triple": Pattern("Siii", (1, 2, 4, 8)),
    "coverage-weight": Pattern("Riii", (0b1110,)),
}


def necessary_conditions(name: str, a: Exact) -> Iterator[tuple[str, Condition]]:
    """The conditions whose failure refutes a class, each with the class that it belongs to."""
    # Only the claim about self-bounding itself records its factor.
    larger = larger_classes(name, 1 if a == 1 else 0)
    for owner in [name, *(other for other in DEFINITIONS if other in larger)]:
        yield from ((owner, condition) for condition in conditions_of(owner, a))


def sufficient_classes(name: str, a: Exact, symmetric: bool) -> list[str]:
    """The classes inside this one, itself included, that the patterns can prove; the easiest first.

    ``symmetric`` says that the function depends on the size alone.
    """
    inside = [
        other for other in ("polymatroid", "additive", "unit-demand") if name in larger_classes(other, a)
    ]
    if name == "oxs" and symmetric:
        # A concave, rising function of the size has one tree for each of its steps.
        return ["polymatroid"]
    if name in ("xos", "oxs", "coverage"):
        return inside
    return [*inside[:1], name] if name in ("subadditive", "self-bounding") else [name]
