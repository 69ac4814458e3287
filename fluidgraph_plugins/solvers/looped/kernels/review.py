"""After each Newton step: what the devices, tanks and pressure controls make of the new heads and flows.

In each lane, and in this order:

1. A valve that holds a head takes the flow that this needs.
2. Zones with no fixed head are surveyed, which shows their devices a head far up or far down.
3. Devices change their modes, and tanks at a limit throttle their links.
4. If nothing changed, a full tank spills where an inflow has nowhere else to go.
5. Those zones are rationed; after any change they get their whole demand back instead, to try again.
6. Only in a state that has settled with no change: supply limits anchor their zones, and pressure controls act.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels import zones
from fluidgraph_plugins.solvers.looped.kernels.circuits import reopen_vessels
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import (
    HIGHEST_POWERED,
    assign,
    held_node,
    holds_head,
    prime,
    propose,
    set_variant,
)
from fluidgraph_plugins.solvers.looped.kernels.lanes import each, larger, load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import CAUTION, LAG, Work
from fluidgraph_plugins.solvers.looped.kernels.records import (
    FLOW_SLACK,
    PASSIVE,
    PBV,
    POWER_PUMP,
    PRV,
    SUPPLY_LIMIT,
    WIDTH,
    Plan,
)
from fluidgraph_plugins.solvers.looped.kernels.standbys import covering
from fluidgraph_plugins.solvers.looped.kernels.tanks import HEAD_PER_FLOW, ease_open, spill, throttle

EAGER_STEPS = 10
"""Devices are reviewed after each of the first steps. Later only settled states count, which stops most cycles."""
_PATIENCE = 15
"""A wrong mode can keep a state from ever settling, so a review comes this often regardless."""
_JOINT_STEPS = 60
"""After this many steps only one device changes at a time, which stops the rest."""
_CONTROL_SLACK = 0.0005 * 0.3048


@kernel
def _follow_devices(plan: Plan, work: Work, lanes: int, leaping: int) -> None:
    """Give each valve that holds a head the flow that this takes, and total the error of head that this leaves."""
    lag = each(0.0)
    for d in range(len(plan.devices)):
        e, kind = plan.devices[d].edge, plan.devices[d].kind
        if not (holds_head(kind) or kind == POWER_PUMP):
            continue
        edge, flow, working = plan.edges[e], load(work.flow, e), lanes & ~work.blocked[e]
        if kind != POWER_PUMP:
            holding, excess = working & work.active[d], load(work.excess, held_node(edge, kind))
            # Where water circles back to the valve, the lag shrinks slowly: leap to where that series ends.
            ratio, caution = excess / load(work.lagged, d), load(work.totals, CAUTION)
            leap = where(leaping & (ratio > 0.5) & (ratio < 1.1), 1.0 / larger(1.0 - ratio, caution), 1.0)
            store(work.lagged, d, where(holding, excess, load(work.lagged, d)))
            store(work.flow, e, where(holding, flow + leap * excess * (-1.0 if kind == PRV else 1.0), flow))
            lag += where(holding, HEAD_PER_FLOW * magnitude(excess) / (magnitude(flow) + 1e-5), 0.0)
        else:
            # Where the tangent to the hyperbola overshot, return to the curve; against a dead end, far higher up.
            lift, speed = load(work.head, edge.end) - load(work.head, edge.start), load(work.setting, d)
            output = plan.devices[d].coefficient * speed * speed * speed
            stalled = working & ~(work.closed[d] | work.active[d]) & (flow < FLOW_SLACK) & (lift > 0.0)
            stalled &= lift < HIGHEST_POWERED
            store(work.flow, e, where(stalled, output / where(flow < -FLOW_SLACK, lift, HIGHEST_POWERED), flow))
            lag = where(stalled, math.inf, lag)
    store(work.totals, LAG, lag)


@kernel
def _may_switch(plan: Plan, work: Work, d: int, lane: int, drifting: bool) -> bool:
    progress, edge = work.progress[lane], plan.edges[plan.devices[d].edge]
    if work.blocked[plan.devices[d].edge] >> lane & 1:
        return False
    if plan.devices[d].kind == SUPPLY_LIMIT and work.anchored[edge.end] >> lane & 1 and not progress.settled:
        return False  # a rationed zone's last source is just at its limit, so rounding in a large step could tip it
    circling = len(plan.plant.exchangers) > 0  # water then moves even where none is drawn
    is_open = not (work.closed[d] | work.active[d]) >> lane & 1
    if circling and is_open and plan.devices[d].kind in (PASSIVE, SUPPLY_LIMIT):
        # What sets a circuit's level also makes up the flow by which a valve that holds a head still lags.
        lagging = work.totals[LAG, lane] * plan.plant.design_flow
        if abs(work.flow[plan.devices[d].edge, lane]) < lagging:
            return False
    if progress.at_rest and not circling and work.share[edge.start, lane] == work.share[edge.end, lane] == 0.0:
        return False
    if drifting and work.field[edge.start, lane] >= 0 and work.field[edge.start, lane] == work.field[edge.end, lane]:
        share = zones.fair_share(work.zones[lane, zones.zone_of(work, int(edge.start), lane)])
        # Until a zone balances, the flows in it mean nothing.
        return (share > 0.0 or circling) and abs(share - work.share[edge.start, lane]) <= 1e-6
    return True


@kernel
def _switch_devices(plan: Plan, work: Work, count: int, lane: int, drifting: bool) -> bool:
    """Carry out the first `count` proposals. Returns whether any device changed its mode."""
    steps, bit, changed = work.progress[lane].steps, 1 << lane, False
    first = (steps * steps // 7) % max(len(plan.devices), 1) if steps > _JOINT_STEPS else 0
    for wrapped in range(2):
        for proposal in work.proposals[:count]:
            d = int(proposal.device)
            differs = bit & (proposal.closed ^ work.closed[d] | proposal.active ^ work.active[d])
            if not differs or (d < first) != wrapped or not _may_switch(plan, work, d, lane, drifting):
                continue
            opening, edge = work.closed[d] & bit, plan.edges[plan.devices[d].edge]
            assign(work.closed, d, bit, proposal.closed)
            assign(work.active, d, bit, proposal.active)
            if opening:
                upstream = work.head[edge.start, lane] + work.bias[edge.start, lane]
                forward = plan.devices[d].one_way or upstream > work.head[edge.end, lane] + work.bias[edge.end, lane]
                prime(plan, work, d, bit)
                ease_open(plan, work, d, lane, forward)
                if plan.devices[d].kind == PBV:
                    work.setting[d, lane] = abs(work.setting[d, lane]) * (1.0 if forward else -1.0)
            work.changed_at[d, lane], changed = steps, True
            if steps > _JOINT_STEPS:
                return True
    return changed


@kernel
def _fire_within(plan: Plan, work: Work, lane: int, delay: float) -> bool:
    """Apply the pressure controls up to a delay, in file order. They latch. A cut-off node is below every limit."""
    last, changed = work.label, False
    for control in plan.controls:
        last[plan.variants[control.variant].actuator] = len(plan.controls)
    for index in range(len(plan.controls)):
        control = plan.controls[index]
        in_circuit = work.alive[control.node] >> lane & 1 and work.bias[control.node, lane] == 0.0
        supplied = work.share[control.node, lane] > 0.0 or in_circuit
        margin = work.head[control.node, lane] + work.bias[control.node, lane] - control.head if supplied else -math.inf
        if control.delay <= delay and (margin >= -_CONTROL_SLACK if control.above else margin <= _CONTROL_SLACK):
            last[plan.variants[control.variant].actuator] = index
    for index in range(len(plan.controls)):
        control = plan.controls[index]
        d = plan.variants[control.variant].actuator
        if last[d] == index and control.variant != work.variant[d, lane] and not covering(plan, work, d, lane):
            set_variant(plan, work, int(control.variant), 1 << lane)
            work.cause[d, lane], changed = control.cause, True
            if d < len(plan.devices):
                work.changed_at[d, lane] = work.progress[lane].steps
    return changed


@kernel
def _fire_controls(plan: Plan, work: Work, lane: int) -> bool:
    """Test longer delays only if the shorter ones change nothing."""
    delay = 0.0
    while delay < math.inf:
        if _fire_within(plan, work, lane, delay):
            return True
        longer = math.inf
        for control in plan.controls:
            longer = min(longer, control.delay) if control.delay > delay else longer
        delay = longer
    return False


@kernel
def _review_lane(plan: Plan, work: Work, lane: int, drifting: bool, controlled: bool, changed: bool) -> tuple[int, int]:
    progress, reshared, rewired = work.progress[lane], False, False
    progress.lag = work.totals[LAG, lane]
    eager = progress.steps <= EAGER_STEPS
    if drifting:
        rewired = (eager or progress.settled) and not changed and spill(plan, work, lane)
        changed |= rewired
        reshared = zones.ration(work, lane, changed)
    if progress.settled and not (changed or reshared):
        changed = drifting and not progress.collapsed and zones.anchor(plan, work, lane)
        changed = changed or (drifting and zones.is_unbalanced(work, lane))
        rewired = controlled and not changed and _fire_controls(plan, work, lane)
    if drifting:
        progress.drifted, progress.at_rest = zones.condition(work, lane)
        progress.at_rest &= eager and not len(plan.outlets)
    if changed or reshared or rewired:
        progress.lag, progress.drifted, progress.at_rest = math.inf, progress.drifted or progress.at_rest, False
    elif progress.at_rest:
        progress.drifted = False
    progress.reviewed = progress.settled or (eager and not (controlled or progress.drifted or progress.anchored))
    return reshared << lane, rewired << lane


@kernel
def review(plan: Plan, work: Work, lanes: int, drifting: int, controlled: bool) -> tuple[int, int]:
    """Returns the lanes in which a zone's share of its demand changed, and those in which a control acted."""
    due, leaping, reshared, rewired = 0, 0, 0, 0
    for lane in range(WIDTH):
        steps = work.progress[lane].steps
        due |= (steps <= EAGER_STEPS or work.progress[lane].settled or steps % _PATIENCE == 0) << lane
        leaping |= (steps > EAGER_STEPS and steps % 4 == 0) << lane
        work.totals[CAUTION, lane] = max(steps / 600, 0.02)  # leaps across a kink can circle, so they grow shorter
    _follow_devices(plan, work, lanes, leaping)
    changed = 0
    for lane in range(WIDTH):
        if drifting >> lane & 1:
            changed |= zones.survey(plan, work, lane) << lane
    count = propose(plan, work, lanes & due)
    for lane in range(WIDTH):
        if (lanes & due) >> lane & 1:
            progress, adrift = work.progress[lane], bool(drifting >> lane & 1)
            switched = count > 0 and _switch_devices(plan, work, count, lane, adrift)
            if adrift and (not switched or progress.steps > 2 * _JOINT_STEPS) and zones.lose_anchor(work, lane):
                progress.collapsed = switched = True
            changed |= switched << lane
    changed |= throttle(plan, work, lanes, due)
    if len(plan.plant.vessels):
        changed |= reopen_vessels(plan, work, lanes & due)
    for lane in range(WIDTH):
        if lanes >> lane & 1:
            shares, wiring = _review_lane(
                plan, work, lane, bool(drifting >> lane & 1), controlled, bool(changed >> lane & 1)
            )
            reshared, rewired = reshared | shares, rewired | wiring
    return reshared, rewired
