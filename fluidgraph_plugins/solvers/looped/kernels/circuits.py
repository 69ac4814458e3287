"""Closed circuits: each exchanger's flow, whether its supply and return are whole, and loops with no datum."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_flow, holds_head, is_pump
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, absolute, broadcast, load, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but
from fluidgraph_plugins.solvers.looped.kernels.memory import IMBALANCE_ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, LOOSE_TOLERANCE, TIGHT_TOLERANCE, Masks, Plan
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows, flood_fill, source_in_service

_NO_DROP = 10 * TIGHT_TOLERANCE
"""Across an exchanger, less head than this cannot be told from none."""
_MOVING = 1e-5
"""More flow than this is no remnant of the iteration."""


@kernel
def mark_unpressurised_circuits(plan: Plan, work: Work) -> None:
    """Mark the parts that only vessels reach, if water could leave them. Nothing is then drawn there."""
    fed, leaking = work.reached, 0
    for node in range(len(fed)):
        fed[node] = work.connected[node] & plan.plant.entries[node]
    flood_fill(plan, work, fed, work.open_arcs)
    for node in range(len(fed)):
        work.unpressurised[node] = work.connected[node] & ~fed[node] & plan.plant.exits[node]
        leaking |= work.unpressurised[node]
    if leaking:
        for e in range(len(plan.edges)):
            start, end = plan.edges[e].start, plan.edges[e].end
            joins = work.connected[start] & work.connected[end] & ~(work.blocked[e] | fed[start] | fed[end])
            work.search_arcs[2 * e] = work.search_arcs[2 * e + 1] = joins
        flood_fill(plan, work, work.unpressurised, work.search_arcs)


@kernel
def set_circuit_datums(plan: Plan, work: Work) -> None:
    """Connect, as `unpressurised`, the parts with a pump that no source reaches. The pump's inlet is their datum."""
    for e in range(len(plan.edges)):
        work.blocked[e] |= work.connected[plan.edges[e].start] ^ work.connected[plan.edges[e].end]
        work.search_arcs[2 * e] = work.search_arcs[2 * e + 1] = all_but(
            work.blocked[e] | work.connected[plan.edges[e].start]
        )
    for d in range(len(plan.devices)):
        e = plan.devices[d].edge
        inlet = plan.edges[e].start
        taken = work.blocked[e] | work.connected[inlet] | work.unpressurised[inlet]
        work.is_datum[d] = all_but(taken) if is_pump(plan.devices[d].kind) else 0
        if work.is_datum[d]:
            work.unpressurised[inlet] |= work.is_datum[d]
            flood_fill(plan, work, work.unpressurised, work.search_arcs)
    for node in range(len(work.connected)):
        work.connected[node] |= work.unpressurised[node]


@kernel
def reopen_vessels(plan: Plan, work: Work, lanes: int) -> int:
    """Let a vessel that gave way set the level again where no source does. Returns the lanes in which one did.

    A valve in the loop that holds a head would else pass for the level, and leave the circulation undetermined.
    """
    holding, idle, reopened = 0, 0, 0
    for d in range(len(plan.devices)):
        holding |= work.active[d] & ~work.blocked[plan.devices[d].edge] if holds_head(plan.devices[d].kind) else 0
    for e in plan.plant.vessels:
        idle |= (work.closed[plan.edges[e].device] | work.active[plan.edges[e].device]) & ~work.blocked[e]
    lanes &= (
        holding & idle & (load(work.totals, IMBALANCE_ERROR) < LOOSE_TOLERANCE)
    )  # until then, the level is still moving
    if not lanes:
        return 0
    for e in range(len(plan.edges)):
        d = plan.edges[e].device
        parted = work.closed[d] | (work.active[d] if holds_flow(plan.devices[d].kind) else 0) if d >= 0 else 0
        work.search_arcs[2 * e] = work.search_arcs[2 * e + 1] = all_but(work.blocked[e] | parted)
    for node in range(len(work.reached)):
        work.reached[node] = source_in_service(plan, work, node)
    flood_fill(plan, work, work.reached, work.search_arcs)
    for e in plan.plant.vessels:
        d = plan.edges[e].device
        alone = lanes & (work.closed[d] | work.active[d]) & ~(work.blocked[e] | work.reached[plan.edges[e].end])
        work.closed[d], work.active[d], reopened = work.closed[d] & ~alone, work.active[d] & ~alone, reopened | alone
    return reopened


