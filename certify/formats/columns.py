"""A column of text cells, kept as spans of one byte buffer so that NumPy can parse all of them at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from certify.core.errors import InputError
from certify.core.text import quoted
from certify.core.values import Namer

Bytes = NDArray[np.uint8]
Indices = NDArray[np.signedinteger]
# Blocks of about this many bytes stay in cache between passes.
_BLOCK_BYTES = 1 << 18
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SHEET_ERROR = re.compile(r"#(?:[A-Z][A-Z/0]*[!?]|N/A|GETTING_DATA)|Err:\d{3}")


def require_no_error(texts: list[str], place: Namer) -> None:
    """Refuse what a spreadsheet shows for a broken formula, such as #REF!, where it would pass for a name."""
    for index, text in enumerate(texts):
        if _SHEET_ERROR.fullmatch(text):
            raise InputError(f"{place(index)}: {quoted(text)} is a spreadsheet's error. Repair that cell.")


def windows(buffer: Bytes, starts: Indices, width: int) -> Bytes:
    """The ``width`` bytes from each start, one row each; zeros past the end of the buffer."""
    low, high = int(starts.min()), int(starts.max()) + width
    span = buffer[low:high]
    if len(span) < high - low:
        span = np.concatenate([span, np.zeros(high - low - len(span), np.uint8)])
    # As one opaque element a row, the gather is a plain copy.
    rows = sliding_window_view(span, width).view(f"V{width}")[:, 0]
    return rows[starts - low].view(np.uint8).reshape(-1, width)


def packed(buffer: Bytes, starts: Indices, lengths: Indices, count: int) -> NDArray[np.uint64]:
    """Each span as ``count`` 64-bit words, with zeros after its end."""
    words = windows(buffer, starts, 8 * count).view("<u8")
    for k in range(count):
        words[:, k] &= _FIRST_BYTES.take(lengths - 8 * k if k else lengths, mode="clip")
    return words


@dataclass(frozen=True)
class Column:
    """Cell i is the UTF-8 text ``buffer[starts[i]:][:lengths[i]]``, found at ``place(i)``."""

    buffer: Bytes
    starts: Indices
    lengths: Indices
    place: Namer

    @staticmethod
    def of(texts: list[str], place: Namer) -> "Column":
        """Make a column from strings.

        >>> Column.of(["∅", " a b "], str).text(1)
        'a b'
        """
        cells = [text.strip().encode(errors="backslashreplace") for text in texts]
        lengths = np.fromiter(map(len, cells), np.intp, len(cells))
        buffer = np.frombuffer(b"".join(cells) + b"\0", np.uint8)
        return Column(buffer, lengths.cumsum() - lengths, lengths, place)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def width(self) -> int:
        """The length of the longest cell, in bytes."""
        return int(self.lengths.max(initial=0))

    def text(self, index: int) -> str:
        """One cell."""
        start = int(self.starts[index])
        return self.buffer[start : start + int(self.lengths[index])].tobytes().decode(errors="replace")

    def take(self, rows: Indices) -> "Column":
        """Some of the cells."""
        return Column(self.buffer, self.starts[rows], self.lengths[rows], lambda i: self.place(int(rows[i])))

    def sample(self, count: int = 64) -> list[str]:
        """The first cells, and others from all over the column."""
        spread = range(count, len(self), len(self) // count | 1)
        return [self.text(i) for i in (*range(min(count, len(self))), *spread)]

    def blocks(self, limit: int | None = None) -> Iterator[tuple[slice, Bytes]]:
        """Runs of rows, as matrices with one row a cell, cut at ``limit`` bytes; a zero ends every row."""
        pending = [(start, start + 8192) for start in reversed(range(0, len(self), 8192))]
        while pending:
            start, stop = pending.pop()
            lengths = self.lengths[start:stop]
            width = int(lengths.max())
            if limit is not None and width > limit:
                lengths, width = np.minimum(lengths, limit), limit
            if width * len(lengths) > 4 * _BLOCK_BYTES and len(lengths) > 1:
                middle = start + len(lengths) // 2
                pending += [(middle, stop), (start, middle)]
                continue
            matrix = windows(self.buffer, self.starts[start:stop], width + 1)
            narrow = np.min_scalar_type(width + 1)
            matrix *= np.arange(width + 1, dtype=narrow) < lengths.astype(narrow)[:, None]
            yield slice(start, stop), matrix


def factorize(words: NDArray[np.uint64]) -> tuple[Indices, Indices]:
    """Number the distinct rows of a matrix: gives one index of each, and each row's number.

    Rows are hashed into slots and compared with the slot's last tenant; those that differ are sorted out.

    >>> first, number = factorize(np.array([[5], [7], [5]], np.uint64))
    >>> len(first), bool(number[0] == number[2] != number[1])
    (2, True)
    """
    odd = np.uint64(0x9E3779B97F4A7C15)
    hashes = words[:, 0] * odd
    for k in range(1, words.shape[1]):
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ words[:, k]) * odd
    slots = (hashes >> np.uint64(50)).view(np.int64)
    tenants = np.full(1 << 14, -1, np.intp)
    tenants[slots] = np.arange(len(words))
    used = np.flatnonzero(tenants >= 0)
    first = tenants[used]
    tenants[used] = np.arange(len(used))
    numbers = tenants.take(slots)
    differ = words[first, 0].take(numbers) != words[:, 0]
    for k in range(1, words.shape[1]):
        differ |= words[first, k].take(numbers) != words[:, k]
    if len(others := np.flatnonzero(differ)):
        whole = words[others].view(f"V{8 * words.shape[1]}")[:, 0] if words.shape[1] > 1 else words[others, 0]
        _, index, inverse = np.unique(whole, return_index=True, return_inverse=True)
        numbers[others] = len(first) + inverse
        first = np.concatenate([first, others[index]])
    return first, numbers
