"""``python -m benchmarks.everywhere [WORD]...`` times each public function at three sizes, with no peer.

It is for finding the slowest path. The inputs are the awkward ones: floats, huge rationals, late violations.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

import certify
from benchmarks import inputs
from benchmarks.inputs import Array
from benchmarks.timing import amount, best_of
from certify import SetFunction, families

Job = Callable[[], object]
# A name, three sizes, and what makes the job for a size. Making it is not timed.
Case = tuple[str, tuple[int, int, int], Callable[[int], Job]]

_FOLDER = tempfile.TemporaryDirectory()
_HAN = "sum(f(N - {i}) for i in N) >= (n - 1) * f(N)"


def _cut(n: int) -> Array:
    weights = np.random.default_rng(0).integers(1, 9, n)
    inside = inputs.additive(weights)
    return inside * (weights.sum() - inside)


def _huge(table: Array) -> list[Fraction]:
    return [
        Fraction(value * 10**30 + size, 7) for size, value in zip(_sizes(table), table.tolist(), strict=True)
    ]


def _sizes(table: Array) -> list[int]:
    return np.bitwise_count(np.arange(len(table))).tolist()


def _coverage(n: int) -> SetFunction:
    rng = np.random.default_rng(0)
    return families.coverage(
        {item: rng.choice(5 * n, 10, replace=False).tolist() for item in range(1, n + 1)}
    )


def _oxs(n: int) -> Array:
    return np.array(families.oxs(np.random.default_rng(0).integers(0, 99, (4, n)).tolist()).values())


_TABLES: dict[str, tuple[tuple[int, int, int], Callable[[int], object]]] = {
    "submodular": ((8, 18, 22), inputs.submodular),
    "submodular floats": ((8, 16, 20), inputs.submodular_floats),
    "huge rationals": ((8, 14, 18), lambda n: _huge(inputs.submodular(n))),
    "a late violation": ((8, 18, 22), inputs.late_violation),
    "a cut, not monotone": ((8, 16, 20), _cut),
    "gross substitutes": ((8, 16, 20), inputs.gross_substitutes),
    "OXS": ((8, 14, 18), _oxs),
    "XOS": ((8, 16, 20), lambda n: inputs.xos(n, 20)),
    "XOS floats": ((8, 14, 18), lambda n: inputs.xos(n, 20) / 7),
    "XOS huge rationals": ((8, 12, 16), lambda n: _huge(inputs.xos(n, 20))),
    "subadditive": ((8, 16, 20), inputs.subadditive),
}


def _on(make: Callable[[int], object], work: Callable[[SetFunction], object]) -> Callable[[int], Job]:
    """A job on a new function each time, since a function remembers its scans."""

    def prepare(n: int) -> Job:
        table = make(n)
        return lambda: work(SetFunction.from_table(table))

    return prepare


def _verifying(make: Callable[[int], Array], name: str) -> Callable[[int], Job]:
    def prepare(n: int) -> Job:
        path = Path(_FOLDER.name, "certificate.json")
        path.write_text(json.dumps(certify.check(SetFunction.from_table(make(n)), name).certificate))
        return lambda: certify.verify(path)

    return prepare


def _saving(suffix: str, read: bool) -> Callable[[int], Job]:
    def prepare(n: int) -> Job:
        f, path = SetFunction.from_table(inputs.submodular(n)), Path(_FOLDER.name, f"f.{suffix}")
        certify.write(f, path)
        return (lambda: certify.read(path)) if read else lambda: certify.write(f, path)

    return prepare


def _tiny_functions(count: int) -> Job:
    tables = np.random.default_rng(0).integers(0, 4, (count, 16)).tolist()
    return lambda: [certify.check(SetFunction.from_table(table), "submodular") for table in tables]


def _extending(n: int) -> Job:
    f = SetFunction.from_table(inputs.submodular(n))
    masks = np.random.default_rng(0).choice(1 << n, 4 * n, replace=False).tolist()
    known = {f.ground.subset(mask): f.at(mask) for mask in masks}
    return lambda: certify.extend(known, "polymatroid", items=n)


def _learning(name: str) -> Callable[[int], Job]:
    return lambda count: lambda: certify.learn(name, families.unit_demand(range(1, 51)), samples=count)


def cases() -> Iterator[Case]:
    for kind, (sizes, make) in _TABLES.items():
        yield f"`classify`, {kind}", sizes, _on(make, certify.classify)
    yield "`check`, this many tables on 4 items", (100, 1000, 10_000), _tiny_functions
    yield (
        "`check`, a callable",
        (8, 14, 18),
        lambda n: lambda: certify.check(SetFunction.from_callable(lambda s: min(len(s), 5), n), "submodular"),
    )
    yield (
        "`check`, a coverage family",
        (100, 1000, 10_000),
        lambda n: lambda: certify.check(_coverage(n), "submodular"),
    )
    yield (
        "`classify`, a formula",
        (8, 100, 1000),
        lambda n: lambda: certify.classify(SetFunction.from_formula("min(size, 3) + max(x1, 2*x2)", n)),
    )
    yield "a coverage family's table", (8, 18, 22), lambda n: lambda: _coverage(n).table()
    yield (
        "a graphic matroid's table",
        (8, 16, 20),
        lambda n: lambda: families.graphic_matroid([(k % 7, k % 7 + 1 + k // 7) for k in range(n)]).table(),
    )
    yield (
        "`check`, a statement on two sets",
        (6, 10, 12),
        _on(inputs.submodular, lambda f: certify.check(f, statement="f(A | B) <= f(A) + f(B)")),
    )
    yield (
        "write a certificate, submodular",
        (8, 18, 22),
        _on(inputs.submodular, lambda f: json.dumps(certify.check(f, "submodular").certificate)),
    )
    yield "`verify`, submodular", (8, 18, 22), _verifying(inputs.submodular, "submodular")
    yield (
        "`verify`, gross substitutes",
        (8, 14, 18),
        _verifying(inputs.gross_substitutes, "gross-substitutes"),
    )
    yield "`verify`, XOS", (8, 16, 20), _verifying(lambda n: inputs.xos(n, 20), "xos")
    yield "`verify`, subadditive", (8, 14, 18), _verifying(inputs.subadditive, "subadditive")
    for suffix in ("json", "csv"):
        yield f"`write`, {suffix}", (8, 16, 20), _saving(suffix, read=False)
        yield f"`read`, {suffix}", (8, 16, 20), _saving(suffix, read=True)
    for kind in ("submodular", "submodular floats", "huge rationals"):
        yield (
            f"`spectrum`, {kind}",
            _TABLES[kind][0],
            _on(_TABLES[kind][1], lambda f: certify.spectrum(f).weights),
        )
    yield (
        "`spectrum`, a function of the size",
        (100, 1000, 3000),
        lambda n: lambda: certify.spectrum(SetFunction.from_formula("min(1, 2*size/n)", n)).weights,
    )
    yield "`prove`, Han", (4, 100, 1000), lambda n: lambda: certify.prove(_HAN, ["polymatroid"], n)
    yield "`gap`, to XOS", (6, 12, 16), _on(inputs.subadditive, lambda f: certify.gap(f, "xos"))
    yield (
        "`gap`, to polymatroids",
        (4, 7, 9),
        _on(inputs.subadditive, lambda f: certify.gap(f, "polymatroid")),
    )
    yield "`extend`, to a polymatroid", (5, 8, 10), _extending
    yield (
        "`enumerate`, counting matroids",
        (4, 6, 7),
        lambda n: lambda: certify.enumerate("matroid-rank", n, n, count=True),
    )
    for name in ("bciw.claim-1", "fv.lemma-3.2"):
        yield (
            f"`lemma {name}`",
            (6, 12, 16),
            _on(lambda n: inputs.xos(n, 20), lambda f, name=name: certify.lemma(name, f)),
        )
    for name in ("xos", "algorithm-2"):
        yield f"`learn {name}`, this many samples on 50 items", (100, 10_000, 100_000), _learning(name)
    yield (
        "`export` to Lean, submodular",
        (8, 12, 16),
        _on(inputs.submodular, lambda f: certify.export(certify.check(f, "submodular"), "lean")),
    )
    yield (
        "`hunt bciw.algorithm-2`, this many examples",
        (10, 100, 1000),
        lambda count: lambda: certify.hunt("bciw.algorithm-2", examples=count),
    )


if __name__ == "__main__":
    certify.load_engines()
    print("| job | n, or the count | small | usual | large |\n|---|---|---|---|---|")
    for name, sizes, prepare in cases():
        if all(word in name for word in sys.argv[1:]):
            times = (
                amount(best_of(prepare(size), runs=4, budget=2, warm=size < sizes[-1]), "s") for size in sizes
            )
            print(f"| {name} | {', '.join(map(str, sizes))} | {' | '.join(times)} |", flush=True)
