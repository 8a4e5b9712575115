"""Arguments that several public functions share."""

import operator
from collections.abc import Iterable
from typing import Any

from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, Number, parameter
from certify.core.text import quoted
from certify.verifier.definitions import class_name


def class_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """One class or several, each once."""
    if not isinstance(names, Iterable | None):
        raise InputError(f"expected the name of a class or a list of names, not a {type(names).__name__}")
    return tuple(dict.fromkeys(map(class_name, [names] if isinstance(names, str) else names or ())))


def whole_number(value: Any, name: str, most: int) -> int:
    """An integer from 0 to ``most``."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {quoted(value)}") from None
    if number < 0:
        raise InputError(f"{name} must not be negative")
    if number > most:
        raise TooLarge(f"{name} can be at most {most:,} here")
    return number


def given_tolerance(tolerance: Number | None) -> Exact | None:
    """The caller's tolerance; None leaves the input its own."""
    return None if tolerance is None else parameter(tolerance, "the tolerance", least=0)
