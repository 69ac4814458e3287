"""What follows from every change of what is in service: standbys start, and water reaches what it can."""

from fluidgraph_plugins.solvers.looped.kernels.circuits import mark_unpressurised_circuits, set_circuit_datums
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_at
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, rarely, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, assign
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.standbys import start_standbys
from fluidgraph_plugins.solvers.looped.kernels.traversal import find_open_arcs, flood_fill, shut_off, source_in_service


@kernel
def connect(plan: Plan, work: Work, lanes: int) -> bool:
    """Find what the links in service leave supplied, and restore its full demand in the given lanes.

    Returns whether that may have changed any share, so that `distribute_demands` must follow.
    """
    if len(plan.plant.pairs):
        start_standbys(plan, work, lanes)
    switching = len(plan.plant.pairs) > 0 or plan.plant.switches_sources
    if switching:
        shut_off(plan, work)
    find_open_arcs(plan, work)
    kept, connected, inflows, redistribute = len(work.head), work.connected, False, 0
    for node in range(kept):
        connected[node], inflows = source_in_service(plan, work, node), inflows or (demand_at(work, node) < 0.0) != 0
    if inflows:  # an inflow counts only while links join it to a source
        for arc in range(len(work.search_arcs)):
            work.search_arcs[arc] = all_but(work.blocked[arc >> 1])
        flood_fill(plan, work, connected, work.search_arcs)
    for node in range(0 if inflows else plan.topology.free, kept):
        supplying = source_in_service(plan, work, node) & ~(work.empty[node] & plan.passes_through[node])
        assign(connected, node, demand_at(work, node) >= 0.0, supplying)
    flood_fill(plan, work, connected, work.open_arcs)
    if len(plan.plant.exchangers) or len(plan.plant.vessels):
        mark_unpressurised_circuits(plan, work)
        set_circuit_datums(plan, work)

    for e in range(len(plan.edges)):
        work.blocked[e] |= all_but(connected[plan.edges[e].start] & connected[plan.edges[e].end])
    for node in range(kept):
        work.share_fixed[node] &= ~lanes
        before, share = load(work.share, node), where(connected[node] & ~work.unpressurised[node], 1.0, 0.0)
        changed = lanes & ~((before >= share) & (before <= share))
        if rarely(changed):
            store(work.share, node, where(changed, share, before))
            redistribute |= changed
    return redistribute != 0 or switching
