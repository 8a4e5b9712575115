"""Self-bounding functions, in the scale-free sense."""

from fractions import Fraction

from certify.classes.scanning import plain_seconds
from certify.classes.survey import Survey, annotated
from certify.core.numbers import Exact, json_number, show_number
from certify.core.values import Table
from certify.core.verdict import Verdict
from certify.engines.loading import use_engines
from certify.verifier.scans import halves


def largest_step(table: Table) -> Exact:
    """The largest change that one item makes."""
    if use_engines(plain_seconds(table, table.n, table.n * len(table))):
        from certify.engines import scans

        return scans.largest_step(table)
    cells = table.numerators(2)
    steps = (abs(low - high).max() for low, high in (halves(cells, i) for i in range(table.n)))
    return Fraction(int(max(steps, default=0)), table.integral().denominator)


def with_step(verdict: Verdict, step: Exact) -> Verdict:
    """The verdict with the largest step, and with a remark if that exceeds 1."""
    note = f"the largest step is L = {show_number(step)}, so in the textbook sense this is about f/L"
    return annotated(verdict, note * (step > 1), max_step=json_number(step))


def decide(survey: Survey) -> Verdict:
    """The textbook definition also wants steps of at most 1, so a larger step is reported."""
    verdict = annotated(survey.by_conditions("self-bounding"), "", a=json_number(survey.a))
    return verdict if verdict.status == "fails" else with_step(verdict, largest_step(survey.table))
