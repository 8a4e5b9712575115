"""Discrete derivatives, influences, and the projection that averages items out."""

from fractions import Fraction

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.sets import members
from certify.core.text import counted
from certify.core.values import Table, cell_bytes
from certify.engines.transforms import level_squares
from certify.fourier.levels import Levels, levels
from certify.fourier.norms import moment, sup_norm
from certify.fourier.symmetric import BySize, Function, binomials, keeps_form, values_of


def _require_item(item: int, n: int) -> None:
    if not isinstance(item, int | np.integer) or not 0 <= item < n:
        raise InputError(f"{item} is not the position, from 0, of one of {counted(n, 'item')}")


def _require_set(mask: int, n: int) -> None:
    if not isinstance(mask, int | np.integer) or int(mask) >> n:
        raise InputError(f"{mask} is not the bitmask of a set of {counted(n, 'item')}")


def _steps(function: Function, item: int) -> Table | BySize:
    """∂_item f as a function of the other items."""
    whole = values_of(function).integral()
    _require_item(item, whole.n)
    require_memory(3 * len(whole) * cell_bytes(2 * whole.magnitude), "the derivative")
    cells = whole.numerators(2)
    if isinstance(whole, BySize):
        return BySize(np.diff(cells), whole.denominator)
    halves = cells.reshape(-1, 2, 1 << item)
    return Table((halves[:, 1] - halves[:, 0]).ravel(), whole.denominator)


@keeps_form
def derivative(function: Function, item: int) -> Table | BySize:
    """∂_item f(x) = f(x with the item) − f(x without it).

    A table keeps its n items and no longer depends on this one. A ``BySize`` is on the n−1 others.

    >>> derivative(Table.read([0, 1, 2, 7]), 0).tolist()
    [1, 1, 5, 5]
    """
    steps = _steps(function, item)
    if isinstance(steps, BySize):
        return steps
    return Table(steps.cells.reshape(-1, 1, 1 << item).repeat(2, axis=1).ravel(), steps.denominator)


def steepest_step(function: Function) -> Exact:
    """The largest change that one item makes: max |∂_i f(x)|."""
    from certify.classes.self_bounding import largest_step

    values = values_of(function)
    if isinstance(values, Table):
        return largest_step(values)
    return sup_norm(_steps(values, 0)) if values.n else 0


@keeps_form
def second_derivative(function: Function, first: int, second: int) -> Table | BySize:
    """∂_first ∂_second f, which is 0 if the two are one item."""
    once = derivative(function, first)
    _require_item(second, function.n)
    if isinstance(once, Table):
        return derivative(once, second)
    return BySize(np.zeros(len(once), np.int8)) if first == second else derivative(once, 0)


def second_derivative_energy(function: Function, within: int | None = None) -> Exact:
    """D(S) = Σ E(∂_ij f)² over the ordered pairs i ≠ j in the set ``within``; all items by default."""
    if within is None:
        return levels(function).energy()
    values = values_of(function)
    _require_set(within, values.n)
    size = within.bit_count()
    if isinstance(values, Table):
        return Levels(*level_squares(values, within)).energy()
    return simplest(size * (size - 1) * moment(second_derivative(values, 0, 1), 2)) if size > 1 else 0


def influence(function: Function, item: int, power: int = 2) -> Exact:
    """E|∂_item f / 2|^power. For power 2 it is the weight of the sets that hold the item."""
    return simplest(Fraction(moment(_steps(function, item), power), 2 ** int(power)))


def influences(function: Function, power: int = 2) -> list[Exact]:
    """The influence of each item."""
    values = values_of(function)
    if isinstance(values, BySize) and values.n:
        return [influence(values, 0, power)] * values.n
    return [influence(values, item, power) for item in range(values.n)]


@keeps_form
def project(function: Function, junta: int, *, compact: bool = False) -> Table | BySize:
    """f_J: the average over the items outside the set ``junta``, and the nearest function of those inside.

    A table keeps its n items, unless ``compact`` asks for the junta's alone. A ``BySize`` is always compact.

    >>> project(Table.read([0, 1, 2, 7]), 0b01).tolist()
    [1, 4, 1, 4]
    """
    whole = values_of(function).integral()
    _require_set(junta, whole.n)
    n, size = whole.n, junta.bit_count()
    denominator = whole.denominator << n - size
    if isinstance(whole, BySize):
        from flint import fmpz_poly

        sums = fmpz_poly(whole.cells.tolist()) * fmpz_poly(binomials(n - size))
        return BySize(np.array([int(sums[k]) for k in range(n - size, n + 1)], object), denominator)
    cells = whole.numerators(1 << n - size)
    outside = list(members((1 << n) - 1 ^ junta))
    for done, item in enumerate(reversed(outside)):
        checkpoint("the projection", done / len(outside))
        halves = cells.reshape(-1, 2, 1 << item)
        cells = (halves[:, 0] + halves[:, 1]).ravel()
    if not compact:
        require_memory(2 * cells.itemsize << n, "the projection")
        for item in outside:
            cells = cells.reshape(-1, 1, 1 << item).repeat(2, axis=1).ravel()
    return Table(cells, denominator)
