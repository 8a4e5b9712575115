"""Means and norms over a uniformly random set. A norm that needs a root is given as its power."""

from collections import Counter
from fractions import Fraction

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.values import Table, integer_type
from certify.fourier.symmetric import BySize, Function, binomials, values_of

_PIECE = 1 << 16


def _power_mean(function: Function, power: int, signed: bool) -> Exact:
    whole = values_of(function).integral()
    dtype = integer_type(whole.magnitude**power * _PIECE)
    counts = np.array(binomials(whole.n), object) if isinstance(whole, BySize) else None
    total = 0
    for start in range(0, len(whole), _PIECE):
        checkpoint("averaging", start / len(whole))
        cells = whole.cells[start : start + _PIECE].astype(dtype)
        powers = (cells if signed else abs(cells)) ** power
        total += int((powers if counts is None else powers * counts[start : start + _PIECE]).sum())
    return simplest(Fraction(total, whole.denominator**power << whole.n))


def mean(function: Function) -> Exact:
    """E f."""
    return _power_mean(function, 1, signed=True)


def moment(function: Function, power: int) -> Exact:
    """E|f|^power: the 1-norm for power 1, and the square of the 2-norm for power 2."""
    if not isinstance(power, int | np.integer) or power < 1:
        raise InputError(f"the power must be a whole number from 1 up, not {power}")
    return _power_mean(function, int(power), signed=False)


def sup_norm(function: Function) -> Exact:
    """max |f|."""
    values = values_of(function)
    return simplest(Fraction(values.magnitude) / values.denominator)


def _counted(whole: Table | BySize) -> list[tuple[int, int]]:
    """Each absolute value of a cell with its number of sets, largest value first."""
    sizes = abs(whole.numerators())
    if isinstance(whole, BySize):
        tally: Counter[int] = Counter()
        for size, count in zip(sizes.tolist(), binomials(whole.n), strict=True):
            tally[size] += count
        return sorted(tally.items(), reverse=True)
    require_memory(2 * sizes.nbytes, "counting the values")
    distinct, counts = np.unique(sizes, return_counts=True)
    require_memory(160 * len(distinct), "counting the values")
    return list(zip(distinct[::-1].tolist(), counts[::-1].tolist(), strict=True))


def distribution(function: Function) -> dict[Exact, Exact]:
    """Each value of |f| with its probability, largest value first."""
    whole = values_of(function).integral()
    return {
        simplest(Fraction(size, whole.denominator)): simplest(Fraction(count, 1 << whole.n))
        for size, count in _counted(whole)
    }


def threshold_norm_cubed(function: Function) -> Exact:
    """The cube of sup{α ≥ 0: Pr[|f| ≥ α] ≥ α³}, which is the largest min(v³, Pr[|f| ≥ v]).

    >>> threshold_norm_cubed(Table.read([1, 0, 0, 0])), threshold_norm_cubed(Table.read(["1/2", 0]))
    (Fraction(1, 4), Fraction(1, 8))
    """
    whole = values_of(function).integral()
    unit, sets, reached = whole.denominator**3, 1 << whole.n, 0
    for size, count in _counted(whole):
        # The cubes fall and the probabilities rise, so the largest minimum is where they cross.
        if size**3 * sets <= (reached + count) * unit:
            return simplest(max(Fraction(size**3, unit), Fraction(reached, sets)))
        reached += count
    return 1
