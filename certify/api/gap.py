"""How far a function is from a class, or from an approximant, as a factor."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certify.api.arguments import given_tolerance
from certify.api.search_results import Found, checked, evidence_for, listed, shown
from certify.classes.explaining import show_evaluated
from certify.classes.survey import Survey
from certify.core.budget import or_default, time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, TooLarge, Undecided
from certify.core.numbers import Exact, Number, json_number, read_number, show_number, simplest
from certify.core.setfunction import SetFunction, require_function
from certify.core.values import Table
from certify.core.verdict import Certificate
from certify.prover import gaps
from certify.verifier.axioms import Axioms
from certify.verifier.claims.gap import CLASSES, without_noise
from certify.verifier.definitions import class_name

MOST_ITEMS = 24


@dataclass(frozen=True, repr=False)
class Gap(Found):
    """The verdict of ``gap``. Against a class, ``function`` is a member g with g ≤ f ≤ factor·g."""

    @property
    def factor(self) -> Exact | float:
        """The factor: exact, or a float if it is infinite or an irrational root."""
        if self.status == "unknown":
            raise Undecided(f"the gap is unknown ({self.explanation}); look at .status")
        if (factor := self.details["factor"]) == "inf":
            return math.inf
        return float(factor) if isinstance(factor, str) and "/" not in factor else read_number(factor)[0]


def _fit(name: str, function: SetFunction) -> gaps.Fit:
    table = function.table()
    if (verdict := Survey(function, 0).verdict(name)) and verdict.backing:
        return gaps.Fit(1, [], table, verdict.backing.evidence)
    if table.n > gaps.MOST_ITEMS[name]:
        raise TooLarge(f"the gap to {name} is found for up to {gaps.MOST_ITEMS[name]} items, not {table.n}")
    return gaps.fit(
        name, gaps.Band(table.cells, table.cells, np.ones(len(table), np.bool_), table.denominator)
    )


def _to_class(function: SetFunction, name: str, tolerance: Exact | None) -> Gap:
    table, ground = function.table().integral(), function.ground
    f, noise = SetFunction(table, ground), table.tolerance if tolerance is None else tolerance
    found = _fit(name, f)
    # Rounding alone must not make the factor infinite.
    if not found.share and not (clean := without_noise(table, noise)).equals(table):
        found = _fit(name, f := SetFunction(clean, ground))
    else:
        noise = 0
    steps, total = gaps.tidied(Axioms(f.n, (name,)), found.steps)
    factor = simplest(1 / Fraction(found.share)) if found.share else None
    details: Document = {"factor": "inf" if factor is None else json_number(factor), "class": name}
    claim = {"kind": "gap", "status": "holds"} | details | {"tolerance": json_number(noise)}
    evidence: Document = {"rule": "no-factor", "steps": [step.document() for step in steps]}
    text, member = f"no α has g ≤ f ≤ α·g with g {name}", None
    if factor is not None and found.member is not None:
        member = SetFunction(Table(found.member.cells, found.member.denominator), ground)
        membership = found.evidence or evidence_for(member, [name])[0]
        evidence |= {"rule": "sandwich", "values": found.member.to_json(), "member": membership}
        text = f"the least α that has g ≤ f ≤ α·g with g {name} is {show_number(factor)}"
        details |= listed(member)
    if factor != 1:
        details["witness"] = {"inequality": (broken := show_evaluated(total, f))}
        which = "more than any" if factor is None else "that"
        text += f"\nf breaks an inequality of the class by {which} factor: {broken}"
    if noise:
        details["tolerance"] = json_number(noise)
        text += f"\nvalues within the tolerance {show_number(noise, 2)} of 0 were taken as 0"
    text += shown(member, "g") if member and factor != 1 else ""
    return Gap("gap", "holds", text, Certificate(claim, function, evidence), False, details, member)


def gap(
    function: SetFunction,
    name: str | None = None,
    *,
    against: SetFunction | None = None,
    tolerance: Number | None = None,
    timeout: float | None = None,
) -> Gap:
    """Find the least α ≥ 1 with g ≤ f ≤ α·g, for g in the class ``name`` or a multiple of ``against``.

    The class is ``xos``, ``polymatroid``, ``coverage`` or ``additive``. The factor is exact for the numbers
    as given. Only where it would be infinite, values within the tolerance of 0 are taken as 0.

    >>> f = SetFunction.from_table([0, 1, 1, 1, 1, 1, 1, 2])
    >>> gap(f, "xos").factor, gap(f, against=SetFunction.from_formula("size", 3)).factor
    (Fraction(4, 3), 2)
    """
    require_function(function)
    if (name is None) == (against is None):
        raise InputError("gap takes one class, or one approximant to measure against")
    if name is not None and (name := class_name(name)) not in CLASSES:
        raise InputError(f"there is no gap to {name}. Choose from: {', '.join(CLASSES)}.")
    if function.n > MOST_ITEMS:
        raise TooLarge(f"a gap is found for up to {MOST_ITEMS} items, not {function.n}")
    noise = given_tolerance(tolerance)
    with time_limit(or_default(timeout)):
        try:
            if against is None:
                return checked(_to_class(function, str(name), noise))
            from certify.api.gap_against import compare

            require_function(against)
            backing, text, details = compare(function, against, noise)
            return checked(Gap("gap", "holds", text, backing, False, details))
        except Undecided as reason:
            return Gap("gap", "unknown", str(reason))
