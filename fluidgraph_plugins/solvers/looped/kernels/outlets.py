"""Outflow that depends on pressure: pressure-driven demand, emitters and leaks.

Each outlet's flow is an unknown between bounds. At a bound that its pressure agrees with, it is a fixed demand.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import most_flow
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    absolute,
    add,
    broadcast,
    load,
    maximum,
    minimum,
    rarely,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, OUTLET_DAMPING, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_TOLERANCE, MIN_SLOPE, WIDTH, Plan

_NEGLIGIBLE = 1e-10


@kernel
def assemble_outlets(plan: Plan, work: Work, lanes: int) -> None:
    """Add the outlets to the linear system, and their residuals to the error."""
    for lane in range(WIDTH if len(plan.outlets) else 0):
        work.totals[OUTLET_DAMPING, lane] = min(0.25 + 0.4 * work.progress[lane].iterations, 3.0)
    error, damping = broadcast(0.0), load(work.totals, OUTLET_DAMPING)
    for o in range(len(plan.outlets)):
        outlet, row = plan.outlets[o], len(plan.edges) + o
        most, span, stepped = most_flow(plan, work, o), load(work.span, o), load(work.outflow, o)
        share, pressure = load(work.share, outlet.node), load(work.head, outlet.node) - outlet.base
        biased_pressure, was_free = pressure + load(work.head_bias, outlet.node), load(work.conductance, row) > 0.0
        idle = most <= 0.0
        served = (stepped >= most) & (stepped <= most) & (share >= 1.0) & ((biased_pressure >= span) | idle)
        if not rarely(lanes & ~(served & ~was_free)):  # as most loads are
            add(work.imbalance, outlet.node, 0.0 - most)
            continue
        full_flow, connected, fixed = most if outlet.is_load else broadcast(outlet.full_flow), share > 0.0, span < 0.0
        flow = where(fixed, share * most, where(connected, minimum(maximum(stepped, 0.0), most), 0.0))
        empty = flow <= _NEGLIGIBLE * full_flow
        flow = where(empty, 0.0, flow)
        bound = (
            ~connected
            | fixed
            | (empty & (biased_pressure <= HEAD_TOLERANCE))
            | ((flow >= most) & (biased_pressure >= span))
        )
        bound |= idle
        if empty & ~bound and not outlet.is_load:  # the law has no usable tangent at zero, so start from a point on it
            flow = where(
                empty & ~bound, full_flow * power(maximum(pressure, HEAD_TOLERANCE) / span, outlet.exponent), flow
            )
        some = maximum(flow, _NEGLIGIBLE * full_flow)
        part = some / full_flow
        needed = span * (part * part if outlet.exponent == 0.5 else power(part, 1.0 / outlet.exponent))
        residual = where(bound, 0.0, pressure - needed)
        # Under a low mark, loads would jump between their bounds. Damp each by its distance from its law.
        slope = needed / (some * outlet.exponent) + absolute(residual) * damping * (1.0 / most)
        conductance = where(bound, 0.0, 1.0 / maximum(slope, MIN_SLOPE))
        # A flow that was moved upsets its node's balance, and one newly bound may leave a zone with no fixed head.
        moved = (absolute(flow - stepped) > _NEGLIGIBLE * full_flow) | (bound & was_free)
        error += where(moved, math.inf, absolute(residual))
        store(work.outflow, o, where(lanes, flow, stepped))
        store(work.residual, row, residual)
        store(work.conductance, row, where(lanes, conductance, load(work.conductance, row)))
        add(work.matrix, outlet.node, conductance)
        add(work.imbalance, outlet.node, 0.0 - flow - conductance * residual)
    add(work.totals, ERROR, error)
