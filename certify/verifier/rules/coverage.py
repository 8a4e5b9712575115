"""The rule that shows a function to be a weighted set cover."""

from typing import Any

import numpy as np

from certify.core.values import Values, integer_type
from certify.core.verdict import Status
from certify.verifier.membership import Question, Rule
from certify.verifier.scans import halves
from certify.verifier.shapes import NUMBER, SET, list_of, require


def check_weights(question: Question, fields: dict[str, Any]) -> Status:
    """``holds`` if f(S) is the total weight of the listed sets that meet S."""
    table, sets = question.function.table(), fields["sets"]
    require(len(sets) == len(set(sets)) == len(fields["weights"]), "there must be one weight for each set")
    require(all(weight >= 0 for weight in fields["weights"]), "a weight is negative")
    weights = Values.from_exact(fields["weights"])
    within = np.zeros(len(table), integer_type(weights.magnitude * len(weights)))
    within[sets] = weights.cells
    for i in range(table.n):
        without, including = halves(within, i)
        including += without
    # The sets that miss S are those within its complement.
    require(
        table.equals(Values(within[-1:] - within[::-1], weights.denominator)), "the weights do not give f"
    )
    return "holds"


RULES = [Rule("weights", {"sets": list_of(SET), "weights": list_of(NUMBER)}, check_weights, ("coverage",))]
