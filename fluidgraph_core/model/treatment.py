"""Which loads live on what a chiller or a boiler has treated."""

import numpy as np

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.model.elements import ONE_WAY_TYPES
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.traversal import walk


def needs_treatment(network: Network, loads: Ints) -> Flags:
    """For a whole list of loads: whether each is in a circuit with a plant unit, whatever is open or running."""
    if not len(network.graph.plant_units):
        return np.zeros(len(loads), bool)
    joined, downstream = network.derived(_circuits)
    drawing = network.graph.drawing(loads)
    return np.append(downstream[drawing], joined[loads[len(drawing) :]])


def _circuits(network: Network) -> tuple[Flags, Flags]:
    """By node: joined to a plant unit, and downstream of one. The main that makes a circuit up is only joined."""
    graph = network.graph
    one_way = [link.check_valve or link.type in (*ONE_WAY_TYPES, "prv", "psv") for link in network.links]

    def passes(link: int, node: int, _other: int) -> bool:
        return not one_way[link] or graph.ends[link][0] == node

    outlets, flags = graph.end[graph.plant_units].tolist(), np.zeros((2, len(network.nodes)), bool)
    flags[0, list(walk(graph.neighbours, outlets))] = flags[1, list(walk(graph.neighbours, outlets, passes))] = True
    return flags[0], flags[1]
