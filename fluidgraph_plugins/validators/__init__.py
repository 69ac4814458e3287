"""Checks on a document, one module for each code."""
