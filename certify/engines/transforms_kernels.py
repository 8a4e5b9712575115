"""Vector kernels for the transforms, and exact sums of products by level. Callers rule out overflow.

A pass takes three or four items at once, in registers. Passes go depth first, so that all but the last one
or two run in cache. The first one also widens the input and takes the items that lie inside a vector.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import DTypeLike

from certify.core.limits import require_memory
from certify.core.values import Cells
from certify.engines.compiler import inline, kernel
from certify.engines.threads import run_chunks
from certify.engines.transforms import HADAMARD, MOEBIUS
from certify.engines.vector import (
    VECTOR_BYTES,
    aligned_empty,
    blend,
    flip,
    lane_bits,
    lanes,
    load_as,
    primitive,
    store,
)

# One thread finishes a block of at most this size before it moves on; it should fit its share of L3.
BLOCK_BYTES = 1 << 23
# A thread takes this much at a time of a pass over the whole table.
CHUNK_BYTES = 1 << 21
# The last passes take four items each, which saves trips to memory but crowds a cache set.
MOST_WIDE_PASSES = 3

_RUN = 32


@inline
def _pair(a: Any, b: Any, kind: Any) -> Any:
    if kind == HADAMARD:
        return a + b, a - b
    return a, b - a if kind == MOEBIUS else b + a


@inline
def _fetch(source: Any, at: Any, model: Any, first: Any, kind: Any) -> Any:
    vector = load_as(source, at, model)
    if first:
        for axis in range(lane_bits(model)):
            other = flip(vector, axis)
            vector = blend(_pair(vector, other, kind)[0], _pair(other, vector, kind)[1], axis)
    return vector


@inline
def _two(source: Any, at: Any, stride: Any, model: Any, first: Any, kind: Any) -> Any:
    low, high = _fetch(source, at, model, first, kind), _fetch(source, at + stride, model, first, kind)
    return _pair(low, high, kind)


@inline
def _four(source: Any, at: Any, stride: Any, model: Any, first: Any, kind: Any) -> Any:
    a, b = _two(source, at, stride, model, first, kind)
    c, d = _two(source, at + 2 * stride, stride, model, first, kind)
    (a, c), (b, d) = _pair(a, c, kind), _pair(b, d, kind)
    return a, b, c, d


@inline
def _eight(source: Any, at: Any, stride: Any, model: Any, first: Any, kind: Any) -> Any:
    a, b, c, d = _four(source, at, stride, model, first, kind)
    e, f, g, h = _four(source, at + 4 * stride, stride, model, first, kind)
    (a, e), (b, f), (c, g), (d, h) = (
        _pair(a, e, kind),
        _pair(b, f, kind),
        _pair(c, g, kind),
        _pair(d, h, kind),
    )
    return a, b, c, d, e, f, g, h


@inline
def _pass(cells: Any, start: Any, stop: Any, stride: Any, wide: Any, kind: Any) -> None:
    """Transform three items (four, if wide) that begin at ``stride``, in the columns from start to stop."""
    first = np.bool_(False)
    if not wide:
        for at in range(start, stop, lanes(cells)):
            rows = _eight(cells, at, stride, cells, first, kind)
            for row in range(8):
                store(cells, at + row * stride, rows[row])
        return
    for at in range(start, stop, lanes(cells)):
        low = _eight(cells, at, stride, cells, first, kind)
        high = _eight(cells, at + 8 * stride, stride, cells, first, kind)
        # Sixteen rows overfill a cache set, so write first those that were read last.
        for row in range(8):
            store(cells, at + (15 - row) * stride, _pair(low[7 - row], high[7 - row], kind)[1])
        if kind == HADAMARD:
            for row in range(8):
                store(cells, at + (7 - row) * stride, low[7 - row] + high[7 - row])
        else:
            for row in range(8):
                store(cells, at + (7 - row) * stride, low[7 - row])


@cache
def _kernels(kind: int) -> tuple[Callable[..., None], Callable[..., None]]:
    @kernel
    def block(source: Cells, cells: Cells, start: int, edges: Cells) -> None:
        """Transform the lowest ``edges[-1]`` items of one block; pass k takes those from ``edges[k]``."""
        width, which = lanes(cells), np.int64(kind)
        for tile in range(start, start + (1 << edges[-1]), 8 * width):
            rows = _eight(source, tile, width, cells, np.bool_(True), which)
            for row in range(8):
                store(cells, tile + row * width, rows[row])
            end = tile + 8 * width
            for k in range(len(edges) - 1):
                stride, size = 1 << edges[k], 1 << edges[k + 1]
                if end & size - 1:
                    break
                _pass(cells, end - size, end - size + stride, stride, size > 8 * stride, which)

    @kernel
    def columns(cells: Cells, start: int, stop: int, stride: int, wide: bool) -> None:
        _pass(cells, start, stop, stride, wide, np.int64(kind))

    return block, columns


def _edges(n: int, itemsize: int) -> list[int]:
    """The number of items done after each pass. The kernels need at least 13 items."""
    edges = [(8 * VECTOR_BYTES // itemsize).bit_length() - 1]
    left = n - edges[0]
    options = [wide for wide in range(left // 4 + 1) if (left - 4 * wide) % 3 == 0]
    wide = max([options[0], *(count for count in options if count <= MOST_WIDE_PASSES)])
    for items in [3] * ((left - 4 * wide) // 3) + [4] * wide:
        edges.append(edges[-1] + items)
    return edges


def transform(source: Cells, dtype: DTypeLike, kind: int) -> Cells:
    """The transform of machine integers, in int32 or int64, which must hold 2^n times the largest."""
    itemsize = np.dtype(dtype).itemsize
    require_memory(len(source) * itemsize, "the exact transform")
    cells = aligned_empty(len(source), dtype)
    source = source.view()
    source.flags.writeable = False
    block, columns = _kernels(kind)
    edges = _edges(len(source).bit_length() - 1, itemsize)
    inner = np.array([edge for edge in edges if itemsize << edge <= BLOCK_BYTES])
    size = 1 << int(inner[-1])
    run_chunks("the transform", len(cells) // size, lambda k, _: block(source, cells, k * size, inner))

    def strip(low: int, high: int, width: int, chunk: int, _: int) -> None:
        group, column = divmod(chunk * width, 1 << low)
        start = (group << high) + column
        columns(cells, start, start + width, 1 << low, high - low == 4)

    for low, high in zip(edges[len(inner) - 1 :], edges[len(inner) :], strict=False):
        width = min(CHUNK_BYTES // itemsize >> high - low, 1 << low)
        run_chunks("the transform", (len(cells) >> high - low) // width, partial(strip, low, high, width))
    return cells


def _product_adder(count: int) -> Callable[..., Any]:
    def add(_: Any, sums: Any, first: Any, second: Any, at: Any, within: Any) -> Any:
        """Add first[x]·second[x], for ``count`` cells x from ``at``, to the 128-bit sums[|x ∩ within|].

        ``at`` is a multiple of ``count``, and ``within`` has every bit below it.
        """

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            totals, *factors = (
                context.make_array(kind)(context, builder, array).data
                for kind, array in zip(signature.args[:3], arguments[:3], strict=True)
            )
            start, double, wide = arguments[3], ir.IntType(2 * first.dtype.bitwidth), ir.IntType(128)
            level = builder.ctpop(builder.and_(start, arguments[4]))
            totals = builder.gep(builder.bitcast(totals, wide.as_pointer()), [level])
            for size in range(count.bit_length()):
                total = double(0)
                for offset in (x for x in range(count) if x.bit_count() == size):
                    index = builder.add(start, start.type(offset))
                    left, right = (
                        builder.sext(builder.load(builder.gep(f, [index])), double) for f in factors
                    )
                    total = builder.add(total, builder.mul(left, right))
                slot = builder.gep(totals, [start.type(size)])
                builder.store(
                    builder.add(builder.load(slot, align=8), builder.sext(total, wide)), slot, align=8
                )

        return types.none(sums, first, second, types.int64, types.int64), emit

    return primitive(add)


_add_run, _add_one = _product_adder(_RUN), _product_adder(1)


@kernel
def _add_products(sums: Cells, first: Cells, second: Cells, start: int, stop: int, within: int) -> None:
    if within & _RUN - 1 == _RUN - 1:
        for at in range(start, stop, _RUN):
            _add_run(sums, first, second, at, within)
    else:
        for at in range(start, stop):
            _add_one(sums, first, second, at, within)


def level_products(first: Cells, second: Cells, within: int) -> list[int]:
    """Σ first[S]·second[S] by |S ∩ within|, for two results of ``transform``.

    By Parseval's identity and Cauchy–Schwarz, every partial sum fits twice the width of a cell.
    """
    size, levels = min(CHUNK_BYTES // first.itemsize, len(first)), within.bit_count() + 1
    sums = np.zeros((len(first) // size, levels, 2), np.int64)

    def add(chunk: int, _: int) -> None:
        _add_products(sums[chunk], first, second, chunk * size, (chunk + 1) * size, within)

    run_chunks("the level weights", len(sums), add)
    low, high = sums[..., 0].view(np.uint64).astype(object), sums[..., 1].astype(object)
    return list((low + (high << 64)).sum(axis=0))
