"""Tanks: their levels, and what their links may carry once they are empty or full.

A tank at a limit holds its head. If it has several links, an empty one passes on what flows in and a full one takes in
what flows out, so the links that would take it past the limit share that flow.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import HEAD_PER_FLOW, on_curve
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, broadcast, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import assign, has, lane_if, only
from fluidgraph_plugins.solvers.looped.kernels.memory import IMBALANCE_ERROR, SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.records import FLOW_TOLERANCE, WIDTH, Plan
from fluidgraph_plugins.solvers.looped.kernels.zones import zone_of

MIN_TANK_FLOW = 1e-6 * 0.028317
"""A tank with less inflow or outflow stands still, as in EPANET."""
_ACCELERATE_AFTER, _MOST_GROWTH, _MOST_GAIN = 1, 30.0, 200.0
_SNAP = 0.501
"""Steps are whole seconds, so a tank this many seconds from a limit has reached it."""


@kernel
def _release(plan: Plan, work: Work, node: int, lanes: int) -> None:
    """Stop throttling a tank's links."""
    for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
        work.active[plan.edges[plan.topology.adjacency[k, 0] >> 1].device] &= ~lanes


@kernel
def find_limits(plan: Plan, work: Work, lanes: int) -> int:
    """Note which tanks are empty or full. Returns the lanes in which that changed, where `connect` must follow."""
    reconnect = 0
    for t in range(len(plan.tanks)):
        tank, volume, node = plan.tanks[t], load(work.volume, t), int(plan.tanks[t].node)
        empty, full = volume <= tank.empty_below, 0 if tank.overflow else volume >= tank.full_above
        changed = work.limit_changed[t] = lanes & ((empty ^ work.empty[node]) | (full ^ work.full[node]))
        if changed:
            assign(work.empty, node, changed, empty)
            assign(work.full, node, changed, full)
            assign(work.no_outflow, node, changed, empty & ~plan.passes_through[node])
            assign(work.no_inflow, node, changed, full & ~plan.passes_through[node])
            _release(plan, work, node, changed)
            reconnect |= changed
    return reconnect


