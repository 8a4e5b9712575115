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
)
from certify.fourier.levels import Levels, levels
from certify.fourier.norms import distribution, mean, moment, sup_norm, threshold_norm_cubed
from certify.fourier.symmetric import BySize, Function, by_size, krawtchouk
from certify.fourier.transforms import coefficients, from_coefficients, from_moebius, moebius

__all__ = [
    "BySize",
    "Function",
    "Levels",
    "by_size",
    "coefficients",
    "derivative",
    "distribution",
    "from_coefficients",
    "from_moebius",
    "influence",
    "influences",
    "krawtchouk",
    "levels",
    "mean",
    "moebius",
    "moment",
    "project",
    "second_derivative",
    "second_derivative_energy",
    "sup_norm",
    "threshold_norm_cubed",
]
