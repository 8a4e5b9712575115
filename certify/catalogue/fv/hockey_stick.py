"""Section 6.1: the hockey stick's derivative, coefficients and tail."""

from collections.abc import Iterator
from fractions import Fraction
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
    Obligation,
    Printed,
    Step,
    at_most,
    belongs,
    equal,
    fact,
    given,
    sqrt,
    supporting,
    whole,
)
from certify.core.numbers import Exact
from certify.engines import smt
from certify.families.fv_examples import hockey_stick

_ALL_K = "all k"
_K = {"k": whole(8, 1, 5000)}
_MOST_TABULATED = 12


def _by_size(k: int) -> fourier.BySize:
    if (values := fourier.by_size(hockey_stick(k))) is None:
        raise TypeError("a hockey stick depends on the size alone")
    return values


def _even_coefficient(k: Any, a: Any, b: Any, binomial: Any) -> tuple[Any, Any]:
    """The numerator and the denominator at size 2b + 2, for numbers and for symbols alike."""
    return (-1) ** (b + 1) * binomial(a, b) * binomial(2 * a, a), 2 * k * 4**a * binomial(2 * a, 2 * b)


def coefficient(k: int, size: int) -> Exact:
    """The coefficient of hs_k at a set of 1 to k of its items, in closed form."""
    if size % 2:
        return Fraction(-1, 2 * k) if size == 1 else 0
    return Fraction(*_even_coefficient(k, (k - 1) // 2, size // 2 - 1, comb))


def _facts(case: Case) -> Iterator[Step]:
    k, values = case["k"], _by_size(case["k"])
    slopes = Column.of(fourier.derivative(values, 0))
    expected = Column.of(np.clip(k - 2 * np.arange(k), 0, case.pick(2, tightened=1))) / k
    yield equal("∂_i hs_k = min(2, max(0, k − 2u))/k", slopes, expected, "u = {}".format)
    yield supporting(at_most("hs_k is monotone", 0, slopes, "u = {}".format))
    yield supporting(
        at_most(
            "hs_k is submodular: its derivative does not rise with u",
            slopes[1:],
            slopes[:-1],
            "u = {}".format,
        )
    )
    yield equal("hs_k runs from 0 to 1", [values.at(0), values.at(k)], [0, 1])
    closed = [coefficient(k, size) for size in range(1, k + 1)]
    found = Column.of(fourier.coefficients(values))[1:]
    yield equal("the coefficients have the closed form", found, closed, lambda place: f"size {place + 1}")
    if k <= _MOST_TABULATED:
        yield belongs("its table is a polymatroid", hockey_stick(k), "polymatroid")


def _scaled_stick(script: smt.Script) -> tuple[str, str, list[str]]:
    """Whole unknowns k and u, and k·hs_k at u, u + 1 and u + 2 items."""
    k, u = (smt.to_real(script.integer(name)) for name in "ku")
    script.require(smt.ge(u, 0), smt.lt(u, k))
    return k, u, [smt.minimum([k, smt.linear({u: 2}, 2 * more)]) for more in range(3)]


def _derivatives(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_LIRA", "The first and second derivatives of k·hs_k, with u other items present.")
    k, u, (low, middle, high) = _scaled_stick(script)
    room = smt.linear({k: 1, u: -2})

    def slope(room: str) -> str:
        return smt.minimum([form.pick(2, tightened=1), smt.maximum([0, room])])

    first, second = smt.subtract(middle, low), smt.linear([(low, 1), (middle, -2), (high, 1)])
    bend = smt.ite(smt.eq(room, 2), -2, smt.ite(smt.any_of([smt.eq(room, 1), smt.eq(room, 3)]), -1, 0))
    mirrored = smt.add([first, slope(smt.subtract(2, room))])
    script.require(
        smt.negate(smt.all_of([smt.eq(first, slope(room)), smt.eq(second, bend), smt.eq(mirrored, 2)]))
    )
    yield script


def _closed_form(form: Form) -> Iterator[Step]:
    import sympy

    z, x, m = sympy.symbols("z x m")
    k, a = sympy.symbols("k a", integer=True, positive=True)
    b = sympy.Symbol("b", integer=True, nonnegative=True)

    def krawtchouk(x: Any, m: Any) -> Any:
        return (1 - z) ** x * (1 + z) ** (m - x)

    def relative(expression: Any) -> Any:
        return sympy.Add(
            *(sympy.powsimp(part / krawtchouk(x, m)) for part in sympy.Add.make_args(expression))
        )

    def closed(b: Any) -> Any:
        top, bottom = _even_coefficient(k, a, b, sympy.binomial)
        return top / bottom

    def vanishes(text: str, expression: Any) -> Step:
        return fact(text, sympy.cancel(expression) == 0)

    g = krawtchouk(x, m)
    neighbours = (m - x) * relative(krawtchouk(x + 1, m)) + x * relative(krawtchouk(x - 1, m))
    recurrence = neighbours - m + 2 * z * relative(g.diff(z))
    yield vanishes("(m−x)·K_a(x+1) + x·K_a(x−1) = (m−2a)·K_a(x), by the generating function", recurrence)
    yield vanishes(
        "for odd k, K_(a−1) + K_a on m−1 items is K_a on m", (1 + z) * relative(krawtchouk(x, m - 1)) - 1
    )
    yield vanishes(
        "the closed form starts at −K_a(0) / (2k·4^a)", closed(0) * 2 * k * 4**a + sympy.binomial(2 * a, a)
    )
    ratio = sympy.combsimp(closed(b + 1) / closed(b))
    text = "it obeys the recurrence at m = 2a and x = 2b + 1"
    yield vanishes(text, (2 * a - 2 * b - 1) * ratio + 2 * b + form.pick(1, tightened=2))


def _majority(case: Case) -> Iterator[Step]:
    k = case["k"]
    case.require(
        k % 2 == 0 or case.form is Form.PRINTED, "k is even", f"k = {k}, where 1/k is a derivative too"
    )
    # The tightened form lets item i vote as well.
    minority = 2 * (np.arange(k) + case.pick(0, tightened=1)) < k
    slopes = fourier.derivative(_by_size(k), 0)
    yield equal(
        "∂_i hs_k = (2/k)·(1 − Maj)", slopes, Column.of(minority) * Fraction(2, k), "{} of the others".format
    )


def _majority_for_all(form: Form) -> Iterator[smt.Script]:
    script = smt.Script("QF_LIRA", "For even k, the derivative of k·hs_k is 2 or 0, by the others' majority.")
    k, u, (low, middle, _) = _scaled_stick(script)
    script.require(smt.eq(k, smt.linear({smt.to_real(script.integer("half")): 2}, form.pick(0, tightened=1))))
    script.require(smt.negate(smt.eq(smt.subtract(middle, low), smt.ite(smt.lt(smt.scale(2, u), k), 2, 0))))
    yield script


def _heavy_tail(k: int, form: Form) -> Iterator[Step]:
    levels, constant = fourier.levels(_by_size(k)), form.pick(90, tightened=22)
    for d in range(1, k // 2 + 1):
        bound = sqrt(Fraction(1, (constant * k) ** 2 * d**3))
        yield at_most("1 / (90k·d^(3/2)) ≤ W^{>d}", bound, levels.tail(d), f"k = {k}, d = {d}")


def _tail(case: Case) -> Iterator[Step]:
    case.require(case["k"] % 2 == 0, "k is even", f"k = {case['k']}")
    return _heavy_tail(case["k"], case.form)


ENTRIES = [
    Entry(
        "fv.hockey-stick",
        "hs_k = min(1, 2w/k), where w counts k items, is monotone and submodular into [0, 1]. With u of "
        "the others present, ∂_i hs_k = min(2, max(0, k−2u))/k. Its coefficient is −1/(2k) at one item, 0 "
        "at larger odd sizes, and (−1)^(b+1)·C(a,b)·C(2a,a) / (2k·4^a·C(2a,2b)) at size 2b+2, where a = "
        "⌊(k−1)/2⌋.",
        _facts,
        lambda: [given(k=k) for k in (8, 1, 2, 3, 7, 101, 300)],
        parameters=_K,
        proofs=(
            Obligation(
                "derivatives",
                _ALL_K,
                "The formula for ∂_i hs_k; that it adds up to 2/k at u and k−1−u, which gives the "
                "coefficient at one item; and that ∂_ij hs_k is −2/k at k−2u = 2, −1/k at k−2u = 1 or 3, "
                "and else 0.",
                _derivatives,
                partial=True,
            ),
            Calculation(
                "coefficients",
                _ALL_K,
                "By that second derivative, the coefficient at size x+2 is −K_a(x) / (2k·4^a), for the "
                "Krawtchouk polynomial on 2a items. Its recurrence makes it 0 at odd x, and the closed "
                "form at even x.",
                _closed_form,
                partial=True,
            ),
        ),
        derived="The formula for the derivative at odd k, and the closed form of the coefficients.",
    ),
    Entry(
        "fv.eq-5",
        "For even k, ∂_i hs_k = (2/k)·(1 − Maj), where Maj is 1 if most of the other k−1 items are "
        "present, and else 0.",
        _majority,
        lambda: [given(k=k) for k in (8, 2, 4, 100)],
        parameters=_K,
        proofs=(
            Obligation(
                "majority", "all even k", "The whole equation, in the integers k and u.", _majority_for_all
            ),
        ),
        printed=Printed(
            "∂_i hs_k is a multiple of 1 − Maj, for a majority with the values 0 and 1. The paper's text "
            "sets no condition on the parity of k; for odd k the derivative takes the three values 2/k, "
            "1/k and 0.",
            lambda: [given(k=3)],
        ),
        derived="The condition that k is even, and that item i has no vote.",
    ),
    Entry(
        "fv.lemma-6.1",
        "For even k and 1 ≤ d ≤ k/2, the hockey stick has W^{>d} ≥ 1 / (90k·d^(3/2)).",
        _tail,
        lambda: [given(k=k) for k in (8, 2, 32, 300)],
        parameters=_K,
        proofs=(
            Calculation(
                "tails",
                "all even k ≤ 100",
                "The bound at every d.",
                lambda form: (step for k in range(2, 101, 2) for step in _heavy_tail(k, form)),
            ),
        ),
        core_of="For k of the order of ε^(−4/5), the hockey stick has deg_ε = Ω(ε^(−4/5)).",
        derived="The constant 90, and the condition that k is even.",
    ),
]
