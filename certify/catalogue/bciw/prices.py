"""Learning from prices: the grids of prices that pin a whole value down to a factor."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby

import numpy as np

from certify.catalogue import (
    Calculation,
    Case,
    Column,
    Entry,
    Form,
    Printed,
    Step,
    accuracy,
    at_most,
    below,
    choice,
    given,
    number,
    supporting,
    whole,
)
from certify.catalogue.bciw._common import NOT_XOS, linear_range, three_clauses
from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.numbers import Exact, show_number

_MOST_PRICES = 3000
_SWEPT = 128
_HIGHEST = whole(100, 1, 1 << 20)


def _theorem_7(case: Case) -> Iterator[Step]:
    eta, values = case["eta"], sorted(set(case.values.tolist()) - {0})
    gamma = 1 + Fraction(eta, case.pick(3, tightened=2))
    grid: list[Exact] = [1]
    while grid[-1] <= max(values[-1:], default=0):
        checkpoint("listing the prices")
        grid.append(grid[-1] * gamma)
        if len(grid) > _MOST_PRICES:
            raise TooLarge(f"the grid has more than {_MOST_PRICES:,} prices; raise eta")
    thresholds = list(map(math.ceil, grid))
    for refused, group in groupby(values, partial(bisect_right, thresholds)):
        between = list(group)
        yield supporting(at_most("a grid price q is bought: q ≤ f(S)", grid[refused - 1], between[0]))
        yield below("the next is refused: f(S) < γ·q", between[-1], grid[refused])
    low, high, weights = linear_range(case, case["p"])
    beta = case["beta"] or high
    case.require(high <= beta, "w ≤ f^p ≤ β·w for some w", f"the least such β is {show_number(high)}")
    yield supporting(
        at_most("v = β·w allows each sale: 1 ≤ min v(S)/f(S)^p", 1, Fraction(beta) / high, weights)
    )
    yield supporting(at_most("v = β·w allows each refusal: max v(S)/f(S)^p ≤ β", Fraction(beta) / low, beta))
    yield at_most("γ² ≤ 1 + η", gamma**2, 1 + eta)


def _powers(limit: int) -> list[int]:
    return [1 << k for k in range(limit.bit_length())]


def _highest_bought(grid: Sequence[Exact], highest: int) -> Column:
    """For each value 0..highest, the highest price at which it is bought, or 0."""
    prices = [0, *sorted(grid)]
    thresholds = [math.ceil(price) for price in prices]
    return Column.of(prices)[np.searchsorted(thresholds, np.arange(highest + 1), "right") - 1]


def _mixed_steps(form: Form, highest: int) -> Iterator[Step]:
    short = [*_powers(highest - 1), highest]
    grid = form.pick(_powers(2 * highest), tightened=_powers(highest), printed=short)
    values, name = np.arange(1, highest + 1), lambda k: f"the value {k + 1}, H = {highest}"
    yield below("some price is refused: f(S) < the highest price", values, grid[-1], name)
    yield below("f(S) < twice the highest price bought", values, 2 * _highest_bought(grid, highest)[1:], name)


def _doubling_steps(form: Form, highest: int, reading: str = "powers") -> Iterator[Step]:
    halvings = [Fraction(highest, 1 << k) for k in range(highest.bit_length())]
    printed: Sequence[Exact] = halvings if reading == "halvings" else [*_powers(highest // 2), highest]
    grid: Sequence[Exact] = form.pick(_powers(highest), tightened=_powers(highest // 2), printed=printed)
    values, name = np.arange(highest + 1), lambda v: f"the value {v}, H = {highest}"
    bought = _highest_bought(grid, highest)
    yield supporting(at_most("u ≤ f(i)", bought, values, name))
    yield at_most("f(i) ≤ 2u", values, 2 * bought, name)


def _every_highest(form: Form) -> Iterator[Step]:
    for highest in range(1, _SWEPT + 1):
        yield from _doubling_steps(form, highest)


ENTRIES = [
    Entry(
        "bciw.thm-7",
        "Let f have whole values and w ≤ f^p ≤ β·w, and let γ = 1 + η/3. Each positive value lies between a "
        "price γ^k that is bought and the next, which is refused; v = β·w agrees with every answer; and γ² ≤ "
        "1 + η.",
        _theorem_7,
        lambda: [given(three_clauses()), given(NOT_XOS, eta="1/4", p=1, beta=3)],
        premises=("valuation", "whole"),
        parameters={"eta": accuracy(1), "p": whole(2, 1, 16), "beta": number(None, 1)},
        core_of="Such functions are PMAC-learnable from prices alone, to the factor (1+η)·β^(1/p).",
    ),
    Entry(
        "bciw.note-mixed-pricing",
        "Among the prices 2^0, …, 2^(⌊log₂H⌋+1), each whole value from 1 to H buys one and refuses its "
        "double.",
        lambda case: _mixed_steps(case.form, case["H"]),
        lambda: [given(), given(H=1), given(H=64)],
        parameters={"H": _HIGHEST},
        printed=Printed(
            "Among the prices 1, 2, 4, …, H, each whole value from 1 to H buys one and refuses another.",
            lambda: [given(H=8)],
        ),
        core_of="Mixing any pricing rule with random grid prices keeps the guarantee of Theorem 7.",
        derived="The grid's last price, above H.",
    ),
    Entry(
        "bciw.thm-8",
        "Quote 2^0, …, 2^⌊log₂H⌋ for an item with a whole value of at most H, and let u be the highest price "
        "bought, or 0. Then u ≤ f(i) ≤ 2u, so prices lose only a factor 2 on bciw.thm-6-2.",
        lambda case: _doubling_steps(case.form, case["H"], case["reading"]),
        lambda: [given(), given(H=6), given(H=3)],
        parameters={"H": _HIGHEST, "reading": choice("powers", "halvings")},
        proofs=(Calculation("sweep", f"all H ≤ {_SWEPT}", "u ≤ f(i) ≤ 2u for every value.", _every_highest),),
        printed=Printed(
            "The prices 1, 2, 4, …, H/2, H give u ≤ f(i) ≤ 2u. That is so for a power of two; for another H, "
            "reading=powers takes the powers of two up to H/2 and then H, and reading=halvings halves H down "
            "to 1.",
            lambda: [given(H=6), given(H=3, reading="halvings")],
        ),
        derived="The list of prices for an H that is not a power of two.",
    ),
]
