"""The declarations that make up the catalogue."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from certify.catalogue.cases import Case, Form
from certify.catalogue.parameters import Parameter, show_parameter
from certify.catalogue.steps import Step
from certify.core.setfunction import SetFunction
from certify.families import symmetric

INSTANCES = "instances"
ALL_N = "all n"
MOST_BY_SIZE = 5000


def up_to(most: int, size: str = "n") -> str:
    """The scope of a proof about every function of the premises' class on a few items."""
    return f"all functions for {size} ≤ {most}"


class Instance(NamedTuple):
    """A function, if the entry takes one, and the parameters that differ from their defaults."""

    function: SetFunction | None
    parameters: Mapping[str, Any]


def any_item(n: int) -> SetFunction:
    """OR, or min(1, |S|): the extreme case of many statements."""
    return symmetric([0] + [1] * n)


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
    finite core. ``derived`` says what in the statement was worked out for this project, and is not
    quoted from the paper. With ``by_size``, the steps need no table of a function of the size alone.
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
    by_size: bool = False

    def reach(self) -> str:
        """The sizes of function that the entry takes."""
        by_size = f", or {MOST_BY_SIZE:,} for a formula or family of the size alone" * self.by_size
        return f"up to {self.most_items} items{by_size}"

    def options(self) -> list[str]:
        """Each parameter with its default, as it is typed, and the flag for a printed form."""
        shown = [show_parameter(name, parameter.default) for name, parameter in self.parameters.items()]
        return shown + ["--as-printed"] * (self.printed is not None)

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
