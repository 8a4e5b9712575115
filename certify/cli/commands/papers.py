"""``certify papers``."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import EXIT_CODES, say, say_json


def command(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Save the certificates and SMT-LIB obligations here."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="ID", help="Repeatable. Run just these statements.")
    ] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """Check every statement of both papers, and print one table of how far each check reaches.

    Example: certify papers --only bciw.lemma-6 -o certificates
    """
    from certify.api.papers import papers

    result = papers(output, only=only or (), timeout=timeout)
    if as_json:
        for row in result.rows:
            say_json(row)
    else:
        say(str(result))
    return EXIT_CODES[result.status]
