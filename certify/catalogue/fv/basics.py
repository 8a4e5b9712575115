"""Section 2: notation, derivatives, and the self-bounding inequalities."""

from collections.abc import Iterator
from fractions import Fraction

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
    Theorem,
    at_most,
    belongs,
    equal,
    fact,
    given,
    larger,
    select,
    up_to,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import curvatures, on_each, slope, spectrum
from certify.catalogue.fv._symbolic import drop, positive_parts, refutation
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.engines import smt


def _notation(case: Case) -> Iterator[Step]:
    coefficients, sets = spectrum(case.table), np.arange(1 << case.n)
    weight = sum(fourier.levels(case.table).weights[case.pick(0, tightened=1) :])
    yield equal("Σ W^j = ‖f‖²", weight, (case.values**2).mean())
    yield equal("f = Σ f̂(S)·χ_S", fourier.from_coefficients(coefficients.table()), case.values, case.show)
    submodular = case.is_in("submodular")
    for size in range(case.n):
        junta = (1 << size) - 1
        averaged = fourier.project(case.table, junta)
        inside = select(sets & ~junta == 0, coefficients, 0)
        yield equal("f_J keeps the coefficients inside J", spectrum(averaged), inside, case.show)
        if submodular and size > 1:
            compact = SetFunction(fourier.project(case.table, junta, compact=True), Ground.of(size))
            yield belongs("f_J is submodular, as f is", compact, "submodular")


def _derivative_formulas(case: Case) -> Iterator[Step]:
    coefficients, sets = spectrum(case.table), np.arange(1 << case.n)
    for i in range(case.n):
        shifted = select(sets >> i & 1 == 0, coefficients[sets | 1 << i], 0)
        text = "∂_i f = −2 Σ f̂(S)·χ_(S−i), over the S that hold i"
        yield equal(text, spectrum(slope(case, i).table()), case.pick(-2, tightened=2) * shifted, case.show)
    for _, _, x, curvature in curvatures(case):
        text = "∂_ij f = 4 Σ f̂(S)·χ_(S−i−j), over the S that hold both"
        yield equal(text, spectrum(curvature.table()), 4 * coefficients[x], case.among(x))


def _derivatives(case: Case) -> Iterator[Step]:
    yield from _derivative_formulas(case)
    rising = all(slope(case, i).min() >= 0 for i in range(case.n))
    yield fact("f is monotone exactly if every ∂_i f ≥ 0", rising == case.is_in("monotone"))
    concave = all(curvature.max() <= 0 for *_, curvature in curvatures(case))
    yield fact("f is submodular exactly if every ∂_ij f ≤ 0", concave == case.is_in("submodular"))


def _drops(case: Case) -> Column:
    f, sets = case.values, np.arange(1 << case.n)
    return sum((larger(f - f[sets ^ 1 << i], 0) for i in range(case.n)), Column.of(0))


def _self_bounding(case: Case) -> Iterator[Step]:
    f, drops = case.values, _drops(case)
    steepest = fourier.steepest_step(case.table)
    yield at_most("(i), once f is divided by its maximum: |∂_i f| ≤ max f", steepest, f.max())
    yield at_most(
        "(ii) with a = 2: the drops from x ≤ 2 f(x)", drops, case.pick(2, tightened=1) * f, case.show
    )
    if case.is_in("monotone"):
        yield at_most("(ii) with a = 1, as f is monotone", drops, f, case.show)
    yield at_most("max f ≤ 4 E f", f.max(), 4 * f.mean())


def _two_bounded(form: Form) -> Iterator[smt.Script]:
    n, a = 5, form.pick(2, tightened=1)
    # Renaming the items leaves one set of each size.
    sets = [(1 << size) - 1 for size in range(n + 1)]
    yield refutation(
        n,
        "submodular",
        lambda f: smt.all_of(
            smt.le(positive_parts(drop(f, x, i) for i in range(n)), smt.scale(a, f(x))) for x in sets
        ),
        low=0,
    )


def _quarter(form: Form) -> list[dict[str, object]]:
    four = "f(B) + f(N - B) + f((A - B) | (B - A)) + f((A & B) | (N - (A | B)))"
    text = f"{four} >= {form.pick(1, tightened=2)}*f(A) + f(N - A) + f({{}}) + f(N)"
    return [{"text": text, "classes": ["submodular"], "n": "all"}]


