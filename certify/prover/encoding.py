"""Classes as SMT-LIB. An ``unsat`` about these scripts is trusted, so each line here must be true."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.numbers import Exact
from certify.core.sets import members, subsets
from certify.engines import smt
from certify.prover import places
from certify.verifier import balanced
from certify.verifier.axioms import Axioms, cover_inequality
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import Inequality, Requirement

MOST_ITEMS_WITH_COVERS = 4
MOST_ITEMS_WITH_WITNESSES = 9


def is_described(name: str, n: int) -> bool:
    """Whether ``necessary`` is sufficient too, so that ``Encoding.outside`` misses no function."""
    return name != "oxs" and (name != "xos" or n <= balanced.MOST_ITEMS)


def necessary(name: str, n: int, a: Exact = 1) -> Iterator[Requirement]:
    """Requirements that every member of the class meets."""
    stand_ins = {"xos": ["valuation"], "oxs": ["valuation", "gross-substitutes"]}.get(name, [name])
    for other in stand_ins:
        for condition in conditions_of(other, a):
            yield from (r for _, r in places.requirements_at(condition, n, places.all_places(condition, n)))
    if name == "xos":
        yield from ((cover_inequality(x.sets[0], x.sets[1:], x.weights),) for x in places.covers(n))


class Encoding:
    """A script about one unknown function on n items, whose values are real or, with ``whole``, integers."""

    def __init__(self, n: int, *comments: object, whole: bool = False) -> None:
        self.n, self.whole = n, whole
        self.script = smt.Script("QF_LIRA" if whole else "QF_LRA", *comments)
        self.names: dict[int, str] = {}

    def value(self, mask: int) -> str:
        """The Real term for f(mask). It is declared in the script when first asked for."""
        if mask not in self.names:
            self.names[mask] = self.script.declare(f"f_{mask:x}", "Int" if self.whole else "Real")
        return smt.to_real(self.names[mask]) if self.whole else self.names[mask]

    def values(self, model: Mapping[str, Exact]) -> list[Exact]:
        """The table of a model; a value that the script never mentions is 0."""
        return [model[self.names[mask]] if mask in self.names else 0 for mask in range(1 << self.n)]

    def form(self, inequality: Inequality) -> str:
        """The side of an inequality that is at least 0."""
        return smt.linear(
            [(self.value(mask), c) for mask, c in inequality.terms.items()], inequality.constant
        )

    def met(self, requirement: Requirement) -> str:
        """That one of the alternatives holds."""
        return smt.any_of(smt.ge(self.form(inequality), 0) for inequality in requirement)

    def inside(self, axioms: Axioms, family: Collection[int] | None = None) -> None:
        """Assert that f is in the classes or, given a family, only their conditions among those sets."""
        for condition in places.essential(axioms):
            where: Iterable[tuple[int, ...]]
            where = (
                places.all_places(condition, self.n)
                if family is None
                else places.places_within(condition, self.n, family)
            )
            self.script.comment(condition.name)
            self.script.require(*[self.met(r) for _, r in places.requirements_at(condition, self.n, where)])
        if family is None and places.needs_clauses(axioms):
            if self.n <= MOST_ITEMS_WITH_COVERS:
                self.script.comment("xos: no fractional cover is cheaper than the set that it covers")
                self.script.require(*map(self.met, necessary("xos", self.n)))
            else:
                self._clauses()
        if family is None and "oxs" in axioms.classes:
            self._trees()

    def outside(self, name: str, a: Exact = 1) -> str:
        """A term that puts f outside the class. It is true of all such f only if ``is_described``."""
        return smt.any_of([smt.negate(self.met(requirement)) for requirement in necessary(name, self.n, a)])

    def _weights(self, prefix: str, items: Iterable[int]) -> dict[int, str]:
        checkpoint("writing out the axioms")
        if self.n > MOST_ITEMS_WITH_WITNESSES:
            raise Undecided(
                f"the solver is given clauses and trees only up to {MOST_ITEMS_WITH_WITNESSES} items"
            )
        weights = {i: self.script.real(f"{prefix}_{i + 1}") for i in items}
        self.script.require(*(smt.ge(weight, 0) for weight in weights.values()))
        return weights

    def _clauses(self) -> None:
        self.script.comment("xos: each set has a clause that is tight on it")
        for target in range(1, 1 << self.n):
            weights = self._weights(f"clause_{target:x}", members(target))
            for part in subsets(target):
                compare = smt.eq if part == target else smt.le
                self.script.require(compare(smt.add(weights[i] for i in members(part)), self.value(part)))

    def _trees(self) -> None:
        self.script.comment(
            "oxs: n trees are enough, and their order is free, so it is that of item 1's weights"
        )
        best = dict.fromkeys(range(1 << self.n), smt.real(0))
        for tree in range(self.n):
            weights = self._weights(f"tree_{tree}", range(self.n))
            if tree:
                self.script.require(smt.ge(f"tree_{tree - 1}_1", weights[0]))
            before, best = best, {}
            for mask, without in before.items():
                options = [without, *(smt.add([before[mask ^ 1 << i], weights[i]]) for i in members(mask))]
                best[mask] = name = self.script.real(f"best_{tree}_{mask:x}")
                self.script.require(*(smt.ge(name, option) for option in options))
                self.script.require(smt.any_of(smt.le(name, option) for option in options))
        self.script.require(*[smt.eq(self.value(mask), term) for mask, term in best.items()])
