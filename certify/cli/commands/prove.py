"""``certify prove``."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import finish
from certify.cli.searching import check_outputs
from certify.cli.words import is_count
from certify.core.errors import InputError
from certify.core.text import quoted
from certify.formats.writing import write


def command(
    statement: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="A statement, such as `f(A | B) <= f(A) + f(B)`.")
    ] = None,
    classes: options.Classes = None,
    n: Annotated[
        str | None,
        typer.Option("-n", metavar="N", help="The number of items. Default: all, where that is sound."),
    ] = None,
    implies: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS",
            autocompletion=options.complete_class,
            help="Prove an inclusion in this class instead.",
        ),
    ] = None,
    a: options.Factor = "1",
    from_axioms: Annotated[
        bool, typer.Option("--from-axioms", help="Never appeal to a known inclusion.")
    ] = False,
    verify: Annotated[bool, typer.Option("--verify", help="Have a solver's answer confirmed too.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the counterexample here.")
    ] = None,
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """Prove a statement for every function in some classes, or find a counterexample.

    Capital letters range over all sets, and `N` is all items. The search gets 60 seconds unless `--timeout`
    says otherwise.

    Example: certify prove "sum(f(N - {i}) for i in N) >= (n - 1) * f(N)" --class polymatroid -n 4
    """
    from certify.api.prove import prove

    if n is not None and n != "all" and not is_count(n):
        raise InputError(f'-n takes a number of items, or "all", not {quoted(n)}')
    check_outputs(output, certificate)
    size = None if n is None or n == "all" else int(n)
    verdict = prove(
        statement,
        classes or (),
        size,
        implies=implies,
        a=a,
        from_axioms=from_axioms,
        timeout=timeout,
        verify=verify,
    )
    if output is not None and verdict.backing is not None and verdict.backing.function is not None:
        write(verdict.backing.function, output)
    return finish(verdict, as_json, certificate)
