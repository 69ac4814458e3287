"""Checks on normal running, which an audit runs. One module for each code."""
