"""Lane 0 of the kernels' working memory, read back into the network's own numbering."""

import numpy as np

from fluidgraph_core import Situation, State
from fluidgraph_core.arrays import Codes, Flags, Floats
from fluidgraph_core.model import groups, neighbours_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.running import ACTIVE, CLOSED, OPEN, modes_in

_ROUNDING_FLOW = 1e-13
_REMNANT = 1e-3
"""Of the least pass mark."""


def state_in(model: Model, situation: Situation, work: Work, hours: Floats, inputs: r.Inputs) -> State:
    """`situation` is that of the `inputs`, which over time is not the model's own."""
    instant, graph, equipment = situation.network.instant, situation.network.graph, model.scope.equipment
    number, outlets = model.topology.number[: len(instant.demand)], model.plan.outlets
    share = work.share[:, 0][number]
    supplied = share > 0
    pressure = (work.field[:, 0][number] - instant.elevation) * instant.weight
    # Going through heads must not blur a source's stated pressure.
    sources = instant.sources
    stated = sources[np.abs(pressure[sources] - instant.source_pressure[sources]) < r.HEAD_SLACK * instant.weight]
    pressure[stated] = instant.source_pressure[stated]

    delivered, leakage = np.minimum(instant.demand, instant.demand * share), None
    if model.driven:
        loads = model.scope.loads[: model.driven]
        delivered[loads] = np.minimum(instant.demand[loads], work.outflow[: model.driven, 0])
    delivered[~supplied] = np.nan
    if len(outlets) > model.driven:
        by_node = np.bincount(outlets["node"][model.driven :], work.outflow[model.driven :, 0], len(work.share))
        leakage = by_node[number].astype(float)

    segment, running = model.topology.segment_of[: len(graph.end)], situation.running.copy()
    for source in equipment.switched:
        if source >= len(segment) and source not in situation.out_of_service:
            running[source - len(segment)] = not work.off[equipment.actuator[source]] & 1
    circling = _circling(model, work).take(segment)
    wet_start, wet_end = supplied.take(graph.start) | circling, supplied.take(graph.end) | circling
    link_state = _link_states(model, situation, work, wet_start, wet_end, instant.blocking & ~running)
    flow = work.carried[:, 0][segment] * model.plan.topology.signs
    stranded = work.stranded & 1 > 0
    # In a loop that nothing drives, the iteration leaves a remnant of flow.
    remnant = _REMNANT * instant.min_flow[instant.is_exchanger].min() if stranded.any() else _ROUNDING_FLOW
    tiny = (np.abs(flow) < remnant).nonzero()[0]
    flow[tiny[np.abs(work.drop[segment[tiny], 0]) < r.EXACT]] = 0.0
    flow[(link_state == CLOSED) | ~(wet_start | wet_end)] = np.nan
    variants = work.variant[:, 0]
    changed = variants[(variants != inputs.variant) | (variants >= model.plan.plant.first_cover)].tolist()
    as_left = {equipment.element_of(link): (v, link) for v in changed if (link := equipment.variant_links[v])}
    return State(
        supplied=supplied,
        pressure=pressure,
        delivered=delivered,
        flow=flow,
        link_state=link_state,
        leakage=leakage,
        storage_hours=hours.take(number),
        limited_by=_limiters(model, supplied & ((share < 1) | np.isnan(pressure)), link_state),
        commanded={element: link for element, (_variant, link) in as_left.items() if element < len(segment)},
        running=running,
        stranded=tuple(graph.exchangers[stranded].tolist()),
        standbys={element: equipment.covers[v] for element, (v, _link) in as_left.items() if v in equipment.covers},
    )


def _circling(model: Model, work: Work) -> Flags:
    """By segment: whether it is part of a circuit that can run, supplied or not."""
    circling, edge_of = np.zeros(len(model.plan.segments), bool), model.plan.topology.edge_of
    if len(model.plan.plant.exchangers):
        circling[: len(edge_of)] = work.blocked[edge_of] & 1 == 0
    return circling


def _link_states(
    model: Model, situation: Situation, work: Work, wet_start: Flags, wet_end: Flags, stopped: Flags
) -> Codes:
    graph, links = situation.network.graph, np.array(model.scope.equipment.links, np.int64)
    count, off = len(links), work.off & 1
    shut = np.concatenate([model.plan.segments["closed"], np.zeros(len(work.share), bool)])
    shut[model.plan.topology.switched] = off[len(model.plan.devices) :]
    states = shut.view(np.uint8).take(model.topology.segment_of[: len(graph.end)])
    # A blocked device decided nothing. Blocked with water on one side alone, it is a one-way link that is shut.
    fed, feeds, blocked = wet_start[links], wet_end[links], work.blocked[model.topology.device_edges[:count]] & 1 > 0
    modes = np.where(blocked | ~(fed | feeds), OPEN, modes_in(work)[:count])
    in_service = ~(stopped[graph.start[links]] | stopped[graph.end[links]])
    modes[((fed != feeds) | (fed & blocked)) & in_service] = CLOSED
    states[links] = np.where(off[:count], CLOSED, modes)
    states[[element for element in situation.out_of_service if element < len(states)]] = CLOSED
    return states


def _limiters(model: Model, starved: Flags, link_state: Codes) -> dict[int, tuple[int, ...]]:
    """For each node that is rationed or has no pressure, the valves, pumps and sources that feed its zone."""
    limiters: dict[int, tuple[int, ...]] = {}
    if not starved.any():
        return limiters
    network, equipment = model.network, model.scope.equipment
    graph, devices = network.graph, zip(equipment.links, model.plan.devices["kind"].tolist(), strict=False)
    state_of = link_state.item
    feeders = {
        link
        for link, kind in devices
        if (state_of(link) == ACTIVE and kind != r.PRV)
        or (kind == r.POWER_PUMP and state_of(link) == OPEN and not starved[graph.start[link]])
    }

    limited = [node for node in equipment.limited if network.nodes[node].supply_limit]

    within = starved.take(graph.start) & starved.take(graph.end) & (link_state != CLOSED)
    within[list(feeders)] = False
    nodes, place = starved.nonzero()[0].tolist(), starved.cumsum() - 1
    ends = zip(place[graph.start[within]].tolist(), place[graph.end[within]].tolist(), strict=True)
    feeding = [(link, graph.start.item(link), graph.end.item(link)) for link in sorted(feeders)]
    for group in groups(neighbours_of(len(nodes), ends), range(len(nodes))):
        zone = dict.fromkeys(nodes[k] for k in group)
        into = (k for k, start, end in feeding if end in zone or (end in equipment.tanks and start in zone))
        limiters |= dict.fromkeys(zone, (*into, *(len(link_state) + n for n in limited if n in zone)))
    return limiters
