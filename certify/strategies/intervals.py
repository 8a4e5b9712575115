"""Builders that reach a whole class: each value is chosen in the range that the earlier ones leave it."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

from certify.core.numbers import Exact
from certify.core.sets import members, subsets
from certify.strategies.choices import Builder, Cells, Choices

# Lowering a layer to the triple condition may take as many passes as its values are large.
_MOST_PASSES = 30


def _below(mask: int) -> list[int]:
    return [mask ^ (1 << i) for i in members(mask)]


def _filled(c: Choices, empty: int, value: Callable[[Cells, int], int]) -> Cells:
    f = [empty]
    for mask in range(1, c.full + 1):
        f.append(value(f, mask))
    return f


def plus_additive(f: Cells, weights: list[int]) -> Cells:
    """f(S) + w(S)."""
    return [value + sum(weights[i] for i in members(mask)) for mask, value in enumerate(f)]


def anything(c: Choices) -> Cells:
    """Any table."""
    return [c.signed() for _ in range(c.full + 1)]


def valuation(c: Choices) -> Cells:
    """Each value is at least those just below it."""
    return _filled(c, 0, lambda f, mask: max(f[s] for s in _below(mask)) + c.slack())


def monotone(c: Choices) -> Cells:
    """A valuation plus a constant."""
    constant = c.signed()
    return [constant + value for value in valuation(c)]


def _submodular_bound(f: Cells, mask: int) -> int:
    return min(f[a] + f[b] - f[a & b] for a, b in combinations(_below(mask), 2))


def submodular(c: Choices) -> Cells:
    """Sets of up to one item are free, and each other value has only an upper bound."""

    def value(f: Cells, mask: int) -> int:
        return f[0] + c.signed() if mask.bit_count() == 1 else _submodular_bound(f, mask) - c.slack()

    return _filled(c, c.signed(), value)


def made_valuation(builder: Builder) -> Builder:
    """Add to a submodular table the affine function that gives it f(∅) = 0 and last marginals ≥ 0."""

    def build(c: Choices) -> Cells:
        f = builder(c)
        lifts = [f[s] - f[c.full] + c.slack() for s in _below(c.full)]
        return plus_additive([value - f[0] for value in f], lifts)

    return build


def subadditive_valuation(c: Choices) -> Cells:
    """Between the values just below and the cheapest split, an interval that is never empty."""

    def value(f: Cells, mask: int) -> int:
        splits = [f[part] + f[mask ^ part] for part in subsets(mask & (mask - 1)) if part]
        return c.between(max(f[s] for s in _below(mask)), min(splits)) if splits else c.weight()

    return _filled(c, 0, value)


def subadditive(c: Choices) -> Cells:
    """Between 0 and the cheapest cover by two smaller sets, which may overlap."""

    def value(f: Cells, mask: int) -> int:
        covers = [
            f[a] + f[(mask ^ a) | shared]
            for a in subsets(mask)
            if a != mask
            for shared in subsets(a)
            if shared != a
        ]
        return c.between(0, min(covers)) if covers else c.weight()

    return _filled(c, c.slack(), value)


def self_bounding(a: Exact) -> Builder:
    """Lower any table, least values first, each as far as its lower neighbours demand."""

    def build(c: Choices) -> Cells:
        f = [c.weight() for _ in range(c.full + 1)]
        lower: dict[int, list[int]] = {mask: [] for mask in range(c.full + 1)}
        while lower:
            settled = min(lower, key=f.__getitem__)
            del lower[settled]
            for mask in (settled ^ (1 << i) for i in range(c.n)):
                if mask in lower:
                    lower[mask].append(f[settled])
                    if (excess := len(lower[mask]) - a) > 0:
                        f[mask] = min(f[mask], sum(lower[mask]) // excess)
        return f

    return build


@cache
def _triples(n: int, size: int) -> list[list[tuple[int, int]]]:
    """The three pairs (S+a+b, S+c) of each triple condition whose larger sets have this size."""
    return [
        [(s | (a | b | c) ^ single, s | single) for single in (a, b, c)]
        for a, b, c in combinations([1 << i for i in range(n)], 3)
        for s in subsets((1 << n) - 1 - a - b - c)
        if s.bit_count() == size - 2
    ]


def _lower_to_triples(f: Cells, triples: list[list[tuple[int, int]]]) -> bool:
    for _ in range(_MOST_PASSES):
        settled = True
        for pairs in triples:
            _, (second, _), (first, mask) = sorted((f[two] + f[one], two) for two, one in pairs)
            f[mask] -= first - second
            settled &= first == second
        if settled:
            return True
    return False


def gross_substitutes(c: Choices) -> Cells:
    """Size by size: choose values under the submodular bound, then lower them to the triple condition.

    Values that already meet the condition stay, so every member can come out.
    """
    f = plus_additive([c.signed()] * (c.full + 1), [c.signed() for _ in range(c.n)])
    for size in range(2, c.n + 1):
        chosen = {s: _submodular_bound(f, s) - c.slack() for s in range(c.full + 1) if s.bit_count() == size}
        for mask, value in chosen.items():
            f[mask] = value
        if not _lower_to_triples(f, _triples(c.n, size)):
            # The elongation of the layer below, a valuated matroid, always meets the condition.
            elongation = {mask: max(f[s] for s in _below(mask)) for mask in chosen}
            drop = max(elongation[mask] - chosen[mask] for mask in chosen)
            for mask, value in elongation.items():
                f[mask] = value - drop
    return f


def lien_yan(c: Choices) -> Cells:
    """Gross substitutes plus a function of the size. The triple condition is blind to the latter."""
    f, by_size = gross_substitutes(c), [c.signed() for _ in range(c.n + 1)]
    return [value + by_size[mask.bit_count()] for mask, value in enumerate(f)]


def _merged(candidates: list[int], flats: list[int]) -> list[int]:
    """Join candidates until any two meet inside a flat of the rank below."""
    merged: list[int] = []
    while candidates:
        new = candidates.pop()
        clash = next((old for old in merged if all(old & new & ~flat for flat in flats)), None)
        if clash is None:
            merged.append(new)
        else:
            merged.remove(clash)
            candidates.append(clash | new)
    return sorted(merged)


def matroid_rank(c: Choices) -> Cells:
    """Knuth's construction, which can give every matroid: each rank's flats, some enlarged, then merged."""
    ranks = [[c.subset() if c.whole(0, 2) == 2 else 0]]
    while (flats := ranks[-1]) != [c.full]:
        covers = sorted({flat | 1 << i for flat in flats for i in members(c.full ^ flat)})
        for _ in range(c.count(len(covers) + 1) - 1):
            covers.append(c.pick(covers) | 1 << c.whole(0, c.n - 1))
        ranks.append(_merged(covers, flats))
    return [
        next(rank for rank, flats in enumerate(ranks) if any(mask & flat == mask for flat in flats))
        for mask in range(c.full + 1)
    ]
