"""Newton's method on heads and flows together (the global gradient algorithm), as corrections to both."""

import math

from fluidgraph_plugins.solvers.looped.kernels.assembly import assemble
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import device_losses
from fluidgraph_plugins.solvers.looped.kernels.elimination import eliminate, label_floating_zones
from fluidgraph_plugins.solvers.looped.kernels.error_estimate import accept_by_error_estimate
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    absolute,
    add,
    broadcast,
    fma,
    load,
    maximum,
    rarely,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.masks import count_of, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import (
    ERROR,
    PREDICTED_ERROR,
    RELAXATION,
    STALE_HEAD_ERROR,
    VALVE_TOLERANCE,
    Work,
)
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.records import LOOSE_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.status_checks import EARLY_ITERATIONS, check_status
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, propagate

MAX_ITERATIONS = 400
_STALLED = 1e-5
"""Below this error, a step that gains nothing has met the limit of rounding."""


@kernel
def _apply_corrections(plan: Plan, work: Work, lanes: int) -> None:
    relaxation, correction = load(work.totals, RELAXATION), work.correction
    for node in range(plan.topology.free):
        add(work.head, node, where(lanes, relaxation * load(correction, node), 0.0))
    predicted, stale_head_error = broadcast(0.0), broadcast(0.0)
    for e in range(len(plan.edges)):
        edge, conductance = plan.edges[e], load(work.conductance, e)
        drive = load(work.residual, e) + (load(correction, edge.start) - load(correction, edge.end))
        change = where(lanes, relaxation * conductance * drive, 0.0)
        add(work.flow, e, change)
        predicted = fma(change * change, edge.cold_slope * edge.cold_slope, predicted)
        stale_head_error = maximum(where(conductance > 0.0, absolute(drive), 0.0), stale_head_error)
    store(work.totals, PREDICTED_ERROR, predicted)
    store(work.totals, STALE_HEAD_ERROR, stale_head_error)
    for o in range(len(plan.outlets)):
        row = len(plan.edges) + o
        free = lanes & (load(work.conductance, row) > 0.0)
        if rarely(free):
            drive = load(work.residual, row) + load(correction, plan.outlets[o].node)
            add(work.outflow, o, where(free, relaxation * load(work.conductance, row) * drive, 0.0))


@inlined
def _test_convergence(work: Work, lanes: int) -> int:
    """Retire the lanes that have converged or never will, and choose the others' relaxation."""
    for lane in lanes_in(lanes):
        progress = work.progress[lane]
        error = work.totals[ERROR, lane] + progress.imbalance_error
        no_gain = error > 0.9 * progress.error
        progress.solved = progress.status_checked and (error < progress.tolerance or (error < _STALLED and no_gain))
        if progress.solved or progress.iterations >= MAX_ITERATIONS or math.isnan(error):
            progress.final_error, progress.stale_head_error, lanes = error, 0.0, lanes & ~only(lane)
            continue
        # Kinks in curves and bounds can make full steps cycle. Only a full one restores the balance of flows.
        cycling = no_gain and progress.iterations > EARLY_ITERATIONS and _STALLED < error < math.inf
        cycling &= (
            work.totals[ERROR, lane] > 0.05 * progress.imbalance_error
        )  # a slowly shrinking imbalance needs full steps
        cycling |= error == math.inf and progress.iterations > 3 * EARLY_ITERATIONS and progress.iterations % 3 == 0
        work.totals[RELAXATION, lane] = 0.3 + 0.05 * (progress.iterations % 7) if cycling else 1.0
        progress.error, progress.near_converged, progress.iterations = (
            error,
            error < max(progress.tolerance, LOOSE_TOLERANCE),
            progress.iterations + 1,
        )
    return lanes


@kernel
def evaluate_residuals(plan: Plan, work: Work, lanes: int, cold: int) -> int:
    """The first half of an iteration, at the present heads and flows. Returns the lanes that must go on."""
    device_losses(plan, work, lanes)
    assemble(plan, work, lanes, cold)
    assemble_outlets(plan, work, lanes)
    return _test_convergence(work, lanes)


@kernel
def newton_step(plan: Plan, work: Work, lanes: int, controlled: bool) -> None:
    """The second half: correct them, and let devices and pressure controls react."""
    coupled = 0
    for lane in lanes_in(lanes):  # later, the damped corrections of the status check are safer
        coupled |= lane_if(work.progress[lane].iterations <= EARLY_ITERATIONS, lane)
        work.totals[VALVE_TOLERANCE, lane] = work.progress[lane].tolerance
    floating = eliminate(plan, work, coupled) & lanes
    _apply_corrections(plan, work, lanes)
    for lane in lanes_in(lanes):
        progress = work.progress[lane]
        balanced = progress.zones_sealed and progress.error < math.inf  # a newly bound outlet may float another
        floating = (floating & ~lane_if(balanced, lane)) | lane_if(progress.has_floating_zone, lane)
    if floating:
        label_floating_zones(plan, work)
        propagate(plan, work, work.zone, -1.0, False)
    redistribute, reconnect = check_status(plan, work, lanes, floating, controlled)
    if reconnect:
        connect(plan, work, reconnect)
    if reconnect | redistribute:
        distribute_demands(plan, work)


@kernel
def iterate(plan: Plan, work: Work, lanes: int, cold: int, controlled: bool, most_left: int) -> int:
    """Step the given lanes until each meets its tolerance. To go on to a tighter one, call again.

    Returns the slow lanes that were left, at most `most_left`. Another call takes them on as if nothing had happened.
    """
    lanes = evaluate_residuals(plan, work, lanes, cold)
    while lanes:
        newton_step(plan, work, lanes, controlled)
        lanes &= ~accept_by_error_estimate(plan, work, lanes & ~cold)
        if count_of(lanes) <= most_left:
            break
        cold, lanes = 0, evaluate_residuals(plan, work, lanes, 0)
    return lanes
