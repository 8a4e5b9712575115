"""Telling a false "with probability 1 − δ" from an unlucky run."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from certify.core.numbers import Exact

# The chance that a whole hunt of one true property reports a counterexample.
FALSE_ALARM = Fraction(1, 10**6)
MAX_RUNS = 256
_RECONSIDER_EVERY = 16


def binomial_tail(runs: int, failures: int, delta: Exact) -> Fraction:
    """The exact probability of at least this many failures, if each run fails with probability ``delta``.

    >>> binomial_tail(3, 2, Fraction(1, 2))
    Fraction(1, 2)
    """
    bad, whole = delta.numerator, delta.denominator
    ways = (math.comb(runs, k) * bad**k * (whole - bad) ** (runs - k) for k in range(failures, runs + 1))
    return Fraction(sum(ways), whole**runs)


def level(round_number: int, attempt: int) -> Fraction:
    """The share of ``FALSE_ALARM`` for one look at one attempt, both numbers counted from 1.

    The sum of 1/(k(k+1)) is 1, so all the shares together stay within it however long a hunt goes on.
    """
    return FALSE_ALARM / (round_number * (round_number + 1) * attempt * (attempt + 1) * MAX_RUNS)


@dataclass(frozen=True)
class Confirmation:
    """``failures`` of ``runs`` fresh runs failed, which a true claim allows with probability ``tail``."""

    runs: int
    failures: int
    tail: Fraction
    level: Fraction
    attempt: int


def confirm(fails: Callable[[], bool], delta: Exact, round_number: int, attempt: int) -> Confirmation | None:
    """Repeat a run until its failures are too many to be chance, or until that looks out of reach."""
    allowed, failures = level(round_number, attempt), 0
    for runs in range(1, MAX_RUNS + 1):
        if fails():
            failures += 1
            if (tail := binomial_tail(runs, failures, delta)) <= allowed:
                return Confirmation(runs, failures, tail, allowed, attempt)
        if runs % _RECONSIDER_EVERY == 0:
            projected = MAX_RUNS * failures // runs
            if binomial_tail(MAX_RUNS, projected, delta) > allowed:
                break
    return None
