"""The claim that so many integer tables are in some classes. The verifier counts them again."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from certify.core.budget import checkpoint
from certify.core.documents import Document
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.sets import mask_of, members
from certify.core.text import counted
from certify.core.values import Cells, integer_type
from certify.verifier import balanced
from certify.verifier.axioms import Axioms, cover_inequality
from certify.verifier.claims.separation import CLASSES, named, read_a
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import Inequality, Requirement
from certify.verifier.shapes import BOOLEAN, INTEGER, NUMBER, by_rule, one_of, record, require

MOST_ITEMS = 8
LARGEST_VALUE = 1000
_BATCH = 1 << 16
_TASK = "counting the tables again"

CLAIM = record(
    {
        "kind": one_of(["census"]),
        "status": one_of(["holds"]),
        "classes": CLASSES,
        "n": INTEGER,
        "max_value": INTEGER,
        "up_to_isomorphism": BOOLEAN,
        "count": INTEGER,
    },
    {"a": NUMBER},
)
EVIDENCE = by_rule({"recount": {}})


def out_of_reach(classes: Sequence[str], n: int, high: int) -> str | None:
    """Why the rule does not cover these tables, if it does not."""
    if not (0 <= n <= MOST_ITEMS and 0 <= high <= LARGEST_VALUE):
        return f"a count is rechecked for up to {MOST_ITEMS} items, and values up to {LARGEST_VALUE:,}"
    if "oxs" in classes or ("xos" in classes and n > balanced.MOST_ITEMS):
        return f"a count is not rechecked for oxs, or for xos on more than {balanced.MOST_ITEMS} items"
    return None


def _requirements(classes: Sequence[str], n: int, a: Exact) -> Iterator[Requirement]:
    """What defines the classes. Two larger classes are added where they apply, since they prune early."""
    names = {*classes, *Axioms(n, tuple(classes), a).names & {"valuation", "submodular"}}
    for condition in {condition for name in names for condition in conditions_of(name, a)}:
        for place in condition.places(n):
            yield from condition.requirements(n, place)
    for target in range(1 << n) if "xos" in classes else ():
        items = list(members(target))
        for collection in balanced.balanced_collections(len(items)):
            parts = [mask_of(items[k] for k in members(part)) for part in collection]
            yield (cover_inequality(target, parts, list(collection.values())),)


def _meets(tables: Cells, inequality: Inequality, high: int) -> Cells:
    unit = math.lcm(*(c.denominator for c in (inequality.constant, *inequality.terms.values())))
    constant, factors = int(inequality.constant * unit), [int(c * unit) for c in inequality.terms.values()]
    wide = integer_type(abs(constant) + (high + 1) * sum(map(abs, factors)))
    met: Cells = tables[:, list(inequality.terms)].astype(wide) @ np.array(factors, wide) + constant >= 0
    return met


def _first_of_their_kind(tables: Cells, n: int) -> Cells:
    """Those that no renaming of the items turns into a lexicographically earlier table."""
    bits = np.arange(1 << n)[:, None] >> np.arange(n) & 1
    for images in permutations(1 << i for i in range(n)):
        checkpoint(_TASK)
        change = tables[:, bits @ np.array(images, np.int64)] - tables
        if not len(tables := tables[change[np.arange(len(tables)), (change != 0).argmax(axis=1)] >= 0]):
            break
    return tables


def count(classes: Sequence[str], n: int, high: int, a: Exact, up_to_isomorphism: bool) -> int:
    """Grow the tables value by value, and test each requirement once all its sets have a value."""
    due: list[list[Requirement]] = [[] for _ in range(1 << n)]
    for requirement in _requirements(classes, n, a):
        checkpoint(_TASK)
        due[max((mask for x in requirement for mask in x.terms), default=0)].append(requirement)
    values = np.arange(high + 1, dtype=integer_type(high))
    total, step, stack = 0, _BATCH // len(values), [np.zeros((1, 0), values.dtype)]
    while stack:
        begun = stack.pop()
        tables = np.column_stack([begun.repeat(len(values), axis=0), np.tile(values, len(begun))])
        for requirement in due[begun.shape[1]]:
            checkpoint(_TASK)
            if not (met := np.any([_meets(tables, x, high) for x in requirement], axis=0)).all():
                tables = tables[met]
        checkpoint(_TASK)
        if tables.shape[1] < len(due):
            stack += [tables[start : start + step] for start in range(0, len(tables), step)]
        else:
            total += len(_first_of_their_kind(tables, n) if up_to_isomorphism else tables)
    return total


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when a plain search finds as many tables."""
    said = CLAIM.read(claim, 0)
    EVIDENCE.read(evidence, 0)
    classes, n, high, unlabelled = (said[key] for key in ("classes", "n", "max_value", "up_to_isomorphism"))
    require(function is None, "a count holds no function")
    require(classes, "the claim names no class")
    obstacle = out_of_reach(classes, n, high)
    require(obstacle is None, str(obstacle))
    found = count(classes, n, high, a := read_a(said, classes), unlabelled)
    require(found == said["count"], f"the count is {found:,}")
    return (
        f"the functions on {counted(n, 'item')} with values 0..{high} that are {named(classes, a)} "
        f"number {found:,}, {'up to isomorphism' if unlabelled else 'labelled'}"
    )
