"""Deciding a class, from ``from_table(int64 array)`` to the verdict, in a warm process."""

import compileall
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path

import tucoopy
from tucoopy.properties import is_concave

import certify
from benchmarks import baselines, inputs
from benchmarks.inputs import Array
from benchmarks.timing import Row, best_of


def _expect(answer: object, wanted: bool = True) -> None:
    if bool(answer) != wanted:
        raise RuntimeError(f"the benchmark's input is not what it should be: {answer}")


def _check(table: Array, name: str) -> certify.Verdict:
    return certify.check(certify.SetFunction.from_table(table), name)


def ours(table: Array, name: str, outside: str | None = None) -> float:
    if outside is not None:
        _expect(_check(table, outside), False)
    return best_of(lambda: _expect(_check(table, name)), runs=15)


def theirs(baseline: Callable[[Array], object], table: Array) -> float:
    return best_of(lambda: _expect(baseline(table)), runs=3, warm=False)


def _tucoopy(table: Array) -> float:
    game = tucoopy.Game(n_players=len(table).bit_length() - 1, v=dict(enumerate(table.tolist())))
    return theirs(lambda _: is_concave(game, max_players=None), table)


def _process(*command: str | Path) -> float:
    return best_of(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), runs=15)


def _whole_process() -> Iterator[Row]:
    # As after an install, even where Python is told to write no bytecode.
    compileall.compile_dir(Path(certify.__file__).parent, quiet=1)
    start = _process(sys.executable, "-c", "import numpy")
    with tempfile.TemporaryDirectory() as folder:
        for kind, table in (("XOS", inputs.xos(8, 10)), ("GS", inputs.gross_substitutes(8))):
            certify.write(certify.SetFunction.from_table(table), path := Path(folder, "f.json"))
            seconds = _process(Path(sys.executable).with_name("certify"), "check", path)
            yield Row(
                f"`certify check`, every class, {kind} input, n=8", seconds, "import numpy", start, 3, True
            )


def _memory(kind: str, table: Array) -> Row:
    tracemalloc.start()
    _expect(certify.classify(certify.SetFunction.from_table(table), timeout=600)["xos"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(
        f"peak memory, every class, {kind} input, n=26",
        peak / 2**20,
        "input",
        table.nbytes / 2**20,
        1.5,
        True,
        "MiB",
    )


def rows() -> Iterator[Row]:
    certify.load_engines()
    for job, table, target in (
        ("submodular, n=24", inputs.submodular(24), 20),
        ("submodular, n=24, 50-bit values", inputs.submodular(24, bits=50), 10),
        ("submodular, n=24, float64 values", inputs.submodular_floats(24), 3),
    ):
        yield Row(job, ours(table, "submodular"), "NumPy", theirs(baselines.numpy_submodular, table), target)
    table = inputs.submodular(18)
    yield Row("submodular, n=18", ours(table, "submodular"), "tucoopy", _tucoopy(table), 1000)
    table = inputs.gross_substitutes(20)
    peer = theirs(baselines.numpy_gross_substitutes, table)
    yield Row("gross substitutes, n=20", ours(table, "gross-substitutes"), "NumPy", peer, 40)
    table = inputs.xos(24, 3)
    peer = theirs(baselines.numpy_self_bounding, table)
    yield Row("self-bounding, n=24", ours(table, "self-bounding"), "NumPy", peer, 20)
    table = inputs.subadditive(20)
    baselines.loop_subadditive(table[:4])
    peer = theirs(baselines.loop_subadditive, table)
    yield Row("subadditive, not XOS, n=20", ours(table, "subadditive", "xos"), "numba loop", peer, 30)
    table = inputs.xos(12, 50)
    peer = theirs(baselines.lp_xos, table)
    yield Row("XOS, not submodular, n=12", ours(table, "xos", "submodular"), "HiGHS LPs", peer, 300)
    yield Row("XOS, 50 clauses, n=20", ours(inputs.xos(20, 50), "xos"), "HiGHS LPs at n=12", peer, 1)
    yield from _whole_process()
    yield _memory("submodular", inputs.submodular(26))
    yield _memory("GS", inputs.gross_substitutes(26))
    yield _memory("coverage", inputs.coverage(26))
    yield _memory("XOS", inputs.xos(26, 5))
