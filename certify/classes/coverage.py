"""Coverage functions: the weights are the Möbius transform of the complement."""

import numpy as np

from certify.classes.survey import Survey
from certify.core.documents import Document
from certify.core.values import Table, Values
from certify.core.verdict import Verdict
from certify.verifier.scans import coverage_weights
from certify.verifier.shapes import write_set


def _weights(table: Table) -> Document:
    weights = coverage_weights(table)
    sets = np.flatnonzero(weights)
    listed = Values(weights[sets], table.integral().denominator).to_json()
    return {"rule": "weights", "sets": [write_set(mask) for mask in sets.tolist()], "weights": listed}


def decide(survey: Survey) -> Verdict:
    """f is a coverage function exactly when f(∅) = 0 and no weight is negative."""
    verdict = survey.by_conditions("coverage")
    if verdict.status != "holds" or "because" in verdict.details:
        return verdict
    return survey.conclude("coverage", "holds", lambda: _weights(survey.table), verdict.explanation)
