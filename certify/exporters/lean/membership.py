"""Lean proofs that a function is, or is not, in a class."""

from fractions import Fraction

from certify.core.errors import TooLarge
from certify.core.limits import show_bytes
from certify.core.numbers import Exact
from certify.core.sets import members
from certify.core.verdict import Certificate
from certify.exporters.chains import Chain, refuse
from certify.exporters.lean import syntax
from certify.exporters.lean.syntax import BY_KERNEL, Proof, bitmask, comment, listed, natural, rational
from certify.exporters.lean.tables import MAX_LISTED_ITEMS, Packed, listed_definition
from certify.verifier.definitions import conditions_of, larger_classes
from certify.verifier.scans import worst_place

MAX_SCANNED_ITEMS = 20
# The kernel keeps every number that it has computed until the theorem ends.
MAX_KERNEL_BYTES = 1 << 32
_MAX_ITEMS_FOR_RECURSION = 8
_MAX_ITEMS_SET_BY_SET = 12
_MAX_CLAUSE_WEIGHTS = 25_000


def _sets_read(chain: Chain) -> list[int]:
    """The sets whose values the refutation uses, as ``Condition.reads`` lists them."""
    fields = chain.fields
    if chain.rule != "violation":
        return [fields["set"], *fields.get("sets", ())]
    match fields["condition"], fields["sets"]:
        case "normalised", _:
            return [0]
        case "self-bounding", [x, flipped]:
            return [x, *(x ^ 1 << i for i in members(flipped))]
        case "triple", [s, a, b, c]:
            return [s | extra for extra in (a, b, c, a | b, a | c, b | c)]
        case "monotone", [a, b]:
            return [a, a | b]
        case "subadditive", [a, b]:
            return [a, b, a | b]
        case _, [a, b]:
            return [a, b, a | b, a & b]
    return list(fields["sets"])


def _refutation(chain: Chain) -> Proof:
    function, name, a, fields = chain.question.function, chain.question.name, chain.question.a, chain.fields
    if chain.rule == "violation":
        condition = syntax.condition_term(fields["condition"], fields["sets"], a)
    elif chain.rule == "cover":
        condition = syntax.cover_term(fields["set"], fields["sets"], fields["weights"])
    elif chain.rule == "fraction":
        condition = syntax.condition_term("whole", [fields["set"]], a)
    else:
        refuse("Lean", "rule", chain.rule)
    outside = f"¬ {syntax.membership(name, function.n, a)}"
    checked = f"{syntax.class_term(name, a)} {condition} {BY_KERNEL}"
    if function.n <= MAX_LISTED_ITEMS:
        definition = listed_definition(function)
        theorem = f"theorem claim : {outside} :=\n  refute {function.n} f {checked}"
    else:
        pairs = (f"({bitmask(mask)}, {rational(function.at(mask))})" for mask in sorted({*_sets_read(chain)}))
        definition = f"def values : List (Nat × Rat) :=\n  {listed(pairs)}"
        theorem = (
            f"{comment('These values suffice, whatever f is on the other sets.')}\n"
            f"theorem claim : ∀ f, Takes f values → {outside} :=\n"
            f"  refute_values {function.n} values {checked}"
        )
    return Proof(("Conditions",), f"{definition}\n\n{theorem}")


