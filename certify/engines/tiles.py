"""Exact values as vector lanes: how a table is encoded, and how a tile of it is copied to scratch.

Every cell counts as an integer. One that is too long for a lane is split into limbs, least significant first,
each at most 2**width in size; in scratch, the limbs of one vector of cells follow each other. Nothing is
converted ahead of a scan except Python integers.
"""

import threading
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numpy.typing import NDArray

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.numbers import Exact, simplest
from certify.core.values import Cells, Table
from certify.engines.compiler import helper, inline, kernel
from certify.engines.vector import (
    VECTOR_BYTES,
    Vector,
    aligned_empty,
    lanes,
    lowest_bit,
    maximum,
    minimum,
    primitive,
    store,
)

# The bytes of the cells, their kind, the power of two that is a float's unit, and the bits of a limb.
Source = tuple[NDArray[np.uint8], int, int, int]
# The kind of a machine integer is its size in bytes.
FLOATS, LIMBS = -1, -2

WIDE = np.dtype(np.int64)
WIDE_LANES = VECTOR_BYTES // WIDE.itemsize
_BYTES = np.dtype(np.uint8)
_KEPT_SCRATCH_BYTES = 1 << 22
_PIECE_WORDS = 1 << 16
_FLOAT_PIECE = 1 << 24
_FRACTION_BITS, _LEAST_POWER = 52, -1074
_NO_POWER = 1 << 20


