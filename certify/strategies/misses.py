"""Functions just outside a class."""

from collections import defaultdict
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from certify.core.numbers import Exact
from certify.core.setfunction import SetFunction
from certify.strategies.choices import Functions, check_sizes
from certify.strategies.classes import known_class, members
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import Requirement

_MARGINS = (Fraction(1), Fraction(1, 10), Fraction(1, 10**6), Fraction(1, 10**30))
# With fewer items, the class holds every function, or its construction has nothing to move.
_LEAST_SIZE = {"submodular": 2, "supermodular": 2, "gross-substitutes": 2, "xos": 2, "lien-yan": 3}


@cache
def _obstacles(name: str, n: int) -> dict[tuple[int, int], list[Requirement]]:
    """For a set and a direction, the requirements that break when its value goes far enough that way."""
    found = defaultdict(list)
    for part in ("gross-substitutes", "valuation") if name == "oxs" else (name,):
        for condition in conditions_of(part):
            for place in condition.places(n):
                for requirement in condition.requirements(n, place):
                    for mask, coefficient in requirement[0].terms.items():
                        if all(other.terms.get(mask, 0) * coefficient > 0 for other in requirement):
                            found[mask, -1 if coefficient > 0 else 1].append(requirement)
    return dict(sorted(found.items(), reverse=True))


def _cheapest_cover(f: list[Exact]) -> Exact:
    """The least cost of a fractional cover of all items by smaller sets."""
    from certify.engines.xos import best_clause

    return best_clause(SetFunction.from_table([*f[:-1], 2 * f[-1]]).table(), len(f) - 1)[0]


def near_misses(name: str, *, min_size: int = 1, max_size: int = 5) -> Functions:
    """Members of a class with one value moved past the boundary, by a margin from 1 down to 10^-30.

    For ``oxs`` the boundary is that of the gross-substitutes valuations around it.
    """
    name = known_class(name)
    check_sizes(min_size, max_size)
    if max_size < (least := _LEAST_SIZE.get(name, 1)):
        raise InvalidArgument(f"near misses of {name} need max_size={max_size} to be at least {least}")
    inside = members(name, min_size=max(min_size, least), max_size=max_size)

    @st.composite
    def misses(draw: st.DrawFn) -> SetFunction:
        margin, member = draw(st.sampled_from(_MARGINS)), draw(inside)
        f = member.values()
        if name == "xos":
            return SetFunction.from_table([*f[:-1], _cheapest_cover(f) + margin])
        obstacles = _obstacles(name, member.n)
        mask, direction = draw(st.sampled_from(list(obstacles)))
        room = min(
            max(Fraction(side.slack(member), -direction * side.terms[mask]) for side in requirement)
            for requirement in obstacles[mask, direction]
        )
        f[mask] += direction * (room + margin)
        return SetFunction.from_table(f)

    return misses()
