"""Reading a CSV with one row for each set, beside pandas reading the same file as text."""

import csv
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import Row, best_of
from certify.formats.reading import read


def _layouts(n: int) -> Iterator[tuple[str, list[str], list[list[str]]]]:
    """Each layout's name, its header, and the cells of every set in bitmask order."""
    names = [f"x{i + 1}" for i in range(n)]
    members, bits = [""], [""]
    for name in names:
        members += [f"{text},{name}" for text in members]
        bits = [text + bit for bit in "01" for text in bits]
    yield "a set column", ["set"], [["{" + text[1:] + "}"] for text in members]
    yield "bit strings", ["set"], [[text] for text in bits]
    yield "0/1 columns", names, [list(text) for text in bits]


def rows(n: int = 20) -> Iterator[Row]:
    """One row for each layout and kind of value. The file's rows are shuffled."""
    import pandas

    rng = np.random.default_rng(0)
    kinds = {
        "integers": list(map(str, rng.integers(0, 2**13, 1 << n).tolist())),
        "decimals": [f"{value:.2f}" for value in rng.uniform(0, 1000, 1 << n).tolist()],
        "printed floats": list(map(repr, rng.normal(size=1 << n).tolist())),
    }
    order = rng.permutation(1 << n).tolist()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for layout, header, cells in _layouts(n):
            for kind, values in kinds.items():
                with path.open("w", newline="") as file:
                    writer = csv.writer(file)
                    writer.writerow([*header, "value"])
                    writer.writerows([*cells[mask], values[mask]] for mask in order)
                if float(read(path).at(5)) != float(values[5]):
                    raise RuntimeError(f"{layout} with {kind} was misread")
                ours = best_of(partial(read, path), warm=False)
                peer = best_of(partial(pandas.read_csv, path, dtype=str))
                job = f"read a CSV of 2^{n} rows: {layout}, {kind}"
                yield Row(job, ours, "pandas.read_csv(dtype=str)", peer, 3, within=True)
