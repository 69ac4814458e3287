"""Newton's method on heads and flows together (the global gradient algorithm), as corrections to both."""

import math

from fluidgraph_plugins.solvers.looped.kernels.assembly import assemble
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connecting import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import device_losses
from fluidgraph_plugins.solvers.looped.kernels.elimination import eliminate, label_drifting
from fluidgraph_plugins.solvers.looped.kernels.foresight import foresee
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    add,
    each,
    fused,
    larger,
    load,
    magnitude,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, FORESEEN, STALE, STRIDE, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, spread
from fluidgraph_plugins.solvers.looped.kernels.records import SETTLED, WIDTH, Plan
from fluidgraph_plugins.solvers.looped.kernels.review import EAGER_STEPS, review

MOST_STEPS = 400
_STALLED = 1e-5
"""Below this error, a step that gains nothing has met the limit of rounding."""


@kernel
def _advance(plan: Plan, work: Work, lanes: int) -> None:
    stride, correction = load(work.totals, STRIDE), work.correction
    for node in range(plan.topology.free):
        add(work.head, node, where(lanes, stride * load(correction, node), 0.0))
    foreseen, stale = each(0.0), each(0.0)
    for e in range(len(plan.edges)):
        edge, conductance = plan.edges[e], load(work.conductance, e)
        drive = load(work.residual, e) + (load(correction, edge.start) - load(correction, edge.end))
        change = where(lanes, stride * conductance * drive, 0.0)
        add(work.flow, e, change)
        foreseen = fused(change * change, edge.cold_slope * edge.cold_slope, foreseen)
        stale = larger(where(conductance > 0.0, magnitude(drive), 0.0), stale)
    store(work.totals, FORESEEN, foreseen)
    store(work.totals, STALE, stale)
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
            progress.reached, progress.stale, lanes = error, 0.0, lanes & ~(1 << lane)
            continue
        # Kinks in curves and bounds can make full steps circle. Only a full one restores the balance of flows.
        circling = no_gain and progress.steps > EAGER_STEPS and _STALLED < error < math.inf
        circling &= work.totals[ERROR, lane] > 0.05 * progress.lag  # a lag that creeps needs full steps
        circling |= error == math.inf and progress.steps > 3 * EAGER_STEPS and progress.steps % 3 == 0
        work.totals[STRIDE, lane] = 0.3 + 0.05 * (progress.steps % 7) if circling else 1.0
        progress.error, progress.settled, progress.steps = (
            error,
            error < max(progress.tolerance, SETTLED),
            progress.steps + 1,
        )
    return lanes


@kernel
def assess(plan: Plan, work: Work, lanes: int, cold: int) -> int:
    """The first half of a step: weigh the heads and flows as they stand. Returns the lanes that must go on."""
    device_losses(plan, work, lanes)
    assemble(plan, work, cold)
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
        lanes &= ~foresee(plan, work, lanes & ~cold)
        cold, lanes = 0, assess(plan, work, lanes, 0) if lanes else 0
