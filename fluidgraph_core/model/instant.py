"""A network at its instant, as columns. A column is indexed by node, by link or by load."""

import math
from collections import defaultdict
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Flags, Floats, Ints, floats
from fluidgraph_core.model import timeline
from fluidgraph_core.model.elements import ONE_WAY_TYPES, SOURCE_TYPES, Link, Node
from fluidgraph_core.model.parts import NetworkParts
from fluidgraph_core.units import GRAVITY

LEVEL_TOLERANCE = 0.0005 * 0.3048
"""A tank this near to a limit is at it, as in EPANET."""
_KV, _CV = 1e5 * 3600**2, 6894.757293168361 / (3.785411784e-3 / 60) ** 2
"""The resistance to water at a Kv, and a Cv, of 1: a bar at 1 m³/h, and a psi at 1 gpm."""
_BY_NODE = ["elevation", "demand", "node_min_flow", "node_min_pressure", "node_max_pressure"]


class Instant:
    def __init__(self, network: NetworkParts) -> None:
        links, nodes = len(network.links), len(network.nodes)
        self.weight: float = GRAVITY * (network.fluid.density or 1000.0)
        """Pascals per metre of head. Without a density it is a mere scale that cancels out of every result."""
        self.links: list[Link] = list(network.links)
        """As controls leave them, and with any loss from a data sheet as a `resistance`."""
        self.link_open: Flags = np.zeros(links, bool)
        self.elevation, self.demand = np.zeros(nodes), np.zeros(nodes)
        self.sources: Ints = np.array([k for k, n in enumerate(network.nodes) if n.type in SOURCE_TYPES], np.int64)
        self.source_pressure: Floats = np.full(nodes, np.nan)
        self.running: Flags = np.zeros(nodes, bool)
        self.blocking: Flags = np.zeros(nodes, bool)
        """The sources that let no water by unless they run: all but vessels."""
        self._stands_by = np.zeros(links + nodes, bool)
        self._one_way, self._empty, self._full = np.zeros(links, bool), np.zeros(nodes, bool), np.zeros(nodes, bool)
        self.node_min_flow, self.node_min_pressure, self.node_max_pressure = np.zeros((3, nodes))
        self._factor = timeline.factors(network)
        self._read(network, timeline.links_in_effect(network, range(links), self._factor), list(range(nodes)), True)

    def patched(self, network: NetworkParts, elements: list[int]) -> "Instant":
        """The instant of a network that differs in some elements alone. It shares the columns that those leave."""
        instant, count = Instant.__new__(Instant), len(self.links)
        factor = self._factor if len(self._factor) > len(network.patterns) else timeline.factors(network)
        links = timeline.links_in_effect(network, [k for k in elements if k < count], factor)
        nodes = [k - count for k in elements if k >= count]
        switches = any(_switching(link) != _switching(self.links[k]) for k, link in links.items())
        switches |= any(network.nodes[k].type in SOURCE_TYPES for k in nodes)
        written = vars(self) if switches else ["links"] * bool(links) + _BY_NODE * bool(nodes)
        own = {name: value.copy() for name in written if isinstance(value := vars(self)[name], (np.ndarray, list))}
        vars(instant).update(vars(self), **own, _factor=factor)
        instant._read(network, links, nodes, switches)
        return instant

    def _read(self, network: NetworkParts, links: dict[int, Link], nodes: list[int], switches: bool) -> None:
        for number, link in links.items():
            self.links[number] = _from_data_sheet(link, self.weight) if link.kv or link.cv or link.design_drop else link
        if nodes:
            self._read_nodes(network, nodes)
        if switches:
            self._read_ways(network, links, nodes)
        if not nodes and not len(network.graph.exchangers):
            return
        self.loads: Ints = (self.demand > 0).nonzero()[0]
        """The nodes that draw water, then the inlet of each exchanger."""
        self.is_exchanger: Flags = np.zeros(len(self.loads), bool)
        self.required_flow, self.min_flow = self.demand.take(self.loads), self.node_min_flow.take(self.loads)
        self.min_pressure: Floats = self.node_min_pressure.take(self.loads)
        self.max_pressure: Floats = self.node_max_pressure.take(self.loads)
        if exchangers := [self.links[k] for k in network.graph.exchangers.tolist()]:
            self.loads = np.append(self.loads, network.graph.start[network.graph.exchangers])
            self.is_exchanger = np.append(self.is_exchanger, [True] * len(exchangers))
            self.required_flow = np.append(self.required_flow, floats([k.required_flow for k in exchangers]))
            self.min_flow = np.append(self.min_flow, floats([k.min_flow for k in exchangers]))
            self.min_pressure = np.append(self.min_pressure, [np.nan] * len(exchangers))
            self.max_pressure = np.append(self.max_pressure, [np.nan] * len(exchangers))

    def _read_nodes(self, network: NetworkParts, nodes: list[int]) -> None:
        rows, numbers = [network.nodes[k] for k in nodes], np.fromiter(nodes, np.int64, len(nodes))
        # A reservoir stands at its own surface. A network that states no elevation at all is level.
        self.elevation[numbers] = floats([(n.head or 0.0) if n.elevation is None else n.elevation for n in rows])
        self.demand[numbers] = floats(list(timeline.demands(rows, self._factor, network.options.demand_multiplier)))
        self.node_min_flow[numbers] = floats([node.min_flow for node in rows])
        self.node_min_pressure[numbers] = floats([node.min_pressure for node in rows])
        self.node_max_pressure[numbers] = floats([node.max_pressure for node in rows])

    def _read_ways(self, network: NetworkParts, links: dict[int, Link], nodes: list[int]) -> None:
        numbers, states = np.fromiter(links, np.int64, len(links)), timeline.sources_in_effect(network)
        self.link_open[numbers], self._one_way[numbers], self._stands_by[numbers] = True, False, False
        for k, link in links.items():
            if link.type != "pipe" or link.state != "open" or link.check_valve:
                self.link_open[k], self._one_way[k], self._stands_by[k] = _switching(link)
        for number in set(self.sources.tolist()).intersection(nodes):
            self._read_source(number, network.nodes[number], states.get(number, network.nodes[number].state))
        self.standbys: list[int] = self._stands_by.nonzero()[0].tolist()
        start, end = network.graph.start, network.graph.end
        self.forward: Flags = ~(self._empty.take(start) | self._full.take(end))
        self.backward: Flags = ~(self._one_way | self._empty.take(end) | self._full.take(start))
        """Whether check valves, pumps and tanks at their limits let water take each link that way."""

    def _read_source(self, number: int, node: Node, state: str | None) -> None:
        self.running[number], self.blocking[number] = state == "open", node.type != "expansion_vessel"
        self._stands_by[len(self.links) + number] = bool(node.standby_for)
        height = node.level if node.head is None else node.head * self._factor[node.pattern] - self.elevation[number]
        self.source_pressure[number] = node.pressure if height is None else height * self.weight
        level, lowest, highest = node.level or 0.0, node.min_level or 0.0, node.max_level or 0.0
        self._empty[number] = node.stores and level <= lowest + LEVEL_TOLERANCE
        self._full[number] = node.stores and level >= highest - LEVEL_TOLERANCE and not node.overflow

    @property
    def bore_area(self) -> Floats:
        return math.pi / 4 * floats([link.diameter for link in self.links]) ** 2

    @cached_property
    def links_by_type(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, link in enumerate(self.links):
            numbers[link.type].append(number)
        return dict(numbers)


def _switching(link: Link) -> tuple[bool, bool, bool]:
    return link.is_on, link.check_valve or link.type in ONE_WAY_TYPES, bool(link.standby_for)


def _from_data_sheet(link: Link, weight: float) -> Link:
    if link.design_drop and link.required_flow:
        return evolve(link, resistance=link.design_drop / link.required_flow**2)
    of_water = _KV / link.kv**2 if link.kv else _CV / (link.cv or 0.0) ** 2
    return evolve(link, resistance=of_water * weight / (1000 * GRAVITY))
