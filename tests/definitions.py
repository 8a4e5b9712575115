"""Each class by its global, textbook definition, by brute force on exact values in bitmask order."""

from fractions import Fraction
from itertools import combinations, product


def size(f):
    return len(f).bit_length() - 1


def bits(mask):
    return [1 << i for i in range(mask.bit_length()) if mask >> i & 1]


def pairs(f):
    return product(range(len(f)), repeat=2)


def monotone(f):
    return all(f[a] <= f[b] for a, b in pairs(f) if a & b == a)


def valuation(f):
    return f[0] == 0 and monotone(f)


def submodular(f):
    return all(f[a] + f[b] >= f[a | b] + f[a & b] for a, b in pairs(f))


def subadditive(f):
    return all(f[a] + f[b] >= f[a | b] for a, b in pairs(f))


def self_bounding(f, a=1):
    return all(sum(max(0, f[x] - f[x ^ i]) for i in bits(len(f) - 1)) <= a * f[x] for x in range(len(f)))


def lien_yan(f):
    for s in range(len(f)):
        for a, b, c in combinations(bits(len(f) - 1 - s), 3):
            sums = sorted([f[s | a | b] + f[s | c], f[s | a | c] + f[s | b], f[s | b | c] + f[s | a]])
            if sums[1] != sums[2]:
                return False
    return True


def gross_substitutes(f):
    """The exchange axiom of Murota and Shioura."""
    return all(
        any(f[x] + f[y] <= f[x ^ i ^ j] + f[y ^ i ^ j] for j in [0, *bits(y & ~x)])
        for x, y in pairs(f)
        for i in bits(x & ~y)
    )


def feasible(rows, bounds):
    """Whether some x ≥ 0 has rows·x ≤ bounds, by a one-phase dual simplex in fractions, with Bland's rule."""
    table = [[Fraction(b), *(-Fraction(c) for c in row)] for row, b in zip(rows, bounds, strict=True)]
    free = list(range(len(rows[0])))
    basic = [len(free) + r for r in range(len(rows))]
    while negative := [r for r, row in enumerate(table) if row[0] < 0]:
        r = min(negative, key=basic.__getitem__)
        columns = [c for c in range(len(free)) if table[r][c + 1] > 0]
        if not columns:
            return False
        c = min(columns, key=free.__getitem__) + 1
        solved = [-entry / table[r][c] for entry in table[r]]
        solved[c] = 1 / table[r][c]
        for row in table:
            if factor := row[c]:
                row[c] = 0
                row[:] = [entry + factor * s for entry, s in zip(row, solved, strict=True)]
        table[r], basic[r], free[c - 1] = solved, free[c - 1], basic[r]
    return True


def xos(f):
    """Each set has an additive function below f that reaches f there."""

    def supported(s):
        inside = [t for t in range(s + 1) if t & s == t]
        rows = [[int(t & i > 0) for i in bits(s)] for t in inside]
        return feasible([*rows, [-1] * len(bits(s))], [*(f[t] for t in inside), -f[s]])

    return valuation(f) and all(supported(s) for s in range(1, len(f)))


def coverage(f):
    """Solve f(S) = Σ w(T) over the sets T that meet S, from the small T upward."""
    full, weights = len(f) - 1, {}
    for t in range(1, len(f)):
        weights[t] = f[full] - f[full - t] - sum(w for u, w in weights.items() if u & t == u)
    reproduced = all(f[s] == sum(w for t, w in weights.items() if t & s) for s in range(len(f)))
    return reproduced and all(w >= 0 for w in weights.values())


def matroid_rank(f):
    """The sets with f(S) = |S| are the independent sets of a matroid, and f is its rank."""
    independent = {s for s in range(len(f)) if f[s] == s.bit_count()}
    return (
        0 in independent
        and all(s ^ i in independent for s in independent for i in bits(s))
        and all(
            any(a | i in independent for i in bits(b & ~a))
            for a, b in product(independent, repeat=2)
            if a.bit_count() < b.bit_count()
        )
        and all(f[s] == max(t.bit_count() for t in independent if t & s == t) for s in range(len(f)))
    )


def _of_weights(combine):
    return lambda f: (
        min(f) >= 0 and all(f[s] == combine([0, *(f[i] for i in bits(s))]) for s in range(len(f)))
    )


TEXTBOOK = {
    "monotone": monotone,
    "valuation": valuation,
    "submodular": submodular,
    "supermodular": lambda f: submodular([-value for value in f]),
    "subadditive": subadditive,
    "self-bounding": self_bounding,
    "xos": xos,
    "polymatroid": lambda f: valuation(f) and submodular(f),
    "lien-yan": lien_yan,
    "gross-substitutes": gross_substitutes,
    "coverage": coverage,
    "matroid-rank": matroid_rank,
    "unit-demand": _of_weights(max),
    "additive": _of_weights(sum),
}
