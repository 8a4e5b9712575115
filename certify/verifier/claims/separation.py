"""The claim that some function is in certain classes and outside others, or that none is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.verifier.axioms import Axioms
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.membership import NESTED, Question, establish
from certify.verifier.shapes import INTEGER, NUMBER, Shape, by_rule, list_of, one_of, record, require

CLASSES = list_of(one_of(DEFINITIONS))
# "all" reads as None.
_ITEMS = Shape(
    {"anyOf": [INTEGER.schema, {"const": "all"}]},
    lambda data, n: None if data == "all" else INTEGER.read(data, n),
)
CLAIM = record(
    {
        "kind": one_of(["separation"]),
        "status": one_of(["holds", "fails"]),
        "in": CLASSES,
        "not_in": CLASSES,
        "n": _ITEMS,
    },
    {"a": NUMBER},
)
EVIDENCE = by_rule({"example": {"inside": list_of(NESTED), "outside": list_of(NESTED)}, "inclusion": {}})


def named(classes: Sequence[str], a: Exact, prefix: str = "") -> str:
    """Some classes, for a person."""
    factor = f" (a = {show_number(a)})" * (a != 1)
    return " and ".join(prefix + name + factor * (name == "self-bounding") for name in classes)


def read_a(said: dict[str, Any], classes: Sequence[str]) -> Exact:
    """The factor of ``self-bounding``, which a claim gives exactly when it names that class."""
    require(("a" in said) == ("self-bounding" in classes), '"a" goes with self-bounding, and only there')
    a: Exact = said.get("a", 1)
    require(a >= 0, '"a" is negative')
    return a


def require_verdicts(
    function: SetFunction, classes: Sequence[str], a: Exact, evidence: list[Document], status: str
) -> None:
    """Reject unless each piece of evidence establishes ``status`` for its class, exactly."""
    require(len(evidence) == len(classes), "there must be one piece of evidence for each class")
    for name, piece in zip(classes, evidence, strict=True):
        shown = establish(Question(function, name, 0, a), piece)
        require(shown == status, f"the evidence does not show that {name} {status}")


@dataclass(frozen=True)
class Separation:
    """Is there a function in all the classes ``inside``, and in none of those ``outside``?"""

    inside: tuple[str, ...]
    outside: tuple[str, ...]
    a: Exact = 1

    def included(self) -> str | None:
        """A class to be avoided that the known inclusions force."""
        names = Axioms(0, self.inside, self.a).names
        return next((name for name in self.outside if name in names), None)

    def __str__(self) -> str:
        return " and ".join(filter(None, (named(self.inside, self.a), named(self.outside, self.a, "not "))))

    def affirmed(self, n: int) -> str:
        """That the certificate's function, on n items, is one."""
        return f"the function on {counted(n, 'item')} is {self}"

    def denied(self, n: int | None) -> str:
        """That there is no such function on n items, or on any number of them."""
        return f"no function on {'any number of items' if n is None else counted(n, 'item')} is {self}"


def read_separation(claim: Document) -> tuple[Separation, int | None]:
    """The question that a claim answers, and its number of items."""
    said = CLAIM.read(claim, 0)
    classes = said["in"] + said["not_in"]
    require(classes, "the claim names no class")
    require(said["n"] is None or said["n"] >= 0, "the number of items is negative")
    return Separation(tuple(said["in"]), tuple(said["not_in"]), read_a(said, classes)), said["n"]


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept a function with a verdict for each class, or a known inclusion that leaves no room for one."""
    asked, n = read_separation(claim)
    fields = EVIDENCE.read(evidence, 0)
    require(
        (fields["rule"] == "example") == (claim["status"] == "holds"), "the evidence is for another status"
    )
    if fields["rule"] == "inclusion":
        require(function is None, "a proof about a whole class holds no function")
        require(asked.included(), "that is not a known inclusion")
        return asked.denied(n)
    if function is None or function.n != n:
        raise Rejected("the certificate must hold a function on that many items")
    require_verdicts(function, asked.inside, asked.a, fields["inside"], "holds")
    require_verdicts(function, asked.outside, asked.a, fields["outside"], "fails")
    return asked.affirmed(function.n)
