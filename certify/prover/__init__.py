"""Statements about a whole class: proofs, counterexamples and searches."""
