"""The entry for runs over time, of one case or of thousands.

Each lane has its own case and clock, and takes the steps that its own events, tanks, controls and rules call for. When
a lane runs, and when it is refilled, changes only the speed: like steps of like cases need like numbers of iterations.
"""

import math

from fluidgraph_plugins.outages.cases import Stop
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.controls import apply_commands, issue_commands
from fluidgraph_plugins.solvers.looped.kernels.devices import prime
from fluidgraph_plugins.solvers.looped.kernels.effects import apply_effects, leaking, take_out_by_effects
from fluidgraph_plugins.solvers.looped.kernels.history import follow_normal, row_at, write_step
from fluidgraph_plugins.solvers.looped.kernels.initialisation import load_inputs, restart
from fluidgraph_plugins.solvers.looped.kernels.interruption import is_set
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, accumulate, set_weak_load_spans
from fluidgraph_plugins.solvers.looped.kernels.lanes import store
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import HARMED, SECONDS, SINCE, Work
from fluidgraph_plugins.solvers.looped.kernels.periods import enter_periods, period_of
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Inputs, Plan
from fluidgraph_plugins.solvers.looped.kernels.refilling import (
    assign_case,
    count_loads_on_storage,
    guess_flows,
    hand_over,
    load_cases,
)
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Batch, History, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.solving import solve_and_judge
from fluidgraph_plugins.solvers.looped.kernels.states import save_state
from fluidgraph_plugins.solvers.looped.kernels.stepping import MAX_CHATTER, take_step
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels, find_limits, measure_inflows
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, draw_demands

_AT_FIRST_HARM = int(Stop.AT_FIRST_HARM)


@inlined
def _hashed(number: int) -> int:
    mixed = (number + 1) * 0x2545F4914F6CDD1D
    return mixed ^ (mixed >> 29)


