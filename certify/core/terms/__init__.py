"""The expression language in which functions too large for a table are written."""

from certify.core.terms.algebra import (
    add,
    apply,
    by_count,
    constant,
    count,
    divide,
    junta,
    linear,
    maximum,
    minimum,
    multiply,
    placed,
    scale,
    subtract,
    trees_of,
    with_exceptions,
)
from certify.core.terms.arithmetic import Apply, Linear, Lookup, Symbol, constant_value
from certify.core.terms.base import Term
from certify.core.terms.compound import IN, OUT, Convolution, Minor
from certify.core.terms.gates import Gates
from certify.core.terms.matching import Matching
from certify.core.terms.rank import Rank
from certify.core.terms.reading import read_term
from certify.core.terms.source import RootSource, TermSource

__all__ = [
    "IN",
    "OUT",
    "Apply",
    "Convolution",
    "Gates",
    "Linear",
    "Lookup",
    "Matching",
    "Minor",
    "Rank",
    "RootSource",
    "Symbol",
    "Term",
    "TermSource",
    "add",
    "apply",
    "by_count",
    "constant",
    "constant_value",
    "count",
    "divide",
    "junta",
    "linear",
    "maximum",
    "minimum",
    "multiply",
    "placed",
    "read_term",
    "scale",
    "subtract",
    "trees_of",
    "with_exceptions",
]
