"""One strategy for each class.

Each draws a ``SetFunction`` with whole values on ``min_size`` to ``max_size`` items. ``max_weight`` bounds
the numbers that it is built from, not its values; by default they range from 0 and 1 up to 10^20.
"""

from collections.abc import Callable
from typing import Any

from hypothesis.errors import InvalidArgument

from certify.core.errors import InputError
from certify.core.numbers import Number, parameter
from certify.strategies import intervals, structures
from certify.strategies.choices import Builder, Cells, Choices, Functions, built_by, check_flag, check_limit
from certify.verifier.definitions import class_name

_SUBSTITUTES = (
    structures.oxs(None, None),
    intervals.made_valuation(intervals.gross_substitutes),
    structures.weighted_rank,
)
_POLYMATROIDS = (
    structures.coverage,
    structures.budget_additive,
    intervals.made_valuation(intervals.submodular),
    *_SUBSTITUTES[1:],
)
_SUBMODULAR = (intervals.submodular, structures.cut, structures.concave_by_size, *_POLYMATROIDS[:3])
_XOS = structures.xos(None, None)


def _negated(builder: Builder) -> Builder:
    return lambda c: [-value for value in builder(c)]


def _lifted(builder: Builder) -> Builder:
    def build(c: Choices) -> Cells:
        f = builder(c)
        lift = c.slack() - min(f)
        return [value + lift for value in f]

    return build


def set_functions(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Any function at all."""
    return built_by([intervals.anything], min_size, max_size, max_weight)


def symmetric_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None, submodular: bool = False
) -> Functions:
    """Functions of the size alone, none of them negative; with ``submodular``, the concave ones."""
    check_flag(submodular, "submodular")
    return built_by(
        [_lifted(structures.concave_by_size if submodular else structures.by_size)],
        min_size,
        max_size,
        max_weight,
    )


def monotone_functions(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Monotone functions, with any value at the empty set."""
    return built_by([intervals.monotone], min_size, max_size, max_weight)


def valuations(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Monotone functions with f(∅) = 0."""
    return built_by([intervals.valuation], min_size, max_size, max_weight)


def submodular_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None, nonnegative: bool = False
) -> Functions:
    """Submodular functions, monotone or not."""
    check_flag(nonnegative, "nonnegative")
    return built_by(
        [_lifted(builder) for builder in _SUBMODULAR] if nonnegative else _SUBMODULAR,
        min_size,
        max_size,
        max_weight,
    )


def supermodular_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None
) -> Functions:
    """Supermodular functions, monotone or not."""
    builders = [*map(_negated, _SUBMODULAR)]
    return built_by(builders, min_size, max_size, max_weight)


def subadditive_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None, valuation: bool = False
) -> Functions:
    """Subadditive functions; with ``valuation``, only the monotone ones with f(∅) = 0."""
    check_flag(valuation, "valuation")
    builders = [intervals.subadditive_valuation, _XOS, *[intervals.subadditive] * (not valuation)]
    return built_by(builders, min_size, max_size, max_weight)


def self_bounding_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None, a: Number = 1
) -> Functions:
    """Non-negative functions whose drops at each set x add up to at most a·f(x)."""
    try:
        factor = parameter(a, "a", least=0)
    except InputError as error:
        raise InvalidArgument(str(error)) from None
    return built_by(
        [intervals.self_bounding(factor), *[_XOS] * (factor >= 1)], min_size, max_size, max_weight
    )


def xos_functions(
    *,
    min_size: int = 1,
    max_size: int = 5,
    max_weight: int | None = None,
    max_trees: int | None = None,
    max_leaves: int | None = None,
) -> Functions:
    """Maxima of at most ``max_trees`` sums, each with at most ``max_leaves`` positive weights."""
    check_limit(max_trees, "max_trees")
    check_limit(max_leaves, "max_leaves")
    builders = [structures.xos(max_trees, max_leaves)]
    if max_trees is None and max_leaves is None:
        builders += [_XOS, _XOS, *_POLYMATROIDS[1:3]]
    return built_by(builders, min_size, max_size, max_weight)


def polymatroids(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Submodular valuations."""
    return built_by(_POLYMATROIDS, min_size, max_size, max_weight)


def lien_yan_functions(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Functions that meet the triple condition, submodular or not."""
    return built_by([intervals.lien_yan], min_size, max_size, max_weight)


def gross_substitutes_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None, valuation: bool = False
) -> Functions:
    """Gross substitutes; with ``valuation``, only the monotone ones with f(∅) = 0."""
    check_flag(valuation, "valuation")
    return built_by(
        _SUBSTITUTES if valuation else (*_SUBSTITUTES, intervals.gross_substitutes),
        min_size,
        max_size,
        max_weight,
    )


def oxs_functions(
    *,
    min_size: int = 1,
    max_size: int = 5,
    max_weight: int | None = None,
    max_trees: int | None = None,
    max_leaves: int | None = None,
) -> Functions:
    """Best matchings into at most ``max_trees`` trees, each with at most ``max_leaves`` positive weights."""
    check_limit(max_trees, "max_trees")
    check_limit(max_leaves, "max_leaves")
    return built_by([structures.oxs(max_trees, max_leaves)], min_size, max_size, max_weight)


def coverage_functions(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """Weighted coverage functions."""
    return built_by([structures.coverage], min_size, max_size, max_weight)


def matroid_rank_functions(*, min_size: int = 1, max_size: int = 5) -> Functions:
    """Rank functions of matroids, representable or not."""
    return built_by([structures.binary_rank, intervals.matroid_rank], min_size, max_size, 1)


def unit_demand_functions(
    *, min_size: int = 1, max_size: int = 5, max_weight: int | None = None
) -> Functions:
    """The largest of the items' weights."""
    return built_by([structures.unit_demand], min_size, max_size, max_weight)


def additive_functions(*, min_size: int = 1, max_size: int = 5, max_weight: int | None = None) -> Functions:
    """The sum of the items' weights."""
    return built_by([structures.additive], min_size, max_size, max_weight)


BY_CLASS: dict[str, Callable[..., Functions]] = {
    "monotone": monotone_functions,
    "valuation": valuations,
    "submodular": submodular_functions,
    "supermodular": supermodular_functions,
    "subadditive": subadditive_functions,
    "self-bounding": self_bounding_functions,
    "xos": xos_functions,
    "polymatroid": polymatroids,
    "lien-yan": lien_yan_functions,
    "gross-substitutes": gross_substitutes_functions,
    "oxs": oxs_functions,
    "coverage": coverage_functions,
    "matroid-rank": matroid_rank_functions,
    "unit-demand": unit_demand_functions,
    "additive": additive_functions,
}


def known_class(name: str) -> str:
    """The name of a class, from any way of typing it."""
    try:
        return class_name(name)
    except InputError as error:
        raise InvalidArgument(str(error)) from None


def members(name: str, **options: Any) -> Functions:
    """The strategy of the class with this name, with that strategy's options."""
    return BY_CLASS[known_class(name)](**options)
