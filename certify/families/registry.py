"""The families by name. Any module of this package adds to them with ``@family``."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from certify.core.discovery import all_modules
from certify.core.documents import read_function
from certify.core.errors import InputError, TooLarge, located
from certify.core.setfunction import SetFunction
from certify.core.terms.base import MAX_DEPTH
from certify.core.text import no_such

Builder = Callable[..., SetFunction]
AnyBuilder = TypeVar("AnyBuilder", bound=Builder)

# Arguments with these names are set functions, or lists of them.
OPERANDS = ("function", "functions")
_BUILDERS: dict[str, Builder] = {}


def family(name: str) -> Callable[[AnyBuilder], AnyBuilder]:
    """Register a builder. Its arguments arrive by keyword as JSON data, and it must check them."""

    def register(builder: AnyBuilder) -> AnyBuilder:
        if _BUILDERS.setdefault(name, builder).__qualname__ != builder.__qualname__:
            raise ValueError(f"two families are called {name}")
        return builder

    return register


def builders() -> dict[str, Builder]:
    """Every family and operation, by name."""
    all_modules("certify.families")
    return dict(sorted(_BUILDERS.items()))


def usage(name: str) -> str:
    """A family's arguments, with the optional ones in brackets."""
    parameters = inspect.signature(builders()[name]).parameters.values()
    return " ".join(f"{p.name}=…" if p.default is p.empty else f"[{p.name}=…]" for p in parameters)


def _operand(value: Any, depth: int) -> Any:
    if isinstance(value, list | tuple) and not any(isinstance(entry, list | tuple) for entry in value):
        return [_operand(entry, depth) for entry in value]
    return from_description(value, depth + 1) if isinstance(value, Mapping) else value


def build_family(name: object, arguments: Mapping[str, Any], depth: int = 0) -> SetFunction:
    """Call the builder of this name."""
    if depth > MAX_DEPTH:
        raise TooLarge(f"the families are nested more than {MAX_DEPTH} deep, which is the limit")
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-").replace("á", "a")
    if key not in _BUILDERS and key not in builders():
        raise InputError(no_such("family", name, builders()))
    parameters = inspect.signature(_BUILDERS[key]).parameters
    given = {
        str(k).replace("-", "_"): _operand(v, depth) if k in OPERANDS else v for k, v in arguments.items()
    }
    with located(key):
        for unknown in sorted(given.keys() - parameters.keys()):
            raise InputError(
                no_such("argument", unknown, parameters) if parameters else "it takes no arguments"
            )
        for missing in (p.name for p in parameters.values() if p.default is p.empty and p.name not in given):
            raise InputError(f'"{missing}" is missing. The arguments are: {usage(key)}')
        return _BUILDERS[key](**given)


def from_description(document: Mapping[str, Any], depth: int = 0) -> SetFunction:
    """Read ``{"family": NAME, ...its arguments}``, ``{"formula": TEXT, "n": N}`` or the native form.

    >>> from_description({"family": "budget-additive", "weights": [1, 2], "budget": 2.5}).values()
    [0, 1, 2, Fraction(5, 2)]
    """
    if "family" not in document and "formula" in document:
        return build_family(
            "formula", {"text" if k == "formula" else k: v for k, v in document.items()}, depth
        )
    if "family" not in document:
        return read_function(document)
    return build_family(document["family"], {k: v for k, v in document.items() if k != "family"}, depth)
