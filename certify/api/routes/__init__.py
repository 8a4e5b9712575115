"""Rechecking certificates of the bases ``solver`` and ``replay``. A module is named after its rule.

Each has ``BASIS``, the shapes ``CLAIM`` and ``EVIDENCE``, and ``check(function, claim, evidence)``, as in
``certify.verifier.claims``. One that rests on a solver also has ``obligations(function, claim, evidence)``,
which rebuilds the SMT-LIB scripts that must be unsatisfiable.
"""
