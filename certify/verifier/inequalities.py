"""Linear inequalities on the values of a function, and what it takes to break one."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from certify.core.numbers import Exact, absolute, simplest
from certify.core.setfunction import SetFunction


@dataclass(frozen=True)
class Inequality:
    """constant + Σ terms[S]·f(S) ≥ 0, with each set S a bitmask."""

    terms: dict[int, Exact]
    constant: Exact = 0

    @staticmethod
    def of(terms: Iterable[tuple[Exact, int]], constant: Exact = 0) -> "Inequality":
        """Collect (coefficient, set) pairs, dropping those that cancel."""
        collected: dict[int, Exact] = {}
        for coefficient, mask in terms:
            collected[mask] = collected.get(mask, 0) + coefficient
        return Inequality({mask: c for mask, c in collected.items() if c}, constant)

    def slack(self, function: SetFunction) -> Exact:
        """The left side: negative when the inequality is violated."""
        if function.tabulated and len(self.terms) > 1000:
            table = function.table().integral()
            cells = table.cells[list(self.terms)].tolist()
            total = sum(c * cell for c, cell in zip(self.terms.values(), cells, strict=True))
            return simplest(self.constant + Fraction(total) / table.denominator)
        return simplest(self.constant + sum(c * function.at(mask) for mask, c in self.terms.items()))

    def is_broken(self, function: SetFunction, tolerance: Exact) -> bool:
        """Whether every function within ``tolerance`` of this one violates the inequality."""
        return self.slack(function) + tolerance * sum(map(absolute, self.terms.values())) < 0


def at_least(larger: Iterable[int], smaller: Iterable[int], constant: Exact = 0) -> Inequality:
    """constant + Σ f(S) over ``larger`` ≥ Σ f(S) over ``smaller``."""
    return Inequality.of([*((1, mask) for mask in larger), *((-1, mask) for mask in smaller)], constant)


# At least one of these inequalities must hold.
Requirement = tuple[Inequality, ...]


def broken(
    requirements: Iterable[Requirement], function: SetFunction, tolerance: Exact
) -> Requirement | None:
    """The first requirement that no function within ``tolerance`` of this one can meet."""
    for alternatives in requirements:
        if all(inequality.is_broken(function, tolerance) for inequality in alternatives):
            return alternatives
    return None


def violation_size(requirement: Requirement, function: SetFunction) -> Exact:
    """How far the nearest alternative is from holding."""
    return -max(inequality.slack(function) for inequality in requirement)
