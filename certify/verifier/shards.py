"""Scanning a term whose table cannot be held, one subcube at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.limits import MAX_SHARDED_ITEMS
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of, members, subsets
from certify.core.terms import TermSource
from certify.core.values import Table
from certify.verifier.conditions import Condition, Place
from certify.verifier.inequalities import broken, violation_size
from certify.verifier.scans import worst_place

# How many items one place of the condition varies.
REACH = {"normalised": 0, "monotone": 1, "submodular": 2, "supermodular": 2, "triple": 3}
SHARD_ITEMS = 22


class Shard(NamedTuple):
    """The sets that hold ``inside``, any of the items ``free``, and nothing else."""

    source: TermSource
    free: list[int]
    inside: int

    def table(self) -> Table:
        """The function on those sets."""
        return self.source.subcube(self.free, self.inside)

    def lift(self, place: Place | None) -> Place | None:
        """A place of the shard's table as a place of the whole function."""
        if not place:
            return place
        first, *others = (mask_of(self.free[i] for i in members(mask)) for mask in place)
        # The last three sets of a triple are its single items.
        return first | self.inside, *(others if len(others) == 3 else (mask | self.inside for mask in others))


def shards_for(function: SetFunction, condition: Condition) -> list[Shard] | None:
    """None if the whole table can be held; else subcubes that between them hold every place."""
    source, n = function.source, function.n
    try:
        function.table()
    except TooLarge:
        if not isinstance(source, TermSource) or condition.name not in REACH or n > MAX_SHARDED_ITEMS:
            raise
        if (reach := REACH[condition.name]) == 0:
            return [Shard(source, [], 0)]
        # The cube is cut in reach + 1 ways, along disjoint groups of items. Any place misses one group.
        cut = max(0, min(n - SHARD_ITEMS, n // (reach + 1)))
        groups = [range(n - (k + 1) * cut, n - k * cut) for k in range(reach + 1)]
        return [
            Shard(source, [i for i in range(n) if i not in group], inside)
            for group in groups
            for inside in sorted(subsets(mask_of(group)))
        ]
    return None


def worst_of(
    function: SetFunction, condition: Condition, tolerance: Exact, places: Iterable[Place | None], count: int
) -> Place | None:
    """The first of the shards' places that is broken; else the one with the largest violation."""
    sizes: dict[Place, Exact] = {}
    for index, place in enumerate(places):
        checkpoint(f"the {condition.name} scan, shard by shard", (index + 1) / count)
        if place is not None:
            requirements = condition.requirements(function.n, place)
            if broken(requirements, function, tolerance):
                return place
            sizes[place] = max(violation_size(requirement, function) for requirement in requirements)
    return max(sizes, key=sizes.__getitem__, default=None)


def worst_anywhere(function: SetFunction, condition: Condition, tolerance: Exact) -> Place | None:
    """``worst_place`` for a function, whether or not its table can be held."""
    if (shards := shards_for(function, condition)) is None:
        return worst_place(function.table(), condition, tolerance)
    places = (shard.lift(worst_place(shard.table(), condition, tolerance)) for shard in shards)
    return worst_of(function, condition, tolerance, places, len(shards))
