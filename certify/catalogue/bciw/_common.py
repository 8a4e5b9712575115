"""Instances and small calculations that several entries share."""

from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from certify import families
from certify.catalogue import Case, Column, Instance, any_item, ceiling, given, log
from certify.catalogue.premises import UnmetPremise
from certify.catalogue.steps import largest_ratio
from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.values import Cells
from certify.families.arguments import Positions
from certify.families.bciw_sketches import closest_linear

NOT_SUBMODULAR = (0, 1, 1, 1, 1, 1, 2, 2)
NOT_XOS = (0, 1, 1, 1, 1, 1, 1, 2)


def three_clauses() -> SetFunction:
    """An XOS function on 5 items, written with 3 clauses of 3 leaves each."""
    return families.xos([[4, 1, 2, 0, 0], [0, 3, 0, 3, 1], [2, 0, 3, 0, 5]])


def two_trees() -> SetFunction:
    """An OXS function on 4 items, written with 2 trees of 3 leaves each."""
    return families.oxs([[5, 4, 2, 0], [3, 0, 1, 4]])


def xos_instances() -> list[Instance]:
    """XOS functions, among them one at each extreme."""
    return [
        given(any_item(3)),
        given(families.additive([1] * 4)),
        given(NOT_SUBMODULAR),
        given(three_clauses()),
    ]


def singles(case: Case) -> list[Exact]:
    """The value of each item."""
    return [case.values.at(1 << i) for i in range(case.n)]


def most_leaves(rows: Iterable[Iterable[Exact]]) -> int:
    """The most positive weights in one tree or clause, and at least 1."""
    return max([1, *(sum(weight > 0 for weight in row) for row in rows)])


def harmonic(n: int) -> Fraction:
    """1 + 1/2 + … + 1/n."""
    return sum((Fraction(1, k) for k in range(1, n + 1)), Fraction(0))


def sample_size(n: int, epsilon: Exact, delta: Exact) -> int:
    """⌈(n/ε)·ln(n/δ)⌉."""
    return ceiling(log(Fraction(n) / delta) * (Fraction(n) / epsilon))


def marked(case: Case, chosen: Cells) -> tuple[Cells, Callable[[int], str]]:
    """The sets that a Boolean array marks, and the name of each by its place among them."""
    sets = np.flatnonzero(chosen)
    return sets, case.among(sets)


def masks(case: Case, name: str) -> list[int]:
    """A parameter that lists sets by the numbers of their items, as bitmasks."""
    positions = Positions(case.n)
    return [sum(1 << i for i in positions.of_set(items, name)) for items in case[name] or []]


def linear_range(case: Case, power: int) -> tuple[Exact, Exact, str]:
    """The least and the greatest f(S)^power / w(S) for a closest linear w, and w in words.

    Many w may be closest, but these two numbers are the same for all, so steps that use them replay.
    """
    if (found := closest_linear(case.table, power)) is None:
        raise UnmetPremise("near a linear function", "a set of items that are worth 0 has a positive value")
    linear, target = Column.over_sets(found[0]), case.values**power
    if min(found[0]) < 0 or (linear.equals(0) != target.equals(0)).any():
        raise RuntimeError("the closest linear function is negative, or is 0 on other sets than f")
    words = f"w = ({', '.join(map(show_number, found[0]))})"
    if target.max() == 0:
        return 1, 1, words
    return 1 / largest_ratio(linear, target), largest_ratio(target, linear), words
