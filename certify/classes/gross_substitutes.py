"""Gross substitutes: a local violation is turned into prices that break the definition."""

from fractions import Fraction

from certify.classes.survey import Survey
from certify.core.numbers import Exact, json_number, show_number, simplest
from certify.core.sets import Ground, mask_of, members, subsets
from certify.core.verdict import Verdict
from certify.verifier.rules.prices import demand
from certify.verifier.shapes import write_set

NAME = "gross-substitutes"
# Giving away more items than this would make the demand costly to list.
_MOST_FREE_ITEMS = 6


def decide(survey: Survey) -> Verdict:
    """Gross substitutes is submodularity together with the triple condition."""
    inferred = survey.inferred(NAME)
    if inferred is not None and inferred.status == "holds":
        return inferred
    verdict = survey.by_scanning(NAME)
    return _with_prices(survey, verdict) if verdict.status == "fails" else verdict


def named_prices(survey: Survey, place: list[int]) -> tuple[int, dict[int, Exact]]:
    """The base set S, and prices for the violation's items at which S+a+b is demanded; a comes first."""
    base, *items = (
        (place[0] & place[1], place[0] & ~place[1], place[1] & ~place[0]) if len(place) == 2 else place
    )

    def gain(mask: int) -> Fraction:
        return Fraction(survey.function.at(base | mask) - survey.function.at(base))

    def overlap(x: int, y: int) -> Fraction:
        return gain(x) + gain(y) - gain(x | y)

    a, b = items[:2]
    if len(items) == 2:
        return base, {x: gain(x) - overlap(a, b) / 3 for x in items}
    c = items[2]
    profit = (overlap(a, b) + min(overlap(a, c), overlap(b, c))) / 2
    return base, {a: gain(a) - profit, b: gain(b) - profit, c: gain(c) - 2 * profit + overlap(a, b)}


def _show_prices(prices: list[Exact], ground: Ground) -> str:
    groups: dict[Exact, int] = {}
    for i, price in enumerate(prices):
        groups[price] = groups.get(price, 0) | 1 << i
    return ", ".join(f"{ground.show(mask)[1:-1]}: {show_number(price)}" for price, mask in groups.items())


def _with_prices(survey: Survey, local: Verdict) -> Verdict:
    if local.backing is None:
        raise ValueError("a violation has evidence")
    table, ground, violation = survey.table, survey.function.ground, local.backing.evidence
    base, named = named_prices(survey, [mask_of(i - 1 for i in listed) for listed in violation["sets"]])
    a, b, *_ = named
    prohibitive = (Fraction(table.bounds[1]) - Fraction(table.bounds[0])) // table.denominator + 1
    free = base.bit_count() <= _MOST_FREE_ITEMS and all(
        table.at(low | high) >= table.at((low | high) & ~(1 << i))
        for low in subsets(base)
        for high in subsets(sum(named))
        for i in members(low)
    )
    held = 0 if free else -prohibitive
    before = [simplest(named.get(1 << i, held if base >> i & 1 else prohibitive)) for i in range(ground.n)]
    after = [prohibitive if 1 << i == a else price for i, price in enumerate(before)]
    demanded = base | a | b
    instead = int(demand(table, after)[-1])
    prices = {"before": [*map(json_number, before)], "after": [*map(json_number, after)]}
    story = (
        f"at the prices ({_show_prices(before, ground)}) the buyer demands {ground.show(demanded)}; "
        f"when only {ground.show(a)[1:-1]} rises, to {show_number(prohibitive)}, the demand becomes "
        f"{ground.show(instead)}, and no demanded set keeps {ground.show(base | b)}"
    )
    change = {"demanded": ground.listed(demanded), "demanded_after": ground.listed(instead)}
    return survey.conclude(
        NAME,
        "fails",
        {"rule": "prices", "evidence": violation, **prices, "demanded": write_set(demanded)},
        f"{local.explanation}\n{story}",
        details=local.details | {"prices": prices | change},
    )
