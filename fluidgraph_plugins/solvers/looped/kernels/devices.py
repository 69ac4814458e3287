"""Pumps, check valves and control valves: their laws, and the mode that each would take next.

A device is open, closed or active. Active, it throttles: a PRV or PSV holds a head, an FCV or a supply limit holds its
flow, a link at an empty or full tank carries what `throttling` allows it, and one that is all but shut carries what
the greatest thinkable head would push through it.
"""

from fluidgraph_core.arrays import Floats
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    absolute,
    broadcast,
    fma,
    load,
    maximum,
    minimum,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, has, lanes_in, merged, only
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import (
    ALL,
    FLOW_TOLERANCE,
    HEAD_TOLERANCE,
    MAX_LIFT,
    Plan,
    Record,
)

MAX_POWER_PUMP_LIFT = 2 * MAX_LIFT
"""From this lift on, a constant-power pump follows its tangent, and so has a shut-off head. No result shows that."""
HEAD_PER_FLOW = 100.0
"""Metres that a device's whole flow is taken to cost at its far side, to weigh an imbalance as an error of head."""
_MIN_FLOW = 1e-7
_MAX_NOISE_HEAD = 50.0
"""Rounding leaves stray flows in step with the error that was just corrected, in metres. They must shut nothing."""


@inlined
def is_pump(kind: int) -> bool:
    return r.POWER_PUMP <= kind <= r.CURVE_PUMP


@inlined
def holds_head(kind: int) -> bool:
    return kind == r.PRV or kind == r.PSV


@inlined
def holds_flow(kind: int) -> bool:
    return kind == r.FCV or kind == r.SUPPLY_LIMIT


@inlined
def held_node(edge: Record, kind: int) -> int:
    return int(edge.end if kind == r.PRV else edge.start)


@inlined
def weighed_imbalance(imbalance: Lanes, flow: Lanes) -> Lanes:
    """As an error of head, at a device that carries this flow."""
    return HEAD_PER_FLOW * absolute(imbalance) / (absolute(flow) + 1e-5)


@kernel
def on_curve(points: Floats, owner: Record, x: Lanes) -> tuple[Lanes, Lanes]:
    """The value and slope of a piecewise linear curve, with its end pieces extended."""
    value, slope = broadcast(0.0), broadcast(0.0)
    for k in range(owner.first, owner.last - 1):
        beyond = ALL if k == owner.first else x > points[k, 0]
        if not beyond:
            break
        rise = (points[k + 1, 1] - points[k, 1]) / (points[k + 1, 0] - points[k, 0])
        value, slope = where(beyond, fma(x - points[k, 0], rise, points[k, 1]), value), where(beyond, rise, slope)
    return value, slope


@kernel
def open_loss(plan: Plan, work: Work, d: int, flow: Lanes) -> tuple[Lanes, Lanes]:
    """The head loss of a device that passes water freely, and its derivative."""
    device, size, setting = plan.devices[d], absolute(flow), load(work.setting, d)
    if device.kind == r.POWER_PUMP:
        output = device.coefficient * setting * setting * setting
        on_law = maximum(flow, output * (1 / MAX_POWER_PUMP_LIFT))
        slope = output / (on_law * on_law)
        return slope * (flow - on_law - on_law), slope
    if device.kind == r.FITTED_PUMP:
        secant = device.coefficient * setting * power(maximum(size, _MIN_FLOW) / setting, device.exponent - 1.0)
        exponent = where(size <= _MIN_FLOW, max(device.exponent, 1.0), device.exponent)
        return secant * flow - device.shut_off * setting * setting, exponent * secant
    if device.kind == r.CURVE_PUMP:
        gain, slope = on_curve(plan.points, device, flow / setting)
        # Left of its first point nothing is known of the curve, so the pump is credited with no more head.
        level = gain > device.shut_off if plan.points[device.first, 0] > 0 else 0
        return 0.0 - where(level, device.shut_off, gain) * setting * setting, where(level, 0.0, 0.0 - slope * setting)
    if device.kind == r.GPV:
        some = maximum(size, _MIN_FLOW)  # a curve that misses the origin would jump there
        loss, slope = on_curve(plan.points, device, some)
        secant = maximum(loss, 0.0) / some
        return secant * flow, where((size < _MIN_FLOW) | (loss < 0.0), secant, slope)
    if device.kind == r.SUPPLY_LIMIT and device.one_way:  # a vessel ends with no flow; this keeps it small till then
        return flow / plan.plant.design_flow, broadcast(1.0 / plan.plant.design_flow)
    secant = load(work.quadratic, d) * size
    if device.kind == r.PBV:
        breaking = work.regulating[d] & ~((secant * size > absolute(setting)) & (flow * setting > 0.0))
        return where(breaking, setting, secant * flow), where(breaking, 0.0, secant + secant)
    return secant * flow, secant + secant


