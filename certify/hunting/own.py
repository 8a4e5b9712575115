"""Properties of the user's own: a conjecture, or a learner's guarantee."""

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
from certify.hunting.claims import Case, Outcome, Property, quotient
from certify.hunting.measuring import within_factor
from certify.hunting.targets import members_of, pmac_cases
from certify.learners import Factor
from certify.strategies.choices import Functions
from certify.verifier.definitions import class_name

# Every sample is a row that the user's learner is handed.
MAX_SAMPLES = 10**7


def _checked(drawn: object) -> SetFunction:
    if not isinstance(drawn, SetFunction):
        raise InputError(f"over must draw SetFunctions, but it drew a {type(drawn).__name__}")
    return drawn


def _functions(over: str | Functions | None) -> Functions:
    if isinstance(over, str):
        return strategies.members(class_name(over))
    if not isinstance(over, st.SearchStrategy):
        raise InputError("over must say which functions to try: the name of a class, or a strategy")
    return over.map(_checked)


def _name(function: object) -> str:
    if not callable(function):
        raise InputError(f"expected a function, not a {type(function).__name__}")
    return getattr(function, "__name__", "<lambda>").replace("<lambda>", "conjecture")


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
                f"not a {type(answer).__name__}"
            )
        return Outcome(bool(answer), "the conjecture is false of this function")

    return Property(_name(claim), "Your conjecture.", _functions(over).map(Case), trial)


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
    factor: Callable[[int], Factor | Number],
    samples: Callable[[int, Fraction, Fraction], Number],
) -> Property:
    """From ``samples(n, ε, δ)`` samples, h ≤ f ≤ factor(n)·h on mass 1 − ε, with probability 1 − δ.

    ``learn(X, y, rng)`` gets a 0/1 matrix and exact labels. It returns h: a SetFunction, or a callable on a
    frozenset of the items 1..n.
    """

    def trial(case: Case, rng: np.random.Generator) -> Outcome:
        f, support, epsilon = case.function, case.given["distribution"], case.given["epsilon"]
        size = -(-parameter(samples(f.n, epsilon, Fraction(case.delta)), "samples", least=0) // 1)
        if size > MAX_SAMPLES:
            raise InputError(
                f"the learner asks for {size:,} samples, and a hunt hands over {MAX_SAMPLES:,} at most"
            )
        rows = support.sample(size, rng)
        learned = learn(rows.astype(np.int64), f.batch(rows).tolist(), rng)
        h = learned if isinstance(learned, SetFunction) else SetFunction.from_callable(learned, f.n)
        h, allowed = _forgiven(h, factor(f.n))
        return within_factor(h, f, allowed, support, epsilon)

    claim = "With probability 1 − δ, your learner's factor holds on mass 1 − ε."
    return Property(_name(learn), claim, pmac_cases(members_of(_functions(over))), trial)
