"""Figures. matplotlib is optional, and is imported only when one is drawn."""
