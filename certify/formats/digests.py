"""A short digest of a function's input, by which a resumed sweep sees that it was edited."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from certify.core.sets import Ground
from certify.formats.contents import Entry


def _pieces(payload: object) -> Iterator[bytes]:
    if isinstance(payload, Path):
        # Loading the entry reports a file that cannot be read.
        with suppress(OSError), payload.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").digest()
    elif isinstance(payload, bytes):
        yield payload
    elif isinstance(payload, str):
        yield payload.encode(errors="backslashreplace")
    elif isinstance(payload, int | Fraction):
        yield b"%x/%x" % payload.as_integer_ratio()
    elif isinstance(payload, Ground):
        yield from _pieces(payload.labels)
    elif isinstance(payload, tuple | list | frozenset):
        yield b"%d parts" % len(payload)
        for part in sorted(payload) if isinstance(payload, frozenset) else payload:
            yield from _pieces(part)
    else:
        raise TypeError(f"there is no digest of a {type(payload).__name__}")


def digest_of(entry: Entry) -> str:
    """The same in every process for the same input."""
    digest = hashlib.sha256()
    for piece in _pieces(entry.payload):
        digest.update(b"%d:" % len(piece))
        digest.update(piece)
    return digest.hexdigest()[:16]
