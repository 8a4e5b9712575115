"""The declarations that make up the catalogue."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from certify.catalogue.cases import Case, Form
from certify.catalogue.parameters import Parameter
from certify.catalogue.steps import Step
from certify.core.setfunction import SetFunction

INSTANCES = "instances"
ALL_N = "all n"


def up_to(most: int, size: str = "n") -> str:
    """The scope of a proof about every function of the premises' class on a few items."""
    return f"all functions for {size} ≤ {most}"


class Instance(NamedTuple):
    """A function, if the entry takes one, and the parameters that differ from their defaults."""

    function: SetFunction | None
    parameters: Mapping[str, Any]


def given(function: SetFunction | Iterable[object] | None = None, /, **parameters: Any) -> Instance:
    """An instance. The function may be a list of values in bitmask order."""
    if function is not None and not isinstance(function, SetFunction):
        function = SetFunction.from_table(function)
    return Instance(function, parameters)


@dataclass(frozen=True)
class Proof:
    """Something shown beyond instances. ``text`` says exactly what, and ``scope`` how far it reaches.

    ``partial`` marks one that covers only a part of the entry's statement. A ``name`` is unique in its entry.
    """

    name: str
    scope: str
    text: str
    partial: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Obligation(Proof):
    """SMT-LIB scripts that are all unsatisfiable. Basis: solver."""

    scripts: Callable[[Form], Iterable[object]]


@dataclass(frozen=True)
class Calculation(Proof):
    """Steps that exhaust the scope, by enumeration or as symbolic identities. Basis: replay."""

    steps: Callable[[Form], Iterable[Step]]


@dataclass(frozen=True)
class Theorem(Proof):
    """Questions for the prover: for each, the keyword arguments of ``certify.prove``."""

    questions: Callable[[Form], Iterable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Printed:
    """The statement as the paper prints it, where that has a counterexample: one is among ``instances``."""

    statement: str
    instances: Callable[[], Iterable[Instance]]
    premises: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Entry:
    """One statement. ``premises`` are classes or plain premises, and are None if it takes no function.

    ``core_of`` states an asymptotic or information-theoretic theorem, of which ``statement`` is only the
    finite core. ``derived`` says what in the statement is this project's and not the paper's.
    """

    id: str
    statement: str
    steps: Callable[[Case], Iterable[Step]]
    instances: Callable[[], Iterable[Instance]]
    premises: tuple[str, ...] | None = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    proofs: tuple[Obligation | Calculation | Theorem, ...] = ()
    printed: Printed | None = None
    core_of: str = ""
    derived: str = ""
    least_items: int = 1
    most_items: int = 20

    def statement_in(self, form: Form) -> str:
        """The words of one form."""
        return self.printed.statement if self.printed and form is Form.PRINTED else self.statement

    def premises_in(self, form: Form) -> tuple[str, ...]:
        """The premises of one form."""
        if self.printed and form is Form.PRINTED and self.printed.premises is not None:
            return self.printed.premises
        return self.premises or ()

    def instances_in(self, form: Form) -> list[Instance]:
        """The default instances of one form."""
        return list(self.printed.instances() if self.printed and form is Form.PRINTED else self.instances())

    def subject(self, form: Form) -> str:
        """What a verdict is about. That is never a theorem of which only the core is checked."""
        marks = ["as printed"] * (form is Form.PRINTED) + ["finite core"] * bool(self.core_of)
        return self.id + f" ({', '.join(marks)})" * bool(marks)
