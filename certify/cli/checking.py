"""Checking one function of a file, from its entry to the text that is printed. It runs in any process."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from certify.api.check import check, classify
from certify.cli.output import (
    EXIT_BAD_INPUT,
    EXIT_CODES,
    EXIT_INTERNAL,
    certificate_lines,
    gravest,
    painted,
    verdict_text,
)
from certify.core.budget import or_default
from certify.core.errors import InputError, located
from certify.core.setfunction import SetFunction
from certify.core.text import counted, printable
from certify.core.verdict import Verdict
from certify.formats.options import ReadOptions

if TYPE_CHECKING:
    from certify.classes.beyond import Formula
    from certify.formats.reading import Entry

STATEMENT = "statement"


@dataclass(frozen=True)
class Outcome:
    """What one function came to: its text, its certificates, and each class's status or else an error."""

    text: str
    statuses: tuple[tuple[str, str], ...] = ()
    certificates: str = ""
    error: str | None = None
    error_code: int = 0

    @property
    def code(self) -> int:
        """The exit code, had this been the only function."""
        return gravest([self.error_code, *(EXIT_CODES[status] for _, status in self.statuses)])


@dataclass(frozen=True)
class Request:
    """What is asked about each function, and how to write the answer. No classes or statement means all."""

    classes: tuple[str, ...]
    statement: str | None
    tolerance: str | None
    a: str
    timeout: float | None
    verify: bool
    as_json: bool
    colour: bool
    certificates: bool
    reading: ReadOptions
    brief: bool = False

    @property
    def is_report(self) -> bool:
        """Whether the user asked no particular question."""
        return not self.classes and self.statement is None

    @cached_property
    def options(self) -> dict[str, str | bool]:
        """Whatever was given that can change an answer. Results record it, so that no sweep mixes two."""
        own = {"statement": self.statement, "tolerance": self.tolerance, "verify": self.verify}
        given = (
            own
            | {"a": self.a != "1" and self.a}
            | dict(vars(self.reading).items() - vars(ReadOptions()).items())
        )
        return {key: v is True or str(v) for key, v in given.items() if v is not None and v is not False}

    def verdicts(self, function: "SetFunction | Formula") -> dict[str, Verdict]:
        """Answer the request."""
        found: dict[str, Verdict] = {}
        tolerance, timeout, verify = self.tolerance, self.timeout, self.verify
        if self.classes or self.is_report:
            names = self.classes or None
            found |= classify(function, names, tolerance=tolerance, a=self.a, timeout=timeout, verify=verify)
        if self.statement is not None:
            text = self.statement
            found[STATEMENT] = check(
                function, statement=text, tolerance=tolerance, timeout=timeout, verify=verify
            )
        return found

    def outcome(
        self, source: str, n: int | str, verdicts: Mapping[str, Verdict], title: str | None = None
    ) -> Outcome:
        """Write the answer."""
        if self.as_json:
            listed = {name: verdict.to_json() for name, verdict in verdicts.items()}
            options = {"options": self.options} if self.options else {}
            name = {"name": title} if title else {}
            text = json.dumps({"source": source, **name, "n": n, **options, "verdicts": listed})
        else:
            source += f" ({title})" if title else ""
            text = self._line(source, verdicts) if self.brief else self._page(source, n, verdicts)
        statuses = tuple((name, verdict.status) for name, verdict in verdicts.items())
        return Outcome(text, statuses, certificate_lines(verdicts.values()) if self.certificates else "")

    def __call__(self, entry: "Entry") -> Outcome:
        """Check one entry. A bad function is an outcome like any other, so that a sweep goes on."""
        try:
            function = entry.load()
            with located(entry.source):
                return self.outcome(entry.source, function.n, self.verdicts(function), function.title)
        except InputError as error:
            return self._error(entry.source, str(error), EXIT_BAD_INPUT)
        except MemoryError:
            return self._error(entry.source, f"{entry.source}: the job ran out of memory", EXIT_BAD_INPUT)
        except Exception:
            import traceback

            return self._error(
                entry.source, f"{entry.source}: internal error\n{traceback.format_exc()}", EXIT_INTERNAL
            )

    def _error(self, source: str, message: str, code: int) -> Outcome:
        text = (
            json.dumps({"source": source, "status": "error", "error": message, "code": code}) * self.as_json
        )
        return Outcome(text, error=message, error_code=code)

    def _page(self, source: str, n: int | str, verdicts: Mapping[str, Verdict]) -> str:
        items = counted(n, "item") if isinstance(n, int) else "every number of items"
        limit = or_default(self.timeout)
        lines = [f"{printable(source)}: {items}" + f", time limit {limit:g} s" * self.is_report]
        width = max(len(verdict.subject) for verdict in verdicts.values()) if self.is_report else 0
        lines += [verdict_text(verdict, self.colour, width) for verdict in verdicts.values()]
        if any(
            verdict.status == "unknown" and "time limit" in verdict.explanation
            for verdict in verdicts.values()
        ):
            lines.append("Allow more time with --timeout SECONDS, or --timeout inf.")
        if any(verdict.backing and not verdict.verified for verdict in verdicts.values()):
            lines.append("Some of this evidence has not been through the verifier; --verify rechecks it.")
        elif self.verify:
            lines.append("All evidence was rechecked.")
        return "\n".join(lines)

    def _line(self, source: str, verdicts: Mapping[str, Verdict]) -> str:
        by_status: dict[str, list[str]] = {}
        for name, verdict in verdicts.items():
            by_status.setdefault(verdict.status, []).append(name)
        parts = (f"{painted(status, self.colour)}: {', '.join(names)}" for status, names in by_status.items())
        lines = [f"{printable(source)}  {'; '.join(parts)}"]
        if not self.is_report:
            unmet = (verdict for verdict in verdicts.values() if verdict.status in ("fails", "unknown"))
            lines += [f"  {v.subject}: {v.explanation}".replace("\n", "\n    ") for v in unmet]
        return "\n".join(lines)
