"""A situation with its solver's answer, as columns and as rows of nodes and links."""

from functools import cached_property
from itertools import starmap
from operator import attrgetter
from typing import Self

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core.arrays import Codes, Flags, Floats, nullable
from fluidgraph_core.diagnostics import Diagnostic
from fluidgraph_core.engine_interface import EngineInterface
from fluidgraph_core.model.elements import MIN_SPEED
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.results import verdicts
from fluidgraph_core.results.analysis import LinkResult, NodeResult
from fluidgraph_core.results.doubts import Doubted, doubted_in
from fluidgraph_core.results.state import LinkState, Obstacle, State
from fluidgraph_core.results.verdicts import Status


@frozen(slots=False, eq=False)
class Solution:
    situation: Situation
    state: State
    solver: str | None
    obstacle: Obstacle | None = None
    """Set when nothing was solved; the state is then null throughout."""
    engine: EngineInterface | None = None
    warnings: tuple[Diagnostic, ...] = ()
    """Those on the scenario, and those of the topology checkers."""

    @classmethod
    def blocked(cls, situation: Situation, obstacle: Obstacle, solver: str | None) -> Self:
        nodes, links = len(situation.network.nodes), len(situation.network.links)
        state = State(
            supplied=np.zeros(nodes, bool),
            pressure=np.full(nodes, np.nan),
            delivered=np.full(nodes, np.nan),
            flow=np.full(links, np.nan),
            link_state=np.where(situation.in_service[:links], LinkState.OPEN, LinkState.CLOSED).astype(np.uint8),
        )
        return cls(situation, state, solver, obstacle)

    @property
    def network(self) -> Network:
        return self.situation.network

    @cached_property
    def undecided(self) -> bool:
        """Whether the loads' fate is unknown. With no source running it is known without a solver."""
        return self.obstacle is not None and not self.situation.is_dry

    @property
    def running(self) -> Flags:
        """By node: the sources that run in the end."""
        return self.situation.running if self.state.running is None else self.state.running

    @cached_property
    def stopped(self) -> Flags:
        return self.network.instant.blocking & ~self.running

    @cached_property
    def statuses(self) -> Codes:
        if self.undecided:
            return np.full(len(self.network.instant.loads), Status.UNSUPPORTED, np.uint8)
        return verdicts.statuses_of(self.network, self.state)

    @cached_property
    def doubted(self) -> Doubted:
        return doubted_in(self.network, self.state)

    @cached_property
    def storage_hours(self) -> Floats:
        """By load; NaN unless tanks alone supply it."""
        loads, hours = self.network.instant.loads, self.state.storage_hours
        return np.full(len(loads), np.nan) if hours is None else hours[loads]

    @cached_property
    def outflow(self) -> Floats:
        """By node: what leaves the network there; negative where a source delivers."""
        state, graph, sources = self.state, self.network.graph, self.network.instant.sources
        outflow = state.delivered + (0.0 if state.leakage is None else state.leakage)
        flow = np.where(np.isnan(state.flow), 0.0, state.flow)
        arriving = np.bincount(graph.end, flow, len(outflow)) - np.bincount(graph.start, flow, len(outflow))
        outflow[sources] = arriving[sources]
        return np.where(state.supplied, outflow, np.nan)

    @cached_property
    def velocity(self) -> Floats:
        return np.abs(self.state.flow) / self.network.instant.bore_area

    @cached_property
    def pressure_drop(self) -> Floats:
        graph, pressure = self.network.graph, self.state.pressure
        return np.where(np.isnan(self.state.flow), np.nan, pressure[graph.start] - pressure[graph.end])

    @cached_property
    def loss(self) -> Floats:
        graph, instant = self.network.graph, self.network.instant
        return self.pressure_drop + instant.weight * (instant.elevation[graph.start] - instant.elevation[graph.end])

    @cached_property
    def nodes(self) -> list[NodeResult]:
        network, situation, instant = self.network, self.situation, self.network.instant
        head = instant.elevation + self.state.pressure / (instant.weight if network.fluid.density else np.nan)
        states = {
            node: "open" if running else "failed" if len(network.links) + node in situation.failed else "closed"
            for node, running in zip(instant.sources.tolist(), self.running[instant.sources], strict=True)
        }
        columns = zip(network.nodes, *map(nullable, (self.state.pressure, head, self.outflow)), strict=True)
        particulars = attrgetter("elevation", "x", "y", "attributes")
        return [
            NodeResult(node.id, node.type, pressure, head, outflow, states.get(index), *particulars(node))
            for index, (node, pressure, head, outflow) in enumerate(columns)
        ]

    @cached_property
    def links(self) -> list[LinkResult]:
        states = self.state.link_state.copy()
        states[[element for element in self.situation.failed if element < len(states)]] = LinkState.FAILED
        names = [state.name.lower() for state in LinkState]
        numbers = map(nullable, (self.state.flow, self.velocity, self.pressure_drop, self.loss))
        named = attrgetter("id", "type", "start", "end")
        particulars = attrgetter("length", "diameter", "vertices", "attributes")
        columns = zip(self.network.links, [names[state] for state in states.tolist()], *numbers, strict=True)
        rows = ((*named(link), *figures, *particulars(link)) for link, *figures in columns)
        links = list(starmap(LinkResult, rows))
        for unit in self.network.graph.plant_units.tolist():
            links[unit] = evolve(links[unit], role="plant")
        for number, pump in self.state.commanded.items():
            if pump.holds and pump.is_on and links[number].state != "failed":
                at_limit = not max(pump.min_speed, MIN_SPEED) < pump.speed < pump.max_speed
                links[number] = evolve(links[number], speed=pump.speed, at_speed_limit=at_limit)
        return links
