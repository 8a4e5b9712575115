"""Delimited text cut into cells, with no Python object for a cell."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.text import printable
from certify.formats.columns import Bytes, Column, Indices
from certify.formats.headings import is_heading

# ASCII's own separators of cells and of rows.
CELL, ROW = b"\x1f", b"\x1e"
_GROUP = r"\{[^{}\n]*+\}|\[[^\[\]\n]*+\]|\([^()\n]*+\)"
_QUOTE = ord('"')
_BLOCK = 1 << 18


def find_delimiter(text: str, decimal_comma: bool = False) -> str:
    """The sign that cuts the lines most evenly, outside quotes and brackets.

    >>> find_delimiter("{a,b};0,5"), find_delimiter("a;b,1\\na,2")
    (';', ',')
    """
    start = re.sub(rf'"[^"]*"|{_GROUP}', lambda m: m[0][1:-1] if m[0][1:-1].isalnum() else "_", text[:20_000])
    lines = [line for line in start.split("\n") if line.strip() and not line.startswith("#")][:200]
    if len(text) > 20_000 and len(lines) > 1:
        lines.pop()
    numbered = [line for line in lines if re.search(r"\d", line)] or lines or [""]
    best, best_score = "\t", 0.49
    for sign in "\t;|, " if not decimal_comma or re.search(r'",|,"', text[:20_000]) else "\t;| ":
        counts = Counter(len(line.split()) - 1 if sign == " " else line.count(sign) for line in numbered)
        usual = max(counts.keys() - {0}, key=counts.__getitem__, default=0)
        score = counts[usual] / len(numbered) if usual else 0
        if usual and any(
            line.count(sign) == usual and any(map(is_heading, line.split(sign))) for line in lines[:20]
        ):
            score += 0.5
        if score > best_score and (sign != " " or best_score < 0.5):
            best, best_score = sign, score
    if best_score < 0.5 and not decimal_comma and "," in start:
        return ","
    return best


def _spans(starts: Indices, stops: Indices, size: int) -> np.ndarray:
    """A mask of the positions from each start up to its stop. The spans are in order and apart."""
    edges = np.concatenate([[0], np.stack([starts, stops], axis=1).ravel(), [size]])
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))


def _cut_plainly_quoted(data: bytes, delimiter: bytes) -> bytes | None:
    """Cut text in which quotes only ever enclose whole cells; None if they do anything else."""
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    if len(quotes) % 2:
        return None
    opening, closing = quotes[::2], quotes[1::2]
    around = np.concatenate([codes[opening - 1], codes[closing + 1]])
    if not ((around == ord(delimiter)) | (around == ord("\n"))).all():
        return None
    cut = np.frombuffer(bytearray(data.translate(bytes.maketrans(delimiter + b"\n", CELL + ROW))), np.uint8)
    np.copyto(cut, codes, where=_spans(opening, closing, len(codes)))
    return cut.tobytes().translate(None, b'"')


def _cut_by_csv(text: str, delimiter: str) -> bytes:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        cells = joined_rows(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {printable(error)}; is a quote left open?") from None
    if cells.endswith(b"\n" + ROW):
        line = reader.line_num + 1 - cells.count(b"\n", cells.rfind(ROW, 0, -1) + 1)
        raise InputError(f"line {line}: a quote is opened and never closed")
    return cells


def joined_rows(rows: Iterable[Iterable[str]]) -> bytes:
    """Rows of cells as the bytes that a ``Grid`` takes."""
    return ROW.decode().join(map(CELL.decode().join, rows)).encode(errors="backslashreplace") + ROW


def _rejoin_brackets(data: bytes, delimiter: bytes) -> bytes:
    """Undo the cuts inside sets that were typed without quotes, as in ``{a,b},3``."""
    for left, right in (b"{}", b"[]", b"()"):
        if left in data:
            codes = np.frombuffer(data, np.uint8)
            marks = np.flatnonzero((codes == left) | (codes == right) | (codes == ord(ROW)))
            kinds = codes[marks]
            pairs = np.flatnonzero((kinds[:-1] == left) & (kinds[1:] == right))
            cuts = _spans(marks[pairs], marks[pairs + 1], len(codes)) & (codes == ord(CELL))
            if cuts.any():
                data = np.where(cuts, np.uint8(ord(delimiter)), codes).tobytes()
    return data


def cut(text: str, delimiter: str) -> bytes:
    """Turn delimited text into the bytes that a ``Grid`` takes."""
    if delimiter == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
    text += "" if text.endswith("\n") else "\n"
    data, sign = text.encode(errors="backslashreplace"), delimiter.encode()
    for control in (b"\0", CELL, ROW):
        if (position := data.find(control)) >= 0:
            line = data.count(b"\n", 0, position) + 1
            raise InputError(
                f"line {line}: this is not plain text: it has the character {printable(control.decode())}. "
                "If it is UTF-16, give --encoding utf-16."
            )
    if _QUOTE not in data:
        return _rejoin_brackets(data.translate(bytes.maketrans(sign + b"\n", CELL + ROW)), sign)
    cells = _cut_plainly_quoted(data, sign) or _cut_by_csv(text, delimiter)
    # A writer that quotes one set with the delimiter in it quotes them all.
    if re.search(rb'"[{\[(][^"\n]*' + re.escape(sign), data[: 1 << 16]) and len(data) > 1 << 16:
        return cells
    return _rejoin_brackets(cells, sign)


def _trimmed(data: bytes) -> bytes:
    if not data.isascii():
        data = data.replace("\u00a0".encode(), b" ").replace("\ufeff".encode(), b"")
    if b"\t" in data:
        data = data.replace(b"\t", b" ")
    if b" " not in data:
        return data
    codes = np.frombuffer(data, np.uint8)
    spaces, separators = codes == ord(" "), (codes | 1) == ord(CELL)
    if not (spaces[0] or (spaces[1:] & separators[:-1]).any() or (spaces[:-1] & separators[1:]).any()):
        return data
    edges = np.flatnonzero(np.diff(spaces, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    outer = separators[starts - 1] | separators[stops]
    return bytes(codes[~_spans(starts[outer], stops[outer], len(codes))].tobytes())


class Grid:
    """The rows of a table that are not blank, with the spaces around each cell removed."""

    def __init__(self, data: bytes, unit: str = "line") -> None:
        self.unit = unit
        self._data = _trimmed(data)
        self._codes: Bytes = np.frombuffer(self._data, np.uint8)
        index = np.int32 if len(self._data) < 2**31 else np.int64
        breaks, closers, count = [np.array([-1], index)], [np.array([0])], 1
        for start in range(0, len(self._codes), _BLOCK):
            block = self._codes[start : start + _BLOCK]
            found = np.flatnonzero((block | 1) == ord(CELL))
            closers.append(np.flatnonzero(block.take(found) == ord(ROW)) + count)
            breaks.append((found + start).astype(index))
            count += len(found)
        # Row r lies between the breaks first[r] and last[r].
        self._breaks, bounds = np.concatenate(breaks), np.concatenate(closers)
        self._records = np.flatnonzero(np.diff(self._breaks[bounds]) > np.diff(bounds))
        self._first, self._last = bounds[self._records], bounds[self._records + 1]

    def __len__(self) -> int:
        return len(self._records)

    def cells(self, row: int) -> list[str]:
        """The cells of a row, up to its last one that is not blank."""
        text = self._data[self._breaks[self._first[row]] + 1 : self._breaks[self._last[row]]]
        return text.rstrip(CELL).decode(errors="replace").split(CELL.decode())

    def place(self, row: int) -> str:
        """Where a row is in the file."""
        inside = self._data.count(b"\n", 0, self._breaks[self._first[row]] + 1) if self.unit == "line" else 0
        return f"{self.unit} {self._records[row] + inside + 1}"

    def comments(self) -> np.ndarray:
        """Which rows are comments. A row that starts with ``#1`` or ``#N/A`` may be data, and is none."""
        starts = self._breaks[self._first] + 1
        found: np.ndarray = self._codes[starts] == ord("#")
        for row in np.flatnonzero(found).tolist():
            first, *others = self.cells(row)
            error = first.endswith(("!", "?", "N/A"))
            found[row] = first[1:2] in (" ", "#", "{") or not (others or error or first[1:].isdigit())
        return found

    def wider(self, rows: Indices, width: int) -> Indices:
        """Those of the rows that hold something past the first ``width`` cells."""
        last = self._last[rows]
        edge = np.minimum(self._first[rows] + width, last)
        return np.compress(self._breaks[last] - self._breaks[edge] > last - edge, rows)

    def across(self, row: int) -> Column:
        """The cells of one row, up to its last one that is not blank."""
        breaks = self._breaks[self._first[row] : self._last[row] + 1].astype(np.intp)
        lengths: Indices = np.diff(breaks) - 1
        count = np.flatnonzero(lengths)[-1] + 1
        return Column(
            self._codes, breaks[:count] + 1, lengths[:count], lambda i: f"{self.place(row)}, cell {i + 1}"
        )

    def columns(self, rows: Indices, width: int) -> list[Column]:
        """The first ``width`` columns of these rows. A short row ends in blank cells."""
        require_memory(3 * self._breaks.itemsize * len(rows) * (width + 1), "cutting the rows into cells")
        edges = np.empty((width + 1, len(rows)), self._breaks.dtype)
        steps, size = np.arange(width + 1)[:, None], max(1, (1 << 15) // (width + 1))
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            edges[:, start : start + size] = self._breaks.take(
                np.minimum(self._first[block] + steps, self._last[block])
            )

        def column(k: int) -> Column:
            lengths = np.maximum(edges[k + 1] - edges[k] - 1, 0)
            # A blank cell starts at its closing break, which is always inside the buffer.
            starts = edges[k + 1] - lengths
            return Column(
                self._codes, starts, lengths, lambda i: f"{self.place(int(rows[i]))}, column {k + 1}"
            )

        return [column(k) for k in range(width)]
