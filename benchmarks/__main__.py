"""``python -m benchmarks [NAME]...`` prints the rows of each ``bench_NAME.py``, or of all of them."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.timing import HEADER

if __name__ == "__main__":
    every = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    print(HEADER)
    for name in sys.argv[1:] or every:
        for row in import_module(f"benchmarks.bench_{name}").rows():
            print(row, flush=True)
