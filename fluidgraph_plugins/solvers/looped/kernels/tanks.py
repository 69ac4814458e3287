"""Tanks: their levels, and what their links may carry once they are empty or full.

A tank at a limit holds its head. If it has several links, an empty one passes on what flows in and a full one takes in
what flows out, so the links that would take it past the limit share that flow.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import assign, on_curve
from fluidgraph_plugins.solvers.looped.kernels.lanes import each, larger, load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import LAG, SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.records import FLOW_SLACK, WIDTH, Plan
from fluidgraph_plugins.solvers.looped.kernels.zones import zone_of

HEAD_PER_FLOW = 100.0
"""Metres that a device's whole flow is taken to cost at its far side, to weigh a lag as an error of head."""
STILL = 1e-6 * 0.028317
"""A tank with less inflow or outflow stands still, as in EPANET."""
_CREEPING = 6
_SNAP = 0.501
"""Steps are whole seconds, so a tank this many seconds from a limit has reached it."""


@kernel
def _release(plan: Plan, work: Work, node: int, lanes: int) -> None:
    """Stop throttling a tank's links."""
    for k in range(plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1]):
        work.active[plan.edges[plan.topology.around[k, 0] >> 1].device] &= ~lanes


@kernel
def find_limits(plan: Plan, work: Work, lanes: int) -> int:
    """Note which tanks are empty or full. Returns the lanes in which that changed, where `connect` must follow."""
    rewired = 0
    for t in range(len(plan.tanks)):
        tank, volume, node = plan.tanks[t], load(work.volume, t), int(plan.tanks[t].node)
        empty, full = volume <= tank.empty_below, 0 if tank.overflow else volume >= tank.full_above
        changed = lanes & (empty ^ work.empty[node] | full ^ work.full[node])
        if changed:
            assign(work.empty, node, changed, empty)
            assign(work.full, node, changed, full)
            assign(work.no_exit, node, changed, empty & ~plan.through[node])
            assign(work.no_entry, node, changed, full & ~plan.through[node])
            _release(plan, work, node, changed)
            rewired |= changed
    return rewired


@kernel
def measure_inflows(plan: Plan, work: Work, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        node, inflow = plan.tanks[t].node, each(0.0)
        for k in range(plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1]):
            way = plan.topology.around[k, 0]
            inflow += load(work.flow, way >> 1) * (1.0 if way & 1 else -1.0)
        store(work.inflow, t, where(lanes, where(magnitude(inflow) > STILL, inflow, 0.0), load(work.inflow, t)))


@kernel
def fill(plan: Plan, work: Work, lanes: int) -> None:
    """Let `totals[SECONDS]` pass, and give the tanks their new heads."""
    for t in range(len(plan.tanks)):
        tank, before, inflow = plan.tanks[t], load(work.volume, t), load(work.inflow, t)
        volume = before + inflow * load(work.totals, SECONDS)
        soon = volume + inflow * _SNAP
        volume = where(soon >= tank.most, tank.most, where(soon <= tank.least, tank.least, larger(volume, tank.least)))
        volume = where(lanes & (load(work.totals, SECONDS) > 0.0), volume, before)
        head, rise = on_curve(plan.points, tank, volume)
        store(work.volume, t, volume)
        store(work.head, tank.node, head)
        store(work.rise, t, rise)


@inlined
def _hurried(work: Work, d: int, lane: int, scale: float) -> float:
    """Where water circles back to a tank, corrections creep or seesaw: grow them while they keep their direction."""
    last = float(work.lagged[d, lane])
    gain = min(abs(last) * 1.3, 30.0) if last * (scale - 1.0) > 0 else max(abs(last) / 3, 0.5)
    gain = gain if work.progress[lane].steps > _CREEPING else 1.0
    work.lagged[d, lane] = math.copysign(gain, scale - 1.0)
    return scale if gain == 1.0 else min(max(1.0 + gain * (scale - 1.0), 0.5), 2.0)


