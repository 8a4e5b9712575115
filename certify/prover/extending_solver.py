"""Completing a partial table with a solver, for the classes that are not convex."""

from certify.core.errors import TooLarge
from certify.core.values import Table
from certify.engines import smt
from certify.prover.encoding import Encoding
from certify.verifier.claims.extension import Extension

MOST_ITEMS = 9


def _completions(asked: Extension) -> Encoding:
    """The members of the classes that have the given values."""
    if asked.n > MOST_ITEMS:
        raise TooLarge(
            f"these classes need a solver, which is given at most {MOST_ITEMS} items, not {asked.n}"
        )
    encoding = Encoding(asked.n, f"Unsatisfiable exactly if {asked.in_words('fails')}.")
    encoding.inside(asked.axioms)
    near = [
        smt.apply("<=", value - asked.tolerance, encoding.value(mask), value + asked.tolerance)
        for mask, value in asked.given.items()
    ]
    encoding.script.require(*near)
    return encoding


def obligation(asked: Extension) -> smt.Script:
    """A script that is satisfiable exactly if there is a completion."""
    return _completions(asked).script


def solve(asked: Extension) -> Table | None:
    """A completion, if there is one."""
    encoding = _completions(asked)
    answer = smt.solve(encoding.script, task="completing the table")
    return Table.from_exact(encoding.values(answer.model)) if answer.sat else None
