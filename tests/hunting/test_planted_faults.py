"""Each planted fault in a learner is caught by the hunt of its guarantee, and shrunk."""

from fractions import Fraction

import numpy as np
import pytest

import certify
from certify import learners
from certify.core import terms


class NoZeroRule(learners.XOS):
    def zero_items(self, sample):
        return np.zeros(sample.n, bool)


class WrongRoot(learners.XOS):
    def root(self):
        return 1


class RatioTooSmall(learners.XOS):
    def assumed_ratio(self, n):
        return 1


class Unscaled(learners.OXSLeaves):
    def scale(self, n):
        return 1


class SingleItemFeatures(learners.XOSTrees):
    def width(self):
        return 1


class TooFewSamples(learners.Algorithm2):
    def sample_size(self, n, epsilon, delta):
        return n


class MaxForMin(learners.UnitDemand):
    def merge(self):
        return np.maximum


class SumForMax(learners.UnitDemand):
    def combine(self, sets, weights):
        return terms.Gates("all", sets, weights)


class NarrowMetaItems(learners.MetaItems):
    def width(self):
        return max(self.trees - 1, 1)


class RowsSwapped(learners.Singletons):
    def uses_maximum(self):
        return not super().uses_maximum()


class UndividedSum(learners.Singletons):
    def divisor(self):
        return 1


class AsksTwice(learners.Singletons):
    def estimate(self, oracle, item):
        return min(oracle.value(1 << item), oracle.value(1 << item))


class PriceTripling(learners.PriceDoubling):
    def prices(self):
        return [3**k for k in range(self.highest.bit_length())]


class OffByOne(learners.PriceSearch):
    def estimate(self, oracle, item):
        return max(super().estimate(oracle, item) - 1, 0)


class GridFromTwo(learners.MixedPricing):
    def grid(self):
        return super().grid()[1:]


class NoStepInScale(learners.Prices):
    def scale(self, n):
        return self.assumed_ratio(n) * Fraction(1, 2)


class FirstEllipsoid(learners.Ellipsoid):
    def weights(self, singles, farthest):
        return [single**2 for single in singles]


class DegreeTooLow(learners.LowDegree):
    def top_degree(self, n):
        return max(super().top_degree(n) - 1, 0)


class HalvedMeans(learners.AgnosticXOS):
    def divisor(self, sample):
        return 2 * sample.size


class ForgetsAnItem(learners.JuntaXOS):
    def select(self, sample):
        return super().select(sample)[1:]


FAULTS = [
    NoZeroRule, WrongRoot, RatioTooSmall, Unscaled, SingleItemFeatures, TooFewSamples, MaxForMin, SumForMax,
    NarrowMetaItems, RowsSwapped, UndividedSum, AsksTwice, PriceTripling, OffByOne, GridFromTwo,
    NoStepInScale, FirstEllipsoid, DegreeTooLow, HalvedMeans, ForgetsAnItem,
]  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_shrunk(fault):
    hunt = certify.hunt(fault, examples=1000, timeout=300)
    assert hunt.status == "fails" and not hunt.stopped
    assert str(hunt).startswith(f"{fault.__name__} against {fault.statement}/")
    found = hunt.counterexample
    assert found.case.function.n <= 4
    if found.case.delta:
        assert found.confirmation.tail <= found.confirmation.level < Fraction(1, 10**6)


def test_a_subclass_without_a_fault_passes():
    class Sound(learners.Algorithm2):
        pass

    assert certify.hunt(Sound, examples=100).status == "none-found"
