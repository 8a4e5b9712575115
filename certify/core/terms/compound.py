"""Terms that evaluate their parts on other sets: minors and max-plus convolution."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact
from certify.core.terms import vectors
from certify.core.terms.base import WHOLE_TABLE, Cube, Live, Run, Sets, Term, count_of, ratio, reach_of
from certify.core.terms.vectors import Vector
from certify.core.values import Cells

OUT, IN = -2, -1
MAX_CONVOLVED_ITEMS = 26


class Minor(Term):
    """``inner`` on a set of its own items: item k is item ``reads[k]`` of ours, or is fixed IN or OUT."""

    def __init__(self, inner: Term, reads: Iterable[int]) -> None:
        self.reads = tuple(reads)
        used = [item for item in self.reads if item not in (IN, OUT)]
        self._inner_items = {item: k for k, item in enumerate(self.reads) if item not in (IN, OUT)}
        if len(used) != len(self._inner_items):
            raise InputError("a minor reads an item twice")
        if inner.reach > len(self.reads):
            raise InputError(f"a minor places {len(self.reads)} items, but its term uses item {inner.reach}")
        super().__init__([inner], size=len(self.reads), bits=inner.bits)
        self.reach = reach_of(used)

    def _inner_row(self, row: bytes) -> bytes:
        return bytes(map((row + b"\0\1").__getitem__, self.reads))

    def at(self, row: bytes) -> Exact:
        return self.parts[0].at(self._inner_row(row))

    def on(self, sets: Sets, live: Live = None) -> Vector:
        if not isinstance(sets, Cube):
            padded = np.hstack([sets, np.tile([False, True], (len(sets), 1))])
            return self.parts[0].on(padded[:, list(self.reads)], live)
        free = tuple(self._inner_items[item] for item in sets.free if item in self._inner_items)
        shape = [2 if item in self._inner_items else 1 for item in reversed(sets.free)]
        if live is not None:
            unread = tuple(axis for axis, length in enumerate(shape) if length == 1)
            live = np.ravel(live.reshape([2] * len(shape)).any(axis=unread))
        values = self.parts[0].on(Cube(free, self._inner_row(sets.base)), live)
        if len(values.cells) == 1:
            return values
        return values._replace(cells=np.broadcast_to(values.cells.reshape(shape), [2] * len(shape)).ravel())

    def groupings(self) -> Iterator[Sequence[Run]]:
        yield [(item, item + 1, 1) for item in self._inner_items]
        for runs in self.parts[0].groupings():
            yield [(i, i + 1, key) for a, b, key in runs for i in self.reads[a:b] if i >= 0]

    def document(self) -> dict[str, Any]:
        reads = [{IN: "in", OUT: "out"}.get(item, item + 1) for item in self.reads]
        return {"op": "minor", "of": [self.parts[0].document()], "reads": reads}


def _convolve(f: Cells, g: Cells) -> Cells:
    """Max-plus convolution of each column of ``f`` with the same column of ``g``."""
    if len(f) == 1:
        return f + g
    half = len(f) // 2
    # The last item is absent, or goes to f, or goes to g.
    lefts, rights = (f[:half], f[half:], f[:half]), (g[:half], g[:half], g[half:])
    if f.shape[1] * 3 ** half.bit_length() > 1 << 20:
        checkpoint("convolving")
        absent, first, second = map(_convolve, lefts, rights)
    else:
        absent, first, second = np.hsplit(_convolve(np.hstack(lefts), np.hstack(rights)), 3)
    return np.vstack([absent, np.maximum(first, second)])


class Convolution(Term):
    """The best way to split the set between two terms: the maximum of f(T) + g(S − T)."""

    def __init__(self, first: Term, second: Term) -> None:
        super().__init__([first, second], bits=max(first.bits, second.bits) + 1, piece=WHOLE_TABLE)

    def _tables(self, cube: Cube) -> tuple[Vector, Vector]:
        cube = cube.opened([item for item, taken in enumerate(cube.base) if taken])
        if len(cube.free) > MAX_CONVOLVED_ITEMS:
            raise TooLarge(
                f"this convolution tries every split of a set, so it is limited to sets of "
                f"{MAX_CONVOLVED_ITEMS} items, and this one has {len(cube.free)}"
            )
        f, g = vectors.aligned(self.parts[0].on(cube), self.parts[1].on(cube))
        f, g = (v._replace(cells=v.filled(count_of(cube))) for v in (f, g))
        return f._replace(cells=f.typed(f.bound + g.bound)), g._replace(cells=g.typed(f.bound + g.bound))

    def at(self, row: bytes) -> Exact:
        f, g = self._tables(Cube((), row))
        return ratio(int((f.cells + g.cells[::-1]).max()), f.denominator)

    def on(self, sets: Sets, live: Live = None) -> Vector:
        if not isinstance(sets, Cube) or (live is not None and not live.all()):
            return self.one_by_one(sets, live)
        f, g = self._tables(sets)
        cells = _convolve(f.cells[:, None], g.cells[:, None]).ravel()[-count_of(sets) :]
        return Vector(cells, f.denominator, f.low + g.low, f.high + g.high)

    def document(self) -> dict[str, Any]:
        return {"op": "convolve", "of": [part.document() for part in self.parts]}