@inlined
def prime(plan: Plan, work: Work, d: int, lanes: int) -> None:
    """Start a pump that stands still from a usual flow, since its curve has no usable tangent at none."""
    device = plan.devices[d]
    if is_pump(device.kind):
        flow = load(work.flow, device.edge)
        store(work.flow, device.edge, where(lanes & (flow <= 0.0), load(work.setting, d) * device.nominal_flow, flow))


@inlined
def dead_headed(plan: Plan, work: Work, d: int) -> int:
    """The lanes in which a constant-power pump runs against a dead end. Primed, it would only stall again."""
    edge = plan.edges[plan.devices[d].edge]
    lift = load(work.head, edge.end) - load(work.head, edge.start)
    return int(lift > MAX_POWER_PUMP_LIFT if plan.devices[d].kind == r.POWER_PUMP else 0)


@kernel
def device_losses(plan: Plan, work: Work, lanes: int) -> None:
    """Put the open devices' losses in `residual` and their derivatives in `conductance`; impose what others dictate."""
    work.head_held[:] = 0
    for d in range(len(plan.devices)):
        e, kind = plan.devices[d].edge, plan.devices[d].kind
        working = lanes & ~work.blocked[e]
        if not working:
            continue
        work.head_held[plan.edges[e].start] |= work.is_datum[d]
        closed, active, flow = working & work.closed[d], working & work.active[d], load(work.flow, e)
        if holds_head(kind):
            node = held_node(plan.edges[e], kind)
            work.head_held[node] |= active
            store(work.head, node, where(active, load(work.setting, d), load(work.head, node)))
        elif holds_flow(kind):
            flow = where(active, load(work.setting, d), flow)
        elif kind == r.PASSIVE and active:
            flow = where(active, maximum(minimum(flow, load(work.setting, d)), 0.0 - load(work.setting, d)), flow)
        loss, slope = open_loss(plan, work, d, flow)
        store(work.flow, e, where(closed, 0.0, flow))
        store(work.residual, e, loss)
        store(work.conductance, e, slope)


@inlined
def _pressure_valve_modes(work: Work, d: int, kind: int, flow: Lanes, held: Lanes, other: Lanes) -> tuple[int, int]:
    """Where a PRV would be closed, and active. `held` and `other` are its outlet's and inlet's heads over its setting.

    A PSV is the same valve with the flow's direction and the heads' signs reversed.
    """
    closed, active = work.closed[d], work.active[d]
    opens = closed & (held < -HEAD_TOLERANCE) & (other > held + HEAD_TOLERANCE)
    # With no flow, a PSV would hold up a pressure that nothing feeds.
    shuts = ~closed & (flow < where(active if kind == r.PSV else 0, FLOW_TOLERANCE, -FLOW_TOLERANCE))
    holds = active & ~(other - load(work.quadratic, d) * flow * flow < -HEAD_TOLERANCE)
    takes_over = ~(closed | active) & (held > HEAD_TOLERANCE)
    return (closed & ~opens) | shuts, (opens & (other > 0.0)) | ((holds | takes_over) & ~shuts)


@inlined
def _next_modes(plan: Plan, work: Work, d: int) -> tuple[int, int]:
    """The lanes in which a device would be closed, and those in which it would be active."""
    device, closed, active, regulating = plan.devices[d], work.closed[d], work.active[d], work.regulating[d]
    edge, kind, flow, setting = (
        plan.edges[device.edge],
        device.kind,
        load(work.flow, device.edge),
        load(work.setting, d),
    )
    upstream = load(work.head, edge.start) + load(work.head_bias, edge.start)
    downstream = load(work.head, edge.end) + load(work.head_bias, edge.end)
    fall, forward = upstream - downstream, ~(work.no_outflow[edge.start] | work.no_inflow[edge.end])
    backward = 0 if device.one_way else ~(work.no_outflow[edge.end] | work.no_inflow[edge.start])

    drive = fall + device.shut_off * setting * setting if is_pump(kind) else fall
    drive = fall + 2 * MAX_POWER_PUMP_LIFT if kind == r.POWER_PUMP else drive
    needed = where(regulating if kind == r.PBV else 0, absolute(setting), 0.0) + HEAD_TOLERANCE
    opens = (forward & (drive > needed)) | (backward & (0.0 - drive > needed))
    if kind == r.PBV:  # it shuts before water can turn round
        forward, backward = forward & ~(regulating & (setting < 0.0)), backward & ~(regulating & (setting > 0.0))
    noise = fma(minimum(load(work.totals, ERROR), _MAX_NOISE_HEAD), FLOW_TOLERANCE, FLOW_TOLERANCE)
    shuts = ((flow < 0.0 - noise) & ~backward) | ((flow > noise) & ~forward)
    closed = (closed & ~opens) | (~closed & shuts)

    if active:  # it opens once even that would not pass its flow
        spare = fall - load(work.segment_loss, edge.first) - open_loss(plan, work, d, flow)[0]
        active &= ~(where(flow < 0.0, 0.0 - spare, spare) < -HEAD_TOLERANCE)
    if holds_flow(kind):
        active |= regulating & ~(work.closed[d] | work.active[d]) & (flow > setting + FLOW_TOLERANCE)
    elif kind == r.PASSIVE:
        active |= ~(work.closed[d] | work.active[d]) & (absolute(flow) > setting + FLOW_TOLERANCE)
    elif holds_head(kind):
        sign = 1.0 if kind == r.PRV else -1.0
        held, other = (downstream, upstream) if kind == r.PRV else (upstream, downstream)
        own = _pressure_valve_modes(work, d, kind, flow, (held - setting) * sign, (other - setting) * sign)
        closed, active = merged(closed, regulating, own[0]), own[1] & regulating
    return closed & ALL, active & ~closed & ALL