@kernel
def measure_inflows(plan: Plan, work: Work, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        node, inflow = plan.tanks[t].node, broadcast(0.0)
        for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
            arc = plan.topology.adjacency[k, 0]
            inflow += load(work.flow, arc >> 1) * (1.0 if arc & 1 else -1.0)
        store(work.inflow, t, where(lanes, where(absolute(inflow) > MIN_TANK_FLOW, inflow, 0.0), load(work.inflow, t)))


@kernel
def advance_levels(plan: Plan, work: Work, lanes: int) -> None:
    """Let `totals[SECONDS]` pass, and give the tanks their new heads."""
    for t in range(len(plan.tanks)):
        tank, before, inflow = plan.tanks[t], load(work.volume, t), load(work.inflow, t)
        volume = before + inflow * load(work.totals, SECONDS)
        soon = volume + inflow * _SNAP
        volume = where(
            soon >= tank.max_volume,
            tank.max_volume,
            where(soon <= tank.min_volume, tank.min_volume, maximum(volume, tank.min_volume)),
        )
        volume = where(lanes & (load(work.totals, SECONDS) > 0.0), volume, before)
        head, rise = on_curve(plan.points, tank, volume)
        store(work.volume, t, volume)
        store(work.head, tank.node, head)
        store(work.level_per_volume, t, rise)


@inlined
def _accelerated(work: Work, d: int, lane: int, scale: float, held: float) -> float:
    """Where water circles back to a tank, corrections creep or oscillate, so they take the secant's length."""
    gain, excess, before = work.throttle_gain[d, lane], (scale - 1.0) * held, work.previous_excess[d, lane]
    if work.progress[lane].iterations > _ACCELERATE_AFTER and before != 0.0:
        gain = min(max(gain / max(1.0 - excess / before, 1.0 / _MOST_GROWTH), 0.5), _MOST_GAIN)
    else:
        gain = 1.0
    scale = scale if gain == 1.0 else min(max(1.0 + gain * (scale - 1.0), 0.5), max(scale, 2.0))
    work.throttle_gain[d, lane] = (scale - 1.0) * held / excess if excess != 0.0 else 1.0
    work.previous_excess[d, lane] = excess
    return scale


@kernel
def open_throttled(plan: Plan, work: Work, d: int, lane: int, forward: bool) -> None:
    """Let a link that opens out of an empty tank, or into a full one, begin throttled to a trickle."""
    edge, bit = plan.edges[plan.devices[d].edge], only(lane)
    giving, taking = (edge.start, edge.end) if forward else (edge.end, edge.start)
    if (work.empty[giving] | work.full[taking]) & bit:
        work.active[d] |= bit
        work.flow[plan.devices[d].edge, lane] = 2 * FLOW_TOLERANCE if forward else -2 * FLOW_TOLERANCE
        assign(work.throttled_at_end, d, bit, bit * (forward != bool(work.empty[giving] & bit)))


@kernel
def _throttle_tank(plan: Plan, work: Work, node: int, lane: int, sign: float, may_switch: bool) -> bool:
    """Keep an empty tank's outflow (`sign` 1), or a full one's inflow (-1), down to the flow the other way."""
    first, last, bit = plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1], only(lane)
    allowed, free, held = 0.0, 0.0, 0.0
    for k in range(first, last):
        arc = plan.topology.adjacency[k, 0]
        d, flow = plan.edges[arc >> 1].device, work.flow[arc >> 1, lane] * (-sign if arc & 1 else sign)
        if work.active[d] & bit and has(work.throttled_at_end[d], lane) == arc & 1 and flow >= 0:
            held += flow
        else:
            allowed, free = allowed - min(flow, 0.0), free + max(flow, 0.0)
    barred, nothing = work.no_outflow if sign > 0 else work.no_inflow, allowed <= FLOW_TOLERANCE
    changed = may_switch and nothing != bool(barred[node] & bit)
    if changed:
        barred[node] ^= bit
    overdrawn = may_switch and free > allowed + FLOW_TOLERANCE
    if nothing or not (overdrawn or held > 0):
        return changed
    scale = allowed / (free + held) if overdrawn else max(allowed - free, 2 * FLOW_TOLERANCE) / held
    work.totals[IMBALANCE_ERROR, lane] += HEAD_PER_FLOW * abs(scale - 1.0) * held / (held + 1e-5)
    d = plan.edges[plan.topology.adjacency[first, 0] >> 1].device
    if overdrawn:
        work.previous_excess[d, lane] = 0.0
    else:
        scale = _accelerated(work, d, lane, scale, held)
    for k in range(first, last):
        arc = plan.topology.adjacency[k, 0]
        d, flow = plan.edges[arc >> 1].device, work.flow[arc >> 1, lane] * (-sign if arc & 1 else sign)
        if flow > 0 and overdrawn:
            work.active[d], work.changed_at[d, lane] = work.active[d] | bit, work.progress[lane].iterations
            assign(work.throttled_at_end, d, bit, bit * (arc & 1))
        if flow > 0 and work.active[d] & bit and has(work.throttled_at_end[d], lane) == arc & 1:
            work.flow[arc >> 1, lane] *= scale
    return changed or overdrawn


@kernel
def throttle(plan: Plan, work: Work, lanes: int, may_switch: int) -> int:
    """Hold back the links of the tanks that water passes through at a limit. Returns the lanes where modes changed."""
    changed = 0
    for tank in plan.tanks:
        node = int(tank.node)
        for limit, sign in ((work.empty[node], 1.0), (work.full[node], -1.0)):
            for lane in range(WIDTH if lanes & limit & plan.passes_through[node] else 0):
                if has(lanes & limit, lane):
                    changed |= lane_if(_throttle_tank(plan, work, node, lane, sign, has(may_switch, lane)), lane)
    return changed


@kernel
def spill(plan: Plan, work: Work, lane: int) -> bool:
    """Open the full tanks beside a zone whose inflow has nowhere else to go. Returns whether there was one."""
    bit, found = only(lane), False
    for tank in plan.tanks[: len(plan.tanks) if plan.levels_simulated else 0]:
        node = int(tank.node)
        for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
            other = int(plan.topology.adjacency[k, 1])
            zone = work.zones[lane, zone_of(work, other, lane)]
            if work.full[node] & bit and work.zone[other, lane] >= 0 and zone.offered > zone.wanted + FLOW_TOLERANCE:
                work.full[node], work.no_inflow[node], found = work.full[node] & ~bit, work.no_inflow[node] & ~bit, True
                _release(plan, work, node, bit)
    return found
