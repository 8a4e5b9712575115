"""Hypothesis strategies for set functions. Each builds valid members, and none filters."""

from certify.strategies.classes import (
    additive_functions,
    coverage_functions,
    gross_substitutes_functions,
    lien_yan_functions,
    matroid_rank_functions,
    members,
    monotone_functions,
    oxs_functions,
    polymatroids,
    self_bounding_functions,
    set_functions,
    subadditive_functions,
    submodular_functions,
    supermodular_functions,
    symmetric_functions,
    unit_demand_functions,
    valuations,
    xos_functions,
)
from certify.strategies.misses import near_misses
from certify.strategies.samples import Distribution, NoisyLabels, distributions, noisy_labels, unit_functions

__all__ = [
    "Distribution", "NoisyLabels", "additive_functions", "coverage_functions", "distributions",
    "gross_substitutes_functions", "lien_yan_functions", "matroid_rank_functions", "members",
    "monotone_functions", "near_misses", "noisy_labels", "oxs_functions", "polymatroids",
    "self_bounding_functions", "set_functions", "subadditive_functions", "submodular_functions",
    "supermodular_functions", "symmetric_functions", "unit_demand_functions", "unit_functions", "valuations",
    "xos_functions",
]  # fmt: skip
