import json
import pickle
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from certify import InputError, SetFunction
from certify.core import terms
from certify.core.documents import function_document, read_function
from certify.core.errors import TooLarge
from certify.core.sets import mask_of, members, rows_of
from tests.random_terms import meaning, random_term, some_items


@pytest.mark.parametrize("edge", [0, 2**7, 2**15, 2**31, 2**63])
def test_every_way_of_evaluating_agrees_with_the_specification(edge):
    for seed in range(120):
        rng = Random(seed + edge)
        n = rng.randint(0, 4)
        term = random_term(rng, n, 2, edge)
        f = SetFunction.from_term(term, n)
        document = json.loads(json.dumps(function_document(f)))
        expected = [meaning(document["term"], {i + 1 for i in members(mask)}) for mask in range(1 << n)]
        assert [f.at(mask) for mask in range(1 << n)] == expected
        assert f.batch(rows_of(range(1 << n), n)).tolist() == expected
        assert f.batch(np.zeros((0, n))).tolist() == []
        free = rng.sample(range(n), rng.randint(0, n))
        inside = mask_of(some_items(rng, n)) & ~mask_of(free)
        masks = [inside | mask_of(free[k] for k in members(index)) for index in range(1 << len(free))]
        assert f.source.subcube(free, inside).tolist() == [expected[mask] for mask in masks]
        assert pickle.loads(pickle.dumps(f)).values() == expected
        assert function_document(read_function(document)) == document
        term.piece = 1
        assert f.values() == expected
        assert f.table().denominator == f.table().from_exact(expected).denominator


def test_blocks_hold_only_items_that_can_be_swapped():
    swaps = 0
    for seed in range(300):
        rng = Random(seed)
        f = SetFunction.from_term(random_term(rng, 5, 1), 5)
        blocks = [mask_of(i for run in block for i in run) for block in f.source.blocks(5)]
        assert sum(blocks) == 31
        seen = {}
        for mask, value in enumerate(f.values()):
            assert seen.setdefault(tuple((mask & block).bit_count() for block in blocks), value) == value
        swaps += len(blocks) < 5
    assert swaps > 100
    assert SetFunction.from_formula("min(size, 3)", 10**5).source.blocks(1) == [[range(10**5)]]
    assert SetFunction.from_formula("x1 + 2*x2", 9).source.blocks(2) is None


def wide_terms(n):
    rng = Random(n)

    def sets(count, size):
        return [rng.sample(range(n), size) for _ in range(count)]

    def trees(count):
        return [{i: rng.randint(1, 50) for i in rng.sample(range(n), 8)} for _ in range(count)]

    for kind in ("all", "any", "odd", "best"):
        for count in (9, 300):
            yield terms.Gates(kind, sets(count, 3), [rng.randint(-9, 9) for _ in range(count)])
    yield from (terms.Matching(trees(count)) for count in (3, 8, 12))
    for prime, dimension in [(2, 9), (2, 70), (5, 4), (2**31 - 1, 3)]:
        yield terms.Rank(prime, [{k: rng.randrange(prime) for k in range(dimension)} for _ in range(n)])
    yield terms.add(terms.count(range(2, n)), terms.linear({0: 2**62, 1: -(2**62)}))


@pytest.mark.parametrize("n", [15, 90])
def test_large_batches_and_subcubes_agree_with_single_sets(n):
    rng = np.random.default_rng(n)
    for term in wide_terms(n):
        f = SetFunction.from_term(term, n)
        rows = rng.random((20, n)) < rng.random((20, 1))
        assert f.batch(rows).tolist() == [f(np.flatnonzero(row) + 1) for row in rows]
        width, inside = (14, 1) if n == 15 else (6, (1 << n) - (1 << 50))
        table = f.source.subcube(range(1, width + 1), inside)
        for index in rng.integers(len(table), size=12).tolist():
            assert table.at(index) == f.at(inside | index << 1)


def test_the_matching_of_one_set_agrees_with_the_table():
    rng = Random(1)
    for _ in range(15):
        f = SetFunction.from_term(
            terms.Matching({i: rng.randint(0, 20) for i in range(7)} for _ in range(rng.randint(2, 9))), 7
        )
        assert [f.at(mask) for mask in range(128)] == f.values()


def test_a_table_in_several_pieces():
    f = SetFunction.from_formula("min(size, 7) + x20/(1 + x19) + 200*x1*x20", 20)
    lazy = SetFunction(f.source, f.ground)
    assert all(f.table().at(mask) == lazy.at(mask) for mask in range(0, 1 << 20, 9973))


def test_a_large_convolution_agrees_with_single_sets():
    f = SetFunction.from_term(
        terms.Convolution(
            terms.Gates("odd", [[0, 5], [3, 12]], [3, 4]), terms.by_count(range(14), [0, 2, 3, 1])
        ),
        14,
    )
    values = [f.at(mask) for mask in range(0, 1 << 14, 397)]
    assert f.values()[::397] == values


