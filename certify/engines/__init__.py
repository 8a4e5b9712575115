"""Tuned searches: numba scans and transforms, exact simplex, HiGHS and SMT. Never trusted."""
