"""The claim that one function satisfies, nearly satisfies or violates a user's statement."""

from typing import Any

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import show_number
from certify.core.setfunction import SetFunction
from certify.core.statements import read_statement
from certify.core.statements.evaluation import all_choices
from certify.core.text import counted
from certify.verifier.choices import CHOICE, require_violation, show_statement
from certify.verifier.shapes import NUMBER, TEXT, by_rule, one_of, record, require

CLAIM = record(
    {
        "kind": one_of(["statement"]),
        "statement": TEXT,
        "status": one_of(["holds", "nearly", "fails"]),
        "tolerance": NUMBER,
    }
)
EVIDENCE = by_rule({"rescan": {}, "choice": {"choice": CHOICE}})


def _establish(function: SetFunction, claim: dict[str, Any], evidence: dict[str, Any]) -> str:
    statement, tolerance = read_statement(claim["statement"], function.ground), claim["tolerance"]
    if evidence["rule"] == "choice":
        require_violation(statement, function, evidence["choice"], tolerance)
        return "fails"
    status = "holds"
    for choices in all_choices(statement, function):
        if not (true := choices.truths(statement.truth)).all():
            require(
                choices.where(~true).truths(statement.truth, tolerance).all(),
                "rescan: the statement is violated",
            )
            status = "nearly"
    return status


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the evidence establishes the claimed status."""
    if function is None:
        raise Rejected("the certificate holds no function")
    fields = CLAIM.read(claim, function.n)
    require(fields["tolerance"] >= 0, "the tolerance must not be negative")
    shown = _establish(function, fields, EVIDENCE.read(evidence, function.n))
    require(shown == fields["status"], f'the evidence shows "{shown}", and the claim is "{fields["status"]}"')
    subject, text = f"the function on {counted(function.n, 'item')}", show_statement(fields["statement"])
    tolerance = show_number(fields["tolerance"])
    if shown == "fails":
        return f"{subject} violates {text}" + f", as does any within {tolerance} of it" * bool(
            fields["tolerance"]
        )
    if shown == "nearly":
        return f"{subject} does not satisfy {text} exactly, but nearly at the tolerance {tolerance}"
    return f"{subject} satisfies {text}"
