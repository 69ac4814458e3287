"""From loaded lanes to judged ones: what an instant and a step over time share."""

import math

from fluidgraph_plugins.solvers.looped.kernels.circuits import measure_exchangers
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.doubts import measure_pressures
from fluidgraph_plugins.solvers.looped.kernels.initialisation import cold_start, restart
from fluidgraph_plugins.solvers.looped.kernels.judging import judge
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, broadcast, load, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import count_of, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import ABOVE_VACUUM, MARGIN, PRESSURE_RISE, Work
from fluidgraph_plugins.solvers.looped.kernels.newton import iterate
from fluidgraph_plugins.solvers.looped.kernels.overlifting import blank_excessive_heads, mark_overlifted
from fluidgraph_plugins.solvers.looped.kernels.records import TIGHT_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.speed_control import iterate_with_holds
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.traversal import propagate
from fluidgraph_plugins.solvers.looped.kernels.treatment import keep_useful_flows

SINGLE_PRECISION_ERROR, _CLEAR_MARGIN = 2e-4, 0.03
"""Metres: what single precision may add to an error, and how far heads mostly move in a last step."""
_NOTABLE_RISE = 1.0
"""Metres above normal running. A smaller rise is not worth evaluating the losses again."""


@kernel
def compute_node_heads(plan: Plan, work: Work) -> None:
    """Put every node's head in `node_head`; NaN where it is cut off, starved or `overlifted`."""
    partly_known = mark_overlifted(plan, work)
    for node in range(len(work.head)):
        known = (load(work.share, node) > 0.0) & (absolute(load(work.head_bias, node)) <= 0.0) & ~work.overlifted[node]
        store(work.node_head, node, where(known, load(work.head, node), math.nan))
    propagate(plan, work, work.node_head, math.nan, True)
    blank_excessive_heads(plan, work, partly_known)


@kernel
def solve(plan: Plan, work: Work, lanes: int, cold: int, most_left: int) -> tuple[int, int]:
    """Solve some lanes, from cold where a warm start fails. Returns those that are solved, and what `iterate` left."""
    solved, left = 0, 0
    while lanes:
        for lane in lanes_in(cold):
            work.progress[lane].started_cold = True
        if len(plan.plant.holds):
            iterate_with_holds(plan, work, lanes, cold)
        else:
            left |= iterate(plan, work, lanes, cold, len(plan.controls) > 0, most_left - count_of(left))
        cold = 0
        for lane in lanes_in(lanes & ~left):
            progress = work.progress[lane]
            solved |= lane_if(progress.solved, lane)
            cold |= lane_if(not (progress.solved or progress.started_cold), lane)
            progress.started_cold = False
        if cold:
            cold_start(plan, work, cold)
            for lane in lanes_in(cold):
                restart(work, only(lane), work.progress[lane].tolerance)
        lanes = cold
    return solved, left


@kernel
def measure_and_judge(plan: Plan, work: Work, tally: Tally, lanes: int) -> tuple[int, int]:
    """Returns what `judge` does."""
    margin = measure_exchangers(plan, work, lanes) if len(plan.plant.exchangers) else broadcast(math.inf)
    if len(plan.plant.units):
        keep_useful_flows(plan, work, lanes)
    compute_node_heads(plan, work)
    measure_pressures(work, tally)
    return judge(work, tally, lanes, minimum(absolute(load(work.totals, ABOVE_VACUUM)), margin))


@kernel
def _too_rough(work: Work, tally: Tally, lanes: int, low_pressure_lanes: int) -> int:
    """Those of the judged lanes that must go on, where a load is too near to its mark to call.

    Unless the tally wants every head, a lane whose loads are well clear of their marks may next stop on its error
    estimate.
    """
    rough = 0
    for lane in lanes_in(lanes):
        progress, margin = work.progress[lane], work.totals[MARGIN, lane]
        clear, stale = 0.0 if has(low_pressure_lanes, lane) else margin, progress.stale_head_error
        error_bound = 2 * progress.final_error + SINGLE_PRECISION_ERROR
        progress.verify_residual = tally.needs_all_heads or clear < max(stale, _CLEAR_MARGIN) + error_bound
        rough_rise = stale > _CLEAR_MARGIN and work.totals[PRESSURE_RISE, lane] + stale > _NOTABLE_RISE
        if rough_rise or (stale > 0 and clear < stale + error_bound):
            rough |= only(lane)
        elif progress.tolerance > TIGHT_TOLERANCE and margin < error_bound:
            enough = min((margin - SINGLE_PRECISION_ERROR) / 4, progress.tolerance / 2)
            progress.tolerance = enough if enough > SINGLE_PRECISION_ERROR / 4 else TIGHT_TOLERANCE
            rough |= only(lane)
    return rough


@kernel
def solve_and_judge(
    plan: Plan, work: Work, tally: Tally, lanes: int, unfinished: int, cold: int, most_left: int
) -> tuple[int, int, int, int]:
    """Solve the lanes `unfinished`, and judge all `lanes`. Returns those that are solved, what `judge` does, and
    those that are left for another call, at most `most_left`."""
    count, low_pressure_lanes, left = 0, 0, 0
    while unfinished:
        solved, slow = solve(plan, work, unfinished, cold, most_left - count_of(left))
        lanes, left = lanes & (~unfinished | solved), left | slow
        count, low_pressure_lanes = measure_and_judge(plan, work, tally, lanes)
        unfinished, cold = _too_rough(work, tally, lanes, low_pressure_lanes), 0
        if count_of(left | unfinished) <= most_left:
            return lanes & ~unfinished, count, low_pressure_lanes, left | unfinished
    return lanes, count, low_pressure_lanes, left