@kernel
def _lanes_to_refill(work: Work, schedule: Schedule, time_state: TimeState, batch: Batch, running: int) -> int:
    """The free ones, unless the others end so soon that it pays to start all together."""
    idle_steps = 0
    for lane in lanes_in(running):
        left = batch.cases[work.progress[lane].case].until - time_state.clocks[lane].time
        idle_steps = max(idle_steps, left // schedule.hydraulic_step)
    free = 0
    for _lane in lanes_in(all_but(running)):
        free += 1
    return all_but(running) if not running or free * idle_steps >= batch.refill_at else 0


@kernel
def _lanes_due(schedule: Schedule, time_state: TimeState, batch: Batch, running: int) -> int:
    """A lane that enters a pattern period waits for those that are about to."""
    clocks, due = time_state.clocks, running
    for lane in lanes_in(running):
        period = period_of(schedule, clocks[lane])
        for other in lanes_in(running if period != clocks[lane].period else 0):
            due &= ~lane_if(0 < period - period_of(schedule, clocks[other]) <= batch.patience, lane)
    return due


@kernel
def _read_clocks(
    work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, normal: History, due: int
) -> None:
    """Find each lane's time of day, and its place in normal running."""
    for lane in lanes_in(due):
        clock, progress = time_state.clocks[lane], work.progress[lane]
        time_state.times[0, lane], time_state.times[1, lane] = clock.time, (clock.time + schedule.clock_start) % DAY
        clock.row = row_at(normal.times, clock.row, clock.time)
        progress.mark_row = row_at(tally.times, progress.mark_row, clock.time - clock.closing)
    for progress in work.progress:
        progress.same_mark_lanes = 0
        for lane in range(WIDTH):
            progress.same_mark_lanes |= lane_if(work.progress[lane].mark_row == progress.mark_row, lane)
    set_weak_load_spans(work, tally, due)


@kernel
def _hash_changes(time_state: TimeState, lanes: int, new_period: int, limits: int) -> None:
    for lane in range(WIDTH):
        clock = time_state.clocks[lane]
        clock.change = (_hashed(-2 - clock.period) if has(new_period, lane) else 0) ^ has(limits, lane)
    for a in range(len(time_state.pending)):
        for lane in lanes_in(lanes & time_state.pending[a]):
            time_state.clocks[lane].change ^= _hashed(int(time_state.wanted[a, lane]))


@kernel
def _reconnect(plan: Plan, work: Work, due: int, reconnect: int, redistribute: bool, new_demands: bool) -> None:
    """Make the lanes ready to be solved again after what has changed."""
    for lane in lanes_in(due):  # a supply limit is shared out anew
        reconnect |= lane_if(work.progress[lane].source_head_restored or work.progress[lane].source_head_lost, lane)
    if reconnect:
        redistribute |= connect(plan, work, reconnect)
        for d in range(len(plan.devices)):
            prime(plan, work, d, reconnect & ~work.closed[d])
    if redistribute:
        distribute_demands(plan, work)
    elif new_demands:
        draw_demands(plan, work)


@kernel
def _begin_step(
    plan: Plan,
    work: Work,
    inputs: Inputs,
    tally: Tally,
    schedule: Schedule,
    time_state: TimeState,
    batch: Batch,
    running: int,
    due: int,
    loaded: int,
) -> int:
    """Let all happen that the time calls for in the lanes that are due. Returns those that start cold."""
    affected, new_period, acting, found = loaded, 0, 0, 0
    for lane in lanes_in(due):
        clock = time_state.clocks[lane]
        affected |= lane_if(clock.time - clock.closing >= clock.next_effect, lane)
        new_period |= lane_if(period_of(schedule, clock) != clock.period, lane)
        acting |= lane_if(not clock.closing, lane)
        clock.period = period_of(schedule, clock)
    for lane in lanes_in(affected):
        found |= lane_if(apply_effects(plan, work, time_state, batch, lane), lane)
    reconnect, renewed = affected, affected | new_period
    if affected:
        take_out_by_effects(plan, work, inputs.outage, time_state, batch, running)
    if renewed:
        reconnect |= enter_periods(plan, work, schedule, time_state, batch, renewed)
    _read_clocks(work, tally, schedule, time_state, batch.normal, due)
    cold = guess_flows(plan, work, schedule, time_state, batch, loaded) if loaded else 0

    acting &= ~loaded | found  # the run that led to a lane's first step has given its commands
    limits = find_limits(plan, work, acting)
    issue_commands(plan, work, schedule, time_state, acting)
    _hash_changes(time_state, acting, new_period, limits)
    follow_normal(plan, work, time_state, batch, acting & ~loaded)
    commanded, switched = apply_commands(plan, work, time_state, acting)
    _reconnect(plan, work, due, reconnect | limits | commanded, switched or affected != 0, renewed != 0)
    restart(work, due, batch.tolerance)
    return cold


@kernel
def _note_empty_tanks(plan: Plan, work: Work, tally: Tally, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        for lane in lanes_in(lanes & work.empty[plan.tanks[t].node]):
            if math.isnan(tally.empty_at[work.progress[lane].case, t]):
                tally.empty_at[work.progress[lane].case, t] = work.totals[SINCE, lane]


@kernel
def _solve_step(
    plan: Plan, work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch, due: int, cold: int
) -> int:
    """Solve and judge the lanes that are due, and move them on. Returns those whose cases have ended."""
    clocks, history, closing, counted, ending = time_state.clocks, batch.history, 0, 0, 0
    for lane in lanes_in(due):
        clock, case = clocks[lane], batch.cases[work.progress[lane].case]
        closing |= lane_if(clock.closing, lane)
        counted |= lane_if(case.start <= clock.time - clock.closing < max(case.until, case.start + 1), lane)
        ending |= lane_if(clock.time >= case.until and not (clock.closing and len(history.times)), lane)
        work.totals[SINCE, lane] = clock.time - case.start
        if batch.hands_over:
            save_state(plan, work, time_state, lane, time_state.unsolved, lane)

    solved, count, low_pressure_lanes = solve_and_judge(plan, work, tally, due, due, cold)
    solved &= ~(low_pressure_lanes & counted) if batch.hands_over else ALL
    for lane in lanes_in(solved):
        solved &= ~lane_if(clocks[lane].chatter_count > MAX_CHATTER, lane)
    measure_inflows(plan, work, solved & ~closing)
    if solved & ~closing and len(history.times):
        batch.seconds_reached[0], row = clocks[0].time, batch.written[0]
        if clocks[0].time + schedule.hydraulic_step > history.since:
            batch.written[0] += 1
            if row == len(history.times):
                return due
            write_step(plan, work, tally, count, time_state, history, row)
            history.lost[row] = leaking(plan, work, batch, clocks[0], 0)
    _note_empty_tanks(plan, work, tally, solved & counted)
    for lane in lanes_in(due):
        clock, number = clocks[lane], work.progress[lane].case
        case, figures = batch.cases[number], tally.figures[number]
        ending |= lane_if(case.stop == _AT_FIRST_HARM and has(counted, lane) and work.totals[HARMED, lane] > 0, lane)
        figures.supported, figures.solved_for = has(solved, lane), work.totals[SINCE, lane]
        case.time, case.closing, clock.closing = clock.time, clock.closing, False
    for lane in lanes_in(due & ~solved if batch.hands_over else 0):
        hand_over(plan, work, tally, time_state, batch, lane)

    moving = solved & ~closing & ~ending
    take_step(plan, work, schedule, time_state, moving)
    accumulate(work, tally, count, solved & counted)
    for lane in lanes_in(moving):
        clock, number = clocks[lane], work.progress[lane].case
        clock.closing = clock.time == clock.next_effect and clock.time > batch.cases[number].start
        tally.figures[number].lost_volume += leaking(plan, work, batch, clock, lane) * work.totals[SECONDS, lane]
    return (due & ~solved) | ending


@entry_point
def run_cases(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch
) -> None:
    """If `batch.history` has too little room, `batch.written` ends up beyond it."""
    load_inputs(plan, work, inputs)
    if len(plan.tanks) and not tally.pressure_driven:
        count_loads_on_storage(plan, work, inputs, tally, schedule, time_state, batch)
        load_inputs(plan, work, inputs)
    store(work.totals, SECONDS, 0.0)
    advance_levels(plan, work, ALL)
    restart(work, ALL, batch.tolerance)
    running, taken = 0, 0
    while (running or taken < len(batch.order)) and not is_set(work.stop_flag):
        loaded = 0
        for lane in lanes_in(_lanes_to_refill(work, schedule, time_state, batch, running)):
            if taken < len(batch.order):
                assign_case(work, schedule, time_state, batch, lane, batch.order[taken])
                loaded, taken = loaded | only(lane), taken + 1
        if loaded:
            load_cases(plan, work, tally, schedule, time_state, batch, loaded)
        running |= loaded
        due = _lanes_due(schedule, time_state, batch, running)
        cold = _begin_step(plan, work, inputs, tally, schedule, time_state, batch, running, due, loaded)
        ended = _solve_step(plan, work, tally, schedule, time_state, batch, due, cold)
        running &= ~ended
        for lane in lanes_in(ended if running or taken < len(batch.order) else 0):  # or it would slow the others
            restart(work, only(lane), batch.tolerance)
            work.progress[lane].has_floating_zone = False
