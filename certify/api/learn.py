"""Fitting a learner, and measuring its hypothesis on sets that it has not seen."""

import math
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from certify import learners
from certify.core.budget import or_default, time_limit
from certify.core.errors import InputError
from certify.core.limits import require_memory
from certify.core.numbers import Exact, Number, json_number, parameter, show_number, whole_parameter
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, Rows, masks_of, rows_of
from certify.core.text import counted, printable
from certify.core.values import Cells, Values
from certify.formats.contents import Samples
from certify.learners import Approximator, Contradiction, Factor, Learner, Sample
from certify.learners.base import share
from certify.learners.low_degree import ForClass
from certify.learners.samples import MOST_NAMED
from certify.learners.screening import screen

DEFAULT_DRAWS = 10_000
# A query learner's hypothesis is compared with the target on every set, up to this many items.
EVERY_SET_UP_TO = 16
SAMPLE_MODELS = ("samples", "uniform")


def _factor_json(factor: Factor | None) -> dict[str, Any] | None:
    return None if factor is None else {"power": json_number(factor.power), "root": factor.root}


@dataclass(repr=False)
class Learned:
    """A fitted learner, what it promises, and how it did on ``tested`` sets. What does not apply is None.

    ``worst`` and ``spread`` are as in ``Comparison``: None there also means infinite.
    """

    learner: Learner
    hypothesis: SetFunction
    epsilon: Fraction
    delta: Fraction
    tested: int
    trained: int | None = None
    sample_size: int | None = None
    queries: int | None = None
    factor: Factor | None = None
    within: int | None = None
    above: int | None = None
    worst: Factor | None = None
    spread: Factor | None = None
    squared_error: Exact | None = None
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """The result as ``--json`` prints it."""
        counts = ("trained", "sample_size", "queries", "tested", "within", "above")
        numbers = {key: getattr(self, key) for key in ("epsilon", "delta", *counts, "squared_error")}
        return {
            "status": "holds",
            "learner": self.learner.name,
            "statement": self.learner.statement,
            "n": self.hypothesis.n,
            **{key: None if value is None else json_number(value) for key, value in numbers.items()},
            **{key: _factor_json(getattr(self, key)) for key in ("factor", "worst", "spread")},
            "notes": self.notes,
        }

    def _promise(self) -> str:
        if self.sample_size is None:
            return f"factor {self.factor} on every set"
        size = f"{self.sample_size:,}" if self.sample_size < 10**15 else f"≈{Decimal(self.sample_size):.2e}"
        if self.factor is None:
            what = f"error at most {show_number(self.epsilon)} above the class's best"
        else:
            what = f"factor {self.factor} on all but {show_number(self.epsilon)} of the mass"
        short = " (more than were used)" * (self.sample_size > (self.trained or 0))
        return f"{what}, with probability {show_number(1 - self.delta)}\nneeds: {size} samples{short}"

    def _measured(self) -> str:
        label = "measured" if self.trained is None else "held out"
        if not self.tested:
            return f"{label}: no sets"
        if self.squared_error is not None:
            return (
                f"{label}: error {float(Factor(self.squared_error, 2)):.4g} on {counted(self.tested, 'set')}"
            )
        return (
            f"{label}: the factor holds on {self.within:,} of {counted(self.tested, 'set')}; "
            f"h > f on {self.above:,}\nworst f/h: {self.worst or 'infinite'}; "
            f"with h best rescaled for these sets: {self.spread or 'infinite'}"
        )

    def __repr__(self) -> str:
        used = [] if self.trained is None else [counted(self.trained, "sample")]
        if self.queries is not None:
            used.append(f"{self.queries:,} {'query' if self.queries == 1 else 'queries'}")
        head = f"{self.learner.name} ({self.learner.statement}) on {counted(self.hypothesis.n, 'item')}"
        lines = [f"{head}, from {' and '.join(used)}", f"assumes: the target is {self.learner.assumed()}"]
        lines += [
            f"guarantee: {self._promise()}",
            self._measured(),
            *(f"note: {note}" for note in self.notes),
        ]
        return "\n".join(lines)


def _draw(n: int, count: int, random: np.random.Generator, density: Any = 0.5) -> Rows:
    require_memory(count * (6 * n + 100), f"drawing {counted(count, 'set')}")
    return np.asarray(random.random((count, n), np.float32) < density)


