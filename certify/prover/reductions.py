"""Linear programs for one goal, from the smallest to the full one.

Each is sound. It yields a proof, or functions that may be counterexamples, or nothing.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of, members
from certify.prover import linear, places
from certify.prover.candidates import from_term, padded, simple_functions
from certify.prover.rows import Rows
from certify.prover.symmetry import Profiles, interchangeable
from certify.verifier.axioms import COVER, Axioms
from certify.verifier.conditions import Monotone, Nonnegative, Normalised, Place
from certify.verifier.farkas import Proof
from certify.verifier.goals import Goal
from certify.verifier.inequalities import Inequality

Results = Iterator[Proof | SetFunction]

# Up to here the full program is as quick as any, and proofs are never averaged.
FEW_ITEMS = 6
MOST_SETS = 400
MOST_SETS_TO_PAIR = 130
MOST_PROFILES = 20_000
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


def simple(axioms: Axioms, goal: Goal) -> Results:
    """No program at all: a few functions that often are counterexamples."""
    return simple_functions(goal, axioms.n)


def prefixes(axioms: Axioms, goal: Goal) -> Results:
    """The goal's sets, and the chain {1}, {1,2}, …, N."""
    if FEW_ITEMS < axioms.n < MOST_SETS:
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
    return axioms.n > FEW_ITEMS and bool({"submodular", "supermodular"} & axioms.conditions.keys())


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
    if axioms.n > FEW_ITEMS:
        yield from _within(axioms, goal, closure(goal.sets | {0}, min(MOST_SETS, 1 << axioms.n - 2) // 2))


def pairs(axioms: Axioms, goal: Goal) -> Results:
    """Submodularity at each pair of the goal's sets, or of their unions, wherever that leads."""
    sets = closure(goal.sets | {0}, MOST_SETS_TO_PAIR, intersections=False) or goal.sets | {0}
    if not _is_modular_sided(axioms) or len(sets) > MOST_SETS_TO_PAIR:
        return
    crossing = [(a, b) for a, b in combinations(sorted(sets), 2) if a & ~b]
    growths = list(places.places_within(Monotone(), axioms.n, sets))
    for new in sorted({x for a, b in crossing for x in (a | b, a & b)} - sets):
        checkpoint("writing out the axioms")
        below, above = [s for s in sets if not s & ~new], [s for s in sets if not new & ~s]
        growths += [(s, new) for s in below if not any(s != t and not s & ~t for t in below)]
        growths += [(new, s) for s in above if not any(s != t and not t & ~s for t in above)]
    yield from _pairs_proved(axioms, goal, crossing, growths)


def split_items(sets: Collection[int], n: int, most: int) -> list[int] | None:
    """The parts into which the sets cut their union; None if there are more than ``most``."""
    parts, outside = [], (1 << n) - 1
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


Reduction = Callable[[Axioms, Goal], Results]

# Switches: what is tried before the full program, in this order.
QUICK: tuple[Reduction, ...] = (listed, clauses, simple, prefixes, symmetric, chain, lattice, pairs)
THOROUGH: tuple[Reduction, ...] = (merged, full)
