"""Rules that pass a verdict along an inclusion of classes. ``nearly`` is never passed."""

from dataclasses import replace
from typing import Any

from certify.core.verdict import Status
from certify.verifier.definitions import DEFINITIONS, larger_classes
from certify.verifier.membership import NESTED, Question, Rule, establish
from certify.verifier.shapes import one_of, require


def check_smaller_class(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if the function is in a class inside this one."""
    smaller = fields["class"]
    require(question.name in larger_classes(smaller, question.a), f"{smaller} is not inside {question.name}")
    status = establish(replace(question, name=smaller), fields["evidence"])
    require(status == "holds", f"the evidence does not show that {smaller} holds")
    return "holds"


def check_larger_class(question: Question, fields: dict[str, Any]) -> Status:
    """``fails`` if the function fails a class that holds this one."""
    larger = fields["class"]
    require(larger in larger_classes(question.name, question.a), f"{question.name} is not inside {larger}")
    status = establish(replace(question, name=larger), fields["evidence"])
    require(status == "fails", f"the evidence does not show that {larger} fails")
    return "fails"


_FIELDS = {"class": one_of(DEFINITIONS), "evidence": NESTED}
RULES = [
    Rule("smaller-class", _FIELDS, check_smaller_class),
    Rule("larger-class", _FIELDS, check_larger_class),
]
