"""Tables for the OXS tests, made without the code under test."""

from itertools import combinations

# Gross substitutes, and neither OXS nor a matroid rank.
NOT_OXS = [0, 2, 2, 2, 2, 3, 3, 3, 2, 3, 3, 3, 2, 3, 3, 3]


def matching_table(trees, n):
    """The best matching of every set, by recursion on the trees."""
    values = [0] * (1 << n)
    for tree in trees:
        values = [
            max([values[s], *(values[s ^ 1 << i] + tree[i] for i in range(n) if s >> i & 1)])
            for s in range(1 << n)
        ]
    return values


def random_trees(rng, n, count, top):
    density = rng.choice([0.4, 0.7, 1])
    return [[rng.randint(0, top) * (rng.random() < density) for _ in range(n)] for _ in range(count)]


def rank_table(bases, n):
    return [max((s & basis).bit_count() for basis in bases) for s in range(1 << n)]


def sets_of_size(n, size):
    return sorted(sum(1 << i for i in chosen) for chosen in combinations(range(n), size))


def parallel_pairs(pairs):
    """Rank 2 on six items, of which the first ``pairs`` pairs are parallel: transversal for up to two."""
    return rank_table([s for s in sets_of_size(6, 2) if s not in (3, 12, 48)[:pairs]], 6)


def random_substitutes(rng, n, top):
    """A gross-substitutes valuation that is often not OXS: trees, with some items held and a cap on size."""
    held = rng.randint(0, 2)
    wider = matching_table(random_trees(rng, n + held, rng.randint(2, n), top), n + held)
    values = [value - wider[-(1 << n)] for value in wider[-(1 << n) :]]
    cap = rng.randint(2, n)
    for s in range(1 << n):
        if s.bit_count() > cap:
            values[s] = max(values[s ^ 1 << i] for i in range(n) if s >> i & 1)
    return values
