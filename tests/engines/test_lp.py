import random
from fractions import Fraction

import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import TimeUp
from certify.engines import lp, lp_exact, lp_search
from certify.prover.rows import Rows
from certify.verifier.axioms import Axioms, weighted_sum
from certify.verifier.inequalities import Inequality


def confirmed(objective, rows, outcome):
    """Check an outcome against its definition, which proves it; give its kind."""
    if not isinstance(outcome, lp.Infeasible):
        assert all(lp.dot(row.terms, outcome.point) + row.constant >= 0 for row in rows)
    if isinstance(outcome, lp.Unbounded):
        assert all(lp.dot(row.terms, outcome.ray) >= 0 for row in rows)
        assert lp.dot(objective, outcome.ray) < 0
        return type(outcome)
    total = weighted_sum((y, rows[r]) for r, y in outcome.multipliers.items())
    if isinstance(outcome, lp.Infeasible):
        assert not total.terms and total.constant < 0
    else:
        assert total.terms == {j: c for j, c in objective.items() if c}
        assert -total.constant == outcome.value == lp.dot(objective, outcome.point)
    return type(outcome)


def small(rng):
    return rng.randint(-3, 3)


def nearly_whole(rng):
    return rng.randint(-2, 2) + Fraction(rng.randint(-1, 1), 10 ** rng.choice([12, 30]))


def wild(rng):
    return rng.randint(-3, 3) * Fraction(10) ** rng.choice([0, 0, 20, -20, 400, -400])


@pytest.mark.parametrize("number", [small, nearly_whole, wild])
@pytest.mark.parametrize("floats", [True, False])
def test_random_programs(number, floats, monkeypatch):
    if not floats:
        monkeypatch.setattr(lp_search.Search, "run", lambda self: False)
    rng, kinds = random.Random(1), set()
    for _ in range(120):
        size, cone = rng.randint(0, 4), rng.random() < 0.2
        rows = [
            Inequality.of([(number(rng), j - 1) for j in range(size)], 0 if cone else number(rng))
            for _ in range(rng.randint(0, 8))
        ]
        objective = {j - 1: number(rng) for j in range(size)}
        kinds.add(confirmed(objective, rows, lp.minimise(objective, rows)))
    assert len(kinds) == 3


@pytest.mark.parametrize("exponent", [9, 12, 40, 500])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_tiny_margin_decides(exponent, sign):
    rows = Rows.full(Axioms(6, ("polymatroid",))).rows
    objective = {63 ^ 1 << i: 1 for i in range(6)} | {63: -5 + Fraction(sign, 10**exponent)}
    kind = confirmed(objective, rows, lp.minimise(objective, rows))
    assert kind is (lp.Optimal if sign > 0 else lp.Unbounded)


def test_generated_rows_are_numbered_on():
    every = [Inequality({0: 1}, -k) for k in range(5)]
    given = []

    def separate(point, is_ray):
        given.extend(new := [r for r in every if lp.dot(r.terms, point) + r.constant * (not is_ray) < 0][:1])
        return new

    outcome = lp.minimise({0: 1}, [], separate)
    assert confirmed({0: 1}, given, outcome) is lp.Optimal and outcome.value == 4


@pytest.mark.parametrize("dense_from", [0, 400])
def test_equations(dense_from, monkeypatch):
    monkeypatch.setattr(lp_exact, "DENSE_FROM", dense_from)
    rng = random.Random(2)
    for _ in range(50):
        hidden = {j: Fraction(small(rng), 7) for j in range(8)}
        sides = [{j: small(rng) for j in range(8)} for _ in range(rng.randint(1, 12))]
        equations = [(terms, lp.dot(terms, hidden)) for terms in sides]
        found = lp_exact.solve_equations(equations)
        assert all(lp.dot(terms, found) == right for terms, right in equations)
        assert lp_exact.solve_equations([*equations, (sides[0], equations[0][1] + 1)]) is None


def test_a_running_search_can_be_stopped():
    rows = Rows.full(Axioms(7, ("polymatroid",))).rows
    rng = random.Random(3)
    objective = {mask: small(rng) for mask in range(128)}
    with pytest.raises(TimeUp), time_limit(1e-9):
        lp.minimise(objective, rows)
    calls = []

    def interrupt(task, done):
        calls.append(task)
        if len(calls) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting_to(interrupt):
        lp.minimise(objective, rows)
    assert len(calls) < 10
