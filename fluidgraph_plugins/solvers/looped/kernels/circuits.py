"""Closed circuits: what passes each exchanger, whether its ways are whole, and loops that nothing holds at a level."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_flow, holds_head, is_pump
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, each, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import LAG, Work
from fluidgraph_plugins.solvers.looped.kernels.reach import carry, flood, running
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, SETTLED, Masks, Plan

_NO_DROP = 10 * EXACT
"""Across an exchanger, less head than this cannot be told from none."""
_MOVING = 1e-5
"""More flow than this is no remnant of the iteration."""


@kernel
def loosen_open_circuits(plan: Plan, work: Work) -> None:
    """Make `loose` the parts that only vessels reach, if water could leave them. Nothing is then drawn there."""
    fed, leaking = work.marked, 0
    for node in range(len(fed)):
        fed[node] = work.alive[node] & plan.plant.entries[node]
    flood(plan, work, fed, work.passes)
    for node in range(len(fed)):
        work.loose[node] = work.alive[node] & ~fed[node] & plan.plant.exits[node]
        leaking |= work.loose[node]
    if leaking:
        for e in range(len(plan.edges)):
            start, end = plan.edges[e].start, plan.edges[e].end
            joins = work.alive[start] & work.alive[end] & ~(work.blocked[e] | fed[start] | fed[end])
            work.ways[2 * e] = work.ways[2 * e + 1] = joins
        flood(plan, work, work.loose, work.ways)


@kernel
def pin_loose_circuits(plan: Plan, work: Work) -> None:
    """Bring to life, as `loose`, the parts with a pump that no source reaches. The pump's inlet keeps its head."""
    for e in range(len(plan.edges)):
        work.blocked[e] |= work.alive[plan.edges[e].start] ^ work.alive[plan.edges[e].end]
        work.ways[2 * e] = work.ways[2 * e + 1] = ALL & ~(work.blocked[e] | work.alive[plan.edges[e].start])
    for d in range(len(plan.devices)):
        e = plan.devices[d].edge
        inlet = plan.edges[e].start
        taken = work.blocked[e] | work.alive[inlet] | work.loose[inlet]
        work.pinned[d] = ALL & ~taken if is_pump(plan.devices[d].kind) else 0
        if work.pinned[d]:
            work.loose[inlet] |= work.pinned[d]
            flood(plan, work, work.loose, work.ways)
    for node in range(len(work.alive)):
        work.alive[node] |= work.loose[node]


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
    lanes &= holding & idle & (load(work.totals, LAG) < SETTLED)  # while it lags, the level is still on its way
    if not lanes:
        return 0
    for e in range(len(plan.edges)):
        d = plan.edges[e].device
        parted = work.closed[d] | (work.active[d] if holds_flow(plan.devices[d].kind) else 0) if d >= 0 else 0
        work.ways[2 * e] = work.ways[2 * e + 1] = ALL & ~(work.blocked[e] | parted)
    for node in range(len(work.marked)):
        work.marked[node] = running(plan, work, node)
    flood(plan, work, work.marked, work.ways)
    for e in plan.plant.vessels:
        d = plan.edges[e].device
        alone = lanes & (work.closed[d] | work.active[d]) & ~(work.blocked[e] | work.marked[plan.edges[e].end])
        work.closed[d], work.active[d], reopened = work.closed[d] & ~alone, work.active[d] & ~alone, reopened | alone
    return reopened


@kernel
def follow_ways(plan: Plan, work: Work, reached: Masks, upstream: int, barred: int) -> None:
    """Flood along `onward`, or against it, but not on from the node `barred`."""
    for e in range(len(plan.edges)):
        work.ways[2 * e], work.ways[2 * e + 1] = work.onward[2 * e + upstream], work.onward[2 * e + 1 - upstream]
    if barred >= 0:
        for k in range(plan.topology.around_bounds[barred], plan.topology.around_bounds[barred + 1]):
            work.ways[plan.topology.around[k, 0]] = 0
    flood(plan, work, reached, work.ways)


@kernel
def _mark_ways(plan: Plan, work: Work) -> None:
    """Put in `marked` the kept nodes to which water can be driven, and in `behind` those from which it can return."""
    plant = plan.plant
    for way in range(len(work.onward)):
        work.onward[way] = work.passes[way]
    for x in range(len(plant.exchangers)):  # one that is merely drawn backwards breaks no way
        exchanger = plant.exchangers[x]
        if exchanger.way >= 0:
            work.onward[exchanger.way ^ 1] &= load(work.passed, x) <= -exchanger.least_flow
    for node in range(len(work.marked)):
        work.marked[node], work.behind[node] = plant.entries[node], plant.exits[node]
    for device in plan.devices:
        if is_pump(device.kind):
            work.marked[plan.edges[device.edge].end] |= work.passes[2 * device.edge]
            work.behind[plan.edges[device.edge].start] |= work.passes[2 * device.edge]
    follow_ways(plan, work, work.marked, 0, -1)
    follow_ways(plan, work, work.behind, 1, -1)


@kernel
def _astir(plan: Plan, work: Work, node: int) -> int:
    lanes = 0
    for k in range(plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1]):
        lanes |= magnitude(load(work.flow, plan.topology.around[k, 0] >> 1)) > _MOVING
    return lanes


@kernel
def gauge_exchangers(plan: Plan, work: Work, lanes: int) -> Lanes:
    """Set `passed` and `stranded`. Returns the least error of head that could tip a verdict.

    One that misses its mark is stranded if a way is broken, or if it stands in water that nothing moves.
    """
    exchangers, margin, doubtful = plan.plant.exchangers, each(math.inf), 0
    carry(plan, work)
    for x in range(len(exchangers)):
        exchanger = exchangers[x]
        flow = load(work.carried, exchanger.segment) * exchanger.sign
        drop, needed = flow * flow * exchanger.resistance, exchanger.least_flow**2 * exchanger.resistance
        broken = int(work.blocked[exchanger.way >> 1]) if exchanger.way >= 0 else ALL
        store(work.passed, x, flow)
        work.stranded[x], doubtful = broken & (drop < needed), doubtful | lanes & ~broken & (drop < needed)
        margin = smaller(where(broken, math.inf, magnitude(drop - needed)), margin)
    if doubtful:
        _mark_ways(plan, work)
    for x in range(len(exchangers)):
        exchanger, flow = exchangers[x], load(work.passed, x)
        short = doubtful & ~work.stranded[x] & (magnitude(flow) < exchanger.least_flow)
        if short:
            whole = work.marked[exchanger.before] & work.behind[exchanger.after]
            drop = flow * flow * exchanger.resistance
            still, margin = short & (drop < _NO_DROP), smaller(where(short & whole, drop, math.inf), margin)
            if still:
                still &= ~(_astir(plan, work, exchanger.before) & _astir(plan, work, exchanger.after))
            work.stranded[x] |= short & ~whole | still
        store(work.passed, x, where(work.stranded[x] | (flow < 0.0), 0.0, flow))
    return margin
