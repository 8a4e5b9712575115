"""Gross substitutes: the triple condition against the definition by prices, and matroid ranks."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

import numpy as np

from certify import families
from certify.catalogue import (
    ALL_N,
    Case,
    Column,
    Entry,
    Form,
    Obligation,
    Printed,
    Step,
    at_most,
    below,
    equal,
    given,
    larger,
    up_to,
)
from certify.classes.gross_substitutes import named_prices
from certify.classes.survey import Survey
from certify.core.numbers import Exact, show_number
from certify.core.sets import members
from certify.engines import smt
from certify.verifier.axioms import Axioms
from certify.verifier.conditions import Submodular, Triple
from certify.verifier.scans import worst_place

Prices = list[Exact]


def _triples(case: Case, margin: int = 0) -> Iterator[Step]:
    text, f, sets = (
        "eq. (5): f(Sab) + f(Sc) ≤ max(f(Sac) + f(Sb), f(Sbc) + f(Sa))",
        case.values,
        np.arange(1 << case.n),
    )
    yield at_most(text, [], [])
    for triple in combinations([1 << i for i in range(case.n)], 3):
        bases = sets[sets & sum(triple) == 0]
        sums = [f[bases | sum(triple) - c] + f[bases | c] for c in triple]
        for k, c in enumerate(triple):
            rest = f"ab = {case.show(sum(triple) - c)}, c = {case.show(c)}"
            rival = larger(sums[k - 1], sums[k - 2]) - margin
            yield at_most(text, sums[k], rival, lambda place: f"S = {case.show(int(bases[place]))}, {rest}")  # noqa: B023


def _after_rise(case: Case, prices: Prices, demanded: int, raised: int) -> tuple[Exact, Exact, str]:
    """With one item priced out: the best utility that keeps the other demanded items, and the best."""
    utility, sets = case.values - Column.over_sets(prices), np.arange(1 << case.n)
    kept, without = demanded & ~raised, sets & raised == 0
    shown = ", ".join(map(show_number, prices))
    words = f"p = ({shown}), {case.show(demanded)} demanded, {case.show(raised)} priced out"
    return utility[without & (sets & kept == kept)].max(), utility[without].max(), words


def _breaking_prices(case: Case) -> tuple[Prices, int, int] | None:
    """From a local violation: prices, the set S+a+b that they should make demanded, and a."""
    place = worst_place(case.table, Submodular(), 0) or worst_place(case.table, Triple(), 0)
    if place is None:
        return None
    base, named = named_prices(Survey(case.f, 0), list(place))
    a, b, *_ = named
    high = case.values.max() - case.values.min() + 1
    return [named.get(1 << i, -high if base >> i & 1 else high) for i in range(case.n)], base | a | b, a


_KEEPS = "the best utility that keeps the other demanded items"


def _equation_5(case: Case) -> Iterator[Step]:
    breaking = _breaking_prices(case)
    if breaking is None or case.form is not Form.DEFAULT:
        yield from _triples(case)
    if breaking is not None:
        prices, demanded, _ = breaking
        utility = case.values - Column.over_sets(prices)
        yield equal(
            "S+a+b is demanded at the prices p", utility.at(demanded), utility.max(), case.show(demanded)
        )
        if case.form is Form.DEFAULT:
            yield below(f"a local condition fails, so {_KEEPS} < the best", *_after_rise(case, *breaking))
        else:
            yield equal(f"{_KEEPS} = the best", *_after_rise(case, *breaking))
        return
    everything, f = (1 << case.n) - 1, case.values
    firsts = [f.at(1 << i) - f.at(0) for i in range(case.n)]
    lasts = [f.at(everything) - f.at(everything ^ 1 << i) for i in range(case.n)]
    for share in (Fraction(k, 4) for k in range(4)):
        prices = [share * first + (1 - share) * last for first, last in zip(firsts, lasts, strict=True)]
        utility = f - Column.over_sets(prices)
        demanded = int(np.flatnonzero(utility.equals(utility.max()))[-1])
        for i in members(demanded):
            yield equal(f"at trial prices, {_KEEPS} = the best", *_after_rise(case, prices, demanded, 1 << i))


def _conditions_suffice(form: Form) -> Iterator[smt.Script]:
    from certify.prover.encoding import Encoding

    n = 3
    remark = "One price rises at a time, and by renaming it is item 1's. Fewer items are items worth nothing."
    encoding = Encoding(n, "The local conditions hold, yet a rise in price drops another item.", remark)
    script = encoding.script
    encoding.inside(Axioms(n, (form.pick("gross-substitutes", tightened="lien-yan"),)))
    prices, rise = [script.real(f"p_{i + 1}") for i in range(n)], script.real("rise")
    costs = [smt.add(prices[i] for i in members(s)) for s in range(1 << n)]
    before = [smt.subtract(encoding.value(s), cost) for s, cost in enumerate(costs)]
    after = [smt.subtract(utility, rise) if s & 1 else utility for s, utility in enumerate(before)]

    def demanded(utilities: list[str], s: int) -> str:
        return smt.all_of(smt.ge(utilities[s], other) for other in utilities)

    dropped = (
        [demanded(before, s), *(smt.negate(demanded(after, t)) for t in range(1 << n) if s & ~1 & ~t == 0)]
        for s in range(1 << n)
    )
    script.require(smt.gt(rise, 0), smt.any_of(map(smt.all_of, dropped)))
    yield script


def _lemma_2(case: Case) -> Iterator[Step]:
    yield from _triples(case, case.pick(0, tightened=1))


def _ranks_for_all_n(form: Form) -> Iterator[smt.Script]:
    script = smt.Script(
        "QF_LIA", "Lemma 2. Eq. (5) speaks of 8 sets: r_X is the rank of S with the items X of a, b, c."
    )
    rank = [script.integer(f"r_{s}") for s in range(8)]

    def total(*sets: int) -> str:
        return smt.add((rank[s] for s in sets), "Int")

    step = smt.integer(form.pick(1, tightened=2))
    for s in range(8):
        for a in (1 << i for i in members(s)):
            script.require(smt.le(rank[s ^ a], rank[s]), smt.le(rank[s], smt.add([rank[s ^ a], step], "Int")))
        for a, b in combinations([1 << i for i in members(s)], 2):
            script.require(smt.le(total(s, s ^ a ^ b), total(s ^ a, s ^ b)))
    script.require(smt.gt(total(3, 4), total(5, 2)), smt.gt(total(3, 4), total(6, 1)))
    yield script


_COMPLEMENTS, _XOS_WITH_TRIPLES = (0, 0, 0, 1), (0, 1, 2, 2, 2, 2, 2, 3)

ENTRIES = [
    Entry(
        "bciw.eq-5",
        "f is gross substitutes, as prices define it, exactly when it is submodular and meets eq. (5). On an "
        "instance, a local violation gives prices that break the definition; without one, it is tried at a "
        "few.",
        _equation_5,
        lambda: [
            *map(given, [_COMPLEMENTS, (0, 1, 1, 2, 2, 2, 2, 2), _XOS_WITH_TRIPLES]),
            given(families.k4()),
        ],
        premises=(),
        proofs=(
            Obligation(
                "prices",
                up_to(3),
                "Submodularity and eq. (5) give the definition at all prices.",
                _conditions_suffice,
                partial=True,
            ),
        ),
        printed=Printed(
            "A function that meets eq. (5), submodular or not, is gross substitutes as prices define it.",
            lambda: [given(_COMPLEMENTS), given(_XOS_WITH_TRIPLES)],
            ("lien-yan",),
        ),
        most_items=16,
    ),
    Entry(
        "bciw.lemma-2",
        "A matroid's rank function meets eq. (5), and so, being submodular, is gross substitutes.",
        _lemma_2,
        lambda: [given(families.k4()), given(families.fano()), given(families.vamos())],
        premises=("matroid-rank",),
        proofs=(
            Obligation(
                "minor", ALL_N, "Every rank function meets eq. (5) at every S, a, b, c.", _ranks_for_all_n
            ),
        ),
        most_items=16,
    ),
]
