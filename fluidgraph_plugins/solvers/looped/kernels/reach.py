"""Which nodes water can reach in each lane, and what they draw."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Masks, Plan, Rows


@inlined
def first_branch(plan: Plan) -> int:
    """The first segment that belongs to no edge."""
    return len(plan.topology.edge_of)


@inlined
def running(plan: Plan, work: Work, node: int) -> int:
    """The lanes in which a kept node is a source in service."""
    return int(ALL & ~work.shut[len(plan.segments) + node]) if node >= plan.topology.free else 0


@kernel
def flood(plan: Plan, work: Work, reached: Masks, ways: Masks) -> None:
    """Carry every lane's bit as far as `ways` let it, in one traversal."""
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
        for k in range(plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1]):
            way, other = plan.topology.around[k, 0], plan.topology.around[k, 1]
            fresh = reached[node] & ~reached[other] & ways[way]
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
def find_ways(plan: Plan, work: Work) -> None:
    """Set `blocked` and `passes` by what is in service, and by the links that only let water one way."""
    work.blocked[:] = 0
    for s in range(first_branch(plan)):
        if work.shut[s]:
            work.blocked[plan.topology.edge_of[s]] |= work.shut[s]
    for e in range(len(plan.edges)):
        work.passes[2 * e] = work.passes[2 * e + 1] = ALL & ~work.blocked[e]
    for d in range(len(plan.devices)):
        device = plan.devices[d]
        e, start, end = device.edge, plan.edges[device.edge].start, plan.edges[device.edge].end
        one_way = ALL if device.one_way else work.regulating[d] if holds_head(device.kind) else 0
        forward = ~(work.off[d] | work.empty[start] & ~plan.through[start] | work.full[end] & ~plan.through[end])
        backward = ~(work.off[d] | work.empty[end] & ~plan.through[end] | work.full[start] & ~plan.through[start])
        work.passes[2 * e] &= forward
        work.passes[2 * e + 1] &= backward & ~one_way
        work.blocked[e] |= ALL & ~(forward | backward & ~one_way)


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
def draw_demands(plan: Plan, work: Work) -> None:
    """Turn every node's share of its demand into its draw, and that into the losses along the branches."""
    segments, draw = plan.segments, work.draw
    for node in range(len(draw)):
        share, demand = load(work.share, node), work.demand[node]
        if demand < 0:
            store(draw, node, where(share > 0.0, demand, 0.0))
        else:
            store(draw, node, share * (0.0 if plan.topology.driven[node] else demand))
    for lane in range(WIDTH):
        progress = work.progress[lane]
        draw[progress.added_at, lane] += work.share[progress.added_at, lane] * progress.added_flow
    for s in range(len(segments) - 1, first_branch(plan) - 1, -1):
        flow = load(draw, segments[s].end)
        add(draw, segments[s].start, flow)
        store(work.drop, s, head_loss(segments[s], flow, 0)[0])


@kernel
def apportion(plan: Plan, work: Work) -> None:
    """Pass the kept nodes' shares on to all others, and draw by them."""
    spread(plan, work, work.share, 0.0, False)
    draw_demands(plan, work)


@kernel
def carry(plan: Plan, work: Work) -> None:
    """Put every segment's flow in `carried`."""
    for e in range(len(plan.edges)):
        flow = load(work.flow, e)
        for s in range(plan.edges[e].first, plan.edges[e].last):
            store(work.carried, s, flow)
            flow -= load(work.draw, plan.segments[s].end)
    for s in range(first_branch(plan), len(plan.segments)):
        store(work.carried, s, load(work.draw, plan.segments[s].end))
