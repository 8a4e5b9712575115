"""Seeded tables inside each class, on their edges, and outside them."""

import random
from fractions import Fraction

from tests.definitions import bits


def tabulate(n, value):
    return [value(mask) for mask in range(1 << n)]


def _weights(rng, n, top=4):
    return {1 << i: rng.randint(0, top) for i in range(n)}


def additive(rng, n):
    weights = _weights(rng, n)
    return tabulate(n, lambda s: sum(weights[i] for i in bits(s)))


def unit_demand(rng, n):
    weights = _weights(rng, n)
    return tabulate(n, lambda s: max([0, *(weights[i] for i in bits(s))]))


def coverage(rng, n):
    points = [rng.randrange(1 << n) for _ in range(6)]
    return tabulate(n, lambda s: sum(bool(point & s) for point in points))


def budget(rng, n):
    cap = rng.randint(1, 2 * n + 1)
    return [min(value, cap) for value in additive(rng, n)]


def xos(rng, n):
    return [max(values) for values in zip(*(additive(rng, n) for _ in range(3)), strict=True)]


def matroid(rng, n):
    vectors = {1 << i: rng.randrange(8) for i in range(n)}

    def rank(s):
        span = {0}
        for i in bits(s):
            span |= {v ^ vectors[i] for v in span}
        return len(span).bit_length() - 1

    return tabulate(n, rank)


def substitutes(rng, n):
    return [
        3 * r + w - 2 * s.bit_count()
        for s, (r, w) in enumerate(zip(matroid(rng, n), additive(rng, n), strict=True))
    ]


def one_or_two(rng, n):
    """Subadditive, and neither monotone nor XOS as a rule."""
    return [0] + [rng.randint(2, 4) for _ in range((1 << n) - 1)]


def stepped(rng, n):
    """Monotone and subadditive, and not XOS as a rule."""
    return [-(-value // 3) for value in additive(rng, n)]


def squared(rng, n):
    return (
        [value**2 for value in coverage(rng, n)]
        if rng.random() < 0.5
        else tabulate(n, lambda s: s.bit_count() ** 2)
    )


def noise(rng, n):
    return tabulate(n, lambda _: rng.randint(-2, 5))


MAKERS = [
    additive,
    unit_demand,
    coverage,
    budget,
    xos,
    matroid,
    substitutes,
    one_or_two,
    stepped,
    squared,
    noise,
]
# Each puts the largest value at the very top of an integer width, or beyond them all.
CEILINGS = [None, 2**7 - 1, 2**15 - 1, 2**31 - 1, 2**63 - 1, 2**64, 10**40]


def seeded_tables(seed, n):
    """Each kind of table, scaled to some width, and again with one value off by the least possible amount."""
    rng = random.Random(f"{seed}/{n}")
    for index, maker in enumerate(MAKERS):
        values = maker(rng, n)
        if ceiling := CEILINGS[(seed + index + n) % len(CEILINGS)]:
            factor = max(1, (ceiling - 1) // max(1, *map(abs, values)))
            values = [value * factor for value in values]
        missed = list(values)
        missed[rng.randrange(1 << n)] += rng.choice([-1, 1])
        divisor = rng.choice([1, 1, 1, 7])
        for table in (values, missed):
            yield [Fraction(value, divisor) for value in table] if divisor > 1 else table
