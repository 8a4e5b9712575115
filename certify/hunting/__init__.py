"""Guarantees as named properties, and the search for counterexamples to them."""

from certify.hunting.claims import Case, Outcome, Property
from certify.hunting.own import conjecture, pmac
from certify.hunting.results import Hunt
from certify.hunting.rounds import Counterexample

__all__ = ["Case", "Counterexample", "Hunt", "Outcome", "Property", "conjecture", "pmac"]
