"""Outflow that depends on pressure: pressure-driven demand, emitters and leaks.

Each outlet's flow is an unknown between bounds. At a bound that its pressure agrees with, it is a fixed demand.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, larger, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import CAUTION, ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_SLACK, LEAST_SLOPE, WIDTH, Plan, Record

_TRACE = 1e-10


@inlined
def most_flow(work: Work, outlet: Record) -> float:
    return float(max(work.demand[outlet.node], 0.0)) if outlet.is_load else math.inf


@kernel
def assemble_outlets(plan: Plan, work: Work, lanes: int) -> None:
    """Add the outlets to the linear system, and their residuals to the error."""
    for lane in range(WIDTH if len(plan.outlets) else 0):
        work.totals[CAUTION, lane] = min(0.25 + 0.4 * work.progress[lane].steps, 3.0)
    error, caution = each(0.0), load(work.totals, CAUTION)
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
        if empty & ~bound and not outlet.is_load:  # the law has no usable tangent at zero, so start from a point on it
            flow = where(empty & ~bound, full_flow * power(larger(pressure, HEAD_SLACK) / span, outlet.exponent), flow)
        some = larger(flow, _TRACE * full_flow)
        part = some / full_flow
        needed = span * (part * part if outlet.exponent == 0.5 else power(part, 1.0 / outlet.exponent))
        residual = where(bound, 0.0, pressure - needed)
        # Under a low mark, loads would leap from bound to bound in turn. Further from its law, each moves less readily.
        slope = needed / (some * outlet.exponent) + magnitude(residual) * caution * (1 / most)
        conductance = where(bound, 0.0, 1.0 / larger(slope, LEAST_SLOPE))
        # A flow that was moved upsets its node's balance, and one newly bound may leave a zone with no fixed head.
        moved = (magnitude(flow - stepped) > _TRACE * full_flow) | (bound & was_free)
        error += where(moved, math.inf, magnitude(residual))
        store(work.outflow, o, where(lanes, flow, stepped))
        store(work.residual, row, residual)
        store(work.conductance, row, where(lanes, conductance, load(work.conductance, row)))
        add(work.matrix, outlet.node, conductance)
        add(work.excess, outlet.node, 0.0 - flow - conductance * residual)
    add(work.totals, ERROR, error)
