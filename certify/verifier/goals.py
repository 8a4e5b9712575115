"""Goals: the separate facts that together make up a statement, or membership in a class."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.numbers import Exact
from certify.core.sets import mask_of, members
from certify.core.statements import Choice, Statement, nodes
from certify.core.statements.nodes import Node, Value
from certify.verifier import balanced
from certify.verifier.axioms import cover_inequality
from certify.verifier.choices import MOST_CHOICES, tuples_of_sets
from certify.verifier.conditions import Condition, Place
from certify.verifier.definitions import conditions_of
from certify.verifier.inequalities import Inequality

# An inequality, and whether it is strict.
Alternative = tuple[Inequality, bool]
Clause = tuple[Alternative, ...]

MOST_CASES = 64
MOST_ITEMS_FOR_GREEDY = 12


@dataclass(frozen=True)
class Goal:
    """One of the ``alternatives`` holds; or, where that is None, ``formula`` does."""

    alternatives: Clause | None
    formula: Value = None
    choice: Choice = field(default_factory=dict)

    @property
    def sets(self) -> set[int]:
        """The sets whose values it mentions."""
        if self.alternatives is None:
            return set(nodes.sets_in(self.formula))
        return {mask for inequality, _ in self.alternatives for mask in inequality.terms}


def _clauses(truth: Value, depth: int = 0) -> list[Clause] | None:
    """Linear clauses that together say the same, or None if there are none or too many."""
    if not isinstance(truth, Node):
        return [] if truth else [()]
    if truth.op in (">=", ">"):
        return _clauses_of_comparison(truth, depth)
    found: list[Clause] = [] if truth.op == "and" else [()]
    for arg in truth.args:
        if (own := _clauses(arg, depth)) is None:
            return None
        found = found + own if truth.op == "and" else [first + second for first in found for second in own]
        if len(found) > MOST_CASES or any(len(clause) > 16 * MOST_CASES for clause in found):
            return None
    return found


def _clauses_of_comparison(truth: Node, depth: int) -> list[Clause] | None:
    parts = list(nodes.summands(truth.args[0]))
    for k, (factor, node) in enumerate(parts):
        if node is not None and node.op != "f":
            if node.op != "max" or node.degree > 1 or depth > 6:
                return None
            rest = [nodes.make("*", c, 1 if x is None else x) for c, x in parts[:k] + parts[k + 1 :]]
            sums = (nodes.make("+", nodes.make("*", factor, x), *rest) for x in node.args)
            return _clauses(
                nodes.join("or" if factor > 0 else "and", [nodes.make(truth.op, x) for x in sums]), depth + 1
            )
    terms = [(c, node.args[0]) for c, node in parts if node is not None]
    inequality = Inequality.of(terms, sum(c for c, node in parts if node is None))
    return (
        [((inequality, truth.op == ">"),)]
        if inequality.terms
        else _clauses(nodes.make(truth.op, inequality.constant))
    )


def _distinct(goals: Iterable[Goal]) -> list[Goal]:
    found: dict[Hashable, Goal] = {}
    for count, goal in enumerate(goals):
        key: Hashable = count
        if goal.alternatives is not None:
            key = frozenset(
                (frozenset(x.terms.items()), x.constant, strict) for x, strict in goal.alternatives
            )
        found.setdefault(key, goal)
    return list(found.values())


def goals_of_statement(statement: Statement, tuples: Iterable[tuple[int, ...]]) -> list[Goal]:
    """What the statement says when its variables are each of these tuples of sets."""

    def goals() -> Iterator[Goal]:
        for sets in tuples:
            choice = dict(zip(statement.variables, sets, strict=True))
            truth = nodes.substitute(statement.truth, choice) if choice else statement.truth
            for part in truth.args if isinstance(truth, Node) and truth.op == "and" else [truth]:
                checkpoint("listing the cases")
                clauses = _clauses(part)
                yield from (
                    [Goal(None, part, choice)]
                    if clauses is None
                    else (Goal(c, None, choice) for c in clauses)
                )

    return _distinct(goals())


def representative_places(condition: Condition, n: int) -> Iterable[Place]:
    """Places from which renaming the items gives all of ``condition.places(n)``."""
    outsiders = {"monotone": 1, "sum": 1, "maximum": 1, "submodular": 2, "supermodular": 2, "triple": 3}
    if (count := outsiders.get(condition.name)) is None:
        return [p for p in tuples_of_sets(n, condition.arity) if condition.name != "coverage-weight" or p[0]]
    places = (((1 << k) - 1, *(1 << i for i in range(k, k + count))) for k in range(n - count + 1))
    return [(p[0] | p[1], p[0] | p[2]) for p in places] if count == 2 else places


def _covers(n: int) -> Iterator[Inequality]:
    for size in range(n + 1):
        renamings = [
            [mask_of(p[i] for i in members(s)) for s in range(1 << size)] for p in permutations(range(size))
        ]
        seen: set[frozenset[int]] = set()
        for cover in balanced.balanced_collections(size):
            if frozenset(cover) not in seen:
                seen |= {frozenset(renamed[s] for s in cover) for renamed in renamings}
                yield cover_inequality((1 << size) - 1, list(cover), list(cover.values()))


def _greedy(n: int) -> Iterator[Inequality]:
    """That the marginal values in the order 1..n are a clause. By symmetry, each set then has a tight one."""
    if n > MOST_ITEMS_FOR_GREEDY:
        raise TooLarge(f"xos is proved from the axioms only up to {MOST_ITEMS_FOR_GREEDY} items")
    for s in range(1 << n):
        marginals = [term for i in members(s) for term in ((-1, (2 << i) - 1), (1, (1 << i) - 1))]
        yield Inequality.of([(1, s), *marginals])


def goals_of_class(name: str, n: int, a: Exact) -> list[Goal]:
    """Goals that put all of a family of functions in the class, if renaming items keeps them in the family.

    They are necessary too, except for XOS on more than five items.
    """
    conditions = conditions_of("valuation" if name == "xos" else name, a)
    if not conditions:
        raise TooLarge(f"{name} is not described by inequalities")
    clauses: list[Clause] = []
    for condition in conditions:
        for place in representative_places(condition, n):
            checkpoint("listing the cases")
            if len(clauses) > MOST_CHOICES:
                raise TooLarge(
                    f"{name} on {n} items has more than {MOST_CHOICES:,} cases, which is the limit"
                )
            clauses += [tuple((x, False) for x in options) for options in condition.requirements(n, place)]
    if name == "xos":
        clauses += [((x, False),) for x in (_covers(n) if n <= balanced.MOST_ITEMS else _greedy(n))]
    return _distinct(Goal(c) for c in clauses if all(x.terms or x.constant < 0 for x, _ in c))
