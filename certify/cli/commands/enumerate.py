"""``certify enumerate``."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import EXIT_CODES, certificate_lines, complain, finish, say, say_json
from certify.cli.searching import check_outputs, saved_in
from certify.core.errors import InputError, Undecided
from certify.formats.writing import atomic_text, write_text


@contextmanager
def _writer(output: Path | None) -> Iterator[Callable[[str], object]]:
    """Where some lines go: to the screen at once, or to a file that appears only when it is whole."""
    if output is None:
        yield say
        return
    with atomic_text(output) as file:
        yield lambda lines: file.write(lines + "\n")


def command(
    n: Annotated[int, typer.Option("-n", metavar="N", help="The number of items.")],
    max_value: Annotated[int, typer.Option(metavar="V", help="Values run from 0 to this.")],
    classes: options.Classes = None,
    count: Annotated[bool, typer.Option("--count", help="Count the tables, and list none.")] = False,
    up_to_isomorphism: Annotated[
        bool,
        typer.Option(
            "--up-to-isomorphism",
            "--unlabelled",
            help="Keep one of the tables that differ only by renaming items.",
        ),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the list as JSON lines, once it is complete."
        ),
    ] = None,
    a: options.Factor = "1",
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """List or count every integer table that is in all the classes.

    Each line is a table that `certify check` reads. A list has no time limit unless you give one.
    The certificate claims the number of tables, which `certify verify` counts again.

    Example: certify enumerate --class matroid-rank -n 5 --max-value 5 --count
    """
    from certify.api.enumerate import census_of, count_tables, stream, tally
    from certify.verifier.claims.census import out_of_reach

    census = census_of(classes or (), n, max_value, up_to_isomorphism, a)
    if count and output is not None:
        raise InputError("--count lists no tables, so there is nothing for -o to save")
    if certificate is not None and (obstacle := out_of_reach(census.classes, n, max_value)):
        raise InputError(f"there would be no certificate: {obstacle}")
    check_outputs(output, certificate, endings=(".jsonl", ".json"))
    if count:
        return finish(count_tables(census, timeout, jobs, scheduler), as_json, certificate)
    head = "{" + '"status": "holds", ' * (as_json and output is None) + '"order": "bitmask", "values": '
    total = 0
    try:
        with _writer(output) as write, closing(stream(census, True, timeout, jobs, scheduler)) as harvests:
            for found in harvests:
                if found.count:
                    write("\n".join(f"{head}{row}}}" for row in found.tables.tolist()))
                total += found.count
    except Undecided as reason:
        text = f"{reason}; {'the list is not complete' if output is None else 'nothing was saved'}"
        if as_json:
            say_json({"status": "unknown", "explanation": text})
        else:
            complain(f"unknown: {text}")
        return EXIT_CODES["unknown"]
    verdict = tally(census, total)
    if output is not None:
        return finish(saved_in(verdict, output), as_json, certificate)
    if certificate is not None:
        write_text(certificate_lines([verdict]), certificate)
    return 0
