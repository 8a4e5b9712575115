"""One run of a learner in its own model: from samples, offers, queries, or uniform labels."""

from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Any

import numpy as np

from certify import fourier
from certify.core.errors import TooLarge
from certify.core.setfunction import SetFunction
from certify.core.values import Cells, Table
from certify.hunting.claims import Case, Outcome, Trial
from certify.hunting.measuring import real_everywhere, within_excess, within_factor
from certify.learners import Contradiction, PriceOracle, ValueOracle
from certify.strategies import Distribution, NoisyLabels

Run = Callable[[Any, Case, np.random.Generator], Outcome]


def trial_of(learner_class: type[Any], run: Run) -> Trial:
    """Make the learner with those of the case's parameters that are its own, and a fresh seed; run it."""
    own = {field.name for field in fields(learner_class)}

    def trial(case: Case, rng: np.random.Generator) -> Outcome:
        offered = {"seed": int(rng.integers(1 << 62)), **case.given}
        try:
            return run(learner_class(**{name: offered[name] for name in own & offered.keys()}), case, rng)
        except Contradiction as refusal:
            return Outcome(False, f"the learner refused a target of its class: {refusal}")

    return trial


def _drawn(learner: Any, case: Case, support: Distribution, rng: np.random.Generator) -> Cells:
    size = learner.sample_size(support.n, case.given["epsilon"], case.delta)
    if size >= 1 << 63:
        raise TooLarge("a hunt can draw fewer than 2^63 samples, and the learner asks for more")
    return support.counts(size, rng)


def _fitted(learner: Any, f: SetFunction, support: Distribution, counts: Cells) -> SetFunction:
    rows = support.rows[counts > 0]
    answers = PriceOracle(f) if learner.model == "offers" else f.batch(rows)
    hypothesis: SetFunction = learner.fit(rows, answers, counts[counts > 0]).hypothesis_
    return hypothesis


def pmac(learner: Any, case: Case, rng: np.random.Generator) -> Outcome:
    """With its own number of samples, the learner's factor holds on all but mass ε."""
    f, support = case.function, case.given["distribution"]
    h = _fitted(learner, f, support, _drawn(learner, case, support, rng))
    return within_factor(h, f, learner.factor(f.n), support, case.given["epsilon"])


def real(learner: Any, case: Case, rng: np.random.Generator) -> Outcome:
    """From a sample of any size, the hypothesis is a real function."""
    f, support = case.function, case.given["distribution"]
    counts = support.counts(case.given["samples"], np.random.default_rng(case.given["seed"]))
    return real_everywhere(_fitted(learner, f, support, counts), f)


def queries(learner: Any, case: Case, rng: np.random.Generator) -> Outcome:
    """Within its number of queries, the learner's factor holds on every set."""
    f = case.function
    oracle = ValueOracle(f) if learner.model == "values" else PriceOracle(f)
    h = learner.fit(oracle).hypothesis_
    if oracle.queries > (bound := learner.query_bound(f.n)):
        return Outcome(False, f"the learner made {oracle.queries} queries, and its bound is {bound}")
    return within_factor(h, f, learner.factor(f.n), Distribution.uniform(f.n))


def _regressed(learner: Any, case: Case, rng: np.random.Generator) -> tuple[NoisyLabels, Fraction]:
    labels = case.given.get("labels") or NoisyLabels(case.function, case.function, Fraction(0))
    pairs, values = labels.outcomes()
    counts = _drawn(learner, case, pairs, rng)
    seen = np.flatnonzero(counts)
    learner.fit(pairs.rows[seen], [values[k] for k in seen], counts[seen])
    return labels, labels.squared_error(learner.hypothesis_)


def near_target(learner: Any, case: Case, rng: np.random.Generator) -> Outcome:
    """The ℓ2 error is within ε of the target's own, which is no less than that of the class's best."""
    labels, squared = _regressed(learner, case, rng)
    return within_excess(squared, labels.squared_error(case.function), case.given["epsilon"])


def near_polynomial(learner: Any, case: Case, rng: np.random.Generator) -> Outcome:
    """The ℓ2 error is within ε of that of the best polynomial of the degree."""
    labels, squared = _regressed(learner, case, rng)
    sides = zip(labels.function.values(), labels.noise.values(), strict=True)
    mean = SetFunction(Table.read([f + labels.rate * (g - f) for f, g in sides]), case.function.ground)
    best = labels.squared_error(mean) + fourier.levels(mean).tail(case.given["degree"])
    return within_excess(squared, best, case.given["epsilon"])
