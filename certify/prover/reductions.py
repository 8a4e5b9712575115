"""Linear programs for one goal, from the smallest to the full one.

Each is sound. It yields a proof, or functions that may be counterexamples, or nothing.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of, members
from certify.core.statements import nodes
from certify.engines import lp
from certify.prover import linear, places
from certify.prover.candidates import from_term, padded, simple_functions
from certify.prover.rows import Rows
from certify.prover.symmetry import Profiles, interchangeable
from certify.verifier.axioms import COVER, Axioms
from certify.verifier.conditions import Monotone, Nonnegative, Normalised, Place
from certify.verifier.farkas import Proof
from certify.verifier.goals import Goal
from certify.verifier.inequalities import Inequality
from certify.verifier.quadratics import quadratic, times

Results = Iterator[Proof | SetFunction]

# Up to here the full program is as quick as any, and proofs are never averaged.
FEW_ITEMS = 6
MOST_SETS = 400
MOST_SETS_TO_PAIR = 130
MOST_PROFILES = 20_000
MOST_FACTORS = 160
MOST_ROWS = 100_000
_KEEP_UNDER_MERGING = {"normalised", "nonnegative", "monotone", "submodular", "supermodular", "subadditive"}
_KEEP_UNDER_MERGING |= {"sum", "maximum", COVER}


def closure(sets: Iterable[int], most: int, intersections: bool = True) -> set[int] | None:
    """All unions, and perhaps intersections, of the sets; None if there are more than ``most``."""
    family = set(sets)
    fresh = set(family)
    while fresh and len(family) <= most:
        a = fresh.pop()
        new = ({a | b for b in family} | {a & b for b in family if intersections}) - family
        family |= new
        fresh |= new
    return family if len(family) <= most else None


def _proved(rows: Rows, goal: Goal) -> Results:
    if isinstance(result := linear.solve(rows, goal.alternatives or ()), Proof):
        yield result


def _within(axioms: Axioms, goal: Goal, family: Collection[int] | None) -> Results:
    if family is not None and len(family) <= MOST_SETS:
        yield from _proved(Rows.within(axioms, family), goal)


def listed(axioms: Axioms, goal: Goal) -> Results:
    """Only the sets that the goal names."""
    return _within(axioms, goal, goal.sets | {0})


def clauses(axioms: Axioms, goal: Goal) -> Results:
    """For XOS, one clause for each set that the goal bounds from above. That is complete for XOS alone."""
    pairs = [pair for inequality, _ in goal.alternatives or () for pair in inequality.terms.items()]
    targets, parts = (sorted({s for s, c in pairs if s and c * sign > 0}) for sign in (-1, 1))
    if not places.needs_clauses(axioms) or len(targets) * (len(parts) + axioms.n) > MOST_ROWS:
        return
    rows = Rows(axioms)
    rows.add_places(Normalised(), [()])
    rows.add_places(Nonnegative(), [(part,) for part in parts])
    for target in targets:
        rows.add_clause(target, [part for part in parts if part & target])
    if isinstance(result := linear.solve(rows, goal.alternatives or ()), Proof):
        yield result
        return
    for point in linear.scalings(result):
        found = [
            terms.linear({i: point.get(w, 0) for i, w in weights.items()})
            for weights in rows.clauses.values()
        ]
        yield from_term(terms.maximum(terms.linear({}), *found), axioms.n)


def prefixes(axioms: Axioms, goal: Goal) -> Results:
    """The goal's sets, and the chain {1}, {1,2}, …, N."""
    if axioms.n < MOST_SETS:
        yield from _within(axioms, goal, goal.sets | {(1 << k) - 1 for k in range(axioms.n + 1)})


