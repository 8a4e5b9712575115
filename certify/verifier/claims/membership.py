"""The claim that a function is, nearly is, or is not in a class."""

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import json_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Status
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.membership import NESTED, Question, establish
from certify.verifier.shapes import NUMBER, one_of, record, require

CLAIM = record(
    {
        "kind": one_of(["membership"]),
        "class": one_of(DEFINITIONS),
        "status": one_of(["holds", "nearly", "fails"]),
        "tolerance": NUMBER,
    },
    {"a": NUMBER},
)
EVIDENCE = NESTED


def write_claim(question: Question, status: Status) -> Document:
    """The claim that ``status`` answers the question."""
    claim = {"kind": "membership", "class": question.name, "status": status}
    factor = {"a": json_number(question.a)} if question.name == "self-bounding" else {}
    return claim | {"tolerance": json_number(question.tolerance)} | factor


def read_claim(function: SetFunction | None, claim: Document) -> tuple[Question, Status]:
    """The question that a claim answers, and its answer."""
    if function is None:
        raise Rejected("the certificate holds no function")
    fields = CLAIM.read(claim, function.n)
    require(
        ("a" in fields) == (fields["class"] == "self-bounding"), '"a" goes with self-bounding, and only there'
    )
    question = Question(function, fields["class"], fields["tolerance"], fields.get("a", 1))
    require(question.tolerance >= 0 and question.a >= 0, 'the tolerance and "a" must not be negative')
    return question, fields["status"]


def in_words(question: Question, status: Status) -> str:
    """The claim, for a person."""
    subject = f"the function on {counted(question.function.n, 'item')}"
    name = question.name + (
        f" (scale-free, a = {show_number(question.a)})" * (question.name == "self-bounding")
    )
    tolerance = show_number(question.tolerance)
    if status == "nearly":
        return f"{subject} is not exactly {name}, but nearly so at the tolerance {tolerance}"
    if status == "holds":
        return f"{subject} is {name}"
    return f"{subject} is not {name}" + (
        f", nor is any within {tolerance} of it" if question.tolerance else ""
    )


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the evidence establishes the claimed status."""
    question, claimed = read_claim(function, claim)
    shown = establish(question, evidence)
    require(shown == claimed, f'the evidence shows "{shown}", and the claim is "{claimed}"')
    return in_words(question, claimed)
