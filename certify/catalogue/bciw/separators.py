"""What makes Algorithm 1 work: a linear separator exists, and any separator gives a sandwich."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from certify import families
from certify.catalogue import (
    Case,
    Column,
    Entry,
    Printed,
    Step,
    accuracy,
    any_item,
    at_most,
    below,
    equal,
    exp,
    given,
    lists,
    log,
    number,
    supporting,
    whole,
)
from certify.catalogue.bciw._common import (
    NOT_XOS,
    harmonic,
    linear_range,
    marked,
    masks,
    sample_size,
    three_clauses,
    xos_instances,
)
from certify.catalogue.cases import Form
from certify.core.errors import InputError
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Exact, show_number

SETS = lists(None, whole(None, 1, MAX_ITEMS), depth=2)
PROBABILITY = accuracy("1/10", Fraction(1, 10**18), Fraction(99, 100))
_SLACK = number(1, positive=True)


def _separates(case: Case, reach: tuple[Exact, Exact, str], ratio: Exact, scale: Exact = 1) -> Iterator[Step]:
    """v = (R + s/2)·scale·w meets whichever inequality a coin asks for, on each set worth more than 0."""
    if case.values.max() == 0:
        yield supporting(equal("f(S) = 0, so no set asks for an inequality", case.values, 0, case.show))
        return
    low, high, weights = reach
    lift = Fraction(ratio + Fraction(case["s"], 2)) * scale
    yield at_most("heads: 1 ≤ min v(S)/f(S)^p", 1, lift / high, f"v = {show_number(lift)}·w, {weights}")
    yield below("tails: max v(S)/f(S)^p < R + s", lift / low, ratio + case["s"])


def _solution(case: Case, ratio: Exact) -> Iterator[Step]:
    if len(case["v"]) != case.n:
        raise InputError(f"v must have one weight for each of the {case.n} items")
    v, target, cap = Column.over_sets(case["v"]), case.values ** case["p"], ratio + case["s"]
    heads, tails = v >= target, v < target * cap
    for name, met in (("heads", heads), ("tails", tails)):
        for mask in masks(case, name):
            case.require(met[mask], "v solves the sample's program", f"it fails {name} on {case.show(mask)}")
    if case.form is not Form.PRINTED:
        case.require(min(case["v"]) >= 0, "v ≥ 0", f"v has the weight {show_number(min(case['v']))}")
    hypothesis = v / cap
    yield supporting(at_most("0 ≤ h(S)^p", 0, hypothesis, case.show))
    good, name_of = marked(case, heads & tails)
    yield supporting(at_most("h(S)^p ≤ f(S)^p where v meets both", hypothesis[good], target[good], name_of))
    yield supporting(
        at_most("f(S)^p ≤ (R+s)·h(S)^p where v meets both", target[good], hypothesis[good] * cap, name_of)
    )


def _algorithm_1(case: Case) -> Iterator[Step]:
    ratio, reach = case["R"] or case.n, linear_range(case, case["p"])
    case.require(
        reach[1] <= ratio, "w ≤ f^p ≤ R·w for some w", f"the least such R is {show_number(reach[1])}"
    )
    yield from _separates(case, reach, case.pick(ratio, tightened=ratio - 1))
    if case["v"] is not None:
        yield from _solution(case, ratio)
    elif case["heads"] or case["tails"]:
        raise InputError("heads and tails are the sample that v solves, so give v too")


def _claim_a2(case: Case) -> Iterator[Step]:
    scale = case.pick(Fraction(1), tightened=Fraction(1, 2), printed=Fraction(case.n))
    yield from _separates(case, linear_range(case, 2), case.n, scale)


def _theorem_1_upper(case: Case) -> Iterator[Step]:
    xos = case.is_in("xos")
    ratio = case.n if xos else case.n * harmonic(case.n) ** 2
    yield from _separates(case, linear_range(case, 2), case.pick(ratio, tightened=ratio - 1))


def _claim_a1(case: Case) -> Iterator[Step]:
    zero, sets = case.values.equals(0), np.arange(1 << case.n)
    union = case.pick(int(np.bitwise_or.reduce(sets[zero])), tightened=(1 << case.n) - 1)
    inside, name = marked(case, sets & ~union == 0)
    yield equal("f(S) = 0 inside the union of the zero sets", case.values[inside], 0, name)
    n, epsilon, delta = case.n, case["epsilon"], case["delta"]
    m = sample_size(n, epsilon, delta)
    yield at_most("n·(1−ε)^(m/n) ≤ δ", exp(log(1 - epsilon) * Fraction(m, n)) * n, delta, f"m = {m}")


_TWO_ITEMS = {"R": 2, "heads": [[1, 2]], "tails": [[1]]}

ENTRIES = [
    Entry(
        "bciw.algorithm-1",
        "If w(S) ≤ f(S)^p ≤ R·w(S) for some w ≥ 0, then on each set of positive value v = (R + s/2)·w meets "
        "both f^p ≤ v (heads) and v < (R+s)·f^p (tails). Any v ≥ 0 gives a real h = (v/(R+s))^(1/p), with "
        "h ≤ f ≤ (R+s)^(1/p)·h on each set where v meets both.",
        _algorithm_1,
        lambda: [
            given(any_item(3)),
            given(three_clauses(), v=[20, 10, 12, 9, 25]),
            given([0, 1, 1, 2], v=[2, 2], **_TWO_ITEMS),
        ],
        premises=("valuation",),
        parameters={
            "R": number(None, 1),
            "s": _SLACK,
            "p": whole(2, 1, 16),
            "v": lists(None, number(None, -(10**100))),
            "heads": SETS,
            "tails": SETS,
        },
        printed=Printed(
            "Any v that meets the sample's inequalities, with no condition on its signs, gives a real "
            "h = (v/(R+s))^(1/p).",
            lambda: [given([0, 1, 1, 2], v=[-1, 6], **_TWO_ITEMS)],
        ),
        core_of="From enough samples, Algorithm 1 is within its factor on most of the distribution.",
        derived="The condition v ≥ 0.",
    ),
    Entry(
        "bciw.claim-a1",
        "A subadditive valuation is 0 on every subset of the union of its zero sets. That union grows at "
        "most n times, and m = ⌈n·ln(n/δ)/ε⌉ has n·(1−ε)^(m/n) ≤ δ.",
        _claim_a1,
        lambda: [given(families.xos([[0, 2, 0, 1], [0, 1, 0, 3]])), given(NOT_XOS, epsilon="1/2")],
        premises=("valuation", "subadditive"),
        parameters={"epsilon": PROBABILITY, "delta": PROBABILITY},
        core_of="With probability 1 − δ, the zero sets outside the union of m sampled ones have mass at most "
        "ε.",
    ),
    Entry(
        "bciw.claim-a2",
        "For an XOS function and w with w(S) ≤ f(S)² ≤ n·w(S), v = (n + s/2)·w meets both f² ≤ v and "
        "v < (n+s)·f² on each set of positive value.",
        _claim_a2,
        xos_instances,
        premises=("xos",),
        parameters={"s": _SLACK},
        printed=Printed(
            "With w scaled as in Appendix A, f(S)² ≤ w(S) ≤ n·f(S)², v = (n + s/2)·w meets both f² ≤ v and "
            "v < (n+s)·f² on each set of positive value.",
            lambda: [given([0, 1, 1, 2])],
        ),
        core_of="With probability 1 − 2δ, the sets on which the learned separator errs have mass at most 2ε.",
    ),
    Entry(
        "bciw.thm-1-upper",
        "Algorithm 1's program with p = 2 is feasible for every sample: with R = n for an XOS function, and "
        "with R = n·H_n² for any other subadditive valuation.",
        _theorem_1_upper,
        lambda: [*xos_instances(), given(NOT_XOS)],
        premises=("valuation", "subadditive"),
        parameters={"s": _SLACK},
        core_of="XOS is PMAC-learnable to the factor √(n+s), and subadditive to O(√n·log n).",
        derived="The factor H_n, where the paper has ln n.",
    ),
]
