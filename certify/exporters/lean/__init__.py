"""Certificates as Lean files, and Lean's verdict on them."""

from certify.exporters.lean.files import to_lean
from certify.exporters.lean.running import run_lean

__all__ = ["run_lean", "to_lean"]
