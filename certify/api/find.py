"""The smallest function that is in some classes and outside others."""

from collections.abc import Iterable

from certify.api.arguments import class_names, whole_number
from certify.api.search_results import Found, backings, checked, factor_field, listed, shown
from certify.core.budget import or_default, share_of_time, time_limit
from certify.core.documents import Document
from certify.core.errors import InputError, TimeUp, Undecided
from certify.core.numbers import Number, parameter
from certify.core.setfunction import SetFunction
from certify.core.text import counted
from certify.core.verdict import Certificate
from certify.prover import finding
from certify.prover.counterexamples import written_parts
from certify.verifier.claims.separation import Separation

_SUBJECT = "find"


def _claim(asked: Separation, status: str, n: int | None) -> Document:
    claim = {"kind": "separation", "status": status, "in": list(asked.inside), "not_in": list(asked.outside)}
    return claim | {"n": "all" if n is None else n} | factor_field(asked.inside + asked.outside, asked.a)


def _best(asked: Separation, n: int) -> finding.Example | None:
    """Once there is an example, improving it may take most of the time left, but not what certifies it."""
    examples = finding.examples(asked, n)
    if (best := next(examples, None)) is not None:
        try:
            with time_limit(share_of_time(0.8)):
                for better in examples:
                    best = better
        except Undecided:
            pass
    return best


def _sizes(sizes: list[int]) -> str:
    return (
        counted(sizes[0], "item")
        if len(sizes) == 1
        else f"{', '.join(map(str, sizes[:-1]))} or {sizes[-1]} items"
    )


def _certificate(asked: Separation, function: SetFunction) -> Certificate:
    """Its basis is the weakest among the verdicts on the classes."""
    plain, written = written_parts(backings(function, asked.inside + asked.outside, asked.a))
    evidence: Document = {"rule": "example" if plain else "solver-example"}
    evidence |= {"inside": written[: len(asked.inside)], "outside": written[len(asked.inside) :]}
    return Certificate(
        _claim(asked, "holds", function.n), function, evidence, "verifier" if plain else "solver"
    )


def _example(asked: Separation, example: finding.Example, empty: list[int], searched: bool) -> Found:
    function = SetFunction.from_table(example.values)
    n, largest = function.n, example.largest
    least_n = searched and len(empty) == n - 1
    lines = [f"this function on {counted(n, 'item')} is {asked}:{shown(function)}"]
    if empty:
        lines.append(
            f"there is none on {_sizes(empty)} (z3)" + "; the other smaller sizes are open" * (not least_n)
        )
    elif n > 1:
        lines.append("fewer items were " + ("not ruled out" if searched else "not tried"))
    if not example.least:
        lines.append("smaller integer values were not ruled out")
    elif largest:
        lines.append(f"on {counted(n, 'item')}, every such integer table has some |f(S)| ≥ {largest}")
    details = {
        "n": n,
        "largest": largest,
        "least_n": least_n,
        "least_values": example.least,
        "none_at": empty,
    }
    backing = _certificate(asked, function)
    return checked(
        Found(_SUBJECT, "holds", "\n".join(lines), backing, False, details | listed(function), function)
    )


def find(
    inside: str | Iterable[str] = (),
    outside: str | Iterable[str] = (),
    n: int | None = None,
    *,
    a: Number = 1,
    timeout: float | None = None,
) -> Found:
    """Find a function that is in every class of ``inside`` and in no class of ``outside``.

    It has the fewest items, from 1 on (or exactly ``n``), and then the least largest |value| of any integer
    table. ``details["least_n"]`` and ``details["least_values"]`` say whether each was shown. The status is
    ``fails`` only when it is proved that there is none, for ``details["n"]`` items.

    >>> find(["valuation", "subadditive"], "xos").function.values()
    [0, 1, 1, 1, 1, 1, 1, 2]
    """
    asked = Separation(class_names(inside), class_names(outside), parameter(a, "a", least=0))
    if not asked.inside + asked.outside:
        raise InputError("name at least one class, to be inside or outside of")
    n = None if n is None else whole_number(n, "the number of items", finding.MOST_ITEMS)
    empty: list[int] = []
    reasons = []
    with time_limit(or_default(timeout)):
        if name := asked.included():
            text = f"{asked.denied(None)}, by a known inclusion in {name}"
            backing = Certificate(_claim(asked, "fails", None), None, {"rule": "inclusion"})
            return checked(Found(_SUBJECT, "fails", text, backing, details={"n": "all"}))
        for size in range(1, finding.MOST_ITEMS + 1) if n is None else [n]:
            try:
                if example := _best(asked, size):
                    return _example(asked, example, empty, n is None)
                empty.append(size)
            except Undecided as reason:
                reasons.append(f"on {counted(size, 'item')}: {reason}")
                if isinstance(reason, TimeUp):
                    break
    if empty == [n]:
        backing = Certificate(_claim(asked, "fails", n), None, {"rule": "no-example"}, "solver")
        return Found(_SUBJECT, "fails", asked.denied(n), backing, details={"n": n})
    proved = [f"no function on {_sizes(empty)} is {asked} (z3)"] if empty else []
    reasons = reasons or [f"the search stops at {finding.MOST_ITEMS} items"]
    return Found(_SUBJECT, "unknown", "\n".join(proved + reasons), details={"none_at": empty})
