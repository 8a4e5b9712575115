"""The claim that α is the least factor with g ≤ f ≤ α·g for some g in a class, or that there is none."""

from fractions import Fraction
from typing import Any

import numpy as np

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.values import Table
from certify.verifier.axioms import STEPS, Axioms, Step
from certify.verifier.membership import NESTED, Question, establish
from certify.verifier.shapes import NUMBER, Shape, by_rule, list_of, one_of, record, require

CLASSES = ("xos", "polymatroid", "coverage", "additive")
# "inf" reads as None.
FACTOR = Shape(
    {"anyOf": [NUMBER.schema, {"const": "inf"}]},
    lambda data, n: None if data == "inf" else NUMBER.read(data, n),
)
CLAIM = record(
    {
        "kind": one_of(["gap"]),
        "status": one_of(["holds"]),
        "class": one_of(CLASSES),
        "factor": FACTOR,
        "tolerance": NUMBER,
    }
)
EVIDENCE = by_rule(
    {"sandwich": {"values": list_of(NUMBER), "member": NESTED, "steps": STEPS}, "no-factor": {"steps": STEPS}}
)


def without_noise(table: Table, tolerance: Exact) -> Table:
    """The table with integer cells, and with each value that is within ``tolerance`` of 0 taken as 0."""
    require(tolerance >= 0, "the tolerance is negative")
    whole = table.integral()
    bound = min(int(tolerance * whole.denominator), whole.magnitude)
    return Table(np.where(abs(whole.cells) <= bound, 0, whole.cells), whole.denominator) if bound else whole


def _sides(name: str, f: Table, steps: list[Step]) -> tuple[Exact, Exact]:
    """P and Q such that α·P ≥ Q whenever f/α ≤ g ≤ f for a g in the class."""
    total = Axioms(f.n, (name,)).total(steps)
    require(total.constant == 0, "the steps add up to an inequality with a constant")
    return (
        sum(c * f.at(mask) for mask, c in total.terms.items() if c > 0),
        sum(-c * f.at(mask) for mask, c in total.terms.items() if c < 0),
    )


def _check_sandwich(
    name: str, function: SetFunction, f: Table, factor: Exact, fields: dict[str, Any]
) -> None:
    require(factor >= 1, "a factor is at least 1")
    require(len(fields["values"]) == len(f), "g must have one value for each set")
    g = Table.from_exact(fields["values"])
    ours, theirs = f.cells.astype(object) * g.denominator, g.cells.astype(object) * f.denominator
    for failure, wrong in (
        ("g exceeds f", theirs > ours),
        ("f exceeds the factor times g", ours * factor.denominator > theirs * factor.numerator),
    ):
        require(not wrong.any(), f"{failure} at {function.ground.show(int(wrong.argmax()))}")
    status = establish(Question(SetFunction(g, function.ground), name), fields["member"])
    require(status == "holds", f"the evidence does not show that g is {name}")
    larger, smaller = _sides(name, f, fields["steps"])
    least = factor == 1 or (larger > 0 and Fraction(smaller) / larger >= factor)
    require(least, "the steps do not rule out a smaller factor")


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when a member reaches the factor and an inequality of the class rules out any less."""
    if function is None:
        raise Rejected("the certificate holds no function")
    said, fields = CLAIM.read(claim, function.n), EVIDENCE.read(evidence, function.n)
    name, factor, tolerance = said["class"], said["factor"], said["tolerance"]
    f = without_noise(function.table(), tolerance)
    require((factor is None) == (fields["rule"] == "no-factor"), "the evidence is for another factor")
    subject = f"for the function f on {counted(function.n, 'item')}"
    if tolerance:
        subject += f", with values within {show_number(tolerance)} of 0 taken as 0"
    if factor is None:
        larger, smaller = _sides(name, f, fields["steps"])
        require(larger <= 0 and larger < smaller, "the steps do not rule out every factor")
        return f"{subject}, no α ≥ 1 has g ≤ f ≤ α·g with g {name}"
    _check_sandwich(name, function, f, factor, fields)
    return f"{subject}, the least α ≥ 1 that has g ≤ f ≤ α·g with g {name} is {show_number(factor)}"
