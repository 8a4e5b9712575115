"""Seeded random terms and families, and a plain reading of a term's JSON to compare them with."""

import math
from fractions import Fraction
from itertools import combinations, product

from certify import SetFunction, families
from certify.core import terms


def subsets_of(items):
    items = sorted(items)
    return [frozenset(c) for k in range(len(items) + 1) for c in combinations(items, k)]


def best_matching(trees, chosen):
    if not trees:
        return 0
    taking = (w + best_matching(trees[1:], chosen - {i}) for i, w in trees[0].items() if i in chosen)
    return max([best_matching(trees[1:], chosen), *taking])


def span_rank(vectors, prime):
    places = sorted({place for vector in vectors for place in vector})
    span = {(0,) * len(places)}
    for vector in vectors:
        span = {
            tuple((x + k * vector.get(place, 0)) % prime for x, place in zip(point, places, strict=True))
            for point, k in product(span, range(prime))
        }
    return round(math.log(len(span), prime))


def meaning(node, chosen):
    """The value of a term's JSON on a set of item numbers, as docs/certificates/terms.md defines it."""
    op, parts = node["op"], node.get("of", [])
    if op == "linear":
        weights = (Fraction(r[-1]) for r in node["weights"] for i in chosen if r[0] <= i <= r[-2])
        return Fraction(node["constant"]) + sum(weights)
    if "sets" in node:
        test = {
            "all": lambda t: t <= chosen,
            "best": lambda t: t <= chosen,
            "any": lambda t: t & chosen,
            "odd": lambda t: len(t & chosen) % 2,
            "exactly": lambda t: t == chosen,
        }[op]
        on = [Fraction(w) for t, w in zip(node["sets"], node["weights"], strict=True) if test(set(t))]
        return max([0, *on]) if op == "best" else sum(on)
    if op == "matching":
        return best_matching([{i: Fraction(w) for i, w in tree} for tree in node["trees"]], chosen)
    if op == "rank":
        return span_rank([dict(v) for i, v in enumerate(node["vectors"], 1) if i in chosen], node["prime"])
    if op == "minor":
        return meaning(parts[0], {k for k, r in enumerate(node["reads"], 1) if r == "in" or r in chosen})
    if op == "convolve":
        return max(meaning(parts[0], t) + meaning(parts[1], chosen - t) for t in subsets_of(chosen))
    if op == "if":
        return meaning(parts[1] if meaning(parts[0], chosen) else parts[2], chosen)
    if op == "lookup":
        entries = dict(zip(map(Fraction, node["keys"]), map(Fraction, node["values"]), strict=True))
        index = meaning(parts[0], chosen)
        return entries[index] if index in entries else meaning(parts[1], chosen)
    v = [Fraction(meaning(part, chosen)) for part in parts]
    return {
        "sum": lambda: sum(v),
        "product": lambda: math.prod(v),
        "min": lambda: min(v),
        "max": lambda: max(v),
        "less": lambda: int(v[0] < v[1]),
        "equal": lambda: int(v[0] == v[1]),
        "divide": lambda: v[0] / v[1],
        "power": lambda: v[0] ** v[1],
        "floor": lambda: math.floor(v[0]),
    }[op]()


def some_items(rng, n):
    return sorted(rng.sample(range(n), rng.randint(0, n)))


