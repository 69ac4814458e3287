"""Checks on a solved state, one module for each code."""

TRICKLE = 1e-7
"""A flow up to this, in m³/s, counts as none."""
