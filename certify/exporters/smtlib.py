"""A certificate's obligation in SMT-LIB: a script on which every ``check-sat`` must answer ``unsat``."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from certify.core.budget import checkpoint
from certify.core.errors import TooLarge
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground, members
from certify.core.statements import Choice, nodes, read_statement
from certify.core.statements.nodes import Node, Value
from certify.core.verdict import Certificate
from certify.engines import smt
from certify.exporters.cases import Case, read_cases
from certify.exporters.chains import Chain, example_parts, refuse, require_example
from certify.verifier.axioms import Axioms, weighted_sum
from certify.verifier.choices import CHOICE, show_statement, tuples_of_sets
from certify.verifier.claims.separation import read_separation
from certify.verifier.conditions import Condition, SelfBounding
from certify.verifier.farkas import profile
from certify.verifier.inequalities import Inequality, Requirement
from certify.verifier.theorems import read_theorem

MAX_FORMULAS = 200_000
_MOST_ITEMS_TABULATED = 16
_EXPECTED = "The answer unsat confirms the claim."


class _Values:
    """A symbol for each value that the script mentions: a constant of ``function``, or else an unknown."""

    def __init__(self, script: smt.Script, function: SetFunction | None) -> None:
        self.script, self._function = script, function
        self._symbols: dict[int, str] = {}

    def __call__(self, mask: int) -> str:
        if mask not in self._symbols:
            name, function = f"f_{mask:x}", self._function
            self._symbols[mask] = (
                self.script.define(name, function.at(mask)) if function else self.script.real(name)
            )
        return self._symbols[mask]

    def holds(self, inequality: Inequality, strict: bool = False) -> str:
        """The formula of an inequality."""
        slack = smt.linear([(self(mask), c) for mask, c in inequality.terms.items()], inequality.constant)
        return smt.gt(slack, 0) if strict else smt.ge(slack, 0)

    def meets(self, requirement: Requirement) -> str:
        """The formula of a requirement."""
        return smt.any_of(map(self.holds, requirement))


def _start(words: str, ground: Ground, function: SetFunction | None) -> _Values:
    names = [f"Bit {i} is the item {label!r}" for i, label in enumerate(ground.labels) if ground.named]
    notation = "f_X is the value of the set with the hexadecimal bitmask X; bit i is item i+1."
    return _Values(smt.Script("QF_LRA", f"Claim: {words}.", _EXPECTED, notation, *names), function)


def _too_many() -> TooLarge:
    return TooLarge(f"the obligation has more than {MAX_FORMULAS:,} formulas, the limit for SMT-LIB")


def _deny_all(values: _Values, formulas: Iterable[str]) -> None:
    kept: list[str] = []
    for formula in formulas:
        if len(kept) == MAX_FORMULAS:
            raise _too_many()
        if len(kept) % 1000 == 0:
            checkpoint("writing the obligation")
        kept.append(f"\n  {formula}")
    values.script.require(smt.negate(smt.all_of(kept)))


def _everywhere(values: _Values, n: int, condition: Condition) -> Iterator[str]:
    if isinstance(condition, SelfBounding):
        for x in range(1 << n):
            drops = (smt.maximum([0, smt.subtract(values(x), values(x ^ 1 << i))]) for i in range(n))
            yield smt.le(smt.add(drops), smt.scale(condition.a, values(x)))
    else:
        for place in condition.places(n):
            yield from map(values.meets, condition.requirements(n, place))


def _rescan(chain: Chain, values: _Values) -> None:
    n = chain.question.function.n
    _deny_all(values, (formula for c in chain.conditions for formula in _everywhere(values, n, c)))


def _violation(chain: Chain, values: _Values) -> None:
    values.script.comment(f"Each member of the class meets the {chain.fields['condition']} condition here.")
    values.script.require(*map(values.meets, chain.required()))


def _fraction(chain: Chain, values: _Values) -> None:
    mask = chain.fields["set"]
    below = chain.question.function.at(mask) // 1
    values.script.comment("A rank is not strictly between two consecutive integers.")
    values.script.require(smt.any_of([smt.le(values(mask), below), smt.ge(values(mask), below + 1)]))


def _cover(chain: Chain, values: _Values) -> None:
    script, target = values.script, chain.fields["set"]
    script.comment("If f were XOS, one of its clauses would reach f on this set, and exceed it on no other.")
    weights = {i: script.real(f"w_{i + 1}") for i in members(target)}
    script.require(*(smt.ge(weight, 0) for weight in weights.values()))
    script.require(smt.eq(smt.add(weights.values()), values(target)))
    for mask in chain.fields["sets"]:
        script.require(smt.le(smt.add(weights[i] for i in members(mask & target)), values(mask)))


def _equal_everywhere(chain: Chain, values: _Values, parts: int, value: Callable[[int], str]) -> None:
    sets = 1 << chain.question.function.n
    if sets * parts > MAX_FORMULAS:
        raise _too_many()
    _deny_all(values, (smt.eq(values(mask), value(mask)) for mask in range(sets)))


def _clauses(chain: Chain, values: _Values) -> None:
    clauses = chain.clauses()
    values.script.comment("Each value is the largest of the clauses' sums. No weight is negative.")

    def largest(mask: int) -> str:
        return smt.maximum(smt.add(clause[i] for i in members(mask)) for clause in clauses)

    _equal_everywhere(chain, values, len(clauses), largest)


def _weights(chain: Chain, values: _Values) -> None:
    points = list(zip(chain.fields["sets"], chain.fields["weights"], strict=True))
    values.script.comment(
        "Each value is the weight of the points that its set covers. No weight is negative."
    )
    _equal_everywhere(chain, values, len(points), lambda mask: smt.add(w for by, w in points if by & mask))


def _trees(chain: Chain, values: _Values) -> None:
    n, trees = chain.question.function.n, chain.fields["trees"]
    if (len(trees) + 1) << n > MAX_FORMULAS:
        raise _too_many()
    values.script.comment("m_K_X is the best matching of the set X into the first K trees.")
    best = [smt.real(0)] * (1 << n)
    for k, tree in enumerate(trees, 1):
        choices = (
            [best[mask], *(smt.add([best[mask ^ 1 << i], tree[i]]) for i in members(mask))]
            for mask in range(1 << n)
        )
        terms = list(map(smt.maximum, choices))
        best = [values.script.define(f"m_{k}_{mask:x}", term) for mask, term in enumerate(terms)]
    _equal_everywhere(chain, values, 1, best.__getitem__)


_RULES: dict[str, Callable[[Chain, _Values], None]] = {
    "rescan": _rescan,
    "violation": _violation,
    "fraction": _fraction,
    "cover": _cover,
    "clauses": _clauses,
    "weights": _weights,
    "trees": _trees,
}


def _membership(certificate: Certificate) -> str:
    chain = Chain.of(certificate)
    if chain.status == "nearly":
        refuse("SMT-LIB", "status", "nearly")
    if chain.rule == "mason-ingleton":
        from certify.engines.oxs.obligation import obligation

        return joined(chain.words, [str(obligation(chain.question.function, chain.fields["items"], 0)[0])])
    if chain.rule == "closure" and chain.conditions and chain.question.function.n <= _MOST_ITEMS_TABULATED:
        chain = replace(chain, fields={"rule": "rescan"})
    if chain.rule not in _RULES:
        refuse("SMT-LIB", "rule", chain.rule)
    values = _start(chain.words, chain.question.function.ground, chain.question.function)
    for outer, inner in pairwise(chain.classes):
        smaller, larger = (outer, inner) if chain.status == "fails" else (inner, outer)
        values.script.comment(f"Taken as known: {smaller} is inside {larger}.")
    _RULES[chain.rule](chain, values)
    return str(values.script)


def _formula(values: _Values, part: Value) -> smt.Term:
    """A part of a statement whose sets have been chosen."""
    if not isinstance(part, Node):
        constant: smt.Term = (smt.TRUE if part else smt.FALSE) if isinstance(part, bool) else part
        return constant
    if part.op == "f":
        return values(part.args[0])
    if part.degree > 1:
        values.script.logic = "QF_NRA"
    arguments = [_formula(values, argument) for argument in part.args]
    if part.op == "max":
        return smt.maximum(arguments)
    return smt.apply(part.op, *arguments, *[0] * (part.op in (">=", ">")))


def _statement_on(function: SetFunction, source: str, choice: object, words: str) -> str:
    """That the statement fails at this choice of sets or, without one, that it holds at each."""
    values, statement = _start(words, function.ground, function), read_statement(source, function.ground)

    def at(chosen: Choice) -> str:
        return str(_formula(values, nodes.substitute(statement.truth, chosen)))

    if choice is None:
        tuples = tuples_of_sets(function.n, len(statement.variables), renaming=False)
        _deny_all(values, (at(dict(zip(statement.variables, sets, strict=True))) for sets in tuples))
    else:
        values.script.require(at(CHOICE.read(choice, function.n)))
    return str(values.script)


def _statement(certificate: Certificate) -> str:
    function, source, status = (
        certificate.function,
        certificate.claim["statement"],
        certificate.claim["status"],
    )
    if function is None or status == "nearly":
        refuse("SMT-LIB", "status", status)
    words = f"the function {'satisfies' if status == 'holds' else 'violates'} {show_statement(source)}"
    return _statement_on(function, source, certificate.evidence.get("choice"), words)


def _case(case: Case, axioms: Axioms, words: str) -> str:
    """The axioms that the proof uses, without its multipliers, and the negation of its goal."""
    values, blocks = _start(words, Ground.of(axioms.n), None), case.blocks
    first: dict[tuple[int, ...], int] = {}

    def averaged(inequality: Inequality) -> Inequality:
        if blocks is None:
            return inequality
        terms = ((c, first.setdefault(profile(mask, blocks), mask)) for mask, c in inequality.terms.items())
        return Inequality.of(terms, inequality.constant)

    if blocks is not None:
        values.script.comment(
            "f is averaged over the goal's symmetries, so one set stands for all that are alike."
        )
    values.script.comment("What the classes require:")
    steps = [*case.steps, *(step for pair in case.products for step in pair)]
    values.script.require(*dict.fromkeys(values.holds(averaged(axioms.inequality(step))) for step in steps))
    values.script.comment("The goal fails:")
    if case.formula is not None:
        failed = [smt.negate(str(_formula(values, case.formula)))]
    elif blocks is None:
        failed = [smt.negate(values.holds(x, strict)) for x, strict in case.alternatives]
    else:
        # Only the weighted sum of the alternatives is known to be symmetric.
        weighted = list(zip(case.weights, case.alternatives, strict=True))
        strict = not any(weight and not own for weight, (_, own) in weighted)
        failed = [smt.negate(values.holds(averaged(weighted_sum((w, x) for w, (x, _) in weighted)), strict))]
    values.script.require(*failed)
    return str(values.script)


def _theorem(certificate: Certificate) -> str:
    theorem, status = read_theorem(certificate.claim), certificate.claim["status"]
    words = theorem.in_words(status)
    if status == "fails":
        function, parts = example_parts(certificate)
        scripts = list(map(_membership, parts))
        if theorem.statement is not None:
            choice = certificate.evidence["choice"]
            scripts.append(
                _statement_on(function, theorem.statement, choice, "the function violates the statement")
            )
        return joined(words, scripts)
    if certificate.evidence["rule"] != "farkas":
        refuse("SMT-LIB", "rule", certificate.evidence["rule"])
    axioms, cases = read_cases(certificate)
    where = "on the Venn regions" if certificate.evidence["regions"] else "up to renaming the items"
    scripts = [_case(case, axioms, f"case {k} of {len(cases)}, {where}") for k, case in enumerate(cases, 1)]
    return joined(
        words, scripts or [_case(Case(((Inequality({}), False),), (1,), ()), axioms, "the terms cancel")]
    )


def _separation(certificate: Certificate) -> str:
    require_example("SMT-LIB", certificate)
    words = f"the function is {read_separation(certificate.claim)[0]}"
    return joined(words, list(map(_membership, example_parts(certificate)[1])))


_WRITERS: dict[str, Callable[[Certificate], str]] = {
    "membership": _membership,
    "statement": _statement,
    "separation": _separation,
    "theorem": _theorem,
}


def to_smtlib(certificate: Certificate) -> str:
    """The obligation of a certificate whose basis is ``verifier``."""
    kind = certificate.claim.get("kind")
    if not isinstance(kind, str) or kind not in _WRITERS:
        refuse("SMT-LIB", "kind of claim", kind)
    return _WRITERS[kind](certificate)


def joined(words: str, obligations: list[str]) -> str:
    """Several obligations as one script."""
    heading = smt.comment(f"Claim: {words}.\nThe answer unsat to each check-sat confirms the claim.")
    return heading + "\n" + "(reset)\n".join(obligations)
