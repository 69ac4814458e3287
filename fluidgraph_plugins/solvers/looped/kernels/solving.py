"""From loaded lanes to judged ones: what an instant and a step over time share."""

import math

from fluidgraph_plugins.solvers.looped.kernels.circuits import measure_exchangers
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import is_pump
from fluidgraph_plugins.solvers.looped.kernels.doubts import measure_pressures
from fluidgraph_plugins.solvers.looped.kernels.initialisation import cold_start, restart
from fluidgraph_plugins.solvers.looped.kernels.judging import judge
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, broadcast, load, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import ABOVE_VACUUM, MARGIN, PRESSURE_RISE, Work
from fluidgraph_plugins.solvers.looped.kernels.newton import iterate
from fluidgraph_plugins.solvers.looped.kernels.records import MAX_LIFT, POWER_PUMP, TIGHT_TOLERANCE, WIDTH, Plan
from fluidgraph_plugins.solvers.looped.kernels.speed_control import iterate_with_holds
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.traversal import flood_fill, propagate
from fluidgraph_plugins.solvers.looped.kernels.treatment import keep_useful_flows

SINGLE_PRECISION_ERROR, _CLEAR_MARGIN = 2e-4, 0.03
"""Metres: what single precision may add to an error, and how far heads mostly move in a last step."""
_NOTABLE_RISE = 1.0
"""Metres above normal running. A smaller rise is not worth evaluating the losses again."""


@kernel
def _mark_overlifted(plan: Plan, work: Work) -> None:
    """Put in `overlifted` the kept nodes whose head a constant-power pump sets from beyond `MAX_LIFT`."""
    work.overlifted[:] = 0
    found = 0
    for d in plan.plant.pumps:
        e, work.overlifting[d] = plan.devices[d].edge, 0
        if plan.devices[d].kind == POWER_PUMP:
            lift = load(work.head, plan.edges[e].end) - load(work.head, plan.edges[e].start)
            work.overlifting[d] = (lift > MAX_LIFT) & ~(work.blocked[e] | work.closed[d] | work.active[d])
            lanes = work.overlifting[d] if plan.edges[e].end < plan.topology.free else 0
            work.overlifted[plan.edges[e].end], found = work.overlifted[plan.edges[e].end] | lanes, found | lanes
    if found:
        for e in range(len(plan.edges)):
            edge, d = plan.edges[e], plan.edges[e].device
            joins = all_but(work.blocked[e] | (work.closed[d] | work.active[d] if d >= 0 else 0))
            work.search_arcs[2 * e] = joins if edge.end < plan.topology.free else 0
            downstream_only = edge.start >= plan.topology.free or (d >= 0 and is_pump(plan.devices[d].kind))
            work.search_arcs[2 * e + 1] = 0 if downstream_only else joins
        flood_fill(plan, work, work.overlifted, work.search_arcs)


@kernel
def compute_node_heads(plan: Plan, work: Work) -> None:
    """Put every node's head in `node_head`; NaN where it is cut off, starved or `overlifted`."""
    _mark_overlifted(plan, work)
    for node in range(len(work.head)):
        known = (load(work.share, node) > 0.0) & (absolute(load(work.head_bias, node)) <= 0.0) & ~work.overlifted[node]
        store(work.node_head, node, where(known, load(work.head, node), math.nan))
    propagate(plan, work, work.node_head, math.nan, True)


@kernel
def solve(plan: Plan, work: Work, lanes: int, cold: int) -> int:
    """Solve some lanes, from cold where a warm start fails. Returns those that are solved."""
    solved, trying = 0, lanes
    while trying:
        if len(plan.plant.holds):
            iterate_with_holds(plan, work, trying, cold)
        else:
            iterate(plan, work, trying, cold, len(plan.controls) > 0)
        for lane in range(WIDTH):
            solved |= trying & lane_if(work.progress[lane].solved, lane)
        trying = cold = trying & ~solved & ~cold
        if trying:
            cold_start(plan, work, trying)
            for lane in range(WIDTH):
                restart(work, trying & only(lane), work.progress[lane].tolerance)
    return solved


@kernel
def solve_and_judge(
    plan: Plan, work: Work, tally: Tally, lanes: int, unfinished: int, cold: int
) -> tuple[int, int, int]:
    """Solve the lanes `unfinished`, and judge all `lanes`. Returns those that are solved, and what `judge` does.

    Where a load is too near to its mark to call, the lane goes on to the accuracy of a single analysis. Unless the
    tally wants every head, a lane whose loads are well clear of their marks may next stop on its error estimate.
    """
    count, low_pressure_lanes = 0, 0
    while unfinished:
        lanes &= ~unfinished | solve(plan, work, unfinished, cold)
        margin = measure_exchangers(plan, work, lanes) if len(plan.plant.exchangers) else broadcast(math.inf)
        if len(plan.plant.units):
            keep_useful_flows(plan, work, lanes)
        compute_node_heads(plan, work)
        measure_pressures(work, tally)
        count, low_pressure_lanes = judge(
            work, tally, lanes, minimum(absolute(load(work.totals, ABOVE_VACUUM)), margin)
        )
        unfinished = cold = 0
        for lane in lanes_in(lanes):
            progress, clear = work.progress[lane], 0.0 if has(low_pressure_lanes, lane) else work.totals[MARGIN, lane]
            error_bound = 2 * progress.final_error + SINGLE_PRECISION_ERROR
            progress.verify_residual = (
                tally.needs_all_heads or clear < max(progress.stale_head_error, _CLEAR_MARGIN) + error_bound
            )
            stale = progress.stale_head_error
            rough_rise = stale > _CLEAR_MARGIN and work.totals[PRESSURE_RISE, lane] + stale > _NOTABLE_RISE
            if rough_rise or (stale > 0 and clear < stale + error_bound):
                unfinished |= only(lane)
            elif progress.tolerance > TIGHT_TOLERANCE and work.totals[MARGIN, lane] < error_bound:
                progress.tolerance, unfinished = TIGHT_TOLERANCE, unfinished | only(lane)
    return lanes, count, low_pressure_lanes
