"""The rules for XOS: clauses whose maximum is f, or a fractional cover that is cheaper than its set."""

import math
from typing import Any

import numpy as np

from certify.core.budget import checkpoint
from certify.core.errors import Rejected
from certify.core.limits import require_memory
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.core.values import Cells, cell_bytes, integer_type
from certify.core.verdict import Status
from certify.verifier.axioms import cover_inequality
from certify.verifier.membership import Question, Rule
from certify.verifier.scans import halves
from certify.verifier.shapes import NUMBER, SET, Shape, list_of, record, require

_TASK = "checking the clauses"
_BATCH = 1 << 16


def _read_integers(data: Any, n: int) -> list[int]:
    require(type(data) is list, "expected a JSON array")
    if set(map(type, data)) <= {int}:
        return list(data)
    # Integers too long for a JSON reader are written as "p/1".
    numbers = [NUMBER.read(entry, n) for entry in data]
    require(all(type(number) is int for number in numbers), "expected whole numbers")
    return numbers


def _subset_sums(rows: Cells, dtype: np.dtype[Any]) -> Cells:
    """For each row of k numbers, the sums of its 2^k subsets in bitmask order."""
    sums, rows = np.zeros((len(rows), 1 << rows.shape[1]), dtype), rows.astype(dtype)
    for i in range(rows.shape[1]):
        np.add(sums[:, : 1 << i], rows[:, i : i + 1], out=sums[:, 1 << i : 2 << i])
    return sums


def _brackets(numerators: Cells, denominators: Cells, dtype: np.dtype[Any]) -> Cells:
    """⌊x⌋ + ⌈x⌉ for the weight x of each subset in each clause. It grows with x, and tells both terms."""
    brackets = _subset_sums(2 * (numerators // denominators), dtype)
    if (parts := numerators % denominators).any():
        narrow = integer_type(int(denominators.max()) * (numerators.shape[1] + 1))
        sums, below = _subset_sums(parts, narrow), denominators.astype(narrow)
        brackets += (sums // below + (sums + below - 1) // below).astype(dtype)
    return brackets


def _maximum(n: int, fields: dict[str, Any], scale: int) -> Cells:
    """⌊x⌋ + ⌈x⌉ for each set, where x is ``scale`` times the greatest weight that a clause gives it."""
    rows, denominators = fields["numerators"], fields["denominators"]
    require(len(rows) == len(denominators) > 0, "there must be clauses, and one denominator for each")
    require(all(len(row) == n for row in rows), f"each clause must have {n} weights")
    require(min(denominators) > 0, "a denominator is not positive")
    require(all(min(row, default=0) >= 0 for row in rows), "a weight is negative")
    totals = [sum(row) * scale for row in rows]
    largest = 2 * max(total // own for total, own in zip(totals, denominators, strict=True)) + 2
    wide = 2 * max(*totals, *denominators, scale)
    require_memory(
        3 * len(rows) * n * cell_bytes(wide) + (5 * cell_bytes(max(largest, *denominators)) << n), _TASK
    )
    weights = np.array(rows, integer_type(wide)) * scale
    below = np.array(denominators, weights.dtype).reshape(-1, 1)
    best = np.zeros(1 << n, integer_type(largest))
    # A clause is worked out on the subsets of its support or, where that is no faster, on every set.
    used = weights > 0
    used[used.sum(axis=1) >= n - 3] = True
    sizes = used.sum(axis=1)
    for size in set(sizes.tolist()):
        alike, step = np.flatnonzero(sizes == size), max(_BATCH >> size, 1)
        for start in range(0, len(alike), step):
            checkpoint(_TASK)
            batch = alike[start : start + step]
            items = used[batch].nonzero()[1].reshape(len(batch), size)
            brackets = _brackets(weights[batch[:, None], items], below[batch], best.dtype)
            if size == n:
                np.maximum(best, brackets.max(axis=0), out=best)
            else:
                np.maximum.at(best, _subset_sums(1 << items, np.dtype(np.intp)).ravel(), brackets.ravel())
    # A clause gives any set what it gives the part inside its support, and no smaller subset gets more.
    for item in range(n):
        without, including = halves(best, item)
        np.maximum(including, without, out=including)
    return best


def _require_close(function: SetFunction, fields: dict[str, Any], scale: int, distance: Exact) -> None:
    """Reject unless the maximum, rounded either way to multiples of 1/scale, is within ``distance`` of f."""
    table = function.table().integral()
    best, common = _maximum(table.n, fields, scale), math.lcm(scale, table.denominator)
    mine, theirs, allowed = common // scale, common // table.denominator, math.floor(common * distance)
    dtype = integer_type((int(best[-1]) + 1) * mine + (table.magnitude + 1) * theirs + allowed)
    for start in range(0, len(table), _BATCH):
        checkpoint(_TASK)
        brackets = best[start : start + _BATCH].astype(dtype)
        values = table.cells[start : start + _BATCH].astype(dtype) * theirs
        for failure, wrong in (
            ("a clause exceeds", (brackets + 1) // 2 * mine > values + allowed),
            ("no clause reaches", brackets // 2 * mine < values - allowed),
        ):
            if wrong.any():
                raise Rejected(f"{failure} f({function.ground.show(start + int(wrong.argmax()))})")


def check_clauses(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if f is exactly the maximum of the clauses."""
    _require_close(question.function, fields, question.function.table().integral().denominator, 0)
    return "holds"


def check_cover(question: Question, fields: dict[str, Any]) -> Status:
    """``fails`` if a fractional cover costs less than its set, by more than the tolerance explains."""
    inequality = cover_inequality(fields["set"], fields["sets"], fields["weights"])
    require(inequality.is_broken(question.function, question.tolerance), "the cover is not cheap enough")
    return "fails"


def check_near_clauses(question: Question, fields: dict[str, Any]) -> Status:
    """``nearly`` if a cover shows that f is not exactly XOS, and the clauses are within the tolerance."""
    check_cover(Question(question.function, question.name, tolerance=0), fields["violation"])
    require(type(fields["scale"]) is int and fields["scale"] > 0, "the scale must be a positive whole number")
    _require_close(question.function, fields, fields["scale"], question.tolerance)
    return "nearly"


_INTEGERS = Shape(list_of(NUMBER).schema, _read_integers)
_CLAUSES = {"numerators": list_of(_INTEGERS), "denominators": _INTEGERS}
_COVER = {"set": SET, "sets": list_of(SET), "weights": list_of(NUMBER)}
RULES = [
    Rule("clauses", _CLAUSES, check_clauses, ("xos",)),
    Rule("cover", _COVER, check_cover, ("xos",)),
    Rule(
        "near-clauses",
        _CLAUSES | {"scale": NUMBER, "violation": record(_COVER)},
        check_near_clauses,
        ("xos",),
    ),
]
