"""Checks on a solved state, one module for each code."""
