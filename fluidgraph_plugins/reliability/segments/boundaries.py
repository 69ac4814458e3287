"""The parts of a network that its isolation valves bound."""

from collections.abc import Iterable

from attrs import Factory, frozen

from fluidgraph_core import Network
from fluidgraph_core.model import groups
from fluidgraph_plugins.reliability.segments.valves import Valve


@frozen
class Segment:
    """Links and nodes are given by their index."""

    links: list[int] = Factory(list)
    nodes: list[int] = Factory(list)
    valves: list[Valve] = Factory(list)
    """Those on its boundary. One with the segment on both sides need not be closed."""


def segments_of(network: Network, valves: Iterable[Valve]) -> list[Segment]:
    """In the order of their first node, then of their first link. A link that is a valve belongs to none."""
    graph, ends = network.graph, network.graph.ends
    seats = {
        (graph.link_index[valve.link], None if valve.node is None else graph.node_index[valve.node]): valve
        for valve in valves
    }

    def joined(link: int, node: int) -> bool:
        return (link, node) not in seats and (link, None) not in seats

    def passes(link: int, node: int, other: int) -> bool:
        return joined(link, node) and joined(link, other)

    segments = [Segment(nodes=sorted(group)) for group in groups(graph.neighbours, range(len(network.nodes)), passes)]
    of_node = {node: segment for segment in segments for node in segment.nodes}
    of_link: dict[int, Segment] = {}
    for link, pair in enumerate(ends):
        if (link, None) not in seats:
            attached = [of_node[node] for node in pair if joined(link, node)]
            if not attached:
                segments.append(Segment())
            of_link[link] = (attached or segments)[-1]
            of_link[link].links.append(link)
    for (link, seat), valve in seats.items():
        near = of_node[ends[link][0] if seat is None else seat]
        far = of_node[ends[link][1]] if seat is None else of_link.get(link, near)
        if near is not far:
            near.valves.append(valve)
            far.valves.append(valve)
    return segments
