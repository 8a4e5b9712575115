"""The claim that some given values are, nearly are, or are not those of a function in some classes."""

from dataclasses import dataclass

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, absolute, show_number
from certify.core.setfunction import SetFunction
from certify.core.sources import Excerpt
from certify.core.text import counted
from certify.verifier.axioms import STEPS, Axioms
from certify.verifier.claims.separation import CLASSES, named, read_a, require_verdicts
from certify.verifier.membership import NESTED
from certify.verifier.shapes import NUMBER, by_rule, list_of, one_of, record, require

CLAIM = record(
    {
        "kind": one_of(["extension"]),
        "status": one_of(["holds", "nearly", "fails"]),
        "classes": CLASSES,
        "tolerance": NUMBER,
    },
    {"a": NUMBER},
)
EVIDENCE = by_rule(
    {"completion": {"values": list_of(NUMBER), "members": list_of(NESTED)}, "conflict": {"steps": STEPS}}
)


@dataclass(frozen=True)
class Extension:
    """Has a function on n items, in all the classes, these values up to the tolerance?"""

    n: int
    given: dict[int, Exact]
    classes: tuple[str, ...]
    tolerance: Exact = 0
    a: Exact = 1

    @property
    def axioms(self) -> Axioms:
        """What such a function satisfies."""
        return Axioms(self.n, self.classes, self.a)

    def in_words(self, status: str) -> str:
        """The claim, for a person."""
        how = (
            "has"
            if status == "holds" or not self.tolerance
            else f"is within {show_number(self.tolerance)} of"
        )
        return (
            f"{'no' if status == 'fails' else 'some'} function on {counted(self.n, 'item')} that is "
            f"{named(self.classes, self.a)} {how} the {counted(len(self.given), 'listed value')}"
        )


def read_extension(function: SetFunction | None, claim: Document) -> Extension:
    """The question that a claim answers."""
    if function is None or not isinstance(function.source, Excerpt):
        raise Rejected("the certificate must list the given values, as an excerpt")
    said = CLAIM.read(claim, function.n)
    require(said["classes"], "the claim names no class")
    require(said["tolerance"] >= 0, "the tolerance is negative")
    a = read_a(said, said["classes"])
    return Extension(function.n, function.source.values, tuple(said["classes"]), said["tolerance"], a)


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept a member with the given values, or an inequality of the classes that those values break."""
    asked = read_extension(function, claim)
    fields = EVIDENCE.read(evidence, asked.n)
    if fields["rule"] == "conflict":
        total = asked.axioms.total(fields["steps"])
        require(total.terms.keys() <= asked.given.keys(), "the steps add up to an inequality on other sets")
        best = sum(c * asked.given[mask] + absolute(c) * asked.tolerance for mask, c in total.terms.items())
        require(total.constant + best < 0, "the given values do not break the inequality")
        shown = "fails"
    else:
        require(len(fields["values"]) == 1 << asked.n, "the completion must have one value for each set")
        completion = SetFunction.from_table(fields["values"])
        distance = max(
            (absolute(fields["values"][mask] - value) for mask, value in asked.given.items()), default=0
        )
        require(distance <= asked.tolerance, "the completion differs from a given value")
        require_verdicts(completion, asked.classes, asked.a, fields["members"], "holds")
        shown = "nearly" if distance else "holds"
    require(shown == claim["status"], f'the evidence shows "{shown}", and the claim is "{claim["status"]}"')
    return asked.in_words(shown)
