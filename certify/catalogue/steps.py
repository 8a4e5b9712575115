"""The steps of a statement: comparisons with both sides, and plain facts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from certify.catalogue.columns import Operand, aligned
from certify.catalogue.premises import certified
from certify.catalogue.reals import Real, Side, estimate, sign
from certify.core.budget import checkpoint
from certify.core.documents import Document
from certify.core.numbers import Exact, json_number, show_apart, show_number, simplest
from certify.core.setfunction import SetFunction
from certify.core.values import Cells
from certify.engines.integers import place_of_largest_ratio

# What to call the place of a comparison: fixed words, or words for each position of its arrays.
Where = str | Callable[[int], str]


def _approximately(value: Exact) -> str:
    # The factor has no short form, so the result is always a rounded decimal.
    return show_number(value * (1 + Fraction(1, 3**100)), 12) if value else "≈0"


def _written(value: Side) -> int | str:
    return _approximately(estimate(value)) if isinstance(value, Real) else json_number(value)


@dataclass(frozen=True)
class Step:
    """``left relation right`` at the tightest of ``count`` places or, without a relation, a fact."""

    text: str
    holds: bool
    relation: str = ""
    left: Side = 0
    right: Side = 0
    where: str = ""
    count: int = 1
    supporting: bool = False

    @property
    def slack(self) -> Side:
        """right − left."""
        return self.right - self.left

    @property
    def ratio(self) -> Side | None:
        """left / right, for an inequality between a non-negative and a positive number."""
        if self.relation not in ("≤", "<") or estimate(self.left) < 0 or estimate(self.right) <= 0:
            return None
        return self.left / (self.right if isinstance(self.right, Real) else Fraction(self.right))

    def record(self) -> Document:
        """What a certificate keeps of the step, and a replay must reproduce."""
        sides = {"left": _written(self.left), "right": _written(self.right)} if self.relation else {}
        return {"step": self.text, "holds": self.holds, "count": self.count} | sides

    def to_json(self) -> Document:
        """The step as ``--json`` prints it. An irrational number is a decimal that starts with "≈"."""
        data = self.record() | {"where": self.where, "supporting": self.supporting}
        if self.relation:
            ratio = None if self.ratio is None else _written(self.ratio)
            data |= {"relation": self.relation, "slack": _written(self.slack), "ratio": ratio}
        return data

    def __str__(self) -> str:
        text = f"{'ok' if self.holds else 'FAILS':5} {self.text}"
        if not self.relation:
            return text + f": {self.where}" * bool(self.where)
        left, right = show_apart(estimate(self.left), estimate(self.right))
        relation = self.relation if self.holds else {"≤": ">", "<": "≥", "=": "≠"}[self.relation]
        slack = f", slack {show_number(estimate(self.slack))}" * (self.relation != "=")
        which = "worst" if not self.holds else "one" if self.relation == "=" else "tightest"
        return (
            f"{text}: {left} {relation} {right}{slack}"
            + f", at {self.where}" * bool(self.where)
            + f" ({which} of {self.count:,})" * (self.count > 1)
        )


def largest_ratio(top: Operand, bottom: Operand) -> Fraction:
    """The greatest top / bottom over the places where bottom is positive, of which there must be one."""
    tops, bottoms, _ = aligned(top, bottom)
    place = place_of_largest_ratio(tops, bottoms)
    return Fraction(int(tops[place]), int(bottoms[place]))


def _tightest(relation: str, left: Cells, right: Cells) -> int:
    slack = right - left
    if relation == "=":
        return int(np.abs(slack if slack.any() else right).argmax())
    worst = int(slack.argmin())
    broken = slack[worst] < 0 or (relation == "<" and slack[worst] == 0)
    return worst if broken or left.min() < 0 or right.max() <= 0 else place_of_largest_ratio(left, right)


def _compared(relation: str, text: str, left: Operand | Real, right: Operand | Real, where: Where) -> Step:
    place, count = 0, 1
    if not isinstance(left, Real) and not isinstance(right, Real):
        lefts, rights, denominator = aligned(left, right)
        if (count := len(lefts)) == 0:
            return Step(text, True, where="there is no such place", count=0)
        place = _tightest(relation, lefts, rights)
        left, right = (simplest(Fraction(int(cells[place]), denominator)) for cells in (lefts, rights))
    if not isinstance(left, int | Fraction | Real) or not isinstance(right, int | Fraction | Real):
        raise TypeError("a real number is compared with one number, such as a column's maximum")
    holds = sign(right - left) in {"≤": (0, 1), "<": (1,), "=": (0,)}[relation]
    return Step(text, holds, relation, left, right, where if isinstance(where, str) else where(place), count)


def at_most(text: str, left: Operand | Real, right: Operand | Real, where: Where = "") -> Step:
    """left ≤ right, at every place if either is an array.

    >>> print(at_most("x² ≤ 4x", [0, 1, 9], [0, 4, 12], "place {}".format))
    ok    x² ≤ 4x: 9 ≤ 12, slack 3, at place 2 (tightest of 3)
    """
    return _compared("≤", text, left, right, where)


def below(text: str, left: Operand | Real, right: Operand | Real, where: Where = "") -> Step:
    """left < right."""
    return _compared("<", text, left, right, where)


def equal(text: str, left: Operand, right: Operand, where: Where = "") -> Step:
    """left = right."""
    return _compared("=", text, left, right, where)


def fact(text: str, holds: bool | np.bool_, detail: str = "") -> Step:
    """Something that has been decided exactly, and has no sides."""
    return Step(text, bool(holds), where=detail)


def belongs(
    text: str, function: SetFunction | Sequence[Exact], name: str, *, inside: bool = True, a: Exact = 1
) -> Step:
    """That a function or a table is in a class or, with ``inside=False``, is not. The verifier checks it."""
    function = function if isinstance(function, SetFunction) else SetFunction.from_table(function)
    verdict = certified(function, name, a)
    member = verdict.status == "holds"
    return fact(text, member == inside, "" if member else verdict.explanation.split("\n")[0])


def supporting(step: Step) -> Step:
    """Mark a normalisation or a step of the proof. It must hold, but its ratio is not the statement's."""
    return replace(step, supporting=True)


def _urgency(step: Step) -> tuple[bool, bool, Exact]:
    slack = estimate(step.slack)
    if not step.holds:
        return True, True, max(slack, -slack)
    if step.relation == "=" or (step.left == 0 == step.right):
        return False, step.left != 0, 0 if step.count else -1
    if estimate(step.left) < 0 <= estimate(step.right):
        # The signs alone settle this one, however near the two sides are.
        return False, False, -slack
    return (False, True, -slack) if step.ratio is None else (False, True, estimate(step.ratio) - 1)


def merged(steps: Iterable[Step]) -> list[Step]:
    """One step for each text: the worst that fails, or else the tightest."""
    kept: dict[str, tuple[tuple[bool, bool, Exact], Step]] = {}
    counts: dict[str, int] = {}
    for step in steps:
        checkpoint("evaluating the steps")
        counts[step.text] = counts.get(step.text, 0) + step.count
        urgency = _urgency(step)
        if step.text not in kept or urgency > kept[step.text][0]:
            kept[step.text] = urgency, step
    return [replace(step, count=counts[text]) for text, (_, step) in kept.items()]
