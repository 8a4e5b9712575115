"""Exact Walsh–Hadamard, Möbius and zeta transforms. Small tables use NumPy, and do not load numba.

Each takes a table or an array of integer cells, and returns new integer cells in a type that cannot have
overflowed. For a table they are over the denominator of ``table.integral()``.
"""

from itertools import combinations_with_replacement

import numpy as np

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.values import Cells, Table, cell_bytes, integer_type
from certify.engines.loading import use_engines

HADAMARD, MOEBIUS, ZETA = range(3)

# The kernels' passes cannot be fitted to fewer items.
FEWEST_ITEMS = 13
# Sums of squares take a pass for each pair of limbs; past this many, Python integers are quicker.
MOST_LIMBS = 24


def walsh_hadamard(table: Table | Cells) -> Cells:
    """Σ_x f(x)·(−1)^|x∩S| for each S. Applying it twice multiplies by 2^n.

    >>> walsh_hadamard(np.array([0, 1, 1, 0])).tolist()
    [2, 0, 0, -2]
    """
    return _transform(table, HADAMARD)


def moebius(table: Table | Cells) -> Cells:
    """Σ_{T⊆S} (−1)^|S−T|·f(T) for each S."""
    return _transform(table, MOEBIUS)


def zeta(table: Table | Cells) -> Cells:
    """Σ_{T⊆S} f(T) for each S: the inverse of ``moebius``."""
    return _transform(table, ZETA)


def level_squares(table: Table, within: int | None = None) -> tuple[list[int], int]:
    """Σ f̂(S)² over the sets S with j items in ``within`` (all, by default): numerators, and a denominator."""
    n = table.n
    within = (1 << n) - 1 if within is None else within
    if not (split := _split(table)):
        whole = table.integral()
        # By Parseval's identity this bounds the sum of all squares.
        largest = whole.magnitude**2 << 2 * n
        require_memory(len(table) * (2 * cell_bytes(largest) + 10), "the level weights")
        squares = _with_numpy(whole, HADAMARD).astype(integer_type(largest), copy=False)
        squares *= squares
        levels = np.bitwise_count(np.arange(len(table)) & within)
        sums = [int(squares[levels == j].sum()) for j in range(within.bit_count() + 1)]
        return sums, whole.denominator**2 << 2 * n

    from certify.engines.transforms_kernels import level_products, transform

    parts, denominator = split
    for k, part in enumerate(parts):
        parts[k] = transform(part, _kernel_type(table, len(parts)), HADAMARD)
    sums = [0] * (within.bit_count() + 1)
    for k, m in combinations_with_replacement(range(len(parts)), 2):
        for j, product in enumerate(level_products(parts[k], parts[m], within)):
            sums[j] += product << (k + m) * _limb_bits(n) + (k != m)
    return sums, denominator**2 << 2 * n


def _limb_bits(n: int) -> int:
    return 63 - n


def _kernel_type(table: Table, limbs: int) -> type[np.signedinteger]:
    narrow = limbs == 1 and not table.is_float and table.magnitude << table.n < 1 << 31
    return np.int32 if narrow else np.int64


def _split(table: Table) -> tuple[list[Cells], int] | None:
    """Limbs whose transforms fit int64, lowest first, and the denominator; None if NumPy suits better."""
    n, bits = table.n, _limb_bits(table.n)
    fits = table.cells.dtype.kind == "i" and table.magnitude < 1 << bits
    if n < FEWEST_ITEMS or not use_engines((n << n) * (2e-9 if fits else 4e-8)):
        return None
    if fits:
        return [table.cells], table.denominator

    from certify.engines.digits import Digits

    digits = Digits(table)
    count = digits.bit_length // bits + 1
    if count > MOST_LIMBS:
        return None
    require_memory((count + 1) * 8 << n, "the exact transform")
    return list(digits.limbs(0, bits, count, np.int64)), digits.denominator


def _transform(values: Table | Cells, kind: int) -> Cells:
    # A view, since a table makes its cells read-only.
    table = values if isinstance(values, Table) else Table(values.view())
    if not (split := _split(table)):
        return _with_numpy(table.integral(), kind)

    from certify.engines.transforms_kernels import transform

    parts, bits = split[0], _limb_bits(table.n)
    dtype = _kernel_type(table, len(parts))
    if len(parts) > 1:
        require_memory(len(table) * (48 + cell_bytes(1 << 63 * len(parts))), "the exact transform")
    result = transform(parts.pop(), dtype, kind)
    while parts:
        result = result.astype(object, copy=False)
        result <<= bits
        result += transform(parts.pop(), dtype, kind)
    return result


def _with_numpy(table: Table, kind: int) -> Cells:
    largest = table.magnitude << table.n
    require_memory(2 * len(table) * cell_bytes(largest), "the exact transform")
    cells = table.cells.astype(integer_type(largest))
    for item in range(table.n):
        checkpoint("the transform", item / table.n)
        without, including = cells.reshape(-1, 2, 1 << item).swapaxes(0, 1)
        if kind == HADAMARD:
            without[...], including[...] = without + including, without - including
        elif kind == MOEBIUS:
            including -= without
        else:
            including += without
    return cells
