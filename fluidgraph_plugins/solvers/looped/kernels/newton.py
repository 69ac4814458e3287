"""Newton's method on heads and flows together (the global gradient algorithm), as corrections to both."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import device_losses
from fluidgraph_plugins.solvers.looped.kernels.elimination import eliminate, label_drifting
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, fused, larger, load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import chain_losses
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, connect, spread
from fluidgraph_plugins.solvers.looped.kernels.records import LEAST_SLOPE, SETTLED, WIDTH, Plan, Work
from fluidgraph_plugins.solvers.looped.kernels.review import EAGER_STEPS, review

MOST_STEPS = 400
_ROUNDING = 1e-13
_STALLED = 1e-5
"""Below this error, a step that gains nothing has met the limit of rounding."""
_ERROR, _STRIDE = 0, 1


@kernel
def _assemble(plan: Plan, work: Work, cold: bool) -> None:
    """Build the linear system, and sum the head residuals."""
    for s in range(len(work.matrix)):
        store(work.matrix, s, 0.0)
    for node in range(len(work.excess)):
        store(work.excess, node, 0.0 - load(work.draw, node))
    error = each(0.0)
    for e in range(len(plan.edges)):
        edge, rigid = plan.edges[e], work.rigid[e]
        head = load(work.head, edge.start)
        residual = head - load(work.head, edge.end) - load(work.residual, e)
        conductance = 1.0 / larger(load(work.conductance, e), edge.cold_slope if cold else LEAST_SLOPE)
        if rigid:
            residual, conductance = where(rigid, 0.0, residual), where(rigid, 0.0, conductance)
        error += larger(0.0, fused(magnitude(head), -_ROUNDING, magnitude(residual)))
        store(work.residual, e, residual)
        store(work.conductance, e, conductance)
        flow = fused(conductance, residual, load(work.flow, e))
        add(work.matrix, edge.slot, conductance)
        add(work.excess, edge.start, 0.0 - flow)
        add(work.excess, edge.end, flow - load(work.taken, e))
    store(work.totals, _ERROR, error)


@kernel
def _advance(plan: Plan, work: Work, lanes: int) -> None:
    stride, correction = load(work.totals, _STRIDE), work.correction
    for node in range(plan.free):
        add(work.head, node, where(lanes, stride * load(correction, node), 0.0))
    for e in range(len(plan.edges)):
        drive = load(work.residual, e) + (load(correction, plan.edges[e].start) - load(correction, plan.edges[e].end))
        add(work.flow, e, where(lanes, stride * load(work.conductance, e) * drive, 0.0))
    for o in range(len(plan.outlets)):
        row = len(plan.edges) + o
        drive = load(work.residual, row) + load(correction, plan.outlets[o].node)
        add(work.outflow, o, where(lanes, stride * load(work.conductance, row) * drive, 0.0))


@inlined
def _unfinished(work: Work, lanes: int) -> int:
    """Retire the lanes that have converged or never will, and choose the others' stride."""
    for lane in range(WIDTH):
        if not lanes >> lane & 1:
            continue
        progress = work.progress[lane]
        error = work.totals[_ERROR, lane] + progress.lag
        no_gain = error > 0.9 * progress.error
        progress.solved = progress.reviewed and (error < progress.tolerance or (error < _STALLED and no_gain))
        if progress.solved or progress.steps >= MOST_STEPS or math.isnan(error):
            progress.reached, lanes = error, lanes & ~(1 << lane)
            continue
        # Kinks in curves and bounds can make full steps circle. A part step needs balanced flows to start from.
        circling = no_gain and progress.steps > EAGER_STEPS and _STALLED < error < math.inf
        work.totals[_STRIDE, lane] = 0.3 + 0.05 * (progress.steps % 7) if circling else 1.0
        progress.error, progress.settled, progress.steps = error, error < SETTLED, progress.steps + 1
    return lanes


@kernel
def iterate(plan: Plan, work: Work, lanes: int, cold: bool, controlled: bool) -> None:
    """Step the given lanes until each meets its tolerance. To go on to a tighter one, call again."""
    while True:
        chain_losses(plan, work)
        device_losses(plan, work, lanes)
        _assemble(plan, work, cold)
        assemble_outlets(plan, work)
        lanes, cold = _unfinished(work, lanes), False
        if not lanes:
            return
        drifting = eliminate(plan, work) & lanes
        _advance(plan, work, lanes)
        for lane in range(WIDTH):
            progress = work.progress[lane]
            drifting = drifting & ~(progress.at_rest << lane) | (lanes >> lane & progress.drifted) << lane
        if drifting:
            label_drifting(plan, work)
            spread(plan, work, work.field, -1.0, False)
        reshared, rewired = 0, 0
        for lane in range(WIDTH):
            if lanes >> lane & 1:
                shares, wiring = review(plan, work, lane, bool(drifting >> lane & 1), controlled)
                reshared, rewired = reshared | shares << lane, rewired | wiring << lane
        if rewired:
            connect(plan, work, rewired)
        if rewired | reshared:
            apportion(plan, work)