class _Membership:
    """Builds the proof of ``holds`` from lemmas, each stated once and named after its class."""

    def __init__(self, chain: Chain) -> None:
        self._chain, self._n, self._a = chain, chain.question.function.n, chain.question.a
        if chain.rule == "closure" and self._n > MAX_SCANNED_ITEMS:
            refuse(f"Lean, past {MAX_SCANNED_ITEMS} items,", "rule", "closure")
        self._require_items(MAX_SCANNED_ITEMS, "a whole table")
        name = chain.question.name
        inside_xos = name == "xos" or name in larger_classes("xos", self._a)
        clauses = self._clauses() if inside_xos and name not in ("monotone", "valuation") else []
        self._table = Packed.of(chain.question.function, clauses)
        self._parts = self._table.definitions()
        self._proved: set[str] = set()

    def _require_items(self, limit: int, what: str) -> None:
        if self._n > limit:
            raise TooLarge(
                f"Lean's kernel checks {what} up to {limit} items, and this function has {self._n}"
            )

    def _require_vectors(self, count: int, what: str) -> None:
        if (size := count * self._table.size) > MAX_KERNEL_BYTES:
            raise TooLarge(
                f"Lean's kernel would need about {show_bytes(size)} to check {what}, "
                f"and the limit is {show_bytes(MAX_KERNEL_BYTES)}"
            )

    def _is(self, name: str) -> bool:
        """Only picks the route: Lean checks the class again."""
        table = self._chain.question.function.table()
        return all(worst_place(table, condition, 0) is None for condition in conditions_of(name))

    def _clauses(self) -> list[list[Exact]]:
        chain = self._chain
        if chain.rule == "clauses":
            return chain.clauses()
        if chain.classes[-1] == "xos" and not self._is("polymatroid"):
            from certify.engines.xos import exact_clauses

            return exact_clauses(chain.question.function.table())
        return []

    def _item_by_item(self, name: str, test: str) -> str:
        """Prove ``∀ i < n, test i`` by one theorem an item, so that the kernel's memory is reused."""
        proof = "below_zero"
        for i in range(self._n):
            self._parts.append(f"theorem {name}{i} : table.{test} {self._n} {i} := by decide +kernel")
            proof = f"(below_succ {proof} {name}{i})"
        return proof

    def _lemma(self, name: str) -> str:
        lemma = "is_" + name.replace("-", "_")
        if name not in self._proved:
            self._proved.add(name)
            self._state(lemma, name)
        return lemma

    def _state(self, theorem: str, name: str) -> None:
        statement, proof = syntax.membership(name, self._n, self._a), self._proof(name)
        self._parts.append(f"theorem {theorem} : {statement} :=\n  {proof}")

    def _proof(self, name: str) -> str:
        n, lemma = self._n, self._lemma
        match name:
            case "monotone":
                return f"packed.monotone {BY_KERNEL}"
            case "submodular" | "supermodular":
                self._require_vectors(16 * n, "the squares")
                return f"packed.{name} {self._item_by_item('squares', name.capitalize() + 'At')}"
            case "lien-yan":
                self._require_vectors(10 * n * n, "the triples")
                return f"packed.lienYan {self._item_by_item('triples', 'TriplesAt')}"
            case "valuation":
                return f"⟨by decide +kernel, {lemma('monotone')}⟩"
            case "polymatroid":
                return f"⟨{lemma('valuation')}, {lemma('submodular')}⟩"
            case "gross-substitutes" if self._is("matroid-rank"):
                return f"{lemma('matroid-rank')}.grossSubstitutes"
            case "gross-substitutes":
                return f"⟨{lemma('submodular')}, {lemma('lien-yan')}⟩"
            case "matroid-rank":
                return f"packed.matroidRank {lemma('polymatroid')} {BY_KERNEL}"
            case "xos":
                return self._by_clauses() if self._table.clauses else f"{lemma('polymatroid')}.xos"
            case "subadditive":
                return self._subadditive()
        return self._self_bounding()

    def _by_clauses(self) -> str:
        clauses = self._table.clauses
        if (count := len(clauses) * self._n) > _MAX_CLAUSE_WEIGHTS:
            raise TooLarge(f"the clauses have {count:,} weights, and Lean's limit is {_MAX_CLAUSE_WEIGHTS:,}")
        self._require_vectors(len(clauses) * (2 * self._n + 10), f"{len(clauses):,} clauses")
        entries = [f"⟨{natural(divisor)}, [{', '.join(map(natural, row))}]⟩" for divisor, row in clauses]
        self._parts.append(syntax.list_definition("clauses", "Clause", entries))
        return f"packed.xos clauses {BY_KERNEL}"

    def _through_xos(self) -> bool:
        return bool(self._table.clauses) or self._is("polymatroid")

    def _subadditive(self) -> str:
        if self._through_xos():
            return f"{self._lemma('xos')}.subadditive"
        if self._is("monotone"):
            self._require_items(_MAX_ITEMS_SET_BY_SET, "subadditivity without XOS")
            self._require_vectors(8 << self._n, "all disjoint pairs")
            return f"packed.subadditive {self._lemma('monotone')} {BY_KERNEL}"
        self._require_items(_MAX_ITEMS_FOR_RECURSION, "subadditivity without monotonicity")
        return f"subadditive_of_recursion {BY_KERNEL}"

    def _self_bounding(self) -> str:
        if self._a >= 1 and self._through_xos():
            return f"{self._lemma('xos')}.selfBounding {BY_KERNEL}"
        self._require_items(_MAX_ITEMS_SET_BY_SET, "self-bounding without XOS")
        self._require_vectors(self._n + 1 << self._n, "the drops")
        a = Fraction(self._a)
        return f"packed.selfBounding _ {natural(a.numerator)} {natural(a.denominator)} {BY_KERNEL}"

    def proof(self) -> Proof:
        """The definitions, the lemmas and the claim."""
        self._state("claim", self._chain.question.name)
        return Proof(("Clauses" if self._table.clauses else "Tables",), "\n\n".join(self._parts))


def prove(certificate: Certificate) -> Proof:
    """The Lean text for a membership certificate."""
    chain = Chain.of(certificate)
    if chain.status == "nearly":
        refuse("Lean", "status", "nearly")
    question, ground = chain.question, chain.question.function.ground
    syntax.membership(question.name, ground.n, question.a)
    proof = _refutation(chain) if chain.status == "fails" else _Membership(chain).proof()
    heading = [comment(f"Claim: {chain.words}."), *syntax.item_names(ground)]
    return Proof(proof.modules, "\n".join([*heading, "", proof.text]))
