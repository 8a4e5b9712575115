from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest

import certify
from certify import InputError, SetFunction, families
from certify.core.sets import mask_of
from certify.verifier.rules.closure_leaves import failed_exchange
from tests.random_terms import best_matching, random_family, span_rank, subsets_of

W = [3, 0, Fraction(1, 2), 2]
ROWS = [[1, 0, 2, 2], [0, 3, 1, 0], [2, 2, 0, 1]]
EDGES = [(1, 2, 2), (2, 3, 1), (1, 3, 5), (4, 4, 9), (1, 2, 1)]
COVERS = ["ab", "bc", "", "cd"]


def total(weights, s):
    return sum(weights[i - 1] for i in s)


def forest_size(edges):
    components = {frozenset([v]) for edge in edges for v in edge}
    vertices = len(components)
    for edge in edges:
        touched = {c for c in components if c & set(edge)}
        components = components - touched | {frozenset().union(*touched)}
    return vertices - len(components)


@pytest.mark.parametrize(
    ("function", "definition"),
    [
        (
            families.additive([1, -2, 0.1, "1/3"]),
            lambda s: total([1, -2, Fraction(1, 10), Fraction(1, 3)], s),
        ),
        (families.unit_demand(W), lambda s: max([0, *(W[i - 1] for i in s)])),
        (families.budget_additive(np.array([3, 0, 0.5, 2]), 4), lambda s: min(total(W, s), 4)),
        (
            families.concave_of_additive(W, [[0, 0], [1, 2], [3, 4]]),
            lambda s: min(2 * total(W, s), 1 + total(W, s), 4),
        ),
        (
            families.concave_of_additive([1, 2, 3, 4], [0, 4, 7, 9, 10]),
            lambda s: [0, 4, 7, 9, 10][min(sum(s), 4)],
        ),
        (families.symmetric([0, 5, 1, 2, 7]), lambda s: [0, 5, 1, 2, 7][len(s)]),
        (families.coverage(list(map(set, COVERS))), lambda s: len(set("".join(COVERS[i - 1] for i in s)))),
        (families.coverage({1: [1], 4: [1, 2]}, [5, 7]), lambda s: 12 if 4 in s else 5 * (1 in s)),
        (families.facility_location(ROWS), lambda s: sum(max([0, *(r[i - 1] for i in s)]) for r in ROWS)),
        (families.graph_cut(EDGES), lambda s: sum(w for u, v, w in EDGES if (u in s) != (v in s))),
        (families.xos(ROWS), lambda s: max(total(row, s) for row in ROWS)),
        (families.oxs(ROWS), lambda s: best_matching([dict(enumerate(row, 1)) for row in ROWS], s)),
        (families.xor_bids({(1, 2): 5, (4,): 3}), lambda s: 5 if s >= {1, 2} else 3 * (4 in s)),
        (families.uniform_matroid(2, 4), lambda s: min(len(s), 2)),
        (families.partition_matroid([[1, 2, 4], [3]], [2, 0]), lambda s: min(len(s - {3}), 2)),
        (families.k4(), lambda s: forest_size([list(combinations("abcd", 2))[i - 1] for i in s])),
        (
            families.graphic_matroid([e[:2] for e in EDGES]),
            lambda s: forest_size([EDGES[i - 1][:2] for i in s]),
        ),
        (
            families.linear_matroid(ROWS, 3),
            lambda s: span_rank([{k: r[i - 1] for k, r in enumerate(ROWS)} for i in s], 3),
        ),
        (families.transversal_matroid([[1, 2], [2, 4]]), lambda s: min(len(s - {3}), 2)),
        (families.matroid_from_bases([[1, 3], [2, 3]]), lambda s: bool(s & {1, 2}) + (3 in s)),
    ],
)
def test_each_family_is_its_definition(function, definition):
    assert all(function(s) == definition(s) for s in subsets_of(function.items))


@pytest.mark.parametrize(("name", "rank", "bases"), [("fano", 3, 28), ("Vámos", 4, 65), ("K4", 3, 16)])
def test_named_matroids_have_their_known_numbers_of_bases(name, rank, bases):
    f = certify.build(name)
    assert max(f.values()) == rank
    assert sum(f(s) == rank for s in combinations(f.items, rank)) == bases


