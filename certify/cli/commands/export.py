"""``certify export``."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli import options
from certify.cli.output import say, say_json
from certify.core.text import printable


def command(
    certificate: Annotated[str, typer.Argument(metavar="CERTIFICATE", help="A certificate file.")],
    to: Annotated[str, typer.Option("--to", metavar="lean|latex|smtlib", help="What to write.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
    ] = None,
    pick: Annotated[
        str | None,
        typer.Option(metavar="NUMBER|CLASS", help="Which certificate, if the file holds several."),
    ] = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> int:
    """Verify a certificate, and write it for Lean, for a paper, or for an SMT solver.

    `lean` is one file for plain `lean FILE`; `latex` is a claim and its proof, ready to paste; `smtlib` is
    an obligation that must be `unsat`.

    Example: certify export xos.cert.json --to lean -o Claim.lean
    """
    from certify.api.export import export

    text = export(certificate, to, output, pick=pick, timeout=timeout)
    if as_json:
        result = {"text": text} if output is None else {"output": str(output)}
        say_json({"status": "exported", "source": certificate, "to": to.lower(), **result})
    else:
        say(text.removesuffix("\n") if output is None else f"wrote {printable(output)}")
    return 0
