"""The whole catalogue at once."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from certify.api.lemma import LemmaReport, gravest, run_lemma
from certify.api.verify import obligations_of
from certify.catalogue import Instance, entries, find_entry
from certify.core.budget import time_limit
from certify.core.documents import Document
from certify.core.errors import InputError
from certify.core.numbers import read_number
from certify.core.text import html_table, printable
from certify.core.verdict import Status, Verdict
from certify.formats.writing import write_text

_HEAD = ("statement", "scope", "basis", "result", "tightest ratio")
_LEGEND = (
    'A row speaks of its scope alone. "finite core": the theorem is asymptotic or about information,\n'
    'and is not proved here. "derived": a constant or a construction is not quoted from the paper.\n'
    "The ratio is the largest left side / right side that one of the statement's own bounds reached."
)


def _size(ratio: int | str) -> Fraction:
    return Fraction(read_number(str(ratio).removeprefix("≈"))[0])


def _rows(report: LemmaReport) -> Iterator[Document]:
    groups: dict[tuple[str, str | None], list[Verdict]] = {}
    for part in report.parts:
        groups.setdefault((part.details["scope"], part.basis), []).append(part)
    for (scope, basis), parts in groups.items():
        rated = [part.details for part in parts if part.details.get("ratio") is not None]
        tightest: Document = max(rated, key=lambda details: _size(details["ratio"]), default={})
        found = {"scope": scope, "basis": basis, "status": gravest(parts).status}
        ratio = {key: tightest.get(key) for key in ("ratio", "ratio_step")}
        words = {key: report.details[key] for key in ("about", "not_proved", "derived")}
        yield {"id": report.details["id"], **found, **ratio, **words}


def _cells(row: Document) -> tuple[str, ...]:
    result = "finite core " * bool(row["not_proved"]) + row["status"] + " (derived)" * bool(row["derived"])
    ratio = "" if row["ratio"] is None else f"{float(_size(row['ratio'])):.4g}"
    return row["id"], row["scope"], row["basis"] or "", result, ratio


@dataclass(frozen=True, repr=False)
class Papers:
    """The report on each statement, by id."""

    reports: dict[str, LemmaReport] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        """``holds`` if every check does."""
        return gravest(list(self.reports.values())).status

    @property
    def rows(self) -> list[Document]:
        """The table as JSON data: a row for each scope and basis of each statement."""
        return [row for report in self.reports.values() for row in _rows(report)]

    def __bool__(self) -> bool:
        return bool(gravest(list(self.reports.values())))

    def __repr__(self) -> str:
        table = [_HEAD, *map(_cells, self.rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table)
        return "\n".join([*lines, "", _LEGEND])

    def _repr_html_(self) -> str:
        return html_table(_HEAD, map(_cells, self.rows))


def certificate_files(report: LemmaReport) -> Iterator[tuple[str, str]]:
    """The name and the text of a file for each certificate, and for each of a solver's obligations."""
    counts: dict[str, int] = {}
    for part in report.parts:
        if (backing := part.backing) is None:
            continue
        kind = part.details.get("proof", "instance")
        counts[kind] = counts.get(kind, 0) + 1
        stem = f"{report.details['id']}.{kind}-{counts[kind]}"
        yield f"{stem}.cert.json", json.dumps(backing.document(), ensure_ascii=False) + "\n"
        for k, script in enumerate(obligations_of(backing) or (), 1):
            yield f"{stem}.{k}.smt2", script


def _folder(output: str | os.PathLike[str]) -> Path:
    try:
        Path(output).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{printable(output)}: cannot be used as a folder: {error.strerror}") from None
    return Path(output)


def papers(
    output: str | os.PathLike[str] | None = None, *, only: Iterable[str] = (), timeout: float | None = None
) -> Papers:
    """Run every statement's default instances and proofs, or those of the ids in ``only``.

    With ``output``, each certificate and each SMT-LIB obligation is saved in that folder. What is left when
    ``timeout`` seconds have passed is ``unknown``; by default each statement has 60 seconds.

    >>> papers(only=["bciw.lemma-5"]).rows[1]["scope"]
    'all n'
    """
    names = [find_entry(name).id for name in ([only] if isinstance(only, str) else only)] or list(entries())
    folder, result = None if output is None else _folder(output), Papers()
    with time_limit(timeout):
        for name in names:
            result.reports[name] = run_lemma(name, Instance(None, {}), timeout=timeout)
    if folder is not None:
        for report in result.reports.values():
            for name, text in certificate_files(report):
                write_text(text, folder / name)
    return result
