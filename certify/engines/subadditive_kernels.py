"""The vector search for a pair with f(A∪B) − f(A) − f(B) above a threshold.

Each item is outside the union, in A (and perhaps in B too), or in B alone. The cases of the five lowest
items lie across the lanes of a *row*; those of the next ones form a ternary tree that is walked.

Three *nodes* hold f(A), f(B) and f(A∪B). A node is one row of bounds, followed by its two halves or, in a
leaf, by its rows of values. With item weights w ≥ 0 the bounds are min(f − w), min(f − w) and max(f − w).
Since w(A) + w(B) ≥ w(A∪B), they bound the slack f(A) + f(B) − f(A∪B) of a whole subtree from below.

Numbers are 16-bit limbs, one plane of the arrays for each, the top limb first. The walk looks at the top
limbs alone, and only a leaf that they leave in doubt is worked out in full.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from certify.core.values import Cells
from certify.engines.compiler import helper, inline, kernel
from certify.engines.vector import (
    Vector,
    lane_numbers,
    load,
    maximum,
    minimum,
    primitive,
    select,
    sign_mask,
    splat,
    store,
)

LANE_ITEMS = 5
ROW = 1 << LANE_ITEMS
# A leaf is straight-line code on this many items. More saves walking, and prunes less.
LEAF_ITEMS = 4
# Three limbs and a carry must fit 16 bits.
LIMB_BITS = 13

_LEAF_ROWS = 1 << LEAF_ITEMS
_ITEMS_IN_REGISTERS = 3


def node_cells(items: int) -> int:
    """The size of a node, in cells of one plane."""
    return (((_LEAF_ROWS + 2) << items - LEAF_ITEMS) - 1) * ROW


@primitive
def _permuted(_: Any, vector: Any, picks: Any) -> Any:
    """Lane l holds ``vector[picks[l]]``, for 16-bit lanes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = arguments[0]
        if "+avx512bw" in context.codegen().magic_tuple()[2].split(","):
            # LLVM does not find this instruction by itself inside a loop.
            prototype = ir.FunctionType(result.type, [result.type] * 2)
            name = "llvm.x86.avx512.permvar.hi.512"
            return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), arguments)
        for lane in map(ir.IntType(32), range(vector.count)):
            picked = builder.extract_element(arguments[0], builder.extract_element(arguments[1], lane))
            result = builder.insert_element(result, picked, lane)
        return result

    return vector(vector, picks), emit


