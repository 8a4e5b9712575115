"""The classes: their conditions, and the inclusions between them that the verifier may use."""

from dataclasses import dataclass
from functools import cache

from certify.core.errors import InputError
from certify.core.numbers import Exact
from certify.core.text import no_such
from certify.verifier import conditions as c


@dataclass(frozen=True)
class Definition:
    """A class. Its ``conditions``, if it has any, are necessary and together sufficient."""

    meaning: str
    conditions: tuple[c.Condition, ...]
    inside: tuple[str, ...] = ()


_VALUATION = (c.Normalised(), c.Monotone())

DEFINITIONS = {
    "monotone": Definition("f(S) ≤ f(S+i) for all S and i", (c.Monotone(),)),
    "valuation": Definition("f(∅) = 0, and f is monotone", _VALUATION, ("monotone",)),
    "submodular": Definition("f(A) + f(B) ≥ f(A∪B) + f(A∩B) for all A and B", (c.Submodular(),)),
    "supermodular": Definition("f(A) + f(B) ≤ f(A∪B) + f(A∩B) for all A and B", (c.Supermodular(),)),
    "subadditive": Definition("f(A∪B) ≤ f(A) + f(B) for all A and B", (c.Nonnegative(), c.Subadditive())),
    "self-bounding": Definition("Σᵢ max(0, f(x) − f(x⊕i)) ≤ a·f(x) for all x", (c.SelfBounding(),)),
    "xos": Definition(
        "f is a maximum of non-negative additive functions", (), ("valuation", "subadditive", "self-bounding")
    ),
    "polymatroid": Definition(
        "f is a submodular valuation", (*_VALUATION, c.Submodular()), ("submodular", "xos")
    ),
    "lien-yan": Definition(
        "of the three sums f(S+a+b) + f(S+c) for any S and triple, the largest is never alone", (c.Triple(),)
    ),
    "gross-substitutes": Definition(
        "f is submodular and meets the Lien–Yan triple condition",
        (c.Submodular(), c.Triple()),
        ("submodular", "lien-yan"),
    ),
    "oxs": Definition(
        "f(S) is the best matching of S into unit-demand trees", (), ("gross-substitutes", "polymatroid")
    ),
    "coverage": Definition(
        "f(S) is the total weight of the points that S covers",
        (c.Normalised(), c.CoverageWeight()),
        ("polymatroid",),
    ),
    "matroid-rank": Definition(
        "f is a submodular valuation with whole values and f(S) ≤ |S|",
        (c.Normalised(), c.AtMostSize(), c.Nonnegative(), c.Whole(), c.Monotone(), c.Submodular()),
        ("gross-substitutes", "polymatroid"),
    ),
    "unit-demand": Definition(
        "f(S) is the largest of its items' non-negative weights",
        (c.Normalised(), c.Nonnegative(), c.Maximum()),
        ("oxs", "coverage"),
    ),
    "additive": Definition(
        "f(S) is the sum of its items' non-negative weights",
        (c.Normalised(), c.Nonnegative(), c.Sum()),
        ("oxs", "coverage", "supermodular"),
    ),
}
ALIASES = {"fractionally-subadditive": "xos"}


def class_name(text: str) -> str:
    """The name of a class, from any way of typing it.

    >>> class_name("Fractionally_Subadditive")
    'xos'
    """
    name = str(text).strip().lower().replace("_", "-").replace(" ", "-").replace("–", "-")
    if (name := ALIASES.get(name, name)) not in DEFINITIONS:
        raise InputError(no_such("class", text, [*DEFINITIONS, *ALIASES]))
    return name


def conditions_of(name: str, a: Exact = 1) -> tuple[c.Condition, ...]:
    """The conditions of a class; ``a`` is the factor of ``self-bounding``."""
    return (c.SelfBounding(a),) if name == "self-bounding" else DEFINITIONS[name].conditions


@cache
def larger_classes(name: str, a: Exact = 1) -> frozenset[str]:
    """Every other class that holds all of this one."""
    direct = [other for other in DEFINITIONS[name].inside if other != "self-bounding" or a >= 1]
    return frozenset(direct).union(*(larger_classes(other, a) for other in direct))
