import os
import subprocess
import sys

import numpy as np
import pytest

from certify.engines import vector as v
from certify.engines.compiler import inline, kernel


@inline
def put(out, row, value):
    v.store(out, row * v.lanes(out), value)


@kernel
def exercise(cells, out, wide, axis):
    a, b = v.load(cells, 0), v.load(cells, v.lanes(cells))
    total = a
    total += b
    rows = (
        total, 3 - a * b, (a & b) ^ (a | 5), (a >> 2) << 1, v.minimum(a, b), v.maximum(a, 0),
        v.flip(a, axis), v.upper(a, axis), v.lower(a, axis), v.blend(a, b, axis),
        v.select((a < b) | (a == 1), v.splat(a, -7), v.lane_numbers(a)),
        v.add_saturated_unsigned(a, b),
    )  # fmt: skip
    for row in range(len(rows)):
        put(out, row, rows[row])
    v.store(wide, 0, v.load_as(cells, 1, wide))
    return v.reduce_max(a), v.reduce_add(a), v.sign_mask(a), v.lane_bits(a)


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int32, np.int64])
def test_integer_operations_match_numpy(dtype):
    limits, count = np.iinfo(dtype), 64 // np.dtype(dtype).itemsize
    cells = np.random.default_rng(1).integers(limits.min, limits.max, 2 * count, dtype, endpoint=True)
    a, b = cells.reshape(2, count)
    lane = np.arange(count)
    for axis in range(7):
        bit = (1 << axis) % count
        out, wide = np.empty((12, count), dtype), np.empty(8, np.int64)
        high, total, signs, bits = exercise(cells, out, wide, axis)
        expected = [
            a + b, 3 - a * b, (a & b) ^ (a | 5), (a >> 2) << 1, np.minimum(a, b), np.maximum(a, 0),
            a[lane ^ bit], a[lane | bit], a[lane & ~bit], np.where(lane & bit, b, a),
            np.where((a < b) | (a == 1), -7, lane),
            np.where((a + b).view(f"u{a.itemsize}") < a.view(f"u{a.itemsize}"), -1, a + b),
        ]  # fmt: skip
        assert out.tolist() == [row.tolist() for row in expected]
        assert wide.tolist() == cells[1:9].tolist()
        assert (high, total, 1 << bits) == (a.max(), a.sum(dtype=dtype), count)
        assert signs % 2**64 == sum(1 << i for i in range(count) if a[i] < 0)


def test_float_operations_match_numpy():
    @kernel
    def floats(cells, out):
        a, b = v.load(cells, 0), v.load(cells, 8)
        v.store(out, 0, v.maximum(a * 2.0 - b, v.flip(a, 1)))
        return v.reduce_max(a + b), v.sign_mask(a < b)

    cells, out = np.random.default_rng(2).normal(size=16), np.empty(8)
    a, b = cells.reshape(2, 8)
    assert floats(cells, out) == ((a + b).max(), np.packbits(a < b, bitorder="little")[0])
    assert out.tolist() == np.maximum(2 * a - b, a[np.arange(8) ^ 2]).tolist()


def test_scratch_is_aligned():
    for count in range(1, 20):
        scratch = v.aligned_empty(count, np.int16)
        assert (scratch.ctypes.data % 64, len(scratch), scratch.dtype) == (0, count, np.int16)


def run_python(code, folder, **environment):
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **environment}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    return done.stdout.strip() or done.stderr


@pytest.mark.slow
def test_the_cache_notices_an_edited_callee_and_bounds_checks(tmp_path):
    callee = "from certify.engines.compiler import helper\n@helper\ndef offset():\n    return {}\n"
    (tmp_path / "caller.py").write_text(
        "from callee import offset\n"
        "from certify.engines.compiler import kernel\n"
        "from certify.engines.vector import load, reduce_max\n"
        "@kernel\ndef most(cells):\n    return reduce_max(load(cells, offset()))\n"
    )
    # The offset 2 reads past the end of the view, but not past that of the array.
    code = "from caller import *; import numpy; print(most(numpy.arange(10)[:9]), len(most.stats.cache_hits))"
    (tmp_path / "callee.py").write_text(callee.format(1))
    assert [run_python(code, tmp_path, NUMBA_BOUNDSCHECK="0") for _ in range(2)] == ["8 0", "8 1"]
    (tmp_path / "callee.py").write_text(callee.format(2))
    assert run_python(code, tmp_path, NUMBA_BOUNDSCHECK="0") == "9 0"
    assert "IndexError" in run_python(code, tmp_path, NUMBA_BOUNDSCHECK="1")


def test_a_function_with_nowhere_to_cache_still_compiles():
    namespace = {}
    exec(compile("def double(x): return 2 * x", "no such file", "exec"), namespace)  # noqa: S102
    assert kernel(namespace["double"])(4) == 8
