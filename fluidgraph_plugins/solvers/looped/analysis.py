"""One situation as a batch of one, read back into the network's own numbering."""

import numpy as np

from fluidgraph_core import LinkState, Obstacle, Situation, State
from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.running import Runner

_ROUNDING_FLOW = 1e-13


def analyse(situation: Situation) -> State | Obstacle:
    runner = situation.network.derived(Runner)
    hours = np.empty(len(runner.model.plan.demand))
    with runner.work() as work:
        if runner.solve_one(work, runner.outage(situation), hours):
            return _state(situation, runner.model, work, hours)
        return _obstacle(situation, runner.model, work)


def _state(situation: Situation, model: Model, work: r.Work, hours: Floats) -> State:
    network, plan, equipment = situation.network, model.plan, model.equipment
    instant, layout, links = network.instant, network.layout, len(network.links)
    number = model.reduction.number_of[: len(network.nodes)]
    share = work.share[:, 0][number]
    supplied = share > 0
    pressure = (work.field[:, 0][number] - instant.elevation) * instant.weight
    at_own_pressure = np.abs(pressure - instant.source_pressure) < r.HEAD_SLACK * instant.weight
    pressure[at_own_pressure] = instant.source_pressure[at_own_pressure]

    delivered = np.where(instant.demand > 0, instant.demand * share, instant.demand)
    driven = len(instant.loads) if network.options.demand_model == "pressure" else 0
    delivered[instant.loads[:driven]] = work.outflow[:driven, 0]
    leakage = np.bincount(plan.outlets["node"][driven:], work.outflow[driven:, 0], len(plan.demand))[number]

    flow, devices = _link_flows(model, work)[:links], equipment.links
    variants = plan.variants[work.variant[: len(devices), 0]]
    closed = plan.segments["closed"][plan.targets[:links]]
    closed[devices] = variants["closed"]
    closed[[element for element in situation.out_of_service if element < links]] = True
    wet_start, wet_end = supplied[layout.start], supplied[layout.end]
    link_state = np.where(closed, LinkState.CLOSED, LinkState.OPEN).astype(np.uint8)
    # A device with water on one side alone is shut. A constant-power pump against a dead end runs, at no flow.
    working = ~closed[devices] & (wet_start | wet_end)[devices]
    sealed = (wet_start != wet_end)[devices] & ~(situation.stopped[layout.start] | situation.stopped[layout.end])[
        devices
    ]
    modes = np.where(sealed, r.CLOSED, work.mode[: len(devices), 0])
    modes[work.blocked[plan.devices[: len(devices)]] & 1 & ~sealed == 1] = r.OPEN
    modes[(variants["kind"] == r.POWER_PUMP) & wet_start[devices] & ~wet_end[devices]] = r.OPEN
    link_state[devices] = np.where(working, modes, link_state[devices])
    flow[(link_state == LinkState.CLOSED) | ~(wet_start | wet_end)] = np.nan

    changed = [
        (link, v) for d, (link, v) in enumerate(zip(devices, work.variant[:, 0].tolist(), strict=False)) if v != d
    ]
    return State(
        supplied=supplied,
        pressure=pressure,
        delivered=np.where(supplied, delivered, np.nan),
        flow=flow,
        link_state=link_state,
        leakage=leakage.astype(float),
        storage_hours=hours[number],
        limited_by=_limiters(situation, model, supplied & (share < 1), link_state),
        commanded={link: as_left for link, v in changed if (as_left := equipment.variant_links[v])},
    )


def _link_flows(model: Model, work: r.Work) -> Floats:
    reduction, bounds = model.reduction, model.reduction.edge_bounds
    flow: Floats = work.draw[:, 0][model.plan.segments["end"]]  # along a branch, what its far end draws
    chained = flow[: bounds[-1]]
    passed = np.cumsum(chained) - chained
    edge = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    chained[:] = work.flow[:, 0][edge] - (passed - passed[bounds[edge]])
    chained[(np.abs(chained) < _ROUNDING_FLOW) & (np.abs(work.drop[: bounds[-1], 0]) < r.EXACT)] = 0.0
    by_link = np.empty(len(flow))
    by_link[reduction.link_at] = np.where(reduction.reversed, -flow, flow)
    return by_link


def _limiters(situation: Situation, model: Model, rationed: Flags, link_state: r.Table) -> dict[int, tuple[int, ...]]:
    """For each rationed node, the valves and sources that feed its zone."""
    limiters: dict[int, tuple[int, ...]] = {}
    layout, limited = situation.network.layout, set(model.equipment.limited)
    for first in np.flatnonzero(rationed).tolist():
        if first in limiters:
            continue
        zone, feeding = [first], set()
        limiters[first] = ()
        for node in zone:
            if node in limited:
                feeding.add(len(link_state) + node)
            for link, other in layout.neighbours[node]:
                throttles = link_state[link] == LinkState.ACTIVE and situation.network.links[link].type != "prv"
                if throttles and layout.end[link] == node:
                    feeding.add(link)
                elif (
                    not throttles and link_state[link] != LinkState.CLOSED and rationed[other] and other not in limiters
                ):
                    limiters[other] = ()
                    zone.append(other)
        limiters |= dict.fromkeys(zone, tuple(sorted(feeding)))
    return limiters


def _obstacle(situation: Situation, model: Model, work: r.Work) -> Obstacle:
    """Blame the devices that never settled or, failing that, the links furthest from balance."""
    plan, links = model.plan, len(situation.network.links)
    devices = np.array([*model.equipment.links, *(links + node for node in model.equipment.limited)], np.int64)
    restless = work.changed_at[:, 0] > work.progress["steps"][0] // 2
    adrift = (work.bias[plan.edges["start"], 0] != 0) | (work.bias[plan.edges["end"], 0] != 0)
    if restless.any():
        elements, reason = devices[restless], _("No steady state was found: {ids} would keep changing state.")
    elif (trapped := adrift[plan.devices] & (work.mode[:, 0] == r.ACTIVE)).any():
        elements, reason = devices[trapped], _("No steady state exists: the flows around {ids} cannot balance.")
    else:
        residual = np.nan_to_num(np.abs(work.residual[: len(plan.edges), 0]), nan=np.inf)
        worst = np.argsort(-residual, kind="stable")[:5]
        worst = worst[residual[worst] >= 0.1 * residual.max(initial=0.0)]
        elements = np.concatenate([model.reduction.link_at[edge["first"] : edge["last"]] for edge in plan.edges[worst]])
        elements = np.unique(np.concatenate([np.arange(links), devices[len(model.equipment.links) :]])[elements])
        reason = _("No steady state was found: the head losses along {ids} do not balance.")
    names = [situation.network.layout.references[element] for element in elements]
    return Obstacle(
        reason.format(ids=listing(names)),
        tuple(elements.tolist()),
        _("Check those elements' settings and losses, and the controls that act on them."),
    )
