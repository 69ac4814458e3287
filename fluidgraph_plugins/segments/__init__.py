"""Isolation valves, and the parts of a network that they bound."""
