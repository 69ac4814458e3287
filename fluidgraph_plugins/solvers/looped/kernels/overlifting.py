"""The heads that nobody can know, since a constant-power pump sets them from beyond `MAX_LIFT`."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import is_pump
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import MAX_LIFT, POWER_PUMP, Plan
from fluidgraph_plugins.solvers.looped.kernels.traversal import flood_fill, source_in_service


@kernel
def _find_joining_arcs(plan: Plan, work: Work) -> None:
    """Put in `search_arcs` those along which one head bears on the next, but through no overlifting pump."""
    for e in range(len(plan.edges)):
        edge, d = plan.edges[e], plan.edges[e].device
        joins = all_but(work.blocked[e] | (work.closed[d] | work.active[d] | work.overlifting[d] if d >= 0 else 0))
        work.search_arcs[2 * e] = joins if edge.end < plan.topology.free else 0
        downstream_only = edge.start >= plan.topology.free or (d >= 0 and is_pump(plan.devices[d].kind))
        work.search_arcs[2 * e + 1] = 0 if downstream_only else joins


@kernel
def _spare_zones_with_a_source(plan: Plan, work: Work) -> int:
    """There the lift is spent in a thin main, or comes of a starved inlet. Returns the lanes that have any."""
    for node in range(len(work.reached)):
        work.reached[node] = source_in_service(plan, work, node)
    flood_fill(plan, work, work.reached, work.search_arcs)
    lanes = 0
    for node in range(plan.topology.free):
        lanes |= work.overlifted[node] & work.reached[node]
        work.overlifted[node] &= ~work.reached[node]
    return lanes


@kernel
def mark_overlifted(plan: Plan, work: Work) -> int:
    """Put such pumps in `overlifting`, and in `overlifted` the kept nodes that depend on them alone. Returns the lanes
    for `blank_excessive_heads`."""
    work.overlifted[:] = 0
    found = 0
    for d in plan.plant.pumps:
        e, work.overlifting[d] = plan.devices[d].edge, 0
        if plan.devices[d].kind == POWER_PUMP:
            lift = load(work.head, plan.edges[e].end) - load(work.head, plan.edges[e].start)
            work.overlifting[d] = (lift > MAX_LIFT) & ~(work.blocked[e] | work.closed[d] | work.active[d])
            lanes = work.overlifting[d] if plan.edges[e].end < plan.topology.free else 0
            work.overlifted[plan.edges[e].end], found = work.overlifted[plan.edges[e].end] | lanes, found | lanes
    if not found:
        return 0
    _find_joining_arcs(plan, work)
    flood_fill(plan, work, work.overlifted, work.search_arcs)
    return _spare_zones_with_a_source(plan, work)


@kernel
def blank_excessive_heads(plan: Plan, work: Work, lanes: int) -> None:
    """Put NaN for each `node_head` that is more than `MAX_LIFT` above or below every source: in these lanes, and where
    such a pump has drawn its inlet so far down."""
    floor, ceiling = broadcast(math.inf), broadcast(-math.inf)
    for node in range(plan.topology.free, len(work.head)):
        head = load(work.head, node)
        floor, ceiling = minimum(head - MAX_LIFT, floor), maximum(head + MAX_LIFT, ceiling)
    for d in plan.plant.pumps:
        lanes |= work.overlifting[d] & (load(work.head, plan.edges[plan.devices[d].edge].start) < floor)
    for node in range(len(work.node_head) if lanes else 0):
        head = load(work.node_head, node)
        store(work.node_head, node, where(lanes & ((head < floor) | (head > ceiling)), math.nan, head))
