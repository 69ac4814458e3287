"""The table of outlets: pressure-driven demands first, then emitters and leaks."""

import math

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_plugins.solvers.looped.friction import GRAVITY
from fluidgraph_plugins.solvers.looped.kernels import records as r

_ORIFICE = 0.6 * math.sqrt(2 * GRAVITY)


def outlets_of(network: Network) -> r.Table:
    """`OUTLET` records, with the network's own node numbers."""
    instant, options = network.instant, network.options
    tables = []
    if options.demand_model == "pressure":
        full = instant.min_pressure if options.full_flow_pressure is None else options.full_flow_pressure
        demands = _table(network, instant.loads, instant.required_flow, options.demand_exponent)
        demands["base"] += options.zero_flow_pressure / instant.weight
        demands["span"], demands["most"] = (full - options.zero_flow_pressure) / instant.weight, instant.required_flow
        tables.append(demands)
    emitters = np.array([node.emitter or 0.0 for node in network.nodes]) * instant.weight**options.emitter_exponent
    area, expansion = _leaks(network)
    for at_one_metre, exponent in ((emitters, options.emitter_exponent), (area, 0.5), (expansion, 1.5)):
        nodes = np.flatnonzero(at_one_metre)
        tables.append(_table(network, nodes, at_one_metre[nodes], exponent))
    outlets = np.zeros(sum(map(len, tables)), r.OUTLET)
    return np.concatenate(tables, out=outlets)


def _table(network: Network, nodes: Ints, full_flow: Floats, exponent: float) -> r.Table:
    table = np.zeros(len(nodes), r.OUTLET)
    table["node"], table["base"], table["full_flow"] = nodes, network.instant.elevation[nodes], full_flow
    table["span"], table["most"], table["exponent"] = 1.0, math.inf, exponent
    return table


def _leaks(network: Network) -> Floats:
    """By node, what fixed and expanding leak areas let out at one metre. A pipe's junction ends share its leaks."""
    leaks, graph = np.zeros((2, len(network.nodes))), network.graph
    for number, link in enumerate(network.links):
        if link.leak_area or link.leak_expansion:
            ends = (graph.start[number], graph.end[number])
            junctions = [node for node in ends if math.isnan(network.instant.source_pressure[node])]
            for node in junctions:
                leaks[:, node] += np.array([link.leak_area or 0.0, link.leak_expansion or 0.0]) / len(junctions)
    return leaks * _ORIFICE
