"""Checks on a network as a whole, which an audit runs. One module for each code."""
