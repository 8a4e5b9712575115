"""The ellipsoid iteration of Goemans, Harvey, Iwata and Mirrokni, in exact arithmetic."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from certify.core.budget import checkpoint
from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, Values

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
