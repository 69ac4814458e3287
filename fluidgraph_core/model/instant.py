"""A network at its instant, as columns. A column is indexed by node, by link or by load."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.model import timeline
from fluidgraph_core.model.elements import ONE_WAY_TYPES, SOURCE_TYPES, Link, Node
from fluidgraph_core.units.quantities import GRAVITY, Dimension, to_si

if TYPE_CHECKING:
    from fluidgraph_core.model.network import Network

LEVEL_TOLERANCE = 0.0005 * 0.3048
"""A tank this near to a limit is at it, as in EPANET."""


class Instant:
    def __init__(self, network: "Network") -> None:
        nodes, factor = network.nodes, timeline.factors(network)
        self.weight: float = GRAVITY * (network.fluid.density or 1000.0)
        """Pascals per metre of head. Without a density it is a mere scale that cancels out of every result."""
        self.links: list[Link] = [
            evolve(link, resistance=_resistance(link, self.weight)) if link.kv or link.cv or link.design_drop else link
            for link in timeline.links_in_effect(network)
        ]
        """As controls leave them, and with any loss from a data sheet as a `resistance`."""
        self.link_open: Flags = np.array([link.is_on for link in self.links], bool)
        self.elevation: Floats = np.array([_elevation(node) for node in nodes])
        self.demand: Floats = timeline.demands(network)

        self.sources: Ints = np.flatnonzero([node.type in SOURCE_TYPES for node in nodes])
        self.source_pressure: Floats = np.full(len(nodes), np.nan)
        self.running: Flags = np.zeros(len(nodes), bool)
        self.stored_volume: Floats = np.full(len(nodes), np.nan)
        """What each tank can still give; NaN for every other node."""
        empty, full = np.zeros((2, len(nodes)), bool)
        for index in self.sources.tolist():
            node = nodes[index]
            self.running[index] = node.state == "open"
            height = node.level if node.head is None else node.head * factor[node.pattern] - self.elevation[index]
            self.source_pressure[index] = node.pressure if height is None else height * self.weight
            if node.level is not None and (node.diameter or node.volume_curve):
                lowest, highest = node.min_level or 0.0, node.max_level or 0.0
                empty[index] = node.level <= lowest + LEVEL_TOLERANCE
                full[index] = node.level >= highest - LEVEL_TOLERANCE and not node.overflow
                self.stored_volume[index] = _volume(node, node.level) - _volume(node, lowest)

        start, end = network.graph.start, network.graph.end
        one_way = np.array([link.check_valve or link.type in ONE_WAY_TYPES for link in self.links], bool)
        self.forward: Flags = ~(empty[start] | full[end])
        self.backward: Flags = ~(one_way | empty[end] | full[start])
        """Whether check valves, pumps and tanks at their limits let water take each link that way."""

        drawing, exchangers = np.flatnonzero(self.demand > 0), [self.links[k] for k in network.graph.exchangers]
        self.loads: Ints = np.append(drawing, start[network.graph.exchangers])
        """The nodes that draw water, then the inlet of each exchanger."""
        self.is_exchanger: Flags = np.arange(len(self.loads)) >= len(drawing)
        loads = [nodes[index] for index in drawing.tolist()]
        self.required_flow: Floats = np.append(self.demand[drawing], [k.required_flow or 0.0 for k in exchangers])
        self.min_flow: Floats = np.array([load.min_flow for load in (*loads, *exchangers)], float)
        self.min_pressure: Floats = np.array([load.min_pressure for load in loads] + [None] * len(exchangers), float)

    @cached_property
    def links_by_type(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, link in enumerate(self.links):
            numbers.setdefault(link.type, []).append(number)
        return numbers

    @cached_property
    def bore_area(self) -> Floats:
        bore: Floats = np.array([link.diameter for link in self.links], float)
        return math.pi / 4 * bore * bore


def _resistance(link: Link, weight: float) -> float:
    if link.design_drop and link.required_flow:
        return link.design_drop / link.required_flow**2
    drop, flow = ("1 bar", "1 m³/h") if link.kv else ("1 psi", "1 gpm")
    of_water = to_si(drop, Dimension.PRESSURE) / (to_si(flow, Dimension.FLOW) * (link.kv or link.cv or 0.0)) ** 2
    return of_water * weight / (1000 * GRAVITY)


def _elevation(node: Node) -> float:
    """A reservoir stands at its own surface. A network that states no elevation at all is level."""
    return (node.head or 0.0) if node.elevation is None else node.elevation


def _volume(tank: Node, level: float) -> float:
    if tank.volume_curve:
        levels, volumes = zip(*tank.volume_curve, strict=True)
        return float(np.interp(level, levels, volumes))
    return math.pi / 4 * (tank.diameter or 0.0) ** 2 * level
