"""Subadditive functions: a smaller class is tried before the 3^n scan."""

from certify.classes.survey import Survey
from certify.core.verdict import Verdict

# From this many items on, the scan takes longer than the search for XOS clauses usually does.
_XOS_FIRST_FROM = 25


def decide(survey: Survey) -> Verdict:
    """Overlapping pairs count too, which matters only where f is not monotone."""
    if survey.inferred("subadditive") is None:
        polymatroid = survey.verdict("polymatroid").status == "holds"
        if not polymatroid and survey.function.n >= _XOS_FIRST_FROM and survey.tolerance == 0:
            survey.verdict("xos")
    return survey.by_conditions("subadditive")
