"""The Fourier and Möbius coefficients of a function, and the function that has given coefficients.

Coefficients come as a table indexed by the set S or, for a ``BySize``, by its size.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from certify.core.values import Cells, Table
from certify.engines import transforms
from certify.fourier.symmetric import (
    BySize,
    Function,
    differences,
    keeps_form,
    krawtchouk_transform,
    values_of,
)


def _apply(
    function: Function,
    by_set: Callable[[Table], Cells],
    by_size: Callable[[list[int]], list[int]],
    shift: int,
) -> Table | BySize:
    whole = values_of(function).integral()
    if isinstance(whole, BySize):
        return BySize(np.array(by_size(whole.cells.tolist()), object), whole.denominator << shift)
    return Table(by_set(whole), whole.denominator << shift)


@keeps_form
def coefficients(function: Function) -> Table | BySize:
    """f̂(S) = E[f·χ_S] for each S.

    >>> [str(c) for c in coefficients(Table.read([0, 1, 1, 1])).tolist()]
    ['3/4', '-1/4', '-1/4', '-1/4']
    """
    return _apply(function, transforms.walsh_hadamard, krawtchouk_transform, values_of(function).n)


@keeps_form
def from_coefficients(given: Function) -> Table | BySize:
    """The function Σ_S given(S)·χ_S."""
    return _apply(given, transforms.walsh_hadamard, krawtchouk_transform, 0)


@keeps_form
def moebius(function: Function) -> Table | BySize:
    """The m for which f(S) = Σ_{T⊆S} m(T)."""
    return _apply(function, transforms.moebius, partial(differences, sign=-1), 0)


@keeps_form
def from_moebius(given: Function) -> Table | BySize:
    """The function S ↦ Σ_{T⊆S} given(T)."""
    return _apply(given, transforms.zeta, partial(differences, sign=1), 0)
