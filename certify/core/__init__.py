"""Exact values, set functions, verdicts, errors and limits. Standard library and NumPy only."""
