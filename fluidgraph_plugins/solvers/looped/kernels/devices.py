"""Pumps, check valves and control valves: their laws and their changes of state. They are few, so go lane by lane."""

import math

from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.records import (
    ACTIVE,
    CLOSED,
    FLOW_SLACK,
    HEAD_SLACK,
    OPEN,
    WIDTH,
    Plan,
    Record,
    Table,
    Work,
)

_TRICKLE = 1e-7


@inlined
def _on_curve(points: Table, variant: Record, flow: float) -> tuple[float, float]:
    """The head and slope of a piecewise linear curve, with its end pieces extended."""
    k = int(variant.first)
    while k + 2 < variant.last and points[k + 1, 0] < flow:
        k += 1
    slope = (points[k + 1, 1] - points[k, 1]) / (points[k + 1, 0] - points[k, 0])
    return points[k, 1] + slope * (flow - points[k, 0]), slope


@inlined
def _open_loss(points: Table, variant: Record, flow: float) -> tuple[float, float]:
    """The head loss of a device that passes water freely, and its derivative."""
    size = abs(flow)
    if variant.kind == r.POWER_PUMP:
        return -variant.coefficient / flow, variant.coefficient / (flow * flow)
    if variant.kind == r.FITTED_PUMP:
        secant = variant.coefficient * max(size, _TRICKLE) ** (variant.exponent - 1.0)
        return secant * flow - variant.setting, max(variant.exponent, 1.0 if size <= _TRICKLE else 0.0) * secant
    if variant.kind == r.CURVE_PUMP:
        gain, slope = _on_curve(points, variant, flow)
        # Left of its first point nothing is known of the curve, so the pump is credited with no more head.
        return (-variant.setting, 0.0) if gain > variant.setting and points[variant.first, 0] > 0 else (-gain, -slope)
    if variant.kind == r.GPV:
        loss, slope = _on_curve(points, variant, max(size, _TRICKLE))
        if size < _TRICKLE:  # a curve that misses the origin would jump there
            return loss * flow / _TRICKLE, loss / _TRICKLE
        return math.copysign(1.0, flow) * loss, slope
    if variant.kind == r.PBV and variant.quadratic * flow * flow <= variant.setting:
        return variant.setting, 0.0
    return variant.quadratic * size * flow, 2.0 * variant.quadratic * size


@inlined
def held_node(edge: Record, variant: Record) -> int:
    return int(edge.end if variant.kind == r.PRV else edge.start)


@inlined
def holds_head(variant: Record, mode: int) -> bool:
    return mode == ACTIVE and (variant.kind == r.PRV or variant.kind == r.PSV)


@kernel
def device_losses(plan: Plan, work: Work, lanes: int) -> None:
    """Add the open devices' laws to their edges, and impose what the others dictate."""
    for node in range(len(work.held)):
        work.held[node] = 0
    for e in range(len(plan.edges)):
        work.rigid[e] = work.blocked[e]
    for d in range(len(plan.devices)):
        e = plan.devices[d]
        for lane in range(WIDTH):
            if not (lanes & ~work.blocked[e]) >> lane & 1:
                continue
            variant, mode = plan.variants[work.variant[d, lane]], work.mode[d, lane]
            if mode == OPEN:
                if variant.kind == r.POWER_PUMP and work.flow[e, lane] <= 0.0:
                    work.flow[e, lane] = variant.nominal_flow
                loss, slope = _open_loss(plan.points, variant, work.flow[e, lane])
                work.residual[e, lane] += loss
                work.conductance[e, lane] += slope
                continue
            work.rigid[e] |= 1 << lane
            if holds_head(variant, mode):
                node = held_node(plan.edges[e], variant)
                work.held[node] |= 1 << lane
                work.head[node, lane] = variant.setting
            else:
                work.flow[e, lane] = 0.0 if mode == CLOSED else variant.setting


@inlined
def _pressure_valve_mode(variant: Record, mode: int, flow: float, held: float, other: float) -> int:
    """A PRV's next mode. `held` and `other` are the heads at its outlet and inlet, above its setting.

    A PSV is the same valve with the flow's direction and the heads' signs reversed.
    """
    if mode == CLOSED:
        if held < -HEAD_SLACK and other > held + HEAD_SLACK:
            return ACTIVE if other > 0.0 else OPEN
        return CLOSED
    # With no flow, a PSV would hold up a pressure that nothing feeds.
    if flow < (FLOW_SLACK if mode == ACTIVE and variant.kind == r.PSV else -FLOW_SLACK):
        return CLOSED
    if mode == ACTIVE:
        return OPEN if other - variant.quadratic * flow * flow < -HEAD_SLACK else ACTIVE
    return ACTIVE if held > HEAD_SLACK else OPEN


@inlined
def next_mode(variant: Record, mode: int, flow: float, upstream: float, downstream: float) -> int:
    kind, setting, fall = variant.kind, variant.setting, upstream - downstream
    if kind == r.PRV:
        return _pressure_valve_mode(variant, mode, flow, downstream - setting, upstream - setting)
    if kind == r.PSV:
        return _pressure_valve_mode(variant, mode, flow, setting - upstream, setting - downstream)
    if mode == ACTIVE:
        return OPEN if fall < variant.quadratic * setting * setting - HEAD_SLACK else ACTIVE
    if mode == CLOSED:
        drive = fall + (setting if r.POWER_PUMP <= kind <= r.CURVE_PUMP else -setting if kind == r.PBV else 0.0)
        return (
            OPEN if (variant.forward and drive > HEAD_SLACK) or (variant.backward and drive < -HEAD_SLACK) else CLOSED
        )
    if (flow < -FLOW_SLACK and not variant.backward) or (flow > FLOW_SLACK and not variant.forward):
        return CLOSED
    return ACTIVE if (kind == r.FCV or kind == r.SUPPLY_LIMIT) and flow > setting + FLOW_SLACK else OPEN


@inlined
def first_mode(variant: Record) -> int:
    return ACTIVE if variant.kind == r.PRV or variant.kind == r.PSV or variant.kind == r.FCV else OPEN
