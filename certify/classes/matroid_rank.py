"""Matroid rank functions. Rounded input is judged by its nearest whole values."""

from certify.classes.survey import Survey
from certify.core.errors import Undecided
from certify.core.numbers import show_number
from certify.core.verdict import Verdict
from certify.verifier.rules.local import distance_to_whole, nearest_whole

NAME = "matroid-rank"


def decide(survey: Survey) -> Verdict:
    """``nearly`` means that each value is within the tolerance of a rank function's."""
    verdict = survey.by_conditions(NAME)
    if verdict.status != "nearly":
        return verdict
    rounded = Survey(nearest_whole(survey.function), 0).verdict(NAME)
    evidence = {"rule": "rounding", "evidence": rounded.backing and rounded.backing.evidence}
    distance = distance_to_whole(survey.table)
    if rounded and distance <= survey.tolerance:
        text = f"no value is further than {show_number(distance, 2)} from a matroid's rank"
        return survey.conclude(NAME, "nearly", evidence, text, verified=rounded.verified)
    if not rounded and 2 * survey.tolerance < 1:
        return survey.conclude(NAME, "fails", evidence, f"after rounding each value, {rounded.explanation}")
    raise Undecided("the nearest whole values are no matroid rank, and the tolerance allows others; lower it")
