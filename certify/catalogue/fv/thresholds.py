"""Section 4, second part: few items have large derivatives, and the others add little to the tail."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import isqrt

import numpy as np

from certify import fourier
from certify.catalogue import (
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    accuracy,
    at_most,
    fact,
    given,
    log2,
    power,
    sqrt,
    supporting,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import UNIT_SUBMODULAR, energy, item, pair_moments, slope
from certify.catalogue.fv._symbolic import drop, positive_parts, refutation
from certify.catalogue.reals import Side
from certify.core.numbers import Exact, show_number
from certify.core.sets import mask_of, set_sizes
from certify.core.values import Cells
from certify.engines import smt


def _gap_below(family: Cells) -> tuple[int, int] | None:
    """A member of the family and a subset that is not one, if there are any."""
    for i in range(len(family).bit_length() - 1):
        halves = family.reshape(-1, 2, 1 << i)
        if (gaps := halves[:, 1] & ~halves[:, 0]).any():
            high, low = divmod(int(gaps.argmax()), 1 << i)
            return (subset := high << i + 1 | low) | 1 << i, subset
    return None


def _boosted(family: Cells, u: Exact, most: int, extra: int = 0) -> Iterator[Step]:
    n = len(family).bit_length() - 1
    counts = np.bincount(set_sizes(n)[family], minlength=n + 1).tolist()
    sigma = {
        a: sum(c * (1 - u**a) ** k * u ** (a * (n - k)) for k, c in enumerate(counts))
        for a in range(1, most + 1)
    }
    for a, b in combinations(sigma, 2):
        where = f"u = {show_number(u)}, a = {a}, b = {b}"
        yield at_most("σ(1−u^b)^a ≤ σ(1−u^a)^b", sigma[b] ** a, sigma[a] ** (b + extra), where)


def _boosting(case: Case) -> Iterator[Step]:
    family = case.values.equals(1)
    case.require(family.any(), "nonempty", "f is 0 everywhere")
    if gap := _gap_below(family):
        case.require(False, "down-closed", f"f({case.show(gap[0])}) = 1 but f({case.show(gap[1])}) = 0")
    yield from _boosted(family, case["u"], case["b"], case.pick(0, tightened=1))


def _small_families(form: Form) -> Iterator[Step]:
    families = [np.array([False]), np.array([True])]
    for _ in range(4):
        families = [
            np.concatenate([low, high]) for low in families for high in families if (low >= high).all()
        ]
    for family in filter(np.any, families):
        for u in Fraction(1, 2), Fraction(9, 10):
            yield from _boosted(family, u, 3, form.pick(0, tightened=1))


def _few_large(case: Case) -> Iterator[Step]:
    epsilon, delta, sets = case["epsilon"], case["delta"], np.arange(1 << case.n)
    slopes = [slope(case, i) for i in range(case.n)]
    for mirrored in False, True:
        active = np.zeros(len(sets), np.int64)
        for i, steps in enumerate(slopes):
            family = (-steps[::-1] if mirrored else steps) >= epsilon
            yield fact(
                "F_i = {x: ∂_i f(x) ≥ ε} is down-closed, for f and for f(N−x)", _gap_below(family) is None
            )
            yield from map(supporting, _boosted(family, Fraction(5, 6), 4))
            active += family & (sets >> i & 1)
        yield supporting(
            at_most(
                "x lies in F_i for at most 1/ε of its items i",
                active,
                Fraction(1, case.pick(1, tightened=2) * epsilon),
                case.show,
            )
        )
    large = sum(Column.of(abs(steps) >= epsilon).mean() >= delta for steps in slopes)
    yield at_most("|J| ≤ 8·log2(2/δ)/ε", large, log2(Fraction(2, delta)) * Fraction(8, epsilon))


def _gains(form: Form) -> Iterator[smt.Script]:
    n, most = 5, form.pick(Fraction(1), tightened=Fraction(9, 10))
    yield refutation(
        n, "submodular", lambda f: smt.le(positive_parts(drop(f, 31, i) for i in range(n)), most), 0, 1
    )


def _threshold_norm(case: Case) -> Iterator[Step]:
    cube, cubes = (
        Fraction(fourier.threshold_norm_cubed(case.table), case.pick(1, tightened=2)),
        abs(case.values) ** 3,
    )
    yield at_most("τ qualifies: τ³ ≤ Pr[|f| ≥ τ]", cube, Column.of(cubes >= cube).mean())
    yield at_most("nothing larger does: Pr[|f| > τ] ≤ τ³", Column.of(cubes > cube).mean(), cube)


def _cubes(case: Case) -> list[Exact]:
    return [fourier.threshold_norm_cubed(fourier.derivative(case.table, i)) for i in range(case.n)]


def _few_large_norms(case: Case) -> Iterator[Step]:
    epsilon = case["epsilon"]
    large = [i for i, cube in enumerate(_cubes(case)) if cube >= epsilon**3]
    for i in large:
        share = Column.of(abs(slope(case, i)) >= epsilon).mean()
        yield supporting(
            at_most("τ_i ≥ ε gives ε³ ≤ Pr[|∂_i f| ≥ ε]", epsilon**3, share, f"i = {item(case, i)}")
        )
    bound = log2(Fraction(2, epsilon**3)) * Fraction(case.pick(8, tightened=1), epsilon)
    yield at_most("#{i: τ_i ≥ ε} ≤ 8·log2(2/ε³)/ε", len(large), bound)


def _norms_compared(case: Case) -> Iterator[Step]:
    place = int(abs(case.values).cells.argmax())
    reason = f"f({case.show(place)}) = {show_number(case.values.at(place))}"
    case.require(abs(case.values).max() <= 1, "values in [−1, 1]", reason)
    cube, square = fourier.threshold_norm_cubed(case.table), fourier.moment(case.table, 2)
    yield at_most("‖f‖² ≤ τ² + τ³", square, power(cube, Fraction(2, 3)) + case.pick(cube, tightened=0))
    yield at_most("‖f‖² ≤ 2τ², cubed", square**3, 8 * cube**2)


def _small_items(case: Case) -> Iterator[Step]:
    cubes, norms, squares = _cubes(case), pair_moments(case, 1), pair_moments(case, 2)
    for (i, j), square in squares.items():
        bound = 2 * norms[i, j] * power(cubes[i], Fraction(1, 3)) + 8 * cubes[i]
        yield at_most(
            "‖∂_ij f‖² ≤ 2τ_i·‖∂_ij f‖₁ + 8τ_i³", square, bound, f"i = {item(case, i)}, j = {item(case, j)}"
        )
    order = sorted(range(case.n), key=lambda i: -cubes[i])
    for first in range(case.n):
        chosen = order[first:]
        total: Side = 0
        for r, i in enumerate(chosen):
            total += 8 * sqrt(2 * r) * power(cubes[i], Fraction(2, 3)) + 16 * r * cubes[i]
        total *= Fraction(1, case.pick(1, tightened=4))
        where = f"S = {case.show(mask_of(chosen))}"
        yield at_most("D(S) ≤ Σ_r (8√(2r)·t_r² + 16r·t_r³)", energy(squares, chosen), total, where)


def _degree(case: Case) -> Iterator[Step]:
    n, cubes, squares, levels = case.n, _cubes(case), pair_moments(case, 2), fourier.levels(case.table)
    order, degrees = sorted(range(n), key=lambda i: -cubes[i]), []
    for large in range(n):
        total = Fraction(energy(squares, order[large:]), case.pick(16, tightened=17))
        shown = f"S = {case.show(mask_of(order[large:]))}"
        for k in range(1, n - large + 1):
            text = "W^{>n−|S|+k} ≤ D(S) / (16k(k+1))"
            yield at_most(text, levels.tail(large + k), total / (k * (k + 1)), f"{shown}, k = {k}")
        needed = total / case["epsilon"] ** 2
        k = max(1, isqrt(int(needed)))
        degrees.append((large + k + (k * (k + 1) < needed), shown))
    degree, shown = min(degrees)
    text = "deg_ε ≤ n − |S| + k, for the least k that makes the bound at most ε²"
    yield at_most(text, levels.degree(case["epsilon"]), degree, shown)


ENTRIES = [
    Entry(
        "fv.boosting-lemma",
        "Let f be the indicator of a nonempty down-closed family, and σ(p) the chance that a set lies in "
        "it when each item is taken with probability p. Then ln σ(p) / ln(1−p) does not fall as p grows. "
        "This is checked at p = 1 − u^a for a = 1..b.",
        _boosting,
        lambda: [
            given([1, 0, 0, 0]),
            given([1, 1, 1, 0, 1, 1, 0, 0], u="9/10"),
            given([int(x.bit_count() < 3) for x in range(64)]),
        ],
        premises=("boolean",),
        parameters={"u": accuracy("2/3"), "b": whole(5, 2, 12)},
        proofs=(
            Calculation(
                "families",
                up_to(4),
                "Every nonempty down-closed family, at u = 1/2 and u = 9/10 with a < b ≤ 3.",
                _small_families,
                partial=True,
            ),
        ),
    ),
    Entry(
        "fv.lemma-4.4",
        "For submodular f into [0, 1], let J be the items with Pr[|∂_i f| ≥ ε] ≥ δ. Then |J| ≤ "
        "8·log2(2/δ)/ε. That says nothing for n ≤ 8, so the steps of its proof are checked too.",
        _few_large,
        lambda: samples.each(samples.unit_submodular()),
        premises=UNIT_SUBMODULAR,
        parameters={"epsilon": accuracy("1/4"), "delta": accuracy("1/4")},
        proofs=(
            Obligation(
                "gains",
                up_to(5),
                "The positive marginals of a set's own items add up to at most 1, so at most 1/ε of them "
                "reach ε. Restriction and unused items reduce this to the full set of 5.",
                _gains,
                partial=True,
            ),
        ),
        derived="The bound 8·log2(2/δ)/ε, as to its constants.",
    ),
    Entry(
        "fv.def-4.5",
        "The threshold norm τ of f is the largest α with Pr[|f| ≥ α] ≥ α³. Its cube is the largest "
        "min(v³, Pr[|f| ≥ v]) over the values v of |f|.",
        _threshold_norm,
        lambda: samples.each(samples.arbitrary()),
        premises=(),
        derived="The exponent 3, and the formula for the cube.",
    ),
    Entry(
        "fv.cor-4.6",
        "For submodular f into [0, 1], let τ_i be the threshold norm of ∂_i f. At most 8·log2(2/ε³)/ε "
        "items have τ_i ≥ ε.",
        _few_large_norms,
        lambda: [given(samples.XOR, epsilon=1), *samples.each(samples.unit_submodular())],
        premises=UNIT_SUBMODULAR,
        parameters={"epsilon": accuracy("1/4")},
        derived="The bound 8·log2(2/ε³)/ε, as to its constants.",
    ),
    Entry(
        "fv.lemma-4.7",
        "If |f| ≤ 1 and τ is its threshold norm, then ‖f‖² ≤ τ² + τ³ ≤ 2τ².",
        _norms_compared,
        lambda: [given([1] + ["1/2"] * 7), *samples.each(samples.arbitrary())],
        premises=(),
        derived="The constant 2.",
    ),
    Entry(
        "fv.lemma-4.8",
        "For submodular f into [0, 1], ‖∂_ij f‖² ≤ 2τ_i·‖∂_ij f‖₁ + 8τ_i³. If t_0 ≥ t_1 ≥ … are the τ_i "
        "of a set S, then D(S) ≤ Σ_r (8√(2r)·t_r² + 16r·t_r³). Here S is the items of least τ_i, for each "
        "size.",
        _small_items,
        lambda: samples.each(samples.unit_submodular()),
        premises=UNIT_SUBMODULAR,
        core_of="If every item of S has τ_i ≤ α, then D(S) = O(√α·log^(3/2)(1/α)).",
        derived="The finite form and its constants.",
    ),
    Entry(
        "fv.thm-4.9",
        "For any set S and k ≥ 1, W^{>n−|S|+k} ≤ D(S) / (16k(k+1)). So deg_ε ≤ n − |S| + k once the right "
        "side is at most ε². Here S is the items of least τ_i, for each size.",
        _degree,
        lambda: samples.each(samples.unit_submodular()),
        premises=UNIT_SUBMODULAR,
        parameters={"epsilon": accuracy("1/10")},
        core_of="Every submodular function into [0, 1] has deg_ε = O(ε^(−4/5)·log(1/ε)).",
        derived="The finite form and its constant 16.",
    ),
]
