"""Solvers, one module or package for each."""