@kernel
def propose(plan: Plan, work: Work, lanes: int) -> int:
    """List the devices that would change their mode in some of these lanes, and return how many they are."""
    count = 0
    for d in range(len(plan.devices)):
        working = lanes & ~work.blocked[plan.devices[d].edge]
        if working:
            closed, active = _next_modes(plan, work, d)
            if working & ((closed ^ work.closed[d]) | (active ^ work.active[d])):
                proposal = work.proposals[count]
                proposal.device, proposal.closed, proposal.active = d, closed, active
                count += 1
    return count


@inlined
def variant_in_effect(plan: Plan, work: Work, a: int, lane: int) -> int:
    """The one that an actuator is commanded to be, or what overrides that."""
    commanded = int(work.variant[a, lane])
    if not has(work.overridden[a], lane):
        return commanded
    imposed = int(work.when_off[a, lane] if plan.variants[commanded].closed else work.when_on[a, lane])
    return commanded if imposed < 0 else imposed


@kernel
def set_variant(plan: Plan, work: Work, number: int, lanes: int) -> None:
    """Command an actuator to be one of its variants. `connect` must follow."""
    a = int(plan.variants[number].actuator)
    for lane in lanes_in(lanes):
        work.variant[a, lane] = number
    _put_into_effect(plan, work, number, lanes & ~work.overridden[a])
    for lane in lanes_in(lanes & work.overridden[a]):
        _put_into_effect(plan, work, variant_in_effect(plan, work, a, lane), only(lane))


@kernel
def override(plan: Plan, work: Work, a: int, lane: int, when_on: int, when_off: int) -> None:
    """Have an actuator work as other variants than those commanded, or with -1 as those. `connect` must follow."""
    before = variant_in_effect(plan, work, a, lane)
    work.when_on[a, lane], work.when_off[a, lane] = when_on, when_off
    assign(work.overridden, a, only(lane), all_if(max(when_on, when_off) >= 0))
    after = variant_in_effect(plan, work, a, lane)
    if after != before:
        _put_into_effect(plan, work, after, only(lane))


@kernel
def stick_valves(plan: Plan, work: Work) -> None:
    """Open wide the valves that `out` says are stuck, and give those that no longer are back to their controls."""
    for d in plan.plant.regulators:
        stuck = work.out[len(plan.segments) + len(work.demand) + d]
        changed, work.stuck_open[d] = stuck ^ work.stuck_open[d], stuck
        for lane in lanes_in(changed):
            _put_into_effect(plan, work, variant_in_effect(plan, work, d, lane), only(lane))


@inlined
def held_speed(work: Work, pump: Record) -> Lanes:
    return minimum(maximum(load(work.hold_speed, pump.hold), pump.min_speed), pump.max_speed)


@kernel
def _put_into_effect(plan: Plan, work: Work, number: int, lanes: int) -> None:
    variant = plan.variants[number]
    a = int(variant.actuator)
    stuck = work.stuck_open[a] if a < len(plan.devices) else 0
    assign(work.off, a, lanes, all_if(variant.closed) & ~stuck)
    if a >= len(plan.devices):
        s = plan.topology.switched[a - len(plan.devices)]
        work.shut[s] = work.out[s] | work.off[a]
        return
    kind = plan.devices[a].kind
    assign(work.regulating, a, lanes, all_if(variant.regulating) & ~stuck)
    assign(work.closed, a, lanes, 0)
    assign(work.active, a, lanes, all_if(variant.regulating and (holds_head(kind) or kind == r.FCV)) & ~stuck)
    setting = held_speed(work, plan.devices[a]) if plan.devices[a].hold >= 0 else broadcast(variant.setting)
    store(work.setting, a, where(lanes, setting, load(work.setting, a)))
    store(work.quadratic, a, where(lanes, variant.quadratic, load(work.quadratic, a)))
    prime(plan, work, a, lanes)
    if kind == r.PBV:  # rounding turns no idle one round
        backwards = lanes & (load(work.flow, plan.devices[a].edge) < -FLOW_TOLERANCE)
        store(work.setting, a, where(backwards, -variant.setting, load(work.setting, a)))
