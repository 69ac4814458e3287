"""A network at its instant, as columns. A column is indexed by node, by link or by load."""

import math
from copy import copy
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import timeline
from fluidgraph_core.model.elements import ONE_WAY_TYPES, SOURCE_TYPES, Link, Node
from fluidgraph_core.model.parts import Parts
from fluidgraph_core.units import GRAVITY

LEVEL_TOLERANCE = 0.0005 * 0.3048
"""A tank this near to a limit is at it, as in EPANET."""
_KV, _CV = 1e5 * 3600**2, 6894.757293168361 / (3.785411784e-3 / 60) ** 2
"""The resistance to water at a Kv, and a Cv, of 1: a bar at 1 m³/h, and a psi at 1 gpm."""


class Instant:
    def __init__(self, network: Parts) -> None:
        links, nodes = len(network.links), len(network.nodes)
        self.weight: float = GRAVITY * (network.fluid.density or 1000.0)
        """Pascals per metre of head. Without a density it is a mere scale that cancels out of every result."""
        self.links: list[Link] = list(network.links)
        """As controls leave them, and with any loss from a data sheet as a `resistance`."""
        self.link_open: Flags = np.zeros(links, bool)
        self.bore_area: Floats = np.zeros(links)
        self.elevation: Floats = np.zeros(nodes)
        self.demand: Floats = np.zeros(nodes)
        self.sources: Ints = np.flatnonzero([node.type in SOURCE_TYPES for node in network.nodes])
        self.source_pressure: Floats = np.full(nodes, np.nan)
        self.running: Flags = np.zeros(nodes, bool)
        self.blocking: Flags = np.zeros(nodes, bool)
        """The sources that let no water by unless they run: all but vessels."""
        self._stands_by = np.zeros(links + nodes, bool)
        self._one_way, self._empty, self._full = np.zeros(links, bool), np.zeros(nodes, bool), np.zeros(nodes, bool)
        self._min_flow, self._min_pressure = np.zeros(nodes), np.zeros(nodes)
        self._factor = timeline.factors(network)
        self._read(network, list(range(links)), list(range(nodes)))

    def patched(self, network: Parts, elements: list[int]) -> "Instant":
        """The instant of a network that differs from this one's in some elements alone."""
        instant, count = copy(self), len(self.links)
        vars(instant).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, np.ndarray | list)})
        instant._read(network, [k for k in elements if k < count], [k - count for k in elements if k >= count])
        return instant

    def _read(self, network: Parts, links: list[int], nodes: list[int]) -> None:
        now = list(timeline.links_in_effect(network, [network.links[k] for k in links], self._factor))
        for number, link in zip(links, now, strict=True):
            self.links[number] = _from_data_sheet(link, self.weight) if link.kv or link.cv or link.design_drop else link
        self.link_open[links] = [link.is_on for link in now]
        self.bore_area[links] = math.pi / 4 * np.array([link.diameter for link in now], float) ** 2
        self._one_way[links] = [link.check_valve or link.type in ONE_WAY_TYPES for link in now]
        self._stands_by[links] = [bool(link.standby_for) for link in now]
        rows, states = [network.nodes[k] for k in nodes], timeline.sources_in_effect(network)
        self.elevation[nodes] = [_elevation(node) for node in rows]
        self.demand[nodes] = list(timeline.demands(rows, self._factor, network.options.demand_multiplier))
        self._min_flow[nodes] = np.array([node.min_flow for node in rows], float)
        self._min_pressure[nodes] = np.array([node.min_pressure for node in rows], float)
        for number, node in zip(nodes, rows, strict=True):
            if node.type in SOURCE_TYPES:
                self._read_source(number, node, states.get(number, node.state))
                self._stands_by[len(self.links) + number] = bool(node.standby_for)
        self.standbys: list[int] = np.flatnonzero(self._stands_by).tolist()

        start, end = network.graph.start, network.graph.end
        self.forward: Flags = ~(self._empty[start] | self._full[end])
        self.backward: Flags = ~(self._one_way | self._empty[end] | self._full[start])
        """Whether check valves, pumps and tanks at their limits let water take each link that way."""
        drawing, exchangers = np.flatnonzero(self.demand > 0), [self.links[k] for k in network.graph.exchangers]
        self.loads: Ints = np.append(drawing, start[network.graph.exchangers])
        """The nodes that draw water, then the inlet of each exchanger."""
        self.is_exchanger: Flags = np.arange(len(self.loads)) >= len(drawing)
        self.required_flow: Floats = np.append(self.demand[drawing], [k.required_flow or 0.0 for k in exchangers])
        self.min_flow: Floats = np.append(self._min_flow[drawing], [k.min_flow or 0.0 for k in exchangers])
        self.min_pressure: Floats = np.append(self._min_pressure[drawing], [np.nan] * len(exchangers))

    def _read_source(self, number: int, node: Node, state: str | None) -> None:
        self.running[number], self.blocking[number] = state == "open", node.type != "expansion_vessel"
        height = node.level if node.head is None else node.head * self._factor[node.pattern] - self.elevation[number]
        self.source_pressure[number] = node.pressure if height is None else height * self.weight
        level, lowest, highest = node.level or 0.0, node.min_level or 0.0, node.max_level or 0.0
        self._empty[number] = node.stores and level <= lowest + LEVEL_TOLERANCE
        self._full[number] = node.stores and level >= highest - LEVEL_TOLERANCE and not node.overflow

    @cached_property
    def links_by_type(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, link in enumerate(self.links):
            numbers.setdefault(link.type, []).append(number)
        return numbers


def _from_data_sheet(link: Link, weight: float) -> Link:
    if link.design_drop and link.required_flow:
        return evolve(link, resistance=link.design_drop / link.required_flow**2)
    of_water = _KV / link.kv**2 if link.kv else _CV / (link.cv or 0.0) ** 2
    return evolve(link, resistance=of_water * weight / (1000 * GRAVITY))


def _elevation(node: Node) -> float:
    """A reservoir stands at its own surface. A network that states no elevation at all is level."""
    return (node.head or 0.0) if node.elevation is None else node.elevation
