"""Feldman and Vondrák on the spectral concentration of submodular and XOS functions."""
