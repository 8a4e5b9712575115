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
from certify.core.verdict import Verdict
from certify.formats.writing import check_apart, write

if TYPE_CHECKING:
    from certify.api.search_results import Found

Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Save the function that is found: .json, .csv, .tsv or .npy."
    ),
]


def check_outputs(
    output: Path | None,
    certificate: Path | None,
    inputs: Sequence[str] = (),
    endings: Sequence[str] = (".json", ".csv", ".tsv", ".npy"),
) -> None:
    """Refuse, before a long search, what could not be saved after it."""
    check_apart({"-o": output, "--certificate": certificate}, inputs)
    if output is not None and output.suffix.lower() not in endings:
        raise InputError(
            f"{printable(output)}: the name must end in {', '.join(endings[:-1])} or {endings[-1]}"
        )


def saved_in(verdict: Verdict, output: Path) -> Verdict:
    """The verdict, saying where its result went."""
    text = f"{verdict.explanation}\nsaved in {printable(output)}"
    return replace(verdict, explanation=text, details=verdict.details | {"output": os.fspath(output)})


def finish_search(
    found: "Found", as_json: bool, output: Path | None, certificate: Path | None, inputs: Sequence[str] = ()
) -> int:
    """Save the function if there is one, then end as any command does."""
    if output is None or found.function is None:
        return finish(found, as_json, certificate, inputs)
    write(found.function, output, inputs)
    return finish(saved_in(found, output), as_json, certificate, inputs)
