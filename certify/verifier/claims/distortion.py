"""The claim that α is the least factor with c·h ≤ f ≤ α·c·h for some c > 0, for a given approximant h."""

import math
from fractions import Fraction

from certify.core.documents import Document, read_function
from certify.core.errors import Rejected, TooLarge
from certify.core.limits import MAX_DIGITS, require_memory
from certify.core.numbers import Exact, show_number
from certify.core.setfunction import SetFunction
from certify.core.terms import RootSource
from certify.core.text import counted
from certify.core.values import Table, cell_bytes, integer_type
from certify.verifier.claims.gap import FACTOR, without_noise
from certify.verifier.shapes import INTEGER, NUMBER, OBJECT, SET, by_rule, list_of, one_of, record, require

CLAIM = record(
    {
        "kind": one_of(["distortion"]),
        "status": one_of(["holds"]),
        "approximant": OBJECT,
        "power": INTEGER,
        "factor": FACTOR,
        "tolerances": list_of(NUMBER),
    }
)
EVIDENCE = by_rule({"worst-sets": {"above": SET, "below": SET}, "one-zero": {"set": SET}})


def radicand(function: SetFunction) -> tuple[Table, int]:
    """The exact table of which the function is a root, and the degree of that root."""
    source = function.source
    return (
        (source.power.tabulate(), source.degree) if isinstance(source, RootSource) else (function.table(), 1)
    )


def common_powers(roots: list[tuple[Table, int]], tolerances: list[Exact]) -> tuple[list[Table], int]:
    """Each root to the least power that makes them all exact, and that power."""
    power, tables = math.lcm(*(degree for _, degree in roots)), []
    for (table, degree), tolerance in zip(roots, tolerances, strict=True):
        table, exponent = without_noise(table, tolerance), power // degree
        if exponent > 1:
            if max(table.magnitude, table.denominator).bit_length() * exponent > 3 * MAX_DIGITS:
                raise TooLarge(f"the values to the power {exponent} have more than {MAX_DIGITS:,} digits")
            require_memory(
                len(table) * cell_bytes(table.magnitude**exponent), "raising the values to a power"
            )
            require(table.bounds[0] >= 0, "a value is negative")
            cells = table.cells.astype(integer_type(max(table.magnitude**exponent, exponent))) ** exponent
            table = Table(cells, table.denominator**exponent)
        tables.append(table)
    return tables, power


def _greatest_ratio(top: Table, bottom: Table, mask: int) -> Exact:
    """The ratio of the cells at ``mask``, if no set has a greater one; 0/0 counts for nothing."""
    p, q = int(top.cells[mask]), int(bottom.cells[mask])
    require(p > 0 and q > 0, "a worst set must have two positive values")
    require(not (top.numerators(q) * q > bottom.numerators(p) * p).any(), "another set is worse")
    return Fraction(p, q)


def check(function: SetFunction | None, claim: Document, evidence: Document) -> str:
    """Accept exactly when the two sets have the extreme ratios, and these are the factor apart."""
    if function is None:
        raise Rejected("the certificate holds no function")
    said, fields = CLAIM.read(claim, function.n), EVIDENCE.read(evidence, function.n)
    approximant, factor, tolerances = read_function(said["approximant"]), said["factor"], said["tolerances"]
    require(approximant.n == function.n, "the approximant has another number of items")
    require(len(tolerances) == 2, "there must be one tolerance for each function")
    (f, h), power = common_powers([radicand(function), radicand(approximant)], tolerances)
    require(power == said["power"], "the power must be the least that makes both functions exact")
    require(min(f.bounds[0], h.bounds[0]) >= 0, "a value is negative")
    require((factor is None) == (fields["rule"] == "one-zero"), "the evidence is for another factor")
    subject = f"for the function f on {counted(function.n, 'item')} and the claim's approximant h"
    if any(tolerances):
        subject += f", with values within {' and '.join(map(show_number, tolerances))} of 0 taken as 0"
        subject += " before any root is taken" * (power > 1)
    if factor is None:
        require((f.at(fields["set"]) == 0) != (h.at(fields["set"]) == 0), "not exactly one value is 0 there")
        return f"{subject}, no α has c·h ≤ f ≤ α·c·h with c > 0"
    spread: Exact = 1
    if f.magnitude or h.magnitude:
        spread = _greatest_ratio(f, h, fields["above"]) * _greatest_ratio(h, f, fields["below"])
    require(spread == factor, "the two sets give another factor")
    shown = show_number(factor) if power == 1 else f"({show_number(factor)})^(1/{power})"
    return f"{subject}, the least α ≥ 1 that has c·h ≤ f ≤ α·c·h with c > 0 is {shown}"
