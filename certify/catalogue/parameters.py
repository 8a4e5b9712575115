"""The parameters of an entry. Each is read alike from Python, the command line and a certificate."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certify.core.errors import InputError, TooLarge
from certify.core.numbers import Exact, json_number, show_number, whole_parameter
from certify.core.text import no_such
from certify.families import arguments


@dataclass(frozen=True)
class Parameter:
    """``read(value, name)`` checks a value. A default of None leaves the choice to the steps."""

    default: Any
    read: Callable[[Any, str], Any]


def whole(default: int | None, least: int, most: int) -> Parameter:
    """A whole number. ``most`` keeps the work within reach."""

    def read(value: Any, name: str) -> int:
        if (result := whole_parameter(value, name, least)) > most:
            raise InputError(f"{name} must be at most {most:,}")
        return result

    return Parameter(default, read)


def number(
    default: Exact | str | None, least: int = 0, most: Exact | None = None, *, positive: bool = False
) -> Parameter:
    """A rational number from ``least`` to ``most``; with ``positive``, not 0."""

    def read(value: Any, name: str) -> Exact:
        result = arguments.number(value, name, least)
        if positive and result <= 0:
            raise InputError(f"{name} must be positive")
        if most is not None and result > most:
            raise InputError(f"{name} must be at most {show_number(most)}, not {show_number(result)}")
        return result

    return Parameter(default, read)


def accuracy(default: Exact | str, least: Exact = Fraction(1, 10_000), most: Exact = 1) -> Parameter:
    """ε, δ or the like. The lower limit keeps numbers such as 9^(1/ε) within reach."""
    positive = number(None, most=most, positive=True)

    def read(value: Any, name: str) -> Any:
        if (result := positive.read(value, name)) < least:
            raise InputError(f"{name} must be at least {show_number(least)}")
        return result

    return Parameter(default, read)


def lists(default: Any, entry: Parameter, depth: int = 1, most: int = 100_000) -> Parameter:
    """A list of at most ``most`` entries, of which one may stand alone; with ``depth`` 2, a list of lists."""

    def read(value: Any, name: str, level: int = depth) -> Any:
        if level == 0:
            return entry.read(value, f"each entry of {name}")
        listed = arguments.listed([value] if isinstance(value, int | str) and depth == 1 else value, name)
        if len(listed) > most:
            raise TooLarge(f"{name} may have at most {most:,} entries")
        return [read(part, name, level - 1) for part in listed]

    return Parameter(default, read)


def choice(*options: str) -> Parameter:
    """One of these words; the first is the default."""

    def read(value: Any, name: str) -> str:
        if value not in options:
            raise InputError(no_such(name, value, options))
        return str(value)

    return Parameter(options[0], read)


def read_parameters(declared: Mapping[str, Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every declared parameter, checked, with the defaults filled in."""
    for name in sorted(given.keys() - declared.keys()):
        raise InputError(no_such("parameter", name, declared) if declared else "it takes no parameters")
    values = {name: p.default if given.get(name) is None else given[name] for name, p in declared.items()}
    return {
        name: None if value is None else declared[name].read(value, name) for name, value in values.items()
    }


def show_parameter(name: str, value: Any) -> str:
    """``name=value`` as it is typed, cut short if it is long. No value is shown as "…"."""
    text = "…" if value is None else str(_written(value)).replace("'", "").replace(" ", "")
    return f"{name}={text[:60]}{'…' * (len(text) > 60)}"


def _written(value: Any) -> Any:
    if isinstance(value, str):
        return value
    return list(map(_written, value)) if isinstance(value, Iterable) else json_number(value)


def write_parameters(values: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters as JSON data."""
    return {name: _written(value) for name, value in values.items() if value is not None}
