"""The exact Walsh–Hadamard transform beside a float64 one, and the spectrum beside the transform."""

from collections.abc import Iterator

import fht_cpu
import numpy as np

import certify
from benchmarks.timing import Row, best_of
from certify.engines.transforms import walsh_hadamard


def _rows(n: int, width: int) -> Iterator[Row]:
    values = np.random.default_rng(0).integers(0, 1 << min(width - 1 - n, 13), 1 << n)
    function = certify.SetFunction.from_table(values)
    table, floats = function.table(), values.astype(np.float64)
    exact = walsh_hadamard(table)
    # These sums stay below 2^53, so the floats are exact too.
    if exact.itemsize * 8 > width or not np.array_equal(exact, fht_cpu.fht(floats)):
        raise RuntimeError("the two transforms disagree")
    del exact
    # The peer works in place, its fastest way; ours also allocates its result.
    peer = best_of(lambda: fht_cpu.fht(floats), runs=15)
    ours = best_of(lambda: walsh_hadamard(table), runs=15)
    yield Row(f"Walsh–Hadamard, n={n}, {width}-bit", ours, "fht-cpu, float64", peer, 2 if width == 32 else 1)
    whole = best_of(lambda: certify.spectrum(function).weights, runs=15)
    yield Row(f"`spectrum`, n={n}, {width}-bit", whole, "our transform", ours, 3, within=True)


def rows(n: int = 24) -> Iterator[Row]:
    certify.load_engines()
    for width in (32, 64):
        yield from _rows(n, width)
