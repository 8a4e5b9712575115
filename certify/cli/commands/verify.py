"""``certify verify``."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any

import typer

from certify.api.verify import EXPECTATIONS, verify
from certify.cli import options
from certify.cli.output import EXIT_BAD_INPUT, complain, gravest, painted, say, say_json, wants_colour
from certify.cli.reading import with_read_options
from certify.core.budget import checkpoint
from certify.core.errors import InputError, NotCovered, Rejected, Undecided, located
from certify.core.listing import Incomplete
from certify.core.setfunction import SetFunction, excerpt_of
from certify.core.text import counted, no_such, printable
from certify.formats.certificates import certificate_texts, parse_certificate
from certify.formats.options import ReadOptions
from certify.formats.reading import entries, read_partial
from certify.verifier.binding import require_same_function
from certify.verifier.envelope import open_certificate

_CODES = {
    "accepted": 0,
    "rejected": 1,
    "unreadable": EXIT_BAD_INPUT,
    "not-covered": EXIT_BAD_INPUT,
    "unknown": 3,
}


class _Inputs:
    """The functions of ``--input``. Certificates come in order, so a search starts at the last match."""

    def __init__(self, path: str, reading: ReadOptions) -> None:
        self._path, self._entries, self._last = path, list(entries(path, reading)), 0
        if not self._entries:
            raise InputError(f"{path} holds no function")
        try:
            self._function = self._entries[0].load()
        except Incomplete:
            given = read_partial(path, **reading.keywords())
            values = dict(zip(given.masks.tolist(), given.values.tolist(), strict=True))
            self._function = excerpt_of(values, given.ground)

    def subject_of(self, document: object) -> SetFunction:
        """The function that a certificate is about; if there is only one, that one."""
        if (count := len(self._entries)) == 1:
            return self._function
        certified = open_certificate(document).function
        for index in chain(range(self._last, count), range(self._last)):
            function = self._function if index == self._last else self._entries[index].load()
            with suppress(Rejected):
                require_same_function(certified, function)
                self._last, self._function = index, function
                return function
        raise Rejected(f"the certificate is about none of the {count:,} functions of {self._path}")


@dataclass(frozen=True)
class _Verification:
    inputs: _Inputs | None
    expect: str | None
    lean: bool
    timeout: float | None

    def of_text(self, source: str, text: str) -> dict[str, Any]:
        try:
            document = parse_certificate(source, text)
            with located(source):
                function = self.inputs.subject_of(document) if self.inputs else None
                accepted = verify(
                    document, function, expect=self.expect, lean=self.lean, timeout=self.timeout
                )
        except NotCovered as error:
            return {"source": source, "status": "not-covered", "reason": str(error)}
        except InputError as error:
            return {"source": source, "status": "unreadable", "reason": str(error)}
        except Rejected as error:
            return {"source": source, "status": "rejected", "reason": str(error)}
        except Undecided as error:
            return {"source": source, "status": "unknown", "reason": str(error)}
        found = {"statement": accepted.statement, "claim": accepted.claim, "basis": accepted.basis}
        return {"source": source, "status": "accepted", **found, "lean": accepted.lean, "text": str(accepted)}

    def of_path(self, path: str) -> Iterator[dict[str, Any]]:
        try:
            for source, text in certificate_texts(path):
                yield self.of_text(source, text)
        except InputError as error:
            yield {"source": path, "status": "unreadable", "reason": str(error)}


@with_read_options
def command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Certificate files, or folders of them.")
    ],
    input_file: Annotated[
        str | None,
        typer.Option(
            "--input", metavar="FILE", help="Accept only certificates about a function of this file."
        ),
    ] = None,
    expect: Annotated[
        str | None, typer.Option(metavar="STATUS", help="Accept only claims of `holds`, `nearly` or `fails`.")
    ] = None,
    lean: Annotated[bool, typer.Option("--lean", help="Have Lean's kernel check each claim too.")] = False,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    *,
    reading: ReadOptions,
) -> int:
    """Recheck certificates, and print each claim that was checked.

    Exits 0 if all are accepted, 1 if one is rejected, 2 if one is unreadable.

    Example: certify verify xos.cert.json --input examples/xos.json --expect holds
    """
    if expect not in (None, *EXPECTATIONS):
        raise InputError(no_such("status to expect", expect, EXPECTATIONS))
    if lean:
        from certify.exporters.lean.running import find_lean

        find_lean()
    inputs = None if input_file is None else _Inputs(input_file, reading)
    verification, colour = _Verification(inputs, expect, lean, timeout), wants_colour()
    counts = dict.fromkeys(_CODES, 0)
    for result in (result for path in paths for result in verification.of_path(path)):
        status, text = result["status"], result.pop("text", None) or result["reason"]
        counts[status] += 1
        if as_json:
            say_json(result)
        elif _CODES[status] == EXIT_BAD_INPUT:
            complain(f"error: {text}")
        else:
            say(f"{printable(result['source'])}: {painted(status, colour)}: {printable(text)}")
        checkpoint(f"{counted(sum(counts.values()), 'certificate')} verified")
    if not any(counts.values()):
        raise InputError("there are no certificates in " + ", ".join(paths))
    if sum(counts.values()) > 1 and not as_json:
        say(", ".join(f"{count:,} {status}" for status, count in counts.items() if count))
    return gravest(_CODES[status] for status, count in counts.items() if count)
