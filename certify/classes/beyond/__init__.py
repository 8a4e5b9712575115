"""Deciding the classes of functions that are terms or callables, and of formulas about many functions."""

from certify.classes.beyond.formula import Formula
from certify.classes.beyond.ladder import decide

__all__ = ["Formula", "decide"]
