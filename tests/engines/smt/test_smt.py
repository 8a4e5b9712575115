import signal
import subprocess
import sys
import threading
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from certify.core.budget import reporting_to, time_limit
from certify.core.errors import Rejected, TimeUp, Undecided
from certify.engines import smt
from certify.engines.smt import confirm


def pigeons(holes):
    script = smt.Script("QF_UF")
    sits = [[script.boolean(f"p{p}_{h}") for h in range(holes)] for p in range(holes + 1)]
    script.require(*map(smt.any_of, sits))
    for first, second in combinations(sits, 2):
        script.require(*(smt.negate(smt.all_of(pair)) for pair in zip(first, second, strict=True)))
    return script


def about_x(logic, *terms):
    script = smt.Script(logic)
    script.real("x")
    script.require(*terms)
    return script


@pytest.mark.parametrize("value", [0, -7, Fraction(-1, 3), Fraction(10**5000 + 1, 3**40)], ids=range(4))
def test_numbers_come_back_exactly(value):
    assert smt.solve(about_x("QF_LRA", smt.eq("x", value))).model["x"] == value


@pytest.mark.parametrize("value", [0.5, True, np.int64(1)])
def test_only_exact_python_numbers_are_printed(value):
    for printer in (smt.real, smt.integer):
        with pytest.raises(TypeError):
            printer(value)


def test_both_solvers_read_every_helper_alike():
    script = smt.Script("QF_LIRA", 'é\r(assert false)\n(assert false)\0|"')
    x, k, b = script.real("x"), script.integer("k"), script.boolean("b")
    top = script.define("top", smt.maximum([1, smt.minimum([x, 9, 8]), Fraction(-1, 2)]))
    script.require(smt.eq(smt.linear({x: Fraction(1, 2), "top": -1}, 3), smt.add([])), smt.all_of([]))
    script.require(smt.eq(k, smt.add([smt.integer(-2)], "Int")), smt.implies(smt.lt(top, 7), b))
    script.require(smt.gt(smt.ite(b, smt.subtract(top, x), -1), smt.to_real(k)), smt.le(x, 7), smt.ge(x, 0))
    assert smt.solve(script).model == {"x": 6, "k": -2, "b": True}
    with pytest.raises(Rejected, match="satisfies"):
        smt.confirm_unsat(script)
    script.require(smt.any_of([]))
    assert not smt.solve(script).sat


@pytest.mark.parametrize("name", ["a b", "x) (assert false", "", "?a", "x", "y\n"])
def test_names_are_plain_and_new(name):
    with pytest.raises(ValueError, match="symbol"):
        about_x("QF_LRA").real(name)


def test_models_are_complete():
    text = "(declare-fun k () Int) (declare-const b Bool) ; (declare-const ghost Real)\n"
    assert smt.solve(text).model == {"k": 0, "b": False}


def test_an_answer_has_no_truth_value():
    with pytest.raises(TypeError):
        bool(smt.solve(""))


def test_division_by_zero_is_not_a_free_value():
    script = about_x("QF_NRA", smt.eq("x", 0))
    script.require(smt.eq(script.quotient(1, "x"), 5))
    assert not smt.solve(script).sat


def test_irrational_models_are_moved_or_refused():
    with pytest.raises(Undecided, match="irrational"):
        smt.solve(about_x("QF_NRA", "(= (* x x) 2.0)"))
    script = about_x("QF_NRA")
    script.require(f"(= (* x x) {script.real('y')})", "(> y 1.5)", "(< y 2.5)")
    model = smt.solve(script).model
    assert model["x"] ** 2 == model["y"]


@pytest.mark.parametrize("text", ["(assert (> y 0))", "(assert false", "\0(assert false)"])
def test_a_parse_error_is_never_sat(text):
    solver = smt.Incremental()
    with pytest.raises(Undecided, match="z3 failed"):
        solver.add(text)
    with pytest.raises(Undecided, match="z3 failed"):
        solver.solve()
    with pytest.raises(Undecided):
        smt.confirm_unsat(text)


def test_sessions_add_push_and_pop():
    solver = smt.Incremental(about_x("QF_LRA", smt.ge("x", 1)))
    with solver.scope():
        solver.add("(declare-const y Real) (assert (< x y 1.0))")
        assert not solver.solve().sat
    assert solver.solve(smt.le("x", 1)).model["x"] == 1
    solver.require(smt.gt("x", 5))
    assert solver.solve().model["x"] > 5


def test_effort_and_time_are_limited():
    with pytest.raises(Undecided, match="gave up"):
        smt.solve(pigeons(14), effort=10_000)
    tasks = []
    with pytest.raises(TimeUp), time_limit(0.4), reporting_to(lambda task, _: tasks.append(task)):
        smt.solve(pigeons(14), task="pigeons")
    assert set(tasks) == {"pigeons"}
    with pytest.raises(TimeUp), time_limit(0.4):
        smt.confirm_unsat(pigeons(14))


def test_ctrl_c_surfaces_and_stops_the_solver():
    solver = smt.Incremental(pigeons(14))
    threads = set(threading.enumerate())
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt), time_limit(20):
        solver.solve()
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
        assert not thread.is_alive()
    with pytest.raises(Undecided, match="interrupted"):
        solver.solve()


def test_cvc5_confirms_when_installed(monkeypatch):
    pytest.importorskip("cvc5")
    script = about_x("QF_LRA", smt.lt("x", Fraction(-1, 3)), smt.gt(smt.scale(3, "x"), -1))
    name = smt.confirm_unsat(script)
    assert name.startswith("cvc5") and name.endswith("(proof checked)")
    monkeypatch.setattr(confirm, "LINEAR_PATIENCE", 0)
    name = smt.confirm_unsat(script)
    assert name.startswith("z3") and name.endswith("(cvc5 gave up)")


def test_z3_confirms_otherwise(monkeypatch):
    monkeypatch.setattr(confirm, "find_spec", lambda name: None)
    assert smt.confirm_unsat(pigeons(3)).startswith("z3")
    with pytest.raises(Rejected, match="z3"):
        smt.confirm_unsat(about_x("QF_NRA", "(= (* x x) 2.0)"))


def test_printing_loads_no_solver():
    code = "import sys, certify.engines.smt; sys.exit('z3' in sys.modules or 'cvc5' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
