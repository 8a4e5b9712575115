"""Users' statements as Lean propositions, and claims that one function satisfies or violates one."""

from collections.abc import Callable, Iterable

from certify.core.errors import TooLarge
from certify.core.numbers import Exact, absolute
from certify.core.setfunction import SetFunction
from certify.core.statements import Choice, Statement, nodes, read_statement
from certify.core.statements.nodes import Node, Value
from certify.core.verdict import Certificate
from certify.exporters.chains import refuse
from certify.exporters.lean.syntax import Proof, argument, bitmask, comment, item_names, rational
from certify.exporters.lean.tables import MAX_LISTED_ITEMS, listed_definition
from certify.verifier.choices import CHOICE, show_statement

MAX_WRITTEN_NODES = 600
MAX_NODES_TO_DECIDE = 50_000
_SET_SIGNS = {"|": " ||| ", "&": " &&& "}


def size(value: Value) -> int:
    """The number of operations in a part of a statement."""
    return value.size if isinstance(value, Node) else 1


def comparison(terms: Iterable[tuple[Exact, str]], strict: bool) -> str:
    """0 ≤ Σ coefficient·term, with the negative terms moved to the left. The empty term is 1.

    >>> comparison([(1, "f A"), (-2, "f B"), (3, "")], strict=False)
    '2 * f B ≤ f A + 3'
    """
    left: list[str] = []
    right: list[str] = []
    for coefficient, term in terms:
        if (weight := absolute(coefficient)) != 0:
            text = rational(weight) if not term else term if weight == 1 else f"{argument(weight)} * {term}"
            (right if coefficient > 0 else left).append(text)
    smaller, larger = (" + ".join(side) or "0" for side in (left, right))
    # Without a value of f, nothing would tell Lean that the numbers are rational.
    typed = smaller if "f " in smaller + larger else f"({smaller} : Rat)"
    return f"{typed} {'<' if strict else '≤'} {larger}"


class Printer:
    """Writes the parts of a statement on ``n`` items. ``argument_of_f`` may name the sets in its own way."""

    def __init__(self, n: int, argument_of_f: Callable[[Value], str] | None = None) -> None:
        self._n, self._argument_of_f = n, argument_of_f or self.subset

    def subset(self, value: Value, constant: Callable[[int], str] = bitmask) -> str:
        """A set, in brackets unless it is one word."""
        if not isinstance(value, Node):
            return constant(value)
        if value.op == "variable":
            return str(value.args[0])
        if value.op == "if":
            return self._conditional(value, self.subset)
        parts = [self.subset(arg, constant) for arg in value.args]
        return (
            f"(diff {' '.join(parts)})" if value.op == "without" else f"({_SET_SIGNS[value.op].join(parts)})"
        )

    def _conditional(self, value: Node, branch: Callable[[Value], str]) -> str:
        return f"(if {self.truth(value.args[0])} then {branch(value.args[1])} else {branch(value.args[2])})"

    def number(self, value: Value) -> str:
        """A number, fit to be a factor."""
        if not isinstance(value, Node):
            return argument(value)
        if value.op == "f":
            return f"f {self._argument_of_f(value.args[0])}"
        if value.op == "len":
            return f"weight {self._n} (fun _ => 1) {self.subset(value.args[0])}"
        if value.op == "if":
            return f"({self._conditional(value, self.number)} : Rat)"
        first, *others = map(self.number, value.args)
        if value.op != "max":
            return f"({f' {value.op} '.join([first, *others])})"
        for other in others:
            first = f"max ({first} : Rat) ({other})"
        return first

    def truth(self, value: Value) -> str:
        """A proposition."""
        if not isinstance(value, Node):
            return str(bool(value))
        if value.op in ("and", "or"):
            return (" ∧ " if value.op == "and" else " ∨ ").join(f"({self.truth(arg)})" for arg in value.args)
        terms = ((c, "" if x is None else self.number(x)) for c, x in nodes.summands(value.args[0]))
        return comparison(terms, value.op == ">")


def _require_small(truth: Value, n: int, choices: int = 1) -> None:
    if n > MAX_LISTED_ITEMS or size(truth) > MAX_WRITTEN_NODES or size(truth) * choices > MAX_NODES_TO_DECIDE:
        raise TooLarge(
            f"Lean's kernel checks a statement on one function up to {MAX_LISTED_ITEMS} items, "
            f"{MAX_WRITTEN_NODES} operations, and {MAX_NODES_TO_DECIDE:,} operations over all choices of sets"
        )


def violated(statement: Statement, function: SetFunction, choice: Choice) -> tuple[str, str]:
    """The proposition that ``f`` violates the statement, and its proof."""
    _require_small(statement.truth, function.n)
    binders = "".join(f"∃ {name} < 2 ^ {function.n}, " for name in statement.variables)
    witnesses = "".join(f"{bitmask(choice[name])}, by decide, " for name in statement.variables)
    proof = f"⟨{witnesses}by decide +kernel⟩" if witnesses else "by decide +kernel"
    return f"{binders}¬ ({Printer(function.n).truth(statement.truth)})", proof


def prove(certificate: Certificate) -> Proof:
    """The Lean text for the claim that one function satisfies, or violates, a statement."""
    function, claim = certificate.function, certificate.claim
    if function is None or claim["status"] == "nearly":
        refuse("Lean", "status", claim["status"])
    statement, n = read_statement(claim["statement"], function.ground), function.n
    if claim["status"] == "fails":
        proposition, proof = violated(statement, function, CHOICE.read(certificate.evidence["choice"], n))
    else:
        _require_small(statement.truth, n, 1 << n * len(statement.variables))
        binders = "".join(f"∀ {name} < 2 ^ {n}, " for name in statement.variables)
        proposition, proof = binders + Printer(n).truth(statement.truth), "by decide +kernel"
    verb = "violates" if claim["status"] == "fails" else "satisfies"
    heading = [
        comment(f"Claim: f {verb} {show_statement(claim['statement'])}."),
        *item_names(function.ground),
    ]
    parts = ["\n".join(heading), listed_definition(function), f"theorem claim : {proposition} :=\n  {proof}"]
    return Proof(("Definitions",), "\n\n".join(parts))
