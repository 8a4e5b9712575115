"""Local classes of a term that has too many items for a table, but few enough to scan in shards."""

from certify.classes.survey import Survey
from certify.core.limits import MAX_SHARDED_ITEMS
from certify.core.terms import TermSource
from certify.core.verdict import Verdict
from certify.verifier.definitions import conditions_of
from certify.verifier.shards import REACH


def can_shard(survey: Survey, name: str) -> bool:
    """Whether scanning subcubes settles the class."""
    conditions, function = conditions_of(name), survey.function
    local = bool(conditions) and all(condition.name in REACH for condition in conditions)
    return local and isinstance(function.source, TermSource) and function.n <= MAX_SHARDED_ITEMS


def decide(survey: Survey, name: str) -> Verdict | None:
    """The verdict of a scan in shards, on the current executor; None where that cannot settle the class."""
    return survey.by_conditions(name) if can_shard(survey, name) else None
