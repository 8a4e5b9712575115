"""Every integer table that meets some requirements, in lexicographic order.

Values are chosen in bitmask order, and each requirement bounds the last value that it speaks of.
One loop does the work, interpreted on lists for small jobs and compiled on arrays for large ones.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from certify.core.values import Cells
from certify.engines.loading import use_engines
from certify.verifier.inequalities import Inequality, Requirement

# The terms that one branch may read before it is split: a few hundredths of a second either way.
PLAIN_WORK = 200_000
COMPILED_WORK = 30_000_000
_SECONDS_A_TERM = 2e-7

Row = tuple[tuple[tuple[int, int], ...], int]


@dataclass(frozen=True)
class Branch:
    """The tables that begin with ``prefix`` and go on with a value of at least ``start``."""

    prefix: tuple[int, ...]
    start: int


@dataclass(frozen=True)
class Harvest:
    """The first ``count`` tables of a branch (one a row, if they were kept), and the rest of it, in order."""

    count: int
    tables: Cells
    rest: list[Branch]


def _walk(
    plan: Any, state: Any, out: Any, floor: int, start: int, low: int, high: int, least: bool, budget: int
) -> tuple[int, int]:
    """Count tables until the budget or ``out`` is used up. Also give the last position that has a value.

    That position is below ``floor`` once the branch is finished. With ``least``, a table counts only if no
    renaming of the items gives an earlier one.
    """
    first_requirement, first_row, first_term, own, constants, masks, coefficients = plan
    values, highest, gap_count, gap_from, gap_to, image, chosen, twin = state
    size = len(values)

    def is_least(length: int) -> bool:
        items = 0
        while 1 << items < length:
            items += 1
        # Interchangeable items are taken in order only: twin[j] is the bit of the one before j.
        for j in range(items):
            twin[j] = 0
            for i in range(j):
                both, s = (1 << i) | (1 << j), 0
                while s < length and ((s & both) != 1 << i or values[s] == values[s ^ both]):
                    s += 1
                if s == length:
                    twin[j] = 1 << i
        depth, smallest = 0, True
        chosen[0] = -1
        while depth >= 0 and smallest:
            block = 1 << depth
            used, item = image[block - 1], chosen[depth] + 1
            while item < items and (used >> item & 1 or twin[item] & ~used):
                item += 1
            chosen[depth] = item
            if item == items:
                depth -= 1
                continue
            difference, s = 0, 0
            while s < block and difference == 0:
                image[block + s] = image[s] | 1 << item
                difference = values[image[block + s]] - values[block + s]
                s += 1
            smallest = difference >= 0
            if difference == 0 and depth + 1 < items:
                depth += 1
                chosen[depth] = -1
        return smallest

    count, work, at, fresh = 0, 0, floor, True
    while at >= floor:
        base = first_requirement[at]
        if fresh:
            bottom, top, gaps = start if at == floor else low, high, 0
            for requirement in range(base, first_requirement[at + 1]):
                # The alternatives allow the values up to ``below`` and those from ``above`` on.
                below, above = low - 1, high + 1
                for row in range(first_row[requirement], first_row[requirement + 1]):
                    total, c = constants[row], own[row]
                    for term in range(first_term[row], first_term[row + 1]):
                        total += coefficients[term] * values[masks[term]]
                    if c > 0:
                        above = min(above, -total if c == 1 else -(total // c))
                    elif c < 0:
                        below = max(below, total if c == -1 else total // -c)
                    elif total >= 0:
                        below = high
                if below < bottom:
                    bottom = max(bottom, above)
                elif above > top:
                    top = min(top, below)
                elif below + 1 < above:
                    gap_from[base + gaps], gap_to[base + gaps] = below, above
                    gaps += 1
                if bottom > top:
                    break
            work += first_term[first_row[first_requirement[at + 1]]] - first_term[first_row[base]]
            highest[at], gap_count[at], value, fresh = top, gaps, bottom, False
        else:
            value = values[at] + 1
        gap = base
        while gap < base + gap_count[at]:
            if gap_from[gap] < value < gap_to[gap]:
                value, gap = gap_to[gap], base
            else:
                gap += 1
        if value > highest[at]:
            at -= 1
            if work > budget:
                break
            continue
        values[at] = value
        work += 4
        # The first items of a least table form a least table.
        whole_block = least and at >= 3 and at & (at + 1) == 0
        if whole_block:
            work += 8 * at
        if not whole_block or is_least(at + 1):
            if at + 1 < size:
                at, fresh = at + 1, True
                continue
            if len(out):
                for s in range(size):
                    out[count * size + s] = values[s]
            elif not least and gap_count[at] == 0:
                count += highest[at] - value
                values[at] = highest[at]
            count += 1
        if work > budget or (len(out) > 0 and count * size == len(out)):
            break
    return count, at


@cache
def _compiled() -> Callable[..., tuple[int, int]]:
    from certify.engines.compiler import kernel

    return kernel(_walk)


def _whole_row(inequality: Inequality) -> Row:
    unit = math.lcm(*(c.denominator for c in (inequality.constant, *inequality.terms.values())))
    terms = tuple(sorted((mask, int(c * unit)) for mask, c in inequality.terms.items()))
    return terms, int(inequality.constant * unit)


def _says_nothing(rows: frozenset[Row], low: int, high: int) -> bool:
    """Whether every table of integers from ``low`` to ``high`` meets one of the rows."""
    if any(constant + sum(min(c * low, c * high) for _, c in terms) >= 0 for terms, constant in rows):
        return True
    return any((tuple((mask, -c) for mask, c in terms), -constant - 1) in rows for terms, constant in rows)


class Backtracker:
    """The tables on n items with values from ``low`` to ``high`` that meet the requirements.

    With ``least``, only the first of each isomorphism class; the requirements must then be symmetric.

    >>> Backtracker(1, 0, 1, [(Inequality({1: 1, 0: -1}),)]).harvest(Branch((), 0), 9).tables.tolist()
    [[0, 0], [0, 1], [1, 1]]
    """

    def __init__(
        self, n: int, low: int, high: int, requirements: Iterable[Requirement], least: bool = False
    ) -> None:
        self.n, self.low, self.high, self.least = n, low, high, least
        ascending = [(Inequality({2 << i: 1, 1 << i: -1}),) for i in range(n - 1) if least]
        groups: list[dict[frozenset[Row], None]] = [{} for _ in range(1 << n)]
        for listed in (ascending, requirements):
            for requirement in listed:
                if not _says_nothing(rows := frozenset(map(_whole_row, requirement)), low, high):
                    groups[max((terms[-1][0] for terms, _ in rows if terms), default=0)][rows] = None
        placed = [
            (at, dict(terms), k) for at, group in enumerate(groups) for rows in group for terms, k in rows
        ]
        reach = max(-low, high, 1)
        self._fits = (
            all(abs(k) + reach * sum(map(abs, terms.values())) < 1 << 62 for _, terms, k in placed)
            and reach < 1 << 32
        )
        own = [terms.pop(at, 0) for at, terms, _ in placed]
        self._lists = (
            [0, *accumulate(map(len, groups))],
            [0, *accumulate(len(rows) for group in groups for rows in group)],
            [0, *accumulate(len(terms) for _, terms, _ in placed)],
            own,
            [k for _, _, k in placed],
            [mask for _, terms, _ in placed for mask in terms],
            [c for _, terms, _ in placed for c in terms.values()],
        )
        self._unfinished = False

    @cached_property
    def _arrays(self) -> tuple[Cells, ...]:
        # Unsigned positions spare the compiled loop its tests for negative indices.
        return tuple(
            np.array(listed, np.uint32 if k in (0, 1, 2, 5) else np.int64)
            for k, listed in enumerate(self._lists)
        )

    def harvest(self, branch: Branch, most: int) -> Harvest:
        """Do a bounded share of a branch, keeping up to ``most`` tables; with 0 they are only counted."""
        size, floor = 1 << self.n, len(branch.prefix)
        # A branch that used up its work is seldom the last to do so.
        expected = 8 * PLAIN_WORK if self._unfinished else 1000
        compiled = self._fits and use_engines(expected * _SECONDS_A_TERM)
        requirements = self._lists[0][-1]
        lengths = (size, size, size, requirements, requirements, size, self.n + 1, self.n + 1, most * size)
        *state, out = arrays = [np.zeros(k, np.int64) if compiled else [0] * k for k in lengths]
        values, highest = arrays[:2]
        values[:floor] = branch.prefix
        walk, plan, budget = (
            (_compiled(), self._arrays, COMPILED_WORK) if compiled else (_walk, self._lists, PLAIN_WORK)
        )
        count, at = walk(
            plan, tuple(state), out, floor, branch.start, self.low, self.high, self.least, budget
        )
        self._unfinished = at >= floor and not 0 < most == count
        reached = tuple(map(int, values[: at + 1]))
        rest = [
            Branch(reached[:k], reached[k] + 1) for k in range(at, floor - 1, -1) if reached[k] < highest[k]
        ]
        return Harvest(count, np.array(out[: count * size], np.int64).reshape(-1, size), rest)
