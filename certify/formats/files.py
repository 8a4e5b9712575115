"""Opening what the user names: a file, a compressed file, or standard input."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any, TextIO

from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.text import printable, quoted

PathLike = str | os.PathLike[str]
_COMPRESSIONS = {".xz": "lzma", ".gz": "gzip", ".bz2": "bz2"}
_PIECE = 1 << 22
# Parsed, a text takes several times its own size.
_GROWTH = 6
_ENCODING_ADVICE = (
    "Save it as UTF-8, or name its encoding: --encoding utf-16 for Excel's Unicode Text and PowerShell's >, "
    "utf-16-le if that has no byte-order mark, cp1252 for Excel's plain CSV."
)


def source_name(path: PathLike) -> str:
    """What messages and results call this file."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not a {type(path).__name__}")
    return "standard input" if os.fspath(path) == "-" else printable(os.fspath(path))


def suffix_of(path: PathLike) -> str:
    """The suffix that tells the format, in lower case: ``.txt`` for ``n09r04.TXT.xz``."""
    name = Path(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSIONS else name).suffix


@contextmanager
def opened(path: PathLike) -> Iterator[io.BufferedReader]:
    """The bytes of a file. A failure to read or decode them, inside the block too, is an ``InputError``."""
    name = source_name(path)
    failures: tuple[type[Exception], ...] = (OSError, EOFError)
    opener: Any = open
    if compression := _COMPRESSIONS.get(Path(path).suffix.lower()):
        opener = import_module(compression).open
        failures += (import_module("lzma").LZMAError, import_module("zlib").error)
    try:
        with ExitStack() as stack:
            if os.fspath(path) != "-":
                yield stack.enter_context(opener(path, "rb"))
            else:
                stream: Any = sys.stdin.buffer
                yield stream if hasattr(stream, "peek") else io.BufferedReader(io.BytesIO(stream.read()))
    except UnicodeError:
        raise InputError(f"{name}: the text is not in the expected encoding. {_ENCODING_ADVICE}") from None
    except failures as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def decoded(
    stream: io.BufferedReader, encoding: str | None = None, errors: str = "strict"
) -> Iterator[TextIO]:
    """The text of a stream, with every line end as a newline. The stream stays open."""
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8-sig", errors)
    except LookupError:
        raise InputError(f"there is no text encoding {quoted(encoding)}") from None
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()


def require_decoded(text: str) -> None:
    """Refuse text in which ``surrogateescape`` has marked a byte that is not in the encoding."""
    if not text.isascii() and (bad := re.search("[\udc80-\udcff]", text)):
        line = text.count("\n", 0, bad.start()) + 1
        place = f"line {line}: " * ("\n" in text.rstrip())
        raise InputError(f"{place}the text is not in the expected encoding. {_ENCODING_ADVICE}")


def read_rest(stream: Any, name: str) -> Any:
    """All that is left of a text or binary stream, unless it is too large to parse."""
    pieces = [stream.read(_PIECE)]
    while pieces[-1]:
        require_memory(_GROWTH * _PIECE * (len(pieces) - 1), f"{name}: reading it")
        pieces.append(stream.read(_PIECE))
    return pieces[-1].join(pieces)


def numbered_lines(text: TextIO, name: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers, unless one is too large to parse."""
    number = 0
    while line := text.readline(_PIECE):
        number += 1
        if line[-1] != "\n":
            pieces = [line]
            while pieces[-1] and pieces[-1][-1] != "\n":
                require_memory(_GROWTH * _PIECE * len(pieces), f"{name}: reading line {number}")
                pieces.append(text.readline(_PIECE))
            line = "".join(pieces)
        if number == 1 and "\0" in line:
            raise InputError(f"{name}: line 1 has the character \\x00, as UTF-16 has. {_ENCODING_ADVICE}")
        if not line.isspace():
            yield number, line


@contextmanager
def reopened(payload: PathLike | bytes) -> Iterator[IO[bytes]]:
    """A seekable stream over an ordinary file, or over bytes that were read earlier."""
    try:
        with io.BytesIO(payload) if isinstance(payload, bytes) else open(payload, "rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
