"""Completing a partial table inside some classes, or finding a few of its values that forbid it."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from certify.core.budget import share_of_time, time_limit
from certify.core.documents import Document
from certify.core.errors import TooLarge, Undecided
from certify.core.numbers import Exact
from certify.core.values import Table, Values
from certify.prover import extending_solver, gaps, places
from certify.prover.enumerating import strongest
from certify.prover.gaps_linear import optimum, polymatroid_rows
from certify.prover.gaps_xos import least_above
from certify.prover.rows import Rows, is_linear
from certify.verifier.axioms import Axioms, Step
from certify.verifier.claims.extension import Extension
from certify.verifier.inequalities import Inequality
from certify.verifier.scans import halves

MOST_ITEMS = 20
# From this many items on, the conditions among the given sets alone are tried first, if those are few.
_LOCAL_FROM = 8
_MOST_LOCAL = 600
# Shrinking a conflict is a courtesy, so it gets only this long.
_SHRINKING_SECONDS = 10.0


@dataclass(frozen=True)
class Completion:
    """A member with the given values; ``evidence`` is that of its one class, where the search has it."""

    table: Table
    evidence: dict[str, Document]


@dataclass(frozen=True)
class Conflict:
    """No member has the given values of these sets, as ``steps`` show or, without them, a solver says.

    ``irreducible`` says that a member has the values of any fewer of them.
    """

    sets: list[int]
    steps: list[Step] | None
    irreducible: bool = False


def _conflict(asked: Extension, steps: list[Step]) -> Conflict:
    steps, total = gaps.tidied(asked.axioms, steps)
    if (
        0 in total.terms
        and "normalised" in asked.axioms.conditions
        and (c := total.terms[0]) * asked.given.get(0, 0) >= 0
    ):
        # The class itself says what the empty set is worth.
        return _conflict(asked, [*steps, Step("normalised", (), int(c > 0), multiplier=max(c, -c))])
    return Conflict(sorted(total.terms), steps)


def _band(asked: Extension) -> gaps.Band:
    masks, values = list(asked.given), asked.given.values()
    both = Values.from_exact([value + sign * asked.tolerance for sign in (-1, 1) for value in values])
    lower, upper = np.zeros((2, 1 << asked.n), both.cells.dtype)
    given = np.zeros(1 << asked.n, np.bool_)
    lower[masks], upper[masks], given[masks] = both.cells[: len(masks)], both.cells[len(masks) :], True
    return gaps.Band(lower, upper, given, both.denominator)


def _monotone(asked: Extension, normalised: bool) -> Completion | Conflict:
    """The least monotone table that reaches every lower bound does it, if any does."""
    band = _band(asked)
    least, origin = least_above(band)
    if normalised and band.lower[0] > 0:
        return _conflict(asked, [Step("normalised", (), 1)])
    if normalised and least[0] < 0:
        return _conflict(asked, [Step("normalised", ()), Step("monotone", (0, int(origin[0])))])
    if (wrong := band.given & (band.lower > least)).any():
        return _conflict(asked, [Step("monotone", (mask := int(wrong.argmax()), int(origin[mask])))])
    floor = 0 if normalised else min(band.lower.min(), 0)
    cells = np.where(band.given, np.maximum(band.lower, floor), floor).astype(band.lower.dtype)
    for item in range(asked.n):
        without, including = halves(cells, item)
        np.maximum(including, without, out=including)
    return Completion(Table(cells, band.denominator), {})


def _nearest(asked: Extension, rows: Rows) -> dict[int, Exact] | Conflict:
    """The point of the rows that is nearest to the given values, unless it is past the tolerance."""
    distance = rows.unknown()
    rows.add(Inequality({distance: 1}))
    for mask, value in asked.given.items():
        rows.add(Inequality({mask: 1, distance: 1}, -value))
        rows.add(Inequality({mask: -1, distance: 1}, value))
    found = optimum(rows.minimise({distance: 1}))
    return _conflict(asked, rows.steps(found.multipliers)) if found.value > asked.tolerance else found.point


def _solve(asked: Extension) -> Completion | Conflict:
    n, classes = asked.n, strongest(asked.classes, asked.a)
    axioms = Axioms(n, classes, asked.a)
    if classes in (("monotone",), ("valuation",)):
        return _monotone(asked, "valuation" in classes)
    if not axioms.names <= asked.axioms.names:
        # Only the classes as they were named may be used in a proof.
        axioms = asked.axioms
    if len(classes) == 1 and classes[0] != "polymatroid" and n <= gaps.MOST_ITEMS.get(classes[0], -1):
        found = gaps.fit(classes[0], _band(asked), only_whole=True)
        if found.share < 1 or found.member is None:
            return _conflict(asked, found.steps)
        return Completion(found.member, {classes[0]: found.evidence} if found.evidence else {})
    local = n >= _LOCAL_FROM and len(asked.given) <= _MOST_LOCAL
    if local and isinstance(point := _nearest(asked, Rows.within(axioms, {0, *asked.given})), Conflict):
        return point
    if not is_linear(Axioms(n, classes, asked.a)):
        table = extending_solver.solve(asked)
        return Conflict(sorted(asked.given), None) if table is None else Completion(table, {})
    if n > places.MOST_ITEMS:
        raise TooLarge(f"completing a table in these classes goes up to {places.MOST_ITEMS} items, not {n}")
    plain = classes == ("polymatroid",) and "polymatroid" in asked.classes
    if isinstance(point := _nearest(asked, polymatroid_rows(n) if plain else Rows.full(axioms)), Conflict):
        return point
    return Completion(Table.from_exact([point.get(mask, 0) for mask in range(1 << n)]), {})


def _shrunk(asked: Extension, conflict: Conflict) -> Conflict:
    """Drop ever shorter runs of the sets, the largest sets first, for as long as a conflict is left."""
    with suppress(Undecided, TooLarge), time_limit(share_of_time(1 / 2, _SHRINKING_SECONDS)):
        run = len(conflict.sets) if conflict.steps is None else 2
        while run > 1:
            run = (run + 1) // 2
            order = sorted(conflict.sets, key=int.bit_count, reverse=True)
            for start in range(0, len(order), run):
                kept = set(conflict.sets).difference(order[start : start + run])
                if len(kept) < len(conflict.sets) and isinstance(
                    smaller := _solve(_only(asked, kept)), Conflict
                ):
                    conflict = smaller
        conflict = replace(conflict, irreducible=True)
        if conflict.steps is None:
            # A proof from the linear axioms, where there is one, needs no trust in the solver.
            linear = _nearest(_only(asked, set(conflict.sets)), Rows.full(asked.axioms))
            conflict = replace(linear, irreducible=True) if isinstance(linear, Conflict) else conflict
    return conflict


def _only(asked: Extension, sets: set[int]) -> Extension:
    return replace(asked, given={mask: asked.given[mask] for mask in sorted(sets)})


def complete(asked: Extension) -> Completion | Conflict:
    """A member with exactly the given values, else one within the tolerance, else a conflict."""
    if asked.n > MOST_ITEMS:
        raise TooLarge(f"a partial table can have at most {MOST_ITEMS} items, not {asked.n}")
    found = _solve(replace(asked, tolerance=0))
    if isinstance(found, Conflict) and asked.tolerance:
        found = _solve(asked)
    return _shrunk(asked, found) if isinstance(found, Conflict) else found
