"""Putting cases into free lanes over time, and taking out those that another plan is to resume."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.effects import NEVER, apply_effects, take_out_by_effects
from fluidgraph_plugins.solvers.looped.kernels.excuses import start_leeway
from fluidgraph_plugins.solvers.looped.kernels.history import row_at
from fluidgraph_plugins.solvers.looped.kernels.initialisation import cold_start, reset_devices
from fluidgraph_plugins.solvers.looped.kernels.interruption import is_set
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import first_lanes, first_of, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import GRADES, Work
from fluidgraph_plugins.solvers.looped.kernels.periods import enter_periods, period_of
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Inputs, Plan
from fluidgraph_plugins.solvers.looped.kernels.schedule import Batch, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import guess_from, restore_state, save_state
from fluidgraph_plugins.solvers.looped.kernels.storage import count_stored, mark_stored
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally


@kernel
def assign_case(work: Work, schedule: Schedule, time_state: TimeState, batch: Batch, lane: int, number: int) -> None:
    """Set a lane's clock to where a case resumes, or else to the step of normal running in which it starts."""
    case, clock, progress, times = batch.cases[number], time_state.clocks[lane], work.progress[lane], batch.normal.times
    clock.row = row_at(times, clock.row, case.time if case.resumes else case.start)
    clock.time = case.time if case.resumes else times[clock.row] if len(times) else 0
    clock.closing, clock.chatter_count = case.resumes and case.closing, 0.0
    clock.effects_at = clock.time - clock.closing if case.resumes else clock.time - 1
    clock.placed, clock.searching, clock.searched = True, False, case.resumes
    clock.solved_at, clock.compared_at = clock.time, -NEVER
    clock.period, progress.case = period_of(schedule, clock), number
    progress.has_floating_zone, progress.zones_sealed, progress.verify_residual = False, False, True


@kernel
def count_loads_on_storage(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch
) -> None:
    """Count whom each case's outage leaves on tanks alone, were every pump to start that can."""
    work.empty[:] = work.full[:] = 0
    for first in range(0, len(batch.order), WIDTH):
        if is_set(work.stop_flag):
            return
        lanes = first_lanes(min(WIDTH, len(batch.order) - first))
        for lane in lanes_in(lanes):
            assign_case(work, schedule, time_state, batch, lane, batch.order[first + lane])
            time_state.clocks[lane].effects_at = batch.cases[batch.order[first + lane]].start
        enter_periods(plan, work, schedule, time_state, batch, lanes)
        take_out_by_effects(plan, work, inputs.outage, time_state, batch, lanes)
        for variant in schedule.opening_variants:
            set_variant(plan, work, int(variant), ALL)
        connect(plan, work, ALL)
        if mark_stored(plan, work, tally)[0]:
            count_stored(work, tally, lanes)


@kernel
def load_cases(
    plan: Plan, work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int
) -> None:
    """Give the lanes that were just assigned a case their state, and leave nothing of the cases before."""
    reset_devices(plan, work, lanes)
    for o in range(len(plan.outlets)):
        store(work.span, o, where(lanes, plan.outlets[o].span, load(work.span, o)))
    for index in range(len(tally.loads)):
        for grade in range(GRADES):
            work.suffered[index, grade] &= ~lanes
    left = lanes if len(batch.normal.times) else 0
    for lane in lanes_in(left):
        number = work.progress[lane].case
        if batch.cases[number].resumes:
            apply_effects(plan, work, time_state, batch, lane)
            restore_state(plan, work, time_state, only(lane), batch.handed_over, number)
            for index in range(len(tally.loads)):
                for grade in range(GRADES if batch.suffered[number, index] else 0):
                    work.suffered[index, grade] |= lane_if(has(batch.suffered[number, index], grade), lane)
            for weak in range(len(tally.weak)):
                work.seconds_under[weak, lane] = batch.seconds_under[number, weak]
            left &= ~only(lane)
        else:
            start = batch.cases[number].start
            start_leeway(work, tally, lane, row_at(tally.times, work.progress[lane].mark_row, start), start)
    while left:
        alike = in_the_same_row(time_state, left)
        restore_state(plan, work, time_state, alike, batch.normal.states, time_state.clocks[first_of(left)].row)
        left &= ~alike


@kernel
def guess_flows(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int) -> int:
    """Start the lanes that were just loaded from normal running's flows. Returns those that start cold."""
    if not len(batch.normal.times):
        cold_start(plan, work, lanes)
        return lanes
    while lanes:
        alike = in_the_same_row(time_state, lanes)
        guess_from(plan, work, schedule, alike, batch.normal, time_state.clocks[first_of(lanes)].row)
        lanes &= ~alike
    return 0


@kernel
def in_the_same_row(time_state: TimeState, lanes: int) -> int:
    """Those that are in the same step of normal running as the first."""
    row, alike = time_state.clocks[first_of(lanes)].row, 0
    for lane in lanes_in(lanes):
        alike |= lane_if(time_state.clocks[lane].row == row, lane)
    return alike


@kernel
def hand_over(plan: Plan, work: Work, tally: Tally, time_state: TimeState, batch: Batch, lane: int) -> None:
    """Keep a lane's case as it stood before its last solve, with the harm that it had done by then."""
    number = work.progress[lane].case
    restore_state(plan, work, time_state, only(lane), time_state.unsolved, 2 * lane + time_state.clocks[lane].slot)
    save_state(plan, work, time_state, lane, batch.handed_over, number)
    for index in range(len(tally.loads)):
        for grade in range(GRADES):
            if has(work.suffered[index, grade], lane):
                batch.suffered[number, index] |= 1 << grade
    for weak in range(len(tally.weak)):
        batch.seconds_under[number, weak] = work.seconds_under[weak, lane]
