"""Walking through price space to each tree.

Take the trees with their weights as high as they can be. At prices p, each tree likes best some items, or
staying idle, and the demand matroid is the transversal matroid of those likes. So a cyclic flat of corank c
is shunned by exactly c trees, and Möbius inversion tells how many trees shun it and no larger one. Lowering
that flat's prices leads towards those trees, and where a tree shuns no flat, its weights are the prices.
A negative count is a broken Mason–Ingleton inequality.

That a valuated matroid is transversal when all its connected initial matroids are is a theorem of Fink and
Olarte (arXiv:1903.08288); so a wary, thorough walk finds an obstruction if there are no trees.
"""

from collections import Counter
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from certify.core.budget import checkpoint
from certify.core.sets import mask_of, set_sizes
from certify.core.values import Cells
from certify.engines.oxs.demand import Flags, Market

Trees = list[list[int]]


class Care(Flag):
    """How hard a walk tries."""

    # Stop after many steps, as a walk should on a table that may not be gross substitutes.
    HASTY = 0
    PATIENT = auto()
    # Miss no obstruction at the prices visited.
    WARY = auto()
    # Visit every vertex of price space.
    THOROUGH = auto()
    # Pass over obstructions, which noise can fake, to collect likely trees.
    LENIENT = auto()


@dataclass(frozen=True)
class Obstruction:
    """Prices, and cyclic sets of the demand matroid that break the inequality; bit n is the dummies."""

    prices: list[int]
    sets: list[int]


def fewest_trees(cells: Cells, slack: int = 0) -> int:
    """The size of the smallest set that is worth as much as all the items: the number of trees needed."""
    enough = max(int(cells[-1]) - slack, int(cells.min()))
    return int(set_sizes(len(cells).bit_length() - 1)[cells >= enough].min())


def _left_over(subset: int, corank: int, counts: dict[int, int], prices: list[int]) -> int | Obstruction:
    """How many of the ``corank`` trees that may shun a set do not shun a larger flat."""
    above = []
    for flat, count in counts.items():
        if flat & subset == subset:
            corank -= count
            above.append(flat)
            if corank < 0:
                return Obstruction(prices, [a for a in above if not any(a & b == b != a for b in above)])
    return corank


def _multiplicities(flats: dict[int, int], prices: list[int], care: Care) -> dict[int, int] | Obstruction:
    """For each cyclic flat, largest first, how many trees shun it and no larger one."""
    counts: dict[int, int] = {}
    for flat in sorted(flats, key=int.bit_count, reverse=True):
        if isinstance(left := _left_over(flat, flats[flat], counts, prices), Obstruction):
            if Care.LENIENT not in care:
                return left
        elif left:
            counts[flat] = left
    return counts


def _overcrowded(
    market: Market, demanded: Flags, counts: dict[int, int], prices: list[int]
) -> Obstruction | None:
    """Look at the intersections of the flats too: they need not be cyclic, and may be shunned too often."""
    meets: set[int] = set()
    for flat in counts:
        meets |= {flat, *(flat & other for other in meets)}
    bases = np.flatnonzero(demanded)
    for subset in sorted(meets - counts.keys()):
        checkpoint("searching for OXS trees")
        corank = market.trees - int(market.overlap(subset, bases).max())
        if isinstance(left := _left_over(subset, corank, counts, prices), Obstruction):
            return left
    return None


def _unclaimed(counts: dict[int, int], trees: Trees, prices: list[int], slack: int) -> Counter[int]:
    """The multiplicities that the trees found so far do not account for."""
    left = Counter(counts)
    for tree in trees:
        gains = [*(weight - price for weight, price in zip(tree, prices, strict=True)), 0]
        enough = max(gains) - slack
        liked = mask_of(i for i, gain in enumerate(gains) if gain >= enough)
        left[next((flat for flat in counts if not flat & liked), 0)] -= 1
    return left


def _lowered(market: Market, prices: list[int], flat: int, slack: int) -> list[int] | None:
    """Make the flat cheaper than the rest, until a set with more of it is demanded."""
    surplus, overlap = market.surplus(prices), market.overlap(flat)
    demanded = surplus >= int(surplus.max()) - slack
    level = overlap[demanded].max()
    beyond, tied = np.flatnonzero(overlap == level + 1), np.flatnonzero(demanded & (overlap == level))
    if not len(beyond):
        return None
    target = beyond[surplus[beyond].argmax()]
    # Measuring from the nearest demanded set keeps rounding errors from compounding.
    source = tied[np.bitwise_count(market.masks[tied] ^ market.masks[target]).argmin()]
    step = int(surplus[source]) - int(surplus[target])
    moved = [price + step * ((flat >> market.n) - (flat >> i & 1)) for i, price in enumerate(prices)]
    return moved if step > 0 and max(map(abs, moved)) <= market.price_bound else None


def _walk(cells: Cells, count: int, slack: int, care: Care) -> Trees | Obstruction:
    market, trees = Market(cells, count), Trees()
    slack = min(slack, market.price_bound)
    seen: set[object] = set()
    path: list[tuple[list[int], dict[int, int], list[int]]] = []
    prices: list[int] | None = [int(cells[1 << i]) - int(cells[0]) for i in range(market.n)]
    heading, thorough = 0, Care.THOROUGH in care
    while Care.PATIENT in care or len(seen) < 8 * (market.n + 1) * count:
        if prices is not None:
            surplus = market.surplus(prices)
            demanded = surplus >= int(surplus.max()) - slack
            place = np.packbits(demanded).tobytes() if slack or thorough else tuple(prices)
            if place not in seen:
                seen.add(place)
                flats = market.cyclic_flats(demanded)
                if isinstance(counts := _multiplicities(flats, prices, care), Obstruction):
                    return counts
                if Care.WARY in care and (found := _overcrowded(market, demanded, counts, prices)):
                    return found
                trees += [prices] * _unclaimed(counts, trees, prices, slack)[0]
                # Going on in the same direction first reaches a tree before wandering towards another.
                onward = sorted(
                    flats if thorough else counts, key=lambda flat: -(flat & ~heading).bit_count()
                )
                path.append((prices, counts, [flat for flat in onward if flat]))
        if not path or (len(trees) >= count and not thorough):
            break
        here, counts, untried = path[-1]
        if not thorough:
            wanted = _unclaimed(counts, trees, here, slack)
            untried[:] = [flat for flat in untried if wanted[flat] > 0]
        if untried:
            heading = untried.pop()
            prices = _lowered(market, here, heading, slack)
        else:
            path.pop()
            prices = None
    return [[max(weight, 0) for weight in tree] for tree in trees[:count]]


def walk(cells: Cells, slack: int = 0, care: Care = Care.PATIENT) -> Trees | Obstruction:
    """Trees that give an OXS table of integers; for any other, an obstruction or trees that do not give it.

    Surpluses within ``slack`` count as equal.
    """
    n, count = len(cells).bit_length() - 1, fewest_trees(cells, slack)
    if count == 0:
        return []
    found = _walk(cells, count, slack, care)
    if isinstance(found, Obstruction) and count < n and min(found.prices) <= slack:
        # With a free item, larger sets are demanded too, and the verifier looks at them all.
        return _walk(cells, n, slack, care)
    return found
