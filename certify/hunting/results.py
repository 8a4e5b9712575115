"""What a hunt reports."""

import math
from dataclasses import dataclass
from typing import Literal, NoReturn

from certify.core.documents import Document
from certify.core.numbers import json_number
from certify.core.text import counted, printable
from certify.hunting.confirming import FALSE_ALARM
from certify.hunting.rounds import Counterexample, Round

NOT_A_PROOF = "A search that finds nothing is not a proof."


def _ratio(value: float) -> float | str:
    return round(value, 6) if math.isfinite(value) else "inf"


def _summary(seen: Round) -> str:
    notes = [f"{label} {ratio:.4g}" for label, ratio in seen.ratios.items()]
    parts = [counted(seen.examples, "example")] + ["worst " + ", ".join(notes)] * bool(notes)
    parts += [f"{seen.skipped:,} passed over"] * bool(seen.skipped)
    parts += [f"{counted(seen.unconfirmed, 'failed run')} not confirmed"] * bool(seen.unconfirmed)
    return "; ".join(parts)


@dataclass(frozen=True, repr=False)
class Hunt:
    """The end of a hunt. It has no truth value, since finding nothing shows nothing: look at ``found``.

    ``searched`` has the totals of each property, and ``refuted`` names the one with the counterexample.
    """

    subject: str
    seed: int
    as_printed: bool
    searched: dict[str, Round]
    stopped: str = ""
    counterexample: Counterexample | None = None
    refuted: str = ""
    claim: str = ""
    replay: str = ""

    @property
    def found(self) -> bool:
        """Whether there is a counterexample."""
        return self.counterexample is not None

    @property
    def status(self) -> Literal["fails", "none-found", "unknown"]:
        """``unknown`` if time ran out first, or if a property had no case to try."""
        return "fails" if self.found else "unknown" if self.stopped else "none-found"

    @property
    def examples(self) -> int:
        """How many cases were tried, without those tried in shrinking."""
        return sum(seen.examples for seen in self.searched.values())

    @property
    def worst_ratio(self) -> float | None:
        """The nearest that any run came to failing, at 1; None if the properties measure none."""
        return max((ratio for seen in self.searched.values() for ratio in seen.ratios.values()), default=None)

    def __bool__(self) -> NoReturn:
        raise TypeError("a hunt is neither true nor false; look at .found or .status")

    def _evidence(self, found: Counterexample) -> list[str]:
        lines = [f"claim: {self.claim}", *str(found.case).split("\n"), *found.explanation.split("\n")]
        if shown := found.confirmation:
            lines.append(
                f"confirmed: {shown.failures} of {shown.runs} fresh runs failed, which has probability at "
                f"most {float(shown.tail):.2g} if the claim is true; "
                f"try {shown.attempt} needed {float(shown.level):.2g}"
            )
        return lines + [f"not fully shrunk: {self.stopped}"] * bool(self.stopped) + [f"replay: {self.replay}"]

    def _lines(self) -> list[str]:
        tried = counted(self.examples, "example")
        if self.counterexample is not None:
            return [f"counterexample found after {tried}", *self._evidence(self.counterexample)]
        head = f"none found in {tried}"
        if self.worst_ratio is not None:
            head += f"; worst ratio seen {self.worst_ratio:.4g}"
        rows = [f"{name}: {_summary(seen)}" for name, seen in self.searched.items()]
        return [f"unknown: {self.stopped}; {head}" if self.stopped else head, *rows, NOT_A_PROOF]

    def __repr__(self) -> str:
        subject = (self.refuted or self.subject) + " (as printed)" * self.as_printed
        return f"{printable(subject)}: " + "\n  ".join(map(printable, self._lines()))

    def to_json(self) -> Document:
        """The hunt as ``--json`` prints it."""
        data: Document = {"id": self.subject, "status": self.status, "proof": False, "seed": self.seed}
        data |= {"as_printed": self.as_printed, "examples": self.examples}
        data["worst_ratio"] = None if self.worst_ratio is None else _ratio(self.worst_ratio)
        data["properties"] = {
            name: {"examples": seen.examples, "passed_over": seen.skipped, "unconfirmed": seen.unconfirmed}
            | {"ratios": {label: _ratio(ratio) for label, ratio in seen.ratios.items()}}
            for name, seen in self.searched.items()
        }
        if found := self.counterexample:
            data |= {"property": self.refuted, "claim": self.claim, "replay": self.replay}
            data |= {"shrunk": not self.stopped, "counterexample": found.case.to_json()}
            data["counterexample"]["failure"] = found.explanation
            data["confirmation"] = (shown := found.confirmation) and {
                "runs": shown.runs,
                "failures": shown.failures,
                "attempt": shown.attempt,
                "tail": json_number(shown.tail),
                "level": json_number(shown.level),
                "false_alarm": json_number(FALSE_ALARM),
            }
        return data | {"explanation": "\n".join(self._lines())}
