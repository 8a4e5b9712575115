import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import certify
from certify import InputError, SetFunction
from certify.core.sets import Ground
from certify.core.statements import count_regions, evaluation, nodes, read_statement
from tests.definitions import bits


def below(a):
    return [s for s in range(8) if s & a == s]


# Each text with its meaning on three items, as a function of the table and of two bitmasks.
MEANINGS = {
    "f(A | B) + f(A & B) <= f(A) + f(B)": lambda f, a, b: f[a | b] + f[a & b] <= f[a] + f[b],
    "f(A ∪ B) > f(A ∖ B) - 1/3 * f(∅)": lambda f, a, b: f[a | b] > f[a & ~b] - Fraction(f[0], 3),
    "f(A ^ B) != 0.5 * f(N - A)": lambda f, a, b: f[a ^ b] != Fraction(f[7 - a], 2),
    "not A <= B or f(A) <= f(B) < 2": lambda f, a, b: bool(a & ~b) or f[a] <= f[b] < 2,
    "A < B and f({1, 3}) == f(B)": lambda f, a, b: a != b and not a & ~b and f[5] == f[b],
    "sum(f({i}) for i in A if i not in B) >= len(B) * f(A)": lambda f, a, b: (
        sum(f[i] for i in bits(a & ~b)) >= b.bit_count() * f[a]
    ),
    "all(f(A | {i}) >= f(B) for i in N - A)": lambda f, a, b: all(f[a | i] >= f[b] for i in bits(7 - a)),
    "any(f(S) > f(B) for S in subsets(A))": lambda f, a, b: any(f[s] > f[b] for s in below(a)),
    "max((f({i}) for i in A), default=2) <= abs(f(B))": lambda f, a, b: (
        max((f[i] for i in bits(a)), default=2) <= abs(f[b])
    ),
    "min(f(A), f(B), 1) ** 2 >= f(A) * f(B) - n": lambda f, a, b: min(f[a], f[b], 1) ** 2 >= f[a] * f[b] - 3,
    "(f(A) if 2 in B else -f(B)) >= f({j for j in A if j < 3})": lambda f, a, b: (
        (f[a] if b & 2 else -f[b]) >= f[a & 3]
    ),
    "sum(k * f(set(range(1, k + 1)) & A) for k in range(n + 1)) >= comb(n, 2) * f(B)": lambda f, a, b: (
        sum(k * f[(1 << k) - 1 & a] for k in range(4)) >= 3 * f[b]
    ),
}


@pytest.mark.parametrize("text", MEANINGS)
@pytest.mark.parametrize("unit", [1, 42, Fraction(1, 7), 2**61, 10**30])
def test_both_evaluations_mean_what_python_does(text, unit, monkeypatch):
    monkeypatch.setattr(evaluation, "_PIECE_BITS", 4)
    rng = random.Random(text)
    table = [unit * rng.randint(-3, 3) for _ in range(8)]
    function, statement = SetFunction.from_table(table), read_statement(text, Ground.of(3))
    seen = set()
    for choices in evaluation.all_choices(statement, function):
        truths = np.broadcast_to(choices.truths(statement.truth), choices.shape).ravel()
        for k in range(len(truths)):
            choice = choices.at(k)
            seen.add(pair := (choice["A"], choice["B"]))
            expected = MEANINGS[text](table, *pair)
            assert truths[k] == expected
            assert nodes.substitute(statement.truth, choice, function.at) == expected
    assert len(seen) == 64
    verdict = certify.check(function, statement=text, verify=True)
    assert bool(verdict) == all(MEANINGS[text](table, *pair) for pair in seen)


def test_the_tolerance_rule_adds_up_equal_sets_first():
    rng, statuses = random.Random(5), set()
    for _ in range(150):
        table, tolerance = [rng.randint(-2, 9) for _ in range(4)], Fraction(rng.randint(0, 6), 2)
        expected = "holds"
        for a, b in product(range(4), repeat=2):
            weights = [2 * (s == a) + (s == b) - (s == a | b) for s in range(4)]
            if (slack := sum(w * x for w, x in zip(weights, table, strict=True))) < 0 and expected != "fails":
                expected = "fails" if slack + tolerance * sum(map(abs, weights)) < 0 else "nearly"
        f = SetFunction.from_table(table)
        verdict = certify.check(f, statement="2 * f(A) + f(B) >= f(A | B)", tolerance=tolerance, verify=True)
        assert verdict.status == expected
        statuses.add(expected)
    assert len(statuses) == 3


