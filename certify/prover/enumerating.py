"""Every integer table of some classes, in one order however the work is spread."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from certify.classes.survey import Survey
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.values import Cells, Table, integer_type
from certify.engines.backtracking import Backtracker, Branch, Harvest
from certify.engines.executors import current_executor
from certify.prover.encoding import is_described, necessary
from certify.verifier import balanced
from certify.verifier.axioms import Axioms
from certify.verifier.definitions import larger_classes
from certify.verifier.inequalities import Requirement

MOST_ITEMS = 12
LARGEST_VALUE = 10**9
_TASK = "enumerating"
# What one branch hands back at most: this many values, or tables if each has still to be decided.
_MOST_VALUES = 1 << 18
_MOST_TO_DECIDE = 64


def strongest(classes: tuple[str, ...], a: Exact = 1) -> tuple[str, ...]:
    """The same intersection, without the classes that the others imply.

    >>> strongest(("xos", "submodular", "monotone"))
    ('polymatroid',)
    """
    if {"valuation", "submodular"} <= Axioms(0, classes, a).names:
        classes = (*classes, "polymatroid")
    implied = frozenset().union(*(larger_classes(name, a) for name in classes))
    return tuple(name for name in dict.fromkeys(classes) if name not in implied)


@dataclass(frozen=True)
class Census:
    """The tables on n items with integer values from ``low`` to ``high`` that are in all of ``classes``."""

    classes: tuple[str, ...]
    n: int
    high: int
    up_to_isomorphism: bool = False
    a: Exact = 1
    low: int = 0

    def requirements(self) -> Iterator[Requirement]:
        """What every such table meets. Past the listed covers, XOS is pruned by subadditivity alone."""
        for name in strongest(self.classes, self.a):
            long = name == "xos" and self.n > balanced.MOST_ITEMS + 1
            for used in ("valuation", "subadditive") if long else (name,):
                yield from necessary(used, self.n, self.a)

    def function(self, cells: Cells) -> SetFunction:
        """One row of a harvest as a function."""
        return SetFunction(Table(cells.copy()), Ground.of(self.n))


@lru_cache(maxsize=2)
def _backtracker(census: Census) -> Backtracker:
    return Backtracker(census.n, census.low, census.high, census.requirements(), census.up_to_isomorphism)


def _harvest(census: Census, keep: bool, branch: Branch) -> Harvest:
    undecided = [name for name in strongest(census.classes, census.a) if not is_described(name, census.n)]
    most = _MOST_TO_DECIDE if undecided else keep * min(_MOST_VALUES >> census.n, 4096)
    found = _backtracker(census).harvest(branch, most)
    tables = found.tables.astype(integer_type(max(census.high, -census.low)))
    if not undecided:
        return replace(found, tables=tables)
    surveys = (Survey(census.function(row), 0, census.a) for row in tables)
    inside = np.array([all(survey.verdict(name) for name in undecided) for survey in surveys], np.bool_)
    return Harvest(int(inside.sum()), tables[inside], found.rest)


def harvests(census: Census, keep: bool = True) -> Iterator[Harvest]:
    """All the tables, a few at a time, in lexicographic order. Without ``keep`` only the counts are right."""
    executor, work = current_executor(), partial(_harvest, census, keep)
    # What a branch leaves is done before the branches after it, which other workers may have begun.
    stack = [(executor.map(work, [Branch((), census.low)]), 1)]
    while stack:
        checkpoint(_TASK)
        results, left = stack.pop()
        found = next(results)
        if left > 1:
            stack.append((results, left - 1))
        if found.rest:
            stack.append((executor.map(work, found.rest), len(found.rest)))
        yield found


def functions(census: Census) -> Iterator[SetFunction]:
    """All the tables, one at a time."""
    return (census.function(row) for found in harvests(census) for row in found.tables)
