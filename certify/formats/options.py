"""What a user can say about a file that the file does not say itself."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from certify.core.errors import InputError
from certify.core.limits import MAX_ITEMS
from certify.core.numbers import Number
from certify.core.setfunction import ORDERS
from certify.core.text import no_such, quoted

FORMATS = ("json", "jsonl", "csv", "tsv", "xlsx", "npy", "npz", "matroid", "cats")
_CHOICES = {"format": FORMATS, "order": ORDERS, "bit_order": ("left", "right"), "decimal": ("point", "comma")}
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def items_named(names: list[str]) -> list[Hashable]:
    """The items with these names: whole numbers if they all are, else text."""
    whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
    return [int(name) if whole else name for name in names]


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of ``certify.read``; each is also a flag. docs/files.md describes them."""

    format: str | None = None
    order: str | None = None
    empty: Number | None = None
    n: int | None = None
    rank: int | None = None
    items: Sequence[Hashable] | None = None
    value_column: str | int | None = None
    set_column: str | int | None = None
    item_columns: Sequence[str | int] | None = None
    absent: str | None = None
    moebius: bool = False
    bit_order: str = "left"
    sheet: str | int | None = None
    bidder: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (choice := getattr(self, name)) is not None:
                if str(choice).lower() not in choices:
                    raise InputError(no_such(name.replace("_", " "), choice, choices))
                object.__setattr__(self, name, choice.lower())
        for name in ("n", "rank", "bidder"):
            if (count := getattr(self, name)) is not None:
                if not hasattr(count, "__index__") or not 0 <= count <= MAX_ITEMS:
                    raise InputError(f"{name} must be a whole number from 0 to {MAX_ITEMS:,}")
                object.__setattr__(self, name, int(count))
        for name in ("items", "item_columns"):
            if isinstance(names := getattr(self, name), str):
                parts = [part.strip() for part in names.split(",")]
                object.__setattr__(self, name, tuple(items_named(parts) if name == "items" else parts))
            elif names is not None:
                if isinstance(names, set | frozenset) or not hasattr(names, "__iter__"):
                    raise InputError(f"{name} must be a list of names, in order")
                object.__setattr__(self, name, tuple(names))
        if self.delimiter is not None:
            delimiter = _DELIMITER_NAMES.get(self.delimiter.lower(), self.delimiter)
            if len(delimiter) != 1 or not delimiter.isascii() or delimiter.isalnum() or delimiter in '"\r\n':
                raise InputError(f"the delimiter must be one sign, tab or space, not {quoted(delimiter)}")
            object.__setattr__(self, "delimiter", delimiter)
        if self.set_column is not None and self.item_columns is not None:
            raise InputError("give --set-column or --item-columns, not both")

    @staticmethod
    def of(**options: Any) -> "ReadOptions":
        """Make the options from keywords, refusing an unknown one by name."""
        known = [field.name for field in fields(ReadOptions)]
        if unknown := options.keys() - known:
            raise InputError(no_such("option for reading", min(unknown), known))
        return ReadOptions(**options)

    def keywords(self) -> dict[str, Any]:
        """The options as keywords for ``read``."""
        return dict(vars(self))
