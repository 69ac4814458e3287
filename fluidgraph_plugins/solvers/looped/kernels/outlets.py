"""Outflow that depends on pressure: pressure-driven demand, emitters and leaks.

Each outlet's flow is an unknown between bounds. At a bound that its pressure agrees with, it is a fixed demand.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, larger, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_SLACK, LEAST_SLOPE, Plan, Work

_TRACE = 1e-10


@kernel
def assemble_outlets(plan: Plan, work: Work) -> None:
    """Add the outlets to the linear system, and their residuals to `totals[0]`."""
    error = each(0.0)
    for o in range(len(plan.outlets)):
        outlet, row = plan.outlets[o], len(plan.edges) + o
        alive, stepped = load(work.share, outlet.node) > 0.0, load(work.outflow, o)
        pressure = load(work.head, outlet.node) - outlet.base
        leaning = pressure + load(work.bias, outlet.node)
        flow = where(alive, smaller(larger(stepped, 0.0), outlet.most), 0.0)
        empty = flow <= _TRACE * outlet.full_flow
        flow = where(empty, 0.0, flow)
        bound = ~alive | (empty & (leaning <= HEAD_SLACK)) | ((flow >= outlet.most) & (leaning >= outlet.span))
        if empty & ~bound:  # the law has no usable tangent at zero, so start again from a point on it
            by_law = outlet.full_flow * power(larger(pressure, HEAD_SLACK) / outlet.span, outlet.exponent)
            flow = where(empty & ~bound, smaller(by_law, 0.5 * outlet.most), flow)
        some = larger(flow, _TRACE * outlet.full_flow)
        needed = outlet.span * power(some / outlet.full_flow, 1.0 / outlet.exponent)
        residual = where(bound, 0.0, pressure - needed)
        conductance = where(bound, 0.0, 1.0 / larger(needed / (some * outlet.exponent), LEAST_SLOPE))
        # A flow that was moved upsets its node's balance, and one newly bound may leave a zone with no fixed head.
        moved = (magnitude(flow - stepped) > _TRACE * outlet.full_flow) | (bound & (load(work.conductance, row) > 0.0))
        error += where(moved, math.inf, magnitude(residual))
        store(work.outflow, o, flow)
        store(work.residual, row, residual)
        store(work.conductance, row, conductance)
        add(work.matrix, outlet.node, conductance)
        add(work.excess, outlet.node, 0.0 - flow - conductance * residual)
    add(work.totals, 0, error)
