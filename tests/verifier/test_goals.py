"""Goals say exactly what their statement or class says, tried on tables by brute force."""

import random
from fractions import Fraction
from itertools import permutations, product

import pytest

from certify import SetFunction
from certify.core.errors import TooLarge
from certify.core.sets import Ground, mask_of, members
from certify.core.statements import nodes, read_statement
from certify.verifier import balanced, choices, goals
from certify.verifier.choices import count_tuples, tuples_of_sets
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.goals import goals_of_class, goals_of_statement
from certify.verifier.inequalities import Inequality
from certify.verifier.quadratics import quadratic
from tests.definitions import TEXTBOOK
from tests.tables import seeded_tables, tabulate


def met(goal, f):
    if goal.alternatives is None:
        return nodes.substitute(goal.formula, {}, f.at)
    return any(x.slack(f) > 0 if strict else x.slack(f) >= 0 for x, strict in goal.alternatives)


def goals_of(text, n=3):
    statement = read_statement(text, Ground.of(n))
    return goals_of_statement(statement, tuples_of_sets(n, len(statement.variables), renaming=False))


def renamed(mask, order):
    return mask_of(order[i] for i in members(mask))


@pytest.mark.parametrize(
    ("text", "linear"),
    [
        ("f({1}) + 1 > 2 * f({2})", True),
        ("f({1}) == f({2}) or f({3}) != 1", True),
        ("f({1}) > 0 or f({1}) < 0 or (f({2}) > 0 and f({3}) > 0)", True),
        ("3 * max(f({1}), f({2}) - 1) + 1 >= f(N) - 2 * min(f({3}), 1)", True),
        ("f({3}) + 1 > max(f({1}), f({2})) / 2 + abs(f(N))", True),
        ("max(f({1}), f({2})) / 2 > f({1})", True),
        ("f({1}) > f({1})", True),
        ("f({1}) + 1 > f({1})", True),
        ("f(A) + len(A) >= -1", True),
        ("f({1}) * f({2}) >= 1 and f(N) > 0", False),
        ("f({1}) * f({2}) >= 1 or f(N) > 0", False),
        ("max(f({1}) ** 2, 1) >= f(N)", False),
        ("max(f({1}) ** 2, 1) >= 0", False),
    ],
)
def test_the_goals_of_a_statement(text, linear):
    listed, statement, rng = goals_of(text), read_statement(text, Ground.of(3)), random.Random(0)
    assert all(goal.alternatives is not None for goal in listed) == linear
    for _ in range(60):
        f = SetFunction.from_table([rng.randint(-2, 2) for _ in range(8)])
        expected = all(nodes.substitute(statement.truth, {"A": a}, f.at) for a in range(8))
        assert all(met(goal, f) for goal in listed) == expected


def test_only_equal_goals_are_merged():
    assert len(goals_of("f(A & {1}) >= 0")) == 2
    assert len(goals_of("f(N) >= 0 and f(N) > 0 and f(N) >= 1 and 2 * f(N) >= 0")) == 4
    assert [goal.choice for goal in goals_of("f(A) ** 2 >= 0", 1)] == [{"A": 0}, {"A": 1}]
    assert [goal.sets for goal in goals_of("f({1}) * f({2}) >= 0 and f(N) >= f({})")] == [{1, 2}, {7, 0}]


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("all(f(N) >= k for k in range(%d)) or f({}) >= 0", 64),
        ("any(f(N) >= k for k in range(%d))", 1024),
        ("sum(max(f(N), k) for k in range(%d)) >= f({})", 7),
    ],
)
def test_past_the_limits_a_goal_stays_a_formula(text, most):
    assert all(goal.alternatives for goal in goals_of(text % most))
    assert [goal.alternatives for goal in goals_of(text % (most + 1))] == [None]


@pytest.mark.parametrize("name", sorted(DEFINITIONS.keys() - {"oxs"}))
def test_the_goals_of_a_class_under_every_renaming(name):
    for n in range(4):
        listed = goals_of_class(name, n, 1)
        assert all(x.terms for goal in listed for x, _ in goal.alternatives)
        for values in (*seeded_tables(0, n), *seeded_tables(1, n)):
            tables = (tabulate(n, lambda s, p=p, v=values: v[renamed(s, p)]) for p in permutations(range(n)))
            shown = all(met(goal, f) for f in map(SetFunction.from_table, tables) for goal in listed)
            assert shown == TEXTBOOK[name](values), values


def test_xos_has_one_cover_for_each_orbit():
    # Up to renaming, 2, 3 and 4 items have 1, 3 and 9 minimal balanced collections of proper subsets.
    covers = [len(goals_of_class("xos", n, 1)) - len(goals_of_class("valuation", n, 1)) for n in (2, 3, 4)]
    assert covers == [1, 1 + 3, 1 + 3 + 9]


