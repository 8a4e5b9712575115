"""XOS functions: clauses for yes, and for no a fractional cover that is cheaper than its set."""

from certify.classes.explaining import show_evaluated
from certify.classes.survey import Survey
from certify.core.documents import Document
from certify.core.numbers import json_number, show_number
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Verdict
from certify.engines import xos
from certify.verifier.axioms import cover_inequality
from certify.verifier.conditions import Monotone
from certify.verifier.shapes import write_set

NAME = "xos"
# From this many items on, a scan that may refute the function costs little beside the search.
_SELF_BOUNDING_FIRST_FROM = 16


def write_cover(cover: xos.Cover) -> Document:
    """The fields of the ``cover`` rule."""
    sets, weights = map(write_set, cover.weights), map(json_number, cover.weights.values())
    return {"set": write_set(cover.target), "sets": list(sets), "weights": list(weights)}


def write_clauses(numerators: list[list[int]], denominators: list[int]) -> Document:
    """The fields of the ``clauses`` rule."""
    rows = [row if sum(row) < 1 << 63 else list(map(json_number, row)) for row in numerators]
    return {"numerators": rows, "denominators": list(map(json_number, denominators))}


def describe_cover(function: SetFunction, cover: xos.Cover) -> Document:
    """A cover that is cheaper than its set, as a verdict's witness."""
    inequality = cover_inequality(cover.target, list(cover.weights), list(cover.weights.values()))
    return {
        "condition": "cover",
        "set": function.ground.listed(cover.target),
        "sets": [function.ground.listed(mask) for mask in cover.weights],
        "weights": [json_number(weight) for weight in cover.weights.values()],
        "inequality": show_evaluated(inequality, function),
        "violation": json_number(-inequality.slack(function)),
    }


def _refuted(survey: Survey, cover: xos.Cover) -> Verdict:
    witness = describe_cover(survey.function, cover)
    text = f"a fractional cover costs less than its set: {witness['inequality']}"
    return survey.conclude(
        NAME, "fails", {"rule": "cover"} | write_cover(cover), text, details={"witness": witness}
    )


def _nearly(survey: Survey, clauses: xos.Clauses, cover: xos.Cover) -> Verdict:
    function, tolerance = survey.function, survey.tolerance
    witness = describe_cover(function, cover)
    size = show_number(function.at(cover.target) - cover.cost(function.at), 2)
    text = (
        f"f is within the tolerance {show_number(tolerance, 2)} of the maximum of "
        f"{counted(len(clauses), 'additive clause')}, but a fractional cover costs {size} less than its set: "
        f"{witness['inequality']}"
    )

    def evidence() -> Document:
        near = {"scale": json_number(clauses.scale), "violation": write_cover(cover)}
        return {"rule": "near-clauses"} | write_clauses(*clauses.integers()) | near

    return survey.conclude(
        NAME, "nearly", evidence, text, details={"witness": witness, "clauses": len(clauses)}
    )


def decide(survey: Survey) -> Verdict:
    """Scans settle polymatroids and what is no valuation; the exact simplex settles the rest."""
    scans = ["valuation", "polymatroid"]
    if survey.function.n >= _SELF_BOUNDING_FIRST_FROM and survey.a == 1:
        scans.append("self-bounding")
    while (inferred := survey.inferred(NAME)) is None and scans:
        survey.verdict(scans.pop(0))
    if inferred is not None:
        return inferred
    table, monotone = survey.table, survey.scan(Monotone()).place is None
    exact = xos.decide(table, monotone=monotone)
    if isinstance(exact, xos.Clauses):
        return survey.conclude(
            NAME,
            "holds",
            lambda: {"rule": "clauses"} | write_clauses(*exact.integers()),
            f"f is the maximum of {counted(len(exact), 'additive clause')}",
            details={"clauses": len(exact)},
        )
    if exact.refutes(table.at, survey.tolerance):
        return _refuted(survey, exact)
    near = xos.decide(table, survey.tolerance, monotone=monotone)
    return _refuted(survey, near) if isinstance(near, xos.Cover) else _nearly(survey, near, exact)
