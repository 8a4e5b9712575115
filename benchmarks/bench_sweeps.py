"""Many functions through one command. The matroid row needs CERTIFY_TEST_DATA."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import certify
from benchmarks import inputs
from benchmarks.timing import Row, best_of

_MATROIDS = 190_214


def _sweep(*arguments: str | Path) -> float:
    command = [Path(sys.executable).with_name("certify"), "check", *arguments, "--json"]
    return best_of(
        lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), runs=2, budget=30, warm=False
    )


def _passagemath(path: Path) -> float:
    import sage.all__sagemath_modules  # noqa: F401
    from sage.matroids.constructor import Matroid

    def is_valid(ranks: list[int]) -> None:
        if not Matroid(groundset=range(9), rank_function=lambda s: ranks[sum(1 << i for i in s)]).is_valid():
            raise RuntimeError("passagemath rejected a matroid")

    tables = [f.values() for f in islice(certify.read_all(path), 0, None, _MATROIDS // 10)]
    return best_of(lambda: [*map(is_valid, tables)], runs=2, warm=False) / len(tables)


def rows() -> Iterator[Row]:
    if folder := os.environ.get("CERTIFY_TEST_DATA"):
        path = Path(folder, "matroids", "n09r04.txt.xz")
        each = _sweep(path, "--class", "matroid-rank", "--class", "gross-substitutes") / _MATROIDS
        yield Row("190,214 matroids, n=9, time for each", each, "passagemath", _passagemath(path), 1000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "batch.jsonl")
        tables = (inputs.late_violation(18, seed).tolist() for seed in range(100))
        path.write_text("".join(json.dumps({"order": "bitmask", "values": t}) + "\n" for t in tables))
        two, one = (_sweep(path, "--class", "xos", "--jobs", jobs) for jobs in "21")
        yield Row("100 XOS checks of nearly submodular tables, n=18, `--jobs 2`", two, "`--jobs 1`", one, 1.6)
