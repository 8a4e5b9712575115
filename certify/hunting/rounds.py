"""One round of a hunt: a seeded run of Hypothesis that depends on nothing outside its arguments."""

import json
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis.errors import Unsatisfiable, UnsatisfiedAssumption
from hypothesis.internal.conjecture import providers

from certify.core.budget import checkpoint
from certify.core.errors import TimeUp, Undecided
from certify.hunting.claims import Case, Outcome, Property, require
from certify.hunting.confirming import Confirmation, confirm

ROUND_EXAMPLES = 100
# A smaller case that fails only on some runs should not be lost to one lucky run.
_SCREENS_WHILE_SHRINKING = 3
_HIGHEST_SCORE = 1e9
_MOST_SEARCHES = 8
_SEARCH, _SCREEN, _CONFIRM = range(3)
_one_at_a_time = threading.RLock()


@dataclass(frozen=True)
class Counterexample:
    """A case that refutes a property. A claim that allows no failure needs no ``confirmation``."""

    case: Case
    explanation: str
    confirmation: Confirmation | None


@dataclass
class Round:
    """What a round saw. ``stopped`` says why it was cut short."""

    examples: int = 0
    skipped: int = 0
    unconfirmed: int = 0
    ratios: dict[str, float] = field(default_factory=dict)
    counterexample: Counterexample | None = None
    stopped: str = ""

    def note(self, ratios: dict[str, float]) -> None:
        """Keep the worst of each ratio."""
        for label, ratio in ratios.items():
            self.ratios[label] = max(self.ratios.get(label, ratio), ratio)

    def add(self, other: "Round") -> None:
        """Count another round in."""
        self.examples += other.examples
        self.skipped += other.skipped
        self.unconfirmed += other.unconfirmed
        self.note(other.ratios)


class _Refuted(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class _Stop(BaseException):
    """Ends a search, carrying out any exception, which Hypothesis would take for a failure and shrink."""

    def __init__(self, reason: Exception | None = None) -> None:
        self.reason = reason


@contextmanager
def _isolated() -> Iterator[None]:
    """Keep Hypothesis from writing in the working folder, and from drawing on the loaded modules.

    It mixes the constants in their source into its draws, so a worker and its parent would draw differently.
    """
    with _one_at_a_time, tempfile.TemporaryDirectory(prefix="certify-hunt-") as scratch:
        home = configuration.storage_directory(intent_to_write=False).path
        local_constants, none = providers._get_local_constants, type(providers.GLOBAL_CONSTANTS)()
        configuration.set_hypothesis_home_dir(scratch)
        providers._get_local_constants = lambda: none
        providers.CONSTANTS_CACHE.cache.clear()
        try:
            yield
        finally:
            providers._get_local_constants = local_constants
            providers.CONSTANTS_CACHE.cache.clear()
            configuration.set_hypothesis_home_dir(home)


class _Judge:
    """Gives each case one verdict and keeps to it, as Hypothesis needs."""

    def __init__(self, hunted: Property, seed: int, number: int, wanted: int, shrink: bool) -> None:
        self.hunted, self.number, self.wanted, self.round = hunted, number, wanted, Round()
        self._shrink = shrink
        self._entropy = [seed, zlib.crc32(hunted.name.encode()), number]
        self._streams, self._attempts = count(), count(1)
        self._known: dict[str, tuple[Outcome, Counterexample | None] | None] = {}

    def generator(self, purpose: int) -> np.random.Generator:
        """A generator that nothing has used before."""
        key = (purpose, next(self._streams))
        return np.random.default_rng(np.random.SeedSequence(self._entropy, spawn_key=key))

    def _run(self, case: Case, purpose: int) -> Outcome:
        checkpoint(f"{'shrinking for' if self.round.counterexample else 'the hunt of'} {self.hunted.name}")
        return require(self.hunted.trial(case, self.generator(purpose)), Outcome, "a trial must return")

    def _judged(self, case: Case) -> tuple[Outcome, Counterexample | None]:
        for _ in range(_SCREENS_WHILE_SHRINKING if self.round.counterexample and case.delta else 1):
            if not (outcome := self._run(case, _SCREEN)).holds:
                break
        else:
            return outcome, None
        if not case.delta:
            return outcome, Counterexample(case, outcome.explanation, None)
        shown = confirm(
            lambda: not self._run(case, _CONFIRM).holds, case.delta, self.number, next(self._attempts)
        )
        return outcome, Counterexample(case, outcome.explanation, shown) if shown else None

    def _record(self, case: Case) -> tuple[Outcome, Counterexample | None] | None:
        searching = self.round.counterexample is None
        try:
            outcome, counterexample = self._judged(case)
        except TimeUp:
            raise
        except (Undecided, UnsatisfiedAssumption):
            self.round.skipped += searching
            return None
        if searching:
            self.round.examples += 1
            self.round.unconfirmed += not outcome.holds and counterexample is None
            self.round.note(dict(outcome.ratios))
        self.round.counterexample = counterexample or self.round.counterexample
        return outcome, counterexample

    def test(self, case: Case) -> None:
        """The body of the Hypothesis test."""
        if self.round.examples == self.wanted and self.round.counterexample is None:
            raise _Stop
        key = json.dumps(case.to_json())
        try:
            if key not in self._known:
                self._known[key] = self._record(case)
        except Exception as error:
            error.add_note(f"while hunting {self.hunted.name} on:\n{case}")
            raise _Stop(error) from None
        if (known := self._known[key]) is None:
            hypothesis.reject()
        outcome, counterexample = known
        if counterexample is not None:
            raise _Refuted(counterexample) if self._shrink else _Stop
        for label, ratio in outcome.ratios.items():
            hypothesis.target(min(ratio, _HIGHEST_SCORE), label=label)


def _search(judge: _Judge) -> None:
    @hypothesis.seed(int(judge.generator(_SEARCH).integers(1 << 62)))
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=judge.wanted,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
        database=None,
        deadline=None,
    )
    @hypothesis.given(judge.hunted.cases.map(lambda drawn: require(drawn, Case, "cases must draw")))
    def search(case: Case) -> None:
        judge.test(case)

    with suppress(Unsatisfiable):
        search()


def run_round(hunted: Property, seed: int, number: int, examples: int, *, shrink: bool) -> Round:
    """Try ``examples`` different cases, steered to the worst ratios, up to the first counterexample."""
    judge = _Judge(hunted, seed, number, examples, shrink)
    try:
        with _isolated():
            # Different draws often build the same case, so one search leaves the round short.
            for _ in range(_MOST_SEARCHES):
                before = judge.round.examples
                _search(judge)
                if judge.round.examples in (before, examples):
                    break
    except _Refuted as refuted:
        judge.round.counterexample = refuted.counterexample
    except _Stop as stop:
        if isinstance(stop.reason, TimeUp):
            judge.round.stopped = str(stop.reason)
        elif stop.reason is not None:
            raise stop.reason from stop.reason.__cause__
    return judge.round
