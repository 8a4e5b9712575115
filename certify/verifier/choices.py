"""Choices of sets for a statement's variables: in certificates, and listed up to renaming the items."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from typing import Any

from certify.core.documents import Document
from certify.core.errors import TooLarge
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of
from certify.core.statements import Choice, Statement
from certify.core.statements.evaluation import Choices
from certify.core.text import printable
from certify.verifier.shapes import OBJECT, SET, Shape, require, write_set

MOST_CHOICES = 300_000


def _read_choice(data: Any, n: int) -> Choice:
    return {name: SET.read(items, n) for name, items in OBJECT.read(data, n).items()}


CHOICE = Shape({"type": "object", "additionalProperties": SET.schema}, _read_choice)


def write_choice(choice: Choice) -> Document:
    """A choice as certificates hold it."""
    return {name: write_set(mask) for name, mask in choice.items()}


def show_statement(text: str) -> str:
    """The whole text of a statement, on one line and safe to print."""
    return f'"{printable(" ".join(text.split()))}"'


def require_violation(statement: Statement, function: SetFunction, choice: Choice, tolerance: Exact) -> None:
    """Reject unless every function within the tolerance violates the statement at this choice."""
    require(
        choice.keys() == set(statement.variables), "the choice must give a set to each variable, and no more"
    )
    true = Choices.one(function, choice).truths(statement.truth, tolerance)
    require(not true.any(), "the statement is not violated at this choice of sets")


def sets_of_regions(regions: tuple[int, ...] | range, count: int) -> tuple[int, ...]:
    """``count`` sets, where item i lies in set j when bit j of ``regions[i]`` is 1."""
    return tuple(mask_of(i for i, region in enumerate(regions) if region >> j & 1) for j in range(count))


def count_tuples(n: int, count: int, renaming: bool = True) -> int:
    """How many tuples ``tuples_of_sets`` gives, or any number past the limit."""
    if not n or not count:
        return 1
    if count > 20 or (not renaming and n * count > 20):
        return MOST_CHOICES + 1
    return math.comb(n + (1 << count) - 1, min(n, (1 << count) - 1, 20)) if renaming else 1 << n * count


def tuples_of_sets(n: int, count: int, renaming: bool = True) -> Iterator[tuple[int, ...]]:
    """Every tuple of ``count`` sets of n items; with ``renaming``, one of those that differ only in names."""
    if count_tuples(n, count, renaming) > MOST_CHOICES:
        raise TooLarge(
            f"there are more than {MOST_CHOICES:,} different choices of sets on {n} items, which is the limit"
        )
    if not n or not count:
        return iter([(0,) * count])
    if not renaming:
        return product(range(1 << n), repeat=count)
    return (sets_of_regions(r[::-1], count) for r in combinations_with_replacement(range(1 << count), n))
