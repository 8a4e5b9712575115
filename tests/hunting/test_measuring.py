"""Errors are exact."""

from fractions import Fraction

from certify import SetFunction
from certify.core import terms
from certify.hunting.measuring import ERROR_RATIO, real_everywhere, within_excess, within_factor
from certify.learners import Factor
from certify.strategies import Distribution

TINY = Fraction(1, 10**40)


def test_the_error_is_the_mass_of_the_wrong_sets():
    f, h = SetFunction.from_table([0, 2, 2, 5]), SetFunction.from_table([0, 1, 3, 2])
    support = Distribution(2, (1, 2, 3), (7, 1, 2))
    exactly = within_factor(h, f, Factor(2), support, Fraction(3, 10))
    assert exactly.holds and exactly.ratios[ERROR_RATIO] == 1
    failed = within_factor(h, f, Factor(2), support, Fraction(3, 10) - TINY)
    assert not failed.holds and "h({1,2}) = 2 and f({1,2}) = 5" in failed.explanation


def test_roots_are_compared_exactly():
    assert within_excess(Fraction(9, 16), Fraction(1, 4), Fraction(1, 4)).holds
    assert not within_excess(Fraction(9, 16) + TINY, Fraction(1, 4), Fraction(1, 4)).holds
    assert within_excess(Fraction(0), Fraction(1), Fraction(1, 10)).holds


def test_a_negative_radicand_is_named():
    f = SetFunction.from_table([0, 1, 1, 2])
    h = SetFunction.from_term(terms.linear([Fraction(-1, 3), 2]), 2, root=2)
    assert "h({1})^2 = -1/3" in real_everywhere(h, f).explanation
    assert real_everywhere(f, f).holds