def test_rounded_input_is_nearly():
    f = SetFunction.from_table([0, 0.1, 0.2, 0.1 + 0.2])
    statement = "f(A | B) + f(A & B) == f(A) + f(B)"
    assert certify.check(f, statement=statement, verify=True).status == "nearly"
    assert certify.check(f, statement=statement, tolerance=0).status == "fails"


@pytest.mark.parametrize(("tolerance", "status"), [("0.9", "fails"), (1, "nearly")])
def test_a_tolerance_reaches_through_products_and_maxima(tolerance, status):
    f = SetFunction.from_table([0, 2, 3, 0])
    for statement in ("f({1}) * f({2}) >= 12", "max(f({1}), f({2})) >= 4"):
        assert certify.check(f, statement=statement, tolerance=tolerance).status == status


def test_the_tightest_choice_is_not_one_where_everything_cancels():
    f = SetFunction.from_table([0, 5, 5, 7, 5, 8, 9, 9], items=["x", "y", "A"])
    verdict = certify.check(f, statement="f(A) + f(B) >= f(A | B) + f(A & B)")
    assert verdict.details["tightest"]["slack"] == 1
    assert sorted(verdict.details["tightest"]["choice"].values()) == [["A"], ["y"]]


def test_items_go_by_name_or_number():
    named = SetFunction.from_table([0, 1, 2, 4], items=["left", "A"])
    assert certify.check(named, statement="f({left}) == f({1}) == 1 and f({A}) == 2 and f(A) <= 4")
    numbered = SetFunction.from_table([0, 1, 2, 4], items=[2, 1])
    assert certify.check(numbered, statement="f({2}) == 1 and f({1}) == 2")


def test_a_callable_on_many_items():
    f = SetFunction.from_callable(lambda s: min(len(s), 70), 100)
    for bound, status in ((100, "holds"), (101, "fails")):
        verdict = certify.check(f, statement=f"sum(f(N - {{i}}) for i in N) >= {bound} * f(N)")
        assert verdict.status == status
        certify.verify(verdict.certificate, f, expect=status)
    with pytest.raises(InputError):
        certify.check(f, statement="f(A) >= 0")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("f(N) >= f({})", 1),
        ("f(A) * f(N - B) >= max(f(A & B), 1)", 4),
        ("f(A) <= n", None),
        ("f(A) <= f({1})", None),
        ("f(A) <= len(A)", None),
        ("not A <= B or f(A) <= f(B)", None),
        ("f(A if A else B) >= 0", None),
        ("max(f(S) for S in subsets(A)) >= 0", None),
    ],
)
def test_which_statements_see_only_regions(text, count):
    assert count_regions(text) == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("f(A)", "compare with"),
        ("f(A) = 0", "write =="),
        ("f(1) >= 0", "one item is"),
        ("f({1}, {2}) >= 0", "one set"),
        ("f({4}) >= 0", "not one of the items"),
        ("f({0}) >= 0", "not one of the items"),
        ("f({i}) >= 0", "needs a loop"),
        ("g(A) >= 0", "not a proper call"),
        ("f(A) / f(B) >= 0", "multiply both sides"),
        ("f(A) / (n - 3) >= 0", "divides by zero"),
        ("f(A) ** 0.5 >= 0", "whole number"),
        ("f(A) ^ 2 >= 0", r"\*\*"),
        ("(1 if f(A) > 0 else 0) >= 0", "must not mention f"),
        ("max(f({i}) for i in A) >= 0", "default"),
        ("f.real >= 0", "does not belong"),
        ("(lambda: 1) >= 0", "cannot be part"),
        ("9 ** 9 ** 9 >= 0", "limit"),
        ("comb(10**9, 10**8) >= 0", "limit"),
        ("abs(" * 40 + "f(A)" + ")" * 40 + " >= 0", "limit"),
        ("sum(1 for k in range(10**30)) >= 0", "limit"),
    ],
)
def test_bad_statements(text, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(text, Ground.of(3))
