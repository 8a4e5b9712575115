"""The words that people put above a column."""

import re

# These settle which of several columns of numbers holds the values; the weaker ones only mark a header.
VALUE_NAMES = frozenset({"value", "values", "f(s)", "v(s)", "valuation", "worth", "fitness", "coefficient"})
WEAK_VALUE_NAMES = frozenset(
    {"val", "price", "bid", "utility", "score", "payoff", "cost", "profit", "label", "target", "rank"}
    | {"moebius", "mobius", "möbius", "dividend", "amount", "weight", "f(x)", "m(s)"}
)
MASK_NAMES = frozenset({"mask", "bitmask"})
SET_NAMES = MASK_NAMES | {
    *("set", "sets", "subset", "subsets", "bundle", "bundles", "coalition", "coalitions", "items", "goods"),
    *("players", "members", "features", "package", "sequence", "sequences", "genotype", "bits", "bitstring"),
}
INDEX_NAMES = frozenset({"", "#", "id", "index", "row", "no", "no.", "nr", "unnamed: 0"})
REMARK_NAMES = frozenset({"note", "notes", "comment", "comments", "remark", "remarks", "description"})
ASIDE_NAMES = INDEX_NAMES | REMARK_NAMES | {"size", "cardinality"}


def plain_name(cell: str) -> str:
    """A heading without its letter case, its spacing and a unit after it.

    >>> plain_name(" Value (EUR)"), plain_name("F( S )")
    ('value', 'f(s)')
    """
    name = re.sub(r"(?<=\w\w) ?[(\[].*", "", " ".join(cell[:200].casefold().split()))
    return name.replace(" ", "") if "(" in name else name


def is_heading(cell: str) -> bool:
    """Whether a cell is a usual name for a column of sets or of values."""
    name = plain_name(cell)
    return name in VALUE_NAMES or name in WEAK_VALUE_NAMES or name in SET_NAMES