def test_the_exchange_axiom_counts_the_labelled_matroids():
    for n, known in [(3, 16), (4, 68)]:
        levels = ([mask_of(s) for s in combinations(range(n), rank)] for rank in range(n + 1))
        candidates = [set(bases) for level in levels for bases in subsets_of(level) if bases]
        assert sum(failed_exchange(bases) is None for bases in candidates) == known


def test_operations_are_their_definitions():
    for seed in range(60):
        rng = Random(seed)
        f, g = random_family(rng, 4, 1), random_family(rng, 4, 1)
        g = SetFunction.from_table(g.values()) if seed % 3 == 0 else g
        for made, definition in [
            (families.add([f, g]), lambda s, f, g: f(s) + g(s)),
            (families.maximum([f, g]), lambda s, f, g: max(f(s), g(s))),
            (families.scale(g, "-1.5"), lambda s, f, g: Fraction(-3, 2) * g(s)),
            (families.truncate(g, 2), lambda s, f, g: min(g(s), 2)),
            (families.restrict(g, [4, 2]), lambda s, f, g: g(s)),
            (families.contract(g, {1, 3}), lambda s, f, g: g(s | {1, 3}) - g({1, 3})),
            (families.convolve([f, g]), lambda s, f, g: max(f(t) + g(s - t) for t in subsets_of(s))),
        ]:
            assert all(made(s) == definition(s, f, g) for s in subsets_of(made.items))


def test_operands_are_matched_by_the_names_of_their_items():
    f = families.add([families.unit_demand({"a": 1, "b": 2}), families.budget_additive({"c": 4, "a": 3}, 5)])
    assert (f.items, f("a"), f("abc")) == (("a", "b", "c"), 4, 7)
    with pytest.raises(InputError, match="name them all"):
        families.add([f, families.fano()])


def test_matchings_convolve_at_any_size():
    f = families.convolve(
        [families.unit_demand(range(200)), families.oxs([[5] * 200]), families.additive([1] * 200)]
    )
    assert f(range(1, 201)) == 199 + 5 + 198


def test_nested_json():
    inner = [{"family": "k4"}, {"formula": "k*x1", "n": 6, "parameters": {"k": "0.5"}}]
    f = families.from_description(
        {"family": "truncate", "cap": 3, "function": {"family": "sum", "functions": inner}}
    )
    assert (f({1}), f({1, 2, 3})) == (Fraction(3, 2), 3)


@pytest.mark.parametrize(
    ("name", "arguments", "complaint"),
    [
        ("covrage", {}, 'Did you mean "coverage"'),
        ("additive", {}, '"weights" is missing'),
        ("additive", {"weight": [1]}, 'Did you mean "weights"'),
        ("additive", {"weights": "123"}, "must be a list"),
        ("additive", {"weights": [1, None]}, 'item "2"'),
        ("additive", {"weights": [1], "items": ["a", "b"]}, "1 weights for 2 items"),
        ("additive", {"weights": {1: 1, "1": 2}}, "two weights"),
        ("additive", {"weights": [1], "items": [[1]]}, "cannot be a name"),
        ("xos", {"clauses": [[1, 2], [1, -2]]}, "clause 2: .* at least 0"),
        ("oxs", {"trees": [[1, 2], [1]]}, "tree 2"),
        ("coverage", {"sets": [[0]], "weights": [1]}, '"0" has no weight'),
        ("concave-of-additive", {"weights": [1, 1], "curve": [0, 1, 3]}, "not concave"),
        ("graph-cut", {"edges": [[1, 9]], "items": 3}, "not one of the items"),
        ("partition-matroid", {"blocks": [[1, 2], [2]]}, "twice"),
        ("linear-matroid", {"matrix": [[1]], "p": 4}, "prime"),
        ("matroid-from-bases", {"bases": [[1, 2], [3, 4]]}, "not the bases of a matroid"),
        ("uniform-matroid", {"rank": 1.5, "n": 3}, "whole"),
        ("uniform-matroid", {"rank": 1, "n": "ten"}, "number of items"),
        ("scale", {"function": 3, "factor": 1}, "expected a SetFunction"),
        ("sum", {"functions": []}, "at least one"),
    ],
)
def test_bad_arguments_are_refused_by_name(name, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        certify.build(name, **arguments)
