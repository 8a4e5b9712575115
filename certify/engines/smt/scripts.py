"""SMT-LIB scripts: a logic, comments, declarations and assertions."""

import re

from certify.core.text import printable, quoted
from certify.engines.smt.terms import Term, apply, as_text, eq, negate

SORTS = ("Real", "Int", "Bool")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


def comment(text: object) -> str:
    r"""Any text as comment lines, which nothing in it can end.

    >>> print(comment("a\n(assert false)\r!"))
    ; a
    ; (assert false)\r!
    """
    return "\n".join(f"; {printable(line)}".rstrip() for line in str(text).split("\n"))


class Script:
    """A script under construction; ``str`` gives the text, which ends in one ``check-sat``.

    >>> script = Script("QF_LRA", "No number is its own successor.")
    >>> x = script.real("x")
    >>> script.require(eq(x, apply("+", x, 1)))
    >>> print(script, end="")
    ; No number is its own successor.
    (set-logic QF_LRA)
    (declare-const x Real)
    (assert (= x (+ x 1.0)))
    (check-sat)
    """

    def __init__(self, logic: str, *comments: object) -> None:
        if not _NAME.fullmatch(logic):
            raise ValueError(f"{quoted(logic)} is not the name of an SMT-LIB logic")
        self.logic = logic
        self._heading = list(map(comment, comments))
        self._lines: list[str] = []
        self._names: set[str] = set()

    def _claim(self, name: str, sort: str) -> None:
        if not _NAME.fullmatch(name) or name in self._names or sort not in SORTS:
            raise ValueError(f"{quoted(name)} of sort {quoted(sort)} is not a new, plain SMT-LIB symbol")
        self._names.add(name)

    def declare(self, name: str, sort: str) -> str:
        """Declare an unknown and return its name. Users' names belong in comments, not here."""
        self._claim(name, sort)
        self._lines.append(f"(declare-const {name} {sort})")
        return name

    def real(self, name: str) -> str:
        """Declare a Real unknown."""
        return self.declare(name, "Real")

    def integer(self, name: str) -> str:
        """Declare an Int unknown."""
        return self.declare(name, "Int")

    def boolean(self, name: str) -> str:
        """Declare a Bool unknown."""
        return self.declare(name, "Bool")

    def define(self, name: str, term: Term, sort: str = "Real") -> str:
        """Name a term, so that it is written once."""
        self._claim(name, sort)
        self._lines.append(f"(define-fun {name} () {sort} {as_text(term)})")
        return name

    def require(self, *terms: str) -> None:
        """Assert each term."""
        self._lines.extend(f"(assert {term})" for term in terms)

    def quotient(self, top: Term, bottom: Term) -> str:
        """top / bottom, asserting that bottom is not 0, since SMT-LIB lets x / 0 be any value.

        An unsat answer then says nothing of points where the divisor is 0: rule those out separately.
        """
        self.require(negate(eq(bottom, 0)))
        return apply("/", top, bottom)

    def comment(self, text: object) -> None:
        """Add a comment at this point."""
        self._lines.append(comment(text))

    def __str__(self) -> str:
        return "\n".join([*self._heading, f"(set-logic {self.logic})", *self._lines, "(check-sat)\n"])
