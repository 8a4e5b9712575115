"""Which axioms to use, and at which sets. Any choice is sound; the full one is complete."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.sets import mask_of, members
from certify.verifier import balanced
from certify.verifier.axioms import COVER, Axioms, Step
from certify.verifier.conditions import Condition, Place
from certify.verifier.inequalities import Requirement

MOST_ITEMS = 14
_MOST_ITEMS_OF = {"self-bounding": 9, "subadditive": 10, "coverage-weight": 12, "triple": 12}


def is_polymatroid(axioms: Axioms) -> bool:
    """Whether the conditions include those of a polymatroid."""
    return {"normalised", "monotone", "submodular"} <= axioms.conditions.keys()


def needs_clauses(axioms: Axioms) -> bool:
    """Whether XOS is assumed, and says more than the conditions do."""
    return "xos" in axioms.names and not is_polymatroid(axioms)


def essential(axioms: Axioms) -> list[Condition]:
    """The conditions without those that the others, or the clauses of XOS, make redundant."""
    redundant = set()
    if is_polymatroid(axioms) or "xos" in axioms.names:
        redundant = {"nonnegative", "subadditive", *["self-bounding"] * (axioms.a >= 1)}
    if "sum" in axioms.conditions:
        redundant |= {"coverage-weight", "triple"}
    return [condition for name, condition in axioms.conditions.items() if name not in redundant]


def most_items(condition: Condition) -> int:
    """The most items at which a condition is written out at every place."""
    return _MOST_ITEMS_OF.get(condition.name, MOST_ITEMS)


def all_places(condition: Condition, n: int) -> Iterator[Place]:
    """Every place of a condition, unless there are too many."""
    if n > (most := most_items(condition)):
        raise Undecided(
            f"no reduction settles this, and {n} items are too many for the full program; try a smaller -n "
            f"(the {condition.name} condition is written out on up to {most})"
        )
    return condition.places(n)


def least_above(small: int, rising: Iterable[int]) -> list[int]:
    """The minimal supersets of a set, among sets that are listed by size."""
    found: list[int] = []
    for large in rising:
        if not small & ~large and all(other & ~large for other in found):
            found.append(large)
    return found


def _least_supersets(family: Collection[int]) -> Iterator[Place]:
    rising = sorted(family, key=int.bit_count)
    return ((s, large & ~s) for k, s in enumerate(rising) for large in least_above(s, rising[k + 1 :]))


def places_within(condition: Condition, n: int, family: Collection[int]) -> Iterable[Place]:
    """Places at which the condition speaks only of these sets."""
    pairs = combinations(sorted(family), 2)
    match condition.name:
        case "normalised":
            return [()]
        case "nonnegative" | "at-most-size" | "whole":
            return [(s,) for s in sorted(family)]
        case "monotone":
            return _least_supersets(family)
        case "submodular" | "supermodular":
            return ((a, b) for a, b in pairs if a & ~b and a | b in family and a & b in family)
        case "subadditive" | "maximum":
            return ((a, b) for a, b in pairs if a & ~b and a | b in family)
        case "sum":
            return ((a, b) for a, b in pairs if not a & b and a | b in family)
        case "self-bounding":
            near = ((x, mask_of(i for i in range(n) if x ^ 1 << i in family)) for x in sorted(family))
            return {(x, flips & part): None for x, flips in near for part in (-1, x, ~x, 0)}
        case "triple":
            return _triples_within(n, family)
    return []


def _triples_within(n: int, family: Collection[int]) -> Iterator[Place]:
    for s in sorted(family):
        outsiders = [1 << i for i in members((1 << n) - 1 - s) if s | 1 << i in family]
        for a, b, c in combinations(outsiders, 3):
            if s | a | b in family and s | a | c in family and s | b | c in family:
                yield from ((s, a, b, c), (s, a, c, b), (s, b, c, a))


def requirements_at(
    condition: Condition, n: int, places: Iterable[Place]
) -> Iterator[tuple[Step, Requirement]]:
    """Each requirement at these places, with the step that names it."""
    for count, place in enumerate(places):
        if not count % 4096:
            checkpoint("writing out the axioms")
        for part, requirement in enumerate(condition.requirements(n, place)):
            yield Step(condition.name, place, part), requirement


def covers(n: int) -> Iterator[Step]:
    """The fractional covers that define XOS, of each set of at most five items."""
    for size in range(2, min(n, balanced.MOST_ITEMS) + 1):
        for items in combinations(range(n), size):
            for collection in balanced.balanced_collections(size):
                parts = [mask_of(items[k] for k in members(part)) for part in collection]
                yield Step(COVER, (mask_of(items), *parts), weights=tuple(collection.values()))
