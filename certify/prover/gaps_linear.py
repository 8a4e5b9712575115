"""Fitting a polymatroid, or a coverage or additive function, into a band, by exact linear programs."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from certify.core.budget import checkpoint
from certify.core.numbers import Exact, simplest
from certify.core.sets import members
from certify.core.values import Cells, Table, integer_type
from certify.engines import lp
from certify.engines.integers import magnitude, times
from certify.prover.gaps import Band, Fit
from certify.prover.rows import Rows
from certify.verifier.axioms import Axioms, Step
from certify.verifier.conditions import Monotone, Normalised, Submodular
from certify.verifier.inequalities import Inequality
from certify.verifier.scans import halves

_SHARE = -1


def optimum(outcome: lp.Outcome) -> lp.Optimal:
    """The outcome of a program that is known to have an optimum."""
    if not isinstance(outcome, lp.Optimal):
        raise RuntimeError("a feasible, bounded program was found to have no optimum")
    return outcome


def polymatroid_rows(n: int) -> Rows:
    """The polymatroid axioms without redundancy: under submodularity, only the last steps need to rise."""
    rows, full = Rows(Axioms(n, ("polymatroid",))), (1 << n) - 1
    rows.add_places(Normalised(), [()])
    rows.add_places(Monotone(), [(full ^ 1 << i, 1 << i) for i in range(n)])
    rows.add_places(Submodular(), Submodular().places(n))
    return rows


def fit_polymatroid(band: Band) -> Fit:
    """One program, with an unknown for each set."""
    rows, unit = polymatroid_rows(band.n), magnitude(band.upper) or 1
    share = rows.unknown()
    rows.add(Inequality({share: -1}, 1))
    for mask in band.given.nonzero()[0].tolist():
        rows.add(Inequality({mask: -1}, Fraction(int(band.upper[mask]), unit)))
        if band.lower[mask]:
            rows.add(Inequality({mask: 1, share: Fraction(-int(band.lower[mask]), unit)}))
    found = optimum(rows.minimise({share: -1}))
    values = [simplest(found.point.get(s, 0) * Fraction(unit, band.denominator)) for s in range(1 << band.n)]
    return Fit(
        -found.value, rows.steps(found.multipliers) if found.value > -1 else [], Table.from_exact(values)
    )


def _meeting(n: int, amounts: Mapping[int, Exact]) -> Table:
    """For each set, the total of the amounts of the sets that meet it."""
    unit = math.lcm(*(amount.denominator for amount in amounts.values()))
    whole = [int(amount * unit) for amount in amounts.values()]
    within = np.zeros(1 << n, integer_type(2 * sum(map(abs, whole))))
    within[list(amounts)] = whole
    for item in range(n):
        checkpoint("adding up the weights")
        without, including = halves(within, item)
        including += without
    return Table(within[-1] - within[::-1], unit)


def _greatest(excess: Cells, most: int, scale: Cells | None = None) -> list[int]:
    """Where the positive cells are greatest, for their ``scale``. Floats only choose among them."""
    where = (excess > 0).nonzero()[0]
    if len(where) <= most:
        return list(where.tolist())

    def rough(cells: Cells) -> Cells:
        return (cells >> max(magnitude(cells).bit_length() - 500, 0)).astype(np.float64)

    sizes = rough(excess[where]) / (1 if scale is None else rough(scale[where]) + 0.5)
    # Sets that tie are often alike, so a fixed shuffle spreads the choice.
    order = np.random.default_rng(0).permutation(len(where))
    return list(where[order[np.argpartition(-sizes[order], most)[:most]]].tolist())


def _steps(name: str, n: int, dual: dict[int, Exact], prices: Table) -> list[Step]:
    """Axioms that add up to a multiple of Σ dual[S]·g(S) ≥ 0; ``prices`` has each weight's coefficient."""
    if name == "coverage":
        steps = [
            Step("coverage-weight", (t,), multiplier=y) for t, y in enumerate(prices.cells.tolist()) if y
        ]
        total = int(sum(dual.values()) * prices.denominator)
        return steps + [Step("normalised", (), int(total < 0), multiplier=abs(total))] * bool(total)
    steps = [Step("nonnegative", (1 << i,), multiplier=y) for i in range(n) if (y := prices.at(1 << i))]
    for mask, c in dual.items():
        later = list(members(mask))[1:]
        steps += [Step("sum", (mask % (1 << i), 1 << i), int(c > 0), multiplier=max(c, -c)) for i in later]
    return steps


def fit_weights(name: str, band: Band) -> Fit:
    """g(S) is the total weight of the sets that meet S, which for ``additive`` are single items.

    The program starts from the single items. It takes in the bounds that its solution breaks, and the
    weights that its dual solution would buy, until there are none.
    """
    n, unit = band.n, magnitude(band.upper) or 1
    columns = [1 << i for i in range(n)]
    capped = [mask for mask in (*columns, (1 << n) - 1) if mask and band.given[mask]]
    floored = list(capped)
    while True:
        rows = [
            Inequality({t: -1 for t in columns if t & s}, Fraction(int(band.upper[s]), unit)) for s in capped
        ]
        rows += [
            Inequality({t: 1 for t in columns if t & s} | {_SHARE: Fraction(-int(band.lower[s]), unit)})
            for s in floored
        ]
        rows += [Inequality({_SHARE: -1}, 1), *(Inequality({t: 1}) for t in columns)]
        found = optimum(lp.minimise({_SHARE: -1}, rows))
        share, bounded = -found.value, capped + floored
        g = _meeting(n, {t: w * unit for t, w in found.point.items() if t != _SHARE})
        pairs = (
            (y if r < len(capped) else -y, bounded[r])
            for r, y in found.multipliers.items()
            if r < len(bounded)
        )
        dual = Inequality.of(pairs).terms if share < 1 else {}
        prices = _meeting(n, dual)
        batch = max(2 * n, len(found.point) // 2)
        over = _greatest((g.cells - times(band.upper, g.denominator)) * band.given, batch, band.upper)
        short = times(band.lower, g.denominator * share.numerator) - times(g.cells, share.denominator)
        under = _greatest(short, batch, band.lower)
        bought = _greatest(-prices.cells, batch) if name == "coverage" else []
        if not (over or under or bought):
            member = Table(g.cells, g.denominator * band.denominator)
            return Fit(simplest(share), _steps(name, n, dual, prices), member)
        capped, floored, columns = capped + over, floored + under, columns + bought
