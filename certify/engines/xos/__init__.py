"""The exact search for XOS clauses and fractional covers. Only ``compiled`` imports numba, when needed."""

from certify.engines.xos.decision import best_clause, decide, exact_clauses, widest_gap
from certify.engines.xos.results import Clauses, Cover

__all__ = ["Clauses", "Cover", "best_clause", "decide", "exact_clauses", "widest_gap"]
