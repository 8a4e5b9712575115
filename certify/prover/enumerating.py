"""Every integer table of some classes, in one order however the work is spread."""

from collections import deque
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
from certify.prover import places
from certify.prover.encoding import is_described, necessary
from certify.verifier import balanced
from certify.verifier.axioms import Axioms
from certify.verifier.definitions import conditions_of, larger_classes
from certify.verifier.inequalities import Requirement

LARGEST_VALUE = 10**9
_MOST_ITEMS = 12
_TASK = "enumerating"
# What one branch hands back at most: this many values, or tables if each has still to be decided.
_MOST_VALUES = 1 << 18
_MOST_TO_DECIDE = 64
# Most branches are over at once, so it takes this many to keep a worker busy.
_WINDOW_A_WORKER = 128


def strongest(classes: tuple[str, ...], a: Exact = 1) -> tuple[str, ...]:
    """The same intersection, without the classes that the others imply.

    >>> strongest(("xos", "submodular", "monotone"))
    ('polymatroid',)
    """
    if {"valuation", "submodular"} <= Axioms(0, classes, a).names:
        classes = (*classes, "polymatroid")
    implied = frozenset().union(*(larger_classes(name, a) for name in classes))
    return tuple(name for name in dict.fromkeys(classes) if name not in implied)


def most_items(classes: tuple[str, ...], a: Exact) -> int:
    """The most items on which the classes can be enumerated."""
    names = ("subadditive" if name == "xos" else name for name in strongest(classes, a))
    return min([_MOST_ITEMS, *(places.most_items(c) for name in names for c in conditions_of(name))])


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
            if name == "coverage":
                # Its own conditions all speak of the last value, so they alone would prune nothing.
                yield from necessary("polymatroid", self.n)
                yield from (r for first in range(self.n) for r in necessary(name, first))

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
    width = 1 if executor.workers == 1 else _WINDOW_A_WORKER * executor.workers
    # Branches still to do and harvests that wait for them, in order. Each round does the branches in front.
    line: deque[Branch | Harvest] = deque([Branch((), census.low)])
    while line:
        window = [line.popleft() for _ in range(min(width, len(line)))]
        results = executor.map(work, [entry for entry in window if isinstance(entry, Branch)])
        waiting: list[Branch | Harvest] = []
        for entry in window:
            checkpoint(_TASK)
            found = next(results) if isinstance(entry, Branch) else entry
            if not (keep and waiting):
                yield found
            elif found.count:
                waiting.append(replace(found, rest=[]))
            waiting += found.rest
        line.extendleft(reversed(waiting))


def functions(census: Census) -> Iterator[SetFunction]:
    """All the tables, one at a time."""
    return (census.function(row) for found in harvests(census) for row in found.tables)
