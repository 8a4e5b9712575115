"""Labelled sets, and what is said when they contradict a learner's assumption."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from certify.core.errors import InputError
from certify.core.setfunction import boolean_rows
from certify.core.sets import Rows
from certify.core.text import counted
from certify.core.values import Cells, Values
from certify.engines.integers import magnitude, widened

MOST_NAMED = 12


class Contradiction(InputError):
    """No function of the assumed class gives this data. ``samples`` are the rows that show it, from 0."""

    def __init__(self, assumed: str, reason: str, samples: Iterable[int] = ()) -> None:
        self.assumed, self.reason, self.samples = assumed, reason, sorted(set(map(int, samples)))
        named = ", ".join(str(k + 1) for k in self.samples[:MOST_NAMED])
        more = f" and {len(self.samples) - MOST_NAMED:,} more" * (len(self.samples) > MOST_NAMED)
        where = f" (sample{'s' * (len(self.samples) > 1)} {named}{more})" if self.samples else ""
        super().__init__(f"the data contradicts the assumption that the target is {assumed}{where}: {reason}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.assumed, self.reason, self.samples), {"args": self.args}


def read_labels(labels: Iterable[object] | Values, count: int) -> Values:
    """One exact label for each of ``count`` sets."""
    if not isinstance(labels, Iterable | Values):
        raise InputError(f"the labels must be a list or an array, not a {type(labels).__name__}")
    values = labels if isinstance(labels, Values) else Values.read(labels, lambda k: f"label {k + 1}")
    if len(values) != count:
        raise InputError(
            f"the matrix has {counted(count, 'row')}, but there are {counted(len(values), 'label')}"
        )
    return values.integral()


@dataclass(frozen=True)
class Sample:
    """Row k was drawn ``counts[k]`` > 0 times, and was row ``origins[k]`` of what the caller gave."""

    rows: Rows
    values: Values
    counts: Cells
    origins: Cells

    @staticmethod
    def of(
        rows: ArrayLike, labels: Iterable[object] | Values, counts: Iterable[object] | None = None
    ) -> "Sample":
        """Check a caller's data."""
        sets = boolean_rows(rows)
        values, origins = read_labels(labels, len(sets)), np.arange(len(sets))
        if counts is None:
            return Sample(sets, values, np.ones(len(sets), np.int64), origins)
        drawn = Values.read(counts, lambda k: f"count {k + 1}").integral()
        if len(drawn) != len(sets) or drawn.denominator != 1 or drawn.bounds[0] < 0:
            raise InputError("counts must hold one whole number of at least 0 for each row")
        cells = widened(drawn.cells, drawn.magnitude * len(sets))
        return Sample(sets, values, cells, origins).take(np.flatnonzero(cells))

    @property
    def n(self) -> int:
        """The number of items."""
        return int(self.rows.shape[1])

    @cached_property
    def size(self) -> int:
        """The number of draws."""
        return int(self.counts.sum())

    def take(self, which: Cells) -> "Sample":
        """The rows with these numbers."""
        values = Values(self.values.cells[which], self.values.denominator, self.values.rounding)
        return Sample(self.rows[which], values, self.counts[which], self.origins[which])

    def distinct(self, assumed: str) -> "Sample":
        """Each set once, in the order of first appearance. Repeats must agree, up to the labels' rounding."""
        packed = np.packbits(self.rows, axis=1) if self.n else np.zeros((len(self.rows), 1), np.uint8)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        if len(first) == len(keys):
            return self
        leader, cells = first[group], widened(self.values.cells, 2 * magnitude(self.values.cells))
        if (differs := abs(cells - cells[leader]) > self.allowance(2)).any():
            k = int(differs.argmax())
            raise Contradiction(assumed, "one set has two values", self.origins[[leader[k], k]])
        counts = np.zeros_like(self.counts)
        np.add.at(counts, leader, self.counts)
        return Sample(self.rows, self.values, counts, self.origins).take(np.sort(first))

    def allowance(self, labels: Any) -> int:
        """How far rounding can move a sum of this many labels, in the units of the cells."""
        return int(labels * self.values.tolerance * self.values.denominator)

    def refuse(self, wrong: Cells, assumed: str, reason: str) -> None:
        """Raise a contradiction about the first row that is ``wrong``, if any."""
        if wrong.any():
            raise Contradiction(assumed, reason, [self.origins[wrong.argmax()]])

    def of_valuation(self, assumed: str) -> "Sample":
        """The distinct sets, once no label is negative and the empty set has 0. Rounding noise becomes 0."""
        cells, noise = self.values.cells, self.allowance(1)
        self.refuse(cells < -noise, assumed, "a value is negative")
        self.refuse(~self.rows.any(axis=1) & (cells > noise), assumed, "the empty set has a positive value")
        if noise:
            # A tiny label is taken as it stands, unless the sets of value 0 show that it must be 0.
            worthless = ~self.rows[:, ~self.rows[cells <= 0].any(axis=0)].any(axis=1)
            cells = np.where(worthless & (cells <= noise), 0, cells)
        values = Values(cells, self.values.denominator, self.values.rounding)
        return Sample(self.rows, values, self.counts, self.origins).distinct(assumed)
