"""The functions on which the entries run by default: tight cases, and irregular members of each class."""

from collections.abc import Iterable
from fractions import Fraction

from certify import families
from certify.catalogue import Instance, any_item, given
from certify.core.setfunction import SetFunction
from certify.families.fv_embeddings import dnf_to_xos, middle_layer, monotone_dnf, talagrand_dnf
from certify.families.fv_examples import hockey_stick

XOR = [0, 1, 1, 0]


def unit(function: SetFunction) -> SetFunction:
    """A non-negative function, divided by its largest value."""
    return families.scale(function, 1 / Fraction(max(function.values())))


def each(functions: Iterable[SetFunction | list[int]], **parameters: object) -> list[Instance]:
    """One instance a function, with the same parameters."""
    return [given(function, **parameters) for function in functions]


def unit_xos() -> list[SetFunction]:
    """XOS functions into [0, 1]. The last three are not submodular."""
    clauses = [[5, 0, 3, 1, 0, 2, 4], [1, 6, 0, 2, 3, 3, 0], [0, 2, 7, 0, 4, 1, 1], [2, 2, 2, 6, 1, 0, 3]]
    return [
        any_item(2),
        unit(families.additive([1, 2, 4])),
        dnf_to_xos([[1, 2, 3]]),
        unit(families.symmetric([0, 8, 8, 12, 12, 15, 15])),
        unit(families.xos(clauses)),
    ]


def unit_submodular() -> list[SetFunction]:
    """Submodular functions into [0, 1], monotone and not."""
    return [
        SetFunction.from_table(XOR),
        any_item(2),
        unit(families.graph_cut([[1, 2, 3], [2, 3], [3, 4, 2], [4, 5], [1, 5, 5], [2, 5], [5, 6, 2]])),
        unit(families.budget_additive([9, 5, 3, 2, 1, 1], 11)),
        middle_layer(bits=[0, 1, 1, 0, 1, 0, 0, 1]),
        hockey_stick(8),
    ]


def arbitrary() -> list[SetFunction]:
    """Functions of several shapes. The last is in no class, and has both signs."""
    irregular = [Fraction((7 * x * x + 3 * x) % 23 - 9, 13) for x in range(32)]
    return [SetFunction.from_table(XOR), any_item(3), hockey_stick(4), SetFunction.from_table(irregular)]


def boolean(k: int) -> SetFunction:
    """An irregular Boolean function on k items."""
    return SetFunction.from_table([(x * x * x + x // 3) % 7 % 2 for x in range(1 << k)])


def formulas() -> list[SetFunction]:
    """Monotone DNFs, with terms of equal and of unequal length."""
    return [monotone_dnf([[1, 2, 3]]), monotone_dnf([[1], [2, 3], [3, 4, 5]]), talagrand_dnf(3)]
