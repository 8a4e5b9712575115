"""Whether a function is in a class: the question, and the rules that can answer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from certify.core.discovery import all_modules
from certify.core.errors import Rejected
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.verdict import Status
from certify.verifier.shapes import OBJECT, Shape, by_rule, require

# Evidence inside evidence is read when ``establish`` reaches it.
NESTED = Shape({"$ref": "#/$defs/membership-evidence"}, OBJECT.read)


@dataclass(frozen=True)
class Question:
    """Is the function in the class ``name``, given this tolerance and, for ``self-bounding``, this ``a``?"""

    function: SetFunction
    name: str
    tolerance: Exact = 0
    a: Exact = 1


@dataclass(frozen=True)
class Rule:
    """``check(question, fields)`` returns the status that the evidence establishes, or raises ``Rejected``.

    ``classes`` lists the classes that the rule is about; empty means any.
    """

    name: str
    fields: Mapping[str, Shape]
    check: Callable[[Question, dict[str, Any]], Status]
    classes: tuple[str, ...] = ()


@cache
def _rules() -> dict[str, Rule]:
    return {rule.name: rule for module in all_modules("certify.verifier.rules") for rule in module.RULES}


@cache
def evidence_shape() -> Shape:
    """The shape of the evidence of any rule."""
    return by_rule({name: rule.fields for name, rule in _rules().items()})


def establish(question: Question, evidence: object) -> Status:
    """The status that the evidence establishes. Raises ``Rejected`` if it establishes none."""
    fields = evidence_shape().read(evidence, question.function.n)
    rule = _rules()[fields["rule"]]
    try:
        require(not rule.classes or question.name in rule.classes, f"the rule is not about {question.name}")
        return rule.check(question, fields)
    except Rejected as error:
        raise Rejected(f"{rule.name}: {error}") from None
