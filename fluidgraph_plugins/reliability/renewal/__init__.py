"""Likelihood times consequence for each link, to rank them for renewal."""
