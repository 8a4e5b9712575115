"""Rank functions of matroids."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

from certify.core import terms
from certify.core.errors import InputError
from certify.core.numbers import whole_parameter
from certify.core.setfunction import Items, SetFunction
from certify.core.sets import Ground, mask_of
from certify.families.arguments import Positions, label, listed
from certify.families.registry import family
from certify.verifier.rules.closure_leaves import failed_exchange


@family("uniform-matroid")
def uniform_matroid(rank: int, n: Items) -> SetFunction:
    """min(size, rank) on n items."""
    ground = Positions(n).ground
    return SetFunction.from_term(
        terms.minimum(terms.count(range(ground.n)), terms.constant(whole_parameter(rank, "rank"))), ground
    )


@family("partition-matroid")
def partition_matroid(blocks: Iterable[Any], capacities: Any = 1, items: Items | None = None) -> SetFunction:
    """Each block's items count up to its capacity: one number for all blocks, or one a block."""
    given = [listed(block, f"block {k}") for k, block in enumerate(listed(blocks, "blocks"), 1)]
    positions = Positions(items, (item for block in given for item in block))
    positions.of_set([item for block in given for item in block], "the partition")
    several = isinstance(capacities, Iterable) and not isinstance(capacities, str)
    limits = listed(capacities, "capacities", len(given)) if several else [capacities] * len(given)
    parts = [
        terms.minimum(
            terms.count(map(positions.of, block)), terms.constant(whole_parameter(limit, "a capacity"))
        )
        for block, limit in zip(given, limits, strict=True)
    ]
    return SetFunction.from_term(terms.add(*parts), positions.ground)


@family("graphic-matroid")
def graphic_matroid(edges: Any, items: Items | None = None) -> SetFunction:
    """The size of a largest forest among the edges, which are the items: a list of [u, v], or named ones."""
    if isinstance(edges, Mapping):
        if items is not None:
            raise InputError("the edges already have names, so items cannot be given too")
        items, edges = list(edges), edges.values()
    vertices: dict[str, int] = {}
    vectors = []
    for k, edge in enumerate(listed(edges, "edges"), 1):
        u, v = (vertices.setdefault(label(end), len(vertices)) for end in listed(edge, f"edge {k}", 2))
        vectors.append(dict.fromkeys({u} ^ {v}, 1))
    return SetFunction.from_term(terms.Rank(2, vectors), _named(items, len(vectors)))


def _named(items: Items | None, n: int) -> Ground:
    return Ground.of(Positions(n if items is None else items).ground, n)


@family("linear-matroid")
def linear_matroid(matrix: Iterable[Iterable[int]], p: int, items: Items | None = None) -> SetFunction:
    """The rank over GF(p) of the matrix's columns, which are the items."""
    rows = [listed(row, f"row {k}") for k, row in enumerate(listed(matrix, "matrix"), 1)]
    if len(set(map(len, rows))) != 1:
        raise InputError("the matrix needs one or more rows, all of one length")
    columns = [
        {k: whole_parameter(x, "an entry", None) for k, x in enumerate(column)}
        for column in zip(*rows, strict=True)
    ]
    return SetFunction.from_term(terms.Rank(whole_parameter(p, "p"), columns), _named(items, len(columns)))


@family("transversal-matroid")
def transversal_matroid(sets: Iterable[Any], items: Items | None = None) -> SetFunction:
    """How many items can each be matched to a different one of the sets that hold them."""
    given = [listed(members, f"set {k}") for k, members in enumerate(listed(sets, "sets"), 1)]
    positions = Positions(items, (item for members in given for item in members))
    trees = [dict.fromkeys(positions.of_set(members, f"set {k}"), 1) for k, members in enumerate(given, 1)]
    return SetFunction.from_term(terms.Matching(trees), positions.ground)


@family("matroid-from-bases")
def matroid_from_bases(bases: Iterable[Any], items: Items | None = None) -> SetFunction:
    """The most items shared with one basis. Sets that break the exchange axiom are refused."""
    given = [listed(basis, f"basis {k}") for k, basis in enumerate(listed(bases, "bases"), 1)]
    positions = Positions(items, (item for basis in given for item in basis))
    sets = [positions.of_set(basis, f"basis {k}") for k, basis in enumerate(given, 1)]
    if len(set(map(len, sets))) != 1:
        raise InputError("a matroid has one or more bases, all of one size")
    if failure := failed_exchange(set(map(mask_of, sets))):
        basis, item, other = map(positions.ground.show, failure)
        raise InputError(
            f"these are not the bases of a matroid: no item of {other} can replace {item[1:-1]} in {basis}"
        )
    return SetFunction.from_term(terms.maximum(*map(terms.count, sets)), positions.ground)


@family("fano")
def fano() -> SetFunction:
    """The Fano plane: item k is the vector of k's binary digits."""
    return linear_matroid([[k >> bit & 1 for k in range(1, 8)] for bit in range(3)], 2)


@family("vamos")
def vamos() -> SetFunction:
    """The Vámos matroid: any two of the pairs 12, 34, 56, 78 are dependent, except 56 with 78."""
    planes = [a + b for a, b in combinations([(1, 2), (3, 4), (5, 6), (7, 8)], 2)][:-1]
    return matroid_from_bases([four for four in combinations(range(1, 9), 4) if four not in planes])


@family("k4")
def k4() -> SetFunction:
    """The graphic matroid of K4; its items are the edges 12, 13, 14, 23, 24, 34 in turn."""
    return graphic_matroid(combinations(range(1, 5), 2))
