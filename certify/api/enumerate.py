"""Listing or counting the integer tables of some classes."""

from collections.abc import Generator, Iterable, Iterator
from contextvars import copy_context
from typing import Literal, overload

from certify.api.arguments import class_names, whole_number
from certify.api.search_results import factor_field
from certify.core.budget import or_default, time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, Undecided
from certify.core.numbers import Number, parameter
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Certificate, Verdict
from certify.engines.backtracking import Harvest
from certify.engines.executors import working_on
from certify.prover import enumerating
from certify.prover.enumerating import Census
from certify.verifier.claims.census import out_of_reach


def census_of(
    classes: str | Iterable[str], n: int, max_value: int, up_to_isomorphism: bool, a: Number
) -> Census:
    """Check the arguments that say what to enumerate."""
    if not (names := class_names(classes)):
        raise InputError("name at least one class")
    factor = parameter(a, "a", least=0)
    return Census(
        names,
        whole_number(n, "the number of items", enumerating.most_items(names, factor)),
        whole_number(max_value, "the largest value", enumerating.LARGEST_VALUE),
        bool(up_to_isomorphism),
        factor,
    )


def stream(
    census: Census, keep: bool, timeout: float | None, jobs: int, scheduler: str | None
) -> Generator[Harvest, None, None]:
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


def tally(census: Census, total: int) -> Verdict:
    """The verdict that there are so many tables. It has a certificate if the verifier can count them too."""
    details = {"count": total} | _asked(census)
    how = "up to isomorphism" if census.up_to_isomorphism else "labelled"
    text = f"{counted(total, 'table')} on {counted(census.n, 'item')} with values 0..{census.high}, {how}"
    backing = None
    if not out_of_reach(census.classes, census.n, census.high):
        claim = {"kind": "census", "status": "holds"} | details | factor_field(census.classes, census.a)
        backing = Certificate(claim, None, {"rule": "recount"})
    return Verdict(" and ".join(census.classes), "holds", text, backing, details=details)


def _asked(census: Census) -> Document:
    sizes = {"classes": list(census.classes), "n": census.n, "max_value": census.high}
    return sizes | {"up_to_isomorphism": census.up_to_isomorphism}


def count_tables(census: Census, timeout: float | None, jobs: int, scheduler: str | None) -> Verdict:
    """Count without listing; ``unknown`` once ``timeout``, or the default limit, has passed."""
    limit = or_default(timeout)
    try:
        return tally(census, sum(found.count for found in stream(census, False, limit, jobs, scheduler)))
    except Undecided as reason:
        return Verdict(" and ".join(census.classes), "unknown", str(reason), details=_asked(census))


@overload
def enumerate(
    classes: str | Iterable[str],
    n: int,
    max_value: int,
    *,
    count: Literal[False] = False,
    up_to_isomorphism: bool = False,
    a: Number = 1,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[SetFunction]: ...
@overload
def enumerate(
    classes: str | Iterable[str],
    n: int,
    max_value: int,
    *,
    count: Literal[True],
    up_to_isomorphism: bool = False,
    a: Number = 1,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Verdict: ...
def enumerate(
    classes: str | Iterable[str],
    n: int,
    max_value: int,
    *,
    count: bool = False,
    up_to_isomorphism: bool = False,
    a: Number = 1,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[SetFunction] | Verdict:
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
        return count_tables(census, timeout, jobs, scheduler)
    return (
        census.function(row)
        for found in stream(census, True, timeout, jobs, scheduler)
        for row in found.tables
    )
