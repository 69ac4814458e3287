"""What the kernels have read out of lane 0, made a `State`."""

import numpy as np
from attrs import evolve

from fluidgraph_core import Situation, State
from fluidgraph_core.arrays import Codes, Flags
from fluidgraph_core.model import groups, neighbours_of
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reading import Reading
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.steady_model import ACTIVE, CLOSED, OPEN


def state_in(model: Model, situation: Situation, work: Work, reading: Reading, inputs: r.Inputs) -> State:
    """`situation` is that of the `inputs`, which over time is not the model's own."""
    equipment, outlets, links = model.scope.equipment, model.plan.outlets, len(reading.flow)
    leakage, running, as_left = None, situation.running, {}
    if model.driven_loads:
        loads = model.scope.loads[: model.driven_loads]
        drawn = np.minimum(reading.demand[loads], work.outflow[: model.driven_loads, 0])
        reading.delivered[loads] = np.where(reading.supplied[loads], drawn, np.nan)
    if len(outlets) > model.driven_loads:
        by_node = np.bincount(
            outlets["node"][model.driven_loads :], work.outflow[model.driven_loads :, 0], len(work.share)
        )
        leakage = by_node[model.topology.number[: len(reading.demand)]].astype(float)
    if sources := [k for k in equipment.switched if k >= links and k not in situation.out_of_service]:
        running = running.copy()
        running[[k - links for k in sources]] = work.off[[equipment.actuator[k] for k in sources]] & 1 == 0
    if len(equipment.variants) > len(inputs.variant):
        variants = work.variant[:, 0]
        changed = variants[(variants != inputs.variant) | (variants >= model.plan.plant.first_cover)].tolist()
        as_left = {equipment.element_of(link): (v, link) for v in changed if (link := equipment.variant_links[v])}
    exchangers, pumps = situation.network.graph.exchangers, model.plan.plant.pumps
    commanded = {element: link for element, (_variant, link) in as_left.items() if element < links}
    for d in pumps[model.plan.devices["hold"][pumps] >= 0].tolist() if equipment.holds else ():
        if not work.blocked[model.plan.devices["edge"][d]] & 1:
            pump = equipment.links[d]
            now = commanded.get(pump, situation.network.instant.links[pump])
            commanded[pump] = evolve(now, speed=work.setting.item(d, 0))
    return State(
        supplied=reading.supplied,
        pressure=reading.pressure,
        delivered=reading.delivered,
        flow=reading.flow,
        link_state=reading.link_state,
        leakage=leakage,
        storage_hours=reading.storage_hours,
        limited_by=_limiters(model, reading.starved, reading.link_state),
        commanded=commanded,
        running=running,
        stranded=tuple(exchangers[work.stranded & 1 > 0].tolist()) if len(exchangers) else (),
        standbys={element: equipment.covers[v] for element, (v, _link) in as_left.items() if v in equipment.covers},
        overlifting=tuple(equipment.links[d] for d in pumps.tolist() if work.overlifting.item(d) & 1),
        treated=_treated(model, work),
    )


def _treated(model: Model, work: Work) -> dict[int, float]:
    graph, units = model.network.graph, model.plan.plant.units["exchanger"]
    if not len(units):
        return {}
    nodes, exchangers = graph.drawing(model.scope.loads), units[units >= 0]
    elements = np.append(nodes + len(graph.link_ids), graph.exchangers[exchangers])
    shares = np.append(work.treated_share[model.topology.number[nodes], 0], work.inlet_share[exchangers, 0])
    return dict(zip(elements.tolist(), shares.tolist(), strict=True))


def _limiters(model: Model, starved: Flags, link_state: Codes) -> dict[int, tuple[int, ...]]:
    """For each node that is rationed or has no pressure, the valves, pumps and sources that feed its zone."""
    limiters: dict[int, tuple[int, ...]] = {}
    if not np.count_nonzero(starved):
        return limiters
    network, equipment = model.network, model.scope.equipment
    graph, devices = network.graph, zip(equipment.links, model.plan.devices["kind"].tolist(), strict=False)
    state_of = link_state.item
    feeders = {
        link
        for link, kind in devices
        if (state_of(link) == ACTIVE and kind != r.PRV)
        or (kind == r.POWER_PUMP and state_of(link) == OPEN and not starved.item(graph.start.item(link)))
    }

    limited = [node for node in equipment.limited if network.nodes[node].supply_limit]

    nodes = starved.nonzero()[0].tolist()
    place, within = {node: k for k, node in enumerate(nodes)}, starved.take(graph.start) & starved.take(graph.end)
    joining = [k for k in within.nonzero()[0].tolist() if state_of(k) != CLOSED and k not in feeders]
    ends = [(place[graph.start.item(k)], place[graph.end.item(k)]) for k in joining]
    feeding = [(link, graph.start.item(link), graph.end.item(link)) for link in sorted(feeders)]
    for group in groups(neighbours_of(len(nodes), ends), range(len(nodes))):
        zone = dict.fromkeys(nodes[k] for k in group)
        into = (k for k, start, end in feeding if end in zone or (end in equipment.tanks and start in zone))
        limiters |= dict.fromkeys(zone, (*into, *(len(link_state) + n for n in limited if n in zone)))
    return limiters
