"""What is done with each input. Any exception that leaves ``Target.run`` is a fault."""

import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import certify
from certify.core.budget import time_limit
from certify.core.documents import function_document, read_function
from certify.core.errors import InputError, Rejected, TimeUp
from certify.core.numbers import json_number, read_number, show_number
from certify.core.terms.formulas import Template
from certify.formats.certificates import parse_certificate
from certify.formats.columns import Column
from certify.formats.numerals import read_numbers
from certify.formats.options import ReadOptions
from certify.formats.reading import read_partial
from certify.formats.setcells import read_sets
from fuzz import seeds
from fuzz.claims import is_false

_SECONDS = 1
_SMALL = certify.SetFunction.from_table([0, 2, 2, 3, 1, 3, 2, "7/2"])


class Target(NamedTuple):
    """A parser under test, and the inputs to start from."""

    exercise: Callable[[str], None]
    seeds: Callable[[], Iterable[str]]
    is_json: bool = False

    def run(self, data: bytes) -> None:
        """Try one input. A refusal is no fault, and nor is keeping a time limit."""
        with suppress(InputError, Rejected, TimeUp), time_limit(_SECONDS):
            self.exercise(data.decode(errors="ignore"))


def _expect(condition: bool, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


def _numbers(text: str) -> None:
    column = Column.of(text.split("\n"), str)
    for decimal in (None, "comma"):
        with suppress(InputError):
            read_numbers(column, decimal)
    numbers = [read_number(cell)[0] for cell in text.split("\n")]
    _expect(read_numbers(column, "point").tolist() == numbers, "the bulk reader disagrees")
    for cell, number in zip(text.split("\n"), numbers, strict=True):
        show_number(number)
        _expect(read_number(json_number(number))[0] == number, "the number does not read back")
        with suppress(ValueError):
            _expect(Fraction(cell) == number, "Fraction disagrees")


def _sets(text: str) -> None:
    column = Column.of(text.split("\n"), str)
    for options in ({}, {"n": 12}, {"items": "a,b,1,10,New York"}):
        with suppress(InputError):
            ground, rows = read_sets(column, ReadOptions.of(**options))
            _expect(rows.shape == (len(column), ground.n), "a row or an item was lost")


def _evaluate(function: certify.SetFunction) -> None:
    """Each way to get a value gives the same one, and so does the function's own description."""
    masks = range(1 << function.n) if function.n <= 4 else [0, (1 << function.n) - 1]
    singly = [function.at(mask) for mask in masks]
    again = read_function(function_document(function))
    _expect([again.at(mask) for mask in masks] == singly, "the description gives other values")
    _expect(function.n > 4 or function.values() == singly, "the table has other values")


def _formulas(text: str) -> None:
    with suppress(InputError):
        Template(text, None, ["k > 0"])
    _evaluate(certify.SetFunction.from_formula(text, 3, {"k": 2}))


def _statements(text: str) -> None:
    certify.check(_SMALL, statement=text, verify=True)


def _certificates(text: str) -> None:
    certificate = parse_certificate("the input", text)
    accepted = certify.verify(certificate)
    _expect(not is_false(certificate), f"a false claim was accepted: {accepted}")


def _file(suffix: str, *variants: dict[str, Any]) -> Callable[[str], None]:
    def exercise(text: str) -> None:
        handle, name = tempfile.mkstemp(suffix)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(text.encode())
            for options in ({}, *variants):
                with suppress(InputError):
                    for function in certify.read_all(name, **options):
                        _evaluate(function)
            if suffix == ".csv":
                read_partial(name, empty=0)
        finally:
            Path(name).unlink()

    return exercise


_SPARSE = {"moebius": True, "order": "size", "items": "b,a"}
TARGETS = {
    "sets": Target(_sets, lambda: seeds.SETS),
    "numbers": Target(_numbers, lambda: seeds.NUMBERS),
    "formulas": Target(_formulas, lambda: seeds.FORMULAS),
    "statements": Target(_statements, lambda: seeds.STATEMENTS),
    "certificates": Target(_certificates, seeds.certificates, is_json=True),
    "tables": Target(_file(".csv", _SPARSE), lambda: seeds.TABLES),
    "bids": Target(_file(".txt"), lambda: seeds.BIDS),
    "json": Target(_file(".json", _SPARSE), seeds.documents, is_json=True),
}
