"""Balcan, Constantin, Iwata and Wang, "Learning Valuation Functions". Each module lists its ``ENTRIES``."""
