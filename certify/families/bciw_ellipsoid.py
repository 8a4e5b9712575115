"""The ellipsoid iteration of Goemans, Harvey, Iwata and Mirrokni, in exact arithmetic."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_table
from certify.core.numbers import Exact, simplest
from certify.core.sets import members, set_sizes
from certify.core.values import Cells, Table, Values

# From the weights w, a point z ≥ 0 with z(S) ≤ f(S) for all S that maximises Σ z_i²/w_i over w_i > 0.
Farthest = Callable[[list[Exact]], Sequence[Exact]]


def _rounded_down(value: Exact, bits: int) -> Exact:
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - bits)
    return simplest(value // unit * unit)


def ellipsoid_weights(singles: Sequence[Exact], farthest: Farthest) -> tuple[list[Exact], int]:
    """Weights with w(S) ≤ f(S)² ≤ (n+1)·w(S) for an XOS f with these values on items, and the rounds taken.

    The lower bound needs only that each z is feasible. A ``farthest`` that comes within a factor of the
    maximum gives the upper bound with that factor too.

    >>> ellipsoid_weights([1, 1], farthest_clause([[1, 0], [0, 1]]))
    ([Fraction(1, 2), Fraction(1, 2)], 1)
    """
    live = [i for i, value in enumerate(singles) if value > 0]
    n, rounds = len(live), 0
    weights = [simplest(Fraction(value * value, n)) if value > 0 else 0 for value in singles]
    # A round adds about 1/(2n²) or more to Σ log w_i, and this rounding takes back a small part of that.
    bits = 3 * n.bit_length() + 10
    while live:
        checkpoint("growing the ellipsoid")
        rounds += 1
        point = farthest(list(weights))
        reach = sum(Fraction(point[i] * point[i]) / weights[i] for i in live)
        if reach <= n + 1:
            break
        share = _rounded_down(Fraction(reach - n) / (n * (reach - 1)), bits)
        for i in live:
            weights[i] = _rounded_down((1 - share) * weights[i] + share * point[i] * point[i], bits)
    return weights, rounds


def _inverses(weights: Sequence[Exact]) -> Cells:
    """Integers in proportion to 1/w_i, and 0 where w_i is."""
    return Values.from_exact([1 / Fraction(w) if w else 0 for w in weights]).cells.astype(object)


def farthest_clause(clauses: Sequence[Sequence[Exact]]) -> Farthest:
    """Step 2 for a maximum of clauses. It is exact for the bound, which only needs each set's best clause."""
    flat = Values.from_exact([weight for clause in clauses for weight in clause])
    squares = flat.cells.astype(object).reshape(len(clauses), len(flat) // max(len(clauses), 1)) ** 2
    return lambda weights: clauses[int(squares.dot(_inverses(weights)).argmax())]


def farthest_vertex(table: Table) -> Farthest:
    """Step 2 for the table of a polymatroid: the best order of the items, by dynamic programming."""
    n = table.n
    require_table(n, 160)
    cells, sizes = table.numerators().astype(object), set_sizes(n)
    layers = [np.flatnonzero(sizes == size) for size in range(1, n + 1)]

    def farthest(weights: list[Exact]) -> list[Exact]:
        inverses, best = _inverses(weights), np.zeros(1 << n, object)

        def ending_in(i: int, sets: Cells | int) -> Cells:
            total: Cells = best[sets ^ 1 << i] + (cells[sets] - cells[sets ^ 1 << i]) ** 2 * inverses[i]
            return total

        for layer in layers:
            for i in range(n):
                checkpoint("growing the ellipsoid")
                sets = layer[layer >> i & 1 == 1]
                best[sets] = np.maximum(best[sets], ending_in(i, sets))
        point: list[Exact] = [0] * n
        left = (1 << n) - 1
        while left:
            last = next(i for i in members(left) if ending_in(i, left) == best[left])
            point[last] = table.at(left) - table.at(left ^ 1 << last)
            left ^= 1 << last
        return point

    return farthest
