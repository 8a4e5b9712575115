"""Writing a table as CSV or TSV: one 0/1 column an item, which keeps the items' order and names."""

import csv
import re
from decimal import Decimal
from itertools import product
from pathlib import Path
from urllib.parse import quote, unquote

from certify.core.numbers import Exact, json_number, read_number
from certify.core.setfunction import SetFunction
from certify.formats.headings import ASIDE_NAMES, is_heading, plain_name
from certify.formats.itemcells import flag
from certify.formats.numerals import looks_numeric


def _is_plain(name: str) -> bool:
    """Whether neither a spreadsheet nor our own reader takes this heading for anything but a name."""
    special = is_heading(name) or plain_name(name) in ASIDE_NAMES or looks_numeric(name)
    return (
        bool(re.fullmatch(r"[^\W\d][\w .-]*(?<! )", name))
        and not special
        and (len(name) == 1 or flag(name) is None)
    )


def _escaped(name: str) -> str:
    return "'" + re.sub(
        r"[%(){}\[\]]|[^\S ]|[\x00-\x1f\x7f-\x9f\ufeff]| $", lambda sign: quote(sign[0]), name
    )


def unescaped(heading: str) -> str:
    """The name in a heading that starts with an apostrophe."""
    return unquote(heading[1:])


def _number(value: Exact, rounded: bool) -> str:
    """A decimal where one is exact, and is not mistaken for a printed float; else "p/q"."""
    text = str(json_number(value))
    places = value.denominator.bit_length()
    if value.denominator == 1 or len(text) > 2000 or 10**places % value.denominator:
        return text
    decimal = format(Decimal(f"{value.numerator * 10**places // value.denominator}e-{places}"), "f").rstrip(
        "0"
    )
    return decimal if rounded or not read_number(decimal)[1] else text


def write_table(function: SetFunction, path: Path, delimiter: str) -> None:
    """Write every set in bitmask order."""
    from certify.formats.tables import ROUNDING_NOTE

    table, labels = function.table(), function.ground.labels
    mixed = len(set(map(type, labels))) > 1
    header = [
        str(label) if type(label) is int or (_is_plain(str(label)) and not mixed) else _escaped(str(label))
        for label in labels
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        if table.rounding:
            file.write(f"{ROUNDING_NOTE}{json_number(table.rounding)}\n")
        csv.writer(file, delimiter=delimiter, lineterminator="\n").writerow([*header, "value"])
        flags = product(("0" + delimiter, "1" + delimiter), repeat=function.n)
        rounded = bool(table.rounding)
        file.writelines(
            f"{''.join(row[::-1])}{_number(table.at(mask), rounded)}\n" for mask, row in enumerate(flags)
        )
