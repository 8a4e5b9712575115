"""The hard instances of "Learning Valuation Functions": XOS, OXS and matroid families."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import whole_parameter
from certify.core.setfunction import Items, SetFunction
from certify.families.arguments import Positions, listed
from certify.families.registry import family

MOST_SETS = 20_000
MOST_LEAVES = 2_000_000
FANO_LINES = ((1, 2, 3), (1, 4, 5), (1, 6, 7), (2, 4, 6), (2, 5, 7), (3, 4, 7), (3, 5, 6))


def polynomial_sets(q: int, d: int) -> list[list[int]]:
    """The graphs of the polynomials of degree at most d modulo the prime q; (x, y) is position q·x + y.

    >>> polynomial_sets(2, 1)
    [[0, 2], [1, 3], [0, 3], [1, 2]]
    """
    if q > MOST_SETS or d > 20 or q ** (d + 1) > MOST_SETS or q ** (d + 2) > MOST_LEAVES:
        raise TooLarge(
            f"the family has q^(d+1) sets; the limits are {MOST_SETS:,} sets and {MOST_LEAVES:,} leaves"
        )
    if q < 2 or any(q % k == 0 for k in range(2, math.isqrt(q) + 1)):
        raise InputError(f"q must be a prime, not {q}")
    if not 0 <= d < q:
        raise InputError(f"d must be from 0 to q − 1 = {q - 1}, not {d}")
    return [
        [q * x + sum(c * x**k for k, c in enumerate(reversed(coefficients))) % q for x in range(q)]
        for coefficients in product(range(q), repeat=d + 1)
    ]


def chosen_members(count: int, members: Iterable[int] | None, seed: int) -> list[int]:
    """Positions among ``count`` sets: ``members``, which count from 1, or else a seeded coin for each set."""
    if members is None:
        coins = random.Random(whole_parameter(seed, "seed"))
        return [k for k in range(count) if coins.random() < 0.5]
    return Positions(count).of_set([members] if isinstance(members, int) else members, "members")


@family("xos-lower-bound")
def xos_lower_bound(q: int, d: int, members: Iterable[int] | None = None, seed: int = 0) -> SetFunction:
    """XOS on q² items: q on the chosen polynomials' graphs, and d on the other graphs of degree ≤ d.

    The value of S is the larger of min(|S|, d) and its largest overlap with a chosen graph.
    """
    q, d = whole_parameter(q, "q"), whole_parameter(d, "d")
    sets = polynomial_sets(q, d)
    floor = terms.minimum(terms.count(range(q * q)), terms.constant(d))
    overlaps = (terms.count(sets[k]) for k in chosen_members(len(sets), members, seed))
    return SetFunction.from_term(terms.maximum(floor, *overlaps), q * q)


def _goemans_parts(n: Items, alpha: Any, beta: Any, hidden: Any) -> tuple[Positions, int, int, list[int]]:
    positions, alpha, beta = Positions(n), whole_parameter(alpha, "alpha"), whole_parameter(beta, "beta")
    if hidden is None:
        inside = set(range(min(alpha, positions.ground.n)))
    else:
        inside = set(positions.of_set([hidden] if isinstance(hidden, int) else hidden, "hidden"))
    return positions, alpha, beta, [i for i in range(positions.ground.n) if i not in inside]


@family("goemans")
def goemans(n: Items, alpha: int, beta: int, hidden: Iterable[Any] | None = None) -> SetFunction:
    """min(β + |S∖X|, |S|, α) for a hidden set X, by default the first α items.

    >>> goemans(3, 2, 1).values()
    [0, 1, 1, 1, 1, 2, 2, 2]
    """
    positions, alpha, beta, outside = _goemans_parts(n, alpha, beta, hidden)
    size = terms.count(range(positions.ground.n))
    term = terms.minimum(terms.add(terms.constant(beta), terms.count(outside)), size, terms.constant(alpha))
    return SetFunction.from_term(term, positions.ground)


@family("goemans-trees")
def goemans_trees(n: Items, alpha: int, beta: int, hidden: Iterable[Any] | None = None) -> SetFunction:
    """The goemans function as OXS: min(α, β) trees on all items, and the rest of α outside X."""
    positions, alpha, beta, outside = _goemans_parts(n, alpha, beta, hidden)
    count = positions.ground.n
    # No matching uses more trees of one kind than there are items.
    wide, narrow = min(alpha, beta, count), min(max(0, alpha - beta), count)
    if (wide + narrow) * count > MOST_LEAVES:
        raise TooLarge(
            f"the trees would have more than {MOST_LEAVES:,} leaves; the family goemans needs none"
        )
    trees = [dict.fromkeys(range(count), 1)] * wide + [dict.fromkeys(outside, 1)] * narrow
    return SetFunction.from_term(terms.Matching(trees), positions.ground)


def capacities(
    sets: Sequence[Sequence[int]], b: int, sizes: range
) -> Iterator[tuple[list[int], set[int], int]]:
    """For each J of one of these sizes: J, the union A(J) of its sets, and g(J) = b|J| − Σ|A_j| + |A(J)|."""
    sizes = range(sizes.start, min(sizes.stop, len(sets) + 1))
    total = 0
    for size in sizes:
        if (total := total + math.comb(len(sets), size)) > 10 * MOST_SETS:
            raise TooLarge(f"there are more than {10 * MOST_SETS:,} groups of sets to check; lower tau")
    for size in sizes:
        for group in combinations(range(len(sets)), size):
            checkpoint("checking the groups of sets")
            union = set[int]().union(*(sets[j] for j in group))
            yield list(group), union, b * size - sum(len(sets[j]) for j in group) + len(union)


def short_capacity(sets: Sequence[Sequence[int]], b: int, d: int, tau: int) -> str | None:
    """Why these sets are not known to give a Balcan–Harvey matroid, or None if they are."""
    for group, _, capacity in capacities(sets, b, range(1, 2 * tau - 1)):
        if capacity < (needed := 0 if len(group) < tau else d):
            return f"the sets {[j + 1 for j in group]} have g = {capacity}, and need at least {needed}"
    return None


@family("balcan-harvey")
def balcan_harvey(
    sets: Iterable[Iterable[Any]] = FANO_LINES,
    b: int = 2,
    d: int = 3,
    tau: int = 2,
    items: Items | None = None,
) -> SetFunction:
    """The rank-d matroid in which each of the sets has rank at most b; by default, the Fano plane.

    I is independent if |I| ≤ d and |I ∩ A(J)| ≤ g(J) for every group J of fewer than τ sets.
    """
    given = [listed(entry, "each set") for entry in listed(sets, "sets")]
    positions = Positions(items, (item for entry in given for item in entry))
    groups = [positions.of_set(entry, f"set {k}") for k, entry in enumerate(given, 1)]
    b, d, tau = whole_parameter(b, "b"), whole_parameter(d, "d"), whole_parameter(tau, "tau", 2)
    if (reason := short_capacity(groups, b, d, tau)) is not None:
        raise InputError(reason)
    # Tight groups uncross, so below rank d a single group bounds the rank of a set.
    size = terms.count(range(positions.ground.n))
    bounds = (
        terms.add(size, terms.linear(dict.fromkeys(union, -1), capacity))
        for _, union, capacity in capacities(groups, b, range(tau))
    )
    return SetFunction.from_term(terms.minimum(terms.constant(d), *bounds), positions.ground)
