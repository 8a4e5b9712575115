"""Quantities that several entries need, each for all sets at once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from certify import fourier
from certify.catalogue import Case, Column, Form, Real, Step, power
from certify.catalogue.reals import Side, remembered
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import set_sizes
from certify.core.values import Cells

UNIT_SUBMODULAR = ("submodular", "unit")


def holding(n: int, mask: int) -> Cells:
    """The bitmasks of the sets that hold all of ``mask``."""
    return np.flatnonzero(np.arange(1 << n) & mask == mask)


def item(case: Case, i: int) -> str:
    """One item's name."""
    return case.show(1 << i)[1:-1]


def spectrum(function: fourier.Function) -> Column:
    """f̂(S) for each S."""
    return Column.of(fourier.coefficients(function))


def slope(case: Case, i: int) -> Column:
    """∂_i f at each set."""
    return Column.of(fourier.derivative(case.table, i))


def curvatures(case: Case) -> Iterator[tuple[int, int, Cells, Column]]:
    """For each i < j: the sets that hold both, and ∂_ij f there. It does not depend on those two items."""
    f = case.values
    for i, j in combinations(range(case.n), 2):
        checkpoint("the second derivatives")
        x = holding(case.n, 1 << i | 1 << j)
        yield i, j, x, f[x] - f[x ^ 1 << i] - f[x ^ 1 << j] + f[x ^ 1 << i ^ 1 << j]


def pair_moments(case: Case, exponent: int) -> dict[tuple[int, int], Exact]:
    """E|∂_ij f|^exponent for each ordered pair, from the definition."""
    moments = {}
    for i, j, _, curvature in curvatures(case):
        moments[i, j] = moments[j, i] = (abs(curvature) ** exponent).mean()
    return moments


def energy(squares: dict[tuple[int, int], Exact], items: Iterable[int]) -> Exact:
    """D(S), from ``pair_moments(case, 2)``."""
    return sum(squares[pair] for pair in permutations(items, 2))


def weight_outside(coefficients: Column, junta: int, degree: int) -> tuple[Exact, Cells]:
    """The weight outside the sets of at most ``degree`` items of the junta, and which sets those are."""
    n = len(coefficients).bit_length() - 1
    kept = (np.arange(1 << n) & ~junta == 0) & (set_sizes(n) <= min(degree, n))
    return (coefficients[~kept] ** 2).sum(), kept


def power_mean(values: Column, exponent: Exact) -> Side:
    """E|values|^exponent, for a rational exponent."""
    parts = [(share, power(value, exponent)) for value, share in fourier.distribution(values.table()).items()]
    exact: Exact = sum(share * part for share, part in parts if not isinstance(part, Real))
    rest = [term for share, part in parts if isinstance(term := part * share, Real)]
    if not rest:
        return exact

    def compute(bits: int) -> Any:
        checkpoint("enclosing an influence")
        return sum(term.compute() for term in rest)

    return remembered(compute) + exact


def on_each(
    steps: Callable[[Case], Iterable[Step]], form: Form, tables: Iterable[Iterable[object]], **parameters: Any
) -> Iterator[Step]:
    """An entry's steps on many tables, whose premises the caller has seen to."""
    for table in tables:
        yield from steps(Case(form, SetFunction.from_table(table), parameters))
