"""What is hunted: a named property, the cases that it is tried on, and how a run comes out."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st

from certify.core.documents import Document, function_document
from certify.core.errors import InputError
from certify.core.numbers import Exact, json_number, parameter, show_number
from certify.core.setfunction import SetFunction

Expected = TypeVar("Expected")

# A function of more items is shown as a native file has it, which for a family needs no table.
_LISTED_UP_TO = 8


def require(value: object, kind: type[Expected], rule: str) -> Expected:
    """The value that the user's code gave, if it is of this kind. ``rule`` begins the error."""
    if not isinstance(value, kind):
        raise InputError(f"{rule} {kind.__name__} objects, not {type(value).__name__}")
    return value


def _written(value: Any) -> Any:
    if hasattr(value, "to_json"):
        return value.to_json()
    if isinstance(value, list | tuple):
        return [_written(entry) for entry in value]
    if isinstance(value, Fraction):
        return json_number(value)
    return value if value is None or isinstance(value, int | str) else repr(value)


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return show_number(value) if isinstance(value, Fraction) else str(value)


@dataclass(frozen=True)
class Case:
    """A function and whatever else a run is given, such as a distribution, ε or a learner's parameters.

    The property may fail on a run with probability ``delta``. At 0, one failed run refutes it.
    """

    function: SetFunction
    given: Mapping[str, Any] = field(default_factory=dict)
    delta: Exact = 0

    def __post_init__(self) -> None:
        require(self.function, SetFunction, "the functions of a hunt must be")
        if not 0 <= (delta := parameter(self.delta, "delta")) < 1:
            raise InputError(f"delta must be at least 0 and below 1, not {show_number(delta)}")
        object.__setattr__(self, "delta", delta)

    def to_json(self) -> Document:
        """The whole case. The function is written as in a native file."""
        given = {name: _written(value) for name, value in self.given.items()}
        head = {"n": self.function.n, "function": function_document(self.function)}
        return head | {"given": given, "delta": json_number(self.delta)}

    def _function(self) -> str:
        if self.function.n > _LISTED_UP_TO:
            return json.dumps(function_document(self.function))
        return f"({', '.join(str(json_number(value)) for value in self.function.values())}) in bitmask order"

    def __str__(self) -> str:
        lines = [f"n = {self.function.n}, f = {self._function()}"]
        parameters = []
        for name, value in [*self.given.items(), *[("delta", self.delta)] * bool(self.delta)]:
            if hasattr(value, "to_json"):
                lines.append(f"{name}: {value}")
            else:
                parameters.append(f"{name} = {_shown(value)}")
        return "\n".join(lines + [", ".join(parameters)] * bool(parameters))


@dataclass(frozen=True)
class Outcome:
    """One run. ``ratios`` say how near it came to failing, at 1; they steer the search and decide nothing."""

    holds: bool
    explanation: str = ""
    ratios: Mapping[str, float] = field(default_factory=dict)


Trial = Callable[[Case, np.random.Generator], Outcome]


@dataclass(frozen=True)
class Property:
    """A claim about every case that ``cases`` can draw. ``trial`` has no randomness but its generator.

    A trial raises ``Undecided``, or calls Hypothesis's ``assume``, to pass over a case.
    """

    name: str
    claim: str
    cases: st.SearchStrategy[Case]
    trial: Trial

    def __post_init__(self) -> None:
        require(self.cases, st.SearchStrategy, "cases must be one of Hypothesis's")


def quotient(top: Exact, bottom: Exact) -> float:
    """top/bottom as a float, for numbers of any size. 0/0 is 0."""
    if top <= 0:
        return 0.0
    return float(Fraction(top) / bottom) if top < bottom * 10**300 else float("inf")
