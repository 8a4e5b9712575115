"""Listing or counting the integer tables of some classes."""

from collections.abc import Generator, Iterable, Iterator
from contextvars import copy_context
from typing import Literal, overload

from certify.api.search_arguments import class_names, whole_number
from certify.core.budget import time_limit
from certify.core.errors import InputError, Undecided
from certify.core.limits import DEFAULT_TIMEOUT
from certify.core.numbers import Number, parameter
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Verdict
from certify.engines.backtracking import Harvest
from certify.engines.executors import working_on
from certify.prover import enumerating
from certify.prover.enumerating import Census


def census_of(classes: str | Iterable[str], n: int, max_value: int, up_to_isomorphism: bool, a: Number) -> Census:
    """Check the arguments that say what to enumerate."""
    if not (names := class_names(classes)):
        raise InputError("name at least one class")
    return Census(
        names,
        whole_number(n, "the number of items", enumerating.MOST_ITEMS),
        whole_number(max_value, "the largest value", enumerating.LARGEST_VALUE),
        bool(up_to_isomorphism),
        parameter(a, "a", least=0),
    )


def stream(census: Census, keep: bool, timeout: float | None, jobs: int, scheduler: str | None) -> Iterator[Harvest]:
    """The harvests. The time limit and the workers stay out of the caller's own code between two of them."""

    def limited() -> Generator[Harvest, None, None]:
        with time_limit(timeout), working_on(jobs, scheduler):
            yield from enumerating.harvests(census, keep)

    context, inner = copy_context(), limited()
    try:
        while (found := context.run(lambda: next(inner, None))) is not None:
            yield found
    finally:
        context.run(inner.close)


def _counted(census: Census, timeout: float | None, jobs: int, scheduler: str | None) -> Verdict:
    details = {"classes": list(census.classes), "n": census.n, "max_value": census.high}
    details["up_to_isomorphism"] = census.up_to_isomorphism
    subject = " and ".join(census.classes)
    try:
        total = sum(found.count for found in stream(census, False, timeout, jobs, scheduler))
    except Undecided as reason:
        return Verdict(subject, "unknown", str(reason), details=details)
    how = "up to isomorphism" if census.up_to_isomorphism else "labelled"
    text = f"{counted(total, 'table')} on {counted(census.n, 'item')} with values 0..{census.high}, {how}"
    return Verdict(subject, "holds", text, details={"count": total} | details)


@overload
def enumerate(classes: str | Iterable[str], n: int, max_value: int, *, count: Literal[False] = False, up_to_isomorphism: bool = False, a: Number = 1, timeout: float | None = None, jobs: int = 1, scheduler: str | None = None) -> Iterator[SetFunction]: ...
@overload
def enumerate(classes: str | Iterable[str], n: int, max_value: int, *, count: Literal[True], up_to_isomorphism: bool = False, a: Number = 1, timeout: float | None = None, jobs: int = 1, scheduler: str | None = None) -> Verdict: ...
def enumerate(classes: str | Iterable[str], n: int, max_value: int, *, count: bool = False, up_to_isomorphism: bool = False, a: Number = 1, timeout: float | None = None, jobs: int = 1, scheduler: str | None = None) -> Iterator[SetFunction] | Verdict:
    """Yield each function on n items with values 0..``max_value`` that is in all the classes.

    They come lazily, in lexicographic order of their tables; ``up_to_isomorphism`` keeps the first of those
    that differ only by renaming items. There is no time limit unless ``timeout`` is given, and the iterator
    then raises ``Undecided`` rather than end early.

    With ``count``, give a verdict with ``details["count"]``, or ``unknown`` after ``timeout`` (60 seconds).

    >>> [f.values() for f in enumerate("matroid-rank", 2, 2, up_to_isomorphism=True)]
    [[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 1, 1], [0, 1, 1, 2]]
    >>> enumerate("valuation", 3, 2, count=True).details["count"]
    148
    """
    census = census_of(classes, n, max_value, up_to_isomorphism, a)
    if count:
        return _counted(census, DEFAULT_TIMEOUT if timeout is None else timeout, jobs, scheduler)
    return (census.function(row) for found in stream(census, True, timeout, jobs, scheduler) for row in found.tables)
