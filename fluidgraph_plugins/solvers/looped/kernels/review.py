"""After each Newton step: what the devices and pressure controls make of the new heads and flows."""

import math

from fluidgraph_plugins.solvers.looped.kernels import zones
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import first_mode, held_node, holds_head, next_mode
from fluidgraph_plugins.solvers.looped.kernels.records import (
    CLOSED,
    FLOW_SLACK,
    OPEN,
    POWER_PUMP,
    PRV,
    SUPPLY_LIMIT,
    Plan,
    Work,
)

EAGER_STEPS = 10
"""Devices are reviewed after each of the first steps. Later only settled states count, which stops most cycles."""
_PATIENCE = 15
"""A wrong mode can keep a state from ever settling, so a review comes this often regardless."""
_JOINT_STEPS = 60
"""After this many steps only one device changes at a time, which stops the rest."""
_CONTROL_SLACK = 0.0005 * 0.3048
_DEAD_HEAD = 1e4
"""A constant-power pump that has this lift and still moves nothing works against a dead end."""
_HEAD_PER_FLOW = 100.0
"""Metres that a valve's whole flow is taken to cost at its far side, to weigh a lag as an error of head."""


@kernel
def _follow_devices(plan: Plan, work: Work, lane: int) -> float:
    """Give each valve that holds a head the flow that this takes. Returns the error of head that this leaves behind."""
    lag, steps = 0.0, work.progress[lane].steps
    for d in range(len(plan.devices)):
        e, variant = plan.devices[d], plan.variants[work.variant[d, lane]]
        if work.blocked[e] >> lane & 1:
            continue
        edge, flow = plan.edges[e], work.flow[e, lane]
        if holds_head(variant, work.mode[d, lane]):
            excess = work.excess[held_node(edge, variant), lane]
            # Where water circles back to the valve, the lag shrinks slowly: leap to where that series ends.
            ratio, work.lagged[d, lane] = excess / work.lagged[d, lane], excess
            leap = 1.0 / max(1.0 - ratio, 0.02) if steps > EAGER_STEPS and steps % 4 == 0 and 0.5 < ratio < 1.1 else 1.0
            work.flow[e, lane] = flow + leap * (-excess if variant.kind == PRV else excess)
            lag += _HEAD_PER_FLOW * abs(excess) / (abs(flow) + 1e-5)
        elif variant.kind == POWER_PUMP and work.mode[d, lane] == OPEN and flow < FLOW_SLACK:
            # The tangent to the hyperbola reached zero, so return to the curve, at a higher lift.
            lift, lag = work.head[edge.end, lane] - work.head[edge.start, lane], math.inf
            work.flow[e, lane] = variant.coefficient / (lift if flow < -FLOW_SLACK else 10.0 * lift)
            if lift > _DEAD_HEAD:
                work.mode[d, lane], work.changed_at[d, lane] = CLOSED, steps
    return lag


@kernel
def _switch_devices(plan: Plan, work: Work, lane: int, drifting: bool) -> bool:
    """Returns whether any device changed its mode."""
    steps, count, changed = work.progress[lane].steps, len(plan.devices), False
    for turn in range(count):
        d = (turn + steps * steps // 7) % count if steps > _JOINT_STEPS else turn
        e, variant, mode = plan.devices[d], plan.variants[work.variant[d, lane]], work.mode[d, lane]
        start, end = plan.edges[e].start, plan.edges[e].end
        if work.blocked[e] >> lane & 1:
            continue
        if variant.kind == SUPPLY_LIMIT and work.anchored[end] >> lane & 1 and not work.progress[lane].settled:
            continue  # a rationed zone's last source is just at its limit, so rounding in a large step could tip it
        if work.progress[lane].at_rest and work.share[start, lane] == work.share[end, lane] == 0.0:
            continue
        if drifting and work.field[start, lane] >= 0 and work.field[start, lane] == work.field[end, lane]:
            share = zones.fair_share(work.zones[zones.zone_of(work, int(start), lane)])
            if share == 0.0 or abs(share - work.share[start, lane]) > 1e-6:
                continue  # flows inside a zone mean nothing until it balances
        before, after = work.bias[start, lane], work.bias[end, lane]
        if variant.kind == POWER_PUMP and mode == CLOSED:
            new = OPEN if after < zones.FAR and (before > after or before == after == 0.0) else CLOSED
        else:
            upstream, downstream = work.head[start, lane] + before, work.head[end, lane] + after
            new = next_mode(variant, int(mode), work.flow[e, lane], upstream, downstream)
        if new != mode:
            if mode == CLOSED:
                work.flow[e, lane] = variant.nominal_flow
            work.mode[d, lane], work.changed_at[d, lane], changed = new, steps, True
            if steps > _JOINT_STEPS:
                break
    return changed


@kernel
def _fire_controls(plan: Plan, work: Work, lane: int) -> bool:
    """Apply the pressure controls in file order. They latch. A node that is cut off is below every limit."""
    wanted, changed = work.label, False
    for control in plan.controls:
        wanted[control.device] = work.variant[control.device, lane]
    for control in plan.controls:
        supplied = work.share[control.node, lane] > 0.0
        margin = work.head[control.node, lane] + work.bias[control.node, lane] - control.head if supplied else -math.inf
        if margin >= -_CONTROL_SLACK if control.above else margin <= _CONTROL_SLACK:
            wanted[control.device] = control.variant
    for control in plan.controls:
        d = control.device
        if wanted[d] != work.variant[d, lane]:
            variant = plan.variants[wanted[d]]
            work.variant[d, lane], work.mode[d, lane] = wanted[d], first_mode(variant)
            work.flow[plan.devices[d], lane] = variant.nominal_flow
            work.changed_at[d, lane], changed = work.progress[lane].steps, True
    return changed


@kernel
def review(plan: Plan, work: Work, lane: int, drifting: bool, controlled: bool) -> tuple[bool, bool]:
    """Returns whether any zone's share of its demand changed, and whether a control acted."""
    progress, reshared, rewired = work.progress[lane], False, False
    progress.lag = _follow_devices(plan, work, lane)
    changed = drifting and zones.survey(plan, work, lane)
    eager = progress.steps <= EAGER_STEPS
    if eager or progress.settled or progress.steps % _PATIENCE == 0:
        switched = _switch_devices(plan, work, lane, drifting)
        if drifting and (not switched or progress.steps > 2 * _JOINT_STEPS) and zones.lose_anchor(work, lane):
            progress.collapsed = switched = True
        changed |= switched
    if drifting:
        reshared = zones.ration(work, lane, changed)
    if progress.settled and not (changed or reshared):
        changed = drifting and (
            (not progress.collapsed and zones.anchor(plan, work, lane)) or zones.is_unbalanced(work, lane)
        )
        rewired = controlled and not changed and _fire_controls(plan, work, lane)
    if drifting:
        progress.drifted, progress.at_rest = zones.condition(work, lane)
        progress.at_rest &= eager and not len(plan.outlets)
    if changed or reshared or rewired:
        progress.lag, progress.drifted, progress.at_rest = math.inf, progress.drifted or progress.at_rest, False
    elif progress.at_rest:
        progress.drifted = False
    progress.reviewed = progress.settled or (eager and not (controlled or progress.drifted or progress.anchored))
    return reshared, rewired
