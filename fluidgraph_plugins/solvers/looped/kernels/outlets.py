"""Outflow that depends on pressure: pressure-driven demand, emitters and leaks.

Each outlet's flow is an unknown between bounds. At a bound that its pressure agrees with, it is a fixed demand.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, larger, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_SLACK, LEAST_SLOPE, Plan, Record

_TRACE = 1e-10


@inlined
def most_flow(work: Work, outlet: Record) -> float:
    return float(max(work.demand[outlet.node], 0.0)) if outlet.is_load else math.inf


@kernel
def assemble_outlets(plan: Plan, work: Work, lanes: int) -> None:
    """Add the outlets to the linear system, and their residuals to the error."""
    error = each(0.0)
    for o in range(len(plan.outlets)):
        outlet, row = plan.outlets[o], len(plan.edges) + o
        most, span, stepped = most_flow(work, outlet), load(work.span, o), load(work.outflow, o)
        share, pressure = load(work.share, outlet.node), load(work.head, outlet.node) - outlet.base
        leaning, was_free = pressure + load(work.bias, outlet.node), load(work.conductance, row) > 0.0
        served = (stepped >= most) & (stepped <= most) & (share >= 1.0) & ((leaning >= span) if most > 0 else lanes)
        if not lanes & ~(served & ~was_free):  # as most loads are
            add(work.excess, outlet.node, -most)
            continue
        full_flow, alive, fixed = most if outlet.is_load else outlet.full_flow, share > 0.0, span < 0.0
        flow = where(fixed, share * most, where(alive, smaller(larger(stepped, 0.0), most), 0.0))
        empty = flow <= _TRACE * full_flow
        flow = where(empty, 0.0, flow)
        bound = ~alive | fixed | (empty & (leaning <= HEAD_SLACK)) | ((flow >= most) & (leaning >= span))
        bound |= 0 if most > 0 else lanes
        if empty & ~bound:  # the law has no usable tangent at zero, so start again from a point on it
            by_law = full_flow * power(larger(pressure, HEAD_SLACK) / span, outlet.exponent)
            flow = where(empty & ~bound, smaller(by_law, 0.5 * most), flow)
        some = larger(flow, _TRACE * full_flow)
        part = some / full_flow
        needed = span * (part * part if outlet.exponent == 0.5 else power(part, 1.0 / outlet.exponent))
        residual = where(bound, 0.0, pressure - needed)
        conductance = where(bound, 0.0, 1.0 / larger(needed / (some * outlet.exponent), LEAST_SLOPE))
        # A flow that was moved upsets its node's balance, and one newly bound may leave a zone with no fixed head.
        moved = (magnitude(flow - stepped) > _TRACE * full_flow) | (bound & was_free)
        error += where(moved, math.inf, magnitude(residual))
        store(work.outflow, o, where(lanes, flow, stepped))
        store(work.residual, row, residual)
        store(work.conductance, row, where(lanes, conductance, load(work.conductance, row)))
        add(work.matrix, outlet.node, conductance)
        add(work.excess, outlet.node, 0.0 - flow - conductance * residual)
    add(work.totals, ERROR, error)
