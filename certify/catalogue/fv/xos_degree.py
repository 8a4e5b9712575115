"""Section 3: second derivatives bound the tail, and XOS functions have small ones."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import numpy as np

from certify import fourier
from certify.catalogue import (
    ALL_N,
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    accuracy,
    at_most,
    ceiling,
    equal,
    smaller,
    sqrt,
    supporting,
    up_to,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import curvatures, energy, item, on_each, pair_moments
from certify.catalogue.fv._symbolic import Values, absolute, curvature, refutation
from certify.core.budget import checkpoint
from certify.engines import smt


def _tail(case: Case) -> Iterator[Step]:
    levels, total = fourier.levels(case.table), energy(pair_moments(case, 2), range(case.n))
    weighted = sum(j * (j - 1) * weight for j, weight in enumerate(levels.weights))
    yield equal("D = 16 Σ j(j−1)·W^j", total, case.pick(16, tightened=8) * weighted)
    for k in range(1, case.n + 1):
        yield at_most(
            "W^{>k} ≤ D / (16k(k+1))", levels.tail(k), Fraction(total, 16 * k * (k + 1)), f"k = {k}"
        )


def _polarised(form: Form) -> Iterator[Step]:
    bases = (np.eye(1 << n, dtype=int) for n in range(1, 5))
    tables = (first + second for basis in bases for first, second in combinations_with_replacement(basis, 2))
    return on_each(_tail, form, tables)


def _best_clauses(case: Case) -> list[Column]:
    """For each item, its weight in a clause that is maximal at each set."""
    f, sets = case.values, np.arange(1 << case.n)
    if case.is_in("polymatroid"):
        # The greedy clause of each set, since a list of clauses can be exponentially long.
        return [f[sets & (2 << i) - 1] - f[sets & (1 << i) - 1] for i in range(case.n)]
    best = np.zeros(len(sets), np.intp)
    for index, clause in enumerate(case.clauses):
        checkpoint("matching clauses to sets", index / len(case.clauses))
        best[Column.over_sets(clause).equals(f)] = index
    return [Column.of(weights)[best] for weights in zip(*case.clauses, strict=True)]


def _squares_inside(case: Case) -> Column:
    """Σ (∂_ij f(x))² over the ordered pairs in x, at each x."""
    total = Column.of(np.zeros(1 << case.n, np.int8))
    for _, _, x, second in curvatures(case):
        squares = 2 * second**2
        spread = np.zeros(1 << case.n, squares.cells.dtype)
        spread[x] = squares.cells
        total += Column(spread, squares.denominator)
    return total


def _second_order(case: Case) -> Iterator[Step]:
    w = _best_clauses(case)
    for i, j, x, second in curvatures(case):
        first, other = w[i][x], w[j][x]
        where = case.among(x, f"i = {item(case, i)}, j = {item(case, j)}, x = ")
        yield supporting(at_most("(3) ∂_ij f(x) ≤ min(w_ci, w_cj)", second, smaller(first, other), where))
        for a, b in (i, j), (j, i):
            where = case.among(x, f"i = {item(case, a)}, j = {item(case, b)}, x = ")
            bound = smaller(first + other, w[b][x ^ 1 << a])
            yield supporting(at_most("(3) −∂_ij f(x) ≤ min(w_ci + w_cj, w_c′j)", -second, bound, where))
    bound = case.pick(5, tightened=1) * case.values**2
    yield at_most("(2) Σ (∂_ij f(x))² ≤ 5 f(x)²", _squares_inside(case), bound, case.show)


def _pair_bounds(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_LRA", "f_k is f at x less i and j, with those of the two that k's bits name.")
    f = [script.real(f"f_{k}") for k in range(4)]
    clauses = [[script.real(f"{name}_{part}") for part in ("i", "j", "rest")] for name in ("c", "d")]
    script.require(*(smt.le(f[k & ~bit], f[k]) for k in range(4) for bit in (1, 2)))
    for (wi, wj, rest), tight in zip(clauses, (3, 2), strict=True):
        script.require(*(smt.ge(weight, 0) for weight in (wi, wj, rest)))
        for k in range(4):
            script.require(
                (smt.eq if k == tight else smt.le)(smt.add([rest, *[wi] * (k & 1), *[wj] * (k >> 1)]), f[k])
            )
    (wi, wj, _), (_, next_wj, _) = clauses
    second = curvature(f.__getitem__, 0, 0, 1)
    lower = smt.minimum([smt.add([wi, form.pick(wj, tightened="0.0")]), next_wj])
    script.require(smt.any_of([smt.gt(second, smt.minimum([wi, wj])), smt.lt(second, smt.scale(-1, lower))]))
    yield script


def _squares_of_few(form: Form) -> Iterator[smt.Script]:
    n, full = 4, 15

    def claim(f: Values) -> str:
        sizes = [absolute(curvature(f, full, i, j)) for i, j in combinations(range(n), 2)]
        # Two chords lie above d² on [0, 1], which keeps the question linear.
        chords = [
            smt.maximum([smt.scale(Fraction(1, 2), d), smt.linear({d: Fraction(3, 2)}, Fraction(-1, 2))])
            for d in sizes
        ]
        bounded = [
            *(smt.le(d, 1) for d in sizes),
            smt.le(smt.scale(2, smt.add(chords)), form.pick(5, tightened=1)),
        ]
        return smt.implies(smt.eq(f(full), 1), smt.all_of(bounded))

    yield refutation(n, "xos", claim)


def _energy(case: Case) -> Iterator[Step]:
    total = fourier.second_derivative_energy(case.table)
    yield equal("D = 4 E Σ (∂_ij f(x))², over the pairs in x", total, 4 * _squares_inside(case).mean())
    yield at_most("D ≤ 20‖f‖²", total, case.pick(20, tightened=4) * fourier.moment(case.table, 2))


def _degree(case: Case) -> Iterator[Step]:
    levels, epsilon = fourier.levels(case.compact), case["epsilon"]
    scale = case.pick(Fraction(5, 4), tightened=Fraction(1, 8)) * levels.squared_norm()
    for k in range(1, case.n + 1):
        yield at_most("W^{>k} ≤ 5‖f‖² / (4k(k+1))", levels.tail(k), scale / (k * (k + 1)), f"k = {k}")
    degree = levels.degree(epsilon * max(1, fourier.sup_norm(case.compact)))
    yield at_most("deg_ε ≤ ⌈√5 / (2ε)⌉, with f scaled into [0, 1]", degree, ceiling(sqrt(5) / (2 * epsilon)))


ENTRIES = [
    Entry(
        "fv.lemma-3.1",
        "Let D be the sum of ‖∂_ij f‖² over ordered pairs i ≠ j. For any f, D = 16 Σ j(j−1)·W^j, and so "
        "W^{>k} ≤ D / (16k(k+1)) for k ≥ 1.",
        _tail,
        lambda: samples.each(samples.arbitrary()),
        premises=(),
        proofs=(
            Calculation(
                "quadratic",
                up_to(4),
                "Both sides of the identity for D are quadratic forms in f, and they agree on each sum of "
                "two indicators of sets.",
                _polarised,
                partial=True,
            ),
        ),
        derived="The constant 16 and the factor k(k+1).",
    ),
    Entry(
        "fv.lemma-3.2",
        "For XOS f and any x, (2) the squares (∂_ij f(x))² over ordered pairs in x add up to at most 5 "
        "f(x)². With a clause c that is maximal at x, and c′ at x−i, (3) −min(w_ci + w_cj, w_c′j) ≤ ∂_ij "
        "f(x) ≤ min(w_ci, w_cj).",
        _second_order,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos",),
        proofs=(
            Obligation(
                "pairs",
                ALL_N,
                "Both bounds of (3). They involve four values of f and two clauses, in which the other "
                "items of x count as one.",
                _pair_bounds,
                partial=True,
            ),
            Obligation(
                "squares",
                up_to(4),
                "Inequality (2), at the full set and with f(N) = 1. Scaling, restriction and unused items "
                "give the other cases.",
                _squares_of_few,
                partial=True,
            ),
        ),
        derived="The constant 5, and the form of the bounds in (3).",
    ),
    Entry(
        "fv.lemma-3.3",
        "For XOS f, the sum D of ‖∂_ij f‖² over ordered pairs is at most 20‖f‖².",
        _energy,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos",),
        derived="The constant 20.",
    ),
    Entry(
        "fv.cor-3.4",
        "For XOS f and k ≥ 1, W^{>k} ≤ 5‖f‖² / (4k(k+1)). With values in [0, 1], a polynomial of degree "
        "⌈√5 / (2ε)⌉ is within ε of f. A larger f is first divided by its maximum.",
        _degree,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos",),
        parameters={"epsilon": accuracy("1/10")},
        derived="The constants 5/4 and √5/2.",
        by_size=True,
    ),
]