@kernel
def ease_open(plan: Plan, work: Work, d: int, lane: int, forward: bool) -> None:
    """Let a link that opens out of an empty tank, or into a full one, begin throttled to a trickle."""
    edge, bit = plan.edges[plan.devices[d].edge], 1 << lane
    giving, taking = (edge.start, edge.end) if forward else (edge.end, edge.start)
    if (work.empty[giving] | work.full[taking]) & bit:
        work.active[d] |= bit
        work.flow[plan.devices[d].edge, lane] = 2 * FLOW_SLACK if forward else -2 * FLOW_SLACK
        assign(work.held_back_at_end, d, bit, bit * (forward != bool(work.empty[giving] & bit)))


@kernel
def _hold_back(plan: Plan, work: Work, node: int, lane: int, sign: float, may_switch: bool) -> bool:
    """Keep an empty tank's outflow (`sign` 1), or a full one's inflow (-1), down to the flow the other way."""
    first, last, bit = plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1], 1 << lane
    allowed, free, held = 0.0, 0.0, 0.0
    for k in range(first, last):
        way = plan.topology.around[k, 0]
        d, flow = plan.edges[way >> 1].device, work.flow[way >> 1, lane] * (-sign if way & 1 else sign)
        if work.active[d] & bit and work.held_back_at_end[d] >> lane & 1 == way & 1 and flow >= 0:
            held += flow
        else:
            allowed, free = allowed - min(flow, 0.0), free + max(flow, 0.0)
    barred, nothing = work.no_exit if sign > 0 else work.no_entry, allowed <= FLOW_SLACK
    changed = may_switch and nothing != bool(barred[node] & bit)
    if changed:
        barred[node] ^= bit
    overdrawn = may_switch and free > allowed + FLOW_SLACK
    if nothing or not (overdrawn or held > 0):
        return changed
    scale = allowed / (free + held) if overdrawn else max(allowed - free, 2 * FLOW_SLACK) / held
    work.totals[LAG, lane] += HEAD_PER_FLOW * abs(scale - 1.0) * held / (held + 1e-5)
    if not overdrawn:
        scale = _hurried(work, plan.edges[plan.topology.around[first, 0] >> 1].device, lane, scale)
    for k in range(first, last):
        way = plan.topology.around[k, 0]
        d, flow = plan.edges[way >> 1].device, work.flow[way >> 1, lane] * (-sign if way & 1 else sign)
        if flow > 0 and overdrawn:
            work.active[d], work.changed_at[d, lane] = work.active[d] | bit, work.progress[lane].steps
            assign(work.held_back_at_end, d, bit, bit * (way & 1))
        if flow > 0 and work.active[d] & bit and work.held_back_at_end[d] >> lane & 1 == way & 1:
            work.flow[way >> 1, lane] *= scale
    return changed or overdrawn


@kernel
def throttle(plan: Plan, work: Work, lanes: int, may_switch: int) -> int:
    """Hold back the links of the tanks that water passes through at a limit. Returns the lanes where modes changed."""
    changed = 0
    for tank in plan.tanks:
        node = int(tank.node)
        for limit, sign in ((work.empty[node], 1.0), (work.full[node], -1.0)):
            for lane in range(WIDTH if lanes & limit & plan.through[node] else 0):
                if (lanes & limit) >> lane & 1:
                    changed |= _hold_back(plan, work, node, lane, sign, bool(may_switch >> lane & 1)) << lane
    return changed


@kernel
def spill(plan: Plan, work: Work, lane: int) -> bool:
    """Open the full tanks beside a zone whose inflow has nowhere else to go. Returns whether there was one."""
    bit, found = 1 << lane, False
    for tank in plan.tanks[: len(plan.tanks) if plan.running else 0]:
        node = int(tank.node)
        for k in range(plan.topology.around_bounds[node], plan.topology.around_bounds[node + 1]):
            other = int(plan.topology.around[k, 1])
            zone = work.zones[lane, zone_of(work, other, lane)]
            if work.full[node] & bit and work.field[other, lane] >= 0 and zone.offered > zone.wanted + FLOW_SLACK:
                work.full[node], work.no_entry[node], found = work.full[node] & ~bit, work.no_entry[node] & ~bit, True
                _release(plan, work, node, bit)
    return found
