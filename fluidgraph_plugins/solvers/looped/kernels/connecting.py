"""What follows from every change of what is in service: standbys start, and water reaches what it can."""

from fluidgraph_plugins.solvers.looped.kernels.circuits import loosen_open_circuits, pin_loose_circuits
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import find_ways, flood, running, shut_off
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, Plan
from fluidgraph_plugins.solvers.looped.kernels.standbys import start_standbys


@kernel
def connect(plan: Plan, work: Work, lanes: int) -> bool:
    """Find what the links in service leave supplied, and restore its full demand in the given lanes.

    Returns whether that may have changed any share, so that `apportion` must follow.
    """
    if len(plan.plant.pairs):
        start_standbys(plan, work, lanes)
    switching = len(plan.plant.pairs) > 0 or plan.plant.switches_sources
    if switching:
        shut_off(plan, work)
    find_ways(plan, work)
    kept, alive, inflows, reshared = len(work.head), work.alive, False, 0
    for node in range(kept):
        alive[node], inflows = running(plan, work, node), inflows or work.demand[node] < 0
    if inflows:  # an inflow counts only while links join it to a source
        for way in range(len(work.ways)):
            work.ways[way] = ALL & ~work.blocked[way >> 1]
        flood(plan, work, alive, work.ways)
    for node in range(0 if inflows else plan.topology.free, kept):
        if work.demand[node] >= 0:
            alive[node] = running(plan, work, node) & ~(work.empty[node] & plan.through[node])
    flood(plan, work, alive, work.passes)
    if len(plan.plant.exchangers) or len(plan.plant.vessels):
        loosen_open_circuits(plan, work)
        pin_loose_circuits(plan, work)

    for e in range(len(plan.edges)):
        work.blocked[e] |= ALL & ~(alive[plan.edges[e].start] & alive[plan.edges[e].end])
    for node in range(kept):
        work.anchored[node] &= ~lanes
        before, share = load(work.share, node), where(alive[node] & ~work.loose[node], 1.0, 0.0)
        changed = lanes & ~((before >= share) & (before <= share))
        if changed:
            store(work.share, node, where(changed, share, before))
            reshared |= changed
    return reshared != 0 or switching
