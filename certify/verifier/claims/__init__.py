"""The kinds of claim that the verifier checks alone. A module is named after its kind.

Each has ``CLAIM`` and ``EVIDENCE`` (shapes), and ``check(function, claim, evidence)``, which takes the raw
JSON data and returns the claim in words, or raises ``Rejected``.
"""
