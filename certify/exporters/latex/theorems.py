"""Farkas proofs, counterexamples, and violations of users' statements, in LaTeX."""

from certify.classes.explaining import sides
from certify.core.setfunction import SetFunction
from certify.core.sets import Ground
from certify.core.statements import nodes, read_statement
from certify.core.text import counted
from certify.core.verdict import Certificate
from certify.exporters.cases import Case, read_cases
from certify.exporters.chains import example_parts, refuse, require_example
from certify.exporters.latex import membership
from certify.exporters.latex.statements import set_off
from certify.exporters.latex.syntax import class_words, form, lines, number, subset
from certify.verifier.axioms import Axioms
from certify.verifier.choices import CHOICE, sets_of_regions
from certify.verifier.claims.membership import read_claim
from certify.verifier.goals import goals_of_statement
from certify.verifier.inequalities import Inequality
from certify.verifier.theorems import Theorem, read_theorem


def _inequality(ground: Ground, inequality: Inequality, strict: bool = False) -> str:
    larger, smaller = (form(ground, side) for side in sides(inequality))
    sign = ">" if strict else "\\ge"
    return f"${larger} {sign} {smaller}$"


def _all_of(theorem: Theorem) -> str:
    return " and ".join(class_words(name, theorem.a) for name in theorem.classes)


def _case(case: Case, axioms: Axioms) -> str:
    ground = Ground.of(axioms.n)
    goal = " or\n".join(_inequality(ground, *alternative) for alternative in case.alternatives)
    goal = goal or ("a contradiction" if case.formula is None else "the statement, multiplied out")
    steps = [
        f"${number(step.multiplier)} \\times$ \\quad {_inequality(ground, axioms.inequality(step))} "
        f"\\quad ({step.condition})"
        for step in case.steps
    ]
    for pair in case.products:
        factors = " \\cdot\n".join(f"({form(ground, axioms.total([step]))})" for step in pair)
        steps.append(f"${factors} \\ge 0$ \\quad ({', '.join(step.condition for step in pair)})")
    if not steps:
        return f"Without any assumption, we have {goal}."
    words = [f"Add up the following.\n{lines(steps)}"]
    if case.blocks is not None:
        blocks = ",\n".join(f"${subset(ground, block)}$" for block in case.blocks)
        words.append(f"Average the sum over the permutations of the items that keep each of {blocks}.")
    words.append(f"This gives {goal}.")
    if len(case.weights) > 1:
        weights = ", ".join(map(number, case.weights))
        words.append(f"For if each failed, their sum with the weights ${weights}$ would contradict it.")
    return "\n".join(words)


def _farkas(certificate: Certificate, theorem: Theorem) -> str:
    axioms, cases = read_cases(certificate)
    ground, opening = Ground.of(axioms.n), []
    statement = None if theorem.statement is None else read_statement(theorem.statement, ground)
    if statement is None:
        opening.append("Up to renaming the items, it is enough to show what follows.")
    elif certificate.evidence["regions"]:
        sets = zip(
            statement.variables, sets_of_regions(range(axioms.n), len(statement.variables)), strict=True
        )
        chosen = "".join(f",\n${name} = {subset(ground, mask)}$" for name, mask in sets)
        opening.append(
            "Merging each region of the sets' Venn diagram into one item keeps the inequalities used below. "
            f"So we may take $N = {subset(ground, (1 << axioms.n) - 1)}${chosen}."
        )
    elif statement.variables:
        renaming = ", up to renaming the items," * statement.anonymous
        opening.append(f"The choices of sets{renaming} give the cases that follow.")
    shown = [_case(case, axioms) for case in cases] or ["Nothing is left to show: the terms cancel."]
    return "\n\\par\n".join([*opening, *shown])


def _violation(certificate: Certificate, source: str, function: SetFunction) -> str:
    ground, statement = function.ground, read_statement(source, function.ground)
    choice = CHOICE.read(certificate.evidence["choice"], function.n)
    taken = ",\n".join(f"${name} = {subset(ground, choice[name])}$" for name in statement.variables)
    opening = f"Take {taken}. " * bool(taken)
    for goal in goals_of_statement(statement, [tuple(choice[name] for name in statement.variables)]):
        slacks = [(x, x.slack(function), strict) for x, strict in goal.alternatives or ()]
        if slacks and all(slack < 0 or (strict and slack == 0) for _, slack, strict in slacks):
            found = " and\\par\n".join(membership.evaluated(x, function) for x, _, _ in slacks)
            return f"{opening}The statement is false, since\n{lines([found + '.'])}"
    sets = sorted(set(nodes.sets_in(nodes.substitute(statement.truth, choice))))
    values = ",\n".join(f"$f({subset(ground, mask)}) = {number(function.at(mask))}$" for mask in sets)
    return f"{opening}The statement is false" + (f" at the values\n{lines([values + '.'])}" if sets else ".")


def write_theorem(certificate: Certificate) -> tuple[str, str]:
    """The claim and the proof, for a claim about whole classes."""
    theorem = read_theorem(certificate.claim)
    if certificate.claim["status"] == "fails":
        function, parts = example_parts(certificate)
        proofs = [membership.write(part)[1] for part in parts]
        claim = f"{membership.introduce(function)}\nThen $f$ " + f"is {_all_of(theorem)}, but " * bool(
            theorem.classes
        )
        if theorem.statement is None:
            claim += f"is not {class_words(str(theorem.implies), theorem.a)}."
        else:
            claim += f"violates\n{set_off(theorem.statement)}"
            proofs.append(_violation(certificate, theorem.statement, function))
        return claim, "\n\\par\n".join(proofs)
    size = "any number of items" if theorem.n is None else counted(theorem.n, "item")
    claim = f"Every function $f$ on {size}" + f" that is {_all_of(theorem)}" * bool(theorem.classes)
    if theorem.statement is None:
        claim += f" is {class_words(str(theorem.implies), theorem.a)}."
    else:
        variables = read_statement(theorem.statement, Ground.of(theorem.n or 1)).variables
        claim += f" satisfies\n{set_off(theorem.statement, variables)}"
    if certificate.evidence["rule"] == "inclusion":
        return claim, "This is a known inclusion of classes."
    return claim, _farkas(certificate, theorem)


def write_statement(certificate: Certificate) -> tuple[str, str]:
    """The claim and the proof, for a statement about one function."""
    function, source, status = (
        certificate.function,
        certificate.claim["statement"],
        certificate.claim["status"],
    )
    if function is None or status == "nearly":
        refuse("LaTeX", "status", status)
    verb = "satisfies" if status == "holds" else "violates"
    variables = read_statement(source, function.ground).variables if status == "holds" else ()
    claim = f"{membership.introduce(function)}\nThen $f$ {verb}\n{set_off(source, variables)}"
    if status == "holds":
        return claim, f"{membership.BY_COMPUTER} this for every choice of sets."
    return claim, _violation(certificate, source, function)


def write_separation(certificate: Certificate) -> tuple[str, str]:
    """The claim and the proof, for a function that is in some classes and outside others."""
    require_example("LaTeX", certificate)
    function, parts = example_parts(certificate)
    claims = (read_claim(function, part.claim) for part in parts)
    facts = " and ".join("not " * (status == "fails") + class_words(q.name, q.a) for q, status in claims)
    proof = "\n\\par\n".join(membership.write(part)[1] for part in parts)
    return f"{membership.introduce(function)}\nThen $f$ is {facts}.", proof