class Numerators:
    """A table read as integers, which lie between ``low`` and ``high``, in a unit of its own."""

    __slots__ = ("cells", "denominator", "high", "kind", "low", "power")

    def __init__(self, table: Table) -> None:
        self.cells, self.denominator, self.power = table.cells, table.denominator, 0
        self.low, self.high = table.bounds
        kind = self.cells.dtype.kind
        self.kind = self.cells.itemsize if kind == "i" else FLOATS if kind == "f" else LIMBS
        if kind == "f":
            self.power = _float_unit(self.cells)
            self.low, self.high = self._in_units(self.low), self._in_units(self.high)
        else:
            self.low, self.high = int(self.low), int(self.high)

    def _in_units(self, value: float) -> int:
        top, bottom = value.as_integer_ratio()
        shift = self.power + bottom.bit_length() - 1
        return top >> shift if shift > 0 else top << -shift

    def __getitem__(self, index: int) -> int:
        cell = self.cells.item(index)
        return self._in_units(cell) if self.kind == FLOATS else int(cell)

    @property
    def magnitude(self) -> int:
        """The greatest absolute value."""
        return int(max(self.high, -self.low))

    def units_within(self, amount: Exact) -> int:
        """How many whole units fit in an amount of the function's value."""
        top = amount.numerator * self.denominator << max(-self.power, 0)
        return top // (amount.denominator << max(self.power, 0))

    def amount(self, units: int) -> Exact:
        """The value of so many units."""
        if self.power == 0 and self.denominator == 1:
            return units
        return simplest(Fraction(units, self.denominator) * Fraction(2) ** self.power)

    def source(self, items: int, limbs: int, width: int) -> Source:
        """What ``gather`` reads. Items past the table's own, up to ``items``, change no value."""
        cells = self.cells
        if len(cells) < 1 << items:
            cells = cells[None].repeat((1 << items) // len(cells), 0).ravel()
        if self.kind == LIMBS:
            cells = _split(cells, limbs, width)
        if cells is not self.cells:
            cells.flags.writeable = False  # A writable array would be another type to compile for.
        return cells.view(_BYTES), self.kind, self.power, width


def _split(integers: Cells, limbs: int, width: int) -> Cells:
    """Python integers as limbs, laid out as in scratch. The top limb carries the sign."""
    require_memory(8 * limbs * len(integers), "splitting the values into machine words")
    result = np.empty((len(integers) // WIDE_LANES, limbs, WIDE_LANES), WIDE)
    word, shift = np.divmod(np.arange(limbs, dtype=np.uint64) * np.uint64(width), np.uint64(64))
    size = 8 * (int(word[-1]) + 2)
    step = max(1, _PIECE_WORDS // (limbs * WIDE_LANES))
    for start in range(0, len(result), step):
        checkpoint("splitting the values into machine words", start / len(result))
        piece = integers[start * WIDE_LANES : (start + step) * WIDE_LANES].tolist()
        raw = b"".join([int(value).to_bytes(size, "little", signed=True) for value in piece])
        words = np.frombuffer(raw, "<u8").reshape(len(piece), -1)
        parts = (words[:, word] >> shift | words[:, word + 1] << (63 - shift) << 1).astype(WIDE)
        parts[:, :-1] &= (1 << width) - 1
        result[start : start + step] = parts.reshape(-1, WIDE_LANES, limbs).transpose(0, 2, 1)
    return result.ravel()


@lru_cache(maxsize=64)
def limbs_of(number: int, limbs: int, width: int) -> NDArray[np.int64]:
    """The limbs of one number from 0 to below ``2 ** (limbs * width)``. Do not write to them."""
    if number >> (limbs * width):
        raise OverflowError(f"a number does not fit {limbs} limbs of {width} bits")
    return np.array([number >> (limb * width) & ((1 << width) - 1) for limb in range(limbs)], WIDE)


def _float_unit(cells: Cells) -> int:
    """The exponent of the greatest power of two that divides every cell."""
    bits, power = cells.view(WIDE), _NO_POWER
    for start in range(0, len(bits), _FLOAT_PIECE):
        if start:
            checkpoint("reading the floats", start / len(bits))
        power = min(power, _least_power(bits[start : start + _FLOAT_PIECE]))
    return 0 if power == _NO_POWER else power


@kernel
def _least_power(floats: Cells) -> int:
    """The least exponent of a set bit among floats, which are given as their bits."""
    least = _NO_POWER
    for index in range(len(floats)):
        bits = floats[index] & ((1 << 63) - 1)
        exponent = max((bits >> _FRACTION_BITS) - 1, 0)
        power = _LEAST_POWER + exponent + lowest_bit(bits - (exponent << _FRACTION_BITS))
        least = min(least, power if bits else _NO_POWER)
    return least


class _Kept(threading.local):
    def __init__(self) -> None:
        self.arrays: dict[np.dtype[Any], Cells] = {}


_kept = _Kept()


def scratch(count: int, dtype: np.dtype[Any]) -> Cells:
    """At least ``count`` cells that belong to this thread until it next asks for scratch."""
    array = _kept.arrays.get(dtype)
    if array is None or len(array) < count:
        require_memory(count * dtype.itemsize, "the scan's scratch space")
        array = aligned_empty(count, dtype)
        if array.nbytes <= _KEPT_SCRATCH_BYTES:
            _kept.arrays[dtype] = array
    return array


@primitive
def _load_integers(_: Any, raw: Any, index: Any, size: Any, model: Any) -> Any:
    """A vector like ``model``'s from raw integers of ``size`` bytes, wrapped if they are wider."""
    lane_width = model.dtype.bitwidth
    vector = Vector(model.dtype, 8 * VECTOR_BYTES // lane_width)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, index, size = (
            context.make_array(raw)(context, builder, arguments[0]),
            arguments[1],
            arguments[2],
        )
        if config.BOUNDSCHECK:
            last = builder.sub(builder.mul(builder.add(index, index.type(vector.count)), size), index.type(1))
            cgutils.do_boundscheck(context, builder, last, array.nitems)
        blocks = {width: builder.append_basic_block() for width in (8, 16, 32, 64)}
        switch, end = builder.switch(size, blocks[lane_width]), builder.append_basic_block()
        builder.position_at_end(end)
        merged = builder.phi(context.get_value_type(vector))
        for width, block in blocks.items():
            switch.add_case(size.type(width // 8), block)
            builder.position_at_end(block)
            address = builder.gep(array.data, [builder.mul(index, index.type(width // 8))])
            stored = ir.VectorType(ir.IntType(width), vector.count)
            value = builder.load(builder.bitcast(address, stored.as_pointer()), align=1)
            if width != lane_width:
                value = (builder.sext if width < lane_width else builder.trunc)(value, merged.type)
            merged.add_incoming(value, block)
            builder.branch(end)
        builder.position_at_end(end)
        return merged

    return vector(raw, types.int64, types.int64, model), emit


@inline
def deposit(number: int, places: int) -> int:
    """Spread the bits of ``number`` over the set bits of ``places``."""
    result = 0
    while number:
        result |= places & -places & -(number & 1)
        places &= places - 1
        number >>= 1
    return result


@helper
def gather(source: Source, base: int, free: int, sign: int, work: Cells, at: int, limbs: int) -> None:
    """Copy the vectors at ``base`` plus each subset of ``free`` to ``work[at:]``; negated if ``sign`` is -1.

    Lanes narrower than the values hold them modulo their size, which keeps small differences right.
    """
    raw, kind, power, width = source
    count, digit, subset = lanes(work), (1 << width) - 1, 0
    if kind > 0 and limbs == 1:
        while True:
            store(work, at, (_load_integers(raw, base + subset, kind, work) ^ sign) - sign)
            at += count
            subset = (subset - free) & free
            if not subset:
                return
    while count == WIDE_LANES:
        if kind == FLOATS:
            bits = _load_integers(raw, base + subset, 8, work)
            negative = (bits >> 63) ^ sign
            exponent = maximum(((bits >> _FRACTION_BITS) & 0x7FF) - 1, 0)
            digits = (bits & ((1 << 63) - 1)) - (exponent << _FRACTION_BITS)
            for limb in range(limbs):
                left = exponent + (_LEAST_POWER - power - limb * width)
                part = digits << minimum(maximum(left, 0), 63) >> minimum(maximum(0 - left, 0), 63)
                store(work, at + limb * count, ((part & digit) ^ negative) - negative)
        else:
            for limb in range(limbs):
                if kind == LIMBS:
                    part = _load_integers(raw, (base + subset) * limbs + limb * count, 8, work)
                else:
                    part = _load_integers(raw, base + subset, kind, work) >> min(limb * width, 63)
                    part &= digit if limb + 1 < limbs else -1
                store(work, at + limb * count, (part ^ sign) - sign)
        at += count * limbs
        subset = (subset - free) & free
        if not subset:
            return