def _labelled(data: object, draws: int, random: np.random.Generator) -> tuple[Ground, Sample]:
    if isinstance(data, SetFunction):
        rows = _draw(data.n, draws, random)
        return data.ground, Sample.of(rows, data.batch(rows))
    if isinstance(data, Samples):
        return data.ground, Sample.of(data.rows, data.values)
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise InputError(f"expected a pair (X, y) or a SetFunction, not {type(data).__name__}")
    sample = Sample.of(data[0], data[1])
    return Ground.of(sample.n), sample


def _shown(ground: Ground, rows: Rows, values: Values, k: int) -> str:
    return f"f({ground.show(int(masks_of(rows[k : k + 1])[0]))}) = {show_number(values.at(k))}"


def _spelled_out(
    found: Contradiction, origins: Cells, ground: Ground, rows: Rows, values: Values
) -> Contradiction:
    """The same contradiction with the caller's row numbers, and with the sets written out."""
    samples = sorted(origins[found.samples].tolist())
    listed = "".join(f"\n  sample {k + 1}: {_shown(ground, rows, values, k)}" for k in samples[:MOST_NAMED])
    return Contradiction(found.assumed, found.reason + listed, samples)


def _measure(result: Learned, rows: Rows, values: Values) -> Cells:
    """Fill in how the hypothesis does on these sets. Gives where its factor holds."""
    learner, n = result.learner, result.hypothesis.n
    if not isinstance(learner, Approximator):
        result.squared_error = learners.squared_error(result.hypothesis, rows, values) if len(rows) else None
        return np.ones(len(rows), bool)
    result.factor, comparison = learner.factor(n), learners.compare(result.hypothesis, rows, values)
    within, above = comparison.within(result.factor), comparison.above
    if values.rounding and not within.all():
        # A miss that the rounding of the labels explains is none.
        margin = float(values.tolerance) * (n + 1)
        guessed, true = learner.predict(rows), np.array(values.tolist(), float)
        above = above & (guessed > true + margin)
        within |= ~above & (true <= float(result.factor) * (guessed + margin) + margin)
    result.within, result.above = int(within.sum()), int(above.sum())
    if len(rows):
        result.worst, result.spread = comparison.worst(), comparison.spread()
    return within


def _uniform_notes(learner: Learner, sample: Sample, ground: Ground) -> list[str]:
    """Where the data or the parameters void the guarantee of a learner in the 2-norm."""
    notes, m = [], len(sample.rows)
    if not isinstance(learner, ForClass) and sample.values.magnitude > sample.values.denominator:
        largest = show_number(Fraction(sample.values.magnitude, sample.values.denominator))
        notes.append(
            f"the guarantee is for labels of size at most 1; here its error is {largest} times as large"
        )
    if isinstance(learner, ForClass) and learner.top_degree(sample.n) < learner.needed_degree(sample.n):
        notes.append(f"the guarantee needs degree {learner.needed_degree(sample.n)}, and so does not apply")
    # By Hoeffding's inequality, uniform sets pass this test but for one time in a million.
    drift = abs(sample.rows.mean(axis=0) - 0.5)
    if sample.n and 2 * m * drift.max() ** 2 > math.log(2e6 * sample.n):
        item = int(drift.argmax())
        notes.append(
            f"item {printable(ground.labels[item])} is in {sample.rows[:, item].mean():.0%} of the sets, "
            "so they are not uniform and the guarantee does not apply"
        )
    return notes


def _from_samples(
    learner: Any,
    ground: Ground,
    sample: Sample,
    holdout: Exact,
    goal: dict[str, Any],
    random: np.random.Generator,
) -> Learned:
    count = len(sample.rows)
    if not count:
        raise InputError("there are no samples")
    order, held = random.permutation(count), math.floor(holdout * count)
    test, train = sample.take(np.sort(order[:held])), sample.take(np.sort(order[held:]))
    origins = sample.origins
    try:
        if learner.subadditive:
            screen(sample, learner.assumed())
        elif learner.model == "samples":
            sample.of_valuation(learner.assumed())
        origins = train.origins
        learner.fit(train.rows, train.values)
    except Contradiction as found:
        raise _spelled_out(found, origins, ground, sample.rows, sample.values) from None
    result = Learned(
        learner, SetFunction(learner.hypothesis_.source, ground), tested=held, trained=count - held, **goal
    )
    result.sample_size = learner.sample_size(sample.n, **goal)
    _measure(result, test.rows, test.values)
    if learner.model == "uniform":
        result.notes = _uniform_notes(learner, sample, ground)
    return result


