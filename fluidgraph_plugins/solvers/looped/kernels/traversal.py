"""Which nodes water can reach in each lane, and what they draw."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_at
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, broadcast, load, rarely, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import exact_loss
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Masks, Plan, Rows


@inlined
def first_branch(plan: Plan) -> int:
    """The first segment that belongs to no edge."""
    return len(plan.topology.edge_of)


@inlined
def source_in_service(plan: Plan, work: Work, node: int) -> int:
    """The lanes in which a kept node is a source in service."""
    return int(all_but(work.shut[len(plan.segments) + node])) if node >= plan.topology.free else 0


@kernel
def flood_fill(plan: Plan, work: Work, reached: Masks, arcs: Masks) -> None:
    """Carry every lane's bit as far as `arcs` let it. Most go along the spanning forest, and need no search."""
    queue, waiting, size, forest = work.queue, work.queued, len(reached), plan.topology.spanning_forest
    for k in range(len(forest)):
        reached[forest[k, 2]] |= reached[forest[k, 1]] & arcs[forest[k, 0]]
    front, count, waiting[:] = 0, 0, False
    for e in range(len(plan.edges)):
        start, end = plan.edges[e].start, plan.edges[e].end
        if rarely(reached[start] ^ reached[end]):
            for node in (start, end):
                if not waiting[node]:
                    queue[count], count, waiting[node] = node, count + 1, True
    while count:
        node = queue[front]
        front, count, waiting[node] = (front + 1 if front + 1 < size else 0), count - 1, False
        for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
            arc, other = plan.topology.adjacency[k, 0], plan.topology.adjacency[k, 1]
            fresh = reached[node] & ~reached[other] & arcs[arc]
            if fresh:
                reached[other] |= fresh
                if not waiting[other]:
                    queue[front + count if front + count < size else front + count - size] = other
                    count, waiting[other] = count + 1, True


@kernel
def stop_sources(plan: Plan, stopped: Masks) -> None:
    """Let nothing pass through a stopped source, but for a vessel, which merely leaves its circuit."""
    count = len(plan.segments)
    for e in plan.plant.vessels:
        stopped[plan.edges[e].first] |= stopped[count + plan.edges[e].end]
        stopped[count + plan.edges[e].end] = 0
    for s in range(count):
        stopped[s] |= stopped[count + plan.segments[s].start] | stopped[count + plan.segments[s].end]


@kernel
def shut_off(plan: Plan, work: Work) -> None:
    """Set `shut` by what is out of service, and by the plain links and sources that are switched off."""
    for s in range(len(work.out)):
        work.shut[s] = work.out[s]
    for k in range(len(plan.topology.switched)):
        work.shut[plan.topology.switched[k]] |= work.off[len(plan.devices) + k]
    if plan.plant.switches_sources:
        stop_sources(plan, work.shut)


@kernel
def find_open_arcs(plan: Plan, work: Work) -> None:
    """Set `blocked` and `open_arcs` by what is in service, and by the links that only let water one way."""
    work.blocked[:] = 0
    for s in range(first_branch(plan)):
        if rarely(work.shut[s]):
            work.blocked[plan.topology.edge_of[s]] |= work.shut[s]
    for e in range(len(plan.edges)):
        work.open_arcs[2 * e] = work.open_arcs[2 * e + 1] = all_but(work.blocked[e])
    for d in range(len(plan.devices)):
        device = plan.devices[d]
        e, start, end = device.edge, plan.edges[device.edge].start, plan.edges[device.edge].end
        one_way = ALL if device.one_way else work.regulating[d] if holds_head(device.kind) else 0
        forward = ~(
            work.off[d]
            | (work.empty[start] & ~plan.passes_through[start])
            | (work.full[end] & ~plan.passes_through[end])
        )
        backward = ~(
            work.off[d]
            | (work.empty[end] & ~plan.passes_through[end])
            | (work.full[start] & ~plan.passes_through[start])
        )
        work.open_arcs[2 * e] &= forward
        work.open_arcs[2 * e + 1] &= backward & ~one_way
        work.blocked[e] |= all_but(forward | (backward & ~one_way))


@kernel
def propagate(plan: Plan, work: Work, values: Rows, fill: float, falling: bool) -> None:
    """Pass the kept nodes' values on to all others, less the head losses if `falling`. Cut-off ones get `fill`."""
    segments, shut = plan.segments, work.shut
    for e in range(len(plan.edges)):
        edge = plan.edges[e]
        value, broken = load(values, edge.start), shut[edge.last - 1]
        for s in range(edge.first, edge.last - 1):
            value = value - load(work.segment_loss, s) if falling else value
            if rarely(shut[s]):
                value, broken = where(shut[s], fill, value), broken | shut[s]
            store(values, segments[s].end, value)
        if rarely(broken):  # beyond a break, a chain is fed from its far end
            value = load(values, edge.end)
            for s in range(edge.last - 1, edge.first, -1):
                value, broken = value + load(work.segment_loss, s) if falling else value, broken & ~shut[s]
                store(values, segments[s].start, where(broken, value, load(values, segments[s].start)))
    for s in range(first_branch(plan), len(segments)):
        value = load(values, segments[s].start)
        value = value - load(work.segment_loss, s) if falling else value
        store(values, segments[s].end, where(shut[s], fill, value) if rarely(shut[s]) else value)


@kernel
def draw_demands(plan: Plan, work: Work) -> None:
    """Turn every node's share of its demand into its draw, and that into the losses along the branches."""
    segments, draw = plan.segments, work.draw
    for node in range(len(draw)):
        share, demand = load(work.share, node), demand_at(work, node)
        drawn = broadcast(0.0) if plan.topology.pressure_driven[node] else share * demand
        inflow = demand < 0.0
        store(draw, node, where(inflow, where(share > 0.0, demand, 0.0), drawn) if rarely(inflow) else drawn)
    for lane in range(WIDTH):
        progress = work.progress[lane]
        draw[progress.added_node, lane] += work.share[progress.added_node, lane] * progress.added_flow
    for s in range(len(segments) - 1, first_branch(plan) - 1, -1):
        flow = load(draw, segments[s].end)
        add(draw, segments[s].start, flow)
        store(work.segment_loss, s, exact_loss(segments[s], flow))


@kernel
def distribute_demands(plan: Plan, work: Work) -> None:
    """Pass the kept nodes' shares on to all others, and draw by them."""
    propagate(plan, work, work.share, 0.0, False)
    draw_demands(plan, work)


@kernel
def compute_segment_flows(plan: Plan, work: Work) -> None:
    """Put every segment's flow in `segment_flow`."""
    for e in range(len(plan.edges)):
        flow = load(work.flow, e)
        for s in range(plan.edges[e].first, plan.edges[e].last):
            store(work.segment_flow, s, flow)
            flow -= load(work.draw, plan.segments[s].end)
    for s in range(first_branch(plan), len(plan.segments)):
        store(work.segment_flow, s, load(work.draw, plan.segments[s].end))
