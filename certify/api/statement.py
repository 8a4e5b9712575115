"""Your own statement, on one function."""

import ast

from certify.api.arguments import given_tolerance
from certify.api.verify import rechecked
from certify.core.budget import time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, Malformed, Undecided, located
from certify.core.limits import DEFAULT_TIMEOUT
from certify.core.numbers import Exact, Number, json_number, show_number
from certify.core.setfunction import SetFunction, excerpt_of
from certify.core.sets import Ground, rows_of
from certify.core.sources import Oracle
from certify.core.statements import Statement, nodes, read_statement
from certify.core.statements.reading import parse_statement
from certify.core.verdict import Certificate, Verdict
from certify.prover.checking import examine, show_at
from certify.verifier.choices import write_choice

_MOST_ITEMS_TABULATED = 12
_TRIAL_SECONDS = 0.25


def require_well_formed(text: str) -> None:
    """Refuse a statement that is wrong for every function. What depends on the items is left to each."""
    with located("the statement"):
        tree = list(ast.walk(parse_statement(text)))
    # On trial, each name and each number in braces is an item, so that none hides an error of form.
    names = {node.id for node in tree if isinstance(node, ast.Name)}
    listed = (x for node in tree if isinstance(node, ast.Set) for x in node.elts)
    numbers = {1, 2} | {x.value for x in listed if isinstance(x, ast.Constant) and type(x.value) is int}
    try:
        with time_limit(_TRIAL_SECONDS):
            read_statement(text, Ground([*sorted(numbers), *sorted(names)]))
    except (InputError, Undecided) as error:
        if isinstance(error, Malformed):
            raise


def _values_used(statement: Statement, function: SetFunction) -> tuple[SetFunction, Exact]:
    """The function as the certificate holds it, and its own tolerance."""
    if statement.variables or function.tabulated or function.n <= _MOST_ITEMS_TABULATED:
        return function, function.table().tolerance
    masks = sorted(set(nodes.sets_in(statement.truth))) or [0]
    values = function.batch(rows_of(masks, function.n))
    if isinstance(function.source, Oracle):
        # A callable cannot be saved, so the certificate holds just the values that the statement uses.
        function = excerpt_of(dict(zip(masks, values.tolist(), strict=True)), function.ground)
    return function, values.tolerance


def _decide(function: SetFunction, text: str, given: Exact | None) -> Verdict:
    statement = read_statement(text, function.ground)
    function, own_tolerance = _values_used(statement, function)
    tolerance = own_tolerance if given is None else given
    found = examine(statement, function, tolerance)
    details: Document = {"statement": text} | ({"tolerance": json_number(tolerance)} if tolerance else {})
    explanation = "true for every choice of sets" if statement.variables else "true"
    if found.choice is not None:
        shown = show_at(statement.truth, function, found.choice)
        explanation = {
            "holds": f"{explanation}; tightest {shown}" if statement.variables else shown,
            "nearly": f"the tolerance {show_number(tolerance, 2)} explains the largest violation, {shown}",
        }.get(found.status, shown)
        details["tightest" if found.status == "holds" else "witness"] = {
            "choice": {name: function.ground.listed(mask) for name, mask in found.choice.items()},
            "inequality": shown,
            "slack": None if found.slack is None else json_number(found.slack),
        }
    claim = {
        "kind": "statement",
        "statement": text,
        "status": found.status,
        "tolerance": json_number(tolerance),
    }
    evidence = (
        {"rule": "choice", "choice": write_choice(found.choice or {})}
        if found.status == "fails"
        else {"rule": "rescan"}
    )
    return Verdict(
        "statement", found.status, explanation, Certificate(claim, function, evidence), details=details
    )


def check_statement(
    function: object,
    text: str,
    *,
    tolerance: Number | None = None,
    timeout: float | None = None,
    verify: bool = False,
) -> Verdict:
    """Test a statement on one function, over every choice of its set variables.

    >>> check_statement(SetFunction.from_table([0, 3, 3, 8]), "f(A | B) <= f(A) + f(B)")
    statement: fails. at A = {2}, B = {1}: f({2}) + f({1}) = 6 < 8 = f({1,2})
    """
    if not isinstance(function, SetFunction):
        concrete = getattr(function, "function", None)
        if not isinstance(concrete, SetFunction):
            raise InputError(
                "a statement is checked on one function, with a fixed number of items and no parameters"
            )
        function = concrete
    given = given_tolerance(tolerance)
    with time_limit(timeout):
        try:
            with time_limit(DEFAULT_TIMEOUT if timeout is None else None):
                verdict = _decide(function, text, given)
        except Undecided as reason:
            return Verdict("statement", "unknown", str(reason))
        return rechecked(verdict) if verify or verdict.status == "fails" else verdict
