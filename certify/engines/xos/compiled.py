"""The simplex in int64: its own source, compiled around vector passes over the table.

A pass walks rows of 64 consecutive cells. The lanes hold the weight of each subset of the six lowest items,
and a counter holds the weight of the other items, so it needs no memory. Lanes outside the span do no harm:
their items weigh nothing, and the table is monotone.
"""

from types import FunctionType
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from certify.engines.compiler import helper, inline, kernel
from certify.engines.vector import (
    lane_numbers,
    lanes,
    load,
    load_as,
    maximum,
    reduce_add,
    reduce_max,
    select,
    sign_mask,
    splat,
    store,
)
from certify.engines.xos import simplex
from certify.engines.xos.workspace import DETERMINANT, ROW, ROW_BITS, WORK, Basis, Job

# The arithmetic of a pivot costs about as much as reading this many cells.
_CALL = 1 << 13


@inline
def divisor(value: int) -> Any:
    """The power of two in ``value``, and the inverse of its odd part modulo 2^64, by Newton's iteration."""
    shift = trailing_zeros(value)
    odd = np.uint64(value >> shift)
    inverse = odd
    for _ in range(5):
        inverse *= np.uint64(2) - odd * inverse
    return shift, inverse


@inline
def divided(value: int, by: Any) -> Any:
    """A quotient that is known to be whole, by a multiplication that is meant to wrap around."""
    return np.int64(np.uint64(value >> by[0]) * by[1])


@inline
def _normal(whole: int, part: int, determinant: int) -> tuple[int, int]:
    """Bring a part that is off by at most one determinant back into range."""
    carry = (1 if part >= determinant else 0) - (1 if part < 0 else 0)
    return whole + carry, part - carry * determinant


@helper
def _prepare(weights: Any, basis: Basis, span: int) -> int:
    """Fill the lanes, and for each high item the step that the counter takes there. Returns the rows."""
    determinant, steps = basis.state[DETERMINANT], basis.scratch
    zero = splat(weights, 0)
    for at in range(0, ROW, lanes(weights)):
        wholes = parts = zero
        for item in range(ROW_BITS):
            inside = (lane_numbers(weights) + at & (span & 1 << item)) != 0
            parts = select(inside, parts + basis.part[item], parts)
            wholes = select(inside, wholes + basis.whole[item], wholes)
            wholes = select(parts >= determinant, wholes + 1, wholes)
            parts = select(parts >= determinant, parts - determinant, parts)
        store(weights, at, wholes)
        store(weights, ROW + at, parts)
    count = whole = part = 0
    for item in range(ROW_BITS, len(basis.items)):
        if span >> item & 1:
            own, rest = basis.whole[item], basis.part[item]
            steps[1, count], steps[2, count] = _normal(own - whole, rest - part, determinant)
            whole, part = _normal(whole + own, part + rest, determinant)
            count += 1
    steps[1, count] = steps[2, count] = 0
    basis.state[WORK] += (ROW << count) + _CALL
    return 1 << count


@helper
def most_violated(job: Job, basis: Basis, span: int, first: bool) -> tuple[int, int, int]:
    """See ``passes.most_violated``."""
    weights, cells, steps, determinant = job.lanes, job.upper, basis.scratch, basis.state[DETERMINANT]
    highs, row, worst = span & -ROW, 0, -1
    # A lane sets a record if its excess is above the bar, which is the record less the row's own weight.
    record, record_part = job.allowance, 0
    bar, bar_part = record, record_part
    for count in range(1, _prepare(weights, basis, span) + 1):
        most = splat(weights, bar)
        for at in range(0, ROW, lanes(weights)):
            excess = load(weights, at) - load_as(cells, row + at, weights)
            most = maximum(most, select(load(weights, ROW + at) > bar_part, excess + 1, excess))
        if sign_mask(most > bar):
            for at in range(0, ROW, lanes(weights)):
                excess, parts = load(weights, at) - load_as(cells, row + at, weights), load(weights, ROW + at)
                above = sign_mask(select(parts > bar_part, excess + 1, excess) > bar)
                if above:
                    whole: Any = np.int64(reduce_max(excess))
                    tied = select(excess == whole, parts, splat(weights, -1))
                    part: Any = np.int64(reduce_max(tied))
                    if first:
                        return (row + at + trailing_zeros(above)) & span, 0, 0
                    worst = (row + at + trailing_zeros(sign_mask(tied == part))) & span
                    record, record_part = _normal(
                        record - bar + whole, record_part + part - bar_part, determinant
                    )
                    bar, bar_part = whole, part
        step = trailing_zeros(count)
        bar, bar_part = _normal(bar - steps[1, step], bar_part - steps[2, step], determinant)
        row = (row - highs) & highs
    return worst, record, record_part


@helper
def mark(job: Job, basis: Basis, span: int) -> int:
    """See ``passes.mark``."""
    weights, cells, steps, determinant = job.lanes, job.lower, basis.scratch, basis.state[DETERMINANT]
    highs, row = span & -ROW, 0
    bar, bar_part = -job.allowance, 0
    zero = served = splat(weights, 0)
    for count in range(1, _prepare(weights, basis, span) + 1):
        for at in range(0, ROW, lanes(weights)):
            excess = load(weights, at) - load_as(cells, row + at, weights)
            reached = select(load(weights, ROW + at) < bar_part, excess - 1, excess) >= bar
            pending = load_as(job.pending, row + at, weights)
            served = select(reached & (pending != 0), served + 1, served)
            store(job.pending, row + at, select(reached, zero, pending))
        step = trailing_zeros(count)
        bar, bar_part = _normal(bar - steps[1, step], bar_part - steps[2, step], determinant)
        row = (row - highs) & highs
    return np.int64(reduce_add(served))  # type: ignore[return-value]


def _compile_simplex() -> Any:
    """Give the functions of ``simplex`` a namespace in which each name means the compiled version."""
    passes = {function.__name__: function for function in (divisor, divided, most_violated, mark)}
    # numba's int() keeps a narrow type narrow.
    names = vars(simplex) | passes | {"int": np.int64}
    for name, function in vars(simplex).items():
        if isinstance(function, FunctionType) and function.__module__ == simplex.__name__:
            names[name] = (kernel if function is simplex.sweep else helper)(
                FunctionType(function.__code__, names)
            )
    return names["sweep"]


sweep = _compile_simplex()