def _equation_1(case: Case) -> Iterator[Step]:
    f, sets = case.values, np.arange(1 << case.n)
    marginals = sum((slope(case, i) * (sets >> i & 1) for i in range(case.n)), Column.of(0))
    yield at_most(
        "Σ ∂_i f(x) over the items of x ≤ f(x)",
        marginals,
        case.pick(Fraction(1), tightened=Fraction(9, 10)) * f,
        case.show,
    )
    yield equal("that sum is the left side of (ii)", marginals, _drops(case), case.show)
    yield at_most("max f ≤ 2 E f", f.max(), 2 * f.mean())


def _marginals(form: Form) -> list[dict[str, object]]:
    text = f"{form.pick(1, tightened=2)}*sum(f(N) - f(N - {{i}}) for i in N) <= f(N)"
    return [{"text": text, "classes": ["xos"], "n": n} for n in range(1, 7)]


ENTRIES = [
    Entry(
        "fv.notation",
        "With χ_S(x) = (−1)^|S∩x| and f̂(S) = E[f·χ_S], the level weights W^j add up to ‖f‖². Averaging "
        "out the items outside J keeps just the coefficients inside J, and keeps f submodular. Here J is "
        "each initial run of items.",
        _notation,
        lambda: samples.each(samples.arbitrary()),
        premises=(),
    ),
    Entry(
        "fv.def-2.2",
        "∂_i f(x) is f with item i less f without it, and ∂_ij = ∂_i ∂_j. They shift the coefficients, "
        "with the factors −2 and 4. f is monotone exactly if every ∂_i f ≥ 0, and submodular exactly if "
        "every ∂_ij f ≤ 0.",
        _derivatives,
        lambda: samples.each(samples.arbitrary()),
        premises=(),
        proofs=(
            Calculation(
                "linear",
                up_to(4),
                "Both formulas for the coefficients are linear in f, and hold for the indicator of each set.",
                lambda form: on_each(
                    _derivative_formulas,
                    form,
                    (row for n in range(1, 5) for row in np.eye(1 << n, dtype=int)),
                ),
                partial=True,
            ),
        ),
        derived="The signs, which follow from this choice of χ_S.",
    ),
    Entry(
        "fv.def-self-bounding",
        "f is a-self-bounding if (i) every |∂_i f| ≤ 1 and (ii) the drops max(0, f(x) − f(x⊕i)) add up to "
        "at most a·f(x). A non-negative submodular f meets (ii) with a = 2, or with a = 1 if it is "
        "monotone, and meets (i) once it is divided by its maximum. Its mean is at least a quarter of its "
        "maximum.",
        _self_bounding,
        lambda: [*samples.each(samples.unit_submodular()), given([0, 2, 0, 0])],
        premises=("submodular", "nonnegative"),
        proofs=(
            Obligation(
                "drops",
                up_to(5),
                "A non-negative submodular function meets (ii) with a = 2. Up to renaming the items there "
                "is one set of each size, and unused items pad a smaller n.",
                _two_bounded,
                partial=True,
            ),
            Theorem(
                "quarter",
                ALL_N,
                "For submodular f, the values at B, B⊕A and their complements add up to at least f(A) + "
                "f(N−A) + f(∅) + f(N). For f ≥ 0, the mean of this over B gives 4 E f ≥ f(A).",
                _quarter,
                partial=True,
            ),
        ),
        derived="The constant 1/4.",
    ),
    Entry(
        "fv.eq-1",
        "For XOS f, the marginals ∂_i f(x) of the items of x add up to at most f(x): this is (ii) of "
        "self-bounding, with a = 1. The mean of f is at least half its maximum.",
        _equation_1,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos",),
        proofs=(
            Theorem(
                "marginals",
                up_to(6),
                "The marginals at the full set add up to at most its value. Any other x is the full set "
                "of a restriction, which is XOS too.",
                _marginals,
                partial=True,
            ),
            Theorem(
                "half",
                ALL_N,
                "For XOS f, f(A) + f(N−A) ≥ f(N). The mean of this over A gives 2 E f ≥ max f.",
                lambda form: [
                    {
                        "text": f"f(A) + f(N - A) >= {form.pick(1, tightened=2)}*f(N)",
                        "classes": ["xos"],
                        "n": "all",
                    }
                ],
                partial=True,
            ),
        ),
        derived="The constant 1/2.",
    ),
]
