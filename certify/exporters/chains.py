"""The evidence for a membership claim, followed through inclusions to the rule that does the work."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NoReturn

from certify.core.errors import NotCovered, Rejected
from certify.core.numbers import Exact, simplest
from certify.core.setfunction import SetFunction
from certify.core.text import quoted
from certify.core.verdict import Certificate, Status
from certify.verifier.axioms import cover_inequality
from certify.verifier.claims.membership import in_words, read_claim, write_claim
from certify.verifier.claims.separation import read_separation
from certify.verifier.conditions import Condition
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import Requirement, broken
from certify.verifier.membership import Question, evidence_shape
from certify.verifier.theorems import read_theorem


def refuse(target: str, what: str, name: object) -> NoReturn:
    """Name the part of a certificate that an exporter does not cover."""
    raise NotCovered(f"the export to {target} does not cover the {what} {quoted(name)}")


def example_parts(certificate: Certificate) -> tuple[SetFunction, list[Certificate]]:
    """The function of a counterexample or a separation, and a membership certificate for each class named."""
    function, evidence = certificate.function, certificate.evidence
    if function is None:
        raise Rejected("the certificate holds no function")
    if certificate.claim["kind"] == "separation":
        asked = read_separation(certificate.claim)[0]
        a, inside, outside = asked.a, asked.inside, asked.outside
        pieces = [*evidence["inside"], *evidence["outside"]]
    else:
        theorem = read_theorem(certificate.claim)
        a, inside, outside = theorem.a, theorem.classes, (theorem.implies,) if theorem.implies else ()
        pieces = [*evidence["members"], *(evidence["outside"] for _ in outside)]
    parts = []
    for k, (name, piece) in enumerate(zip((*inside, *outside), pieces, strict=True)):
        claim = write_claim(Question(function, name, 0, a), "holds" if k < len(inside) else "fails")
        parts.append(Certificate(claim, function, piece))
    return function, parts


def require_example(target: str, certificate: Certificate) -> None:
    """Refuse a separation that says that there is no example."""
    if certificate.evidence["rule"] != "example":
        refuse(target, "rule", certificate.evidence["rule"])


@dataclass(frozen=True)
class Chain:
    """``classes`` runs from the class of the claim to the one that ``fields`` is evidence about."""

    question: Question
    status: Status
    classes: tuple[str, ...]
    fields: dict[str, Any]

    @staticmethod
    def of(certificate: Certificate) -> "Chain":
        """Read a membership certificate. A ``fails`` is read as plain non-membership."""
        question, status = read_claim(certificate.function, certificate.claim)
        function, classes = question.function, [question.name]
        fields = evidence_shape().read(certificate.evidence, function.n)
        while fields["rule"] in ("smaller-class", "larger-class", "prices") or (
            fields["rule"] == "rounding" and status == "fails"
        ):
            if "class" in fields:
                classes.append(fields["class"])
            if fields["rule"] == "rounding":
                # The inner evidence is about the rounded values, which are these only if all are whole.
                table = function.table().integral()
                parts = table.numerators(table.denominator) % table.denominator
                if parts.any():
                    fields = {"rule": "fraction", "set": int((parts != 0).argmax())}
                    break
            fields = evidence_shape().read(fields["evidence"], function.n)
        exact = question if status == "nearly" else replace(question, tolerance=0)
        return Chain(exact, status, tuple(classes), fields)

    @property
    def rule(self) -> str:
        """The innermost rule. ``fraction`` stands for a value that is not a whole number."""
        return str(self.fields["rule"])

    @property
    def words(self) -> str:
        """The claim, for a person."""
        return in_words(self.question, self.status)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """The conditions of the innermost class."""
        return conditions_of(self.classes[-1], self.question.a)

    def required(self) -> list[Requirement]:
        """What the class demands at the place of a ``violation`` or a ``cover``."""
        fields = self.fields
        if self.rule == "cover":
            return [(cover_inequality(fields["set"], fields["sets"], fields["weights"]),)]
        (condition,) = (c for c in self.conditions if c.name == fields["condition"])
        return condition.requirements(self.question.function.n, tuple(fields["sets"]))

    def violated(self) -> Requirement:
        """The requirement that the function breaks there; empty if it breaks none."""
        return broken(self.required(), self.question.function, 0) or ()

    def clauses(self) -> list[list[Exact]]:
        """The weights of the rule ``clauses``."""
        rows = zip(self.fields["numerators"], self.fields["denominators"], strict=True)
        return [[simplest(Fraction(weight, below)) for weight in row] for row, below in rows]