def random_term(rng, n, depth, edge=0):
    """Any kind of term; with ``edge``, its numbers lie about a limit of the integer types."""

    def number():
        if edge and rng.random() < 0.6:
            return rng.choice([1, -1]) * (edge // rng.choice([1, 1, 2, 3]) - rng.randint(0, 1))
        return Fraction(rng.randint(-4, 6), rng.choice([1, 1, 1, 2, 3]))

    def part(size=n):
        return random_term(rng, size, depth - 1, edge)

    kinds = ["linear", "constant", "gates", "gates", "matching", "rank"]
    compound = ["fold", "fold", "test", "floor", "if", "divide", "power", "lookup", "minor", "convolve"]
    kind = rng.choice(compound if depth and rng.random() < 0.85 else kinds)
    if kind == "linear":
        return terms.linear({i: number() for i in some_items(rng, n)}, rng.choice([0, number()]))
    if kind == "constant":
        return terms.constant(number())
    if kind == "gates":
        sets = [some_items(rng, n)[: rng.randint(1, 4)] for _ in range(rng.randint(0, 5))]
        return terms.Gates(
            rng.choice(["all", "any", "odd", "exactly", "best"]), sets, [number() for _ in sets]
        )
    if kind == "matching":
        count = rng.choice([0, 1, 2, 3, 3, 7, 10])
        return terms.Matching(
            {i: abs(number()) for i in some_items(rng, n)[-(2 if count > 3 else 4) :]} for _ in range(count)
        )
    if kind == "rank":
        prime = rng.choice([2, 2, 3])
        return terms.Rank(
            prime, [{k: rng.randrange(prime) for k in range(3)} for _ in range(rng.randint(0, n))]
        )
    if kind == "fold":
        return terms.Apply(
            rng.choice(["sum", "product", "min", "max"]), [part() for _ in range(rng.randint(1, 3))]
        )
    if kind == "test":
        return terms.Apply(rng.choice(["less", "equal"]), [part(), part()])
    if kind in ("floor", "if"):
        return terms.Apply(kind, [part() for _ in range(1 if kind == "floor" else 3)])
    if kind == "divide":
        divisor = part()
        return terms.Apply("if", [divisor, terms.Apply("divide", [part(), divisor]), part()])
    if kind == "power":
        return terms.Apply("power", [part(), rng.choice([terms.constant(2), terms.count(range(min(n, 3)))])])
    if kind == "lookup":
        keys = rng.choice([range(n + 1), [number() for _ in range(3)]])
        return terms.Lookup(rng.choice([part(), terms.count(range(n))]), {k: number() for k in keys}, part())
    if kind == "minor":
        reads = [*some_items(rng, n), *rng.choices([terms.IN, terms.OUT], k=rng.randint(0, 2))][:5]
        rng.shuffle(reads)
        return terms.Minor(part(len(reads)), reads)
    return terms.Convolution(random_term(rng, n, 0, edge), random_term(rng, n, 0, edge))


def random_family(rng, n, depth):
    """A family on the items 1..n, or nested operations on such."""

    def weights():
        return [rng.choice([0, 0, 1, 1, 1, 2, 3, Fraction(1, 2)]) for _ in range(n)]

    def several(make):
        return [make() for _ in range(rng.randint(1, 3))]

    def items():
        return [i + 1 for i in some_items(rng, n)]

    def part(size=n):
        return random_family(rng, size, depth - 1)

    def partition():
        labels = [rng.randrange(3) for _ in range(n)]
        return [[i + 1 for i in range(n) if labels[i] == k] for k in range(3)]

    def curve():
        slopes = sorted((rng.randint(0, 4) for _ in range(rng.randint(1, 6))), reverse=True)
        return [sum(slopes[:k]) for k in range(len(slopes) + 1)]

    def pair(count):
        return [rng.randint(1, count), rng.randint(1, count)]

    leaves = [
        lambda: families.additive(weights()),
        lambda: families.additive([rng.randint(-1, 2) for _ in range(n)]),
        lambda: families.unit_demand(weights()),
        lambda: families.budget_additive(weights(), rng.randint(0, 4)),
        lambda: families.concave_of_additive(rng.choice([weights(), [1] * n]), curve()),
        lambda: families.symmetric([0, *(rng.randint(0, 3) for _ in range(n))]),
        lambda: families.coverage([rng.sample(range(5), rng.randint(0, 3)) for _ in range(n)]),
        lambda: families.facility_location(several(weights)),
        lambda: families.graph_cut(several(lambda: pair(n)), n),
        lambda: families.xos(several(weights)),
        lambda: families.oxs(several(weights)),
        lambda: families.xor_bids(several(lambda: [items()[:2], rng.randint(0, 3)]), n),
        lambda: families.uniform_matroid(rng.randint(0, n), n),
        lambda: families.partition_matroid(partition(), rng.randint(1, 2), n),
        lambda: families.graphic_matroid([pair(4) for _ in range(n)]),
        lambda: families.linear_matroid([[rng.randrange(3) for _ in range(n)] for _ in range(3)], 3),
        lambda: families.transversal_matroid(several(items), n),
        lambda: SetFunction.from_moebius({tuple(items()[:3]): rng.randint(-1, 2) for _ in range(3)}, n),
    ]
    operations = [
        lambda: families.add(several(part)),
        lambda: families.maximum(several(part)),
        lambda: families.scale(part(), rng.choice([0, 1, 2, -1, Fraction(1, 2)])),
        lambda: families.truncate(part(), rng.choice([-1, 0, 1, 2, 3, Fraction(3, 2)])),
        lambda: families.restrict(part(n + 1), range(1, n + 1)),
        lambda: families.contract(part(n + 1), [n + 1]),
        lambda: families.convolve([part(), part()]),
    ]
    return rng.choice(operations if depth and rng.random() < 0.8 else leaves)()
