"""Exact Fourier analysis of set functions, under the uniform distribution on sets.

χ_S(x) = (−1)^|S∩x| and f̂(S) = E[f·χ_S]. Items are positions counted from 0, and sets are bitmasks.
"""

from certify.fourier.derivatives import (
    derivative,
    influence,
    influences,
    project,
    second_derivative,
    second_derivative_energy,
    steepest_step,
)
from certify.fourier.levels import Levels, levels
from certify.fourier.norms import distribution, mean, moment, sup_norm, threshold_norm_cubed
from certify.fourier.symmetric import BySize, Function, by_size, compact_values, is_symmetric, krawtchouk
from certify.fourier.transforms import coefficients, from_coefficients, from_moebius, moebius

__all__ = [
    "BySize",
    "Function",
    "Levels",
    "by_size",
    "coefficients",
    "compact_values",
    "derivative",
    "distribution",
    "from_coefficients",
    "from_moebius",
    "influence",
    "influences",
    "is_symmetric",
    "krawtchouk",
    "levels",
    "mean",
    "moebius",
    "moment",
    "project",
    "second_derivative",
    "second_derivative_energy",
    "steepest_step",
    "sup_norm",
    "threshold_norm_cubed",
]
