"""The status check after each Newton step: how devices, tanks and pressure controls react to the new heads and flows.

In each lane, and in this order:

1. A valve that holds a head takes what its node still lacks.
2. Floating zones are balanced, which shows their devices a head far up or far down.
3. Devices change their modes, and tanks at a limit throttle their links.
4. If nothing changed, a full tank spills where an inflow has nowhere else to go.
5. Those zones are rationed; after any change they get their whole demand back instead, to try again.
6. Only in a near-converged state with no change: limited sources set their zones' heads, and pressure controls act.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels import zones
from fluidgraph_plugins.solvers.looped.kernels.circuits import reopen_vessels
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import (
    MAX_POWER_PUMP_LIFT,
    held_node,
    holds_head,
    prime,
    propose,
    set_variant,
    weighed_imbalance,
)
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import assign, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import EXTRAPOLATION_FLOOR, IMBALANCE_ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import (
    FLOW_TOLERANCE,
    PASSIVE,
    PBV,
    POWER_PUMP,
    PRV,
    SUPPLY_LIMIT,
    WIDTH,
    Indices,
    Plan,
)
from fluidgraph_plugins.solvers.looped.kernels.standbys import covering
from fluidgraph_plugins.solvers.looped.kernels.throttling import open_throttled, spill, throttle

EARLY_ITERATIONS = 10
"""Statuses are checked in each of the first iterations, and later only near convergence, which stops most cycles."""
_CHECK_INTERVAL = 15
"""A wrong mode can keep a state from ever converging, so a check comes this often regardless."""
_JOINT_ITERATIONS = 60
"""After this many iterations only one device changes at a time, which stops the rest."""
_CONTROL_SLACK = 0.0005 * 0.3048


@kernel
def _correct_device_flows(plan: Plan, work: Work, lanes: int, extrapolating: int) -> None:
    """Give each valve that holds a head the flow that this takes, and total the error of head that this leaves."""
    imbalance_error = broadcast(0.0)
    for d in range(len(plan.devices)):
        e, kind = plan.devices[d].edge, plan.devices[d].kind
        if not (holds_head(kind) or kind == POWER_PUMP):
            continue
        edge, flow, working = plan.edges[e], load(work.flow, e), lanes & ~work.blocked[e]
        if kind != POWER_PUMP:
            holding, imbalance = working & work.active[d], load(work.imbalance, held_node(edge, kind))
            # Where water circles back to the valve, the imbalance shrinks slowly: use Aitken's extrapolation.
            ratio, floor = imbalance / load(work.previous_imbalance, d), load(work.totals, EXTRAPOLATION_FLOOR)
            factor = where(extrapolating & (ratio > 0.5) & (ratio < 1.1), 1.0 / maximum(1.0 - ratio, floor), 1.0)
            store(work.previous_imbalance, d, where(holding, imbalance, load(work.previous_imbalance, d)))
            store(work.flow, e, where(holding, flow + factor * imbalance * (-1.0 if kind == PRV else 1.0), flow))
            imbalance_error += where(holding, weighed_imbalance(imbalance, flow), 0.0)
        else:
            # Where the tangent to the hyperbola overshot, return to the curve; against a dead end, far higher up.
            lift, speed = load(work.head, edge.end) - load(work.head, edge.start), load(work.setting, d)
            output = plan.devices[d].coefficient * speed * speed * speed
            stalled = working & ~(work.closed[d] | work.active[d]) & (flow < FLOW_TOLERANCE) & (lift > 0.0)
            stalled &= lift < MAX_POWER_PUMP_LIFT
            store(work.flow, e, where(stalled, output / where(flow < -FLOW_TOLERANCE, lift, MAX_POWER_PUMP_LIFT), flow))
            imbalance_error = where(stalled, math.inf, imbalance_error)
    store(work.totals, IMBALANCE_ERROR, imbalance_error)


@kernel
def _may_switch(plan: Plan, work: Work, d: int, lane: int, floating: bool) -> bool:
    progress, edge = work.progress[lane], plan.edges[plan.devices[d].edge]
    if has(work.blocked[plan.devices[d].edge], lane):
        return False
    if plan.devices[d].kind == SUPPLY_LIMIT and has(work.share_fixed[edge.end], lane) and not progress.near_converged:
        return False  # a rationed zone's last source is just at its limit, so rounding in a large step could tip it
    circulating = len(plan.plant.exchangers) > 0  # water then moves even where none is drawn
    is_open = not has(work.closed[d] | work.active[d], lane)
    if circulating and is_open and plan.devices[d].kind in (PASSIVE, SUPPLY_LIMIT):
        # What sets a circuit's level also makes up the imbalance at a valve that holds a head.
        unbalanced_flow = work.totals[IMBALANCE_ERROR, lane] * plan.plant.design_flow
        if abs(work.flow[plan.devices[d].edge, lane]) < unbalanced_flow:
            return False
    if progress.zones_sealed and not circulating and work.share[edge.start, lane] == work.share[edge.end, lane] == 0.0:
        return False
    if floating and work.zone[edge.start, lane] >= 0 and work.zone[edge.start, lane] == work.zone[edge.end, lane]:
        share = zones.fair_share(work.zones[lane, zones.zone_of(work, int(edge.start), lane)])
        # Until a zone balances, the flows in it mean nothing.
        return (share > 0.0 or circulating) and abs(share - work.share[edge.start, lane]) <= 1e-6
    return True


@kernel
def _switch_devices(plan: Plan, work: Work, count: int, lane: int, floating: bool) -> bool:
    """Carry out the first `count` proposals. Returns whether any device changed its mode."""
    iterations, bit, changed = work.progress[lane].iterations, only(lane), False
    first = (iterations * iterations // 7) % max(len(plan.devices), 1) if iterations > _JOINT_ITERATIONS else 0
    for wrapped in range(2):
        for proposal in work.proposals[:count]:
            d = int(proposal.device)
            differs = bit & ((proposal.closed ^ work.closed[d]) | (proposal.active ^ work.active[d]))
            if not differs or (d < first) != wrapped or not _may_switch(plan, work, d, lane, floating):
                continue
            opening, edge = work.closed[d] & bit, plan.edges[plan.devices[d].edge]
            assign(work.closed, d, bit, proposal.closed)
            assign(work.active, d, bit, proposal.active)
            if opening:
                upstream = work.head[edge.start, lane] + work.head_bias[edge.start, lane]
                forward = (
                    plan.devices[d].one_way or upstream > work.head[edge.end, lane] + work.head_bias[edge.end, lane]
                )
                prime(plan, work, d, bit)
                open_throttled(plan, work, d, lane, forward)
                if plan.devices[d].kind == PBV:
                    work.setting[d, lane] = abs(work.setting[d, lane]) * (1.0 if forward else -1.0)
            work.changed_at[d, lane], changed = iterations, True
            if iterations > _JOINT_ITERATIONS:
                return True
    return changed


@kernel
def _apply_controls_within(plan: Plan, work: Work, lane: int, delay: float) -> bool:
    """Apply the pressure controls up to a delay, in file order. They latch. A cut-off node is below every limit."""
    last, changed = work.last_control, False
    for control in plan.controls:
        last[plan.variants[control.variant].actuator] = len(plan.controls)
    for index in range(len(plan.controls)):
        control = plan.controls[index]
        in_circuit = has(work.connected[control.node], lane) and work.head_bias[control.node, lane] == 0.0
        supplied = work.share[control.node, lane] > 0.0 or in_circuit
        margin = (
            work.head[control.node, lane] + work.head_bias[control.node, lane] - control.head if supplied else -math.inf
        )
        if control.delay <= delay and (margin >= -_CONTROL_SLACK if control.above else margin <= _CONTROL_SLACK):
            last[plan.variants[control.variant].actuator] = index
    for index in range(len(plan.controls)):
        control = plan.controls[index]
        d = plan.variants[control.variant].actuator
        if last[d] == index and control.variant != work.variant[d, lane] and not covering(plan, work, d, lane):
            set_variant(plan, work, int(control.variant), only(lane))
            work.cause[d, lane], changed = control.cause, True
            if d < len(plan.devices):
                work.changed_at[d, lane] = work.progress[lane].iterations
    return changed


@kernel
def apply_pressure_controls(plan: Plan, work: Work, lane: int) -> bool:
    """Test longer delays only if the shorter ones change nothing."""
    delay = 0.0
    while delay < math.inf:
        if _apply_controls_within(plan, work, lane, delay):
            return True
        longer = math.inf
        for control in plan.controls:
            longer = min(longer, control.delay) if control.delay > delay else longer
        delay = longer
    return False


@kernel
def _check_lane(
    plan: Plan, work: Work, kept: Indices, lane: int, floating: bool, controlled: bool, changed: bool
) -> tuple[int, int]:
    progress, redistribute, reconnect = work.progress[lane], False, False
    progress.imbalance_error = work.totals[IMBALANCE_ERROR, lane]
    early = progress.iterations <= EARLY_ITERATIONS
    if floating:
        reconnect = (early or progress.near_converged) and not changed and spill(plan, work, lane)
        changed |= reconnect
        redistribute = zones.ration(work, kept, lane, changed)
    if progress.near_converged and not (changed or redistribute):
        changed = floating and not progress.source_head_lost and zones.restore_source_heads(plan, work, kept, lane)
        changed = changed or (floating and zones.is_unbalanced(work, kept, lane))
        reconnect = controlled and not changed and apply_pressure_controls(plan, work, lane)
    if floating:
        progress.has_floating_zone, progress.zones_sealed = zones.floating_status(work, kept, lane)
        progress.zones_sealed &= early
    if changed or redistribute or reconnect:
        progress.imbalance_error, progress.has_floating_zone, progress.zones_sealed = (
            math.inf,
            progress.has_floating_zone or progress.zones_sealed,
            False,
        )
    elif progress.zones_sealed:
        progress.has_floating_zone = False
    progress.status_checked = progress.near_converged or (
        early and not (controlled or progress.has_floating_zone or progress.source_head_restored)
    )
    return lane_if(redistribute, lane), lane_if(reconnect, lane)


@kernel
def check_status(plan: Plan, work: Work, lanes: int, floating: int, controlled: bool) -> tuple[int, int]:
    """Returns the lanes in which a zone's share of its demand changed, and those in which a control acted."""
    due, extrapolating, redistribute, reconnect = 0, 0, 0, 0
    for lane in range(WIDTH):
        iterations = work.progress[lane].iterations
        due |= lane_if(
            iterations <= EARLY_ITERATIONS or work.progress[lane].near_converged or iterations % _CHECK_INTERVAL == 0,
            lane,
        )
        extrapolating |= lane_if(iterations > EARLY_ITERATIONS and iterations % 4 == 0, lane)
        work.totals[EXTRAPOLATION_FLOOR, lane] = max(iterations / 600, 0.02)  # extrapolating across a kink can cycle
    _correct_device_flows(plan, work, lanes, extrapolating)
    changed, counts = 0, zones.list_floating(plan, work, floating)
    kept, nodes = work.floating_nodes[: counts[0]], work.floating_nodes[: counts[1]]
    for lane in lanes_in(floating):
        changed |= lane_if(zones.balance_zones(plan, work, kept, nodes, work.floating_outlets[: counts[2]], lane), lane)
    count = propose(plan, work, lanes & due)
    for lane in lanes_in(lanes & due):
        progress, is_floating = work.progress[lane], has(floating, lane)
        switched = count > 0 and _switch_devices(plan, work, count, lane, is_floating)
        if (
            is_floating
            and (not switched or progress.iterations > 2 * _JOINT_ITERATIONS)
            and zones.release_source_heads(work, kept, lane)
        ):
            progress.source_head_lost = switched = True
        changed |= lane_if(switched, lane)
    throttled, waiting = throttle(plan, work, lanes, due)
    changed |= throttled
    if len(plan.plant.vessels):
        changed |= reopen_vessels(plan, work, lanes & due)
    for lane in lanes_in(lanes):
        shares, switched_links = _check_lane(
            plan, work, kept, lane, has(floating, lane), controlled, has(changed, lane)
        )
        redistribute, reconnect = redistribute | shares, reconnect | switched_links
        work.progress[lane].status_checked &= not has(waiting, lane)
    return redistribute, reconnect
