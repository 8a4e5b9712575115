"""Certificates on disk: one a file, one a line, or a folder of such files."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from certify.core.errors import InputError, located
from certify.core.text import quoted
from certify.formats.files import PathLike, decoded, numbered_lines, opened, source_name, suffix_of
from certify.formats.jsontext import documents, parse_json


def _certificate_files(folder: PathLike) -> list[Path]:
    def unreadable(error: OSError) -> NoReturn:
        raise InputError(f"{source_name(error.filename)}: cannot be read: {error.strerror}")

    files = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder, onerror=unreadable)
        for name in names
        if suffix_of(name) in (".json", ".jsonl") and not name.startswith(".")
    )
    if not files:
        raise InputError(f"{source_name(folder)}: the folder holds no .json or .jsonl file")
    return files


def certificate_texts(path: PathLike) -> Iterator[tuple[str, str]]:
    """The source and the unparsed text of each certificate in a file or under a folder."""
    for file in _certificate_files(path) if os.path.isdir(path) else [path]:
        name = source_name(file)
        with opened(file) as stream, decoded(stream) as text:
            yield from documents(numbered_lines(text, name), name, suffix_of(file) == ".jsonl")


def _no_decimal(text: str) -> NoReturn:
    raise InputError(f'a certificate holds integers and "p/q" strings, not the decimal {quoted(text)}')


def parse_certificate(source: str, text: str) -> dict[str, Any]:
    """Parse the text of one certificate. Whether it proves anything is for the verifier to say."""
    with located(source):
        certificate = parse_json(text, _no_decimal)
        if not isinstance(certificate, dict):
            raise InputError("a certificate must be a JSON object")
    return certificate


def read_certificates(path: PathLike) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each certificate in a file or under a folder, with its source."""
    for source, text in certificate_texts(path):
        yield source, parse_certificate(source, text)
