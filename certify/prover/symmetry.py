"""The symmetric reduction: where a goal cannot tell some items apart, one unknown serves for each profile."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations_with_replacement, product
from operator import or_

import numpy as np

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.sets import mask_of, members, rows_of
from certify.engines import lp
from certify.prover import places
from certify.prover.rows import Rows
from certify.verifier.axioms import Axioms
from certify.verifier.conditions import Place
from certify.verifier.farkas import is_symmetric, profile
from certify.verifier.inequalities import Inequality

_MOST_PAIRS = 50_000


def _swaps(goal: Inequality, i: int, j: int) -> bool:
    both = 1 << i | 1 << j
    return all(goal.terms.get(s ^ both) == c for s, c in goal.terms.items() if (s & both).bit_count() == 1)


def interchangeable(goal: Inequality, n: int) -> list[int]:
    """The largest blocks of items that can be swapped without changing the goal."""
    kinds: dict[tuple[Exact, int], list[int]] = {}
    for mask, c in goal.terms.items():
        kinds.setdefault((c, mask.bit_count()), []).append(mask)
    counts = np.array([rows_of(masks, n).sum(axis=0) for masks in kinds.values()]).reshape(len(kinds), n)
    alike: dict[bytes, list[int]] = {}
    for i in range(n):
        alike.setdefault(counts[:, i].tobytes(), []).append(i)
    if is_symmetric(goal, blocks := [mask_of(items) for items in alike.values()]):
        return blocks
    blocks = []
    for items in alike.values():
        while items:
            checkpoint("looking for symmetry")
            blocks.append(mask_of(j for j in items if j == items[0] or _swaps(goal, items[0], j)))
            items = [j for j in items if not blocks[-1] >> j & 1]
    return blocks


class Profiles:
    """The sets up to permutations within blocks. A profile's unknown is its number in mixed radix."""

    def __init__(self, blocks: Sequence[int]) -> None:
        self.blocks = blocks
        self.sizes = [block.bit_count() for block in blocks]
        self.count = math.prod(size + 1 for size in self.sizes)
        self._strides = list(accumulate(self.sizes[:-1], lambda stride, size: stride * (size + 1), initial=1))

    def reduced(self, inequality: Inequality) -> Inequality:
        """An inequality about sets as one about profiles."""
        pairs = (
            (c, sum(map(int.__mul__, profile(s, self.blocks), self._strides)))
            for s, c in inequality.terms.items()
        )
        return Inequality.of(pairs, inequality.constant)

    def term(self, point: lp.Vector) -> terms.Term:
        """The function with these values on the profiles."""
        index = terms.linear(
            {i: s for block, s in zip(self.blocks, self._strides, strict=True) for i in members(block)}
        )
        return terms.Lookup(index, dict([(0, 0), *point.items()]), terms.constant(0))

    def _places(self, name: str) -> Iterator[Place]:
        prefixes = [
            list(accumulate((1 << i for i in members(block)), or_, initial=0)) for block in self.blocks
        ]
        sets = [sum(parts) for parts in product(*prefixes)]
        for s in sets:
            outside = [block & ~s for block in self.blocks if block & ~s]
            if name in ("nonnegative", "at-most-size"):
                yield (s,)
            elif name in ("monotone", "sum", "maximum"):
                yield from ((s, rest & -rest) for rest in outside)
            elif name in ("submodular", "supermodular"):
                for first, second in combinations_with_replacement(outside, 2):
                    if second := second & ~(first & -first):
                        yield s | first & -first, s | second & -second
            elif name == "self-bounding" and self.count << 2 * len(self.blocks) <= _MOST_PAIRS:
                halves = [part for block in self.blocks for part in (block & s, block & ~s) if part]
                yield from ((s, sum(chosen)) for chosen in product(*((0, half) for half in halves)))
            elif name == "subadditive" and self.count**2 <= _MOST_PAIRS:
                # The other set is taken from the far end of each block, and so overlaps as little as it can.
                yield from ((s, sum(self.blocks) & ~other) for other in sets)
        if name == "normalised":
            yield ()

    def rows(self, axioms: Axioms) -> Rows:
        """The linear axioms, one for each orbit."""
        rows = Rows(axioms)
        conditions = axioms.conditions.values() if places.needs_clauses(axioms) else places.essential(axioms)
        for condition in conditions:
            for step, requirement in places.requirements_at(
                condition, axioms.n, self._places(condition.name)
            ):
                if len(requirement) == 1 and (row := self.reduced(requirement[0])).terms:
                    rows.add(row, step)
        return rows
