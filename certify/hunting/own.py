"""Properties of the user's own: a conjecture, or a learner's guarantee."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from certify import strategies
from certify.core.errors import InputError
from certify.core.numbers import Exact, Number, absolute, parameter, read_number, show_apart
from certify.core.setfunction import SetFunction
from certify.core.terms import RootSource
from certify.core.values import Cells
from certify.core.verdict import Verdict
from certify.hunting.claims import Case, Outcome, Property, quotient, require
from certify.hunting.measuring import within_factor
from certify.hunting.targets import members_of, pmac_cases
from certify.learners import Factor
from certify.strategies.choices import Functions
from certify.verifier.definitions import class_name

# Every sample is a row that the user's learner is handed.
MAX_SAMPLES = 10**7


def _functions(over: str | Functions | None) -> Functions:
    if isinstance(over, str):
        return strategies.members(class_name(over))
    if not isinstance(over, st.SearchStrategy):
        raise InputError(
            'over must say which functions to try: the name of a class, such as "xos", '
            "or a strategy, such as strategies.xos_functions()"
        )
    return over.map(lambda drawn: require(drawn, SetFunction, "over must draw"))


def _name(function: object, unnamed: str) -> str:
    if not callable(function):
        raise InputError(f"expected a function, not {type(function).__name__}")
    return getattr(function, "__name__", "<lambda>").replace("<lambda>", unnamed)


def _compared(first: object, second: object) -> Outcome:
    (left, left_rounding), (right, right_rounding) = read_number(first), read_number(second)
    noise = max(left_rounding, right_rounding) * (absolute(left) + absolute(right))
    explanation = "the left side is {}, and the right side {}".format(*show_apart(left, right))
    ratios = {"left side / right side": quotient(left, right)} if right > 0 else {}
    return Outcome(left <= right + noise, explanation, ratios)


def conjecture(claim: Callable[[SetFunction], Any], *, over: str | Functions | None) -> Property:
    """``claim(f)`` gives a truth value, a Verdict, or a pair of numbers that stands for left ≤ right.

    A pair lets the search steer by its ratio. An excess within the rounding of floats is no failure.
    """

    def trial(case: Case, rng: np.random.Generator) -> Outcome:
        answer = claim(case.function)
        if isinstance(answer, Verdict):
            return Outcome(bool(answer), repr(answer))
        if isinstance(answer, tuple) and len(answer) == 2:
            return _compared(*answer)
        if not isinstance(answer, bool | np.bool_):
            raise InputError(
                "a conjecture must return True, False, a Verdict or (left, right), "
                f"not {type(answer).__name__}"
            )
        return Outcome(bool(answer), "the conjecture is false of this function")

    return Property(_name(claim, "conjecture"), "Your conjecture.", _functions(over).map(Case), trial)


def _forgiven(h: SetFunction, factor: Factor | Number) -> tuple[SetFunction, Factor]:
    """Widen both sides by the rounding of floats, so that rounding alone never refutes a learner."""
    if not isinstance(factor, Factor):
        factor = Factor(parameter(factor, "the factor", least=1) * (1 + read_number(factor)[1]))
    rounding = 0 if isinstance(h.source, RootSource) else h.table().rounding
    if not rounding:
        return h, factor
    lowered = SetFunction.from_table([value * (1 - rounding) for value in h.values()])
    return lowered, Factor(factor.power * (1 + 3 * rounding) ** factor.root, factor.root)


def pmac(
    learn: Callable[[Cells, list[Exact], np.random.Generator], Any],
    *,
    over: str | Functions,
    factor: Callable[[int], Factor | Number] | Factor | Number,
    samples: Callable[[int, Fraction, Fraction], Number] | Number,
) -> Property:
    """From ``samples(n, ε, δ)`` samples, h ≤ f ≤ factor(n)·h on mass 1 − ε, with probability 1 − δ.

    ``learn(X, y, rng)`` gets a 0/1 matrix and exact labels. It returns h: a SetFunction, or a callable on a
    frozenset of the items 1..n. ``factor`` and ``samples`` may also be constants.
    """

    def trial(case: Case, rng: np.random.Generator) -> Outcome:
        f, support, epsilon = case.function, case.given["distribution"], case.given["epsilon"]
        asked = samples(f.n, epsilon, Fraction(case.delta)) if callable(samples) else samples
        size = math.ceil(parameter(asked, "samples", least=0))
        if size > MAX_SAMPLES:
            raise InputError(
                f"the learner asks for {size:,} samples, and a hunt hands over {MAX_SAMPLES:,} at most"
            )
        rows = support.sample(size, rng)
        learned = learn(rows.astype(np.int64), f.batch(rows).tolist(), rng)
        if not callable(learned):
            raise InputError(
                f"a learner must return a SetFunction or a callable, not {type(learned).__name__}"
            )
        h = learned if isinstance(learned, SetFunction) else SetFunction.from_callable(learned, f.n)
        h, allowed = _forgiven(h, factor(f.n) if callable(factor) else factor)
        return within_factor(h, f, allowed, support, epsilon)

    claim = "With probability 1 − δ, your learner's factor holds on mass 1 − ε."
    return Property(_name(learn, "learner"), claim, pmac_cases(members_of(_functions(over))), trial)
