"""``certify find``."""

from typing import Annotated

import typer

from certify.cli import options
from certify.cli.searching import Output, check_outputs, finish_search


def command(
    inside: Annotated[
        list[str] | None,
        typer.Option(
            "--in",
            "--class",
            "-c",
            metavar="CLASS",
            autocompletion=options.complete_class,
            help=f"Repeatable. One of: {options.CLASS_NAMES}.",
        ),
    ] = None,
    outside: Annotated[
        list[str] | None,
        typer.Option(
            "--not-in",
            metavar="CLASS",
            autocompletion=options.complete_class,
            help="Repeatable. The function is in none of these.",
        ),
    ] = None,
    n: Annotated[
        int | None, typer.Option("-n", metavar="N", help="Exactly this many items. Default: the fewest.")
    ] = None,
    output: Output = None,
    a: options.Factor = "1",
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """Find the smallest function that is in some classes and outside others.

    It has the fewest items, and then the smallest integer values. Exits 1 if it is proved that there is none.

    Example: certify find --in xos --not-in submodular -o example.json
    """
    from certify.api.find import find

    check_outputs(output, certificate)
    return finish_search(
        find(inside or (), outside or (), n, a=a, timeout=timeout), as_json, output, certificate
    )
