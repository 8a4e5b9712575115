"""Verdicts that come with a function."""

from collections.abc import Iterable
from dataclasses import dataclass

from certify.api.verify import Result, confirmed
from certify.classes.survey import Survey
from certify.core.documents import Document, function_document
from certify.core.numbers import Exact, json_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.verdict import Certificate, Verdict

_MOST_ITEMS_SHOWN = 5
_MOST_ITEMS_IN_JSON = 12


@dataclass(frozen=True, repr=False)
class Found(Verdict):
    """A verdict, and the ``function`` that the search found, if it found one."""

    function: SetFunction | None = None


def checked(verdict: Result) -> Result:
    """Put evidence whose basis is the verifier through it. Running out of time raises ``TimeUp``."""
    return confirmed(verdict) if verdict.basis == "verifier" else verdict


def backings(function: SetFunction, classes: Iterable[str], a: Exact = 1) -> list[Certificate]:
    """The certificate of the exact verdict on each class."""
    survey = Survey(function, 0, a)
    return [backing for name in classes if (backing := survey.verdict(name).backing)]


def evidence_for(function: SetFunction, classes: Iterable[str], a: Exact = 1) -> list[Document]:
    """The evidence that a member of the classes is in each."""
    return [backing.evidence for backing in backings(function, classes, a)]


def factor_field(classes: Iterable[str], a: Exact) -> Document:
    """The key "a" of a claim, if it takes one."""
    return {"a": json_number(a)} if "self-bounding" in classes else {}


def shown(function: SetFunction, letter: str = "f") -> str:
    """Lines with the values of a small function, by size; for a larger one, how to get them."""
    if function.n > _MOST_ITEMS_SHOWN:
        return f"\n{letter} has {1 << function.n:,} values, too many to show; -o saves them"
    pairs = sorted(enumerate(function.values()), key=lambda pair: pair[0].bit_count())
    rows = [
        [f"{letter}({function.ground.show(s)}) = {show_number(x)}" for s, x in pairs if s.bit_count() == size]
        for size in range(function.n + 1)
    ]
    return "".join("\n" + ", ".join(row) for row in rows)


def listed(function: SetFunction) -> Document:
    """The key "function" of a verdict's details, unless the table is long."""
    return {"function": function_document(function)} if function.n <= _MOST_ITEMS_IN_JSON else {}
