"""One linear goal against one set of rows: a Farkas proof, or a point that violates it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from certify.core.numbers import Exact, simplest
from certify.engines import lp
from certify.prover.rows import Rows
from certify.verifier.farkas import Proof
from certify.verifier.goals import Clause
from certify.verifier.inequalities import Inequality


def whole_factor(numbers: Sequence[Exact]) -> Fraction:
    """The positive factor that makes the numbers whole, with no common divisor."""
    unit = math.lcm(*(x.denominator for x in numbers))
    return Fraction(unit, math.gcd(*(int(x * unit) for x in numbers)) or 1)


def _whole(vector: lp.Vector) -> lp.Vector:
    factor = whole_factor(list(vector.values()))
    return {j: simplest(x * factor) for j, x in vector.items()}


def scalings(point: lp.Vector) -> Iterator[lp.Vector]:
    """The point in whole numbers, which serves wherever scale does not matter, and then the point itself."""
    if (whole := _whole(point)) != point:
        yield whole
    yield point


def solve(rows: Rows, clause: Clause) -> Proof | lp.Vector:
    """A proof of the clause from the rows, or a point that meets the rows and none of its alternatives."""
    if len(clause) != 1 or clause[0][1]:
        return _solve_negation(rows, clause)
    goal = clause[0][0]
    outcome = rows.minimise(goal.terms)
    if isinstance(outcome, lp.Unbounded):
        ray, start = _whole(outcome.ray), outcome.point
        far = max((goal.constant + lp.dot(goal.terms, start)) // -lp.dot(goal.terms, ray) + 1, 0)
        return {j: simplest(start.get(j, 0) + far * ray.get(j, 0)) for j in start.keys() | ray.keys()}
    if isinstance(outcome, lp.Infeasible):
        raise RuntimeError("the axioms have no solution, though the zero function meets them all")
    return Proof(rows.steps(outcome.multipliers)) if outcome.value + goal.constant >= 0 else outcome.point


def _solve_negation(rows: Rows, clause: Clause) -> Proof | lp.Vector:
    """Look for a point with each weak alternative below 0 by a margin, and each strict one at most 0."""
    margin = rows.unknown()
    negations = [
        rows.add(Inequality.of([*((-c, s) for s, c in x.terms.items()), (strict - 1, margin)], -x.constant))
        for x, strict in clause
    ]
    rows.add(Inequality({margin: -1}, 1))
    outcome = rows.minimise({margin: -1})
    if isinstance(outcome, lp.Unbounded):
        raise RuntimeError("the margin is unbounded, though it is at most 1")
    if isinstance(outcome, lp.Optimal) and outcome.value < 0:
        return {j: x for j, x in outcome.point.items() if j != margin}
    scale = max(outcome.multipliers.get(r, 0) for r in negations)
    multipliers = {r: simplest(Fraction(y) / scale) for r, y in outcome.multipliers.items()}
    return Proof(rows.steps(multipliers), [multipliers.get(r, 0) for r in negations])
