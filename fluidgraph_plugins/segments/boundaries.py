"""The parts of a network that its isolation valves bound."""

from collections.abc import Iterable

from attrs import Factory, frozen

from fluidgraph_core import Network, Situation
from fluidgraph_core.model import SOURCE_TYPES, groups
from fluidgraph_plugins.outages.candidates import candidates_of
from fluidgraph_plugins.segments.valves import Valve, working


@frozen
class Segment:
    """Links and nodes are given by their index."""

    links: list[int] = Factory(list)
    nodes: list[int] = Factory(list)
    valves: list[Valve] = Factory(list)
    """Those to close. One that is shut already, or has the segment on both sides, is not among them."""
    shut_valves: list[Valve] = Factory(list)
    """Those on its boundary whose links are shut throughout."""

    def stopped(self, network: Network) -> list[int]:
        """The numbers of all that stops carrying water: its links and sources, and its valves' links."""
        sources = [len(network.links) + node for node in self.nodes if network.nodes[node].type in SOURCE_TYPES]
        return sorted({*self.links, *(network.graph.link_index[valve.link] for valve in self.valves), *sources})


def segments_of(situation: Situation, valves: Iterable[Valve]) -> list[Segment]:
    """In the order of their first node, then of their first link.

    A link that is a valve belongs to none. Nor does one that is shut throughout, which bounds them, listed or not.
    An idle pump holds no water back, so it is not shut in this sense.
    """
    network = situation.network
    shut = set(range(len(network.links))).difference(candidates_of(situation, situation.in_service).tolist())
    shut.difference_update(network.instant.links_by_type.get("inline_pump", ()))
    graph, ends = network.graph, network.graph.ends
    seats = {
        (graph.link_index[valve.link], None if valve.node is None else graph.node_index[valve.node]): valve
        for valve in working(situation, valves)
    }

    def joined(link: int, node: int) -> bool:
        return (link, node) not in seats and (link, None) not in seats and link not in shut

    def passes(link: int, node: int, other: int) -> bool:
        return joined(link, node) and joined(link, other)

    segments = [Segment(nodes=sorted(group)) for group in groups(graph.neighbours, range(len(network.nodes)), passes)]
    of_node = {node: segment for segment in segments for node in segment.nodes}
    of_link: dict[int, Segment] = {}
    for link, pair in enumerate(ends):
        if (link, None) not in seats and link not in shut:
            attached = [of_node[node] for node in pair if joined(link, node)]
            if not attached:
                segments.append(Segment())
            of_link[link] = (attached or segments)[-1]
            of_link[link].links.append(link)
    for (link, seat), valve in seats.items():
        near = of_node[ends[link][0] if seat is None else seat]
        far = of_node[ends[link][1]] if seat is None else of_link.get(link, near)
        for side in (near, far) if near is not far else ():
            (side.shut_valves if link in shut else side.valves).append(valve)
    return [segment for segment in segments if not any(network.nodes[node].proposed for node in segment.nodes)]
