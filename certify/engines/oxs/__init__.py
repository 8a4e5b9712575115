"""The search for the trees of an OXS function, or for a reason that there are none. Plain NumPy."""
