"""Large tables are first tried on a few of their items. That must change no verdict."""

import numpy as np
import pytest

import certify
from certify import SetFunction, families

N = 14


def covering(weights):
    """The total weight of the sets T that S meets, whatever the weights' signs."""
    sets = np.arange(1 << N)
    return sum(np.where(sets & points, weight, 0) for points, weight in weights.items())


@pytest.mark.parametrize("scale", [1, 1 << 50])
@pytest.mark.parametrize("points", [0b101, 1 << 12 | 3, 1 << 13 | 3, (1 << N) - 1])
def test_one_negative_weight_is_found_wherever_it_is(engines, points, scale):
    weights = {1 << i: 5 * scale for i in range(N)}
    verdict = certify.check(SetFunction.from_table(covering(weights | {points: -1})), "coverage")
    assert verdict.status == "fails"
    assert verdict.details["witness"]["sets"] == [[i + 1 for i in range(N) if points >> i & 1]]
    member = SetFunction.from_table(covering(weights | {points: 1}))
    assert certify.check(member, "coverage", verify=True).status == "holds"
    near = SetFunction.from_table(covering(weights | {points: -1}))
    assert certify.check(near, "coverage", tolerance=1, verify=True).status == "nearly"


@pytest.mark.parametrize("items", [(1, 2, 4, 5, 7, 9), (3, 6, 8, 11, 14, 16)])
def test_a_matroid_that_is_not_transversal_among_sixteen_items(items):
    loop = (9, 9)
    edges = dict(zip(items, [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)], strict=True))
    f = SetFunction.from_table(families.graphic_matroid([edges.get(i, loop) for i in range(1, 17)]).values())
    verdict = certify.check(f, "oxs")
    assert set(items) <= set(verdict.details["witness"]["items"])
    certify.verify(verdict, f, expect="fails")
