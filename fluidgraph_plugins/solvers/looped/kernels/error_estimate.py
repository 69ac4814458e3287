"""An a priori estimate of the error after a Newton step, which saves evaluating every head loss again.

What a step leaves of a pipe's residual is at most its resistance times the square of the change in its flow. Heads
inside chains are then off by up to `stale_head_error`, so `solving` evaluates the losses after all if that matters.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import open_loss
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, add, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import rough_loss
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lane_if
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, PREDICTED_ERROR, RELAXATION, STALE_HEAD_ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.records import TIGHT_TOLERANCE, WIDTH, Plan

_SAFETY = 2.0
"""Approximate resistances are those of usual flows, and smaller flows bend the laws more."""


@kernel
def _within(work: Work, lanes: int) -> int:
    for lane in range(WIDTH):
        progress = work.progress[lane]
        lanes &= ~lane_if(not work.totals[ERROR, lane] + progress.imbalance_error < progress.tolerance, lane)
    return lanes


@kernel
def accept_by_error_estimate(plan: Plan, work: Work, lanes: int) -> int:
    """Retire the lanes that the last step has solved, and return them."""
    for lane in range(WIDTH):
        progress = work.progress[lane]
        plain = (
            progress.status_checked and work.totals[RELAXATION, lane] == 1.0 and progress.tolerance > TIGHT_TOLERANCE
        )
        lanes &= ~lane_if(progress.verify_residual or not plain, lane)
    store(work.totals, ERROR, load(work.totals, PREDICTED_ERROR) * _SAFETY)
    lanes = _within(work, lanes)
    if not lanes:
        return 0
    for d in range(len(plan.devices)):  # their laws have kinks
        e = plan.devices[d].edge
        edge, flow, passing = plan.edges[e], load(work.flow, e), ~(work.blocked[e] | work.closed[d] | work.active[d])
        if lanes & passing:
            loss = open_loss(plan, work, d, flow)[0] + rough_loss(plan.segments[edge.first], flow)
            residual = load(work.head, edge.start) - load(work.head, edge.end) - loss
            add(work.totals, ERROR, where(passing, absolute(residual), 0.0))
    assemble_outlets(plan, work, lanes)
    solved = _within(work, lanes)
    for lane in range(WIDTH):
        progress, error = work.progress[lane], work.totals[ERROR, lane]
        if has(solved, lane):
            progress.solved, progress.final_error, progress.stale_head_error = (
                True,
                error + progress.imbalance_error,
                work.totals[STALE_HEAD_ERROR, lane],
            )
        elif has(lanes, lane) and error == math.inf:  # an outlet was moved, which the next evaluation would not see
            progress.imbalance_error = math.inf
    return solved
