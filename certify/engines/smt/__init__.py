"""SMT: obligations are printed once as SMT-LIB text, and that text goes to each solver.

Importing this package loads no solver.
"""

from certify.engines.smt.confirm import confirm_unsat
from certify.engines.smt.incremental import Answer, Incremental, solve
from certify.engines.smt.scripts import Script, comment
from certify.engines.smt.terms import (
    FALSE,
    TRUE,
    Term,
    add,
    all_of,
    any_of,
    apply,
    eq,
    ge,
    gt,
    implies,
    integer,
    ite,
    le,
    linear,
    lt,
    maximum,
    minimum,
    multiply,
    negate,
    real,
    scale,
    subtract,
    to_real,
)

__all__ = [
    "FALSE",
    "TRUE",
    "Answer",
    "Incremental",
    "Script",
    "Term",
    "add",
    "all_of",
    "any_of",
    "apply",
    "comment",
    "confirm_unsat",
    "eq",
    "ge",
    "gt",
    "implies",
    "integer",
    "ite",
    "le",
    "linear",
    "lt",
    "maximum",
    "minimum",
    "multiply",
    "negate",
    "real",
    "scale",
    "solve",
    "subtract",
    "to_real",
]  # fmt: skip
