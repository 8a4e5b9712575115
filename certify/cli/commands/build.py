"""``certify build``."""

from pathlib import Path
from typing import Annotated, Any

import typer

from certify.cli import options
from certify.cli.output import say, say_json
from certify.cli.words import read_value
from certify.core.budget import time_limit
from certify.core.documents import function_document
from certify.core.errors import InputError, located
from certify.core.text import counted, printable, quoted


def _arguments(pairs: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The arguments, and the files that were read for them."""
    from certify.families.registry import OPERANDS
    from certify.formats.reading import read

    arguments: dict[str, Any] = {}
    inputs: list[str] = []
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals or key in arguments:
            raise InputError(f"{quoted(pair)}: give each argument once, as key=value")
        with located(printable(key)):
            if key in OPERANDS and text.lstrip()[:1] not in ("[", "{"):
                inputs += (paths := text.split(",") if key == "functions" else [text])
                arguments[key] = [read(path) for path in paths] if key == "functions" else read(text)
            else:
                arguments[key] = text if key == "text" else read_value(text)
    return arguments, inputs


def _list_families(as_json: bool) -> None:
    from certify.families.registry import builders, usage

    for name, builder in builders().items():
        summary = (builder.__doc__ or "").strip().partition("\n")[0]
        if as_json:
            say_json({"status": "holds", "name": name, "arguments": usage(name), "summary": summary})
        else:
            say(f"{name} {usage(name)}".rstrip() + f"\n    {summary}")


def command(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A family or an operation.")] = None,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="A number, a list such as `1,2,3`, JSON, or files."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="`.json` stays compact; `.csv` or `.npy` is a table."
        ),
    ] = None,
    list_all: Annotated[bool, typer.Option("--list", help="Show every name with its arguments.")] = False,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """Make a function from a named family, or from other functions.

    Without `-o` the function goes to standard output, where `certify check -` can read it.

    Example: certify build budget-additive weights=3,1,4,1,5 budget=6 -o budget.json
    """
    from certify.api.build import build
    from certify.formats.writing import write

    if list_all == (name is not None):
        raise InputError("give the name of a family, or --list to see them")
    if name is None:
        _list_families(as_json)
        return 0
    with time_limit(timeout):
        arguments, inputs = _arguments(pairs or [])
        function = build(name, **arguments)
        if output is not None:
            write(function, output, inputs)
    if as_json:
        result = {"function": function_document(function)} if output is None else {"output": str(output)}
        say_json({"status": "holds", "n": function.n} | result)
    elif output is None:
        say_json(function_document(function))
    else:
        say(f"wrote {printable(output)}: {printable(name)} on {counted(function.n, 'item')}")
    return 0
