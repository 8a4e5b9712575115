"""The trusted part: definitions and certificate rules, in exact arithmetic.

Read ``inequalities``, ``conditions`` and ``definitions`` for what is meant; ``envelope`` for the one path to
acceptance; then ``claims`` and ``rules``. docs/certificates.md specifies the same for a second verifier.
"""
