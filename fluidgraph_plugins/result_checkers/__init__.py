"""Checks on a solved state, one module for each code."""

from collections.abc import Iterable, Iterator

from fluidgraph_core import Link, Solved


def working(solved: Solved, links: Iterable[int]) -> Iterator[tuple[int, Link]]:
    """Those that are switched on and have water at their inlet, as controls have left them."""
    network, state = solved.network, solved.state
    stuck = {network.graph.stuck_open.get(failure) for failure in solved.situation.failed}
    for index in links:
        link = state.commanded.get(index) or network.instant.links[index]
        is_on = link.is_on and index not in solved.situation.out_of_service
        is_on = is_on and index not in stuck
        if is_on and state.supplied.item(network.graph.start.item(index)):
            yield index, link


def of_type(solved: Solved, *types: str) -> list[int]:
    by_type = solved.network.instant.links_by_type
    return [index for kind in types for index in by_type.get(kind, ())]
