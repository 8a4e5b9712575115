"""Which classes a function is in."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from certify.api.arguments import given_tolerance
from certify.api.verify import rechecked
from certify.classes.survey import Survey, annotated
from certify.core.budget import time_limit
from certify.core.errors import InputError
from certify.core.limits import DEFAULT_TIMEOUT
from certify.core.numbers import Number, parameter
from certify.core.setfunction import SetFunction, require_function
from certify.core.verdict import Verdict, verdict_table
from certify.verifier.definitions import DEFINITIONS, class_name

if TYPE_CHECKING:
    from certify.classes.beyond import Formula


class Report(Mapping[str, Verdict]):
    """The verdict on each class, by name."""

    def __init__(self, verdicts: dict[str, Verdict]) -> None:
        self._verdicts = verdicts

    def __getitem__(self, name: str) -> Verdict:
        try:
            return self._verdicts[name if name in self._verdicts else class_name(name)]
        except InputError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._verdicts)

    def __len__(self) -> int:
        return len(self._verdicts)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self._verdicts.values()))

    def _repr_html_(self) -> str:
        return verdict_table(self._verdicts.values())


def _note_missing_premise(verdicts: dict[str, Verdict]) -> None:
    xos, submodular = verdicts.get("xos"), verdicts.get("submodular")
    if xos is not None and submodular is not None and (xos.status, submodular.status) == ("fails", "holds"):
        verdicts["xos"] = annotated(xos, "submodular implies xos only for a valuation")


def classify(
    function: "SetFunction | Formula",
    classes: Iterable[str] | None = None,
    *,
    tolerance: Number | None = None,
    a: Number = 1,
    timeout: float | None = None,
    verify: bool = False,
) -> Report:
    """Decide every class, or those listed, the cheap ones first and each inclusion saving work.

    What is not settled within ``timeout`` seconds (60 by default; ``math.inf`` for no limit) is ``unknown``.
    ``tolerance`` replaces the function's own, which is 0 unless its input was rounded. ``a`` is the factor of
    ``self-bounding``. With ``verify``, all evidence is rechecked before it is returned.

    >>> report = classify(SetFunction.from_table([0, 1, 1, 1, 1, 1, 2, 2]))
    >>> report["xos"].status, report["submodular"].status
    ('holds', 'fails')
    """
    listed = DEFINITIONS if classes is None else [classes] if isinstance(classes, str) else classes
    names = [class_name(name) for name in listed]
    own_tolerance = given_tolerance(tolerance)
    factor = parameter(a, "a", least=0)
    with time_limit(timeout):
        # The default limit is on the search alone: a recheck that was asked for is known to end.
        with time_limit(DEFAULT_TIMEOUT if timeout is None else None):
            if hasattr(function, "verdicts"):
                verdicts = function.verdicts(names, own_tolerance, factor)
            else:
                verdicts = Survey(require_function(function), own_tolerance, factor).verdicts(
                    names, classes is None
                )
        _note_missing_premise(verdicts)
        return Report({name: rechecked(v) for name, v in verdicts.items()} if verify else verdicts)


def check(
    function: "SetFunction | Formula",
    name: str | None = None,
    *,
    statement: str | None = None,
    tolerance: Number | None = None,
    a: Number = 1,
    timeout: float | None = None,
    verify: bool = False,
) -> Verdict:
    """Decide whether a function is in the class ``name``, or satisfies your own ``statement``.

    The other arguments are those of ``classify``.

    >>> check(SetFunction.from_table([0, 3, 3, 8], items="ab"), "submodular")
    submodular: fails. f({a}) + f({b}) = 6 < 8 = f({a,b}) + f({})
    """
    if statement is not None and name is None:
        from certify.api.statement import check_statement

        return check_statement(function, statement, tolerance=tolerance, timeout=timeout, verify=verify)
    if name is None or statement is not None:
        raise InputError("check takes one class name or one statement; classify decides every class")
    if not isinstance(name, str):
        raise InputError("check takes one class name; classify takes a list of them")
    (verdict,) = classify(function, name, tolerance=tolerance, a=a, timeout=timeout, verify=verify).values()
    return verdict
