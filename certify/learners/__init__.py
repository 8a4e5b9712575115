"""The learners of two papers, with their guarantees, their oracles, and exact ways to judge a hypothesis."""

from dataclasses import MISSING, fields
from typing import Any

from certify.core.errors import InputError
from certify.core.text import no_such
from certify.learners.base import Approximator, Learner
from certify.learners.comparing import Comparison, Factor, compare, squared_error
from certify.learners.ellipsoid import Ellipsoid
from certify.learners.low_degree import (
    AgnosticSubmodular,
    AgnosticXOS,
    JuntaSubmodular,
    JuntaXOS,
    LowDegree,
    Regressor,
)
from certify.learners.oracles import PriceOracle, ValueOracle
from certify.learners.prices import MixedPricing, Prices
from certify.learners.samples import Contradiction, Sample
from certify.learners.separators import (
    XOS,
    Algorithm1,
    LeastFactor,
    OXSLeaves,
    Subadditive,
    XOSTrees,
    printed_sample_size,
)
from certify.learners.singletons import KINDS, PriceDoubling, PriceSearch, Singletons
from certify.learners.unit_demand import Algorithm2, MetaItems, UnitDemand

__all__ = [
    "KINDS",
    "LEARNERS",
    "XOS",
    "AgnosticSubmodular",
    "AgnosticXOS",
    "Algorithm1",
    "Algorithm2",
    "Approximator",
    "Comparison",
    "Contradiction",
    "Ellipsoid",
    "Factor",
    "JuntaSubmodular",
    "JuntaXOS",
    "Learner",
    "LeastFactor",
    "LowDegree",
    "MetaItems",
    "MixedPricing",
    "OXSLeaves",
    "PriceDoubling",
    "PriceOracle",
    "PriceSearch",
    "Prices",
    "Regressor",
    "Sample",
    "Singletons",
    "Subadditive",
    "UnitDemand",
    "ValueOracle",
    "XOSTrees",
    "compare",
    "find",
    "make",
    "printed_sample_size",
    "squared_error",
]

LEARNERS: dict[str, type[Learner]] = {
    kind.name: kind
    for kind in (
        *(XOS, Subadditive, XOSTrees, OXSLeaves, Algorithm1, LeastFactor, UnitDemand, Algorithm2, MetaItems),
        *(Singletons, Ellipsoid, PriceDoubling, PriceSearch, Prices, MixedPricing),
        *(LowDegree, JuntaSubmodular, JuntaXOS, AgnosticSubmodular, AgnosticXOS),
    )
}


def find(name: str) -> type[Learner]:
    """The learner with this name."""
    if (kind := LEARNERS.get(str(name).lower().replace("_", "-"))) is None:
        raise InputError(no_such("learner", name, LEARNERS))
    return kind


def make(name: str, /, **parameters: Any) -> Any:
    """Make a learner from its name and parameters.

    >>> make("algorithm-2", leaves=3)
    Algorithm2(leaves=3)
    """
    kind = find(name)
    required = {field.name: field.default is MISSING for field in fields(kind)}
    if unknown := parameters.keys() - required.keys():
        takes = f"It takes: {', '.join(required)}." if required else "It takes none."
        raise InputError(f"the learner {kind.name} has no parameter {min(unknown)}. {takes}")
    if missing := [key for key, needed in required.items() if needed and key not in parameters]:
        raise InputError(f"the learner {kind.name} needs a value for {' and '.join(missing)}")
    return kind(**parameters)
