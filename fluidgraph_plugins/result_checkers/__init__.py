"""Checks on a solved state, one module for each code."""

from collections.abc import Iterator
from itertools import compress

from fluidgraph_core import Link, Solved

TRICKLE = 1e-7
"""A flow up to this, in m³/s, counts as none."""


def working(solved: Solved, *types: str) -> Iterator[tuple[int, Link]]:
    """The links of these types that are switched on and have water at their inlet, as controls have left them."""
    instant, state, start = solved.network.instant, solved.state, solved.network.graph.start
    stopped, indices = (
        set(solved.situation.out_of_service),
        [k for kind in types for k in instant.links_by_type.get(kind, ())],
    )
    for index in compress(indices, state.supplied[start[indices]].tolist()):
        link = state.commanded.get(index) or instant.links[index]
        if link.is_on and index not in stopped:
            yield index, link
