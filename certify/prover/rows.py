"""Classes as rows of a linear program, and its multipliers as the steps of a proof."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from certify.core.budget import checkpoint
from certify.core.errors import Undecided
from certify.core.numbers import Exact, simplest
from certify.core.sets import mask_of, members, subsets
from certify.engines import lp
from certify.prover import places
from certify.verifier.axioms import COVER, Axioms, Step
from certify.verifier.conditions import Condition, Place
from certify.verifier.inequalities import Inequality, at_least

MOST_ITEMS_WITH_CLAUSES = 10
MOST_ITEMS_WITH_DROPS = 10
MOST_ITEMS_WITH_DISJOINT_PAIRS = 12
# Past this many items, a condition is written in the form with the fewest rows, not the plainest.
_FEW_ITEMS = 5


def is_linear(axioms: Axioms) -> bool:
    """Whether the rows describe the classes exactly. If not, they describe a larger, convex set."""
    own = replace(axioms, inclusions=False).conditions
    return "oxs" not in axioms.classes and not {"triple", "whole", "maximum"} & own.keys()


class Rows:
    """Rows on the unknowns f(S), which are named by their bitmasks. Other unknowns have negative names."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms = axioms
        self.rows: list[Inequality] = []
        self.clauses: dict[int, dict[int, int]] = {}
        self._steps: dict[int, Step] = {}
        self._clause_rows: dict[int, tuple[int, dict[int, int]]] = {}
        self._drop_rows: dict[int, tuple[int, dict[int, int]]] = {}
        self._unknowns = 0

    @classmethod
    def full(cls, axioms: Axioms) -> "Rows":
        """Every linear axiom. Raises ``Undecided`` if there are too many items."""
        rows, n = cls(axioms), axioms.n
        if places.needs_clauses(axioms) and n > MOST_ITEMS_WITH_CLAUSES:
            raise Undecided(f"this needs all clauses of xos, which go up to {MOST_ITEMS_WITH_CLAUSES} items")
        for condition in places.essential(axioms):
            name, others = condition.name * (n > _FEW_ITEMS), axioms.conditions
            if name == "self-bounding" and n <= MOST_ITEMS_WITH_DROPS:
                for x in range(1 << n):
                    rows._add_drops(x)
            elif name == "subadditive" and "monotone" in others and n <= MOST_ITEMS_WITH_DISJOINT_PAIRS:
                everything = (1 << n) - 1
                rows.add_places(
                    condition, ((a, b) for b in range(1 << n) for a in subsets(everything - b) if 0 < a < b)
                )
            elif name == "monotone" and "submodular" in others:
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
        reach = self.add(at_least(weights.values(), [target]))
        self._clause_rows[target] = (
            reach,
            {
                part: self.add(at_least([part], [weights[i] for i in members(part & target)]))
                for part in parts
            },
        )

    def _add_drops(self, x: int) -> None:
        """Self-bounding at x, with an unknown for each drop in place of a row for each set of drops."""
        checkpoint("writing out the axioms")
        drops = {i: self.unknown() for i in range(self.axioms.n)}
        for drop in drops.values():
            self.add(Inequality({drop: 1}))
        total = self.add(Inequality.of([(self.axioms.a, x), *((-1, drop) for drop in drops.values())]))
        self._drop_rows[x] = (
            total,
            {i: self.add(at_least([drop, x ^ 1 << i], [x])) for i, drop in drops.items()},
        )

    def minimise(self, objective: Mapping[int, Exact]) -> lp.Outcome:
        """Solve exactly. Multipliers are keyed by position in ``rows``."""
        return lp.minimise(objective, self.rows)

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
        for x, (total, bounds) in self._drop_rows.items():
            # No drop has a larger multiplier than their total, so the level sets share that one out.
            shares = {i: multipliers.get(r, 0) for i, r in bounds.items()}
            for low, high in pairwise(sorted({0, multipliers.get(total, 0), *shares.values()})):
                flipped = mask_of(i for i, share in shares.items() if share >= high)
                found.append(Step("self-bounding", (x, flipped), multiplier=high - low))
        return found
