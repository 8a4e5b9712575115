"""Ending a command whose verdict may come with a function to save."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from certify.cli.output import finish
from certify.core.errors import InputError
from certify.core.text import printable
from certify.formats.writing import check_output, write

if TYPE_CHECKING:
    from certify.api.search_results import Found

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Save the function that is found: .json, .csv, .tsv or .npy."),
]


def check_outputs(output: Path | None, certificate: Path | None, inputs: Sequence[str] = ()) -> None:
    """Refuse, before a long search, what could not be saved after it."""
    targets = [check_output(path, inputs) for path in (output, certificate) if path is not None]
    if len(set(targets)) < len(targets):
        raise InputError("-o and --certificate name the same file. Give each its own.")
    if output is not None and output.suffix.lower() not in (".json", ".csv", ".tsv", ".npy"):
        raise InputError(f"{printable(output)}: the name must end in .json, .csv, .tsv or .npy")


def finish_search(found: "Found", as_json: bool, output: Path | None, certificate: Path | None, inputs: Sequence[str] = ()) -> int:
    """Save the function if there is one, then end as any command does."""
    if output is not None and found.function is not None:
        write(found.function, output, inputs)
        text = f"{found.explanation}\nsaved in {printable(output)}"
        found = replace(found, explanation=text, details=found.details | {"output": os.fspath(output)})
    return finish(found, as_json, certificate, inputs)
