"""A seeded search for a violation, which needs nothing but a function's values."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from certify.classes.beyond.patterns import PATTERNS, Pattern
from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.numbers import Exact, absolute
from certify.core.setfunction import SetFunction
from certify.core.sets import Rows, masks_of
from certify.core.values import Cells, Values
from certify.verifier.conditions import Condition, Place, SelfBounding
from certify.verifier.inequalities import Inequality

SEED = 0
_CELLS_AT_ONCE = 1 << 22
_MOST_FLIPPED_ITEMS = 2048
_SHRINKING_ROUNDS = 48
# These conditions hold for any sets in place of single items, and large sets meet a hidden pair sooner.
_FOR_ANY_SETS = ("monotone", "submodular", "supermodular", "sum", "maximum")


class Sampler:
    """Tries random places. A trial gives each item the number of its part, or -1."""

    def __init__(self, function: SetFunction, tolerance: Exact | None) -> None:
        self.function, self._given = function, tolerance
        self._own: Exact = 0
        self._random = np.random.default_rng(SEED)

    @property
    def tolerance(self) -> Exact:
        """The given tolerance, or else the one that the values seen so far call for."""
        return self._own if self._given is None else self._given

    def values(self, rows: Rows) -> Values:
        """The values of some sets, with integer cells."""
        parts = self.function.batch(rows)
        self._own = max(self._own, parts.tolerance)
        return parts.integral()

    def gauge(self) -> None:
        """Look at the empty and the full set, whose values usually set the scale of the tolerance."""
        # A convolution has values on small sets only.
        with suppress(TooLarge):
            self.values(np.repeat([[False], [True]], self.function.n, axis=1))

    def _trials(self, parts: str, count: int, loose: bool, small: bool) -> Cells:
        n, random = self.function.n, self._random
        sizes = np.ones((count, len(parts)), np.intp)
        room = np.full(count, n - parts.count("i"))
        for k, kind in enumerate(parts):
            few = ((room + 2.0) ** random.random(count)).astype(np.intp) - 1
            choices = [few, random.integers(room + 1), room - few]
            drawn = np.minimum(
                room,
                random.integers(3, size=count)
                if small
                else np.choose(random.integers(3, size=count), choices),
            )
            if kind == "i":
                drawn *= loose and random.random(count) < 0.4
            sizes[:, k] = (kind == "i") + (taken := room if kind == "R" else drawn)
            room = room - taken
        labels = (np.arange(n) >= sizes.cumsum(axis=1).T[..., None]).sum(axis=0, dtype=np.int8)
        return random.permuted(np.where(labels == len(parts), np.int8(-1), labels), axis=1)

    def _violated(self, condition: Condition, pattern: Pattern, trials: Cells) -> Cells:
        """Which trials break the condition by more than the tolerance."""
        one_set = condition.name in ("at-most-size", "whole")
        requirements = [] if one_set else pattern.requirements(condition)
        unions = [1] if one_set else sorted({s for ways in requirements for way in ways for s in way.terms})
        inside = [
            np.array([union >> k & 1 for k in range(len(pattern.parts))] + [0], np.bool_) for union in unions
        ]
        values = self.values(np.concatenate([member[trials] for member in inside]))
        cells = dict(zip(unions, values.cells.astype(object).reshape(len(unions), -1), strict=True))
        unit, margin = values.denominator, Fraction(self.tolerance) * values.denominator
        if one_set:
            sizes = (trials == 0).sum(axis=1).astype(object) * unit
            if condition.name == "at-most-size":
                return np.asarray(cells[1] - sizes > int(margin))
            off = np.minimum(cells[1] % unit, -cells[1] % unit)
            return np.asarray((off > int(margin)) & (cells[1] > 0) & (cells[1] < sizes))

        def is_broken(way: Inequality) -> Cells:
            shortfall = -sum(c * cells[union] for union, c in way.terms.items())
            return np.asarray(shortfall > int(margin * sum(map(absolute, way.terms.values()))))

        return np.asarray(
            np.any([np.all(list(map(is_broken, ways)), axis=0) for ways in requirements], axis=0)
        )

    def _shrunk(self, condition: Condition, pattern: Pattern, trial: Cells) -> Cells:
        """Leave out stretches of items for as long as the violation stays."""
        pieces = 2
        for _ in range(_SHRINKING_ROUNDS if "R" not in pattern.parts else 0):
            checkpoint("shrinking the witness")
            stretches = []
            for k, kind in enumerate(pattern.parts):
                if len(items := np.flatnonzero(trial == k)) > (kind == "i"):
                    stretches += np.array_split(items, min(pieces, len(items)))
            smaller = np.tile(trial, (len(stretches), 1))
            for row, stretch in zip(smaller, stretches, strict=True):
                row[stretch] = -1
            if stretches and (still := self._violated(condition, pattern, smaller)).any():
                trial = smaller[still.argmax()]
            elif (pieces := 2 * pieces) > 16:
                break
        return trial

    def _batches(self, parts: str, total: int, loose: bool) -> Iterator[Cells]:
        """Small sets come first, since they make the plainest witnesses."""
        done, count = 0, 8
        while done < total:
            checkpoint("searching for a violation", done / total)
            count = max(1, min(2 * count, total - done, _CELLS_AT_ONCE // max(self.function.n, 1) // 8))
            yield self._trials(parts, count, loose and done > 0, small=done == 0)
            done += count

    def _too_many_drops(self, a: Exact, total: int) -> Place | None:
        n = self.function.n
        flips = np.eye(n + 1, n, -1, np.bool_)
        for trials in self._batches("S", 2 + 2 * total // (n + 1), loose=False):
            for x in trials == 0:
                checkpoint("searching for a violation")
                values = self.values(x ^ flips)
                here, *others = values.cells.tolist()
                margin = self.tolerance * values.denominator
                flipped = [i for i, other in enumerate(others) if here - other > 2 * margin]
                if sum(here - others[i] - 2 * margin for i in flipped) > a * (here + margin):
                    return int(masks_of(x[None])[0]), sum(1 << i for i in flipped)
        return None

    def search(self, condition: Condition, total: int) -> Place | None:
        """A place where the condition is broken, if one of ``total`` trials finds any."""
        pattern, n = PATTERNS[condition.name], self.function.n
        if n < pattern.parts.count("i"):
            return None
        self.gauge()
        try:
            if isinstance(condition, SelfBounding):
                return self._too_many_drops(condition.a, total) if n <= _MOST_FLIPPED_ITEMS else None
            for trials in self._batches(
                pattern.parts, total if pattern.parts else 1, condition.name in _FOR_ANY_SETS
            ):
                if (found := self._violated(condition, pattern, trials)).any():
                    smallest = np.where(found, (trials >= 0).sum(axis=1), n + 1).argmin()
                    trial = self._shrunk(condition, pattern, trials[smallest])
                    return pattern.at(masks_of(trial == np.arange(len(pattern.parts))[:, None]).tolist())
        except TooLarge:
            return None
        return None
