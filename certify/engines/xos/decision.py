"""Is a table XOS, exactly or within a tolerance? And the best clause of one set."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, islice

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.sets import mask_of, members
from certify.core.values import Cells, Table, cell_bytes, integer_type
from certify.engines.xos import simplex
from certify.engines.xos.passes import TASK
from certify.engines.xos.results import Clauses, Cover
from certify.engines.xos.search import WIDEST_COMPILED, Search, small_sets
from certify.engines.xos.workspace import DETERMINANT, LARGEST_DUAL, PAUSED, WORK, new_basis, plain_job

# A grid has at least this many steps to a tolerance, so that its rounding seldom matters.
_GRID_BITS = 7
# From this size on, the small sets cost next to nothing beside the rest, and are tried first.
_LARGE = 14
_PIECE = 1 << 16


def _envelope(cells: Cells) -> Cells:
    """The least value of a superset of each set: the greatest monotone table below this one."""
    require_memory(cells.nbytes, TASK)
    least = cells.copy()
    for item in range(len(cells).bit_length() - 1):
        checkpoint(TASK)
        halves = least.reshape(-1, 2, 1 << item)
        np.minimum(halves[:, 0], halves[:, 1], out=halves[:, 0])
    return least


def _cheapest_supersets(cover: Cover, cells: Cells, least: Cells) -> Cover:
    weights: dict[int, Exact] = {}
    for mask, weight in cover.weights.items():
        while cells[mask] != least[mask]:
            larger = (mask | 1 << item for item in members(len(cells) - 1 - mask))
            mask = min(larger, key=least.item)
        weights[mask] = simplest(weights.get(mask, 0) + weight)
    return Cover(cover.target, weights)


def _cover_of_nothing(table: Table, tolerance: Exact) -> Cover | None:
    """Any sets cover the empty one, so f(∅) ≤ 0 and no value is negative."""
    if table.at(0) > tolerance:
        return Cover(0, {})
    if Fraction(table.bounds[0]) / table.denominator >= -tolerance:
        return None
    lowest = int(table.cells.argmin())
    return Cover(0, {lowest: (table.at(0) - tolerance) // (table.at(lowest) + tolerance) + 1})


def _top_covers(n: int) -> Iterator[Cover]:
    """The largest sets, each covered by its subsets of one item fewer."""
    for missing in range(min(3, n - 1)):
        for items in combinations(range(n), missing):
            target = (1 << n) - 1 - mask_of(items)
            weight = simplest(Fraction(1, n - missing - 1))
            yield Cover(target, dict.fromkeys(sorted(target ^ 1 << i for i in members(target)), weight))


def _exact_search(table: Table, monotone: bool, tolerance: Exact, sharing: Search | None = None) -> Search:
    whole = table.integral()
    allowance = Fraction(tolerance * whole.denominator)
    factor, magnitude = allowance.denominator, whole.magnitude * allowance.denominator
    cells = whole.cells if factor == 1 else whole.numerators(factor) * factor
    shared = 1
    if magnitude >= WIDEST_COMPILED:
        shared = math.gcd(int(np.gcd.reduce(cells)), allowance.numerator)
        cells = cells // shared if shared > 1 else cells
    unit = simplest(Fraction(shared, whole.denominator * factor))
    upper = cells if monotone else _envelope(cells)
    return Search(cells, upper, magnitude // shared, unit, allowance.numerator // shared, sharing)


def _grid_search(table: Table, least: Cells, tolerance: Exact) -> Search | None:
    """A search on values rounded down to a grid, with an allowance one step short, so that its clauses are
    sound. None if the exact numbers are narrow enough, or if no grid is."""
    allowance = Fraction(tolerance * table.denominator)
    if not table.is_float and table.magnitude * allowance.denominator < WIDEST_COMPILED >> 2:
        return None
    power = allowance.numerator.bit_length() - allowance.denominator.bit_length() - 1 - _GRID_BITS
    step = Fraction(2) ** power
    power += allowance / step >= 2 << _GRID_BITS
    step = Fraction(2) ** power
    steps, magnitude = allowance // step - 1, Fraction(table.magnitude) // step + 1
    if magnitude + steps >= WIDEST_COMPILED - 1:
        return None

    def rounded(cells: Cells) -> Cells:
        require_memory(len(cells) * cell_bytes(magnitude + steps), TASK)
        grid = np.empty(len(cells), integer_type(magnitude + steps))
        for start in range(0, len(cells), _PIECE):
            piece = cells[start : start + _PIECE]
            if table.is_float:
                # A negative number that underflows would be rounded up, to zero.
                piece = np.minimum(np.floor(np.ldexp(piece, -power)), np.where(piece < 0, -1, np.inf))
            else:
                piece = piece if piece.dtype.hasobject else piece.astype(np.int64)
                piece = piece >> power if power >= 0 else piece << -power
            # Only a value within a step of −tolerance is raised, and a clause of zeros fits under that.
            grid[start : start + _PIECE] = np.maximum(piece, -steps)
        return grid

    lower = rounded(table.cells)
    upper = lower if least is table.cells else rounded(least)
    return Search(lower, upper, magnitude, simplest(step / table.denominator), steps)


def _conclude(search: Search, confirm: Callable[[Cover, bool], Cover | None]) -> Clauses | Cover:
    """Run a search to the first cover that is confirmed. A cover of a small set is the easiest to read."""

    def first(covers: Iterator[Cover], keep: bool) -> Cover | None:
        return next(filter(None, (confirm(cover, keep) for cover in covers)), None)

    def small() -> Cover | None:
        return first(search.solve(small_sets(search.n), keep=False), False)

    if search.n >= _LARGE:
        return small() or first(search.solve_all(), True) or search.clauses
    if cover := first(search.solve_all(), True):
        return (cover.target.bit_count() > 3 and small()) or cover
    return search.clauses


def decide(table: Table, tolerance: Exact = 0, *, monotone: bool = False) -> Clauses | Cover:
    """Find clauses whose maximum is within ``tolerance`` of the table, or a cover which shows that none are.

    The cover is cheaper than its target by more than tolerance * (1 + its weights). Any table will do;
    ``monotone`` promises that it is exactly monotone, which saves a copy of it.

    >>> decide(Table.read([0, 2, 2, 2, 2, 2, 2, 4]))
    Cover(target=7, weights={3: Fraction(1, 2), 5: Fraction(1, 2), 6: Fraction(1, 2)})
    >>> decide(Table.read([0, 1, 2, 3])).tolist()
    [[1, 2]]
    """
    if cover := _cover_of_nothing(table, tolerance):
        return cover
    if table.is_float and not tolerance and table.n >= _LARGE:
        # Rounding nearly always breaks one of these, which spares turning the floats into integers.
        for cover in islice(_top_covers(table.n), 64):
            if cover.refutes(table.at):
                return cover
    least = table.cells if monotone else _envelope(table.cells)
    grid = _grid_search(table, least, tolerance) if tolerance else None
    search = grid or _exact_search(table, monotone, tolerance)
    exact = cache(lambda: _exact_search(table, monotone, tolerance, sharing=search))

    def confirm(cover: Cover, keep: bool) -> Cover | None:
        cover = _cheapest_supersets(cover, table.cells, least)
        if grid is None or cover.refutes(table.at, tolerance):
            return cover
        # The cover is within a step of the tolerance, so only the exact numbers can settle this set.
        again = next(exact().solve(np.array([cover.target], np.int64), keep), None)
        return again and _cheapest_supersets(again, table.cells, least)

    return _conclude(search, confirm)


def exact_clauses(table: Table) -> list[list[Exact]]:
    """Clauses whose maximum is exactly the table, each a list of weights ≥ 0. The table must be XOS."""
    found = decide(table)
    if isinstance(found, Cover):
        raise InputError("the function is not XOS, so it has no clauses")
    return found.tolist()


def best_clause(table: Table, target: int) -> tuple[Exact, list[Exact], Cover]:
    """The greatest w(target) over additive 0 ≤ w ≤ f, such a w, and a cover of the set at that same cost.

    The table must be monotone and not negative. The values form the greatest XOS function below it.

    >>> best_clause(Table.read([0, 2, 2, 2, 2, 2, 2, 4]), 0b111)[:2]
    (3, [1, 1, 1])
    """
    whole, n, size = table.integral(), table.n, target.bit_count()
    if not 0 <= target < len(table) or table.at(0) < 0:
        raise InputError("the best clause needs a subset of the items, and no negative value")
    if not target:
        return 0, [0] * n, Cover(0, {})
    job = plain_job(whole.cells, whole.cells, np.broadcast_to(np.int8(0), len(table)), whole.magnitude)
    basis = new_basis(n, object)
    simplex.choose(basis, target)
    simplex.start_chain(job, basis)
    # By Hadamard's bound on the determinants, this leaves the random objective only the ties to break.
    basis.inverse[size, 0] = LARGEST_DUAL * job.top * size ** (size + 2) + 1
    while simplex.optimise(job, basis, target, 0) == PAUSED:
        basis.state[WORK] = 0
        checkpoint(TASK)
    determinant = basis.state[DETERMINANT]
    numerators = basis.whole * determinant + basis.part
    weights = [simplest(Fraction(max(x, 0), determinant * whole.denominator)) for x in numerators]
    duals = sorted(zip(basis.sets[:size], basis.inverse[:size, :size].sum(axis=0), strict=True))
    cover = Cover(target, {mask: simplest(Fraction(dual, determinant)) for mask, dual in duals if dual})
    return cover.cost(table.at), weights, cover


def widest_gap(table: Table) -> tuple[Exact, Cover | None, Clauses]:
    """The least factor a with g ≤ f ≤ a·g for an XOS function g; a cover that needs it; and g's clauses.

    The table must be a valuation, and no set of positive value may consist of items of value 0. The cover
    costs f(target) / a, and is None if a is 1.

    >>> widest_gap(Table.read([0, 1, 1, 1, 1, 1, 1, 2]))[0]
    Fraction(4, 3)
    """
    whole = table.integral()
    factor, witness = Fraction(1), None
    search = _exact_search(table, True, 0)
    # Clauses that served a smaller factor serve a greater one too, so each search goes on from the last.
    while cover := next(search.solve_all(), None):
        cost, _, witness = best_clause(table, cover.target)
        if not cost:
            raise InputError("no XOS function is within any factor: a set of worthless items has a value")
        factor = Fraction(table.at(cover.target)) / cost
        above, below = factor.as_integer_ratio()
        cells, unit = whole.numerators(above), Fraction(1, whole.denominator * above)
        search = Search(cells * below, cells * above, whole.magnitude * above, unit, sharing=search)
    return simplest(factor), witness, search.clauses
