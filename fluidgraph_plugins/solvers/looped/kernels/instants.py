"""The entry for one instant: failure cases in, a batch at a time."""

import math

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.accumulation import accumulate
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.doubts import accumulate_doubts
from fluidgraph_plugins.solvers.looped.kernels.excuses import set_weak_load_marks, start_leeway
from fluidgraph_plugins.solvers.looped.kernels.initialisation import load_inputs, prepare, take_out
from fluidgraph_plugins.solvers.looped.kernels.interruption import is_set
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, load
from fluidgraph_plugins.solvers.looped.kernels.masks import first_lanes, has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import TIME, Work
from fluidgraph_plugins.solvers.looped.kernels.reading import Reading, read_links, read_nodes
from fluidgraph_plugins.solvers.looped.kernels.records import (
    ALL,
    TIGHT_TOLERANCE,
    WIDTH,
    CaseRange,
    Inputs,
    Plan,
)
from fluidgraph_plugins.solvers.looped.kernels.solving import measure_and_judge, solve, solve_and_judge
from fluidgraph_plugins.solvers.looped.kernels.storage import count_stored, find_storage_hours, mark_stored
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows


@kernel
def _needs_tight_tolerance(plan: Plan, work: Work, lanes: int, newly_stored: int, tolerance: float) -> int:
    """Send on to the accuracy of a single analysis the lanes whose answer a small error could tip."""
    sensitive = newly_stored
    for o in range(len(plan.outlets)):  # an outlet that all but runs dry may be its zone's last fixed head
        pressure = load(work.head, plan.outlets[o].node) - plan.outlets[o].base
        sensitive |= (load(work.outflow, o) > 0.0) & (absolute(pressure) < 2 * tolerance)
    unfinished = 0
    for lane in range(WIDTH):
        progress = work.progress[lane]
        if (
            has(lanes, lane)
            and progress.tolerance > TIGHT_TOLERANCE
            and (progress.has_floating_zone or has(sensitive, lane))
        ):
            progress.tolerance, unfinished = TIGHT_TOLERANCE, unfinished | only(lane)
    return unfinished


@entry_point
def judge_instants(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, failures: Ints, tolerance: float, reading: Reading
) -> None:
    """Solve and judge the rows of `failures`.

    If `reading` has room, it gets the last batch's lane 0.
    """
    for first in range(0, len(failures), WIDTH):
        if is_set(work.stop_flag):
            return
        cases = CaseRange(first, min(WIDTH, len(failures) - first))
        load_inputs(plan, work, inputs)
        take_out(plan, work, inputs.outage, failures, cases, ALL)
        for lane in range(WIDTH):
            progress = work.progress[lane]
            progress.case, progress.verify_residual = first + lane, tally.needs_all_heads
            work.totals[TIME, lane] = tally.times[inputs.mark_row]
            start_leeway(work, tally, lane, inputs.mark_row, tally.times[inputs.mark_row])
        set_weak_load_marks(work, tally, ALL)
        cold, lanes, count, stored, newly_stored = (
            prepare(plan, work, inputs, tolerance),
            first_lanes(cases.lanes),
            0,
            0,
            0,
        )
        unfinished = lanes
        if tally.pressure_driven:  # only the undelivered water is wanted, which no close call can tip
            lanes, unfinished = solve(plan, work, lanes, cold, 0)
            count = measure_and_judge(plan, work, tally, lanes)[0]
            read_nodes(plan, work, reading)
        while unfinished:
            lanes, count, _low, _left = solve_and_judge(plan, work, tally, lanes, unfinished, cold, 0)
            read_nodes(plan, work, reading)
            stored, newly_stored = mark_stored(plan, work, tally)
            cold, unfinished = 0, _needs_tight_tolerance(plan, work, lanes, newly_stored, tolerance)
        accumulate(work, tally, count, lanes)
        accumulate_doubts(plan, work, tally, lanes)
        stored = lanes & (stored if len(tally.stored) or len(reading.pressure) else newly_stored)
        if stored:
            find_storage_hours(plan, work, stored)
            count_stored(work, tally, first_lanes(cases.lanes))
        for lane in range(cases.lanes):
            tally.figures[cases.first + lane].supported = has(lanes, lane)
        if len(reading.pressure):
            for node in range(len(reading.pressure)):
                at = plan.topology.targets[len(reading.flow) + node] - len(plan.segments)
                reading.storage_hours[node] = work.storage_hours[at, 0] if has(stored, 0) else math.nan
            compute_segment_flows(plan, work)
            read_links(plan, work, inputs.outage, reading)
