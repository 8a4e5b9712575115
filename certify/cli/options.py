"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from certify.verifier.definitions import ALIASES, DEFINITIONS


def complete_class(incomplete: str) -> list[str]:
    """Class names, for shell completion."""
    return [name for name in (*DEFINITIONS, *ALIASES) if name.startswith(incomplete)]


CLASS_NAMES = ", ".join(DEFINITIONS)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Timeout = Annotated[
    float | None,
    typer.Option(
        "--timeout", metavar="SECONDS", help="Give up with `unknown` after this long; `inf` for never."
    ),
]
CertificatePath = Annotated[
    Path | None, typer.Option("--certificate", metavar="PATH", help="Save the certificates here, one a line.")
]
Classes = Annotated[
    list[str] | None,
    typer.Option(
        "--class",
        "-c",
        metavar="CLASS",
        autocompletion=complete_class,
        help=f"Repeatable. One of: {CLASS_NAMES}.",
    ),
]
Tolerance = Annotated[
    str | None,
    typer.Option(
        "--tolerance", metavar="NUMBER", help="How far each value may be off. Default: 0 unless rounded."
    ),
]
Factor = Annotated[str, typer.Option("--a", metavar="NUMBER", help="The factor a of self-bounding.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="Work in this many processes.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Work on this existing Dask cluster.")
]
