"""Whether a partial table can be completed inside some classes."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from certify.api.arguments import class_names, given_tolerance
from certify.api.search_results import Found, checked, evidence_for, factor_field, listed, shown
from certify.classes.explaining import show_evaluated
from certify.core.budget import or_default, time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, Undecided
from certify.core.listing import Listing
from certify.core.numbers import Number, absolute, json_number, parameter, show_number
from certify.core.setfunction import Items, SetFunction, excerpt_of, listing_of
from certify.core.sets import Ground
from certify.core.text import counted
from certify.core.verdict import Basis, Certificate, Status
from certify.prover import extending
from certify.verifier.claims.extension import Extension
from certify.verifier.claims.separation import named

_SUBJECT = "extend"
_MOST_SHOWN = 12


def _certificate(
    asked: Extension, ground: Ground, status: Status, evidence: Document, basis: Basis = "verifier"
) -> Certificate:
    claim: Document = {"kind": "extension", "status": status, "classes": list(asked.classes)}
    claim |= {"tolerance": json_number(asked.tolerance)} | factor_field(asked.classes, asked.a)
    return Certificate(claim, excerpt_of(asked.given, ground), evidence, basis)


def _completed(asked: Extension, ground: Ground, found: extending.Completion) -> Found:
    function, values = SetFunction(found.table, ground), found.table.tolist()
    distance = max((absolute(values[mask] - value) for mask, value in asked.given.items()), default=0)
    status: Status = "nearly" if distance else "holds"
    others = [name for name in asked.classes if name not in found.evidence]
    members = dict(zip(others, evidence_for(function, others, asked.a), strict=True)) | found.evidence
    evidence = {
        "rule": "completion",
        "values": found.table.to_json(),
        "members": [members[name] for name in asked.classes],
    }
    text = f"a function that is {named(asked.classes, asked.a)} has "
    text += f"the {counted(len(asked.given), 'given value')}"
    details = {"n": asked.n, "given": len(asked.given)} | listed(function)
    if distance:
        text += f", once moved by up to {show_number(distance, 2)}, "
        text += f"which the tolerance {show_number(asked.tolerance, 2)} explains"
        details["distance"] = json_number(distance)
    return Found(
        _SUBJECT,
        status,
        text + shown(function),
        _certificate(asked, ground, status, evidence),
        False,
        details,
        function,
    )


def _refuted(asked: Extension, ground: Ground, found: extending.Conflict) -> Found:
    details: Document = {"n": asked.n, "given": len(asked.given), "irreducible": found.irreducible}
    asked = replace(asked, given={mask: asked.given[mask] for mask in found.sets})
    details["conflict"] = [{"set": ground.listed(s), "value": json_number(x)} for s, x in asked.given.items()]
    values = [f"f({ground.show(mask)}) = {show_number(value)}" for mask, value in asked.given.items()]
    within = f", even within {show_number(asked.tolerance, 2)}" if asked.tolerance else ""
    text = f"no function that is {named(asked.classes, asked.a)} has {', '.join(values[:_MOST_SHOWN])}"
    text += (
        f" and {len(values) - _MOST_SHOWN:,} more of the given values" * (len(values) > _MOST_SHOWN) + within
    )
    if found.steps is None:
        backing = _certificate(asked, ground, "fails", {"rule": "no-completion"}, "solver")
    else:
        backing = _certificate(
            asked, ground, "fails", {"rule": "conflict", "steps": [step.document() for step in found.steps]}
        )
        broken = show_evaluated(asked.axioms.total(found.steps), excerpt_of(asked.given, ground))
        text += f"\nthey break an inequality that all such functions meet: {broken}"
        details["witness"] = {"inequality": broken}
    return Found(_SUBJECT, "fails", text, backing, False, details)


def extend(
    partial: Mapping[Any, object] | Listing | str | os.PathLike[str],
    classes: str | Iterable[str],
    *,
    items: Items | None = None,
    tolerance: Number | None = None,
    a: Number = 1,
    timeout: float | None = None,
) -> Found:
    """Complete a partial table so that it is in all the classes, or show a few values that forbid it.

    ``partial`` maps sets (tuples or frozensets) to values, or is the path of a file. ``items`` names the
    items of a mapping, if its sets do not mention them all. The completion is ``.function``, and the values
    that forbid one are ``details["conflict"]``. ``nearly`` means that the given values had to move, by no
    more than the tolerance, which is 0 unless they are rounded.

    >>> extend({(1,): 1, (2,): 2, (1, 2, 3): 7}, "additive").function.values()
    [0, 1, 2, 3, 4, 5, 6, 7]
    >>> extend({(1,): 1, (2, 3): 2, (1, 2, 3): 4}, "xos").status
    'fails'
    """
    if not (names := class_names(classes)):
        raise InputError("name at least one class")
    if items is not None and isinstance(partial, Listing | str | os.PathLike):
        raise InputError(
            "items= goes with a mapping; for a file, pass certify.formats.reading.read_partial(path, ...)"
        )
    if isinstance(partial, str | os.PathLike):
        from certify.formats.reading import read_partial

        partial = read_partial(partial)
    listing = (partial if isinstance(partial, Listing) else listing_of(partial, items)).distinct()
    asked = Extension(
        listing.ground.n,
        dict(zip(listing.masks.tolist(), listing.values.tolist(), strict=True)),
        names,
        listing.values.tolerance if (given := given_tolerance(tolerance)) is None else given,
        parameter(a, "a", least=0),
    )
    with time_limit(or_default(timeout)):
        try:
            found = extending.complete(asked)
            if isinstance(found, extending.Conflict):
                verdict = checked(_refuted(asked, listing.ground, found))
            else:
                verdict = checked(_completed(asked, listing.ground, found))
        except Undecided as reason:
            return Found(_SUBJECT, "unknown", str(reason))
    if asked.tolerance:
        verdict.details["tolerance"] = json_number(asked.tolerance)
    return verdict
