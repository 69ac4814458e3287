"""Failing each element, alone or in combinations."""
