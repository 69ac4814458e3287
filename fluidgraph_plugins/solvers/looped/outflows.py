"""`OUTLET` records, with the network's own node numbers."""

import math

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Floats, Ints, floats
from fluidgraph_plugins.outages import LEAST_MARK
from fluidgraph_plugins.solvers.looped.friction import GRAVITY
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.tables import joined

_ORIFICE = 0.6 * math.sqrt(2 * GRAVITY)
_USUAL_LEAK = 0.01
"""m³/s. It sets only the scale of what counts as no flow."""


def demand_outlets(network: Network, loads: Ints, pass_marks: Floats) -> r.Records:
    """By a pressure-driven file's own limits, or else as a fixed demand shrinks in an outage."""
    options, weight = network.options, network.instant.weight
    if options.demand_model == "pressure":
        table = _table(network, loads, 0.0, options.demand_exponent)
        full = pass_marks if options.full_flow_pressure is None else options.full_flow_pressure
        table["base"] += options.zero_flow_pressure / weight
        table["span"] = (full - options.zero_flow_pressure) / weight
    else:
        table = _table(network, loads, 0.0, 0.5)
        table["span"] = np.nan_to_num(pass_marks / weight, nan=LEAST_MARK)
    table["is_load"] = True
    return table


def openings_of(network: Network) -> r.Records:
    """Emitters and leaks."""
    options, tables = network.options, [np.zeros(0, r.OUTLET)]
    emitters = floats([node.emitter or 0.0 for node in network.nodes])
    emitters *= network.instant.weight**options.emitter_exponent
    area, expansion = _leaks(network)
    for at_one_metre, exponent in ((emitters, options.emitter_exponent), (area, 0.5), (expansion, 1.5)):
        if len(nodes := at_one_metre.nonzero()[0]):
            tables.append(_table(network, nodes, at_one_metre[nodes], exponent))
    return joined(*tables)


def shut_leaks(network: Network, nodes: Ints) -> r.Records:
    """A case opens one by giving it a span."""
    table = _table(network, nodes, _USUAL_LEAK, 0.5)
    table["span"] = math.inf
    return table


def _table(network: Network, nodes: Ints, full_flow: Floats | float, exponent: float) -> r.Records:
    table = np.zeros(len(nodes), r.OUTLET)
    table["node"], table["base"], table["full_flow"] = nodes, network.instant.elevation[nodes], full_flow
    table["span"], table["exponent"] = 1.0, exponent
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
