"""Functions of the size alone, whose coefficients are sums of Krawtchouk polynomials."""

from collections.abc import Callable, Iterable
from math import comb
from typing import Concatenate, ParamSpec, Protocol, cast, overload

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.limits import require_memory, require_table
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import set_sizes
from certify.core.terms import RootSource, TermSource
from certify.core.values import Table, Values, cell_bytes

MAX_SYMMETRIC_ITEMS = 10_000
_SIZES_AT_ONCE = 256


def require_symmetric(n: int) -> None:
    """Refuse a function of the size that is past the limit."""
    if n > MAX_SYMMETRIC_ITEMS:
        raise TooLarge(
            f"Fourier analysis of a function of the size goes up to {MAX_SYMMETRIC_ITEMS:,} items, not {n:,}"
        )


class BySize(Values):
    """A symmetric function: value k is that of every set of k items.

    >>> BySize.of([0, 1, "3/2"]).table().tolist()
    [0, 1, 1, Fraction(3, 2)]
    """

    @staticmethod
    def of(values: Iterable[object]) -> "BySize":
        """Take the n+1 values for the sizes 0..n."""
        function = BySize.read(values, lambda size: f"the value for size {size}")
        if len(function) == 0:
            raise InputError("there are no values")
        require_symmetric(function.n)
        return function

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self) - 1

    def table(self) -> Table:
        """The value of every set."""
        require_table(self.n, self.cells.itemsize + 9)
        return Table(self.cells[set_sizes(self.n)], self.denominator, self.rounding)


def by_size(function: SetFunction) -> BySize | None:
    """The values of a formula or family whose text shows that it depends on the size alone; else None."""
    source, n = function.source, function.n
    term = source.power if isinstance(source, RootSource) else source
    if not isinstance(term, TermSource) or term.blocks(1) is None:
        return None
    require_symmetric(n)
    values: list[Exact] = []
    while len(values) <= n:
        checkpoint("evaluating each size", len(values) / (n + 1))
        part = function.batch(np.tri(min(_SIZES_AT_ONCE, n + 1 - len(values)), n, len(values) - 1, np.bool_))
        values += part.tolist()
    return BySize.from_exact(values, part.rounding)


Function = SetFunction | Table | BySize


Rest = ParamSpec("Rest")


class Operator(Protocol[Rest]):
    """An operation that gives a table for a table or a set function, and a ``BySize`` for a ``BySize``."""

    @overload
    def __call__(
        self, function: SetFunction | Table, /, *args: Rest.args, **kwargs: Rest.kwargs
    ) -> Table: ...
    @overload
    def __call__(self, function: BySize, /, *args: Rest.args, **kwargs: Rest.kwargs) -> BySize: ...


def keeps_form(operation: Callable[Concatenate[Function, Rest], Table | BySize]) -> Operator[Rest]:
    """Tell the type checker that an operation is an ``Operator``."""
    return cast(Operator[Rest], operation)


def values_of(function: Function) -> Table | BySize:
    """The values of a function, by set or by size."""
    if not isinstance(function, Function):
        raise InputError(f"expected a SetFunction, a table or a BySize, not a {type(function).__name__}")
    return function.table() if isinstance(function, SetFunction) else function


def compact_values(function: SetFunction) -> Table | BySize:
    """The values by size if the function's text allows that, and else its table."""
    sizes = by_size(function)
    return function.table() if sizes is None else sizes


def is_symmetric(function: Function) -> bool:
    """Whether the value depends on the size alone."""
    values = values_of(function)
    if isinstance(values, BySize) or values.n < 2:
        return True
    # One swap and one rotation generate every permutation.
    cells = values.cells
    return np.array_equal(cells[1::4], cells[2::4]) and np.array_equal(
        cells.reshape(2, -1).T, cells.reshape(-1, 2)
    )


def binomials(n: int) -> list[int]:
    """C(n, k) for k = 0..n."""
    row = [1]
    for k in range(n):
        row.append(row[-1] * (n - k) // (k + 1))
    return row


def krawtchouk(n: int, k: int, j: int) -> int:
    """K_k(j): the sum of χ_S(x) over the sets x of k items out of n, for any S of j items.

    >>> [krawtchouk(4, 2, j) for j in range(5)]
    [6, 0, -2, 0, 6]
    """
    return sum((-1) ** i * comb(j, i) * comb(n - j, k - i) for i in range(k + 1))


def krawtchouk_transform(cells: list[int]) -> list[int]:
    """Σ_k cells[k]·K_k(j) for j = 0..n: the Walsh–Hadamard transform, by size.

    C(n,j) times entry j is the coefficient of z^j in Σ_k cells[k]·C(n,k)·(1−z)^k·(1+z)^(n−k). That sum is
    (1+z)^n·P(2/(1+z) − 1) for a polynomial P, so two Taylor shifts give it.
    """
    from flint import fmpz_poly

    n = len(cells) - 1
    counts = binomials(n)
    require_memory(12 * n * cell_bytes(max(map(abs, cells)) << 3 * n), "the transform by size")
    checkpoint("the transform by size", 0)
    shifted = fmpz_poly([cell * count for cell, count in zip(cells, counts, strict=True)])(fmpz_poly([-1, 1]))
    checkpoint("the transform by size", 0.5)
    expanded = fmpz_poly([shifted[k] << k for k in reversed(range(n + 1))])(fmpz_poly([1, 1]))
    return [int(expanded[j] // counts[j]) for j in range(n + 1)]


def differences(cells: list[int], sign: int) -> list[int]:
    """Σ_k sign^(j−k)·C(j,k)·cells[k] for j = 0..n: the Möbius (−1) or zeta (+1) transform, by size."""
    from flint import fmpz_poly

    # The generating function is Σ cells[k]·z^k / (1 − sign·z)^(k+1), here over the denominator's top power.
    n = len(cells) - 1
    require_memory(12 * n * cell_bytes(max(map(abs, cells)) << 3 * n), "the transform by size")
    checkpoint("the transform by size", 0)
    shifted = fmpz_poly(cells[::-1])(fmpz_poly([-sign, 1]))
    series = [1]
    for k in range(n):
        series.append(series[-1] * sign * (n + 1 + k) // (k + 1))
    checkpoint("the transform by size", 0.5)
    product = fmpz_poly([shifted[n - k] for k in range(n + 1)]) * fmpz_poly(series)
    return [int(product[j]) for j in range(n + 1)]
