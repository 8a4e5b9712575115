"""Reading set functions from files. Each format's module is imported only when a file needs it."""

import io
import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from certify.core.errors import InputError, located
from certify.core.limits import require_table
from certify.core.listing import Listing
from certify.core.setfunction import SetFunction
from certify.core.sets import rows_of
from certify.formats.contents import Entry, Records, Samples
from certify.formats.files import PathLike, decoded, numbered_lines, opened, read_rest, source_name, suffix_of
from certify.formats.options import ReadOptions

__all__ = ["Entry", "Samples", "entries", "read", "read_all", "read_partial", "read_samples"]

_BY_SUFFIX = {f".{name}": name for name in ("json", "jsonl", "csv", "tsv", "npy", "npz", "cats")}
_BY_SUFFIX |= {".ndjson": "jsonl"} | dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "xlsx")
_HEAD_LINES = 200


def _binary_format(start: bytes) -> str | None:
    if start.startswith(b"\x93NUMPY"):
        return "npy"
    if start.startswith(b"PK\x03\x04"):
        return "npz" if b".npy" in start[:200] else "xlsx"
    return "xlsx" if start.startswith(b"\xd0\xcf\x11\xe0") else None


def _text_format(lines: list[str], options: ReadOptions) -> str:
    start = "".join(line[:200].strip() + "\n" for line in lines if line.lstrip()[0] not in "%#")
    if re.search(r"(?im)^(goods|bids|dummy)[ \t]+\d+\s+(goods|bids|dummy)[ \t]+\d", start):
        return "cats"
    if options.rank is not None or (re.search(r"(?m)^0*\*[*0]*$", start) and not re.search("[,;\t]", start)):
        return "matroid"
    # A table can start with a set too, as in `{},0` or `[1, 2];5`.
    if re.match(r'\{\s*"[^"]*"\s*:|\[\s*[{\[]|\[[^\]]*(\]\n|\Z)', start):
        return "json"
    return "csv"


def _text_entries(text: TextIO, name: str, kind: str | None, options: ReadOptions) -> Iterator[Entry]:
    lines = numbered_lines(text, name)
    head: list[tuple[int, str]] = []
    if kind is None:
        for numbered in islice(lines, _HEAD_LINES):
            head.append(numbered)
            if len(numbered[1]) > 10_000:
                break
        kind = _text_format([line for _, line in head], options)
    if kind in ("json", "jsonl"):
        from certify.formats.jsonfiles import parse_function
        from certify.formats.jsontext import documents

        for source, document in documents(chain(head, lines), name, kind == "jsonl"):
            yield Entry(source, parse_function, document, options)
    elif kind == "matroid":
        from certify.formats.matroids import matroid_entries

        yield from matroid_entries(chain(head, lines), name, options)
    elif kind == "cats":
        from certify.formats.cats import bidder_entries

        yield from bidder_entries(chain(head, lines), name, options)
    else:
        from certify.formats.tables import parse_delimited

        before = [0] + [number for number, _ in head]
        start = "".join("\n" * (k - last - 1) + line for last, (k, line) in zip(before, head, strict=False))
        yield Entry(name, parse_delimited, start + read_rest(text, name), options)


def _stream_entries(stream: io.BufferedReader, path: PathLike, options: ReadOptions) -> Iterator[Entry]:
    name = source_name(path)
    kind = options.format or _binary_format(stream.peek(256)) or _BY_SUFFIX.get(suffix_of(path))
    if kind in ("npy", "npz", "xlsx"):
        # An ordinary file is opened again when it is loaded, so that its entry stays small.
        plain = type(stream) is io.BufferedReader and os.fspath(path) != "-" and stream.seekable()
        payload = Path(path).absolute() if plain else read_rest(stream, name)
        if kind == "xlsx":
            from certify.formats.workbooks import parse_workbook

            yield Entry(name, parse_workbook, payload, options)
        else:
            from certify.formats.arrays import parse_npy, parse_npz

            yield Entry(name, parse_npy if kind == "npy" else parse_npz, payload, options)
    else:
        # A bad byte is refused when its entry is loaded, so that it spoils one function of a batch.
        with decoded(stream, options.encoding, "surrogateescape") as text:
            yield from _text_entries(text, name, kind, options)


def entries(path: PathLike, options: ReadOptions) -> Iterator[Entry]:
    """Each function of a file, unparsed, as the file is read. There is at least one."""
    with opened(path) as stream:
        yield from _stream_entries(stream, path, options)


def read_all(path: PathLike, **options: Any) -> Iterator[SetFunction]:
    """Each function of a file, as the file is read. ``-`` is standard input; see ``ReadOptions``."""
    return map(Entry.load, entries(path, ReadOptions.of(**options)))


def _only_entry(path: PathLike, options: ReadOptions) -> Entry:
    first, *others = islice(entries(path, options), 2)
    if others:
        bidders = " Choose one with --bidder." if first.source.endswith(": bidder 1") else ""
        raise InputError(
            f"{source_name(path)}: the file holds several functions, and one is needed here.{bidders} "
            "In Python, certify.read_all yields each of them."
        )
    return first


def read(path: PathLike, **options: Any) -> SetFunction:
    """The one function of a file. ``-`` is standard input; see ``ReadOptions`` for the options."""
    return _only_entry(path, ReadOptions.of(**options)).load()


def _records(entry: Entry) -> Records:
    found = entry.contents()
    if isinstance(found, Records):
        found = found.with_empty(entry.options.empty)
        if not entry.options.moebius:
            return found
        found = found.function(moebius=True)
    require_table(found.n, 16 + found.n)
    return Records(found.ground, rows_of(np.arange(1 << found.n), found.n), found.table(), str)


def read_partial(path: PathLike, **options: Any) -> Listing:
    """The sets that have a value, each once, by increasing bitmask. A blank value is a hole."""
    entry = _only_entry(path, ReadOptions.of(**options))
    with located(entry.source):
        return _records(entry).listing().distinct()


def read_samples(path: PathLike, **options: Any) -> Samples:
    """Labelled sets, in the order of the file. A set may repeat, even with another value."""
    entry = _only_entry(path, ReadOptions.of(**options))
    with located(entry.source):
        records = _records(entry)
        if records.blank:
            raise InputError(f"{records.blank}. Give it a value, or remove it.")
    return Samples(records.ground, records.rows, records.values)
