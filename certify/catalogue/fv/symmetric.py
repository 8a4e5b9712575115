"""Section 4, first part: submodular second derivatives, and functions of the size alone."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, pairwise
from math import comb

from certify import families, fourier
from certify.catalogue import (
    ALL_N,
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    at_most,
    equal,
    sqrt,
    up_to,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import item, pair_moments, slope, spectrum
from certify.catalogue.fv._symbolic import Values, absolute, curvature, refutation
from certify.core.numbers import Exact
from certify.core.sets import mask_of
from certify.engines import smt
from certify.families.fv_examples import hockey_stick


def _row_sums(case: Case) -> Iterator[Step]:
    norms, coefficients, monotone = pair_moments(case, 1), spectrum(case.table), case.is_in("monotone")
    for (i, j), norm in norms.items():
        pair = 1 << i | 1 << j
        yield equal("‖∂_ij f‖₁ = −4 f̂({i,j})", norm, -4 * coefficients.at(pair), case.show(pair))
    for i in range(case.n):
        square = (slope(case, i) ** 2).mean()
        # Of all A of one size, the items with the largest norms come closest to the bound.
        others = sorted((j for j in range(case.n) if j != i), key=lambda j: -norms[i, j])
        for size, total in enumerate(accumulate(norms[i, j] for j in others), 1):
            where = f"i = {item(case, i)}, A = {case.show(mask_of(others[:size]))}"
            bound = sqrt(case.pick(4, tightened=3) * size * square)
            yield at_most("Σ_A ‖∂_ij f‖₁ ≤ 2√|A|·‖∂_i f‖", total, bound, where)
            if monotone:
                yield at_most("the same with √2, as f is monotone", total, sqrt(2 * size * square), where)


def _pair_norm(form: Form) -> Iterator[smt.Script]:
    def claim(f: Values) -> str:
        norm = smt.add(absolute(curvature(f, x, 0, 1)) for x in range(0, 32, 4))
        sign = form.pick(-1, tightened=1)
        return smt.eq(norm, smt.linear({f(x): sign * (-1) ** (x & 3).bit_count() for x in range(32)}))

    yield refutation(5, "submodular", claim)


def _slopes(case: Case) -> Iterator[Step]:
    n, sizes = case.n, fourier.by_size(case.f)
    phi = [case.f.at((1 << k) - 1) for k in range(n + 1)] if sizes is None else sizes.tolist()
    steps = [after - before for before, after in pairwise(phi)]
    for k, (before, after) in enumerate(pairwise(steps), 1):
        case.require(
            after <= before, "submodular", f"φ({k - 1}) + φ({k + 1}) > 2φ({k}), where φ is f by size"
        )
    where = "k = {}".format
    rises = [Fraction(1, k + case.pick(1, tightened=2)) for k in range(n)]
    yield at_most("φ(k+1) − φ(k) ≤ 1/(k+1)", steps, rises, where)
    yield at_most("φ(k) − φ(k+1) ≤ 1/(n−k)", -Column.of(steps), [Fraction(1, n - k) for k in range(n)], where)
    middle = [k for k in range(n) if any(n <= 3 * size <= 2 * n for size in (k, k + 1))]
    text = "|∂_i f(x)| ≤ 3/n for n/3 ≤ |x| ≤ 2n/3"
    yield at_most(text, abs(Column.of(steps)[middle]), Fraction(3, n), lambda place: where(middle[place]))


def _slopes_by_induction(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_NRA", "Induction on k: k times the last step is at most φ(k) − φ(0).")
    k, start, value, step, following = map(script.real, ("k", "phi_0", "phi_k", "step", "following"))
    script.require(smt.ge(k, 0), smt.ge(start, 0), smt.le(smt.add([value, following]), 1))
    # At k = 0 the hypothesis is 0 ≤ 0, and the step before is free.
    script.require(smt.le(smt.multiply([k, step]), smt.subtract(value, start)), smt.le(following, step))
    reached = smt.multiply([smt.add([k, form.pick(1, tightened=2)]), following])
    carried = smt.le(reached, smt.subtract(smt.add([value, following]), start))
    script.require(smt.negate(smt.all_of([carried, smt.le(reached, 1)])))
    yield script


def _energy(case: Case) -> Iterator[Step]:
    n, f, levels = case.n, Column.of(case.compact), fourier.levels(case.compact)
    alpha = fourier.steepest_step(case.compact)
    bound = case.pick(4, tightened=1) * alpha**2 * n * sqrt(n)
    yield at_most("D ≤ 4α²·n^(3/2), where α = max |∂_i f|", levels.energy(), bound)
    if f.min() >= 0 and f.max() <= 1 and fourier.is_symmetric(case.compact):
        yield at_most(
            "D ≤ 26/√n, as f is symmetric and in [0, 1]", levels.energy(), 26 * sqrt(Fraction(1, n))
        )
        for d in range(1, n + 1):
            bound = Fraction(13, 8) * sqrt(Fraction(1, d**5))
            yield at_most("W^{>d} ≤ 13 / (8 d^(5/2))", levels.tail(d), bound, f"d = {d}")


def trapezoid_energy(n: int, a: int, b: int) -> Exact:
    """D of the function of the size that rises from 0 to 1 at a, stays until b, and falls to 0 at n."""
    bends = dict.fromkeys((a, b), Fraction(0))
    bends[a] += Fraction(1, a) if a else 0
    bends[b] += Fraction(1, n - b) if b < n else 0
    total = sum(comb(n - 2, k - 1) * bend**2 for k, bend in bends.items() if 0 < k < n)
    return Fraction(4 * n * (n - 1) * total, 1 << n)


def _trapezoids(form: Form) -> Iterator[Step]:
    for n in range(2, 41):
        most = max(trapezoid_energy(n, a, b) for a, b in combinations_with_replacement(range(n + 1), 2))
        yield at_most("D ≤ 26/√n", most, form.pick(26, tightened=12) * sqrt(Fraction(1, n)), f"n = {n}")


ENTRIES = [
    Entry(
        "fv.lemma-4.1",
        "For submodular f, an item i and a set A, the norms ‖∂_ij f‖₁ for j in A add up to at most "
        "2√|A|·‖∂_i f‖. If f is monotone, √2 replaces the 2.",
        _row_sums,
        lambda: samples.each(samples.unit_submodular()),
        premises=("submodular",),
        proofs=(
            Obligation(
                "pair-norm",
                up_to(5),
                "For submodular f, ‖∂_ij f‖₁ = −4 f̂({i,j}). Renaming gives every pair, and unused items "
                "a smaller n.",
                _pair_norm,
                partial=True,
            ),
        ),
        derived="The constants 2 and √2.",
        least_items=2,
    ),
    Entry(
        "fv.lemma-4.2",
        "If f(x) = φ(|x|) is submodular with values in [0, 1], then −1/(n−k) ≤ φ(k+1) − φ(k) ≤ 1/(k+1). So "
        "|∂_i f(x)| ≤ 3/n when x has from n/3 to 2n/3 items.",
        _slopes,
        lambda: samples.each(
            [
                samples.XOR,
                hockey_stick(9),
                families.symmetric([0, "1/2", 1, "2/3", "1/3", 0]),
                hockey_stick(200),
            ]
        ),
        premises=("symmetric", "unit"),
        proofs=(
            Obligation(
                "induction",
                ALL_N,
                "The step of an induction on k that gives φ(k+1) − φ(k) ≤ 1/(k+1). The lower bound is "
                "this one for φ(n−k).",
                _slopes_by_induction,
                partial=True,
            ),
        ),
        derived="The bounds 1/(k+1) and 1/(n−k), and the constant 3.",
        most_items=24,
        by_size=True,
    ),
    Entry(
        "fv.lemma-4.3",
        "If f is submodular and every |∂_i f| ≤ α, then D ≤ 4α²·n^(3/2). If f is also symmetric with "
        "values in [0, 1], then D ≤ 26/√n whatever α is, and W^{>d} ≤ 13 / (8 d^(5/2)).",
        _energy,
        lambda: samples.each(samples.unit_submodular()),
        premises=("submodular",),
        proofs=(
            Calculation(
                "symmetric",
                "all symmetric functions for n ≤ 40",
                "D ≤ 26/√n. D is convex in f, so it is checked at the extreme points of the concave "
                "functions into [0, 1], which are 0 and the trapezoids of height 1.",
                _trapezoids,
                partial=True,
            ),
        ),
        derived="The constants 4, 26 and 13/8.",
        by_size=True,
    ),
]
