"""``certify hunt``."""

from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import EXIT_CODES, say, say_json
from certify.core.errors import InputError


def command(
    statement: Annotated[
        str | None,
        typer.Argument(
            metavar="ID", help="A statement's id, one of its properties as ID/NAME, or a learner."
        ),
    ] = None,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Hunt the paper's own form, without our corrections.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same hunt.")] = 0,
    examples: Annotated[
        int | None, typer.Option(metavar="N", help="Cases for each property. Default: 300.")
    ] = None,
    only_round: Annotated[
        int | None, typer.Option("--round", metavar="R", help="Run only this round, to replay a find.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List what can be hunted.")] = False,
    timeout: options.Timeout = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> int:
    """Search for a counterexample to a learner's guarantee or to a lemma.

    Exits with 1 if it finds one, and with 0 if it finds none, which is not a proof.

    Example: certify hunt bciw.thm-8 --as-printed
    """
    from certify.api.hunt import DEFAULT_EXAMPLES, hunt, hunts

    if listing == (statement is not None):
        raise InputError("give an ID, or --list alone to see the ids")
    if statement is None:
        for listed in hunts():
            if as_json:
                say_json(listed)
            else:
                names = (
                    p["name"].partition("/")[2] + " (also as printed)" * p["as_printed"]
                    for p in listed["properties"]
                )
                say(f"{listed['id']:26} {', '.join(names)}")
        return 0
    result = hunt(
        statement,
        as_printed=as_printed,
        seed=seed,
        examples=DEFAULT_EXAMPLES if examples is None else examples,
        round=only_round,
        timeout=timeout,
        jobs=jobs,
        scheduler=scheduler,
    )
    if as_json:
        say_json(result.to_json())
    else:
        say(str(result))
    return 0 if result.status == "none-found" else EXIT_CODES[result.status]
