"""The exact half of linear programming: sparse rational systems, and the simplex method from any basis.

The program is: minimise objective·x over free x, with every row at least 0. A basis lists one tight row for
each unknown, where ``~j`` stands for a stand-in row x_j = 0, whose multiplier must end as 0.
"""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from flint import fmpq, fmpz_mat

from certify.core.budget import checkpoint
from certify.core.numbers import Exact, simplest
from certify.verifier.inequalities import Inequality

Vector = dict[int, Exact]
TASK = "solving a linear program"

# An elimination step that would update more entries than this leaves the rest to dense arithmetic.
DENSE_FROM = 400


@dataclass(frozen=True)
class Optimal:
    """``point`` is feasible, and the rows times their ``multipliers`` add up to objective − ``value``."""

    value: Exact
    point: Vector
    multipliers: Vector


@dataclass(frozen=True)
class Infeasible:
    """The rows times their ``multipliers`` add up to a negative constant."""

    multipliers: Vector


@dataclass(frozen=True)
class Unbounded:
    """``point`` + t·``ray`` is feasible for all t ≥ 0, and the objective falls along it."""

    point: Vector
    ray: Vector


def dot(terms: Mapping[int, Exact], point: Mapping[int, Exact]) -> Exact:
    """The scalar product; what ``point`` leaves out is 0."""
    return sum(c * point[j] for j, c in terms.items() if j in point)


def _solve_dense(rows: list[dict[int, Any]]) -> dict[int, Any] | None:
    unknowns = [*{j for row in rows for j in row} - {-1}, -1]
    column = {j: k for k, j in enumerate(unknowns)}
    matrix = fmpz_mat(len(rows), len(unknowns))
    for i, row in enumerate(rows):
        unit = lcm(*(int(c.q) for c in row.values()))
        for j, c in row.items():
            matrix[i, column[j]] = (c * unit).p
    reduced, unit, rank = matrix.rref()
    found, k, last = {}, 0, len(unknowns) - 1
    for i in range(rank):
        while reduced[i, k] == 0:
            k += 1
        if k == last:
            return None
        found[unknowns[k]] = fmpq(-reduced[i, last], unit)
    return found


def solve_equations(equations: Iterable[tuple[Mapping[int, Exact], Exact]]) -> Vector | None:
    """A solution of (terms, right side) equations over unknowns numbered from 0, or None. Zeros are left out.

    >>> solve_equations([({0: 1, 1: 1}, 1), ({0: 1, 1: -2}, 0)]) == {0: Fraction(2, 3), 1: Fraction(1, 3)}
    True
    """
    rows: dict[int, dict[int, Any]] = {}
    holders: dict[int, set[int]] = {}
    for i, (terms, right) in enumerate(equations):
        # The unknown -1 is the number 1.
        rows[i] = {j: fmpq(c.numerator, c.denominator) for j, c in (*terms.items(), (-1, -right)) if c}
        for j in rows[i]:
            holders.setdefault(j, set()).add(i)
    queue = [(len(row), i) for i, row in rows.items()]
    heapq.heapify(queue)
    eliminated: list[tuple[int, Any, dict[int, Any]]] = []
    while queue:
        length, i = heapq.heappop(queue)
        if (row := rows.get(i)) is None or len(row) != length:
            continue
        if not row.keys() - {-1}:
            if row:
                return None
            del rows[i]
            continue
        j = min(row.keys() - {-1}, key=lambda j: len(holders[j]))
        if length > 3 and (length - 1) * (len(holders[j]) - 1) > DENSE_FROM:
            continue
        if not len(eliminated) % 256:
            checkpoint(TASK)
        for k in rows.pop(i):
            holders[k].discard(i)
        pivot = row.pop(j)
        eliminated.append((j, pivot, row))
        for other in holders.pop(j):
            target = rows[other]
            factor = target.pop(j) / pivot
            for k, c in row.items():
                if entry := target.get(k, 0) - factor * c:
                    target[k] = entry
                    holders[k].add(other)
                else:
                    del target[k]
                    holders[k].discard(other)
            heapq.heappush(queue, (len(target), other))
    if (found := _solve_dense(list(rows.values())) if rows else {}) is None:
        return None
    found[-1] = fmpq(1)
    for j, pivot, row in reversed(eliminated):
        found[j] = -sum(c * found[k] for k, c in row.items() if k in found) / pivot
    return {j: simplest(Fraction(int(x.p), int(x.q))) for j, x in found.items() if j >= 0 and x}


