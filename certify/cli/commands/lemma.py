"""``certify lemma``."""

from typing import Annotated, Any

import typer

from certify.cli import options
from certify.cli.output import (
    EXIT_BAD_INPUT,
    EXIT_CODES,
    certificate_lines,
    painted,
    say,
    say_json,
    wants_colour,
)
from certify.cli.reading import with_read_options
from certify.cli.words import read_value
from certify.core.errors import InputError, located
from certify.core.text import printable, quoted
from certify.formats.options import ReadOptions


def _list_entries(as_json: bool) -> None:
    from certify.catalogue import Form, entries
    from certify.catalogue.replay import about, caveats

    for entry in entries().values():
        if as_json:
            head = {"id": entry.id, "status": "listed", "about": about(entry), "statement": entry.statement}
            notes = {"not_proved": entry.core_of or None, "derived": entry.derived or None}
            takes = {"premises": entry.premises, "parameters": list(entry.parameters)}
            say_json(head | notes | takes | {"as_printed": entry.printed and entry.printed.statement})
        else:
            words = ["FILE"] * (entry.premises is not None) + entry.options()
            lines = [" ".join([entry.id, *(f"[{word}]" for word in words)]), entry.statement]
            lines += caveats(entry, Form.DEFAULT)
            if entry.premises is not None:
                lines.append(f"FILE: {', '.join(entry.premises) or 'any function'}; {entry.reach()}.")
            say("\n    ".join(lines))


def _split(words: list[str]) -> tuple[list[str], dict[str, Any]]:
    """The file, if there is one, and the parameters."""
    files: list[str] = []
    parameters: dict[str, Any] = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not (equals and key.isidentifier()):
            files.append(word)
        elif key in parameters:
            raise InputError(f"{quoted(key)} is given twice")
        else:
            with located(key):
                parameters[key] = read_value(text)
    if len(files) > 1:
        raise InputError(f"{quoted(files[1])}: give one file at most, and each parameter as key=value")
    return files, parameters


@with_read_options
def command(
    name: Annotated[
        str | None, typer.Argument(metavar="ID", help="A statement, as `--list` spells it.")
    ] = None,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE] [KEY=VALUE]...", help="Your own function, and your own parameters."),
    ] = None,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Run the printed form, where the default is a corrected one.")
    ] = False,
    list_all: Annotated[bool, typer.Option("--list", help="Show every statement and what it takes.")] = False,
    certificate: options.CertificatePath = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Check one statement of the papers: certify its premises, then show both sides of each step.

    Alone, an id runs the default instances and every proof beyond them. An unmet premise exits 2.

    Example: certify lemma bciw.claim-1 examples/xos.json
    """
    from certify.api.lemma import run_lemma
    from certify.catalogue import Instance, UnmetPremise
    from certify.formats.reading import read
    from certify.formats.writing import check_output, write_text

    if list_all == (name is not None):
        raise InputError("give the id of a statement, or --list to see them")
    if name is None:
        _list_entries(as_json)
        return 0
    files, parameters = _split(words or [])
    if certificate is not None:
        check_output(certificate, files)
    function = read(files[0], **reading.keywords()) if files else None
    try:
        report = run_lemma(name, Instance(function, parameters), as_printed, timeout)
    except UnmetPremise as unmet:
        if not as_json:
            unmet.args = (": ".join([*map(printable, files), str(unmet)]),)
            raise
        found = {"premise": unmet.premise, "witness": unmet.witness, "explanation": str(unmet)}
        say_json({"id": name, "status": "unmet-premise"} | found)
        return EXIT_BAD_INPUT
    if certificate is not None and (lines := certificate_lines(report.parts)):
        write_text(lines, certificate, files)
    if as_json:
        say_json(report.to_json())
    else:
        body = report.explanation.replace("\n", "\n  ")
        say(f"{report.subject}: {painted(report.status, wants_colour())}\n  {body}")
    return EXIT_CODES[report.status]
