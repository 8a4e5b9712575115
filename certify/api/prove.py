"""Statements about every function in some classes."""

from collections.abc import Iterable
from numbers import Integral

from certify.api.arguments import class_names
from certify.api.verify import confirmed
from certify.core.budget import time_limit
from certify.core.errors import InputError, TooLarge, Undecided
from certify.core.limits import DEFAULT_TIMEOUT
from certify.core.numbers import Number, parameter
from certify.core.statements import count_regions
from certify.core.verdict import Verdict
from certify.prover.proving import is_known_inclusion, settle
from certify.prover.verdicts import subject_of, verdict_of
from certify.verifier.axioms import MERGEABLE
from certify.verifier.definitions import class_name
from certify.verifier.theorems import MOST_ITEMS, Theorem


def _require_every_n(theorem: Theorem, from_axioms: bool) -> None:
    """Refuse to go without n, unless there is a sound way to cover them all."""
    if theorem.statement is None:
        if from_axioms or not is_known_inclusion(theorem):
            raise InputError("give the number of items with -n: an inclusion is settled for one n at a time")
    elif count_regions(theorem.statement) is None:
        raise InputError(
            "give the number of items with -n: every n is covered at once only if f is applied to sets made "
            "of at most 12 variables, N, {}, |, & and -, and nothing else speaks of items, sizes or sets"
        )
    elif unfit := [name for name in theorem.classes if name not in MERGEABLE]:
        raise InputError(
            f"give the number of items with -n: {unfit[0]} is not closed under merging items, "
            "so the Venn regions do not settle every n"
        )


def prove(
    statement: str | None = None,
    classes: Iterable[str] = (),
    n: int | str | None = None,
    *,
    implies: str | None = None,
    a: Number = 1,
    from_axioms: bool = False,
    timeout: float | None = None,
    verify: bool = False,
) -> Verdict:
    """Prove or refute that every function on n items in all ``classes`` satisfies the ``statement``, or is in
    the class ``implies``.

    Without n, a statement about set variables is settled for every n, where that is sound. ``from_axioms``
    forbids an appeal to a known inclusion. What is not settled in ``timeout`` seconds (60 by default) is
    ``unknown``. Whatever the verifier can recheck alone has been; with ``verify``, so has a solver's answer.

    >>> prove("f({1}) + f({2}) >= f({1,2})", classes=["polymatroid"], n=2).status
    'holds'
    >>> prove("f(A | B) <= f(A) + f(B)", classes=["valuation"]).details["counterexample"]["values"]
    [0, 0, 0, 1]
    """
    if (statement is None) == (implies is None):
        raise InputError("give a statement or --implies, and not both")
    if n not in (None, "all") and (not isinstance(n, Integral) or isinstance(n, bool) or int(n) < 0):
        raise InputError('the number of items must be a whole number from 0, or "all"')
    size = None if n is None or n == "all" else int(n)
    if size is not None and size > MOST_ITEMS:
        raise TooLarge(f"statements are proved on at most {MOST_ITEMS:,} items")
    names = class_names(classes)
    theorem = Theorem(
        names, size, statement, None if implies is None else class_name(implies), parameter(a, "a", least=0)
    )
    if theorem.a != 1 and not theorem.has_factor:
        raise InputError("a is the factor of self-bounding, which is not among the classes")
    if size is None:
        _require_every_n(theorem, from_axioms)
    with time_limit(timeout):
        try:
            with time_limit(DEFAULT_TIMEOUT if timeout is None else None):
                verdict = verdict_of(settle(theorem, from_axioms))
            return (
                confirmed(verdict)
                if verify or verdict.basis == "verifier" or verdict.status == "fails"
                else verdict
            )
        except Undecided as reason:
            details = {"n": "all" if size is None else size, "classes": list(names)}
            return Verdict(subject_of(theorem), "unknown", str(reason), details=details)
