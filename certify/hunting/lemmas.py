"""The catalogue's statements about a function, as properties."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

from certify import strategies
from certify.catalogue import Entry, Form, UnmetPremise, given, run
from certify.catalogue.premises import PLAIN_PREMISES
from certify.core.errors import InputError, Undecided
from certify.core.numbers import Exact, parameter
from certify.core.setfunction import SetFunction
from certify.hunting.claims import Case, Outcome, Property, quotient
from certify.strategies.choices import MAX_SIZE, Functions
from certify.verifier.definitions import DEFINITIONS, larger_classes

_USUAL_SIZE = 5
_WITH_VALUATIONS = ("subadditive", "gross-substitutes")


def _plus(f: SetFunction, constant: Exact) -> SetFunction:
    return SetFunction.from_table([value + constant for value in f.values()])


def _shifted(f: SetFunction) -> SetFunction:
    return _plus(f, -min(0, *f.values()))


def _thresholded(f: SetFunction) -> SetFunction:
    values = f.values()
    return SetFunction.from_table([int(2 * value > min(values) + max(values)) for value in values])


def _members(classes: set[str], a: Any, sizes: dict[str, Any]) -> Functions:
    """The largest class that lies inside all of ``classes``."""
    if not classes:
        return strategies.set_functions(**sizes)
    if classes == {"self-bounding"}:
        return strategies.self_bounding_functions(a=a, **sizes)
    if classes == {"monotone", "submodular"}:
        # No named class leaves f(∅) free.
        return st.builds(_plus, strategies.polymatroids(**sizes), st.integers())
    options: list[tuple[set[str], str, dict[str, bool]]]
    options = [({name, *larger_classes(name)}, name, {}) for name in DEFINITIONS]
    for name in _WITH_VALUATIONS:
        around = larger_classes("polymatroid") | {"polymatroid"} if name != "subadditive" else set()
        options.append(
            ({name, "valuation", "monotone", *larger_classes(name), *around}, name, {"valuation": True})
        )
    _, name, more = min((option for option in options if classes <= option[0]), key=lambda o: len(o[0]))
    return strategies.members(name, **more, **sizes)


def meeting(premises: tuple[str, ...], least: int, most: int, a: Any = 1) -> Functions:
    """Functions that meet an entry's premises. The entry still checks them."""
    sizes: dict[str, Any] = {"min_size": least, "max_size": min(most, max(least, _USUAL_SIZE))}
    classes = set(premises) - set(PLAIN_PREMISES)
    if "symmetric" in premises:
        sizes["max_size"] = min(most, MAX_SIZE)
        functions = strategies.symmetric_functions(submodular=bool(classes), **sizes)
    else:
        functions = _members(classes, a, sizes)
    if "boolean" in premises:
        return functions.map(_thresholded)
    if "unit" in premises:
        return strategies.unit_functions(functions.map(_shifted))
    return functions.map(_shifted) if "nonnegative" in premises else functions


def is_huntable(entry: Entry) -> bool:
    """Whether the entry takes a function, and one small enough to draw."""
    return entry.premises is not None and entry.least_items <= MAX_SIZE


@dataclass(frozen=True)
class Lemma:
    """An entry, with its default parameters and with those of its own instances."""

    entry: Entry

    @property
    def name(self) -> str:
        """The entry's id, then "/lemma"."""
        return f"{self.entry.id}/lemma"

    @property
    def printed(self) -> bool:
        """Whether the paper's own form differs."""
        return self.entry.printed is not None

    def claim_in(self, form: Form) -> str:
        """The words of one form."""
        return "Finite core. " * bool(self.entry.core_of) + self.entry.statement_in(form)

    @property
    def claim(self) -> str:
        """The statement in words."""
        return self.claim_in(Form.DEFAULT)

    def property_of(self, as_printed: bool = False) -> Property:
        """The property to hunt."""
        return self.in_form(Form.PRINTED if as_printed else Form.DEFAULT)

    def in_form(self, form: Form) -> Property:
        """The property that one form of the entry states."""
        entry = self.entry
        choices: list[dict[str, Any]] = [{}]
        # The parameters of a printed instance may spell out its counterexample, which would be no search.
        for instance in entry.instances_in(form) if entry.parameters and form is not Form.PRINTED else ():
            choices += [dict(instance.parameters)] * (instance.parameters not in choices)

        @st.composite
        def cases(draw: st.DrawFn) -> Case:
            chosen = draw(st.sampled_from(choices))
            functions = meeting(
                entry.premises_in(form), entry.least_items, entry.most_items, chosen.get("a", 1)
            )
            return Case(draw(functions), chosen)

        def trial(case: Case, rng: np.random.Generator) -> Outcome:
            try:
                verdict = run(entry, given(case.function, **case.given), form)
            except InputError as error:
                # An instance's parameters may name items that this function lacks.
                if case.given or isinstance(error, UnmetPremise):
                    raise Undecided(str(error)) from None
                raise
            failed = [line for line in verdict.explanation.split("\n") if line.startswith("FAILS")]
            ratio = verdict.details["ratio"]
            exact = parameter(str(ratio or 0).lstrip("≈"), "the ratio")
            ratios = {} if ratio is None else {"left side / right side": quotient(exact, 1)}
            return Outcome(bool(verdict), "\n".join(line.removeprefix("FAILS ") for line in failed), ratios)

        return Property(self.name, self.claim_in(form), cases(), trial)
