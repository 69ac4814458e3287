"""The linear system of a Newton step."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    add,
    each,
    fused,
    larger,
    load,
    magnitude,
    smaller,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, LEAST_SLOPE, WIDTH, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.zones import FAR

_ROUGH_STEPS = 15
_ROUNDING, _ROUGH_NOISE = 1e-13, 5e-7
"""Of a head, and of a head loss in single precision: what no step can take from a residual.

A head that has run away, as it can in a zone with no fixed head, excuses none.
"""


@inlined
def _drawn_before_break(plan: Plan, work: Work, edge: Record) -> Lanes:
    flow, broken = each(0.0), 0
    for s in range(edge.first, edge.last - 1):
        broken |= work.shut[s]
        flow += where(broken, 0.0, load(work.draw, plan.segments[s].end))
    return flow


@inlined
def _assemble(plan: Plan, work: Work, cold: int, rough: int) -> None:
    """Work out each edge's head loss, build the linear system, and sum the head residuals."""
    for s in range(len(work.matrix)):
        store(work.matrix, s, 0.0)
    for node in range(len(work.excess)):
        store(work.excess, node, 0.0 - load(work.draw, node))
    error, noise = each(0.0), where(rough, -_ROUGH_NOISE, 0.0)
    for e in range(len(plan.edges)):
        edge, rigid = plan.edges[e], int(work.blocked[e])
        flow, loss, slope, taken = load(work.flow, e), each(0.0), each(0.0), each(0.0)
        if rigid:
            flow = where(rigid, _drawn_before_break(plan, work, edge), flow)
            store(work.flow, e, flow)
        if edge.device >= 0:
            loss, slope = load(work.residual, e), load(work.conductance, e)
            rigid |= work.closed[edge.device] | work.active[edge.device]
            # One that has just opened has no slope to go by, and would take a flow past all reason.
            slope = where(magnitude(flow) <= 0.0, larger(slope, edge.cold_slope), slope)
        for s in range(edge.first, edge.last):
            if s > edge.first:
                taken += load(work.draw, plan.segments[s].start)
            drop, steepness = head_loss(plan.segments[s], flow - taken, rough)
            store(work.drop, s, drop)
            loss, slope = loss + drop, slope + steepness

        head = load(work.head, edge.start)
        fall = head - load(work.head, edge.end)
        residual = fall - loss
        conductance = 1.0 / larger(slope, where(cold, edge.cold_slope, LEAST_SLOPE))
        if rigid:
            residual, conductance = where(rigid, 0.0, residual), where(rigid, 0.0, conductance)
        error += larger(
            0.0, fused(smaller(magnitude(head), FAR), -_ROUNDING, fused(magnitude(fall), noise, magnitude(residual)))
        )
        store(work.residual, e, residual)
        store(work.conductance, e, conductance)
        flow = fused(conductance, residual, flow)
        add(work.matrix, min(int(edge.slot), len(work.matrix) - 1), conductance)
        add(work.excess, edge.start, 0.0 - flow)
        add(work.excess, edge.end, flow - taken)
    store(work.totals, ERROR, error)


@kernel
def assemble(plan: Plan, work: Work, cold: int) -> None:
    rough = 0
    for lane in range(WIDTH):
        progress = work.progress[lane]  # noise would keep a zone's share, or a valve's trickle, from coming to rest
        rough |= (progress.tolerance > EXACT and progress.steps < _ROUGH_STEPS and not progress.drifted) << lane
    if rough == ALL and not cold:  # the usual case, compiled for itself
        _assemble(plan, work, 0, ALL)
    else:
        _assemble(plan, work, cold, rough)
