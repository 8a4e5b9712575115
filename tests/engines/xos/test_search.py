"""The paths that ordinary tables seldom take: Bland's rule, overflow, pauses and the time limit."""

from collections import Counter

import numpy as np
import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import TimeUp
from certify.core.values import Table
from certify.engines import xos
from certify.engines.xos import passes, search, simplex, workspace
from tests.engines.xos.tables import maximum, proves_membership, rademacher, valuations


@pytest.fixture
def outcomes(monkeypatch):
    """Force the compiled search, and count how its calls end."""
    from certify.engines.xos import compiled

    seen, sweep = Counter(), compiled.sweep

    def counting(*arguments):
        outcome = sweep(*arguments)
        seen[outcome] += 1
        return outcome

    monkeypatch.setenv("CERTIFY_ENGINES", "always")
    monkeypatch.setattr(compiled, "sweep", counting)
    return seen


def is_xos(f):
    return proves_membership(f, xos.decide(Table.read(f), monotone=True))


def test_blands_rule_alone_gives_the_same_answers(engines, monkeypatch):
    tables = list(valuations(1, 20, [5, 6, 7]))
    expected = list(map(is_xos, tables))
    monkeypatch.setattr(workspace, "PATIENCE", 0)
    assert list(map(is_xos, tables)) == expected


def test_the_widest_compiled_tables(outcomes):
    for f in valuations(2, 12, [8, 9]):
        factor = (search.WIDEST_COMPILED - 2) // f[-1]
        assert is_xos([value * factor for value in f]) == is_xos(f)
    assert outcomes.total() >= 24


def test_a_set_that_would_overflow_is_solved_in_python(outcomes, monkeypatch):
    tables = list(valuations(2, 20, [6, 7]))
    expected = list(map(is_xos, tables))
    monkeypatch.setattr(search, "_capacity", lambda lanes: 30)
    assert list(map(is_xos, tables)) == expected
    assert outcomes[workspace.OVERFLOW] > 20


def test_values_near_ten_to_the_fifteen_stay_compiled(outcomes):
    assert is_xos(maximum(np.random.default_rng(3).integers(0, 10**14, (30, 10))).tolist())
    assert outcomes == {workspace.SOLVED: 1}


def test_a_search_that_pauses_after_every_pivot_finds_the_same_clauses(outcomes, monkeypatch):
    table = Table.read(rademacher(np.random.default_rng(4), 8))
    expected = xos.exact_clauses(table)
    monkeypatch.setattr(search, "_QUANTUM", 0)
    assert xos.exact_clauses(table) == expected
    assert outcomes[workspace.PAUSED] > len(expected)


def test_pivots_that_might_overflow_are_refused():
    basis = workspace.new_basis(2, object)
    simplex.choose(basis, 0b11)
    basis.inverse[:] = [[1, 0], [0, 1], [1, 1]]
    assert simplex.express(basis, 0b01, True)
    basis.inverse[0, 0], basis.state[workspace.DETERMINANT] = 1 << 31, 1 << 30
    assert not simplex.express(basis, 0b01, True)
    basis.inverse[0, 0], basis.state[workspace.DETERMINANT] = 1 << 25, 1
    assert not simplex.express(basis, 0b01, True)
    assert not simplex.find_weights(basis, top=1 << 45, capacity=1 << 62)
    assert simplex.find_weights(basis, top=1 << 45, capacity=0)


def test_plain_passes_go_row_by_row(monkeypatch):
    tables = list(valuations(5, 10, [6, 7]))
    monkeypatch.setenv("CERTIFY_ENGINES", "never")
    expected = [xos.decide(Table.read(f)) for f in tables]
    monkeypatch.setattr(passes, "_ROW_ITEMS", 3)
    passes._layout.cache_clear()
    try:
        found = [xos.decide(Table.read(f)) for f in tables]
    finally:
        passes._layout.cache_clear()
    for a, b in zip(found, expected, strict=True):
        assert a == b if isinstance(a, xos.Cover) else a.tolist() == b.tolist()


def test_a_large_table_reports_progress_and_meets_the_time_limit(outcomes):
    f = maximum(np.random.default_rng(6).integers(0, 99, (8, 19)))
    table, reports = Table.read(f), []
    with reporting_to(lambda task, done: reports.append(done)):
        numerators, denominators = xos.decide(table, monotone=True).integers()
    reached = np.zeros(len(f), bool)
    for row, denominator in zip(numerators, denominators, strict=True):
        excess = maximum([row]) - f * denominator
        assert excess.max() == 0
        reached |= excess == 0
    assert reached.all()
    fractions = [done for done in reports if done is not None]
    assert fractions == sorted(fractions) and 0.9 < fractions[-1] <= 1
    with pytest.raises(TimeUp, match="XOS"), time_limit(1e-9):
        xos.decide(table, monotone=True)


@pytest.mark.slow
def test_a_large_table_of_bytes_is_not_widened(outcomes):
    clauses = np.random.default_rng(7).integers(0, 5, (3, 25)).astype(np.int8)
    table = Table.read(maximum(clauses))
    assert search.Search(table.cells, table.cells, table.magnitude, 1).job.upper.dtype == np.int8
    found = np.array(xos.decide(table, monotone=True).tolist(), np.int8)
    assert np.array_equal(maximum(found), table.cells)