def _from_oracle(
    learner: Any, target: SetFunction, draws: int, goal: dict[str, Any], random: np.random.Generator
) -> Learned:
    n = target.n
    oracle = learners.ValueOracle(target) if learner.model == "values" else learners.PriceOracle(target)
    if learner.model == "offers":
        offered, rows = _draw(n, draws, random), _draw(n, draws, random)
        try:
            learner.fit(offered, oracle)
        except Contradiction as found:
            raise _spelled_out(
                found, np.arange(draws), target.ground, offered, target.batch(offered)
            ) from None
        goal = goal | {"trained": draws, "sample_size": learner.sample_size(n, **goal)}
    else:
        learner.fit(oracle)
        every = n <= EVERY_SET_UP_TO
        rows = (
            rows_of(np.arange(1 << n), n)
            if every
            else _draw(n, draws, random, random.random((draws, 1)) ** 2)
        )
    hypothesis, values = SetFunction(learner.hypothesis_.source, target.ground), target.batch(rows)
    result = Learned(learner, hypothesis, tested=len(rows), queries=oracle.queries, **goal)
    within = _measure(result, rows, values)
    if learner.model != "offers" and not within.all():
        k = int(within.argmin())
        guessed = show_number(hypothesis.batch(rows[k : k + 1]).at(0))
        raise Contradiction(
            learner.assumed(),
            f"the factor {result.factor} would then hold on every set, but "
            f"{_shown(target.ground, rows, values, k)} and h is {guessed}",
        )
    return result


def _made(name: str, data: object, parameters: dict[str, Any], **shared: Any) -> Learner:
    """The named learner. It gets those of the ``shared`` values that it has a parameter for."""
    takes = {entry.name for entry in fields(learners.find(name))}
    if "highest" in takes and "highest" not in parameters and isinstance(data, SetFunction):
        shared["highest"] = max(math.ceil(data.at((1 << data.n) - 1)), 0)
    made: Learner = learners.make(name, **{key: shared[key] for key in takes & shared.keys()} | parameters)
    return made


def learn(
    learner: str | Learner,
    data: object,
    *,
    epsilon: Number | None = None,
    delta: Number = 0.1,
    holdout: Number = 0.2,
    samples: int = DEFAULT_DRAWS,
    seed: int = 0,
    timeout: float | None = None,
    **parameters: Any,
) -> Learned:
    """Fit a learner, given by name and ``parameters`` or ready made, and measure its hypothesis.

    ``data`` is a pair (X, y), of which the share ``holdout`` is kept back. Or it is a SetFunction: an oracle
    for the learners that ask, from which ``samples`` uniform sets are drawn for the others. ``epsilon``
    (0.1 by default) and ``delta`` set the guarantee whose sample size is reported. Data outside the
    learner's class raises ``learners.Contradiction``, and the time limit raises ``Undecided``.

    >>> learn("singletons", SetFunction.from_table([0, 2, 2, 3]), kind="oxs-trees", bound=2).worst
    Factor(power=Fraction(3, 2), root=1)
    """
    if isinstance(learner, type):
        raise InputError(f"give a learner's name or an instance, not the class {learner.__name__}")
    if not 0 <= (held := parameter(holdout, "holdout")) < 1:
        raise InputError(f"holdout must be at least 0 and below 1, not {show_number(held)}")
    error = share(getattr(learner, "epsilon", 0.1) if epsilon is None else epsilon, "epsilon")
    goal = {"epsilon": error, "delta": share(delta, "delta")}
    draws, random = (
        whole_parameter(samples, "samples", 1),
        np.random.default_rng([whole_parameter(seed, "seed", 0), 1]),
    )
    with time_limit(or_default(timeout)):
        if not isinstance(learner, Learner):
            learner = _made(learner, data, parameters, epsilon=error, seed=seed)
        elif parameters:
            raise InputError(f"the learner is made already, so {min(parameters)} cannot be given here")
        if learner.model in SAMPLE_MODELS:
            return _from_samples(learner, *_labelled(data, draws, random), held, goal, random)
        if not isinstance(data, SetFunction):
            raise InputError(
                f"the learner {learner.name} asks queries, so it needs a SetFunction, not samples"
            )
        return _from_oracle(learner, data, draws, goal, random)
