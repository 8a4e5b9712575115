"""What the closure rules know of terms that have no parts."""

from certify.core.budget import checkpoint
from certify.core.sets import members
from certify.verifier.membership import Rule

RULES: list[Rule] = []


def failed_exchange(bases: set[int]) -> tuple[int, int, int] | None:
    """A basis, one of its items and another basis with nothing to put in its place; None for a matroid."""
    completions: dict[int, int] = {}
    for basis in bases:
        for item in members(basis):
            completions[basis ^ 1 << item] = completions.get(basis ^ 1 << item, 0) | 1 << item
    # The axiom says that every basis meets the items that complete any basis less one item.
    for completing, rest in {completing: rest for rest, completing in completions.items()}.items():
        checkpoint("checking the exchange axiom")
        for other in bases:
            if not other & completing:
                return rest | completing & -completing, completing & -completing, other
    return None
