"""The conditions that classes are made of: what each requires, at a place given by a few sets."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar

from certify.core.errors import Rejected
from certify.core.limits import require_table
from certify.core.numbers import Exact
from certify.core.sets import members, subsets
from certify.verifier.inequalities import Inequality, Requirement, at_least

Place = tuple[int, ...]


@dataclass(frozen=True)
class Condition:
    """A family of requirements, one list for each place."""

    name: ClassVar[str]
    arity: ClassVar[int] = 1

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        """What every function that meets the condition satisfies at this place."""
        raise NotImplementedError

    def places(self, n: int) -> Iterator[Place]:
        """Enough places to imply the condition at all of them."""
        return ((mask,) for mask in range(1 << n))


def _with_outsiders(n: int, count: int) -> Iterator[Place]:
    """Each set, followed by ``count`` distinct one-item sets outside it."""
    for outsiders in combinations([1 << i for i in range(n)], count):
        for mask in subsets((1 << n) - 1 - sum(outsiders)):
            yield (mask, *outsiders)


class Normalised(Condition):
    """f(∅) = 0."""

    name, arity = "normalised", 0

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        return [(at_least([0], []),), (at_least([], [0]),)]

    def places(self, n: int) -> Iterator[Place]:
        yield ()


class Nonnegative(Condition):
    """f(S) ≥ 0."""

    name = "nonnegative"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        return [(at_least(place, []),)]


class Monotone(Condition):
    """f(A∪B) ≥ f(A)."""

    name, arity = "monotone", 2

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        return [(at_least([a | b], [a]),)]

    def places(self, n: int) -> Iterator[Place]:
        return _with_outsiders(n, 1)


class Submodular(Condition):
    """f(A) + f(B) ≥ f(A∪B) + f(A∩B)."""

    name, arity = "submodular", 2

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        return [(at_least([a, b], [a | b, a & b]),)]

    def places(self, n: int) -> Iterator[Place]:
        return ((s | i, s | j) for s, i, j in _with_outsiders(n, 2))


class Supermodular(Submodular):
    """f(A∪B) + f(A∩B) ≥ f(A) + f(B)."""

    name = "supermodular"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        return [(at_least([a | b, a & b], [a, b]),)]


class Triple(Condition):
    """f(S+a+b) + f(S+c) ≤ max(f(S+a+c) + f(S+b), f(S+b+c) + f(S+a)), for distinct a, b, c outside S."""

    name, arity = "triple", 4

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        s, a, b, c = place
        if any(item.bit_count() != 1 for item in (a, b, c)) or ((a | b | c) & ~s).bit_count() != 3:
            raise Rejected(
                "triple: the last three sets must be three different single items, outside the first"
            )
        top = [s | a | b, s | c]
        return [(at_least([s | a | c, s | b], top), at_least([s | b | c, s | a], top))]

    def places(self, n: int) -> Iterator[Place]:
        for s, a, b, c in _with_outsiders(n, 3):
            yield from ((s, a, b, c), (s, a, c, b), (s, b, c, a))


class Subadditive(Condition):
    """f(A) + f(B) ≥ f(A∪B)."""

    name, arity = "subadditive", 2

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        return [(at_least([a, b], [a | b]),)]

    def places(self, n: int) -> Iterator[Place]:
        return ((a, b) for b in range(1 << n) for a in range(b + 1))


@dataclass(frozen=True)
class SelfBounding(Condition):
    """a·f(x) ≥ Σ over i in D of f(x) − f(x⊕i). Over all sets D, the largest sum is that of the drops."""

    name = "self-bounding"
    arity = 2
    a: Exact = 1

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        x, flipped = place
        neighbours = [(1, x ^ (1 << i)) for i in members(flipped)]
        return [(Inequality.of([(self.a - len(neighbours), x), *neighbours]),)]

    def places(self, n: int) -> Iterator[Place]:
        return ((x, flipped) for x in range(1 << n) for flipped in range(1 << n))


class CoverageWeight(Condition):
    """The weight covered by exactly the items T, Σ over S ⊆ T of (−1)^(|T∖S|+1)·f(N∖S), is not negative."""

    name = "coverage-weight"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        (t,) = place
        if t == 0:
            raise Rejected("coverage-weight: the set must not be empty")
        require_table(t.bit_count(), 200)
        rest = (1 << n) - 1 - t
        return [(Inequality({rest | kept: 1 if kept.bit_count() % 2 else -1 for kept in subsets(t)}),)]

    def places(self, n: int) -> Iterator[Place]:
        return ((t,) for t in range(1, 1 << n))


class Sum(Condition):
    """f(A∪B) = f(A) + f(B∖A)."""

    name, arity = "sum", 2

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        return [(at_least([a, b & ~a], [a | b]),), (at_least([a | b], [a, b & ~a]),)]

    def places(self, n: int) -> Iterator[Place]:
        return ((earlier, 1 << i) for i in range(n) for earlier in range(1 << i))


class Maximum(Sum):
    """f(A∪B) = max(f(A), f(B))."""

    name = "maximum"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        a, b = place
        reached = (at_least([a], [a | b]), at_least([b], [a | b]))
        return [(at_least([a | b], [a]),), (at_least([a | b], [b]),), reached]


class AtMostSize(Condition):
    """f(S) ≤ |S|."""

    name = "at-most-size"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        return [(at_least([], place, place[0].bit_count()),)]


class Whole(Condition):
    """f(S) is not strictly between k and k+1, for k = 0..|S|−1."""

    name = "whole"

    def requirements(self, n: int, place: Place) -> list[Requirement]:
        return [(at_least([], place, k), at_least(place, [], -k - 1)) for k in range(place[0].bit_count())]
