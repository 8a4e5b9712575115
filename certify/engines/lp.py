"""Exact linear programming. HiGHS searches in floats; every answer is recovered and checked in rationals."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from certify.core.numbers import Exact, absolute, simplest
from certify.engines.lp_exact import Infeasible, Optimal, Program, Unbounded, Vector, dot
from certify.engines.lp_search import Search
from certify.verifier.inequalities import Inequality

__all__ = ["Infeasible", "Optimal", "Outcome", "Separator", "Unbounded", "Vector", "dot", "minimise"]

Outcome = Optimal | Infeasible | Unbounded
# Given a point, or a ray (True), some rows that it violates; none if it satisfies them all.
Separator = Callable[[Vector, bool], Iterable[Inequality]]

MOST_REFINEMENTS = 30
_MODERATE = 1000


def minimise(
    objective: Mapping[int, Exact], rows: Sequence[Inequality], separate: Separator | None = None
) -> Outcome:
    """Minimise Σ objective[j]·x_j over free unknowns, named by any integers, with every row at least 0.

    Vectors leave out their zeros. Multipliers are positive and keyed by the position of the row; rows that
    ``separate`` gives are numbered on from the last.

    >>> minimise({7: 1}, [Inequality({7: 3}, -1)])
    Optimal(value=Fraction(1, 3), point={7: Fraction(1, 3)}, multipliers={0: Fraction(1, 3)})
    """
    known = list(rows)
    while True:
        outcome = _minimise(objective, known)
        if separate is None or isinstance(outcome, Infeasible):
            return outcome
        point, is_ray = outcome.point, False
        if isinstance(outcome, Unbounded) and (new := list(separate(outcome.ray, True))):
            point, is_ray = outcome.ray, True
        elif not (new := list(separate(point, False))):
            return outcome
        if all(dot(row.terms, point) + (0 if is_ray else row.constant) >= 0 for row in new):
            raise RuntimeError("none of the generated rows is violated")
        known += new


def _minimise(objective: Mapping[int, Exact], rows: Sequence[Inequality]) -> Outcome:
    """Number the unknowns from 0 and bring each row to a moderate size, then undo both in the answer."""
    names = sorted({j for row in rows for j in row.terms}.union(objective))
    number = {name: j for j, name in enumerate(names)}
    scaled, units = [], {}
    for r, row in enumerate(rows):
        unit = max(map(absolute, row.terms.values()), default=1) or 1
        if 1 <= unit <= _MODERATE:
            scaled.append(Inequality({number[j]: c for j, c in row.terms.items() if c}, row.constant))
        else:
            units[r] = factor = 1 / Fraction(unit)
            scaled.append(
                Inequality({number[j]: c * factor for j, c in row.terms.items() if c}, row.constant * factor)
            )
    outcome = _decide(Program({number[j]: c for j, c in objective.items() if c}, scaled, len(names)))

    def named(vector: Vector) -> Vector:
        return {names[j]: x for j, x in vector.items()}

    if isinstance(outcome, Unbounded):
        return Unbounded(named(outcome.point), named(outcome.ray))
    multipliers = {r: simplest(y * units.get(r, 1)) for r, y in outcome.multipliers.items()}
    if isinstance(outcome, Infeasible):
        return Infeasible(multipliers)
    return Optimal(outcome.value, named(outcome.point), multipliers)


def _decide(program: Program) -> Outcome:
    """Reduce the program to ones that are sure to have an optimum."""
    rows, size = program.rows, program.size
    is_cone = not any(row.constant for row in rows)
    if not is_cone and size and (found := _refined(Search(program))):
        return found
    start: Vector = {}
    if any(row.constant < 0 for row in rows):
        loosened = [Inequality(row.terms | {size: 1}, row.constant) for row in rows]
        nearest = _optimum(Program({size: 1}, [*loosened, Inequality({size: 1})], size + 1))
        if nearest.value > 0:
            return Infeasible({r: y for r, y in nearest.multipliers.items() if r < len(rows)})
        start = nearest.point
    if not program.objective:
        return Optimal(0, start, {})
    directions = rows if is_cone else [Inequality(row.terms) for row in rows]
    box = [Inequality({j: sign}, 1) for j in range(size) for sign in (1, -1)]
    steepest = _optimum(Program(program.objective, [*directions, *box], size))
    if steepest.value < 0:
        return Unbounded(start, steepest.point)
    return Optimal(0, {}, steepest.multipliers) if is_cone else _optimum(program)


def _optimum(program: Program) -> Optimal:
    search = Search(program)
    if found := _refined(search):
        return found
    return program.pivot_to_optimum(search.basis())


def _checked(program: Program, point: Vector, multipliers: Vector, slacks: Sequence[Exact]) -> Optimal | None:
    """The optimum, if the two solutions are feasible and leave no gap."""
    if min(slacks, default=0) < 0 or any(r < 0 or y < 0 or slacks[r] for r, y in multipliers.items()):
        return None
    total = Inequality.of(
        (y * c, j) for r, y in multipliers.items() for j, c in program.rows[r].terms.items()
    )
    if total.terms != program.objective:
        raise RuntimeError("the recovered multipliers do not give the objective")
    return Optimal(simplest(dot(program.objective, point)), point, multipliers)


def _refined(search: Search) -> Optimal | None:
    """The exact optimum, if HiGHS can be led to its basis."""
    program = search.program
    if not search.run():
        return None
    if abs(search.value()) < 1e-9:
        # The usual end of a proof: the origin is optimal, and only a few rows take part.
        multipliers = program.combination(search.support(), program.objective)
        constants = [row.constant for row in program.rows]
        if multipliers is not None and (found := _checked(program, {}, multipliers, constants)):
            return found
    seen: set[tuple[int, ...]] = set()
    while len(seen) < MOST_REFINEMENTS and (basis := tuple(search.basis())) not in seen:
        seen.add(basis)
        point, multipliers = program.vertex(basis), program.combination(basis, program.objective)
        if point is None or multipliers is None:
            return None
        slacks = program.slacks(point)
        if found := _checked(program, point, multipliers, slacks):
            return found
        search.magnify(multipliers, slacks)
        if not search.run():
            return None
    return None
