"""Reasons for a solver to decline a scenario, one module for each code."""
