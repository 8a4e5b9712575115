"""Searching for a counterexample to a guarantee, a lemma or a conjecture."""

from collections.abc import Callable
from typing import Any

from certify.core.budget import or_default, time_limit
from certify.core.documents import Document
from certify.core.errors import InputError
from certify.core.numbers import whole_parameter
from certify.core.setfunction import SetFunction
from certify.engines.executors import Executor, working_on
from certify.hunting import Hunt, Property, conjecture, registry
from certify.hunting.searching import Search
from certify.learners.base import Learner
from certify.strategies.choices import Functions

DEFAULT_EXAMPLES = 300

Subject = str | type[Any] | Property | Callable[[SetFunction], Any]


def hunts() -> list[Document]:
    """Each id that can be hunted, with its properties."""
    listed: dict[str, list[Document]] = {}
    for name, hunted in registry.built_in().items():
        row = {"name": name, "claim": hunted.claim, "as_printed": bool(hunted.printed)}
        listed.setdefault(registry.statement_of(name), []).append(row)
    return [{"id": statement, "properties": rows} for statement, rows in listed.items()]


def _properties(
    subject: Subject, over: str | Functions | None, as_printed: bool
) -> tuple[str, dict[str, Property | None]]:
    if over is not None and isinstance(subject, str | type | Property):
        raise InputError("over goes with a conjecture, a function of f; anything else has its own cases")
    if isinstance(subject, str):
        name, named = registry.named(subject, as_printed)
        return name, dict.fromkeys(hunted.name for hunted in named)
    if isinstance(subject, type):
        name, guarantees = subject.__name__, registry.guarantees_of(subject, as_printed)
        return name, {
            f"{name} against {one.name}": one.property_of(as_printed, subject) for one in guarantees
        }
    if isinstance(subject, Learner):
        raise InputError(f"give the class {type(subject).__name__} itself: a hunt draws its parameters")
    if as_printed:
        raise InputError("as_printed goes with the id of a paper's statement")
    own = subject if isinstance(subject, Property) else conjecture(subject, over=over)
    return own.name, {own.name: own}


def hunt(
    subject: Subject,
    *,
    over: str | Functions | None = None,
    as_printed: bool = False,
    seed: int = 0,
    examples: int = DEFAULT_EXAMPLES,
    round: int | None = None,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Hunt:
    """Search for a counterexample, and shrink it. Finding none proves nothing.

    ``subject`` is a statement's id, a learner's name, a subclass of a built-in learner, a
    ``certify.hunting.Property``, or a conjecture about the functions ``over`` (see
    ``certify.hunting.conjecture``). Each property gets ``examples`` cases, in seeded rounds; ``round`` runs
    just one of them again.

    >>> found = hunt(lambda f: (sum(f({i}) for i in f.items), f(f.items)), over="unit-demand")
    >>> found.status, found.counterexample.case.function.values()
    ('fails', [0, 1, 1, 1])
    """
    name, properties = _properties(subject, over, as_printed)
    only = None if round is None else whole_parameter(round, "the round", 1)
    search = Search(
        name,
        properties,
        as_printed,
        whole_parameter(seed, "the seed", 0),
        whole_parameter(examples, "examples", 1),
        only,
    )
    limit = or_default(timeout)
    if isinstance(subject, str):
        with time_limit(limit), working_on(jobs, scheduler) as executor:
            return search.run(executor)
    if jobs != 1 or scheduler is not None:
        raise InputError("only a hunt by id can be spread; your own property runs in this process")
    with time_limit(limit):
        return search.run(Executor())