def _emit_slack(builder: Any, a: list[Any], b: list[Any], union: list[Any], overlapping: bool) -> Any:
    """Emit the least slack in each lane, over all pairs of the given rows."""

    def least(x: Any, y: Any) -> Any:
        return builder.select(builder.icmp_signed("<", x, y), x, y)

    def cases(a: list[Any], b: list[Any]) -> list[tuple[list[Any], list[Any]]]:
        half = len(a) // 2
        beside = list(map(least, b[:half], b[half:])) if overlapping else b[:half]
        return [(a[:half], b[:half]), (a[half:], beside), (a[:half], b[half:])]

    def cheapest(a: list[Any], b: list[Any]) -> list[Any]:
        if len(a) == 1:
            return [builder.add(a[0], b[0])]
        outside, in_a, in_b = (cheapest(*case) for case in cases(a, b))
        return outside + list(map(least, in_a, in_b))

    if len(a) <= 1 << _ITEMS_IN_REGISTERS:
        slacks = list(map(builder.sub, cheapest(a, b), union))
    else:
        without, including = union[: len(a) // 2], union[len(a) // 2 :]
        parts = zip(cases(a, b), (without, including, including), strict=True)
        slacks = [_emit_slack(builder, *case, rows, overlapping) for case, rows in parts]
    while len(slacks) > 1:
        slacks = [*slacks[2:], least(*slacks[:2])]
    return slacks[0]


def _leaf_slack(overlapping: bool) -> Callable[..., Any]:
    def slack(_: Any, work: Any, a: Any, b: Any, union: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(work)(context, builder, arguments[0]).data
            pointer = context.get_value_type(signature.return_type).as_pointer()
            starts = [builder.bitcast(builder.gep(data, [leaf]), pointer) for leaf in arguments[1:]]
            steps = [ir.IntType(64)(row + 1) for row in range(_LEAF_ROWS)]
            a, b, union = ([builder.load(builder.gep(at, [k]), align=2) for k in steps] for at in starts)
            return _emit_slack(builder, a, b, union, overlapping)

        return Vector(work.dtype, ROW)(work, types.int64, types.int64, types.int64), emit

    return primitive(slack)


_disjoint_slack, _overlapping_slack = _leaf_slack(False), _leaf_slack(True)


@inline
def _gather(work: Cells, to: Any, source: Cells, at: Any, cells: Any, picks: Any) -> None:
    """Copy rows, rearranging their lanes."""
    for plane in range(len(work)):
        target, origin = plane * work.shape[1] + to, plane * source.shape[1] + at
        for k in range(0, cells, ROW):
            store(work, target + k, _permuted(load(source, origin + k), picks))


@inline
def _merge(work: Cells, to: Any, first: Any, second: Any, cells: Any) -> None:
    """Write the lesser of two runs of rows."""
    if len(work) == 1:
        for k in range(0, cells, ROW):
            store(work, to + k, minimum(load(work, first + k), load(work, second + k)))
        return
    stride = work.shape[1]
    for k in range(0, cells, ROW):
        borrow = splat(work, 0)
        for plane in range(len(work) - 1, -1, -1):
            at = plane * stride + k
            borrow = (load(work, first + at) - load(work, second + at) + borrow) >> 15
        for plane in range(len(work)):
            at = plane * stride + k
            store(work, to + at, select(borrow < 0, load(work, first + at), load(work, second + at)))


@helper
def _bound(work: Cells, root: Any, leaves: Cells, sizes: Cells, weights: Cells, upper: Any) -> None:
    """Fill in the bounds of a node. ``weights`` has w of each set in a leaf, then of each item above."""
    for index in range(len(leaves)):
        at = root + leaves[index]
        low = high = load(work, at + ROW)
        for row in range(1, _LEAF_ROWS):
            shifted = load(work, at + (row + 1) * ROW) - weights[row]
            low, high = minimum(low, shifted), maximum(high, shifted)
        store(work, at, high if upper else low)
        height = 0
        while index >> height & 1:
            first = at - sizes[height]
            low, high = load(work, first), load(work, at) - weights[_LEAF_ROWS + height]
            at = first - ROW
            store(work, at, maximum(low, high) if upper else minimum(low, high))
            height += 1


@helper
def _settle(work: Cells, a: Any, b: Any, union: Any, pairs: Cells, threshold: Cells, hit: Cells) -> bool:
    """Compare every pair of a leaf with the threshold exactly, and record the first that passes it."""
    for index in range(len(pairs)):
        x, y, z = a + pairs[index, 0], b + pairs[index, 1], union + pairs[index, 2]
        carry = splat(work, 0)
        for plane in range(len(work) - 1, 0, -1):
            at = plane * work.shape[1]
            slack = load(work, x + at) + load(work, y + at) - load(work, z + at) + threshold[plane]
            carry = (slack + carry) >> LIMB_BITS
        beyond = sign_mask(load(work, x) + load(work, y) - load(work, z) < -threshold[0] - carry)
        if beyond != 0:
            hit[0], hit[1], hit[2], hit[3] = a, union, index, beyond
            return True
    return False


@helper
def _walk(
    work: Cells, sizes: Cells, pairs: Cells, monotone: Any, threshold: Cells, stack: Cells, hit: Cells
) -> bool:
    # Lower limbs take less than one unit of the top limb off a slack.
    safe = splat(work, (len(work) > 1) - threshold[0])
    height, depth = len(sizes) - 1, 0
    root = sizes[height]
    a, b, other, union = 0 * root, root, root, 2 * root
    while True:
        # The node for B is the lesser of those at b and at other.
        if sign_mask(load(work, a) + minimum(load(work, b), load(work, other)) - load(work, union) < safe):
            if other != b:
                spare = 3 * root + sizes[height] + ROW
                _merge(work, spare, b, other, sizes[height])
                b = spare
            if height:
                height -= 1
                half = sizes[height]
                a, b, union = a + ROW, b + ROW, union + ROW
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = height, a, union + half
                stack[depth, 3], stack[depth, 4] = b + half, b + half
                depth += 1
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = height, a + half, union + half
                stack[depth, 3], stack[depth, 4] = b, b if monotone else b + half
                depth += 1
                other = b
                continue
            slack = _disjoint_slack(work, a, b, union) if monotone else _overlapping_slack(work, a, b, union)
            if sign_mask(slack < safe) and _settle(work, a, b, union, pairs, threshold, hit):
                return True
        if depth == 0:
            return False
        depth -= 1
        height, a, union = stack[depth, 0], stack[depth, 1], stack[depth, 2]
        b, other = stack[depth, 3], stack[depth, 4]


@kernel
def search(
    limbs: Cells,
    top_a: int,
    top_b: int,
    monotone: bool,
    threshold: Cells,
    lane_sets: Cells,
    patterns: Cells,
    leaves: Cells,
    sizes: Cells,
    weights: Cells,
    pairs: Cells,
    work: Cells,
    stack: Cells,
    hit: Cells,
) -> int:
    """Search the pairs whose items above the tree are the given ones; return the group of a hit, or −1.

    ``lane_sets[g]`` has, for each lane of group g, the low items of A, of the union, and of B in each of
    ``patterns[g]`` ways to overlap A. ``work`` holds five whole nodes: A, B, the union, the merged nodes of
    each height, and the least B over the overlaps above the tree. ``hit`` receives the leaves of A and of
    the union, the index into ``pairs``, and a mask of lanes.
    """
    root, span, leaf = sizes[-1], len(leaves) * _LEAF_ROWS * ROW, np.int64(_LEAF_ROWS * ROW)
    source, start = limbs, top_b
    if top_a and not monotone:
        source, start, overlap = work, 4 * root, top_a
        _gather(work, start, limbs, top_b, span, lane_numbers(work))
        while overlap:
            _gather(work, root, limbs, top_b | overlap, span, lane_numbers(work))
            _merge(work, start, start, root, span)
            overlap = (overlap - 1) & top_a
    for group in range(len(patterns)):
        picks = group * lane_sets.shape[1] * ROW
        for index in range(len(leaves)):
            to, at = leaves[index] + ROW, index * leaf
            _gather(work, to, limbs, top_a + at, leaf, load(lane_sets, picks))
            _gather(work, 2 * root + to, limbs, top_a + top_b + at, leaf, load(lane_sets, picks + ROW))
            _gather(work, root + to, source, start + at, leaf, load(lane_sets, picks + 2 * ROW))
            for pattern in range(1, 1 if monotone else patterns[group]):
                _gather(
                    work, 3 * root, source, start + at, leaf, load(lane_sets, picks + (2 + pattern) * ROW)
                )
                _merge(work, root + to, root + to, 3 * root, leaf)
        for node in range(3):
            _bound(work, node * root, leaves, sizes, weights, node == 2)
        if _walk(work, sizes, pairs, monotone, threshold, stack, hit):
            return group
    return -1