def test_xos_on_more_items_asks_that_the_marginal_values_be_a_clause(monkeypatch):
    monkeypatch.setattr(goals, "MOST_ITEMS_FOR_GREEDY", 3)
    monkeypatch.setattr(balanced, "MOST_ITEMS", 3)
    by_covers = goals_of_class("xos", 3, 1)
    monkeypatch.setattr(balanced, "MOST_ITEMS", 2)
    listed = goals_of_class("xos", 3, 1)
    assert listed != by_covers
    for values in (table for seed in range(4) for table in seeded_tables(seed, 3)):
        clause = [values[1] - values[0], values[3] - values[1], values[7] - values[3]]
        below = all(sum(clause[i] for i in members(s)) <= values[s] for s in range(8))
        expected = below and values[0] == 0 and min(clause) >= 0
        assert all(met(goal, SetFunction.from_table(values)) for goal in listed) == expected
    with pytest.raises(TooLarge, match="up to 3 items"):
        goals_of_class("xos", 4, 1)


def test_classes_without_goals_or_with_too_many(monkeypatch):
    with pytest.raises(TooLarge, match="not described"):
        goals_of_class("oxs", 2, 1)
    monkeypatch.setattr(goals, "MOST_CHOICES", 3)
    assert len(goals_of_class("monotone", 4, 1)) == 4
    with pytest.raises(TooLarge, match="limit"):
        goals_of_class("monotone", 5, 1)


def test_balanced_collections_are_balanced():
    for size in range(5):
        collections = balanced.balanced_collections(size)
        assert len(collections) == [0, 0, 1, 5, 41][size]
        for weights in collections:
            assert min(weights.values()) > 0
            assert all(sum(w for s, w in weights.items() if s >> i & 1) == 1 for i in range(size))
    with pytest.raises(ValueError, match="at most 5"):
        balanced.balanced_collections(6)


@pytest.mark.parametrize(("n", "count"), list(product(range(4), range(3))))
def test_tuples_of_sets(n, count):
    every, few = list(tuples_of_sets(n, count, renaming=False)), list(tuples_of_sets(n, count))
    assert every == list(product(range(1 << n), repeat=count))
    orbits = [{tuple(renamed(s, p) for s in sets) for p in permutations(range(n))} for sets in few]
    assert sorted(sets for orbit in orbits for sets in orbit) == every
    assert (count_tuples(n, count, renaming=False), count_tuples(n, count)) == (len(every), len(few))


def test_the_order_of_tuples_is_the_order_of_a_certificates_proofs():
    assert list(tuples_of_sets(2, 1)) == [(0,), (1,), (3,)]


def test_the_limit_on_tuples(monkeypatch):
    assert list(tuples_of_sets(0, 99)) == [(0,) * 99]
    assert list(tuples_of_sets(99, 0, renaming=False)) == [()]
    assert count_tuples(9, 2, renaming=False) == 1 << 18
    assert (count_tuples(7, 3), count_tuples(50, 1)) == (3432, 51)
    for n, count, renaming in [(1, 21, True), (1, 20, True), (3000, 19, True), (7, 3, False), (5, 4, False)]:
        with pytest.raises(TooLarge):
            tuples_of_sets(n, count, renaming)
    monkeypatch.setattr(choices, "MOST_CHOICES", 4)
    assert len(list(tuples_of_sets(3, 1))) == 4
    with pytest.raises(TooLarge):
        tuples_of_sets(4, 1)


def test_a_choice_is_written_as_it_is_read():
    assert choices.write_choice({"A": 5}) == {"A": [1, 3]}
    assert choices.CHOICE.read({"A": [1, 3]}, 3) == {"A": 5}


def multiplied_out(text):
    return quadratic(read_statement(text, Ground.of(2)).truth, 2)


def test_a_quadratic_is_multiplied_out():
    def key(a, b):
        return (b + 1) * 4 + a

    form, strict = multiplied_out("(2*f({}) + 3*f({1}) + 5) * (7*f({1}) - f(N) / 2 + 11) + 1 > 0")
    products = {key(0, 1): 14, key(0, 3): -1, key(1, 1): 21, key(1, 3): Fraction(-3, 2)}
    assert strict and form == Inequality(products | {0: 22, 1: 68, 3: Fraction(-5, 2)}, 56)
    assert multiplied_out("3 * f({})**2 >= 0") == (Inequality({key(0, 0): 3}), False)


@pytest.mark.parametrize(
    "text",
    [
        "f(N) >= 0",
        "f(N)**3 >= 0",
        "f(N)**2 >= 0 or f({}) >= 0",
        "max(f(N)**2, 1) >= 0",
        "f(N)**2 + abs(f({})) >= 0",
        "f(N) * abs(f({})) >= 0",
    ],
)
def test_what_is_not_quadratic(text):
    assert multiplied_out(text) is None
