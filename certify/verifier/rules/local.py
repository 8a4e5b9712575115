"""Rules that use a class's conditions: all of them hold, or one is broken."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from certify.core.setfunction import SetFunction
from certify.core.values import Table
from certify.core.verdict import Status
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import broken
from certify.verifier.membership import NESTED, Question, Rule, establish
from certify.verifier.shapes import SET, TEXT, list_of, require
from certify.verifier.shards import worst_anywhere


def check_rescan(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if no condition is violated anywhere; ``nearly`` if the tolerance explains each violation."""
    function = question.function
    status: Status = "holds"
    conditions = conditions_of(question.name, question.a)
    require(conditions, f"{question.name} is not decided by a scan")
    for condition in conditions:
        place = worst_anywhere(function, condition, question.tolerance)
        if place is not None:
            requirements = condition.requirements(function.n, place)
            where = ", ".join(map(function.ground.show, place)) or "the empty set"
            complaint = f"the {condition.name} condition is violated at {where}"
            require(not broken(requirements, function, question.tolerance), complaint)
            # A matroid rank is only "nearly" by the rounding rule.
            require(question.name != "matroid-rank", complaint)
            status = "nearly"
    return status


def check_violation(question: Question, fields: dict[str, Any]) -> Status:
    """``fails`` if one of the class's conditions is broken at these sets, by more than the tolerance."""
    conditions = {condition.name: condition for condition in conditions_of(question.name, question.a)}
    require(fields["condition"] in conditions, f"that is not a condition of {question.name}")
    condition, place = conditions[fields["condition"]], tuple(fields["sets"])
    require(len(place) == condition.arity, f"the {condition.name} condition takes {condition.arity} sets")
    requirements = condition.requirements(question.function.n, place)
    require(
        broken(requirements, question.function, question.tolerance),
        f"the {condition.name} condition is not broken at these sets",
    )
    return "fails"


def nearest_whole(function: SetFunction) -> SetFunction:
    """Each value rounded to the nearest integer, halves upward."""
    unit = function.table().integral().denominator
    cells = function.table().numerators(2 + 2 * unit)
    return SetFunction(Table.read((2 * cells + unit) // (2 * unit)), function.ground)


def distance_to_whole(table: Table) -> Fraction:
    """The furthest that any value is from an integer."""
    unit = table.integral().denominator
    remainders = table.numerators(unit) % unit
    return Fraction(int(np.minimum(remainders, unit - remainders).max()), unit)


def check_rounding(question: Question, fields: dict[str, Any]) -> Status:
    """Settle a matroid rank through the nearest whole values, about which the inner evidence speaks."""
    require(question.tolerance > 0, "without a tolerance there is nothing to round")
    rounded = nearest_whole(question.function)
    if establish(replace(question, function=rounded, tolerance=0), fields["evidence"]) == "fails":
        require(2 * question.tolerance < 1, "the tolerance reaches other whole values too")
        return "fails"
    distance = distance_to_whole(question.function.table())
    require(0 < distance <= question.tolerance, "the values are whole, or too far from whole")
    return "nearly"


RULES = [
    Rule("rescan", {}, check_rescan),
    Rule("violation", {"condition": TEXT, "sets": list_of(SET)}, check_violation),
    Rule("rounding", {"evidence": NESTED}, check_rounding, ("matroid-rank",)),
]
