"""Newton's method on heads and flows together (the global gradient algorithm), as corrections to both."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connecting import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import device_losses
from fluidgraph_plugins.solvers.looped.kernels.elimination import eliminate, label_drifting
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
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, STRIDE, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, spread
from fluidgraph_plugins.solvers.looped.kernels.records import LEAST_SLOPE, SETTLED, WIDTH, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.review import EAGER_STEPS, review
from fluidgraph_plugins.solvers.looped.kernels.zones import FAR

MOST_STEPS = 400
_ROUNDING = 1e-13
"""Of a head. One that has run away, as it can in a zone with no fixed head, excuses no residual."""
_STALLED = 1e-5
"""Below this error, a step that gains nothing has met the limit of rounding."""


@inlined
def _drawn_before_break(plan: Plan, work: Work, edge: Record) -> Lanes:
    flow, broken = each(0.0), 0
    for s in range(edge.first, edge.last - 1):
        broken |= work.shut[s]
        flow += where(broken, 0.0, load(work.draw, plan.segments[s].end))
    return flow


@kernel
def _assemble(plan: Plan, work: Work, cold: int) -> None:
    """Work out each edge's head loss, build the linear system, and sum the head residuals."""
    for s in range(len(work.matrix)):
        store(work.matrix, s, 0.0)
    for node in range(len(work.excess)):
        store(work.excess, node, 0.0 - load(work.draw, node))
    error = each(0.0)
    for e in range(len(plan.edges)):
        edge, rigid = plan.edges[e], int(work.blocked[e])
        flow, loss, slope, taken = load(work.flow, e), each(0.0), each(0.0), each(0.0)
        if rigid:
            flow = where(rigid, _drawn_before_break(plan, work, edge), flow)
            store(work.flow, e, flow)
        if edge.device >= 0:
            loss, slope = load(work.residual, e), load(work.conductance, e)
            rigid |= work.closed[edge.device] | work.active[edge.device]
        for s in range(edge.first, edge.last):
            if s > edge.first:
                taken += load(work.draw, plan.segments[s].start)
            drop, steepness = head_loss(plan.segments[s], flow - taken)
            store(work.drop, s, drop)
            loss, slope = loss + drop, slope + steepness

        head = load(work.head, edge.start)
        residual = head - load(work.head, edge.end) - loss
        conductance = 1.0 / larger(slope, where(cold, edge.cold_slope, LEAST_SLOPE))
        if rigid:
            residual, conductance = where(rigid, 0.0, residual), where(rigid, 0.0, conductance)
        error += larger(0.0, fused(smaller(magnitude(head), FAR), -_ROUNDING, magnitude(residual)))
        store(work.residual, e, residual)
        store(work.conductance, e, conductance)
        flow = fused(conductance, residual, flow)
        add(work.matrix, edge.slot, conductance)
        add(work.excess, edge.start, 0.0 - flow)
        add(work.excess, edge.end, flow - taken)
    store(work.totals, ERROR, error)


@kernel
def _advance(plan: Plan, work: Work, lanes: int) -> None:
    stride, correction = load(work.totals, STRIDE), work.correction
    for node in range(plan.topology.free):
        add(work.head, node, where(lanes, stride * load(correction, node), 0.0))
    for e in range(len(plan.edges)):
        drive = load(work.residual, e) + (load(correction, plan.edges[e].start) - load(correction, plan.edges[e].end))
        add(work.flow, e, where(lanes, stride * load(work.conductance, e) * drive, 0.0))
    for o in range(len(plan.outlets)):
        row = len(plan.edges) + o
        free = lanes & (load(work.conductance, row) > 0.0)
        if free:
            drive = load(work.residual, row) + load(correction, plan.outlets[o].node)
            add(work.outflow, o, where(free, stride * load(work.conductance, row) * drive, 0.0))


@inlined
def _unfinished(work: Work, lanes: int) -> int:
    """Retire the lanes that have converged or never will, and choose the others' stride."""
    for lane in range(WIDTH):
        if not lanes >> lane & 1:
            continue
        progress = work.progress[lane]
        error = work.totals[ERROR, lane] + progress.lag
        no_gain = error > 0.9 * progress.error
        progress.solved = progress.reviewed and (error < progress.tolerance or (error < _STALLED and no_gain))
        if progress.solved or progress.steps >= MOST_STEPS or math.isnan(error):
            progress.reached, lanes = error, lanes & ~(1 << lane)
            continue
        # Kinks in curves and bounds can make full steps circle. A part step needs balanced flows to start from.
        circling = no_gain and progress.steps > EAGER_STEPS and _STALLED < error < math.inf
        work.totals[STRIDE, lane] = 0.3 + 0.05 * (progress.steps % 7) if circling else 1.0
        progress.error, progress.settled, progress.steps = error, error < SETTLED, progress.steps + 1
    return lanes


@kernel
def assess(plan: Plan, work: Work, lanes: int, cold: int) -> int:
    """The first half of a step: weigh the heads and flows as they stand. Returns the lanes that must go on."""
    device_losses(plan, work, lanes)
    _assemble(plan, work, cold)
    assemble_outlets(plan, work, lanes)
    return _unfinished(work, lanes)


@kernel
def improve(plan: Plan, work: Work, lanes: int, controlled: bool) -> None:
    """The second half: correct them, and let devices and pressure controls react."""
    drifting = eliminate(plan, work) & lanes
    _advance(plan, work, lanes)
    for lane in range(WIDTH):
        progress = work.progress[lane]
        drifting = drifting & ~(progress.at_rest << lane) | (lanes >> lane & progress.drifted) << lane
    if drifting:
        label_drifting(plan, work)
        spread(plan, work, work.field, -1.0, False)
    reshared, rewired = review(plan, work, lanes, drifting, controlled)
    if rewired:
        connect(plan, work, rewired)
    if rewired | reshared:
        apportion(plan, work)


@kernel
def iterate(plan: Plan, work: Work, lanes: int, cold: int, controlled: bool) -> None:
    """Step the given lanes until each meets its tolerance. To go on to a tighter one, call again."""
    lanes = assess(plan, work, lanes, cold)
    while lanes:
        improve(plan, work, lanes, controlled)
        lanes = assess(plan, work, lanes, 0)
