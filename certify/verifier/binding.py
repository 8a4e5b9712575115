"""Tying a certificate to the caller's own function."""

from typing import cast

from certify.core.errors import Rejected
from certify.core.limits import MAX_TABLE_ITEMS
from certify.core.numbers import show_apart
from certify.core.setfunction import SetFunction
from certify.core.sources import Excerpt
from certify.core.values import Table
from certify.core.verdict import Certificate
from certify.verifier.envelope import rejecting_bad_data
from certify.verifier.shapes import require


def _names(function: SetFunction) -> list[str]:
    return list(map(str, function.ground.labels))


def _same_description(first: SetFunction, second: SetFunction) -> bool:
    if isinstance(first.source, Table) or isinstance(second.source, Table):
        return False
    description = first.source.document()
    return description is not None and description == second.source.document()


def require_same_function(certified: SetFunction | None, given: SetFunction) -> None:
    """Reject unless both have the same values and, where both name their items, the same names."""
    if certified is None:
        raise Rejected("the certificate is not about one function")
    other = "the certificate is about another function"
    require(certified.n == given.n, f"{other}: it has {certified.n} items, and the input has {given.n}")
    if certified.ground.named and given.ground.named:
        require(_names(certified) == _names(given), f"{other}: its items have other names, or another order")
    if isinstance(given.source, Excerpt):
        require(
            isinstance(certified.source, Excerpt)
            and certified.source.values.keys() <= given.source.values.keys(),
            f"{other}: it has values that the input lacks",
        )
    if isinstance(certified.source, Excerpt):
        differing = (mask for mask, value in certified.source.values.items() if given.at(mask) != value)
        mask = next(differing, None)
    elif _same_description(certified, given):
        return
    else:
        require(
            given.n <= MAX_TABLE_ITEMS,
            "the input is not written as the certificate's function is, and is too large to compare by table",
        )
        mask = certified.table().first_difference(given.table())
    if mask is not None:
        there, here = show_apart(certified.at(mask), given.at(mask))
        raise Rejected(f"{other}: it has f({given.ground.show(mask)}) = {there}, and the input has {here}")


def _count_values(function: SetFunction) -> int:
    return len(function.source.values) if isinstance(function.source, Excerpt) else 1 << function.n


def require_about(certificate: Certificate, given: SetFunction) -> None:
    """Reject unless the claim, if it is true of the certificate's function, is true of the given one."""
    require_same_function(certificate.function, given)
    claim, certified = certificate.claim, cast(SetFunction, certificate.function)
    # A conflict among some of the values is one among all, but a completion of some is not one of all.
    if claim.get("kind") == "extension" and claim.get("status") != "fails":
        require(
            _count_values(certified) == _count_values(given), "the certificate leaves out values of the input"
        )
    # In a statement, f({1}) is the item named 1, wherever it stands.
    if claim.get("kind") == "statement" and _names(certified) != _names(given):
        from certify.core.statements import read_statement

        with rejecting_bad_data():
            statement = read_statement(claim.get("statement", ""), certified.ground)
        require(statement.anonymous, "the statement names items, and the input's items have other names")
