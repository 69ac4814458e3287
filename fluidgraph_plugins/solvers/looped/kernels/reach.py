"""Which nodes water can reach in each lane, and what they draw."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Masks, Plan, Rows, Work


@inlined
def first_branch(plan: Plan) -> int:
    """The first segment that belongs to no edge."""
    return int(plan.edges[len(plan.edges) - 1].last) if len(plan.edges) else 0


@kernel
def _flood(plan: Plan, work: Work, reached: Masks, both_ways: bool) -> None:
    """Carry every lane's bit as far as links let it, in one traversal."""
    queue, waiting, size = work.queue, work.label, len(reached)
    front, count = 0, 0
    for node in range(size):
        waiting[node] = reached[node] != 0
        if reached[node]:
            queue[count] = node
            count += 1
    while count:
        node = queue[front]
        front, count, waiting[node] = (front + 1 if front + 1 < size else 0), count - 1, False
        for k in range(plan.around_bounds[node], plan.around_bounds[node + 1]):
            way, other = plan.around[k, 0], plan.around[k, 1]
            fresh = reached[node] & ~reached[other] & (~work.blocked[way >> 1] if both_ways else work.passes[way])
            if fresh:
                reached[other] |= fresh
                if not waiting[other]:
                    queue[front + count if front + count < size else front + count - size] = other
                    count, waiting[other] = count + 1, True


@kernel
def connect(plan: Plan, work: Work, lanes: int) -> None:
    """Find what the links in service leave supplied, and restore its full demand in the given lanes."""
    kept, alive, mains = len(work.head), work.alive, work.mains
    for e in range(len(plan.edges)):
        broken = 0
        for s in range(plan.edges[e].first, plan.edges[e].last):
            broken |= work.shut[s]
        work.blocked[e] = broken
        work.passes[2 * e] = work.passes[2 * e + 1] = ALL & ~broken
    for d in range(len(plan.devices)):
        e = plan.devices[d]
        for lane in range(WIDTH):
            variant = plan.variants[work.variant[d, lane]]
            work.blocked[e] |= variant.closed << lane
            work.passes[2 * e] &= ~((variant.closed or not variant.forward) << lane)
            work.passes[2 * e + 1] &= ~((variant.closed or not variant.backward) << lane)

    tanks, inflows = False, False
    for node in range(kept):
        running = ALL & ~work.shut[len(plan.segments) + node] if node >= plan.free else 0
        is_tank = not math.isnan(plan.stored_volume[node])
        alive[node], mains[node] = running, 0 if is_tank else running
        tanks, inflows = tanks or is_tank, inflows or plan.demand[node] < 0
    if inflows:  # an inflow counts only while links join it to a source
        _flood(plan, work, alive, True)
        for node in range(plan.free):
            if plan.demand[node] >= 0:
                alive[node] = 0
    if tanks:
        _flood(plan, work, mains, False)
        for node in range(kept):
            alive[node] |= mains[node]
    _flood(plan, work, alive, False)

    for e in range(len(plan.edges)):
        work.blocked[e] |= ALL & ~(alive[plan.edges[e].start] & alive[plan.edges[e].end])
    for node in range(kept):
        mains[node] = mains[node] if tanks else alive[node]
        work.anchored[node] &= ~lanes
        store(work.share, node, where(lanes, where(alive[node], 1.0, 0.0), load(work.share, node)))


@kernel
def spread(plan: Plan, work: Work, values: Rows, fill: float, falling: bool) -> None:
    """Pass the kept nodes' values on to all others, less the head losses if `falling`. Cut-off ones get `fill`."""
    segments, shut = plan.segments, work.shut
    for e in range(len(plan.edges)):
        edge = plan.edges[e]
        value, broken = load(values, edge.start), shut[edge.last - 1]
        for s in range(edge.first, edge.last - 1):
            value = value - load(work.drop, s) if falling else value
            if shut[s]:
                value, broken = where(shut[s], fill, value), broken | shut[s]
            store(values, segments[s].end, value)
        if broken:  # beyond a break, a chain is fed from its far end
            value = load(values, edge.end)
            for s in range(edge.last - 1, edge.first, -1):
                value, broken = value + load(work.drop, s) if falling else value, broken & ~shut[s]
                store(values, segments[s].start, where(broken, value, load(values, segments[s].start)))
    for s in range(first_branch(plan), len(segments)):
        value = load(values, segments[s].start)
        value = value - load(work.drop, s) if falling else value
        store(values, segments[s].end, where(shut[s], fill, value) if shut[s] else value)


@kernel
def apportion(plan: Plan, work: Work) -> None:
    """Turn the kept nodes' shares into every node's draw, and fix the flow of each broken chain."""
    segments, draw = plan.segments, work.draw
    spread(plan, work, work.share, 0.0, False)
    for node in range(len(draw)):
        share, demand = load(work.share, node), plan.demand[node]
        store(draw, node, share * demand if demand >= 0 else where(share > 0.0, demand, 0.0))
    for s in range(len(segments) - 1, first_branch(plan) - 1, -1):
        add(draw, segments[s].start, load(draw, segments[s].end))
    for e in range(len(plan.edges)):
        edge = plan.edges[e]
        taken = each(0.0)
        for s in range(edge.first, edge.last - 1):
            taken += load(draw, segments[s].end)
        store(work.taken, e, taken)
        if work.blocked[e]:
            before_break, broken = each(0.0), 0
            for s in range(edge.first, edge.last - 1):
                broken |= work.shut[s]
                before_break += where(broken, 0.0, load(draw, segments[s].end))
            store(work.flow, e, where(work.blocked[e], before_break, load(work.flow, e)))
