"""What the steps of an entry are given: the form of the statement, the function and the parameters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, TypeVar

from certify import fourier
from certify.catalogue.columns import Column
from certify.catalogue.premises import UnmetPremise, certified
from certify.core import terms
from certify.core.documents import Document
from certify.core.numbers import Exact, json_number
from certify.core.setfunction import SetFunction
from certify.core.terms.algebra import trees_of
from certify.core.values import Cells, Table
from certify.families.bciw_sketches import clauses_of, written_clauses
from certify.verifier.shapes import NUMBER, list_of, require

Value = TypeVar("Value")
Weights = list[list[Exact]]
WEIGHTS = list_of(list_of(NUMBER))


class Form(Enum):
    """Which version of a statement is run. The tightened one is false on purpose: it tests the entry."""

    DEFAULT = "default"
    PRINTED = "as-printed"
    TIGHTENED = "tightened"

    def pick(self, default: Value, *, tightened: Value | None = None, printed: Value | None = None) -> Value:
        """The value for this form, or ``default`` if it has none of its own."""
        own = {Form.TIGHTENED: tightened, Form.PRINTED: printed}.get(self)
        return default if own is None else own


def _written_trees(function: SetFunction) -> Weights | None:
    trees = trees_of(function.source.term) if isinstance(function.source, terms.TermSource) else None
    return None if trees is None else [[tree.get(i, 0) for i in range(function.n)] for tree in trees]


def _searched_trees(function: SetFunction) -> Weights:
    backing = certified(function, "oxs").backing
    if backing is None or backing.evidence["rule"] != "trees":
        raise RuntimeError("the trees of an OXS function were not found")
    trees: Weights = WEIGHTS.read(backing.evidence["trees"], function.n)
    return trees


@dataclass
class Case:
    """One instance whose premises are met. ``case["k"]`` is a parameter.

    ``evidence`` is the verified evidence for each class among the premises. ``found`` keeps the clauses that
    a search chose, since another search need not choose the same; a replay gets them back, and checks them.
    """

    form: Form
    function: SetFunction | None
    parameters: dict[str, Any]
    evidence: dict[str, Document] = field(default_factory=dict)
    found: dict[str, Any] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    def __getitem__(self, name: str) -> Any:
        return self.parameters[name]

    def pick(self, default: Value, *, tightened: Value | None = None, printed: Value | None = None) -> Value:
        """As ``Form.pick``."""
        return self.form.pick(default, tightened=tightened, printed=printed)

    @property
    def f(self) -> SetFunction:
        """The function, in an entry that takes one."""
        if self.function is None:
            raise TypeError("this entry takes no function")
        return self.function

    @property
    def n(self) -> int:
        """The number of the function's items."""
        return self.f.n

    @property
    def table(self) -> Table:
        """The function's table."""
        return self.f.table()

    @cached_property
    def values(self) -> Column:
        """The function's table, for arithmetic."""
        return Column.of(self.table)

    @cached_property
    def compact(self) -> Table | fourier.BySize:
        """The values for ``certify.fourier``: by size, where the function's text allows that."""
        return fourier.compact_values(self.f)

    def show(self, mask: int) -> str:
        """A set, with the function's own names for its items."""
        return self.f.ground.show(mask)

    def among(self, sets: Cells, prefix: str = "") -> Callable[[int], str]:
        """Words for the places of an array that has one entry for each of these bitmasks."""
        return lambda place: prefix + self.show(int(sets[place]))

    def is_in(self, name: str) -> bool:
        """Whether the function is in a class that only some of the steps assume."""
        return certified(self.f, name).status == "holds"

    def require(self, met: object, premise: str, reason: str) -> None:
        """Stop with ``UnmetPremise`` unless a premise of the entry's own is met."""
        if not met:
            raise UnmetPremise(premise, reason)

    def _recorded(
        self, kind: str, search: Callable[[SetFunction], Weights], term: Callable[[Weights], terms.Term]
    ) -> Weights:
        if kind not in self.found:
            self.found[kind] = [list(map(json_number, row)) for row in search(self.f)]
        self.used.add(kind)
        rows: Weights = WEIGHTS.read(self.found[kind], self.n)
        require(
            all(len(row) == self.n and min(row, default=0) >= 0 for row in rows), f"the {kind} are malformed"
        )
        rows = rows or [[0] * self.n]
        require(
            SetFunction.from_term(term(rows), self.n).table().equals(self.table), f"the {kind} do not give f"
        )
        return rows

    @cached_property
    def clauses(self) -> Weights:
        """Non-negative clauses whose maximum is f, given the premise xos: its own, if it is written so."""
        return written_clauses(self.f) or self._recorded(
            "clauses", clauses_of, lambda rows: terms.maximum(*map(terms.linear, rows))
        )

    @cached_property
    def trees(self) -> Weights:
        """Trees whose best matching is f, given the premise oxs: its own, if it is written so."""
        return _written_trees(self.f) or self._recorded(
            "trees", _searched_trees, lambda rows: terms.Matching(dict(enumerate(row)) for row in rows)
        )
