"""The linear system of a Newton step."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    absolute,
    add,
    broadcast,
    fma,
    load,
    maximum,
    minimum,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.masks import lane_if
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, MIN_SLOPE, TIGHT_TOLERANCE, WIDTH, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.zones import BIAS_HEAD

_SINGLE_PRECISION_ITERATIONS = 15
_ROUNDING, _SINGLE_PRECISION_NOISE = 1e-13, 5e-7
"""Of a head, and of a head loss in single precision: what no step can take from a residual.

A head that has run away, as it can in a zone with no fixed head, excuses none.
"""


@inlined
def _drawn_before_break(plan: Plan, work: Work, edge: Record) -> Lanes:
    flow, broken = broadcast(0.0), 0
    for s in range(edge.first, edge.last - 1):
        broken |= work.shut[s]
        flow += where(broken, 0.0, load(work.draw, plan.segments[s].end))
    return flow


@inlined
def _assemble(plan: Plan, work: Work, lanes: int, cold: int, single_precision: int) -> None:
    """Work out each edge's head loss, build the linear system, and sum the head residuals."""
    for s in range(len(work.matrix)):
        store(work.matrix, s, 0.0)
    for node in range(len(work.imbalance)):
        store(work.imbalance, node, 0.0 - load(work.draw, node))
    error, noise = broadcast(0.0), where(single_precision, -_SINGLE_PRECISION_NOISE, 0.0)
    for e in range(len(plan.edges)):
        edge, flow_fixed = plan.edges[e], int(work.blocked[e])
        flow, loss, slope, taken = load(work.flow, e), broadcast(0.0), broadcast(0.0), broadcast(0.0)
        if flow_fixed:
            flow = where(flow_fixed, _drawn_before_break(plan, work, edge), flow)
            store(work.flow, e, flow)
        if edge.device >= 0:
            loss, slope = load(work.residual, e), load(work.conductance, e)
            flow_fixed |= work.closed[edge.device] | work.active[edge.device]
            # One that has just opened has no slope to go by, and would take a flow past all reason.
            slope = where(absolute(flow) <= 0.0, maximum(slope, edge.cold_slope), slope)
        for s in range(edge.first, edge.last):
            if s > edge.first:
                taken += load(work.draw, plan.segments[s].start)
            drop, gradient = head_loss(plan.segments[s], flow - taken, single_precision)
            store(work.segment_loss, s, where(lanes, drop, load(work.segment_loss, s)))
            loss, slope = loss + drop, slope + gradient

        head = load(work.head, edge.start)
        fall = head - load(work.head, edge.end)
        residual = fall - loss
        conductance = 1.0 / maximum(slope, where(cold, edge.cold_slope, MIN_SLOPE))
        if flow_fixed:
            residual, conductance = where(flow_fixed, 0.0, residual), where(flow_fixed, 0.0, conductance)
        error += maximum(
            0.0, fma(minimum(absolute(head), BIAS_HEAD), -_ROUNDING, fma(absolute(fall), noise, absolute(residual)))
        )
        store(work.residual, e, residual)
        store(work.conductance, e, conductance)
        flow = fma(conductance, residual, flow)
        add(work.matrix, min(int(edge.slot), len(work.matrix) - 1), conductance)
        add(work.imbalance, edge.start, 0.0 - flow)
        add(work.imbalance, edge.end, flow - taken)
    store(work.totals, ERROR, error)


@kernel
def assemble(plan: Plan, work: Work, lanes: int, cold: int) -> None:
    single_precision = 0
    for lane in range(WIDTH):
        progress = work.progress[lane]  # noise would keep a zone's share, or a valve's trickle, from converging
        single_precision |= lane_if(
            progress.tolerance > TIGHT_TOLERANCE
            and progress.iterations < _SINGLE_PRECISION_ITERATIONS
            and (not progress.has_floating_zone),
            lane,
        )
    if single_precision == ALL and not cold:  # the usual case, compiled for itself
        _assemble(plan, work, lanes, 0, ALL)
    else:
        _assemble(plan, work, lanes, cold, single_precision)
