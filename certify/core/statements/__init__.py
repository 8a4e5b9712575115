"""The language of statements about a set function, such as ``f(A | B) <= f(A) + f(B)``."""

from certify.core.statements.reading import Choice, Statement, count_regions, read_statement

__all__ = ["Choice", "Statement", "count_regions", "read_statement"]
