"""Feldman and Vondrák's examples: the hockey stick, Rademacher complexity and the separating function."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product

import numpy as np

from certify.core import terms
from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, whole_parameter
from certify.core.setfunction import Items, SetFunction, require_function
from certify.core.sets import Ground, members
from certify.core.values import Cells, Table, Values
from certify.families.arguments import Weights, listed, weight_rows
from certify.families.registry import family

MOST_SIGNED_SUMS = 10**10
MOST_VECTORS = 1_000_000
_CELLS_AT_ONCE = 1 << 20


@family("hockey-stick")
def hockey_stick(k: int, n: int | None = None) -> SetFunction:
    """min(1, 2w/k), where w counts the first k of the n items (n = k by default).

    >>> [str(value) for value in hockey_stick(3).values()]
    ['0', '2/3', '2/3', '1', '2/3', '1', '1', '1']
    """
    k = whole_parameter(k, "k", 1)
    slope = terms.scale(terms.count(range(k)), Fraction(2, k))
    return SetFunction.from_term(
        terms.minimum(terms.constant(1), slope), k if n is None else whole_parameter(n, "n", k)
    )


@family("separating-example")
def separating_example() -> SetFunction:
    """A monotone, self-bounding function on 3 items that is not subadditive, and so not XOS."""
    return SetFunction.from_table([Fraction(fifths, 5) for fifths in (0, 1, 2, 3, 3, 4, 3, 5)])


def vector_matrix(vectors: Iterable[Weights], items: Items | None = None) -> tuple[Ground, Cells, int]:
    """The items, and the vectors as integer rows over a denominator, with room for 2^n sums of a row."""
    ground, rows = weight_rows(listed(vectors, "vectors"), items, "vector", least=None)
    if not rows:
        raise InputError("there must be at least one vector: a maximum over none is undefined")
    n = ground.n
    if n > 20 or len(rows) * 3**n > MOST_SIGNED_SUMS:
        raise TooLarge(
            f"{len(rows):,} vectors on {n} items need {len(rows):,}·3^{n} signed sums, "
            f"and the limit is {MOST_SIGNED_SUMS:,}"
        )
    values = Values.from_exact([row.get(i, 0) for row in rows for i in range(n)])
    return ground, values.numerators(n + 1 << n).reshape(len(rows), n), values.denominator


def _signed_sums(matrix: Cells, signs: tuple[int, ...]) -> Cells:
    """Each row's sum under every choice of a sign for each column; the first column varies fastest."""
    sums = np.zeros((len(matrix), 1), matrix.dtype)
    for column in matrix.T:
        sums = np.hstack([sums + sign * column[:, None] for sign in signs])
    return sums


@family("rademacher")
def rademacher(vectors: Iterable[Weights], items: Items | None = None) -> SetFunction:
    """Rademacher complexity: the mean, over random signs σ, of the largest Σ σ_i·v_i on the set.

    >>> [str(value) for value in rademacher([[1, 1, 1], [-1, -1, -1]]).values()]
    ['0', '1', '1', '1', '1', '1', '1', '3/2']
    """
    ground, matrix, denominator = vector_matrix(vectors, items)
    n = ground.n
    low = max(k for k in range(n + 1) if k == 0 or len(matrix) * 3**k <= _CELLS_AT_ONCE)
    sums = _signed_sums(matrix[:, :low], (0, 1, -1))
    cells = np.zeros((1 << n - low, 1 << low), matrix.dtype)
    for done, signs in enumerate(product((0, 1, -1), repeat=n - low)):
        checkpoint("averaging over the signs", done / 3 ** (n - low))
        shift = matrix[:, low:] @ np.array(signs, matrix.dtype)
        best = (sums + shift[:, None]).max(axis=0)
        # An absent item counts twice, so that every set has the denominator 2^n.
        for item in range(low):
            thirds = best.reshape(-1, 3, 1 << item)
            best = np.stack([2 * thirds[:, 0], thirds[:, 1] + thirds[:, 2]], axis=1).ravel()
        cells[sum(1 << i for i, sign in enumerate(signs) if sign)] += best << signs.count(0)
    return SetFunction(Table(cells.ravel(), denominator << n), ground)


def rademacher_clause(vectors: Iterable[Weights], mask: int) -> list[Exact]:
    """The XOS clause of ``rademacher(vectors)`` that is tight on the set with this bitmask.

    Item i of the set weighs E[σ_i·v_i], where v is the first best vector for the signs σ on the set.

    >>> [str(weight) for weight in rademacher_clause([[1, 1, 1], [-1, -1, -1]], 0b111)]
    ['1/2', '1/2', '1/2']
    """
    ground, matrix, denominator = vector_matrix(vectors)
    if mask >> ground.n:
        raise InputError(f"{mask} is not the bitmask of a set of {ground.n} items")
    chosen = list(members(mask))
    signs = _signed_sums(np.eye(len(chosen), dtype=matrix.dtype), (1, -1))
    totals = np.zeros(ground.n, matrix.dtype)
    step = max(1, _CELLS_AT_ONCE // len(matrix))
    for start in range(0, 1 << len(chosen), step):
        checkpoint("averaging over the signs")
        part = signs[:, start : start + step]
        best = (matrix[:, chosen] @ part).argmax(axis=0)
        totals[chosen] += (matrix[best][:, chosen] * part.T).sum(axis=0)
    return Values(totals, denominator << len(chosen)).tolist()


def rademacher_vectors(function: SetFunction) -> list[list[Exact]]:
    """Vectors whose Rademacher complexity is this XOS function: its clauses, under every choice of signs.

    >>> rademacher_vectors(SetFunction.from_table([0, 2]))
    [[2], [-2]]
    """
    from certify.engines.xos import exact_clauses

    clauses = exact_clauses(require_function(function).table()) or [[0] * function.n]
    if (count := sum(1 << sum(map(bool, clause)) for clause in clauses)) > MOST_VECTORS:
        raise TooLarge(f"the clauses give {count:,} signed vectors, and the limit is {MOST_VECTORS:,}")
    return [list(v) for clause in clauses for v in product(*([w, -w] if w else [0] for w in clause))]


@family("xos-as-rademacher")
def xos_as_rademacher(function: SetFunction) -> SetFunction:
    """The Rademacher complexity of an XOS function's signed clauses, which is that function again."""
    return rademacher(rademacher_vectors(function), function.ground)
