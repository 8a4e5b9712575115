"""A claim about every function in some classes: that it satisfies a statement, or lies in another class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, json_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.statements import count_regions, read_statement
from certify.core.text import counted
from certify.verifier.axioms import Axioms
from certify.verifier.choices import require_violation, sets_of_regions, show_statement, tuples_of_sets
from certify.verifier.definitions import DEFINITIONS
from certify.verifier.goals import Goal, goals_of_class, goals_of_statement
from certify.verifier.membership import Question
from certify.verifier.shapes import NUMBER, TEXT, Shape, list_of, one_of, record, require

MOST_ITEMS = 3000


def _read_n(data: Any, n: int) -> int | None:
    require(
        data == "all" or (type(data) is int and 0 <= data <= MOST_ITEMS),
        f'expected up to {MOST_ITEMS:,} items, or "all"',
    )
    return None if data == "all" else int(data)


CLAIM = record(
    {
        "kind": one_of(["theorem"]),
        "status": one_of(["holds", "fails"]),
        "classes": list_of(one_of(DEFINITIONS)),
        "n": Shape({"oneOf": [{"type": "integer", "minimum": 0}, {"const": "all"}]}, _read_n),
    },
    {"statement": TEXT, "implies": one_of(DEFINITIONS), "a": NUMBER},
)


@dataclass(frozen=True)
class Theorem:
    """Every function on n items (None: on any number) in all ``classes`` satisfies ``statement``, or is in
    the class ``implies``. Exactly one of those two is given."""

    classes: tuple[str, ...]
    n: int | None
    statement: str | None = None
    implies: str | None = None
    a: Exact = 1

    @property
    def has_factor(self) -> bool:
        """Whether ``a`` is part of the claim."""
        return "self-bounding" in (*self.classes, self.implies)

    def claim(self, status: str) -> Document:
        """The claim that the theorem holds or fails."""
        data: Document = {"kind": "theorem", "status": status, "classes": list(self.classes)}
        data["n"] = "all" if self.n is None else self.n
        data |= {"implies": self.implies} if self.statement is None else {"statement": self.statement}
        return data | ({"a": json_number(self.a)} if self.has_factor else {})

    def axioms(self, regions: bool = False) -> Axioms:
        """What a proof may assume: about f, or with ``regions`` about f on unions of the Venn regions.

        An inclusion is never proved from other inclusions.
        """
        own = Axioms(self.n or 0, self.classes, self.a, inclusions=self.implies is None)
        if not regions:
            require(self.n is not None, "only a proof on the Venn regions covers every n")
            return own
        if self.statement is None or (count := count_regions(self.statement)) is None:
            raise Rejected("the claim speaks of more than f on unions of Venn regions")
        return own.merged(count)

    def goals(self, regions: bool = False) -> list[Goal]:
        """What a proof must show. Renaming items keeps f in its classes, so one naming is enough."""
        n = self.axioms(regions).n
        if self.statement is None:
            return goals_of_class(str(self.implies), n, self.a)
        statement = read_statement(self.statement, Ground.of(n))
        count = len(statement.variables)
        tuples = (
            [sets_of_regions(range(n), count)] if regions else tuples_of_sets(n, count, statement.anonymous)
        )
        return goals_of_statement(statement, tuples)

    def subject(self) -> str:
        """The functions that it is about, in words."""
        size = "any number of items" if self.n is None else counted(self.n, "item")
        return f"function on {size}" + f" that is {' and '.join(map(self._named, self.classes))}" * bool(
            self.classes
        )

    def _named(self, name: str) -> str:
        return name + f" (scale-free, a = {show_number(self.a)})" * (name == "self-bounding")

    def in_words(self, status: str) -> str:
        """The claim, for a person."""
        holds = status == "holds"
        if self.statement is None:
            predicate = f"is {'' if holds else 'not '}{self._named(str(self.implies))}"
        else:
            predicate = f"{'satisfies' if holds else 'violates'} {show_statement(self.statement)}"
        return f"{'every' if holds else 'some'} {self.subject()} {predicate}"


def read_theorem(claim: Document) -> Theorem:
    """The theorem that a claim is about."""
    fields = CLAIM.read(claim, 0)
    require(
        ("statement" in fields) != ("implies" in fields), 'the claim needs one of "statement" and "implies"'
    )
    classes = tuple(fields["classes"])
    theorem = Theorem(
        classes, fields["n"], fields.get("statement"), fields.get("implies"), fields.get("a", 1)
    )
    require(("a" in fields) == theorem.has_factor, '"a" goes with self-bounding, and only there')
    require(theorem.a >= 0, '"a" must not be negative')
    return theorem


def check_counterexample(
    theorem: Theorem,
    function: SetFunction | None,
    fields: dict[str, Any],
    establish: Callable[[Question, Any], str],
) -> None:
    """Reject unless the function is in each class and breaks the theorem. ``establish`` judges membership."""
    if function is None:
        raise Rejected("the certificate holds no function")
    require(
        function.n == theorem.n and not function.ground.named,
        "the function must be on the claim's items 1..n",
    )
    require(len(fields["members"]) == len(theorem.classes), "there must be evidence for each class")
    for name, evidence in zip(theorem.classes, fields["members"], strict=True):
        status = establish(Question(function, name, 0, theorem.a), evidence)
        require(status == "holds", f"the evidence does not show that the function is {name}")
    needed = "outside" if theorem.statement is None else "choice"
    require(fields.keys() & {"outside", "choice"} == {needed}, f'the claim needs "{needed}", and only that')
    if theorem.statement is None:
        status = establish(Question(function, str(theorem.implies), 0, theorem.a), fields["outside"])
        require(status == "fails", f"the evidence does not show that the function is not {theorem.implies}")
    else:
        require_violation(read_statement(theorem.statement, function.ground), function, fields["choice"], 0)


def check_proofs(
    theorem: Theorem, regions: bool, proofs: list[Any], check: Callable[[Any, Goal, Axioms], None]
) -> None:
    """Reject unless there is one proof for each goal, and ``check`` accepts them all."""
    axioms, goals = theorem.axioms(regions), theorem.goals(regions)
    require(
        len(proofs) == len(goals), f"the claim has {counted(len(goals), 'goal')}, and each needs one proof"
    )
    for number, (proof, goal) in enumerate(zip(proofs, goals, strict=True), 1):
        try:
            check(proof, goal, axioms)
        except Rejected as error:
            raise Rejected(f"proof {number}: {error}") from None