@kernel
def follow_arcs(plan: Plan, work: Work, reached: Masks, upstream: int, barred: int) -> None:
    """Flood along `forward_arcs`, or against it, but not on from the node `barred`."""
    for e in range(len(plan.edges)):
        work.search_arcs[2 * e], work.search_arcs[2 * e + 1] = (
            work.forward_arcs[2 * e + upstream],
            work.forward_arcs[2 * e + 1 - upstream],
        )
    if barred >= 0:
        for k in range(plan.topology.adjacency_bounds[barred], plan.topology.adjacency_bounds[barred + 1]):
            work.search_arcs[plan.topology.adjacency[k, 0]] = 0
    flood_fill(plan, work, reached, work.search_arcs)


@kernel
def _mark_flow_paths(plan: Plan, work: Work) -> None:
    """Mark as `reached` where water can be driven to, and as `reached_back` where it can return from."""
    plant = plan.plant
    for arc in range(len(work.forward_arcs)):
        work.forward_arcs[arc] = work.open_arcs[arc]
    for x in range(len(plant.exchangers)):  # one that is merely drawn backwards breaks no path
        exchanger = plant.exchangers[x]
        if exchanger.arc >= 0:
            work.forward_arcs[exchanger.arc ^ 1] &= load(work.exchanger_flow, x) <= -exchanger.least_flow
    for node in range(len(work.reached)):
        work.reached[node], work.reached_back[node] = plant.entries[node], plant.exits[node]
    for device in plan.devices:
        if is_pump(device.kind):
            work.reached[plan.edges[device.edge].end] |= work.open_arcs[2 * device.edge]
            work.reached_back[plan.edges[device.edge].start] |= work.open_arcs[2 * device.edge]
    follow_arcs(plan, work, work.reached, 0, -1)
    follow_arcs(plan, work, work.reached_back, 1, -1)


@kernel
def _has_flow(plan: Plan, work: Work, node: int) -> int:
    lanes = 0
    for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
        lanes |= absolute(load(work.flow, plan.topology.adjacency[k, 0] >> 1)) > _MOVING
    return lanes


@kernel
def measure_exchangers(plan: Plan, work: Work, lanes: int) -> Lanes:
    """Set `exchanger_flow` and `stranded`. Returns the least error of head that could tip a verdict.

    One that misses its mark is stranded if its supply or return is broken, or if it stands in water that nothing moves.
    """
    exchangers, margin, short_of_flow = plan.plant.exchangers, broadcast(math.inf), 0
    compute_segment_flows(plan, work)
    for x in range(len(exchangers)):
        exchanger = exchangers[x]
        flow = load(work.segment_flow, exchanger.segment) * exchanger.sign
        drop, needed = flow * flow * exchanger.resistance, exchanger.least_flow**2 * exchanger.resistance
        broken = int(work.blocked[exchanger.arc >> 1]) if exchanger.arc >= 0 else ALL
        store(work.exchanger_flow, x, flow)
        work.stranded[x], short_of_flow = broken & (drop < needed), short_of_flow | (lanes & ~broken & (drop < needed))
        margin = minimum(where(broken, math.inf, absolute(drop - needed)), margin)
    if short_of_flow:
        _mark_flow_paths(plan, work)
    for x in range(len(exchangers)):
        exchanger, flow = exchangers[x], load(work.exchanger_flow, x)
        short = short_of_flow & ~work.stranded[x] & (absolute(flow) < exchanger.least_flow)
        if short:
            whole = work.reached[exchanger.before] & work.reached_back[exchanger.after]
            drop = flow * flow * exchanger.resistance
            still, margin = short & (drop < _NO_DROP), minimum(where(short & whole, drop, math.inf), margin)
            if still:
                still &= ~(_has_flow(plan, work, exchanger.before) & _has_flow(plan, work, exchanger.after))
            work.stranded[x] |= (short & ~whole) | still
        store(work.exchanger_flow, x, where(work.stranded[x] | (flow < 0.0), 0.0, flow))
    return margin
