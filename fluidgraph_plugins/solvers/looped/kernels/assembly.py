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
    rarely,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.masks import lane_if
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import raise_two_rows
from fluidgraph_plugins.solvers.looped.kernels.records import (
    ALL,
    HAZEN_WILLIAMS,
    MIN_SLOPE,
    TIGHT_TOLERANCE,
    WIDTH,
    Plan,
    Record,
)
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


@kernel
def _raise_flows(plan: Plan, work: Work) -> None:
    """Fix the flows of broken chains, and fill `raised_flow`. In a loop of their own, the powers wait for nothing."""
    segments, raised, needed = plan.segments, work.raised_flow, False
    for e in range(len(plan.edges)):
        edge, flow = plan.edges[e], load(work.flow, e)
        if rarely(work.blocked[e]):
            flow = where(work.blocked[e], _drawn_before_break(plan, work, edge), flow)
            store(work.flow, e, flow)
        store(raised, edge.first, flow)
        for s in range(edge.first + 1, edge.last):
            flow -= load(work.draw, segments[s].start)
            store(raised, s, flow)
    for segment in segments:
        if segment.law == HAZEN_WILLIAMS:
            needed = True
            break
    for s in range(0, len(raised) if needed else 0, 2):
        raise_two_rows(raised, s)


@inlined
def _segment_loss(
    plan: Plan, work: Work, s: int, flow: Lanes, lanes: int, single_precision: int
) -> tuple[Lanes, Lanes]:
    loss, slope = head_loss(plan.segments[s], flow, single_precision, load(work.raised_flow, s))
    store(work.segment_loss, s, where(lanes, loss, load(work.segment_loss, s)))
    return loss, slope


@inlined
def _assemble(plan: Plan, work: Work, lanes: int, cold: int, single_precision: int) -> None:
    """Work out each edge's head loss, build the linear system, and sum the head residuals."""
    for s in range(len(work.matrix)):
        store(work.matrix, s, 0.0)
    for node in range(len(work.imbalance)):
        store(work.imbalance, node, 0.0 - load(work.draw, node))
    error = broadcast(0.0)
    for e in range(len(plan.edges)):
        edge, flow_fixed, flow = plan.edges[e], int(work.blocked[e]), load(work.flow, e)
        loss, slope = _segment_loss(plan, work, edge.first, flow, lanes, single_precision)
        leaving = flow
        for s in range(edge.first + 1, edge.last):
            leaving -= load(work.draw, plan.segments[s].start)
            drop, gradient = _segment_loss(plan, work, s, leaving, lanes, single_precision)
            loss, slope = loss + drop, slope + gradient
        if rarely(edge.device >= 0):
            flow_fixed |= work.closed[edge.device] | work.active[edge.device]
            own = load(work.conductance, e)
            # One that has just opened has no slope to go by, and would take a flow past all reason.
            own = where(absolute(flow) <= 0.0, maximum(own, edge.cold_slope), own)
            loss, slope = loss + load(work.residual, e), slope + own

        head = load(work.head, edge.start)
        fall = head - load(work.head, edge.end)
        residual = fall - loss
        conductance = 1.0 / maximum(slope, where(cold, edge.cold_slope, MIN_SLOPE))
        if rarely(flow_fixed):
            residual, conductance = where(flow_fixed, 0.0, residual), where(flow_fixed, 0.0, conductance)
        noise = absolute(fall) * _SINGLE_PRECISION_NOISE
        if single_precision != ALL:
            noise = where(single_precision, noise, minimum(absolute(head), BIAS_HEAD) * _ROUNDING)
        error += maximum(0.0, absolute(residual) - noise)
        store(work.residual, e, residual)
        store(work.conductance, e, conductance)
        add(work.matrix, min(int(edge.slot), len(work.matrix) - 1), conductance)
        add(work.imbalance, edge.start, 0.0 - fma(conductance, residual, flow))
        add(work.imbalance, edge.end, fma(conductance, residual, leaving))
    store(work.totals, ERROR, error)


@kernel
def assemble(plan: Plan, work: Work, lanes: int, cold: int) -> None:
    single_precision = 0
    for lane in range(WIDTH):
        progress = work.progress[lane]  # noise would keep a zone's share, or a valve's trickle, from converging
        single_precision |= lane_if(
            progress.tolerance > TIGHT_TOLERANCE
            and progress.iterations < _SINGLE_PRECISION_ITERATIONS
            and not (progress.has_floating_zone and progress.iterations > 1),
            lane,
        )
    _raise_flows(plan, work)
    if single_precision == ALL and not cold:  # the usual case, compiled for itself
        _assemble(plan, work, lanes, 0, ALL)
    else:
        _assemble(plan, work, lanes, cold, single_precision)
