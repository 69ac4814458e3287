"""What a tank's links may carry once it is empty or full.

A tank at a limit holds its head. If it has several links, an empty one passes on what flows in and a full one takes in
what flows out. The links that would take it past the limit share that flow in proportion to what they would carry
unthrottled, as they would on average if the tank left its limit and returned many times a second.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import HEAD_PER_FLOW
from fluidgraph_plugins.solvers.looped.kernels.masks import assign, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import IMBALANCE_ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import FLOW_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.zones import zone_of

_MOST_GROWTH, _MOST_GAIN = 30.0, 200.0
_PLAIN_FROM, _PLAIN_UNTIL = 80, 240
"""Iterations. Where tanks or outlets act on each other, a secant can mislead for good, so plain steps get a turn."""


@kernel
def release(plan: Plan, work: Work, node: int, lanes: int) -> None:
    """Stop throttling a tank's links."""
    for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
        work.active[plan.edges[plan.topology.adjacency[k, 0] >> 1].device] &= ~lanes


@inlined
def _accelerated(work: Work, d: int, lane: int, scale: float, held: float) -> float:
    """Where water circles back to a tank, corrections creep or oscillate, so they take the secant's length."""
    gain, excess, before = work.throttle_gain[d, lane], (scale - 1.0) * held, work.previous_excess[d, lane]
    iterations = work.progress[lane].iterations
    if (1 < iterations <= _PLAIN_FROM or iterations >= _PLAIN_UNTIL) and before != 0.0:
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
def _throttle_tank(plan: Plan, work: Work, t: int, lane: int, sign: float, may_switch: bool) -> bool:
    """Keep an empty tank's outflow (`sign` 1), or a full one's inflow (-1), down to the flow the other way."""
    node, bit = int(plan.tanks[t].node), only(lane)
    first, last = plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]
    allowed, free, held, sharing = 0.0, 0.0, 0.0, 0
    for k in range(first, last):
        arc = plan.topology.adjacency[k, 0]
        d, flow = plan.edges[arc >> 1].device, work.flow[arc >> 1, lane] * (-sign if arc & 1 else sign)
        sharing += flow > FLOW_TOLERANCE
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
        if work.progress[lane].near_converged:
            work.finding_shares[t] &= ~bit
        return changed
    if (sharing > 1 or work.finding_shares[t] & bit) and not work.has_shares[t] & bit:
        work.finding_shares[t] |= bit
        if held > 0:
            release(plan, work, node, bit)
        if held > 0 or not work.progress[lane].near_converged:
            return changed or held > 0
        work.finding_shares[t], work.has_shares[t] = work.finding_shares[t] & ~bit, work.has_shares[t] | bit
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
def throttle(plan: Plan, work: Work, lanes: int, may_switch: int) -> tuple[int, int]:
    """Hold back the links of the tanks that water passes through at a limit.

    Returns the lanes in which modes changed, and those in which some links are yet to be held back.
    """
    changed, waiting = 0, 0
    for t in range(len(plan.tanks)):
        node = int(plan.tanks[t].node)
        for limit, sign in ((work.empty[node], 1.0), (work.full[node], -1.0)):
            for lane in lanes_in(lanes & limit & plan.passes_through[node]):
                changed |= lane_if(_throttle_tank(plan, work, t, lane, sign, has(may_switch, lane)), lane)
                waiting |= work.finding_shares[t] & only(lane)
    return changed, waiting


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
                release(plan, work, node, bit)
    return found
