"""Arrays of exact numbers, kept as machine integers over one denominator wherever they fit."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, float_rounding, json_number, read_number, simplest

Cells = NDArray[Any]
Namer = Callable[[int], str]

_WIDTHS = [(np.dtype(f"i{size}"), 1 << (8 * size - 1)) for size in (1, 2, 4, 8)]
# Pieces of this many values stay in cache between the passes made over them.
_PIECE = 1 << 16
# Past this length, NumPy finds the bounds of a list sooner than Python does.
_LONG_LIST = 512


def integer_type(magnitude: int) -> np.dtype[Any]:
    """The narrowest type that holds ±magnitude: int8 to int64, or Python integers."""
    for dtype, limit in _WIDTHS:
        if magnitude < limit:
            return dtype
    return np.dtype(object)


def cell_bytes(magnitude: int) -> int:
    """The memory that one integer of this size takes in an array."""
    dtype = integer_type(magnitude)
    return 40 + magnitude.bit_length() // 7 if dtype.hasobject else dtype.itemsize


def _by_position(index: int) -> str:
    return f"value {index + 1}"


class Values:
    """Value i is exactly ``cells[i] / denominator``.

    ``cells`` is a read-only, contiguous array of signed machine integers, of Python integers, or of finite
    float64 numbers, each of which is an exact binary fraction (the denominator is then 1). ``rounding`` is
    the relative tolerance that the input calls for, 0 if it was exact. The constructor takes ``cells`` over,
    unchecked; ``read`` checks and copies.
    """

    def __init__(
        self, cells: Cells, denominator: int = 1, rounding: Exact = 0, bounds: tuple[Any, Any] | None = None
    ) -> None:
        self.cells = np.ascontiguousarray(cells)
        self.cells.flags.writeable = False
        self.denominator = denominator
        self.rounding = rounding
        if bounds is not None:
            self.bounds = bounds

    @classmethod
    def read(cls, values: Iterable[object], name: Namer = _by_position) -> Self:
        """Copy an array or a list of numbers or their text. ``name`` says where a bad one is."""
        # numpy.ma is slow to import.
        if isinstance(values, np.ndarray) and hasattr(values, "mask"):
            values = values.tolist()
        elif hasattr(values, "__array__"):
            array = np.asarray(values)
            if array.ndim != 1:
                raise InputError(f"the values must be one flat list, not an array of shape {array.shape}")
            if array.size and array.dtype.kind in "biu":
                return cls._from_integers(array)
            if array.size and array.dtype.kind == "f" and array.itemsize <= 8:
                return cls._from_floats(array, name)
            values = list(array)
        listed: list[Any] = values if isinstance(values, list) else list(values)
        kinds = set(map(type, listed))
        if kinds == {float}:
            return cls._from_floats(np.array(listed), name)
        if kinds <= {int}:
            if len(listed) > _LONG_LIST:
                with suppress(OverflowError):
                    return cls._from_integers(np.array(listed, np.int64))
            return cls._from_numerators(listed, 1, 0)
        numbers: list[Exact] = []
        rounding: Exact = 0
        try:
            for value in listed:
                number, own = read_number(value)
                numbers.append(number)
                if own and own is not rounding:
                    rounding = max(rounding, own)
        except InputError as error:
            raise type(error)(f"{name(len(numbers))}: {error}") from None
        return cls.from_exact(numbers, rounding)

    @classmethod
    def from_exact(cls, numbers: list[Exact], rounding: Exact = 0) -> Self:
        """Put integers and fractions over their common denominator."""
        distinct = {number.denominator for number in numbers}
        common = 1
        for denominator in distinct:
            if common % denominator:
                common = math.lcm(common, denominator)
                require_memory(len(numbers) * cell_bytes(common), "putting the values over one denominator")
        factors = {denominator: common // denominator for denominator in distinct}
        return cls._from_numerators([x.numerator * factors[x.denominator] for x in numbers], common, rounding)

    @classmethod
    def _from_numerators(cls, numerators: list[int], denominator: int, rounding: Exact) -> Self:
        low, high = min(numerators, default=0), max(numerators, default=0)
        return cls(np.array(numerators, integer_type(max(high, -low))), denominator, rounding, (low, high))

    @classmethod
    def _from_integers(cls, array: Cells) -> Self:
        sample = array[:: -(len(array) // 64 | 1)]
        low, high = int(sample.min()), int(sample.max())
        while True:
            # Guess the width from the values seen so far, so that the input is usually read only once.
            dtype = integer_type(max(high, -low))
            require_memory(len(array) * cell_bytes(max(high, -low)), "a copy of the values")
            cells = np.empty(len(array), dtype)
            for start in range(0, len(array), _PIECE):
                piece = array[start : start + _PIECE]
                low, high = min(low, int(piece.min())), max(high, int(piece.max()))
                if integer_type(max(high, -low)) != dtype:
                    break
                cells[start : start + _PIECE] = piece
            else:
                return cls(cells, bounds=(low, high))

    @classmethod
    def _from_floats(cls, array: Cells, name: Namer) -> Self:
        low, high = float(array.min()), float(array.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            index = int(np.isfinite(array).argmin())
            raise InputError(f"{name(index)}: {array[index]} is not a finite number")
        rounding, whole = float_rounding(array.dtype)
        pieces = (array[start : start + _PIECE] for start in range(0, len(array), _PIECE))
        require_memory(8 * len(array), "a copy of the values")
        if max(high, -low) <= whole and all((np.rint(piece) == piece).all() for piece in pieces):
            return cls(array.astype(integer_type(int(max(high, -low)))), bounds=(int(low), int(high)))
        return cls(array.astype(np.float64), rounding=rounding, bounds=(low, high))

    def __len__(self) -> int:
        return len(self.cells)

    def at(self, index: int) -> Exact:
        """One value."""
        cell = self.cells.item(index)
        if type(cell) is int and self.denominator == 1:
            return cell
        return simplest(Fraction(cell) / self.denominator)

    def tolist(self) -> list[Exact]:
        """Every value: an ``int`` where whole, else a ``Fraction``."""
        if self.is_float:
            return [simplest(Fraction(cell)) for cell in self.cells.tolist()]
        cells: list[Any] = self.cells.tolist()
        return cells if self.denominator == 1 else [simplest(Fraction(c, self.denominator)) for c in cells]

    def to_json(self) -> list[int | str]:
        """Every value, as files hold it."""
        require_memory(len(self) * (40 if self.denominator == 1 else 100), "listing the values")
        values: list[Any] = self.tolist()
        plain = self.cells.dtype.kind == "i" and self.denominator == 1
        return values if plain else [json_number(value) for value in values]

    @property
    def is_float(self) -> bool:
        """Whether the cells are floats."""
        return bool(self.cells.dtype.kind == "f")

    @cached_property
    def bounds(self) -> tuple[Any, Any]:
        """The least and the greatest cell, as Python numbers."""
        kind = float if self.is_float else int
        return (kind(self.cells.min()), kind(self.cells.max())) if len(self) else (0, 0)

    @property
    def magnitude(self) -> Any:
        """The greatest absolute value of a cell."""
        return max(self.bounds[1], -self.bounds[0])

    @property
    def tolerance(self) -> Exact:
        """The default tolerance: 0 for exact input."""
        return self.rounding and simplest(self.rounding * Fraction(self.magnitude) / self.denominator)

    def integral(self) -> Self:
        """The same values with integer cells."""
        return self._scaled_floats if self.is_float else self

    @cached_property
    def _scaled_floats(self) -> Self:
        require_memory(40 * len(self), "turning the floats into exact integers")
        fractions, exponents = np.frexp(self.cells)
        digits = np.ldexp(fractions, 53).astype(np.int64)
        zeros = np.where(digits == 0, 0, np.bitwise_count((digits & -digits) - 1))
        powers = np.where(digits == 0, 0, exponents - 53 + zeros)
        scale = max(0, -int(powers.min()))
        largest = int(Fraction(self.magnitude) * 2**scale)
        require_memory(2 * len(self) * cell_bytes(largest), "turning the floats into exact integers")
        dtype = integer_type(largest)
        cells = (digits >> zeros).astype(dtype) << (powers + scale).astype(dtype)
        return type(self)(cells, 1 << scale, self.rounding)

    def numerators(self, room: int = 1) -> Cells:
        """The cells of ``integral()``, in a type that also holds ``room`` times the largest. Do not write."""
        whole = self.integral()
        largest = max(whole.magnitude, 1) * room
        dtype = integer_type(largest)
        if dtype != whole.cells.dtype:
            require_memory(len(self) * cell_bytes(largest), "widening the values")
        return whole.cells.astype(dtype, copy=False)

    def first_difference(self, other: "Values") -> int | None:
        """The first index at which two arrays of one length hold different numbers."""
        mine, theirs = self.integral().denominator, other.integral().denominator
        shared = math.gcd(mine, theirs)
        mine, theirs = mine // shared, theirs // shared
        differs = self.numerators(theirs) * theirs != other.numerators(mine) * mine
        return int(differs.argmax()) if differs.any() else None

    def equals(self, other: "Values") -> bool:
        """Whether both hold exactly the same numbers."""
        return len(self) == len(other) and self.first_difference(other) is None


class Table(Values):
    """The values of a function on every set, in bitmask order."""

    @property
    def n(self) -> int:
        """The number of items."""
        return len(self.cells).bit_length() - 1
