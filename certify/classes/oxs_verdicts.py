"""Turning what a search found into a verdict on OXS. Each function gives None if the verifier disagrees."""

from fractions import Fraction

from certify.classes.survey import Survey
from certify.core.documents import Document
from certify.core.errors import Rejected
from certify.core.numbers import Exact, json_number, show_number
from certify.core.sets import Ground, members
from certify.core.text import counted, printable
from certify.core.verdict import Verdict
from certify.engines.oxs.search import Located, lift
from certify.engines.oxs.walk import Trees
from certify.verifier.membership import Question, establish, evidence_shape
from certify.verifier.rules.oxs import NEARLY_FACTOR, largest_error, mason_ingleton_sides
from certify.verifier.shapes import write_set

NAME = "oxs"
_MOST_WEIGHTS_SHOWN = 64


def cell_unit(survey: Survey) -> Fraction:
    """What 1 stands for in the table's integer cells."""
    return Fraction(1, survey.table.integral().denominator)


def evidence_of(verdict: Verdict) -> Document:
    """The evidence of a verdict that is not ``unknown``."""
    if verdict.backing is None:
        raise ValueError(f"there is no evidence for {verdict}")
    return verdict.backing.evidence


def scaled(trees: Trees, unit: Fraction) -> list[list[Exact]]:
    """Trees in the function's own units."""
    return [[weight * unit for weight in tree] for tree in trees]


def _question(survey: Survey) -> Question:
    return Question(survey.function, NAME, survey.tolerance)


def _written(trees: list[list[Exact]]) -> list[list[int | str]]:
    return [list(map(json_number, tree)) for tree in trees]


def _shown(trees: list[list[Exact]], ground: Ground) -> str:
    """The trees one a line, if they are few enough to read."""
    leaves = [[(label, w) for label, w in zip(ground.labels, tree, strict=True) if w] for tree in trees]
    if sum(map(len, leaves)) > _MOST_WEIGHTS_SHOWN:
        return ""
    lines = (", ".join(f"{printable(label)}: {show_number(w)}" for label, w in tree) for tree in leaves)
    return "".join(f"\ntree {j} = {{{line}}}" for j, line in enumerate(lines, 1))


def holding(survey: Survey, found: Trees) -> Verdict | None:
    """``holds``, by trees in units of the table's cells."""
    trees = scaled(found, cell_unit(survey))
    evidence = {"rule": "trees", "trees": _written(trees)}
    try:
        establish(_question(survey), evidence)
    except Rejected:
        return None
    text = f"f(S) is the best matching of S into {counted(len(trees), 'tree')}"
    text += _shown(trees, survey.function.ground)
    return survey.conclude(NAME, "holds", evidence, text, verified=True, details={"trees": _written(trees)})


def nearly(survey: Survey, trees: list[list[Exact]], exact: Verdict | None) -> Verdict | None:
    """``nearly``, by trees and the verdict ``fails`` at the tolerance 0."""
    if exact is None or exact.basis != "verifier":
        return None
    error = largest_error(survey.table, trees)
    if error > NEARLY_FACTOR * survey.tolerance:
        return None
    evidence = {"rule": "near-trees", "trees": _written(trees), "evidence": evidence_of(exact)}
    text = (
        f"the best matchings into {counted(len(trees), 'tree')} miss no value by more than "
        f"{show_number(error, 2)}, which the tolerance {show_number(survey.tolerance, 2)} explains"
    )
    details = {"trees": _written(trees), "largest_error": json_number(error)}
    text += _shown(trees, survey.function.ground)
    return survey.conclude(NAME, "nearly", evidence, text, verified=exact.verified, details=details)


def obstructed(survey: Survey, located: Located, unit: Fraction, slack: Exact = 0) -> Verdict | None:
    """``fails``, by an obstruction whose prices are multiples of ``unit``."""
    items, ground = located.items, survey.function.ground
    prices = [price * unit for price in located.obstruction.prices]
    sets = [(lift(flat, items), bool(flat >> len(prices))) for flat in located.obstruction.sets]
    evidence = {
        "rule": "mason-ingleton",
        "items": write_set(items),
        "prices": list(map(json_number, prices)),
        "slack": json_number(slack),
        "sets": [{"items": write_set(subset), "dummies": dummies} for subset, dummies in sets],
    }
    try:
        common, alternating = mason_ingleton_sides(
            _question(survey), evidence_shape().read(evidence, ground.n)
        )
    except Rejected:
        return None
    if common <= alternating:
        return None
    listed = ", ".join(ground.show(subset) + " + dummies" * dummies for subset, dummies in sets)
    inequality = (
        f"the cyclic sets {listed} break the Mason–Ingleton inequality: their intersection has rank "
        f"{common} > {alternating}, the alternating sum of the ranks of their unions"
    )
    priced = ", ".join(
        f"{printable(ground.labels[i])}: {show_number(p)}"
        for i, p in zip(members(items), prices, strict=True)
    )
    text = (
        f"the sets demanded at the prices {{{priced}}} form a matroid that is not transversal\n{inequality}"
    )
    witness = {
        "inequality": inequality,
        "items": ground.listed(items),
        "prices": list(map(json_number, prices)),
        "sets": [{"items": ground.listed(subset), "dummies": dummies} for subset, dummies in sets],
    }
    return survey.conclude(NAME, "fails", evidence, text, details={"witness": witness})
