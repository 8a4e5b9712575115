"""What the search finds: clauses, or a fractional cover."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, integer_type


@dataclass(frozen=True)
class Cover:
    """Sets with positive weights, such that each item of ``target`` is in sets of total weight at least 1."""

    target: int
    weights: dict[int, Exact]

    def cost(self, value: Callable[[int], Exact]) -> Exact:
        """The weighted sum of the sets' values."""
        return simplest(sum(weight * value(mask) for mask, weight in self.weights.items()))

    def refutes(self, value: Callable[[int], Exact], tolerance: Exact = 0) -> bool:
        """Whether the cover is cheaper than its target by more than the tolerance explains."""
        return value(self.target) - self.cost(value) > tolerance * (1 + sum(self.weights.values()))


def _narrow(cells: Cells) -> Cells:
    return cells.astype(integer_type(int(cells.max())))


@dataclass
class Clauses:
    """Additive functions on ``n`` items, with weights ≥ 0, stored compactly until they are asked for."""

    n: int
    _blocks: list[tuple[Cells, Cells, Cells, Exact]] = field(default_factory=list, repr=False)

    def add(self, found: Cells, unit: Exact) -> None:
        """Copy rows of n wholes, n parts and a determinant d; a weight is (whole + part / d) * unit."""
        if len(found):
            wholes, parts, determinants = found[:, : self.n], found[:, self.n : -1], found[:, -1:]
            self._blocks.append((_narrow(wholes), _narrow(parts), _narrow(determinants), unit))

    def __len__(self) -> int:
        return max(1, sum(len(block[0]) for block in self._blocks))

    def integers(self) -> tuple[list[list[int]], list[int]]:
        """Each clause's numerators, and each clause's least denominator. The zero function has one clause."""
        numerators: list[list[int]] = []
        denominators: list[int] = []
        for wholes, parts, determinants, unit in self._blocks:
            largest = int(determinants.max()) * max(
                (int(wholes.max()) + 1) * unit.numerator, unit.denominator
            )
            dtype = integer_type(largest)
            below = determinants.astype(dtype)
            above = (wholes.astype(dtype) * below + parts.astype(dtype)) * unit.numerator
            rows = np.hstack([above, below * unit.denominator])
            rows //= np.gcd.reduce(rows, axis=1, keepdims=True)
            numerators += rows[:, :-1].tolist()
            denominators += rows[:, -1].tolist()
        return (numerators, denominators) if numerators else ([[0] * self.n], [1])

    @property
    def scale(self) -> int:
        """The clauses' sums stay within the tolerance when rounded either way to multiples of 1 / scale."""
        return math.lcm(*{block[3].denominator for block in self._blocks})

    def tolist(self) -> list[list[Exact]]:
        """The exact weights: one list a clause, in item order."""
        pairs = zip(*self.integers(), strict=True)
        return [[simplest(Fraction(weight, own)) for weight in row] for row, own in pairs]
