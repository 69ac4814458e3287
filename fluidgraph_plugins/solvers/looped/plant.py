"""The kernels' tables of exchangers, vessels, standbys and pumps that hold a pressure."""

import numpy as np

from fluidgraph_core import Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.model import needs_treatment
from fluidgraph_core.results import least_flow
from fluidgraph_plugins.solvers.looped.equipment import Equipment
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.topology import Topology


def plant_of(network: Network, equipment: Equipment, topology: Topology, drawing: Ints, inflows: Ints) -> r.Plant:
    """Water may leave at the nodes `drawing`, and enter at the `inflows`. Both are kept if there is any plant."""
    feeders = dict(zip(equipment.limited, topology.device_edges[len(equipment.links) :].tolist(), strict=True))
    vessels = {node: edge for node, edge in feeders.items() if network.nodes[node].type == "expansion_vessel"}
    entries, exits = np.zeros((2, topology.reduction.kept), r.MASK)
    fixed = {int(topology.source_at[k]): k for k in range(topology.tables.free, len(entries))}
    if equipment.has_plant:
        entries[topology.number[inflows]] = exits[topology.number[drawing]] = r.ALL
        for node, k in fixed.items():
            # A `pump` source is a place to deliver to only as the return header of exchangers.
            takes_water = network.nodes[node].type != "pump" or len(network.graph.exchangers) > 0
            entries[k], exits[k] = r.ALL * (node not in vessels), r.ALL * (takes_water and node not in vessels)

    standbys, links, roles = equipment.standbys, len(network.links), []
    for element in standbys.elements:
        out_index, two_way = topology.tables.targets[element], False
        if element < links:
            inlet, outlet = topology.number[list(network.graph.ends[element])]
            two_way = not equipment.devices["one_way"][equipment.actuator[element]]
        else:
            inlet, outlet = -1, fixed[element - links]
            out_index = topology.edges["first"][vessels[element - links]] if element - links in vessels else out_index
        flags = (element in standbys.duties, element in standbys.spares, two_way, element in standbys.stopped)
        roles.append(
            (equipment.actuator[element], out_index, inlet, outlet, equipment.closed_variant.get(element, -1), *flags)
        )
    place = {element: k for k, element in enumerate(standbys.elements)}
    kinds = equipment.devices["kind"]
    units, unit_bounds = _units(network, topology)
    return r.Plant(
        exchangers=_exchangers(network, topology),
        design_flow=float(network.instant.required_flow[network.instant.is_exchanger].sum()) or 1e-3,
        vessels=np.array(list(vessels.values()), np.int64),
        entries=entries,
        exits=exits,
        roles=np.array(roles, r.ROLE),
        pairs=np.array([(place[spare], place[duty]) for spare, duty in standbys.pairs], r.STANDBY_PAIR),
        follows=equipment.follows,
        first_cover=len(equipment.variants) - len(equipment.covers),
        switches_sources=any(element >= links for element in equipment.switched),
        pumps=np.flatnonzero((kinds >= r.POWER_PUMP) & (kinds <= r.CURVE_PUMP)),
        regulators=np.array([equipment.actuator[valve] for valve in network.graph.stuck_open.values()], np.int64),
        holds=_holds(network, equipment, topology),
        units=units,
        unit_bounds=unit_bounds,
    )


def sensors_of(network: Network, equipment: Equipment) -> Ints:
    """The nodes whose pressures pumps hold."""
    names = (name for hold in equipment.holds for name in (hold.node, hold.against) if name)
    return np.array([network.graph.node_index[name] for name in names], np.int64)


def _holds(network: Network, equipment: Equipment, topology: Topology) -> r.Records:
    instant, index, rows = network.instant, network.graph.node_index, []
    for h, hold in enumerate(equipment.holds):
        pumps, node = equipment.devices[equipment.devices["hold"] == h], index[hold.node]
        head, against = instant.elevation[node] + hold.pressure / instant.weight, -1
        if hold.against:
            head, against = head - instant.elevation[index[hold.against]], topology.number[index[hold.against]]
        speeds = pumps["min_speed"].min(), pumps["max_speed"].max()
        rows.append((head, *speeds, pumps["shut_off"].max(), topology.number[node], against))
    return np.array(rows, r.HOLD)


def _units(network: Network, topology: Topology) -> tuple[r.Records, Ints]:
    """`Plant.units` and their bounds. One in a dead end carries nothing, and is left out."""
    graph, instant, tables = network.graph, network.instant, topology.tables
    if not len(graph.plant_units):
        return np.zeros(0, r.UNIT), np.zeros(0, np.int64)
    treated = needs_treatment(network, instant.loads)[instant.is_exchanger]
    numbers = dict.fromkeys(graph.plant_units.tolist(), -1)
    numbers |= {link: x for x, link in enumerate(graph.exchangers.tolist()) if treated[x]}
    rows = []
    for link in sorted(numbers, key=topology.segment_of.item):
        if (s := topology.segment_of[link]) < len(tables.edge_of):
            arc = 2 * tables.edge_of[s] + (tables.signs[link] < 0)
            rows.append((instant.links[link].required_flow, arc, numbers[link]))
    units = np.array(rows, r.UNIT)
    return units, np.searchsorted(units["arc"] >> 1, np.arange(len(topology.edges) + 1))


def _exchangers(network: Network, topology: Topology) -> r.Records:
    instant, links, tables = network.instant, network.graph.exchangers, topology.tables
    table = np.zeros(len(links), r.EXCHANGER)
    if not len(links):
        return table
    table["segment"], table["sign"] = topology.segment_of[links], tables.signs[links]
    table["resistance"] = [(instant.links[link].resistance or 0.0) / instant.weight for link in links.tolist()]
    table["least_flow"] = least_flow(instant.min_flow[instant.is_exchanger], 0.0)
    table["arc"], chained = -1, table["segment"] < len(tables.edge_of)
    edges, against = tables.edge_of[table["segment"][chained]], table["sign"][chained] < 0
    ends = topology.edges["start"][edges], topology.edges["end"][edges]
    table["arc"][chained] = 2 * edges + against
    table["before"][chained], table["after"][chained] = np.where(against, ends[::-1], ends)
    return table
