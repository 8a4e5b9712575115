"""Solving with z3: exact answers, or ``Undecided`` with the reason."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.numbers import Exact, simplest
from certify.core.text import quoted
from certify.engines.smt.scripts import Script
from certify.engines.smt.terms import eq

POLL_SECONDS = 0.05
_STOP_ATTEMPTS = 20
_COMMENT = re.compile(r";[^\n]*")
_DECLARATION = re.compile(r"\(\s*declare-(?:const|fun)\s+([^\s()]+)\s+(?:\(\s*\)\s*)?(Real|Int|Bool)\s*\)")


@dataclass(frozen=True)
class Answer:
    """``sat`` with an exact value for every declared constant (int, Fraction or bool), or not ``sat``."""

    sat: bool
    model: dict[str, Exact] = field(default_factory=dict)

    def __bool__(self) -> NoReturn:
        raise TypeError("a solver's answer has no truth value; look at .sat")


def _rational(numeral: Any) -> Exact:
    # Through Decimal, since int() refuses more than 4,300 digits.
    top, _, bottom = numeral.as_string().partition("/")
    return simplest(Fraction(int(Decimal(top)), int(Decimal(bottom or 1))))


class Incremental:
    """A solver to which text can be added between answers. Declarations outlive ``pop``.

    ``task`` names the work in progress reports. ``effort`` bounds each answer in z3's own units of work
    (``rlimit``), which, unlike seconds, repeat from run to run. A solver that was interrupted, or given
    text that does not parse, answers nothing more.

    >>> solver = Incremental("(declare-const x Real) (assert (= (* 3.0 x) 1.0))")
    >>> solver.solve().model, solver.solve("(> x 1.0)").sat
    ({'x': Fraction(1, 3)}, False)
    """

    def __init__(
        self, script: Script | str = "", *, task: str = "SMT solving", seed: int = 0, effort: int = 0
    ) -> None:
        import z3

        self._z3, self._task = z3, task
        self._context = z3.Context()
        self._solver = z3.Solver(ctx=self._context)
        # Left to itself, z3 takes over Ctrl-C and reports it as "unknown".
        self._solver.set(ctrl_c=False, random_seed=seed % 2**32, rlimit=min(effort, 2**32 - 1))
        self._sorts: dict[str, str] = {}
        self._broken: str | None = None
        self.add(script)

    def _run(self, work: Callable[[], Any]) -> Any:
        """Do ``work`` in a thread, so that this one sees Ctrl-C and the time limit, and reports progress."""
        if self._broken:
            raise Undecided(self._broken)
        checkpoint(self._task)
        outcome: list[Any] = []
        finished = threading.Event()

        def target() -> None:
            try:
                outcome.append(work())
            except Exception as error:
                outcome.append(error)
            finally:
                finished.set()

        self._broken = "z3 was interrupted"
        try:
            threading.Thread(target=target, daemon=True).start()
            while not finished.wait(POLL_SECONDS):
                checkpoint(self._task)
        except BaseException:
            # An interrupt that comes before z3 has started is lost, so it is repeated.
            for _ in range(_STOP_ATTEMPTS):
                with suppress(self._z3.Z3Exception):
                    self._context.interrupt()
                if finished.wait(POLL_SECONDS):
                    break
            raise
        if isinstance(outcome[0], Exception):
            # After a parse error z3 holds part of the text, or none, and would answer "sat".
            self._broken = f"z3 failed: {quoted(str(outcome[0]).strip(), 200)}"
            raise Undecided(self._broken) from outcome[0]
        self._broken = None
        return outcome[0]

    def add(self, script: Script | str) -> None:
        """Read more declarations, definitions and assertions."""
        text = str(script)

        def read() -> None:
            if "\0" in text:
                raise ValueError("the script holds a NUL character, at which z3 would stop reading")
            self._solver.from_string(text)

        self._run(read)
        self._sorts.update(_DECLARATION.findall(_COMMENT.sub("", text)))

    def require(self, *terms: str) -> None:
        """Assert each term."""
        self.add("".join(f"(assert {term})\n" for term in terms))

    def push(self) -> None:
        """Remember the assertions so far."""
        self._run(self._solver.push)

    def pop(self) -> None:
        """Drop the assertions made since the matching ``push``."""
        if not self._broken:
            self._solver.pop()

    @contextmanager
    def scope(self) -> Iterator[None]:
        """``push`` now and ``pop`` on leaving."""
        self.push()
        try:
            yield
        finally:
            self.pop()

    def solve(self, *assumptions: str) -> Answer:
        """Decide the assertions together with ``assumptions``, which hold for this call only."""
        if assumptions:
            with self.scope():
                self.require(*assumptions)
                return self.solve()
        if not self.satisfiable():
            return Answer(False)
        values = self._run(self._values)
        irrational = {name: value for name, value in values.items() if isinstance(value, tuple)}
        return self._rational_nearby(irrational) if irrational else Answer(True, values)

    def satisfiable(self) -> bool:
        """Decide the assertions without reading a model, which may then be irrational."""
        result = self._run(self._solver.check)
        if result == self._z3.unknown:
            raise Undecided(f"z3 gave up during {self._task} ({self._solver.reason_unknown()})")
        return bool(result == self._z3.sat)

    def _values(self) -> dict[str, Any]:
        """Each constant's value; for an irrational one, a tuple of rationals close to it."""
        z3, model = self._z3, self._solver.model()
        values: dict[str, Any] = {}
        for name, sort in self._sorts.items():
            # A model leaves out constants whose value does not matter, unless it is completed.
            value = model.eval(getattr(z3, sort)(name.strip("|"), self._context), model_completion=True)
            if sort == "Bool":
                values[name] = z3.is_true(value)
            elif z3.is_algebraic_value(value):
                close = Fraction(_rational(value.approx(30)))
                values[name] = (close.limit_denominator(100), close, close - Fraction(1, 10**29))
            else:
                values[name] = _rational(value)
        return values

    def _rational_nearby(self, irrational: dict[str, Any]) -> Answer:
        """Pin an irrational unknown to a rational next to it. Each pin leaves one unknown fewer."""
        for name, candidates in irrational.items():
            for candidate in candidates:
                if (answer := self.solve(eq(name, candidate))).sat:
                    return answer
        raise Undecided("z3 found only an irrational solution, and values must be rational")


def solve(script: Script | str, *, task: str = "SMT solving", seed: int = 0, effort: int = 0) -> Answer:
    """Decide one script in a fresh solver; the options are those of ``Incremental``."""
    return Incremental(script, task=task, seed=seed, effort=effort).solve()
