"""The smallest function inside some classes and outside others, on a given number of items."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, permutations

from certify.classes.survey import Survey
from certify.core.errors import Undecided
from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.engines import smt
from certify.prover import enumerating
from certify.prover.encoding import Encoding, is_described
from certify.verifier.axioms import Axioms
from certify.verifier.claims.separation import Separation

MOST_ITEMS = 8
# Where no formula says "outside the class", this many tables are tried, with values up to this.
MOST_TRIED = 5000
LARGEST_TRIED = 8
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
            {item: smt.maximum([0, smt.subtract(f(item), drop)]) for item, drop in zip((a, b, c), drops, strict=True)}
            for drops in ((smt.real(0),) * 3, (s, s, t), (rest,) * 3)
        ]
        reached = []
        for mask in range(1 << encoding.n):
            matchings = ([tree[i] for tree, i in zip(trees, order, strict=True) if i & mask] for order in permutations((a, b, c)))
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


def _outside(asked: Separation, n: int, whole: bool) -> tuple[Encoding, smt.Session]:
    """A solver whose every model is a wanted function."""
    encoding = _inside(asked, n, whole)
    encoding.script.require(*[encoding.outside(name, asked.a) for name in asked.outside])
    return encoding, smt.Session(encoding.script, task=_TASK)


def _is_wanted(asked: Separation, function: SetFunction) -> bool:
    survey = Survey(function, 0, asked.a)
    return not any(map(survey.verdict, asked.outside)) and all(map(survey.verdict, asked.inside))


def _whole(asked: Separation, values: list[Exact]) -> Example:
    """Every class but the matroid ranks is a cone, and a large multiple of a function is no matroid rank."""
    unit = math.lcm(*(value.denominator for value in values)) * (len(values) if "matroid-rank" in asked.outside else 1)
    return Example([int(value * unit) for value in values])


def _by_solver(asked: Separation, n: int, complete: bool) -> Iterator[Example]:
    """Ever better examples among those that the solver can see, which are all of them if ``complete``."""
    encoding, session = _outside(asked, n, whole=False)
    if not (answer := session.solve()).sat:
        return
    yield (best := _whole(asked, encoding.values(answer.model)))
    encoding, session = _outside(asked, n, whole=True)

    def within(bound: int, *masks: int) -> str:
        return smt.all_of(smt.apply("<=", -bound, encoding.value(mask), bound) for mask in masks)

    def tighten(masks: range, reached: int) -> Iterator[Example]:
        """Find the least bound on these values, by doubling and then halving, and keep it."""
        low = 0
        while low < reached:
            bound = min(2 * low, (low + reached) // 2)
            if (answer := session.solve(within(bound, *masks))).sat:
                yield (better := Example([int(value) for value in encoding.values(answer.model)]))
                reached = max(abs(better.values[mask]) for mask in masks)
            else:
                low = bound + 1
        session.require(within(reached, *masks))

    for best in tighten(range(1 << n), best.largest):  # noqa: B020
        yield best
    yield Example(best.values, complete)
    # Small values early in the table make it easier to read.
    for mask in range(1 << n):
        for best in tighten(range(mask, mask + 1), abs(best.values[mask])):  # noqa: B020
            yield Example(best.values, complete)


def _by_listing(asked: Separation, n: int, known: Example | None) -> Iterator[Example]:
    """Try the tables in order of their largest value, until that of the known example."""
    signed = Axioms(n, asked.inside, asked.a).names.isdisjoint(("valuation", "subadditive", "self-bounding"))
    left = MOST_TRIED
    for largest in range(LARGEST_TRIED + 1):
        if known and known.largest == largest:
            yield Example(known.values, True)
            return
        census = enumerating.Census(asked.inside, n, largest, True, asked.a, -largest * signed)
        for function in islice(enumerating.functions(census), left):
            left -= 1
            if function.table().magnitude == largest and _is_wanted(asked, function):
                yield Example(function.table().cells.tolist(), True)
                return
        if not left:
            return


def examples(asked: Separation, n: int) -> Iterator[Example]:
    """Ever better examples on n items. It ends without one only if ``obligation`` is unsatisfiable."""
    if not smt.Session(obligation(asked, n), task=_TASK).satisfiable():
        return
    complete, best = all(is_described(name, n) for name in asked.outside), None
    for best in _by_solver(asked, n, complete):
        yield best
    if not complete:
        for best in _by_listing(asked, n, best):  # noqa: B020
            yield best
    if best is None:
        raise Undecided("none of the tables with small values that were tried is one, and others may be")
