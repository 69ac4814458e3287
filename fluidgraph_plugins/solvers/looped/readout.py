"""Lane 0 of the kernels' working memory, read back into the network's own numbering."""

import numpy as np

from fluidgraph_core import LinkState, Network, Situation, State
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.running import Runner

_ROUNDING_FLOW = 1e-13


class Readout:
    def __init__(self, network: Network) -> None:
        self._model = model = network.derived(Runner).model
        reduction, plan, links = model.reduction, model.plan, len(network.links)
        self._number = reduction.number_of[: len(network.nodes)]
        self._segment: Ints = plan.targets[:links]
        self._sign: Floats = np.where(reduction.reversed[self._segment], -1.0, 1.0)
        self._closed: Flags = plan.segments["closed"][self._segment]
        self._far_end = plan.segments["end"].astype(np.int64)
        self._edge = np.repeat(np.arange(len(plan.edges)), np.diff(reduction.edge_bounds))
        self._chain_start = reduction.edge_bounds[self._edge]
        self._devices = np.array(model.equipment.links, np.int64)
        self._driven = len(network.instant.loads) if network.options.demand_model == "pressure" else 0

    def state(self, situation: Situation, work: r.Work, hours: Floats) -> State:
        instant, graph, number = situation.network.instant, situation.network.graph, self._number
        share = work.share[:, 0][number]
        supplied = share > 0
        pressure = (work.field[:, 0][number] - instant.elevation) * instant.weight
        # Going through heads must not blur a source's stated pressure.
        as_stated = np.abs(pressure - instant.source_pressure) < r.HEAD_SLACK * instant.weight
        np.copyto(pressure, instant.source_pressure, where=as_stated)

        delivered, leakage, outlets = np.minimum(instant.demand, instant.demand * share), None, self._model.plan.outlets
        delivered[instant.loads[: self._driven]] = work.outflow[: self._driven, 0]
        delivered[~supplied] = np.nan
        if len(outlets) > self._driven:
            leakage = np.zeros(len(work.share))
            np.add.at(leakage, outlets["node"][self._driven :], work.outflow[self._driven :, 0])

        wet_start, wet_end = supplied[graph.start], supplied[graph.end]
        link_state, flow = self._link_states(situation, work, wet_start, wet_end), self._link_flows(work)
        flow[(link_state == r.CLOSED) | ~(wet_start | wet_end)] = np.nan
        variants = work.variant[: len(self._devices), 0].tolist() if len(self._model.plan.controls) else []
        as_left = [self._model.equipment.variant_links[v] for device, v in enumerate(variants) if v != device]
        return State(
            supplied=supplied,
            pressure=pressure,
            delivered=delivered,
            flow=flow,
            link_state=link_state,
            leakage=None if leakage is None else leakage[number],
            storage_hours=hours[number],
            limited_by=self._limiters(situation, supplied & (share < 1), link_state),
            commanded={graph.link_index[link.id]: link for link in as_left if link},
        )

    def _link_flows(self, work: r.Work) -> Floats:
        flow: Floats = work.draw[:, 0][self._far_end]  # along a branch, what its far end draws
        chained = flow[: len(self._edge)]
        passed = chained.cumsum() - chained
        chained[:] = work.flow[:, 0][self._edge] - (passed - passed[self._chain_start])
        tiny = np.flatnonzero(np.abs(chained) < _ROUNDING_FLOW)
        chained[tiny[np.abs(work.drop[tiny, 0]) < r.EXACT]] = 0.0
        return flow[self._segment] * self._sign

    def _link_states(self, situation: Situation, work: r.Work, wet_start: Flags, wet_end: Flags) -> Codes:
        plan, devices, graph = self._model.plan, self._devices, situation.network.graph
        variants, states = work.variant[: len(devices), 0], self._closed.astype(np.uint8)
        # A blocked device decided nothing. Blocked with water on one side alone, it is a one-way link that is shut.
        fed, feeds = wet_start[devices], wet_end[devices]
        modes = np.where(
            work.blocked[plan.devices[: len(devices)]] & 1 | ~(fed | feeds), r.OPEN, work.mode[: len(devices), 0]
        )
        at_stopped_source = situation.stopped[graph.start[devices]] | situation.stopped[graph.end[devices]]
        modes[(fed != feeds) & ~at_stopped_source] = r.CLOSED
        modes[fed & ~feeds & (plan.variants["kind"][variants] == r.POWER_PUMP)] = r.OPEN  # it runs, at no flow
        states[devices] = np.where(plan.variants["closed"][variants], r.CLOSED, modes)
        states[[element for element in situation.out_of_service if element < len(states)]] = r.CLOSED
        return states

    def _limiters(self, situation: Situation, rationed: Flags, link_state: Codes) -> dict[int, tuple[int, ...]]:
        """For each rationed node, the valves and sources that feed its zone."""
        limiters: dict[int, tuple[int, ...]] = {}
        graph, limited = situation.network.graph, self._model.equipment.limited
        for first in np.flatnonzero(rationed).tolist():
            if first in limiters:
                continue
            zone, feeding, limiters[first] = [first], set(), ()
            for node in zone:
                if node in limited:
                    feeding.add(len(link_state) + node)
                for link, other in graph.neighbours[node]:
                    if link_state[link] == LinkState.ACTIVE and situation.network.links[link].type != "prv":
                        feeding |= {link} if graph.end[link] == node else set()
                    elif link_state[link] != LinkState.CLOSED and rationed[other] and other not in limiters:
                        limiters[other] = ()
                        zone.append(other)
            limiters |= dict.fromkeys(zone, tuple(sorted(feeding)))
        return limiters
