"""A hunt as a list of seeded rounds. They are read in order, so where they run changes nothing."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from certify.core.budget import checkpoint, seconds_left, time_limit
from certify.core.errors import TimeUp
from certify.engines.executors import Executor
from certify.hunting.claims import Property
from certify.hunting.registry import built_in
from certify.hunting.results import Hunt
from certify.hunting.rounds import ROUND_EXAMPLES, Round, run_round


@dataclass(frozen=True)
class _Task:
    """One round. A built-in property travels as its name, since strategies do not pickle."""

    name: str
    own: Property | None
    as_printed: bool
    seed: int
    number: int
    examples: int
    seconds: float


@cache
def _built(name: str, as_printed: bool) -> Property:
    return built_in()[name].property_of(as_printed)


def _property(task: _Task) -> Property:
    return task.own or _built(task.name, task.as_printed)


def _run(task: _Task, shrink: bool) -> Round:
    return run_round(_property(task), task.seed, task.number, task.examples, shrink=shrink)


def _work(task: _Task) -> tuple[str, int, Round]:
    # The caller's own limit, where it applies, comes first and words the message.
    with time_limit(task.seconds + 1):
        return task.name, task.number, _run(task, shrink=task.own is not None)


def _shrunk(task: _Task, seen: Round) -> Round:
    """Shrink a built-in find in the calling process: a worker's would be lost if time ran out meanwhile."""
    if task.own:
        return seen
    again = _run(task, shrink=True)
    return again if again.counterexample else replace(seen, stopped=again.stopped)


@dataclass(frozen=True)
class Search:
    """``properties`` maps each name to the user's own property, or to None for the built-in one."""

    subject: str
    properties: dict[str, Property | None]
    as_printed: bool
    seed: int
    examples: int
    only_round: int | None

    def _task(self, name: str, number: int) -> _Task:
        before = 0 if self.only_round else (number - 1) * ROUND_EXAMPLES
        size = min(ROUND_EXAMPLES, self.examples - before)
        seconds = max(seconds_left(), 0)
        return _Task(name, self.properties[name], self.as_printed, self.seed, number, size, seconds)

    def _rounds(self) -> range:
        first = self.only_round or 1
        return range(first, first + (1 if self.only_round else -(-self.examples // ROUND_EXAMPLES)))

    def _tasks(self) -> Iterator[_Task]:
        return (self._task(name, number) for number in self._rounds() for name in self.properties)

    def _replay(self, task: _Task) -> str:
        options = {"seed": task.seed, "round": task.number}
        options |= {"examples": task.examples} if task.examples < ROUND_EXAMPLES else {}
        if task.own:
            keywords = "".join(f", {name}={value}" for name, value in options.items())
            return f"certify.hunt(...{', as_printed=True' * task.as_printed}{keywords})"
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        return shlex.join(["certify", "hunt", task.name, *["--as-printed"] * task.as_printed, *flags])

    def _first_refuting(self, executor: Executor, totals: dict[str, Round]) -> tuple[_Task, Round] | None:
        for name, number, seen in executor.map(_work, self._tasks()):
            totals[name].add(seen)
            if seen.counterexample is not None:
                return self._task(name, number), seen
            if seen.stopped:
                checkpoint("the hunt")
                raise TimeUp(seen.stopped)
        return None

    def run(self, executor: Executor) -> Hunt:
        """Go through the rounds until one has a counterexample, or time is up."""
        totals = {name: Round() for name in self.properties}
        hunt = Hunt(self.subject, self.seed, self.as_printed, totals)
        try:
            refuting = self._first_refuting(executor, totals)
        except TimeUp as reason:
            return replace(hunt, stopped=str(reason))
        if refuting:
            task, seen = refuting[0], _shrunk(*refuting)
            found = replace(hunt, counterexample=seen.counterexample, stopped=seen.stopped)
            return replace(found, refuted=task.name, claim=_property(task).claim, replay=self._replay(task))
        untried = [name for name, seen in totals.items() if not seen.examples]
        return replace(hunt, stopped=f"no case that was drawn applies to {untried[0]}") if untried else hunt