class Program:
    """A linear program whose unknowns are 0..size−1."""

    def __init__(self, objective: Vector, rows: Sequence[Inequality], size: int) -> None:
        self.objective, self.rows, self.size = objective, rows, size

    def _terms(self, r: int) -> Vector:
        return self.rows[r].terms if r >= 0 else {~r: 1}

    def combination(self, basis: Sequence[int], target: Vector) -> Vector | None:
        """Multipliers, by row, with which these rows add up to ``target``."""
        columns: dict[int, Vector] = {j: {} for j in target}
        for position, r in enumerate(basis):
            for j, c in self._terms(r).items():
                columns.setdefault(j, {})[position] = c
        found = solve_equations((terms, target.get(j, 0)) for j, terms in columns.items())
        return None if found is None else {basis[position]: y for position, y in found.items()}

    def meeting(self, basis: Sequence[int], levels: Mapping[int, Exact]) -> Vector | None:
        """The point at which the linear part of each of these rows has its given level, or else 0."""
        return solve_equations((self._terms(r), levels.get(r, 0)) for r in basis)

    def vertex(self, basis: Sequence[int]) -> Vector | None:
        """The point at which these rows are tight."""
        return self.meeting(basis, {r: -self.rows[r].constant for r in basis if r >= 0})

    def rates(self, direction: Vector) -> list[Exact]:
        """The linear part of each row."""
        unit = lcm(*(x.denominator for x in direction.values()))
        whole = {j: x.numerator * (unit // x.denominator) for j, x in direction.items()}
        totals = (dot(row.terms, whole) for row in self.rows)
        return [Fraction(total, unit) if total and unit != 1 else total for total in totals]

    def slacks(self, point: Vector) -> list[Exact]:
        """The value of each row."""
        return [
            rate + row.constant if row.constant else rate
            for rate, row in zip(self.rates(point), self.rows, strict=True)
        ]

    def pivot_to_optimum(self, basis: Sequence[int]) -> Optimal:
        """The simplex method with Bland's rule, for a program that is known to have an optimum."""
        current = list(basis)
        if len(current) != self.size or not self._is_regular(current):
            current = [~j for j in range(self.size)]
        self._reach_multipliers(current)
        while True:
            point, multipliers = (
                _known(self.vertex(current)),
                _known(self.combination(current, self.objective)),
            )
            entering = next((r for r, slack in enumerate(self.slacks(point)) if slack < 0), None)
            if entering is None:
                return Optimal(simplest(dot(self.objective, point)), point, multipliers)
            shares = _known(self.combination(current, self._terms(entering)))
            ratios = [(Fraction(multipliers.get(r, 0)) / u, r) for r, u in shares.items() if u > 0 or r < 0]
            current[current.index(min(ratios)[1])] = entering

    def _is_regular(self, basis: Sequence[int]) -> bool:
        matrix = fmpz_mat(self.size, self.size)
        for i, r in enumerate(basis):
            unit = lcm(*(c.denominator for c in self._terms(r).values()))
            for j, c in self._terms(r).items():
                matrix[i, j] = int(c * unit)
        return bool(matrix.rank() == self.size)

    def _reach_multipliers(self, basis: list[int]) -> None:
        """Pivot until no multiplier is negative, with the rows loosened to admit the first vertex."""
        slacks = [max(slack, 0) for slack in self.slacks(_known(self.vertex(basis)))]
        while True:
            multipliers = _known(self.combination(basis, self.objective))
            leaving = min((r for r, y in multipliers.items() if y < 0 or r < 0), default=None)
            if leaving is None:
                return
            rates = self.rates(_known(self.meeting(basis, {leaving: 1 if multipliers[leaving] < 0 else -1})))
            step, entering = min((Fraction(slacks[r]) / -rate, r) for r, rate in enumerate(rates) if rate < 0)
            if step:
                slacks = [slack + step * rate for slack, rate in zip(slacks, rates, strict=True)]
            basis[basis.index(leaving)] = entering


def _known(solution: Vector | None) -> Vector:
    checkpoint(TASK)
    if solution is None:
        raise RuntimeError("a simplex basis turned out to be singular")
    return solution
