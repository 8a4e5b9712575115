"""Lean proofs about every function in some classes, and counterexamples to such claims."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice

from certify.core.errors import TooLarge
from certify.core.sets import Ground
from certify.core.statements import Statement, nodes, read_statement
from certify.core.statements.nodes import Node, Value
from certify.core.verdict import Certificate
from certify.exporters.cases import Case, in_every_naming, read_cases, without_averaging
from certify.exporters.chains import example_parts, refuse, require_example
from certify.exporters.lean import membership, syntax
from certify.exporters.lean.statements import MAX_WRITTEN_NODES, Printer, comparison, size, violated
from certify.exporters.lean.syntax import BY_KERNEL, Proof, bitmask, comment, list_definition, rational
from certify.exporters.lean.tables import MAX_LISTED_ITEMS, listed_definition
from certify.verifier.axioms import COVER, Axioms, Step, weighted_sum
from certify.verifier.choices import CHOICE, sets_of_regions
from certify.verifier.claims.membership import read_claim
from certify.verifier.definitions import larger_classes
from certify.verifier.theorems import Theorem, read_theorem

MAX_CASES = 256
MAX_CHOICE_BITS = 12
MAX_TERMS = 6_000
_MOST_TERMS_WRITTEN_OUT = 24


def _classes(names: tuple[str, ...], theorem: Theorem) -> str:
    return f"[{', '.join(syntax.class_term(name, theorem.a) for name in names)}]"


def _hypotheses(theorem: Theorem, n: int | str) -> tuple[str, str]:
    """The binders of ``f`` and of its classes, and the proof of ``Class.all`` from them."""
    named = {f"h{k}": syntax.membership(name, n, theorem.a) for k, name in enumerate(theorem.classes, 1)}
    binders = "".join(f" ({name} : {proposition})" for name, proposition in named.items())
    together = f"⟨{', '.join(named)}, trivial⟩" if named else "trivial"
    return (
        f"(f : Nat → Rat){binders}",
        f"(show Class.all {n} f {_classes(theorem.classes, theorem)} from {together})",
    )


def _step(step: Step, axioms: Axioms) -> str:
    if step.condition == COVER:
        condition = syntax.cover_term(step.sets[0], step.sets[1:], step.weights)
    else:
        condition = syntax.condition_term(step.condition, step.sets, axioms.a)
    if step.condition == "whole":
        refuse("Lean", "condition", step.condition)
    # The second part of "normalised" is f(∅) ≤ 0.
    return f"({rational(-step.multiplier if step.part else step.multiplier)}, {condition})"


def _case(number: int, case: Case, axioms: Axioms, classes: str) -> tuple[str, str]:
    """A case as a proposition about ``f``, and the Lean text that proves it as ``case<number>``."""
    wanted = weighted_sum((w, x) for w, (x, _) in zip(case.weights, case.alternatives, strict=True))
    is_plain = list(case.weights) == [1] and not case.alternatives[0][1]
    constant = wanted.constant if is_plain else axioms.total(case.steps).constant
    terms, steps = f"terms{number}", f"steps{number}"
    parts = [
        list_definition(terms, "Rat × Nat", syntax.weighted_sets((c, s) for s, c in wanted.terms.items())),
        list_definition(steps, "Rat × Condition", [_step(step, axioms) for step in case.steps]),
    ]
    proof = f"farkas {axioms.n} {classes} ⟨{rational(constant)}, {terms}⟩ {steps} {BY_KERNEL} f member"
    if is_plain and len(wanted.terms) > _MOST_TERMS_WRITTEN_OUT:
        proposition = f"0 ≤ {rational(constant)} + combination f {terms}"
    else:
        if len(wanted.terms) > syntax.LIST_LENGTH:
            raise TooLarge(
                f"for Lean, a goal with alternatives or with < has at most {syntax.LIST_LENGTH} terms"
            )
        alternatives = (
            comparison([*((c, f"f {bitmask(s)}") for s, c in x.terms.items()), (x.constant, "")], strict)
            for x, strict in case.alternatives
        )
        proposition = " ∨ ".join(alternatives) or "False"
        proof = f"by\n  have sum := {proof}\n  simp only [{terms}, combination] at sum\n  clear member; grind"
    given = f"(f : Nat → Rat) (member : Class.all {axioms.n} f {classes})"
    return proposition, "\n".join([*parts, f"theorem case{number} {given} :\n    {proposition} := {proof}"])


def _from_cases(count: int) -> str:
    """Derives a statement from its cases, which differ from it only by linear arithmetic."""
    known = "".join(f"  have case{k} := case{k} f member\n" for k in range(count))
    return f"{known}  clear member; grind"


def _shape(value: Value, variables: tuple[str, ...]) -> str:
    if not isinstance(value, Node):
        return ".everything" if value else ".nothing"
    if value.op == "variable":
        return f"(.var {variables.index(value.args[0])})"
    name = {"|": "union", "&": "inter", "without": "minus"}[value.op]
    return reduce(lambda a, b: f"(.{name} {a} {b})", (_shape(arg, variables) for arg in value.args))


def _for_all_n(theorem: Theorem, statement: Statement, axioms: Axioms, count: int) -> Iterator[str]:
    """From one item for each Venn region to any items and any sets."""
    variables, classes = statement.variables, _classes(axioms.classes, theorem)
    choice = dict(zip(variables, sets_of_regions(range(axioms.n), len(variables)), strict=True))
    plain = Printer(axioms.n)

    def written(value: Value) -> str:
        return plain.subset(value, lambda mask: "(2 ^ n - 1)" if mask else "0")

    sets = {written(value): value for value in nodes.sets_in(statement.truth)}
    masks = [bitmask(nodes.substitute(value, choice)) for value in sets.values()]
    names = {text: f"set{k}" for k, text in enumerate(sets)}
    on_regions = Printer(axioms.n, lambda value: bitmask(nodes.substitute(value, choice))).truth(
        statement.truth
    )
    yield (
        f"theorem on_regions (f : Nat → Rat) (member : Class.all {axioms.n} f {classes}) :\n"
        f"    {on_regions} := by\n{_from_cases(count)}"
    )
    listed, (binders, member) = f"[{', '.join(variables)}]", _hypotheses(theorem, "n")
    bounds = "".join(f" ({name} : Nat) (h{name} : {name} < 2 ^ n)" for name in variables)
    inside = reduce(lambda rest, x: f"(List.forall_mem_cons.2 ⟨h{x}, {rest}⟩)", reversed(variables), "nofun")
    equations = "".join(
        f"∀ {name}, preimage (region {listed}) {mask} n = {name} →\n      "
        for name, mask in zip(names.values(), masks, strict=True)
    )
    uses = "".join(
        f"\n    {text} (Shape.preimage_eq {_shape(value, variables)} "
        f"{len(variables)} _ {BY_KERNEL} rfl inside)"
        for text, value in sets.items()
    )
    claim = Printer(axioms.n, written).truth(statement.truth)
    general = Printer(axioms.n, lambda value: names[written(value)]).truth(statement.truth)
    yield (
        f"theorem claim (n : Nat) {binders}{bounds} :\n    {claim} := by\n"
        f"  have inside : ∀ set ∈ ({listed} : List Nat), set < 2 ^ n := {inside}\n"
        f"  have merged := ({member}.larger {classes} {BY_KERNEL}).merge\n"
        f"    (m := {axioms.n}) (region_lt {listed}) {BY_KERNEL}\n"
        f"  have general : {equations}{general} := by\n"
        f"    intros; subst_vars; exact on_regions _ merged\n"
        f"  exact general{uses}"
    )


def _all_cases(
    certificate: Certificate, statement: Statement, given: list[Case], axioms: Axioms
) -> list[Case]:
    n, cases = axioms.n, []
    for case in given:
        if case.formula is not None:
            refuse("Lean", "kind of Farkas proof", "quadratic")
        if (plain := without_averaging(case, axioms)) is None:
            refuse("Lean", "kind of Farkas proof", "averaged over symmetries")
        cases.append(plain)
    if statement.variables and not certificate.evidence["regions"]:
        if n * len(statement.variables) > MAX_CHOICE_BITS:
            raise TooLarge(
                f"for Lean, a statement at one n has at most {1 << MAX_CHOICE_BITS:,} choices of sets"
            )
        cases = list(islice(in_every_naming(cases, statement, n), MAX_CASES + 1))
    if len(cases) > MAX_CASES:
        raise TooLarge(f"the statement has more than {MAX_CASES} cases, the limit for Lean")
    return cases


def _farkas(certificate: Certificate, theorem: Theorem, text: str) -> Proof:
    axioms, cases = read_cases(certificate)
    statement = read_statement(text, Ground.of(axioms.n))
    cases = _all_cases(certificate, statement, cases, axioms)
    for case in cases:
        # A step has about two terms more than it has sets.
        terms = sum(len(step.sets) + 2 for step in case.steps) + sum(
            len(x.terms) for x, _ in case.alternatives
        )
        if terms > MAX_TERMS:
            raise TooLarge(f"the proof has more than {MAX_TERMS:,} terms, the limit for Lean")
    written = [_case(k, case, axioms, _classes(axioms.classes, theorem)) for k, case in enumerate(cases)]
    propositions, parts = [x for x, _ in written], [x for _, x in written]
    is_small = size(statement.truth) <= MAX_WRITTEN_NODES and not any(
        "combination" in x for x in propositions
    )
    if certificate.evidence["regions"]:
        if not is_small:
            raise TooLarge(
                f"for Lean, a statement about all n has at most {_MOST_TERMS_WRITTEN_OUT} values of f"
            )
        return Proof(("Regions",), "\n\n".join([*parts, *_for_all_n(theorem, statement, axioms, len(cases))]))
    binders, member = _hypotheses(theorem, axioms.n)
    if is_small and not statement.variables:
        claim, proof = Printer(axioms.n).truth(statement.truth), _from_cases(len(cases))
    else:
        claim = " ∧\n    ".join(f"({x})" for x in propositions) or "True"
        uses = ", ".join(f"case{k} f member" for k in range(len(cases))) or "trivial"
        proof = f"  exact ⟨{uses}⟩" if len(cases) > 1 else f"  exact {uses}"
    final = f"theorem claim {binders} :\n    {claim} := by\n  have member := {member}\n{proof}"
    return Proof(("Farkas",), "\n\n".join([*parts, final]))


def _inclusion(theorem: Theorem, larger: str) -> Proof:
    if not any(larger == name or larger in larger_classes(name, theorem.a) for name in theorem.classes):
        refuse("Lean", "kind of Farkas proof", "one class implies another")
    (binders, member), conclusion = _hypotheses(theorem, "n"), syntax.membership(larger, "n", theorem.a)
    proof = f"({member}.larger {_classes((larger,), theorem)} {BY_KERNEL}).1"
    return Proof(("Farkas",), f"theorem claim (n : Nat) {binders} : {conclusion} :=\n  {proof}")


def _example(certificate: Certificate, text: str | None = None) -> Proof:
    function, parts = example_parts(certificate)
    if function.n > MAX_LISTED_ITEMS:
        raise TooLarge(f"for Lean, an example has at most {MAX_LISTED_ITEMS} items")
    texts, facts, proofs = (
        ["\n".join([*syntax.item_names(function.ground), listed_definition(function)])],
        [],
        [],
    )
    for k, part in enumerate(parts):
        texts.append(f"namespace Part{k}\n{membership.prove(part).text}\nend Part{k}")
        question, status = read_claim(function, part.claim)
        facts.append("¬ " * (status == "fails") + syntax.membership(question.name, function.n, question.a))
        proofs.append(f"Part{k}.claim")
    if text is not None:
        statement = read_statement(text, function.ground)
        fact, proof = violated(statement, function, CHOICE.read(certificate.evidence["choice"], function.n))
        facts.append(fact)
        proofs.append(proof)
    together = f"⟨{', '.join(proofs)}⟩" if len(proofs) > 1 else proofs[0]
    return Proof(
        ("Clauses", "Conditions"),
        "\n\n".join([*texts, f"theorem claim : {' ∧ '.join(facts)} :=\n  {together}"]),
    )


def prove(certificate: Certificate) -> Proof:
    """The Lean text for a claim about whole classes."""
    theorem, status = read_theorem(certificate.claim), certificate.claim["status"]
    _classes(theorem.classes, theorem)
    if status == "fails":
        proof = _example(certificate, theorem.statement)
    elif theorem.statement is None:
        proof = _inclusion(theorem, str(theorem.implies))
    else:
        proof = _farkas(certificate, theorem, theorem.statement)
    return replace(proof, text=f"{comment(f'Claim: {theorem.in_words(status)}.')}\n\n{proof.text}")


def prove_separation(certificate: Certificate) -> Proof:
    """The Lean text for a function that is in some classes and outside others."""
    require_example("Lean", certificate)
    return _example(certificate)
