"""The factor between a function and the user's own approximant."""

from decimal import Context, Decimal
from fractions import Fraction

from certify.core import terms
from certify.core.documents import Document, function_document
from certify.core.errors import InputError
from certify.core.numbers import Exact, json_number, show_number, simplest
from certify.core.setfunction import SetFunction
from certify.core.values import Table
from certify.core.verdict import Certificate
from certify.engines.integers import place_of_largest_ratio
from certify.verifier.claims.distortion import common_powers, radicand
from certify.verifier.claims.gap import without_noise
from certify.verifier.shapes import write_set


def _aligned(h: SetFunction, f: SetFunction) -> SetFunction:
    """The approximant with its items in the order of the function's. Unnamed items go by position."""
    if h.n != f.n:
        raise InputError(f"the function has {f.n} items, and the approximant has {h.n}")
    ours, theirs = (list(map(str, function.ground.labels)) for function in (f, h))
    if set(ours) != set(theirs) and f.ground.named and h.ground.named:
        full = (1 << f.n) - 1
        raise InputError(
            f"the function has the items {f.ground.show(full)}, and the approximant has {h.ground.show(full)}"
        )
    if set(ours) != set(theirs) or ours == theirs:
        return h
    reads = [ours.index(label) for label in theirs]
    if isinstance(source := h.source, terms.RootSource):
        return SetFunction.from_term(
            terms.placed(source.power.term, reads),
            f.ground,
            root=source.degree,
            rounding=source.power.rounding,
        )
    table = h.table()
    # The last axis is the first item.
    axes = [f.n - 1 - reads.index(item) for item in reversed(range(f.n))]
    cells = table.cells.reshape((2,) * f.n).transpose(axes).ravel()
    return SetFunction(Table(cells, table.denominator, table.rounding), f.ground)


def _root(value: Exact, degree: int) -> tuple[int | str, str]:
    """A root for JSON and for a person: exact if it is rational, else to 15 digits."""
    root = value
    if degree > 1:
        from flint import fmpz

        root = Fraction(*(int(fmpz(part).root(degree)) for part in value.as_integer_ratio()))
    if root**degree == value:
        return json_number(root), show_number(root)
    wide = Context(prec=30)
    near = wide.power(
        wide.divide(Decimal(value.numerator), Decimal(value.denominator)), wide.divide(1, degree)
    )
    return f"{near:.15g}", f"({show_number(value)})^(1/{degree}) ≈ {near:.6g}"


def _clash(f: Table, h: Table) -> int | None:
    """A set with a negative value, or at which only one of the two is 0."""
    wrong = ((f.cells == 0) != (h.cells == 0)) | (f.cells < 0) | (h.cells < 0)
    return int(wrong.argmax()) if wrong.any() else None


def compare(
    function: SetFunction, approximant: SetFunction, tolerance: Exact | None
) -> tuple[Certificate, str, Document]:
    """The certificate, the explanation and the details of the least α with c·h ≤ f ≤ α·c·h for some c."""
    approximant, ground = _aligned(approximant, function), function.ground
    roots = [radicand(function), radicand(approximant)]
    tolerances: list[Exact] = [0, 0]
    if _clash(*(table for table, _ in roots)) is not None:
        tolerances = [table.tolerance if tolerance is None else tolerance**degree for table, degree in roots]
    for (table, _), noise, whose in zip(roots, tolerances, ("function", "approximant"), strict=True):
        if (clean := without_noise(table, noise)).bounds[0] < 0:
            raise InputError(
                f"the {whose} is negative at {ground.show(int(clean.cells.argmin()))}, so there is no ratio"
            )
    (f, h), power = common_powers(roots, tolerances)
    claim = {
        "kind": "distortion",
        "status": "holds",
        "approximant": function_document(approximant),
        "power": power,
    }
    claim["tolerances"] = [json_number(noise) for noise in tolerances]
    note = "\nvalues within the tolerance of 0 were taken as 0" * any(tolerances)
    if (mask := _clash(f, h)) is not None:
        zero, other = ("f", "h") if f.at(mask) == 0 else ("h", "f")
        text = f"no factor exists: at {ground.show(mask)}, {zero} is 0 and {other} is not{note}"
        backing = Certificate(
            claim | {"factor": "inf"}, function, {"rule": "one-zero", "set": write_set(mask)}
        )
        return backing, text, {"factor": "inf", "set": ground.listed(mask)}
    above = below = 0
    if f.magnitude:
        above, below = place_of_largest_ratio(f.cells, h.cells), place_of_largest_ratio(h.cells, f.cells)
    high, low = (Fraction(f.at(mask) or 1) / (h.at(mask) or 1) for mask in (above, below))
    factor, (number, words) = simplest(high / low), _root(high / low, power)
    details: Document = {"factor": number, "power": power, "factor_to_the_power": json_number(factor)}
    lines = [f"the least α that has c·h ≤ f ≤ α·c·h for some c > 0 is {words}"]
    for key, extreme, mask, ratio in (("above", "greatest", above, high), ("below", "least", below, low)):
        number, words = _root(ratio, power)
        details[key] = {"set": ground.listed(mask), "ratio": number}
        lines += [f"f/h is {extreme} at {ground.show(mask)}: {words}"] * bool(f.magnitude)
    evidence = {"rule": "worst-sets", "above": write_set(above), "below": write_set(below)}
    return (
        Certificate(claim | {"factor": json_number(factor)}, function, evidence),
        "\n".join(lines) + note,
        details,
    )
