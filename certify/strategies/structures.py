"""Builders that follow a definition by weights, or a family that lies on a class's boundary."""

from itertools import accumulate, pairwise

from certify.core import terms
from certify.core.setfunction import SetFunction
from certify.core.sets import members
from certify.strategies.choices import Builder, Cells, Choices
from certify.strategies.intervals import matroid_rank, plus_additive

# One clause a set describes any XOS function, so this is no restriction up to five items.
_MOST_CLAUSES = 32


def _sums(c: Choices, weights: list[int]) -> Cells:
    return plus_additive([0] * (c.full + 1), weights)


def additive(c: Choices) -> Cells:
    """The sum of the weights."""
    return _sums(c, c.weights())


def unit_demand(c: Choices) -> Cells:
    """The largest weight."""
    weights = c.weights()
    return [max((weights[i] for i in members(mask)), default=0) for mask in range(c.full + 1)]


def _trees(c: Choices, most: int, leaves: int | None) -> list[list[int]]:
    # Item by item, so that the shrinker can delete an item's draws in one piece.
    count = c.count(most)
    columns = [[c.weight() for _ in range(count)] for _ in range(c.n)]
    trees = [[column[k] for column in columns] for k in range(count)]
    for tree in trees:
        for i in sorted(range(c.n), key=lambda i: -tree[i])[leaves or c.n :]:
            tree[i] = 0
    return trees


def xos(most_trees: int | None, leaves: int | None) -> Builder:
    """The best of several sums."""

    def build(c: Choices) -> Cells:
        trees = _trees(c, min(most_trees or _MOST_CLAUSES, _MOST_CLAUSES, c.full + 1), leaves)
        return [max(sums) for sums in zip(*(_sums(c, tree) for tree in trees), strict=True)]

    return build


def oxs(most_trees: int | None, leaves: int | None) -> Builder:
    """The best matching of items to trees. No function needs more trees than items."""

    def build(c: Choices) -> Cells:
        trees = _trees(c, max(1, min(most_trees or c.n, c.n)), leaves)
        matching = terms.Matching(dict(enumerate(tree)) for tree in trees)
        return [int(value) for value in SetFunction.from_term(matching, c.n).values()]

    return build


def _weighted_sets(c: Choices) -> list[tuple[int, int]]:
    return [(c.subset(), c.weight()) for _ in range(c.count(c.full + 1))]


def coverage(c: Choices) -> Cells:
    """The weight of the points that are covered."""
    points = _weighted_sets(c)
    return [sum(weight for owners, weight in points if owners & mask) for mask in range(c.full + 1)]


def cut(c: Choices) -> Cells:
    """The weight of the hyperedges that a set splits: submodular, and far from monotone."""
    edges = _weighted_sets(c)
    return [sum(w for edge, w in edges if edge & mask not in (0, edge)) for mask in range(c.full + 1)]


def budget_additive(c: Choices) -> Cells:
    """A sum, cut off at a budget."""
    sums = additive(c)
    budget = c.whole(0, sums[-1])
    return [min(budget, value) for value in sums]


def _by_size(c: Choices, steps: list[int]) -> Cells:
    values = [0, *accumulate(steps)]
    return [values[mask.bit_count()] for mask in range(c.full + 1)]


def by_size(c: Choices) -> Cells:
    """Any function of the size."""
    return _by_size(c, [c.signed() for _ in range(c.n)])


def concave_by_size(c: Choices) -> Cells:
    """Any concave function of the size."""
    return _by_size(c, sorted((c.signed() for _ in range(c.n)), reverse=True))


def binary_rank(c: Choices) -> Cells:
    """The rank of vectors over the field of two elements, as in graphs and the Fano plane."""
    most = (1 << c.whole(1, max(c.n // 2 + 1, 1))) - 1
    spans = [{0}]
    for vector in [c.whole(0, most) for _ in range(c.n)]:
        spans += [span | {point ^ vector for point in span} for span in spans]
    return [len(span).bit_length() - 1 for span in spans]


def weighted_rank(c: Choices) -> Cells:
    """The weight of the heaviest independent subset in a matroid: gross substitutes, often not OXS."""
    rank, weights = matroid_rank(c), c.weights()
    levels = sorted({0, *weights})
    f = [0] * (c.full + 1)
    for lower, level in pairwise(levels):
        heavy = sum(1 << i for i, weight in enumerate(weights) if weight >= level)
        f = [value + (level - lower) * rank[mask & heavy] for mask, value in enumerate(f)]
    return f
