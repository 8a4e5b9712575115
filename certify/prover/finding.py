"""The smallest function inside some classes and outside others, on a given number of items."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, permutations

from certify.classes.survey import Survey
from certify.core.budget import checkpoint, share_of_time, time_limit
from certify.core.errors import Undecided
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.prover import enumerating
from certify.prover.encoding import Encoding, is_described
from certify.verifier.axioms import Axioms
from certify.verifier.claims.separation import Separation

MOST_ITEMS = 8
# This many tables are tried, with values up to this; for this long, if the solver can take over.
MOST_TRIED = 5000
LARGEST_TRIED = 8
_LISTING_SECONDS = 15.0
# From this many items on the solver can be slow, so a few tables are tried before it.
_GLANCE_FROM, _GLANCED, _GLANCE_SECONDS = 6, 500, 5.0
_TASK = "looking for a function"
_TREES_UP_TO = 3


@dataclass(frozen=True)
class Example:
    """An integer table. With ``least``, none has a smaller largest absolute value."""

    values: list[int]
    least: bool = False

    @property
    def largest(self) -> int:
        """The largest absolute value."""
        return max(map(abs, self.values))


def _misses_three_trees(encoding: Encoding) -> str:
    """That certain trees do not give f, in any order of up to three items. It is true of every f outside OXS.

    These trees give each gross-substitutes valuation, but no answer rests on that: they are real trees.
    """

    def f(mask: int) -> str:
        return encoding.value(mask % (1 << encoding.n))

    def misses(a: int, b: int, c: int) -> str:
        s, t = (smt.subtract(smt.add([f(a), f(other)]), f(a | other)) for other in (b, c))
        rest = smt.subtract(smt.add([f(a), f(b), f(c)]), smt.add([f(7), t]))
        trees = [
            {
                item: smt.maximum([0, smt.subtract(f(item), drop)])
                for item, drop in zip((a, b, c), drops, strict=True)
            }
            for drops in ((smt.real(0),) * 3, (s, s, t), (rest,) * 3)
        ]
        reached = []
        for mask in range(1 << encoding.n):
            matchings = (
                [tree[i] for tree, i in zip(trees, order, strict=True) if i & mask]
                for order in permutations((a, b, c))
            )
            reached.append(smt.eq(f(mask), smt.maximum(dict.fromkeys(map(smt.add, matchings)))))
        return smt.negate(smt.all_of(reached))

    return smt.all_of(misses(a, b, c) for a, b, c in permutations((1, 2, 4)))


def _inside(asked: Separation, n: int, whole: bool = False) -> Encoding:
    encoding = Encoding(n, f"Unsatisfiable only if {asked.denied(n)}.", whole=whole)
    for mask in range(1 << n):
        encoding.value(mask)
    encoding.inside(Axioms(n, asked.inside, asked.a))
    encoding.script.comment("every class is closed under renaming the items, so they may be sorted by value")
    encoding.script.require(*(smt.le(encoding.value(1 << i), encoding.value(2 << i)) for i in range(n - 1)))
    return encoding


def obligation(asked: Separation, n: int) -> smt.Script:
    """A script that every wanted function on n items satisfies, once its items are sorted."""
    encoding = _inside(asked, n)
    for name in asked.outside:
        if is_described(name, n):
            encoding.script.require(encoding.outside(name, asked.a))
        elif name == "oxs" and n <= _TREES_UP_TO:
            encoding.script.require(_misses_three_trees(encoding))
    return encoding.script


def _outside(asked: Separation, n: int, whole: bool) -> tuple[Encoding, smt.Incremental]:
    """A solver whose every model is a wanted function."""
    encoding = _inside(asked, n, whole)
    encoding.script.require(*[encoding.outside(name, asked.a) for name in asked.outside])
    return encoding, smt.Incremental(encoding.script, task=_TASK)


def _is_wanted(asked: Separation, function: SetFunction) -> bool:
    survey = Survey(function, 0, asked.a)
    return not any(map(survey.verdict, asked.outside)) and all(map(survey.verdict, asked.inside))


def _whole(asked: Separation, values: list[Exact]) -> Example:
    """Every class but the matroid ranks is a cone, and a large multiple of a function is no matroid rank."""
    unit = math.lcm(*(value.denominator for value in values)) * (
        len(values) if "matroid-rank" in asked.outside else 1
    )
    return Example([int(value * unit) for value in values])


def _by_solver(asked: Separation, n: int, best: Example, floor: int) -> Iterator[Example]:
    """Examples with ever smaller values, given that none has all its values below ``floor``."""
    encoding, solver = _outside(asked, n, whole=True)
    complete = all(is_described(name, n) for name in asked.outside)
    while floor < best.largest:
        # Doubling first, since a real solution that is scaled to whole numbers can be far too large.
        bound = min(2 * floor, (floor + best.largest) // 2)
        limits = (smt.apply("<=", -bound, encoding.value(mask), bound) for mask in range(1 << n))
        if (answer := solver.solve(*limits)).sat:
            yield (best := Example([int(value) for value in encoding.values(answer.model)]))
        else:
            floor = bound + 1
    yield Example(best.values, complete)


def _by_listing(asked: Separation, n: int, tries: int, seconds: float) -> tuple[Example | None, int]:
    """Try tables in order of their largest value. Also give the value below which there is no example."""
    signed = Axioms(n, asked.inside, asked.a).names.isdisjoint(("valuation", "subadditive", "self-bounding"))
    left, largest = tries, 0
    with suppress(Undecided), time_limit(seconds):
        while largest <= LARGEST_TRIED:
            census = enumerating.Census(asked.inside, n, largest, True, asked.a, -largest * signed)
            for function in islice(enumerating.functions(census), left):
                left -= 1
                if function.table().magnitude == largest and _is_wanted(asked, function):
                    return Example(function.table().cells.tolist(), True), largest
            if not left:
                break
            largest += 1
    checkpoint(_TASK)
    return None, largest


def examples(asked: Separation, n: int) -> Iterator[Example]:
    """Ever better examples on n items. It ends without one only if ``obligation`` is unsatisfiable."""
    if n >= _GLANCE_FROM and (early := _by_listing(asked, n, _GLANCED, _GLANCE_SECONDS)[0]):
        yield early
        return
    if not smt.Incremental(obligation(asked, n), task=_TASK).satisfiable():
        return
    encoding, solver = _outside(asked, n, whole=False)
    known = _whole(asked, encoding.values(answer.model)) if (answer := solver.solve()).sat else None
    if known:
        yield known
    # Listing is far quicker than a solver's search in integers, where the values are small.
    seconds = share_of_time(1 / 3, _LISTING_SECONDS) if known else math.inf
    listed, floor = _by_listing(asked, n, MOST_TRIED, seconds)
    if listed:
        yield listed
    elif known:
        yield from (
            replace(x, least=x.least or x.largest == floor) for x in _by_solver(asked, n, known, floor)
        )
    else:
        raise Undecided("none of the tables with small values that were tried is one, and others may be")
