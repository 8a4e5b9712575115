"""Scanning a table for one condition, with the verifier's scan or a tuned one, whichever is sooner done."""

from functools import partial
from math import comb
from typing import NamedTuple

from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, mask_of
from certify.core.values import Table
from certify.engines.executors import current_executor
from certify.engines.loading import use_engines
from certify.verifier.conditions import Condition, Place, SelfBounding
from certify.verifier.inequalities import broken
from certify.verifier.scans import worst_place
from certify.verifier.shards import Shard, shards_for, worst_of

_FEW_ITEMS = 12


class Scan(NamedTuple):
    """The worst place, if any is violated, and whether the verifier itself made the scan."""

    place: Place | None
    verified: bool


def plain_seconds(table: Table, calls: float, cells: float) -> float:
    """Roughly how long NumPy takes for so many calls, on so many cells in all."""
    per_cell = 1e-9 if table.cells.dtype.kind == "i" else 5e-8
    return 4e-6 * calls + per_cell * cells


def _worth_tuning(table: Table, name: str) -> bool:
    n, size = table.n, len(table)
    match name:
        case "monotone":
            calls, cells = n, n * size / 2
        case "submodular" | "supermodular":
            calls, cells = comb(n, 2), comb(n, 2) * size / 4
        case "triple":
            calls, cells = 6 * comb(n, 3), comb(n, 3) * size
        case "self-bounding":
            calls, cells = 3 * n, 2 * n * size
        case "subadditive":
            calls, cells = 3 * n, 3**n
        case _:
            return False
    return use_engines(plain_seconds(table, calls, cells))


def _tuned_self_bounding(table: Table, condition: SelfBounding, tolerance: Exact) -> Scan:
    from certify.engines.scans import worst_self_bounding

    n, a, function = table.n, condition.a, SetFunction(table, Ground.of(table.n))
    # Σ|c| lies between a and 2n + a, depending on the place.
    x = worst_self_bounding(table, (2 * n + a) * tolerance, a)
    if x is None:
        return Scan(None, False)
    place = (x, mask_of(i for i in range(n) if table.at(x ^ 1 << i) < table.at(x)))
    requirements = condition.requirements(n, place)
    if broken(requirements, function, tolerance) or requirements[0][0].slack(function) >= -a * tolerance:
        return Scan(place, False)
    return Scan(worst_place(table, condition, tolerance), True)


def _scan_coverage(table: Table, condition: Condition, tolerance: Exact) -> Scan:
    # The weight of T needs only the sets that hold all other items, so the table's end settles the low T.
    end = Table(table.cells[-(1 << _FEW_ITEMS) :], table.denominator)
    place = worst_place(end, condition, tolerance)
    if place and broken(condition.requirements(end.n, place), SetFunction(end, Ground.of(end.n)), tolerance):
        return Scan(place, True)
    if place is None and not table.is_float:
        from certify.engines.transforms import moebius

        # The weights, negated: without the last item and then with it, so that half as much is held at once.
        without, including = table.numerators(2)[::-1].reshape(2, -1)
        if moebius(without)[1:].max() <= 0 and moebius(including - without).max() <= 0:
            return Scan(None, False)
    return Scan(worst_place(table, condition, tolerance), True)


def _scan_table(table: Table, condition: Condition, tolerance: Exact, monotone: bool = False) -> Scan:
    if condition.name == "coverage-weight" and table.n > _FEW_ITEMS:
        return _scan_coverage(table, condition, tolerance)
    if not _worth_tuning(table, condition.name):
        return Scan(worst_place(table, condition, tolerance), True)
    if isinstance(condition, SelfBounding):
        return _tuned_self_bounding(table, condition, tolerance)
    if condition.name == "subadditive":
        from certify.engines.subadditive import worst_subadditive

        return Scan(worst_subadditive(table, 3 * tolerance, monotone), False)
    from certify.engines import scans

    weight = 2 if condition.name == "monotone" else 4
    return Scan(getattr(scans, f"worst_{condition.name}")(table, weight * tolerance), False)


def _scan_shard(condition: Condition, tolerance: Exact, shard: Shard) -> Place | None:
    return shard.lift(_scan_table(shard.table(), condition, tolerance).place)


def scan(function: SetFunction, condition: Condition, tolerance: Exact, monotone: bool = False) -> Scan:
    """Find what ``verifier.shards.worst_anywhere`` does. ``monotone`` says that f is known to be."""
    if (shards := shards_for(function, condition)) is None:
        return _scan_table(function.table(), condition, tolerance, monotone)
    places = current_executor().map(partial(_scan_shard, condition, tolerance), shards)
    return Scan(worst_of(function, condition, tolerance, places, len(shards)), False)