def symmetric(axioms: Axioms, goal: Goal) -> Results:
    """One unknown for each profile. That is complete for most convex classes."""
    if axioms.n <= FEW_ITEMS or goal.alternatives is None or len(goal.alternatives) != 1:
        return
    ((inequality, strict),) = goal.alternatives
    profiles = Profiles(interchangeable(inequality, axioms.n))
    # Where few sets are named, merging the items of each block leaves far fewer unknowns.
    atoms = split_items(goal.sets, axioms.n, FEW_ITEMS + 2)
    if profiles.count > min(MOST_PROFILES, 1 << axioms.n - 1) or (atoms and profiles.count > 8 << len(atoms)):
        return
    result = linear.solve(profiles.rows(axioms), ((profiles.reduced(inequality), strict),))
    if isinstance(result, Proof):
        yield replace(result, blocks=profiles.blocks)
    else:
        yield from (from_term(profiles.term(point), axioms.n) for point in linear.scalings(result))


def _pairs_proved(axioms: Axioms, goal: Goal, pairs: Iterable[Place], growths: Iterable[Place]) -> Results:
    rows = Rows(axioms)
    wanted = {"submodular": pairs, "supermodular": pairs, "monotone": growths, "normalised": [()]}
    for condition in places.essential(axioms):
        rows.add_places(condition, wanted.get(condition.name, []))
    return _proved(rows, goal)


def _is_modular_sided(axioms: Axioms) -> bool:
    return bool({"submodular", "supermodular"} & axioms.conditions.keys())


def chain(axioms: Axioms, goal: Goal) -> Results:
    """The pieces that one chain cuts from the goal's sets, as in the proof of Shearer's inequality."""
    sets = goal.sets
    if not _is_modular_sided(axioms) or sum(map(int.bit_count, sets)) > MOST_ROWS // 2:
        return
    cuts = {(s & (1 << i) - 1, 1 << i) for s in sets for i in members(s)}
    pairs = sorted((before | item, item - 1) for before, item in cuts if before != item - 1)
    yield from _pairs_proved(axioms, goal, pairs, [((1 << i) - 1, 1 << i) for i in range(axioms.n)])


