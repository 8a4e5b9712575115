"""Sketches h ≤ f ≤ α·h from "Learning Valuation Functions". Each keeps a power of h, exactly."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from certify.core import terms
from certify.core.errors import InputError
from certify.core.limits import require_table
from certify.core.numbers import Exact, simplest, whole_parameter
from certify.core.setfunction import SetFunction, require_function
from certify.core.sets import members
from certify.core.terms.arithmetic import Apply, Linear
from certify.core.terms.source import MAX_ROOT
from certify.core.values import Table
from certify.families.bciw_ellipsoid import ellipsoid_weights, farthest_clause
from certify.families.registry import family
from certify.verifier.inequalities import Inequality

Clauses = list[list[Exact]]


def written_clauses(function: SetFunction) -> Clauses | None:
    """The clauses of a function that is written as a maximum of non-negative additive ones."""
    if not isinstance(function.source, terms.TermSource):
        return None
    term = function.source.term
    clauses: Clauses = []
    for part in term.parts if isinstance(term, Apply) and term.op == "max" else [term]:
        if not (isinstance(part, Linear) and part.constant == 0 == part.bounds[0]):
            return None
        clauses.append([0] * function.n)
        for start, stop, weight in part.runs:
            clauses[-1][start:stop] = [weight] * (stop - start)
    return clauses


def clauses_of(function: SetFunction) -> Clauses:
    """Clauses whose maximum is an XOS function: its own, or else some that are found from its table."""
    if (written := written_clauses(function)) is not None:
        return written
    from certify.engines.xos import exact_clauses

    return exact_clauses(function.table()) or [[0] * function.n]


def _degree(value: object, name: str) -> int:
    if (degree := whole_parameter(value, name, 1)) > MAX_ROOT:
        raise InputError(f"{name} must be at most {MAX_ROOT}")
    return degree


def closest_linear(table: Table, power: int = 2) -> tuple[list[Exact], Exact] | None:
    """Weights w ≥ 0 and the least R ≥ 1 with w(S) ≤ f(S)^power ≤ R·w(S) for all S; None if there is no R.

    >>> closest_linear(Table.read([0, 1, 1, 1]))
    ([Fraction(1, 2), Fraction(1, 2)], 2)
    """
    from certify.engines import lp

    n = table.n
    require_table(n, 200)
    if table.bounds[0] < 0 or table.at(0) != 0:
        return None
    powers = table.numerators().astype(object) ** power
    # The unknowns are v = R·w, in units of the largest power, and then R.
    unit = max(int(powers.max()), 1)

    def above(mask: int) -> Inequality:
        return Inequality(dict.fromkeys(members(mask), 1), -Fraction(powers[mask], unit))

    def below(mask: int) -> Inequality:
        return Inequality.of([*((-1, i) for i in members(mask)), (Fraction(powers[mask], unit), n)])

    def separate(point: Mapping[int, Exact], is_ray: bool) -> Iterator[Inequality]:
        sums = terms.TermSource(terms.linear([point.get(i, 0) for i in range(n)]), n).tabulate()
        values, targets = sums.cells.astype(object) * unit, powers * sums.denominator
        ratio = point.get(n, 0)
        sides = [(below, values * ratio.denominator, targets * ratio.numerator), (above, targets, values)]
        for row, small, large in sides[: 2 - is_ray]:
            broken = np.flatnonzero(small > large)
            closeness = ((large[broken] << 30) // small[broken]).astype(np.int64)
            yield from map(row, broken[np.argsort(closeness, kind="stable")[: 2 * n]].tolist())

    starts = [*(1 << i for i in range(n)), (1 << n) - 1] if n else []
    rows = [Inequality({n: 1}, -1), *map(above, starts), *map(below, starts)]
    outcome = lp.minimise({n: 1}, rows, lambda point, is_ray: list(separate(point, is_ray)))
    if not isinstance(outcome, lp.Optimal):
        return None
    scale = Fraction(unit, table.integral().denominator ** power) / outcome.value
    return [simplest(outcome.point.get(i, 0) * scale) for i in range(n)], simplest(outcome.value)


@family("root-of-linear")
def root_of_linear(function: SetFunction, power: int = 2) -> SetFunction:
    """The root of a linear function that is below a valuation and closest to it: within √n, if it is XOS."""
    degree = _degree(power, "power")
    if (found := closest_linear(require_function(function).table(), degree)) is None:
        raise InputError(
            "no root of a linear function is within a factor of it: "
            "no value may be negative, and a set must be worth 0 exactly when all its items are"
        )
    return SetFunction.from_term(terms.linear(found[0]), function.ground, root=degree)


@family("ellipsoid-sketch")
def ellipsoid_sketch(function: SetFunction) -> SetFunction:
    """The root of a linear function that is below an XOS function and within √(n+1), by ellipsoids."""
    clauses = clauses_of(require_function(function))
    weights, _ = ellipsoid_weights(
        [max(column) for column in zip(*clauses, strict=True)], farthest_clause(clauses)
    )
    return SetFunction.from_term(terms.linear(weights), function.ground, root=2)


def mean_of_powers(clauses: Sequence[Sequence[Exact]], degree: int) -> terms.Term:
    """The polynomial (1/R)·Σ_j k_j^degree of R clauses."""
    powers = (terms.apply("power", terms.linear(clause), terms.constant(degree)) for clause in clauses)
    return terms.scale(terms.add(*powers), Fraction(1, len(clauses)))


@family("polynomial-sketch")
def polynomial_sketch(function: SetFunction, degree: int) -> SetFunction:
    """The L-th root of a degree-L polynomial that is below an XOS function with R clauses, within R^(1/L)."""
    degree = _degree(degree, "degree")
    term = mean_of_powers(clauses_of(require_function(function)), degree)
    return SetFunction.from_term(term, function.ground, root=degree)
