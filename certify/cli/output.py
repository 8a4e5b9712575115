"""What commands print and save, and the exit code that goes with it."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from certify.cli.progress import hide_progress
from certify.core.errors import Undecided
from certify.core.text import printable
from certify.core.verdict import Verdict

EXIT_BAD_INPUT = 2
EXIT_INTERNAL = 4
EXIT_CODES = {"holds": 0, "nearly": 0, "fails": 1, "unknown": 3}
_GRAVITY = (0, 3, 1, EXIT_BAD_INPUT, EXIT_INTERNAL)
_COLOURS = {"holds": 32, "accepted": 32, "nearly": 36, "fails": 31, "rejected": 31}


def gravest(codes: Iterable[int]) -> int:
    """The exit code of several outcomes: errors win over ``fails``, which wins over ``unknown``."""
    return max(codes, key=_GRAVITY.index, default=0)


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def painted(status: str, colour: bool, width: int = 0) -> str:
    """A status word, in its colour if colour is wanted."""
    return f"\x1b[{_COLOURS.get(status, 33)}m{status:{width}}\x1b[0m" if colour else f"{status:{width}}"


def say(text: str) -> None:
    """Print a result. Users' text in it must have been through ``printable``."""
    if sys.stdout.isatty():
        hide_progress()
    sys.stdout.write(text + "\n")


def say_json(data: dict[str, Any]) -> None:
    """Print one JSON object on one line."""
    say(json.dumps(data))


def complain(text: str) -> None:
    """Print a message on stderr."""
    hide_progress()
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def verdict_text(verdict: Verdict, colour: bool, width: int = 0) -> str:
    """A verdict for a person. With ``width``, it is a row of a table whose first column is that wide."""
    explanation = verdict.explanation + (
        f" (basis: {verdict.basis})" * (verdict.basis in ("solver", "replay"))
    )
    if width:
        head = f"{verdict.subject:{width}}  {painted(verdict.status, colour, 7)}  "
        return head + explanation.replace("\n", "\n" + " " * (width + 11))
    return f"{verdict.subject}: {painted(verdict.status, colour)}\n  " + explanation.replace("\n", "\n  ")


def say_unknown(source: str, reason: Undecided, as_json: bool) -> int:
    """End the work on one input without a result, and give the exit code."""
    data = {"source": source, "status": "unknown", "explanation": str(reason)}
    say(json.dumps(data) if as_json else f"{printable(source)}: unknown. {reason}")
    return EXIT_CODES["unknown"]


def certificate_lines(verdicts: Iterable[Verdict]) -> str:
    """The certificates of these verdicts, one a line; ``unknown`` has none."""
    documents = (verdict.backing.document() for verdict in verdicts if verdict.backing)
    return "".join(json.dumps(document, separators=(",", ":")) + "\n" for document in documents)


def finish(
    verdict: Verdict, as_json: bool, certificate: Path | None = None, inputs: Iterable[str | Path] = ()
) -> int:
    """End a command that has one verdict: save its certificate if asked, print it, and give the exit code."""
    if certificate is not None and verdict.backing is not None:
        from certify.formats.writing import write_text

        write_text(certificate_lines([verdict]), certificate, inputs)
    say(json.dumps(verdict.to_json()) if as_json else verdict_text(verdict, wants_colour()))
    return EXIT_CODES[verdict.status]