def lattice(axioms: Axioms, goal: Goal) -> Results:
    """The unions and intersections of the goal's sets, while they are few."""
    return _within(axioms, goal, closure(goal.sets | {0}, min(MOST_SETS, 1 << axioms.n) // 2))


def _paired(axioms: Axioms, goal: Goal, sets: set[int], crossing: list[tuple[int, int]]) -> Results:
    """Submodularity at these pairs, each new union or intersection tied to its neighbours in ``sets``."""
    growths = list(places.places_within(Monotone(), axioms.n, sets))
    rising = sorted(sets, key=int.bit_count)
    for new in sorted({x for a, b in crossing for x in (a | b, a & b)} - sets):
        checkpoint("writing out the axioms")
        growths += [(new, s) for s in places.least_above(new, rising)]
        growths += [(~s, new) for s in places.least_above(~new, [~s for s in reversed(rising)])]
    return _pairs_proved(axioms, goal, crossing, growths)


def unions(axioms: Axioms, goal: Goal) -> Results:
    """Pairs whose union is one of the goal's sets, or of their unions if those are few."""
    sets = closure(goal.sets | {0}, MOST_SETS_TO_PAIR // 2, intersections=False) or goal.sets | {0}
    if _is_modular_sided(axioms) and axioms.n > FEW_ITEMS and len(sets) <= MOST_SETS:
        # Any two large sets have N as their union, which says little about them.
        common = (1 << axioms.n) - 1 if len(sets) > MOST_SETS_TO_PAIR else -1
        crossing = [(a, b) for a, b in combinations(sorted(sets), 2) if a & ~b and common != a | b in sets]
        yield from _paired(axioms, goal, sets, crossing)


def pairs(axioms: Axioms, goal: Goal) -> Results:
    """All pairs of the goal's sets, or of their unions if those are few."""
    sets = closure(goal.sets | {0}, MOST_SETS_TO_PAIR, intersections=False) or goal.sets | {0}
    if (
        _is_modular_sided(axioms)
        and axioms.n > FEW_ITEMS
        and len(sets) <= min(MOST_SETS_TO_PAIR, 1 << axioms.n - 3)
    ):
        yield from _paired(axioms, goal, sets, [(a, b) for a, b in combinations(sorted(sets), 2) if a & ~b])


def split_items(sets: Collection[int], n: int, most: int) -> list[int] | None:
    """The parts into which the sets cut their union; None if there are more than ``most``."""
    parts: list[int] = []
    outside = (1 << n) - 1
    for s in sets:
        parts = [piece for part in parts for piece in (part & s, part & ~s) if piece] + [s & outside] * bool(
            s & outside
        )
        outside &= ~s
        if len(parts) > most:
            return None
    return sorted(parts, key=lambda part: part & -part)


def merged(axioms: Axioms, goal: Goal) -> Results:
    """The full program, with one item for each group of items that the goal never separates."""
    atoms = split_items(goal.sets, axioms.n, min(axioms.n - 1, 12))
    if atoms is None or axioms.n <= FEW_ITEMS:
        return

    def small(inequality: Inequality) -> Inequality:
        pairs = (
            (c, mask_of(k for k, atom in enumerate(atoms) if atom & s)) for s, c in inequality.terms.items()
        )
        return Inequality.of(pairs, inequality.constant)

    reduced = Goal(tuple((small(inequality), strict) for inequality, strict in goal.alternatives or ()))
    for result in full(replace(axioms, n=len(atoms)), reduced):
        if isinstance(result, SetFunction):
            yield padded(result, [(atom & -atom).bit_length() - 1 for atom in atoms], axioms.n)
        elif all(step.condition in _KEEP_UNDER_MERGING for step in result.steps):
            steps = [
                replace(x, sets=tuple(sum(atoms[k] for k in members(s)) for s in x.sets))
                for x in result.steps
            ]
            yield replace(result, steps=steps)


def full(axioms: Axioms, goal: Goal) -> Results:
    """Every set. That is complete for the convex classes."""
    if isinstance(result := linear.solve(Rows.full(axioms), goal.alternatives or ()), Proof):
        yield result
        return
    for point in linear.scalings({s: x for s, x in result.items() if s >= 0}):
        yield SetFunction.from_table([point.get(s, 0) for s in range(1 << axioms.n)])


def products(axioms: Axioms, goal: Goal, family: Collection[int] | None) -> Results:
    """For a quadratic goal: the linear axioms and their products in pairs, among these sets or all."""
    n = axioms.n
    if (only := quadratic(goal.formula, n)) is None or (family is None and n > 4):
        return
    steps = [
        step
        for condition in places.essential(axioms)
        for where in [condition.places(n) if family is None else places.places_within(condition, n, family)]
        for step, requirement in places.requirements_at(condition, n, where)
        if len(requirement) == 1 and requirement[0].terms
    ]
    steps += places.covers(n) if family is None and places.needs_clauses(axioms) else []
    if len(steps) > MOST_FACTORS:
        return
    forms = [axioms.inequality(step) for step in steps]
    both = list(combinations_with_replacement(range(len(steps)), 2))
    outcome = lp.minimise(only[0].terms, [*forms, *(times(forms[j], forms[k], n) for j, k in both)])
    if isinstance(outcome, lp.Optimal) and nodes.make(goal.formula.op, outcome.value + only[0].constant):
        used = sorted(outcome.multipliers.items())
        multiplied = [(both[r - len(steps)], y) for r, y in used if r >= len(steps)]
        yield Proof(
            [replace(steps[r], multiplier=y) for r, y in used if r < len(steps)],
            products=[(replace(steps[j], multiplier=y), steps[k]) for (j, k), y in multiplied],
        )


Reduction = Callable[[Axioms, Goal], Results]

# Switches: what is tried before the full program, in this order.
QUICK: tuple[Reduction, ...] = (
    listed,
    clauses,
    simple_functions,
    prefixes,
    lattice,
    unions,
    symmetric,
    chain,
    pairs,
)
THOROUGH: tuple[Reduction, ...] = (merged, full)
