"""The cells of a table as exact integers of any size, cut into limbs that kernels can work on."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from certify.core.budget import checkpoint
from certify.core.limits import require_memory
from certify.core.values import Cells, Values
from certify.engines.compiler import inline, kernel
from certify.engines.threads import run_chunks

_PIECE = 1 << 18
_SIGNIFICAND = (1 << 52) - 1


@inline
def _decoded(word: Any) -> Any:
    """The bits of a float64 as (m, e), where the number is m·2^e."""
    field = word >> 52 & 2047
    size = word & _SIGNIFICAND | min(field, 1) << 52
    return -size if word < 0 else size, max(field, 1) - 1075


@kernel
def _lowest_power(words: Cells) -> int:
    """The exponent of the lowest bit set in any float, or 0 if that is lower."""
    lowest = 0
    for i in range(len(words)):
        whole, power = _decoded(words[i])
        trailing = (np.float64(whole & -whole).view(np.int64) >> 52) - 1023
        lowest = min(lowest, power + trailing if whole else 0)
    return lowest


@kernel
def _cut(words: Cells, floats: bool, position: int, mask: int, limb: Cells) -> None:
    for i in range(len(words)):
        whole, power = _decoded(words[i]) if floats else (words[i], 0)
        shift = position - power
        limb[i] = (whole >> min(shift, 63) if shift >= 0 else whole << min(-shift, 63)) & mask


class Digits:
    """Value i is an integer of at most ``bit_length`` bits over ``denominator``, as in ``integral()``."""

    def __init__(self, values: Values) -> None:
        self._cells, self._floats = values.cells, values.is_float
        self._scale = -_lowest_power(self._cells.view(np.int64)) if self._floats else 0
        self.denominator = values.denominator << self._scale
        self.bit_length = int(Fraction(values.magnitude) * (1 << self._scale)).bit_length()

    def limbs(self, padding: int, bits: int, count: int, dtype: DTypeLike) -> Iterator[Cells]:
        """Each integer times 2^padding in base 2^bits, lowest limb first. Only the last limb has a sign.

        The last limb takes all that is left, which ``dtype`` must hold. Keep padding and bits below 63.
        """
        words = self._words() if self._cells.dtype.hasobject else None
        for k in range(count):
            position, mask = k * bits - padding, (1 << bits) - 1 if k < count - 1 else -1
            if words is None:
                yield self._limb(position - self._scale, mask, dtype)
                continue
            checkpoint("splitting the values", k / count)
            word, shift = divmod(position + 64, 64)
            limb = words[:, word] >> shift
            if shift:
                limb |= words[:, word + 1] << 64 - shift
            yield (limb.view(np.int64) & mask).astype(dtype, copy=False)

    def _limb(self, position: int, mask: int, dtype: DTypeLike) -> Cells:
        limb = np.empty(len(self._cells), dtype)

        def cut(chunk: int, _: int) -> None:
            piece = slice(chunk * _PIECE, (chunk + 1) * _PIECE)
            words = self._cells[piece].view(np.int64) if self._floats else self._cells[piece].astype(np.int64)
            words.flags.writeable = False
            _cut(words, self._floats, position, mask, limb[piece])

        run_chunks("splitting the values", -(-len(limb) // _PIECE), cut)
        return limb

    def _words(self) -> Cells:
        """Python integers in two's complement, one a row, with a spare word at each end."""
        width = self.bit_length // 64 + 2
        require_memory(8 * (width + 1) * len(self._cells), "splitting the values")
        words = np.zeros((len(self._cells), width + 1), np.uint64)
        step = _PIECE // width + 1
        for start in range(0, len(words), step):
            checkpoint("splitting the values", start / len(words))
            cells = self._cells[start : start + step].tolist()
            joined = b"".join([cell.to_bytes(8 * width, "little", signed=True) for cell in cells])
            words[start : start + step, 1:] = np.frombuffer(joined, "<u8").reshape(-1, width)
        return words
