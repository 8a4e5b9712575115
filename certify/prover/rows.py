"""Classes as rows of a linear program, and its multipliers as the steps of a proof."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.numbers import Exact, simplest
from certify.core.sets import mask_of, members, subsets
from certify.engines import lp
from certify.prover import places
from certify.verifier.axioms import COVER, Axioms, Step
from certify.verifier.conditions import Condition, Place
from certify.verifier.inequalities import Inequality

MOST_ITEMS_WITH_CLAUSES = 10
# These have about 4^n places, so past this many items their rows are added only once they are violated.
GENERATE_FROM = 6
_GENERATED = ("self-bounding", "subadditive")


def is_linear(axioms: Axioms) -> bool:
    """Whether the rows describe the classes exactly. If not, they describe a larger, convex set."""
    return "oxs" not in axioms.classes and not {"triple", "whole", "maximum"} & {
        name for name in Axioms(axioms.n, axioms.classes, axioms.a, inclusions=False).conditions
    }


class Rows:
    """Rows on the unknowns f(S), which are named by their bitmasks. Other unknowns have negative names."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms = axioms
        self.rows: list[Inequality] = []
        self.clauses: dict[int, dict[int, int]] = {}
        self._steps: dict[int, Step] = {}
        self._clause_rows: dict[int, tuple[int, dict[int, int]]] = {}
        self._generated: list[Condition] = []
        self._unknowns = 0

    @classmethod
    def full(cls, axioms: Axioms) -> "Rows":
        """Every linear axiom. Raises ``Undecided`` if there are too many items."""
        rows, n = cls(axioms), axioms.n
        if places.needs_clauses(axioms) and n > MOST_ITEMS_WITH_CLAUSES:
            raise Undecided(
                f"no reduction settles it, and xos is written out in full only up to {MOST_ITEMS_WITH_CLAUSES} items"
            )
        for condition in places.essential(axioms):
            if condition.name in _GENERATED and GENERATE_FROM <= n <= 12:
                rows._generated.append(condition)
            elif condition.name == "monotone" and "submodular" in axioms.conditions and n > GENERATE_FROM:
                # An item's last marginal value is its least.
                rows.add_places(condition, [((1 << n) - 1 - (1 << i), 1 << i) for i in range(n)])
            elif condition.name not in ("triple", "whole"):
                rows.add_places(condition, places.all_places(condition, n))
        if places.needs_clauses(axioms):
            for target in range(1, 1 << n):
                rows.add_clause(target, [part for part in subsets(target) if part])
        return rows

    @classmethod
    def within(cls, axioms: Axioms, family: Collection[int]) -> "Rows":
        """The linear conditions that speak only of these sets."""
        rows = cls(axioms)
        for condition in places.essential(axioms):
            if condition.name not in ("triple", "whole"):
                rows.add_places(condition, places.places_within(condition, axioms.n, family))
        return rows

    def unknown(self) -> int:
        """The name of a new unknown."""
        self._unknowns += 1
        return -self._unknowns

    def add(self, row: Inequality, step: Step | None = None) -> int:
        """Add a row and give its position. Without a step it is the caller's own, and no axiom."""
        if step is not None:
            self._steps[len(self.rows)] = step
        self.rows.append(row)
        return len(self.rows) - 1

    def add_places(self, condition: Condition, where: Iterable[Place]) -> None:
        """Add what is linear in a condition at these places."""
        for step, requirement in places.requirements_at(condition, self.axioms.n, where):
            if len(requirement) == 1 and requirement[0].terms:
                self.add(requirement[0], step)

    def add_clause(self, target: int, parts: Iterable[int]) -> None:
        """Say that some non-negative weights reach f on ``target`` and do not pass it on any of ``parts``.

        By duality this stands for all the fractional covers of ``target`` by ``parts`` at once.
        """
        checkpoint("writing out the axioms")
        self.clauses[target] = weights = {i: self.unknown() for i in members(target)}
        for weight in weights.values():
            self.add(Inequality({weight: 1}))
        reach = self.add(Inequality(dict.fromkeys(weights.values(), 1) | {target: -1}))
        self._clause_rows[target] = (
            reach,
            {
                part: self.add(Inequality({weights[i]: -1 for i in members(part & target)} | {part: 1}))
                for part in parts
            },
        )

    def minimise(self, objective: Mapping[int, Exact]) -> lp.Outcome:
        """Solve exactly. Multipliers are keyed by position in ``rows``, which may grow."""
        return lp.minimise(objective, self.rows, self._separate if self._generated else None)

    def _separate(self, point: lp.Vector, is_ray: bool) -> list[Inequality]:
        n, before = self.axioms.n, len(self.rows)
        f = [point.get(mask, 0) for mask in range(1 << n)]
        for condition in self._generated:
            worst = []
            for x in range(1 << n):
                checkpoint("looking for violated axioms")
                if condition.name == "self-bounding":
                    place = (x, mask_of(i for i in range(n) if f[x] > f[x ^ 1 << i]))
                else:
                    place = _cheapest_pair(f, x)
                if lp.dot(condition.requirements(n, place)[0][0].terms, point) < 0:
                    worst.append(place)
            self.add_places(condition, worst)
        return self.rows[before:]

    def steps(self, multipliers: Mapping[int, Exact]) -> list[Step]:
        """The axioms among the rows, with these multipliers. The weights of clauses cancel into covers."""
        found = [
            replace(self._steps[r], multiplier=y) for r, y in sorted(multipliers.items()) if r in self._steps
        ]
        for target, (reach, bounds) in self._clause_rows.items():
            used = {part: multipliers[r] for part, r in bounds.items() if r in multipliers}
            if scale := multipliers.get(reach):
                weights = tuple(simplest(Fraction(y) / scale) for y in used.values())
                found.append(Step(COVER, (target, *used), 0, weights, scale))
            else:
                found += [Step("nonnegative", (part,), multiplier=y) for part, y in used.items()]
        return found


def _cheapest_pair(f: list[Exact], union: int) -> Place:
    """The two sets with this union whose values add up to the least."""
    cheapest: dict[int, int] = {}
    for part in subsets(union):
        larger = (cheapest[part | 1 << i] for i in members(union & ~part))
        cheapest[part] = min([part, *larger], key=f.__getitem__)
    first = min(cheapest, key=lambda part: f[part] + f[cheapest[union & ~part]])
    return first, cheapest[union & ~first]
