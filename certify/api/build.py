"""Making a function from a family's name and arguments."""

from typing import Any

from certify.core.setfunction import SetFunction
from certify.families.registry import build_family


def build(name: str, /, **arguments: Any) -> SetFunction:
    """Build a member of a named family, or apply a named operation; ``certify build --list`` shows them.

    >>> build("budget-additive", weights=[1, 2], budget=2).values()
    [0, 1, 2, 2]
    """
    return build_family(name, arguments)
