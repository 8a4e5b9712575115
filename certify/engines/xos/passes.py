"""The simplex's passes over the table, in NumPy, for integers of any size. ``compiled`` has tuned ones."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.sets import members
from certify.core.values import Cells
from certify.engines.integers import subset_sums
from certify.engines.xos.workspace import DETERMINANT, ROOM, WORK, Basis, Job

TASK = "the search for XOS clauses"
_ROW_ITEMS = 13
# A call to NumPy costs about as much as this many cells.
_CALL = 1 << 10


def divisor(value: int) -> Any:
    """Prepare to divide by ``value``."""
    return value


def divided(value: int, by: Any) -> Any:
    """A quotient that is known to be whole."""
    return value // by


@lru_cache(maxsize=4)
def _layout(span: int) -> tuple[list[int], Cells, list[int]]:
    items = list(members(span))
    bits = [1 << item for item in items]
    return items, subset_sums(bits[:_ROW_ITEMS], np.intp), subset_sums(bits[_ROW_ITEMS:], np.intp).tolist()


def _excesses(job: Job, basis: Basis, span: int, cells: Cells) -> Iterator[tuple[Cells, Cells]]:
    """The subsets of ``span`` in ascending rows, each with determinant * (w − cells)."""
    items, low, highs = _layout(span)
    determinant = basis.state[DETERMINANT]
    weights = [basis.whole[item] * determinant + basis.part[item] for item in items]
    dtype = np.int64 if sum(map(abs, weights)) + job.top * determinant < ROOM else object
    sums = subset_sums(weights[:_ROW_ITEMS], dtype)
    for high, offset in zip(
        highs, subset_sums(weights[_ROW_ITEMS:], object) if highs[-1] else [0], strict=True
    ):
        if high:
            checkpoint(TASK)
        basis.state[WORK] += len(low) + _CALL
        sets = low | high if high else low
        values = cells[sets].astype(dtype, copy=False)
        yield (
            sets,
            (sums + offset if offset else sums) - (values * determinant if determinant > 1 else values),
        )


def most_violated(job: Job, basis: Basis, span: int, first: bool) -> tuple[int, int, int]:
    """The subset of ``span`` on which w exceeds ``upper`` most, or first, by more than the allowance.

    Returns it (-1 if there is none) with the whole and the part of its excess.
    """
    determinant = basis.state[DETERMINANT]
    worst, record = -1, job.allowance * determinant
    for sets, excess in _excesses(job, basis, span, job.upper):
        index = (excess > record if first else excess).argmax()
        if excess[index] > record:
            worst, record = int(sets[index]), int(excess[index])
            if first:
                break
    return worst, record // determinant, record % determinant


def mark(job: Job, basis: Basis, span: int) -> int:
    """Strike off the subsets of ``span`` on which w reaches ``lower``, and count those that were pending."""
    served = 0
    for sets, excess in _excesses(job, basis, span, job.lower):
        reached = sets[excess >= -job.allowance * basis.state[DETERMINANT]]
        served += int(np.count_nonzero(job.pending[reached]))
        job.pending[reached] = 0
    return served
