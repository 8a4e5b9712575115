"""The papers' statements, one entry each, and the means to write and run an entry."""

from certify.catalogue.cases import Case, Form
from certify.catalogue.columns import Column, larger, select, smaller
from certify.catalogue.entries import (
    ALL_N,
    Calculation,
    Entry,
    Instance,
    Obligation,
    Printed,
    Theorem,
    any_item,
    given,
    up_to,
)
from certify.catalogue.parameters import accuracy, choice, lists, number, whole
from certify.catalogue.premises import UnmetPremise
from certify.catalogue.reals import Real, ceiling, exp, log, log2, power, sqrt
from certify.catalogue.registry import entries, find_entry
from certify.catalogue.replay import run
from certify.catalogue.steps import Step, at_most, belongs, below, equal, fact, supporting

__all__ = [
    "ALL_N", "Calculation", "Case", "Column", "Entry", "Form", "Instance", "Obligation", "Printed", "Real",
    "Step", "Theorem", "UnmetPremise", "accuracy", "any_item", "at_most", "belongs", "below", "ceiling",
    "choice", "entries", "equal", "exp", "fact", "find_entry", "given", "larger", "lists", "log", "log2",
    "number", "power", "run", "select", "smaller", "sqrt", "supporting", "up_to", "whole",
]  # fmt: skip
