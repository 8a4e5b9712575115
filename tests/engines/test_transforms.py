import numpy as np
import pytest

from certify.core.values import Table
from certify.engines import transforms, transforms_kernels
from certify.engines.digits import Digits

OPERATIONS = {
    transforms.walsh_hadamard: [[1, 1], [1, -1]],
    transforms.moebius: [[1, 0], [-1, 1]],
    transforms.zeta: [[1, 0], [1, 1]],
}


def by_matrix(cells, matrix):
    """The Kronecker power of a 2×2 matrix, applied to Python integers or to small ones."""
    for _ in range(len(cells).bit_length() - 1):
        cells = np.concatenate([a * cells[::2] + b * cells[1::2] for a, b in matrix])
    return cells


def draw(kind, n):
    rng = np.random.default_rng(n)
    parity = 1 - 2 * (np.bitwise_count(np.arange(1 << n)) & 1).astype(object)
    if kind == "floats":
        return Table.read(rng.normal(size=1 << n) * 10.0 ** rng.integers(-12, 12, 1 << n))
    if kind == "huge":
        return Table.read(list(rng.integers(-(2**62), 2**62, 1 << n).astype(object) ** 3))
    if kind == "small":
        return Table.read(rng.integers(-100, 100, 1 << n))
    power, offset = kind
    return Table.read(list(parity * (2 ** (power - n) + offset)))


@pytest.mark.parametrize("kind", ["small", "floats", "huge", (31, -1), (31, 0), (63, -1), (63, 0)], ids=str)
def test_kernels_are_exact_at_the_edge_of_every_width(kind, monkeypatch):
    monkeypatch.setenv("CERTIFY_ENGINES", "always")
    table = draw(kind, transforms.FEWEST_ITEMS)
    whole = table.integral()
    cells = whole.cells.astype(object)
    for operation, matrix in OPERATIONS.items():
        if operation is transforms.walsh_hadamard or kind in ("small", "huge"):
            assert operation(table).tolist() == by_matrix(cells, matrix).tolist()
    squares = by_matrix(cells, OPERATIONS[transforms.walsh_hadamard]) ** 2
    for within in (len(table) - 1, 0b1010011111, 0b1100000000110, 0):
        levels = np.bitwise_count(np.arange(len(table)) & within)
        sums = [squares[levels == j].sum() for j in range(within.bit_count() + 1)]
        assert transforms.level_squares(table, within) == (sums, (whole.denominator * len(table)) ** 2)


@pytest.mark.parametrize("n", range(13, 19))
@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_every_plan_of_passes(n, dtype, monkeypatch):
    monkeypatch.setattr(transforms_kernels, "BLOCK_BYTES", 1 << 14 + n % 2 * 4)
    monkeypatch.setattr(transforms_kernels, "CHUNK_BYTES", 1 << 13)
    monkeypatch.setattr("certify.engines.threads.WORTH_THREADS_SECONDS", 0)
    cells = np.random.default_rng(n).integers(-100, 100, 1 << n)
    result = transforms_kernels.transform(cells if dtype is np.int64 else cells.astype(np.int8), dtype, 0)
    assert (result == by_matrix(cells, OPERATIONS[transforms.walsh_hadamard])).all()
    assert sum(transforms_kernels.level_products(result, result, len(cells) - 1)) == (cells**2).sum() << n


def test_bare_cells_are_left_as_they_were():
    cells = np.array([0, 1, 1, 127], np.int8)
    assert transforms.zeta(cells).tolist() == [0, 1, 1, 129]
    assert cells.flags.writeable and cells.tolist() == [0, 1, 1, 127]


@pytest.mark.parametrize(
    "values",
    [
        [5e-324, -1.7e308, 0.0, -0.0, 0.1],
        [0.5, -3.0],
        [1e300, 0.0],
        [2**63 - 1, 1 - 2**63, -1],
        [-(2**128), 2**64],
    ],
)
@pytest.mark.parametrize(("padding", "bits", "dtype"), [(0, 39, np.int64), (7, 12, np.int16)])
def test_limbs_add_up_to_the_values(values, padding, bits, dtype):
    table = Table.read(values)
    digits = Digits(table)
    limbs = digits.limbs(padding, bits, -(-(digits.bit_length + padding) // bits), dtype)
    total = sum(limb.astype(object) << k * bits for k, limb in enumerate(limbs))
    assert digits.denominator == table.integral().denominator
    assert total.tolist() == [cell << padding for cell in table.integral().cells.tolist()]
