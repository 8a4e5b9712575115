"""Section 6.2: noise sensitivity, Talagrand's DNF, and the tail that sensitivity forces."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import comb
from typing import Any

import numpy as np

from certify import fourier
from certify.catalogue import (
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Step,
    at_most,
    equal,
    given,
    number,
    up_to,
    whole,
)
from certify.catalogue.fv import _samples as samples
from certify.catalogue.fv._analysis import on_each
from certify.catalogue.reals import Side, remembered
from certify.core.budget import checkpoint
from certify.core.numbers import Exact
from certify.core.values import Table
from certify.families.fv_embeddings import MOST_TALAGRAND_WIDTH, talagrand_dnf

_WIDEST_TABULATED = 4
_WIDEST_EXACT = 6


def _disagreement(table: Table, alpha: Exact) -> Exact:
    """Pr[h(x) ≠ h(y)] from the definition, flipping one item at a time."""
    h = noisy = Column.of(table)
    for i in range(table.n):
        checkpoint("adding noise", i / table.n)
        noisy = noisy * (1 - alpha) + noisy[np.arange(len(h)) ^ 1 << i] * alpha
    return (h * (1 - noisy) + (1 - h) * noisy).mean()


def _formula(case: Case) -> Iterator[Step]:
    spectral = fourier.levels(case.table).noise_sensitivity(case["alpha"])
    direct = _disagreement(case.table, case["alpha"])
    yield equal("NS_α = 2 Σ (1 − (1−2α)^j)·W^j", direct, Fraction(spectral, case.pick(1, tightened=4)))


def _formula_for_all(form: Form) -> Iterator[Step]:
    for alpha in range(1, 4):
        # Both sides are 0 at α = 0, and a function and its negation have the same two sides.
        yield from on_each(
            _formula, form, ([0, *bits] for bits in product((0, 1), repeat=7)), alpha=Fraction(alpha, 4)
        )


def _sensitivity_sum(t: int, kind: Callable[[int], Any], rarest: int) -> tuple[Any, Fraction]:
    """Half the mean sensitivity, by the sizes of x, y and x ∩ y, in numbers of this kind.

    Sizes with fewer than ``rarest`` ways may be left out. Their total probability comes second.
    """
    n, terms, draws, total = t * t, 1 << t, t ** (2 * t), kind(0)
    left = pairs = (2 * t) ** n
    for size in range(n + 1):
        checkpoint("averaging over the formulas", size / (n + 1))
        false_on_x = kind(draws - size**t) ** terms
        for lost in range(size + 1):
            ways = comb(n, size) * comb(size, lost) * (t - 1) ** (n - lost)
            for gained in range(n - size + 1):
                if ways >= rarest:
                    misses = draws - size**t - (size - lost + gained) ** t + (size - lost) ** t
                    total += ways * (false_on_x - kind(misses) ** terms)
                    left -= ways
                elif gained > t:
                    break
                ways = ways * (n - size - gained) // ((gained + 1) * (t - 1))
    return total / (pairs * kind(draws) ** terms), Fraction(left, pairs)


def enclosed_sensitivity(t: int) -> Side:
    """The mean of NS_{1/t}, for a t at which its exact value has millions of digits."""
    from flint import arb

    def compute(bits: int) -> Any:
        half, skipped = _sensitivity_sum(t, arb, (2 * t) ** (t * t) >> bits // 3)
        return 2 * (half + arb(0, 1) * skipped.numerator / skipped.denominator)

    return remembered(compute)


def mean_sensitivity(t: int) -> Side:
    """The mean of NS_{1/t} over all of Talagrand's DNFs.

    >>> mean_sensitivity(2)
    Fraction(466721, 1048576)
    """
    from flint import fmpq

    if t > _WIDEST_EXACT:
        return enclosed_sensitivity(t)
    half, _ = _sensitivity_sum(t, fmpq, 0)
    return Fraction(2 * int(half.p), int(half.q))


def _talagrand(case: Case) -> Iterator[Step]:
    t = case["t"]
    floor = Fraction(1, case.pick(4, tightened=2))
    yield at_most(
        "1/4 ≤ the mean of NS_{1/t} over all draws, so some draw reaches it", floor, mean_sensitivity(t)
    )
    if t <= _WIDEST_TABULATED:
        table, alpha = talagrand_dnf(t, case["seed"]).table(), Fraction(1, t)
        text = "NS_{1/t} of the seeded draw, from the definition and from its spectrum"
        yield equal(text, _disagreement(table, alpha), fourier.levels(table).noise_sensitivity(alpha))


def _forced_tail(case: Case) -> Iterator[Step]:
    levels, alpha = fourier.levels(case.compact), case["alpha"]
    sensitivity = levels.noise_sensitivity(alpha)
    for d in range(case.n + 1):
        bound = Fraction(sensitivity - alpha * d, case.pick(2, tightened=1))
        yield at_most("(NS_α − αd)/2 ≤ W^{>d}", bound, levels.tail(d), f"d = {d}")


ENTRIES = [
    Entry(
        "fv.def-6.5",
        "The noise sensitivity NS_α of a Boolean h is Pr[h(x) ≠ h(y)], where y flips each item of x with "
        "probability α. For values 0 and 1 it equals 2 Σ (1 − (1−2α)^j)·W^j.",
        _formula,
        lambda: samples.each([samples.XOR, samples.boolean(6), *samples.formulas()]),
        premises=("boolean",),
        parameters={"alpha": number("1/3", most=1)},
        proofs=(
            Calculation(
                "polynomials",
                up_to(3),
                "The identity for every α: both sides are cubics in α that vanish at 0, and they agree at "
                "three more points. Negation and unused items give the functions that are not listed.",
                _formula_for_all,
            ),
        ),
        derived="The factor 2, which is that for values 0 and 1.",
    ),
    Entry(
        "fv.thm-6.6",
        "Talagrand's DNF has 2^t terms on t² items, each of t uniform draws. For this t, the mean of "
        "NS_{1/t} over all outcomes is at least 1/4. One outcome may fall short, so for t ≤ 4 the seeded "
        "one is measured too.",
        _talagrand,
        lambda: [given(t=t) for t in (3, 2, 4, 6)],
        parameters={"t": whole(3, 2, MOST_TALAGRAND_WIDTH), "seed": whole(0, 0, 2**64)},
        core_of="One constant K > 0 serves for every t. The paper cites this from Mossel and O'Donnell.",
        derived="The value 1/4, which is checked only for the t that is given.",
    ),
    Entry(
        "fv.cor-6.7",
        "For a Boolean h, 0 < α ≤ 1/2 and every d, W^{>d} ≥ (NS_α − αd)/2.",
        _forced_tail,
        lambda: [given(samples.XOR, alpha="1/2"), *samples.each(samples.formulas())],
        premises=("boolean",),
        parameters={"alpha": number("1/3", most=Fraction(1, 2), positive=True)},
        core_of="For every t, some monotone DNF with terms of t items has a constant weight above a level "
        "Ω(t).",
        derived="The finite form.",
        by_size=True,
    ),
]
