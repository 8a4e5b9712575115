"""The entries by id. Any module under ``bciw`` or ``fv`` adds to them with a list called ``ENTRIES``."""

import re
from functools import cache

from certify.catalogue.elsewhere import ELSEWHERE
from certify.catalogue.entries import Entry
from certify.core.discovery import all_modules
from certify.core.errors import InputError
from certify.core.text import no_such

PAPERS = ("bciw", "fv")


def _order(entry: Entry) -> list[str]:
    return [part.zfill(4) if part.isdigit() else part for part in re.split(r"(\d+)", entry.id)]


@cache
def _of_paper(paper: str) -> dict[str, Entry]:
    found = [
        e for module in all_modules(f"certify.catalogue.{paper}") for e in getattr(module, "ENTRIES", ())
    ]
    by_id = {entry.id: entry for entry in sorted(found, key=_order)}
    if len(by_id) != len(found):
        raise RuntimeError(f"two entries of {paper} have the same id")
    return by_id


def entries() -> dict[str, Entry]:
    """Every entry, by id."""
    return {name: entry for paper in PAPERS for name, entry in _of_paper(paper).items()}


def find_entry(name: object) -> Entry:
    """The entry with this id, in any letter case."""
    key = str(name).strip().lower()
    if key in ELSEWHERE:
        subject, commands = ELSEWHERE[key]
        raise InputError(f"{key} defines {subject}, and has no steps to check. Use {commands}")
    if (paper := key.partition(".")[0]) in PAPERS:
        for entry in _of_paper(paper).values():
            if entry.id.lower() == key:
                return entry
    raise InputError(no_such("statement", name, entries()))
