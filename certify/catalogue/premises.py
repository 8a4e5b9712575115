"""What a statement assumes of its function: classes, which the verifier certifies, and simple ranges."""

from collections.abc import Callable

import numpy as np

from certify import fourier
from certify.catalogue.columns import Column
from certify.classes.survey import Survey
from certify.core.documents import Document
from certify.core.errors import InputError, Undecided
from certify.core.numbers import Exact, json_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import set_sizes
from certify.core.values import Cells
from certify.core.verdict import Verdict
from certify.verifier.envelope import accept

# Up to here a term is tabulated first, so that the evidence is of the kind that the verifier checks alone.
MOST_TABULATED = 24

# Premise: what it asks, and where that is broken.
RANGES: dict[str, tuple[str, Callable[[Column], Cells]]] = {
    "nonnegative": ("no value is negative", lambda f: f < 0),
    "unit": ("every value is in [0, 1]", lambda f: (f < 0) | (f > 1)),
    "boolean": ("every value is 0 or 1", lambda f: ~(f.equals(0) | f.equals(1))),
    "whole": ("every value is a whole number", lambda f: f.cells.astype(object) % f.denominator != 0),
}
PLAIN_PREMISES = (*RANGES, "symmetric")
_ROUNDED = (
    "\nThe input is rounded, and a premise must hold exactly. If only rounding is in the way, give whole "
    "numbers or fractions, or build the function from its weights, as in: certify build xos clauses=…"
)


class UnmetPremise(InputError):
    """The statement does not speak of this instance, so it is neither confirmed nor refuted."""

    def __init__(self, premise: str, reason: str, witness: Document | None = None) -> None:
        super().__init__(f'the premise "{premise}" is not met: {reason}')
        self.premise, self.witness = premise, witness or {"inequality": reason}


def certified(function: SetFunction, name: str, a: Exact = 1) -> Verdict:
    """``holds`` or ``fails`` for a class, with no tolerance, and with evidence that the verifier accepted."""
    if function.n <= MOST_TABULATED:
        function = SetFunction(function.table(), function.ground)
    verdict = Survey(function, 0, a).verdict(name)
    if verdict.backing is None or verdict.basis != "verifier":
        raise Undecided(f"the verifier alone cannot check whether the function is {name}")
    if not verdict.verified:
        accept(verdict.backing)
    return verdict


def require_plain(function: SetFunction, premise: str) -> None:
    """Raise ``UnmetPremise`` unless one of ``PLAIN_PREMISES`` is true."""
    sizes = fourier.by_size(function) if function.n > MOST_TABULATED else None
    values = Column.of(function.table() if sizes is None else sizes.tolist())
    if premise != "symmetric":
        demand, broken = RANGES[premise][0], RANGES[premise][1](values)
    elif sizes is None:
        demand = "the value depends on the size alone"
        broken = ~values.equals(values[(1 << set_sizes(function.n).astype(np.int64)) - 1])
    else:
        return
    if broken.any():
        place = int(broken.argmax())
        mask = place if sizes is None else (1 << place) - 1
        shown = [mask, (1 << mask.bit_count()) - 1] if premise == "symmetric" else [mask]
        found = " and ".join(f"f({function.ground.show(s)}) = {show_number(function.at(s))}" for s in shown)
        witness = {
            "inequality": found,
            "set": function.ground.listed(mask),
            "value": json_number(function.at(mask)),
        }
        raise UnmetPremise(premise, f"it asks that {demand}, but {found}", witness)


def require_class(function: SetFunction, name: str, a: Exact) -> Document:
    """The verified evidence that the function is in a class; raises ``UnmetPremise`` if it is not."""
    verdict = certified(function, name, a)
    if verdict.status != "holds" or verdict.backing is None:
        rounded = function.tabulated and function.table().rounding
        remark = _ROUNDED if rounded else ""
        raise UnmetPremise(name, verdict.explanation + remark, verdict.details.get("witness"))
    return verdict.backing.evidence
