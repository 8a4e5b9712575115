"""Checking many functions: streaming the results in order, and resuming from the file that holds them."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NoReturn, TextIO

from certify.cli.checking import STATEMENT, Outcome, Request
from certify.cli.output import EXIT_BAD_INPUT, EXIT_CODES, complain, gravest, say
from certify.core.budget import checkpoint
from certify.core.errors import InputError
from certify.core.text import counted
from certify.engines.executors import current_executor
from certify.formats.files import source_name
from certify.formats.options import ReadOptions
from certify.formats.reading import Entry, entries
from certify.formats.writing import atomic_text
from certify.verifier.definitions import DEFINITIONS

_FLUSH_SECONDS = 0.5


def _refuse(message: str, _: ReadOptions) -> NoReturn:
    raise InputError(message)


def all_entries(paths: Iterable[str], reading: ReadOptions) -> Iterator[Entry]:
    """The functions of every file. A file that cannot be read is one bad function."""
    for path in paths:
        try:
            yield from entries(path, reading)
        except InputError as error:
            name = source_name(path)
            yield Entry(name, _refuse, str(error).removeprefix(f"{name}: "), reading)


class Tally:
    """Counts of the outcomes so far."""

    def __init__(self) -> None:
        self.kinds: Counter[tuple[tuple[tuple[str, str], ...], int]] = Counter()
        self.functions = 0

    def add(self, outcome: Outcome) -> None:
        """Count one function."""
        self.kinds[outcome.statuses, outcome.error_code] += 1
        self.functions += 1

    def exit_code(self, request: Request) -> int:
        """A report exits 0 whatever its verdicts."""
        errors = [error_code for _, error_code in self.kinds]
        answers = [EXIT_CODES[status] for statuses, _ in self.kinds for _, status in statuses]
        return gravest(errors if request.is_report else errors + answers)

    def summary(self) -> str:
        """How many functions came to each status, class by class."""
        counts: dict[str, Counter[str]] = {}
        for (statuses, _), count in self.kinds.items():
            for name, status in statuses:
                counts.setdefault(name, Counter())[status] += count
        errors = sum(count for (_, error_code), count in self.kinds.items() if error_code)
        lines = [
            counted(self.functions, "function") + f", of which {errors:,} could not be checked" * (errors > 0)
        ]
        for name, tally in counts.items():
            lines.append(f"  {name}: " + ", ".join(f"{s} for {tally[s]:,}" for s in EXIT_CODES if tally[s]))
        return "\n".join(lines)


def _saved_outcome(line: bytes, entry: Entry, request: Request) -> Outcome | None:
    """The outcome that a saved line holds, if this request could have written it for this entry."""
    asked = (
        list(DEFINITIONS) if request.is_report else [*request.classes, *[STATEMENT] * bool(request.statement)]
    )
    try:
        saved = json.loads(line)
        if saved["source"] != entry.source:
            return None
        if "error" in saved:
            return Outcome("", error_code=saved["code"] if saved["code"] in (2, 4) else EXIT_BAD_INPUT)
        statuses = tuple((name, verdict["status"]) for name, verdict in saved["verdicts"].items())
        same = list(saved["verdicts"]) == asked and saved.get("options", {}) == request.options
        return Outcome("", statuses) if same and all(s in EXIT_CODES for _, s in statuses) else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _with_digest(request: Request, entry: Entry) -> Outcome:
    """The outcome, with the digest of its input as the last key of its JSON line."""
    from certify.formats.digests import digest_of

    digest, outcome = digest_of(entry), request(entry)
    return replace(outcome, text=f'{outcome.text.removesuffix("}")}, "digest": "{digest}"}}')


def skip_finished(output: Path, remaining: Iterator[Entry], request: Request, tally: Tally) -> None:
    """Advance past the functions that ``output`` has a line for, and cut off a half-written last line."""
    from certify.formats.digests import digest_of

    with output.open("r+b") as file:
        whole = 0
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n") and b'{"source": '.startswith(line[:11]):
                break
            checkpoint("reading the results so far")
            entry = next(remaining, None)
            if entry is None or (outcome := _saved_outcome(line, entry, request)) is None:
                raise InputError(
                    f"{output}, line {number}: this was not written by the same command on the same files, "
                    "so the sweep cannot resume from it. Give the same paths, classes and options, in order"
                )
            if json.loads(line).get("digest") != digest_of(entry):
                raise InputError(
                    f"{output}, line {number}: {entry.source} has changed since this was written, so the "
                    "sweep cannot resume. Remove this line and those after it, or start again"
                )
            tally.add(outcome)
            whole += len(line)
        file.truncate(whole)


def sweep(
    paths: list[str],
    request: Request,
    certificate: Path | None,
    output: Path | None,
    resume: bool,
) -> int:
    """Check every function of the files, and return the exit code."""
    found = all_entries(paths, request.reading)
    first = list(islice(found, 2))
    if len(first) > 1 and request.statement is not None:
        from certify.api.statement import require_well_formed

        require_well_formed(request.statement)
    remaining, tally = chain(first, found), Tally()
    shows_summary = (len(first) > 1 or output is not None) and not request.as_json
    request = replace(request, brief=len(first) > 1, as_json=request.as_json or output is not None)
    with ExitStack() as stack:
        if output is not None:
            if output.exists() and resume:
                skip_finished(output, remaining, request, tally)
            elif output.exists() and output.stat().st_size:
                raise InputError(
                    f"{output} exists. Add --resume to go on with it, or remove it to start again"
                )
            results = stack.enter_context(output.open("a", encoding="utf-8", newline="\n"))
        saver = stack.enter_context(CertificateSaver(certificate, paths))
        flushed = time.monotonic()
        work = request if output is None else partial(_with_digest, request)
        # One function keeps the executor for its own shards.
        for outcome in (current_executor().map if len(first) > 1 else map)(work, remaining):
            tally.add(outcome)
            saver.add(outcome.certificates)
            if outcome.error:
                complain(f"error: {outcome.error}")
            if output is not None:
                results.write(outcome.text + "\n")
            elif outcome.text:
                say(outcome.text)
            if (now := time.monotonic()) - flushed > _FLUSH_SECONDS:
                flushed = now
                (sys.stdout if output is None else results).flush()
                checkpoint(f"{counted(tally.functions, 'function')} checked")
    if shows_summary:
        say(tally.summary())
    return tally.exit_code(request)


class CertificateSaver(ExitStack):
    """Streams certificates to a file that appears, whole, only at the end and only if there are any."""

    def __init__(self, path: Path | None, inputs: list[str]) -> None:
        super().__init__()
        self._path, self._inputs = path, inputs
        self._file: TextIO | None = None

    def add(self, lines: str) -> None:
        """Save these certificates."""
        if self._path is not None and lines:
            if self._file is None:
                self._file = self.enter_context(atomic_text(self._path, self._inputs))
            self._file.write(lines)
