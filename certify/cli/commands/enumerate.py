"""``certify enumerate``."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import EXIT_CODES, complain, finish, say, say_json
from certify.core.errors import InputError, Undecided
from certify.core.text import counted, printable


def command(
    n: Annotated[int, typer.Option("-n", metavar="N", help="The number of items.")],
    max_value: Annotated[int, typer.Option(metavar="V", help="Values run from 0 to this.")],
    classes: options.Classes = None,
    count: Annotated[bool, typer.Option("--count", help="Count the tables, and list none.")] = False,
    up_to_isomorphism: Annotated[
        bool,
        typer.Option("--up-to-isomorphism", "--unlabelled", help="Keep one of the tables that differ only by renaming items."),
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the list as JSON lines, once it is complete.")
    ] = None,
    a: options.Factor = "1",
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """List or count every integer table that is in all the classes.

    Each line is a table that `certify check` reads. A list has no time limit unless you give one.

    Example: certify enumerate --class matroid-rank -n 5 --max-value 5 --count
    """
    from certify.api import enumerate as api
    from certify.formats.writing import atomic_output

    census = api.census_of(classes or (), n, max_value, up_to_isomorphism, a)
    if count:
        if output is not None:
            raise InputError("--count lists no tables, so there is nothing for -o to save")
        verdict = api.enumerate(census.classes, n, max_value, count=True, up_to_isomorphism=up_to_isomorphism, a=a, timeout=timeout, jobs=jobs, scheduler=scheduler)
        return finish(verdict, as_json)
    head = "{" + '"status": "holds", ' * (as_json and output is None) + '"order": "bitmask", "values": '

    def batches() -> Iterator[list[str]]:
        for found in api.stream(census, True, timeout, jobs, scheduler):
            if found.count:
                yield [f"{head}{row}}}" for row in found.tables.tolist()]

    try:
        if output is None:
            for lines in batches():
                say("\n".join(lines))
            return 0
        total = 0
        with atomic_output(output) as temporary, temporary.open("w", encoding="utf-8") as file:
            for lines in batches():
                file.write("\n".join(lines) + "\n")
                total += len(lines)
    except Undecided as reason:
        text = f"{reason}; {'the list is not complete' if output is None else 'nothing was saved'}"
        if as_json:
            say_json({"status": "unknown", "explanation": text})
        else:
            complain(f"unknown: {text}")
        return EXIT_CODES["unknown"]
    if as_json:
        say_json({"status": "holds", "count": total, "output": str(output)})
    else:
        say(f"saved {counted(total, 'table')} in {printable(output)}")
    return 0
