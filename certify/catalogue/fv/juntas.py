"""Section 5: influences, approximation by few items, and what the learners rest on."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, count
from math import comb
from random import Random

import numpy as np

from certify import fourier
from certify.catalogue import (
    ALL_N,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Step,
    Theorem,
    accuracy,
    any_item,
    at_most,
    equal,
    given,
    number,
    power,
    select,
    supporting,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import (
    UNIT_SUBMODULAR,
    holding,
    item,
    power_mean,
    slope,
    spectrum,
    weight_outside,
)
from certify.catalogue.fv._symbolic import Values, absolute, curvature, drop, linear_text, refutation
from certify.catalogue.reals import Side, sign
from certify.core.errors import InputError
from certify.core.numbers import Exact, show_number
from certify.core.sets import mask_of, members, set_sizes
from certify.engines import smt


def _influences(case: Case) -> Iterator[Step]:
    coefficients, monotone = spectrum(case.table), case.is_in("monotone")
    squares, influences = coefficients**2, fourier.influences(case.table)
    for i, influence in enumerate(influences):
        weight, where = squares[holding(case.n, 1 << i)].sum(), f"i = {item(case, i)}"
        yield equal(
            "Inf_i² = Σ f̂(S)² over the S that hold i", influence, case.pick(1, tightened=4) * weight, where
        )
        if monotone:
            first = fourier.influence(case.table, i, 1)
            yield equal("Inf_i¹ = −f̂({i}), as f is monotone", first, -coefficients.at(1 << i), where)
    yield equal("Inf² = Σ j·W^j", sum(influences), fourier.levels(case.table).total_influence())


def _kappa(case: Case) -> Fraction:
    if (kappa := Fraction(case["kappa"])).denominator > 100:
        raise InputError("kappa must be a fraction whose denominator is at most 100")
    return kappa


def _friedgut(case: Case) -> Iterator[Step]:
    kappa, epsilon, levels = _kappa(case), case["epsilon"], fourier.levels(case.table)
    case.require(1 < kappa < 2, "1 < κ < 2", f"κ = {show_number(kappa)}")
    case.require(levels.variance(), "not constant", f"f is {show_number(case.f.at(0))} everywhere")
    d = max(1, levels.degree_for_weight(Fraction(epsilon**2, 2)))
    coefficients, sizes, influences = spectrum(case.table), set_sizes(case.n), []
    for i in range(case.n):
        sets, half = holding(case.n, 1 << i), slope(case, i) / 2
        influences.append(influence := power_mean(half[sets], kappa))
        low, where = (coefficients[sets[sizes[sets] <= d]] ** 2).sum(), f"i = {item(case, i)}, d = {d}"
        # Equality needs a constant derivative, and no enclosure could settle that.
        norm = half.max() ** 2 if half.max() == half.min() else power(influence, 2 / kappa)
        bound = norm * ((kappa - 1) ** (1 - d) / case.pick(1, tightened=2))
        yield supporting(
            at_most("the weight up to level d that holds i ≤ (κ−1)^(1−d)·(Inf_i^κ)^(2/κ)", low, bound, where)
        )
        if abs(half).max() <= 1:
            yield supporting(
                at_most(
                    "its square ≤ 9^(d−1)·(Inf_i¹)³, as |∂_i f| ≤ 2",
                    low**2,
                    9 ** (d - 1) * abs(half).mean() ** 3,
                    where,
                )
            )
    total: Side = sum(influences)
    alpha = power((kappa - 1) ** (d - 1) * epsilon**2 / 2 / total, kappa / (2 - kappa))
    junta = mask_of(i for i, influence in enumerate(influences) if sign(influence - alpha) >= 0)
    where = f"I = {case.show(junta)}, d = {d}"
    yield at_most(
        "the weight outside I or above level d ≤ ε²",
        weight_outside(coefficients, junta, d)[0],
        epsilon**2,
        where,
    )
    yield at_most("|I| ≤ Inf^κ / α", junta.bit_count(), total * power(alpha, -1), where)


def _total_influence(case: Case) -> Iterator[Step]:
    total, mean = sum(fourier.influences(case.table, 1)), case.values.mean()
    yield at_most("Inf¹ ≤ E f", total, case.pick(Fraction(1), tightened=Fraction(9, 10)) * mean)
    if case.is_in("additive"):
        yield equal("Inf¹ = E f, as f is additive", total, mean)
    scale = max(1, case.values.max())
    powers: Side = sum(power_mean(slope(case, i) / scale, _kappa(case)) for i in range(case.n))
    yield at_most("2^κ·Inf^κ ≤ 2·Inf¹, with f scaled into [0, 1]", powers, Fraction(2 * total, scale))
    yield at_most("Inf¹ ≤ 1, with f scaled into [0, 1]", Fraction(total, scale), 1)


def _influence_questions(form: Form) -> Iterator[dict[str, object]]:
    for n in range(1, 6):
        # Σ_i E ∂_i f / 2 gives a set of k items the weight (2k − n) / 2^n.
        weights = [form.pick(1, tightened=2) * (2 * k - n) - 1 for k in range(n + 1)]
        yield {
            "text": f"{linear_text([weights[x.bit_count()] for x in range(1 << n)])} <= 0",
            "classes": ["xos"],
            "n": n,
        }


def _xos_junta(case: Case) -> Iterator[Step]:
    epsilon, coefficients = case["epsilon"], spectrum(case.table)
    d = next(d for d in count(1) if 2 * d * (d + 1) * epsilon**2 >= 5)
    theta = Fraction(epsilon**4, 4 * 9 ** (d - 1))
    junta = mask_of(i for i in range(case.n) if -coefficients.at(1 << i) >= theta)
    error, kept = weight_outside(coefficients, junta, case.pick(d, tightened=1))
    where = f"I = {case.show(junta)}, d = {d}"
    yield at_most("‖f − p‖² ≤ ε²", error, epsilon**2, where)
    yield at_most("|I| ≤ 1/θ", junta.bit_count(), 1 / theta, where)
    yield at_most("(Σ |p̂(S)|)² ≤ N", abs(coefficients[kept]).sum() ** 2, int(kept.sum()), where)


def _low_degree_fit(case: Case) -> Iterator[Step]:
    n, f, d, m, coefficients = case.n, case.values, case["d"], case["m"], spectrum(case.table)
    draw = Random(case["seed"]).random
    drawn = np.bincount([int(draw() * len(f)) for _ in range(m)], minlength=len(f))
    tail, kept = weight_outside(coefficients, (1 << n) - 1, d)
    estimates = select(kept, spectrum((f * drawn).table()) * Fraction(len(f), m), 0)
    error = ((f - fourier.from_coefficients(estimates.table())) ** 2).mean()
    excess = ((estimates - coefficients)[kept] ** 2).sum()
    yield equal("‖f − h‖² = W^{>d} + Σ (c_S − f̂(S))²", error, tail + case.pick(excess, tightened=0))
    variances = Fraction(((f**2).mean() - coefficients[kept] ** 2).sum(), m)
    terms = sum(comb(n, j) for j in range(min(d, n) + 1))
    yield at_most("the mean of Σ (c_S − f̂(S))² over all samples ≤ N/m", variances, Fraction(terms, m))


def _noticed(coefficients: Column, n: int, a_squared: Exact, b: Exact) -> int:
    """I(a, b), as a bitmask."""
    singles = [i for i in range(n) if coefficients.at(1 << i) ** 2 >= a_squared]
    pairs = [pair for pair in combinations(range(n), 2) if coefficients.at(mask_of(pair)) ** 2 >= b**2]
    return mask_of([*singles, *(i for pair in pairs for i in pair)])


def _few_noticed(case: Case) -> Iterator[Step]:
    a, b, coefficients, influences = (
        case["a"],
        case["b"],
        spectrum(case.table),
        fourier.influences(case.table, 1),
    )
    for i, influence in enumerate(influences):
        sets = holding(case.n, 1 << i)
        where = case.among(sets, f"i = {item(case, i)}, S = ")
        yield supporting(at_most("|f̂(S)| ≤ Inf_i¹ for i in S", abs(coefficients[sets]), influence, where))
    yield supporting(at_most("Inf¹ ≤ 2 E f", sum(influences), case.pick(2, tightened=1) * case.values.mean()))
    noticed = _noticed(coefficients, case.n, a**2, b)
    yield at_most(
        "|I(a,b)| ≤ 2/min(a,b)", noticed.bit_count(), Fraction(2, min(a, b)), f"I = {case.show(noticed)}"
    )


def _influence_of_submodular(form: Form) -> Iterator[smt.Script]:
    def claim(f: Values) -> str:
        edges = smt.add(absolute(drop(f, x, i)) for x in range(8) for i in members(x))
        return smt.le(edges, smt.scale(form.pick(2, tightened=1), smt.add(map(f, range(8)))))

    yield refutation(3, "submodular", claim, low=0)


def _pair_weights(case: Case) -> Iterator[Step]:
    coefficients, monotone = spectrum(case.table), case.is_in("monotone")
    squares = coefficients**2
    for pair in map(mask_of, combinations(range(case.n), 2)):
        weight, size = squares[holding(case.n, pair)].sum(), -coefficients.at(pair)
        text = "Σ f̂(S)² over the S that hold i and j ≤ |f̂({i,j})| / 2"
        yield at_most(text, weight, Fraction(size, case.pick(2, tightened=3)), case.show(pair))
        if monotone:
            yield at_most("the same with 1/4, as f is monotone", weight, Fraction(size, 4), case.show(pair))


def _bounded_curvature(form: Form) -> Iterator[smt.Script]:
    def bounded(name: str, most: int) -> smt.Script:
        return refutation(2, name, lambda f: smt.le(absolute(curvature(f, 0, 0, 1)), most), 0, 1)

    yield bounded("submodular", form.pick(2, tightened=1))
    yield bounded("monotone", 1)


def _selection(case: Case) -> Iterator[Step]:
    n, epsilon, coefficients, sizes = case.n, case["epsilon"], spectrum(case.table), set_sizes(case.n)
    inside = Column.of(fourier.from_moebius((coefficients**2).table()))
    errors = inside.at(-1) - inside
    close = np.flatnonzero(errors <= Fraction(epsilon**2, 4))
    best = int(close[sizes[close].argmin()])
    s = case.parameters.get("s") or max(1, best.bit_count())
    reason = f"a function within ε/2 of f needs {best.bit_count()} items"
    case.require(s >= best.bit_count(), "within ε/2 of a function of s items", reason)
    a_squared, b = Fraction(epsilon**2, 16 * s), Fraction(epsilon**2, 4 * s * s)
    least, most = _noticed(coefficients, n, a_squared, b), _noticed(coefficients, n, a_squared / 4, b / 2)
    yield supporting(
        at_most("b² ≤ a², so estimates to ±b/4 give I(a,b) ⊆ I ⊆ I(a/2,b/2)", b**2, a_squared, f"s = {s}")
    )
    yield at_most("|I(a/2,b/2)| ≤ 16s²/ε²", most.bit_count(), Fraction(16 * s * s, epsilon**2), f"s = {s}")
    share = Fraction(1, case.pick(2, tightened=3))
    for junta in best, (1 << n) - 1:
        for kept in least, 0, *(junta & ~(1 << i) for i in members(junta)):
            lost = list(members(junta & ~kept))
            singles = sum(coefficients.at(1 << i) ** 2 for i in lost)
            pairs = -sum(coefficients.at(1 << i | 1 << j) for i in lost for j in members(junta) if j != i)
            text = "‖f_J − f_(I∩J)‖² ≤ Σ over J−I of f̂({i})² + ½ Σ_j |f̂({i,j})|"
            where = f"I = {case.show(kept)}, J = {case.show(junta)}"
            distance = inside.at(junta) - inside.at(junta & kept)
            yield supporting(at_most(text, distance, singles + share * pairs, where))
    yield at_most(
        "‖f − f_I‖² ≤ ε² for I(a,b), and so for any larger I",
        errors.at(least),
        epsilon**2,
        f"I = {case.show(least)}",
    )


_SELECTION = (
    "Put a = ε/(4√s) and b = ε²/(4s²). Every set I from I(a,b) to I(a/2,b/2) has at most 16s²/ε² items, "
    "and ‖f − f_I‖ ≤ ε."
)
ENTRIES = [
    Entry(
        "fv.def-5.1",
        "The influence Inf_i^κ is E|∂_i f/2|^κ, and Inf^κ is the sum over i. Inf_i² is the weight of the "
        "sets that hold i, and Inf² = Σ j·W^j. For monotone f, Inf_i¹ = |f̂({i})|.",
        _influences,
        lambda: samples.each(samples.arbitrary()),
        premises=(),
    ),
    Entry(
        "fv.thm-5.2",
        "Let f be non-constant, 1 < κ < 2, and d ≥ 1 the least with W^{>d} ≤ ε²/2. Put α = "
        "((κ−1)^(d−1)·ε² / (2 Inf^κ))^(κ/(2−κ)), and let I be the items with Inf_i^κ ≥ α. Then |I| ≤ "
        "Inf^κ/α, and all but ε² of the weight is on sets of at most d items of I.",
        _friedgut,
        lambda: [
            given([0, "1/2", "1/100", "51/100"]),
            *samples.each(samples.arbitrary()),
            given(samples.unit_xos()[-1], kappa="3/2"),
        ],
        premises=(),
        parameters={"epsilon": accuracy("1/4"), "kappa": number("4/3", 1, 2)},
        derived="The formula for α.",
    ),
    Entry(
        "fv.lemma-5.3",
        "For XOS f, Inf¹ ≤ E f, with equality if f is additive. With values in [0, 1] and κ ≥ 1, Inf^κ ≤ "
        "2^(1−κ)·Inf¹ ≤ 1. A larger f is first divided by its maximum.",
        _total_influence,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos",),
        parameters={"kappa": number("4/3", 1, 100)},
        proofs=(
            Theorem(
                "mean",
                up_to(5),
                "Inf¹ ≤ E f, which is linear since f is monotone.",
                _influence_questions,
                partial=True,
            ),
        ),
        derived="The constants.",
    ),
    Entry(
        "fv.cor-5.4",
        "For XOS f into [0, 1], take the least d with d(d+1) ≥ 5/(2ε²), θ = ε⁴/(4·9^(d−1)), and the items "
        "I with |f̂({i})| ≥ θ. Let p keep the N coefficients of at most d items of I. Then ‖f − p‖ ≤ ε, "
        "|I| ≤ 1/θ and Σ |p̂(S)| ≤ √N.",
        _xos_junta,
        lambda: samples.each(samples.unit_xos()),
        premises=("xos", "unit"),
        parameters={"epsilon": accuracy("1/5")},
        core_of="An XOS function into [0, 1] is within ε of a polynomial of degree O(1/ε) in 2^O(1/ε) items.",
        derived="The values of d and θ.",
    ),
    Entry(
        "fv.thm-5.7",
        "Estimate the N coefficients up to degree d by their means c_S on m seeded uniform examples, and "
        "let h = Σ c_S·χ_S. Then ‖f − h‖² exceeds the best error of that degree by Σ (c_S − f̂(S))², "
        "whose mean over all samples is at most N/m.",
        _low_degree_fit,
        lambda: samples.each(samples.unit_submodular()),
        premises=("unit",),
        parameters={"d": whole(2, 0, 20), "m": whole(1000, 1, 1_000_000), "seed": whole(0, 0, 2**64)},
        core_of="Polynomials of degree d and norm at most 1 can be learned agnostically, in time "
        "polynomial in n^d and 1/ε.",
        derived="The bound N/m.",
    ),
    Entry(
        "fv.lemma-5.8",
        "For submodular f into [0, 1], let I(a,b) be the items with |f̂({i})| ≥ a, or with |f̂({i,j})| ≥ "
        "b for some j. It has at most 2/min(a,b) items.",
        _few_noticed,
        lambda: samples.each(samples.unit_submodular()),
        premises=UNIT_SUBMODULAR,
        parameters={"a": number("1/8", positive=True), "b": number("1/8", positive=True)},
        proofs=(
            Obligation(
                "influence",
                up_to(3),
                "Inf¹ ≤ 2 E f for non-negative submodular f. Unused items give a smaller n.",
                _influence_of_submodular,
                partial=True,
            ),
        ),
        derived="The constant 2.",
    ),
    Entry(
        "fv.lemma-5.9",
        "For submodular f into [0, 1], the weight of the sets that hold i and j is at most |f̂({i,j})|/2. "
        "If f is monotone, 1/4 replaces the 1/2.",
        _pair_weights,
        lambda: samples.each(samples.unit_submodular()),
        premises=UNIT_SUBMODULAR,
        proofs=(
            Obligation(
                "curvature",
                ALL_N,
                "|∂_ij f(x)|, which involves four values, is at most 2, or 1 if f is monotone. This is "
                "the factor between ‖∂_ij f‖² and ‖∂_ij f‖₁.",
                _bounded_curvature,
                partial=True,
            ),
        ),
        derived="The constants 1/2 and 1/4.",
        least_items=2,
    ),
    Entry(
        "fv.thm-5.10",
        "Let submodular f into [0, 1] be within ε/2 of a function of s items (by default, the least s). "
        + _SELECTION,
        _selection,
        lambda: [*samples.each(samples.unit_submodular()), given(any_item(2), s=5)],
        premises=UNIT_SUBMODULAR,
        parameters={"epsilon": accuracy("1/4"), "s": whole(None, 1, 1_000_000)},
        core_of="Random examples, polynomially many in s, 1/ε and log n, find such a set I with high "
        "probability.",
        derived="The thresholds a and b, and the constant 16.",
    ),
    Entry(
        "fv.cor-5.11",
        "For submodular f into [0, 1], find from the table the least s ≥ 1 for which f is within ε/2 of a "
        "function "
        f"of s items. {_SELECTION}",
        _selection,
        lambda: samples.each(samples.unit_submodular(), epsilon="1/2"),
        premises=UNIT_SUBMODULAR,
        parameters={"epsilon": accuracy("1/4")},
        core_of="s = O(log(1/ε)/ε²) always suffices, so the size of I does not depend on n.",
        derived="The thresholds a and b, and the constant 16.",
    ),
]
