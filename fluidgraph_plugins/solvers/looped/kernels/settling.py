"""From loaded lanes to judged ones: what an instant and a step over time share."""

import math

from fluidgraph_plugins.solvers.looped.kernels.circuits import gauge_exchangers
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import is_pump
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, judge
from fluidgraph_plugins.solvers.looped.kernels.lanes import each, load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.loading import forget, restart
from fluidgraph_plugins.solvers.looped.kernels.memory import MARGIN, Work
from fluidgraph_plugins.solvers.looped.kernels.newton import iterate
from fluidgraph_plugins.solvers.looped.kernels.reach import flood, spread
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, MOST_LIFT, POWER_PUMP, WIDTH, Plan

ROUGH_HEAD, _WELL_CLEAR = 2e-4, 0.03
"""Metres: what single precision may add to an error, and how far heads mostly move in a last step."""


@kernel
def _mark_overlifted(plan: Plan, work: Work) -> None:
    """Put in `marked` the kept nodes whose head a constant-power pump sets from beyond `MOST_LIFT`."""
    work.marked[:] = 0
    found = 0
    for d in range(len(plan.devices)):
        e = plan.devices[d].edge
        if plan.devices[d].kind == POWER_PUMP and plan.edges[e].end < plan.topology.free:
            lift = load(work.head, plan.edges[e].end) - load(work.head, plan.edges[e].start)
            lanes = (lift > MOST_LIFT) & ~(work.blocked[e] | work.closed[d] | work.active[d])
            work.marked[plan.edges[e].end], found = work.marked[plan.edges[e].end] | lanes, found | lanes
    if found:
        for e in range(len(plan.edges)):
            edge, d = plan.edges[e], plan.edges[e].device
            joins = ALL & ~(work.blocked[e] | (work.closed[d] | work.active[d] if d >= 0 else 0))
            work.ways[2 * e] = joins if edge.end < plan.topology.free else 0
            downstream_only = edge.start >= plan.topology.free or (d >= 0 and is_pump(plan.devices[d].kind))
            work.ways[2 * e + 1] = 0 if downstream_only else joins
        flood(plan, work, work.marked, work.ways)


@kernel
def all_heads(plan: Plan, work: Work) -> None:
    """Put every node's head in `field`; NaN where it is cut off, starved or lifted past all reason."""
    _mark_overlifted(plan, work)
    for node in range(len(work.head)):
        known = (load(work.share, node) > 0.0) & (magnitude(load(work.bias, node)) <= 0.0) & ~work.marked[node]
        store(work.field, node, where(known, load(work.head, node), math.nan))
    spread(plan, work, work.field, math.nan, True)


@kernel
def solve(plan: Plan, work: Work, lanes: int, cold: int) -> int:
    """Solve some lanes, from cold where a warm start fails. Returns those that are solved."""
    solved, trying = 0, lanes
    while trying:
        iterate(plan, work, trying, cold, len(plan.controls) > 0)
        for lane in range(WIDTH):
            solved |= trying & work.progress[lane].solved << lane
        trying = cold = trying & ~solved & ~cold
        if trying:
            forget(plan, work, trying)
            for lane in range(WIDTH):
                restart(work, trying & 1 << lane, work.progress[lane].tolerance)
    return solved


@kernel
def settle(plan: Plan, work: Work, tally: Tally, lanes: int, going: int, cold: int) -> tuple[int, int, int]:
    """Solve the lanes `going`, and judge all `lanes`. Returns those that are solved, and what `judge` does.

    Where a load is too near to its mark to call, the lane goes on to the accuracy of a single analysis. Unless the
    tally wants every head, a lane whose loads are well clear of their marks is spared a last look in its next solve.
    """
    count, running_low = 0, 0
    while going:
        lanes &= ~going | solve(plan, work, going, cold)
        margin = gauge_exchangers(plan, work, lanes) if len(plan.plant.exchangers) else each(math.inf)
        all_heads(plan, work)
        count, running_low = judge(work, tally, lanes, margin)
        going = cold = 0
        for lane in range(WIDTH):
            progress, clear = work.progress[lane], 0.0 if running_low >> lane & 1 else work.totals[MARGIN, lane]
            if not lanes >> lane & 1:
                continue
            doubt = 2 * progress.reached + ROUGH_HEAD
            progress.wary = tally.every_head or clear < max(progress.stale, _WELL_CLEAR) + doubt
            if progress.stale > 0 and clear < progress.stale + doubt:
                going |= 1 << lane
            elif progress.tolerance > EXACT and work.totals[MARGIN, lane] < doubt:
                progress.tolerance, going = EXACT, going | 1 << lane
    return lanes, count, running_low
