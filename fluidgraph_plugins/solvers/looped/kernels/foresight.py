"""Telling that a Newton step has converged without working out every head loss again.

What a step leaves of a pipe's residual is at most its resistance times the square of the change in its flow. Heads
inside chains then lag by up to `progress.stale`, so `settling` has the losses worked out after all if that matters.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import open_loss
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, FORESEEN, STALE, STRIDE, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import assemble_outlets
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, WIDTH, Plan

_SAFETY = 2.0
"""Rough resistances are those of usual flows, and smaller flows bend the laws more."""


@kernel
def _within(work: Work, lanes: int) -> int:
    for lane in range(WIDTH):
        progress = work.progress[lane]
        lanes &= ~((not work.totals[ERROR, lane] + progress.lag < progress.tolerance) << lane)
    return lanes


@kernel
def foresee(plan: Plan, work: Work, lanes: int) -> int:
    """Retire the lanes that the last step has solved, and return them."""
    for lane in range(WIDTH):
        progress = work.progress[lane]
        plain = progress.reviewed and work.totals[STRIDE, lane] == 1.0 and progress.tolerance > EXACT
        lanes &= ~((progress.wary or not plain) << lane)
    store(work.totals, ERROR, load(work.totals, FORESEEN) * _SAFETY)
    lanes = _within(work, lanes)
    if not lanes:
        return 0
    for d in range(len(plan.devices)):  # their laws have kinks
        e = plan.devices[d].edge
        edge, flow, passing = plan.edges[e], load(work.flow, e), ~(work.blocked[e] | work.closed[d] | work.active[d])
        if lanes & passing:
            loss = open_loss(plan, work, d, flow)[0] + head_loss(plan.segments[edge.first], flow, ALL)[0]
            residual = load(work.head, edge.start) - load(work.head, edge.end) - loss
            add(work.totals, ERROR, where(passing, magnitude(residual), 0.0))
    assemble_outlets(plan, work, lanes)
    solved = _within(work, lanes)
    for lane in range(WIDTH):
        progress, error = work.progress[lane], work.totals[ERROR, lane]
        if solved >> lane & 1:
            progress.solved, progress.reached, progress.stale = True, error + progress.lag, work.totals[STALE, lane]
        elif lanes >> lane & 1 and error == math.inf:  # an outlet was moved, which the next look would not see
            progress.lag = math.inf
    return solved