def test_helpers_for_tables_and_exceptions():
    f = SetFunction.from_term(
        terms.with_exceptions(terms.junta([4, 99], [0, 1, 2, 5]), {frozenset({4}): -7}), 100
    )
    assert [f({5}), f({5, 6}), f({100}), f({5, 100})] == [-7, 1, 2, 5]


def test_a_root_is_kept_exactly_and_tabulated_rounded():
    f = SetFunction.from_term(terms.linear([4, 5 * 10**400, Fraction(9, 4)]), 3, root=2)
    assert [f({1}), f({1, 3})] == [2, Fraction(5, 2)]
    assert abs(f({2}) ** 2 / (5 * 10**400) - 1) < 1e-15
    again = read_function(function_document(f))
    assert (again.source.degree, again.source.power.at(2)) == (2, 5 * 10**400)
    assert again.values() == [f.at(mask) for mask in range(8)]
    assert again.table().rounding > 0
    with pytest.raises(InputError, match="negative"):
        SetFunction.from_formula("(1 - size) ** (2/3)", 2).values()


LINE = {"op": "linear", "constant": 0, "weights": [[1, 2, 1]]}


@pytest.mark.parametrize(
    "term",
    [
        None,
        {"op": "exec"},
        {"op": "linear"},
        LINE | {"extra": 1},
        LINE | {"constant": 0.5},
        LINE | {"constant": True},
        LINE | {"weights": [[0, 1]]},
        LINE | {"weights": [[4, 1]]},
        LINE | {"weights": [[2, 1], [1, 1]]},
        LINE | {"weights": [[1, 2, 1], [2, 1]]},
        LINE | {"weights": [[1, 10**30, 1]]},
        {"op": "sum", "of": []},
        {"op": "if", "of": [LINE]},
        {"op": "any", "sets": [[1, 1]], "weights": [1]},
        {"op": "any", "sets": [[1]], "weights": []},
        {"op": "matching", "trees": [[[1, -1]]]},
        {"op": "matching", "trees": [[[1, 1], [1, 2]]]},
        {"op": "rank", "prime": 4, "vectors": []},
        {"op": "minor", "of": [LINE], "reads": [1, 1]},
        {"op": "minor", "of": [LINE], "reads": [1]},
        {"op": "lookup", "of": [LINE, LINE], "keys": [1, "2/2"], "values": [0, 1]},
        {"op": "convolve", "of": [LINE]},
    ],
)
def test_a_malformed_term_is_refused(term):
    with pytest.raises(InputError):
        read_function({"n": 3, "term": term})


def test_limits_are_met_on_reading():
    deep, tower = LINE, LINE
    for _ in range(5000):
        deep = {"op": "floor", "of": [deep]}
    for _ in range(6):
        tower = {"op": "power", "of": [LINE, tower]}
    for term in (deep, tower):
        with pytest.raises(TooLarge):
            read_function({"n": 3, "term": term})
    doubled = terms.count(range(3))
    with pytest.raises(TooLarge):
        for _ in range(40):
            doubled = terms.Apply("min", [doubled, doubled])


def test_mappings():
    assert SetFunction.from_mapping({(): 0, 2: 5, (1,): 3, frozenset({1, 2}): "6.5"}).values() == [
        0,
        3,
        5,
        6.5,
    ]
    assert SetFunction.from_mapping({"": 0, "b": 5, "a": 3, "ab": 6}, "ba").values() == [0, 5, 3, 6]
    for mapping, complaint in [
        ({(): 0, (1,): 1, (2,): 1}, r"no value for \{1,2\}"),
        ({(): 0, (1,): 1, (2,): 1, (1, 2): 2, (2, 1): 3}, r"\{1,2\} already has the value 2"),
        ({(): 0, (1,): "x"}, r"f\(\{1\}\)"),
        ({(): 0, "ab": 1}, "one item or several"),
        ({(0, 0): 0, (0, 1): 1}, "twice"),
        ([0, 1], "mapping"),
    ]:
        with pytest.raises(InputError, match=complaint):
            SetFunction.from_mapping(mapping)


def test_rounded_moebius_coefficients_stay_rounded():
    f = SetFunction.from_moebius({(1,): 0.1, (2,): 0.7})
    assert read_function(function_document(f)).table().tolerance > 0
    assert SetFunction.from_moebius({(1, 200): 3}, 200)(range(1, 201)) == 3


def test_a_notebook_shows_a_function_without_evaluating_it():
    assert "needed" in SetFunction.from_callable(lambda s: 1 / 0, ["<b>"])._repr_html_()
    html = SetFunction.from_table(range(64), ["<b>", *"acdef"])._repr_html_()
    assert "{&lt;b&gt;,a}" in html and "32 more" in html
