"""The entry for runs over time, of one case or of thousands.

Each lane has its own case and clock, and takes the steps that its own events, tanks, controls and rules call for. When
a lane is refilled changes only the speed: like steps of like cases need like numbers of iterations.
"""

import math

from fluidgraph_plugins.outages.cases import Stop
from fluidgraph_plugins.solvers.looped.kernels.accumulation import accumulate
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.controls import apply_commands, issue_commands
from fluidgraph_plugins.solvers.looped.kernels.deviation import (
    compare_heads,
    compare_instant,
    compare_tanks,
    has_recovered,
)
from fluidgraph_plugins.solvers.looped.kernels.devices import dead_headed, prime
from fluidgraph_plugins.solvers.looped.kernels.doubts import accumulate_doubts
from fluidgraph_plugins.solvers.looped.kernels.effects import add_drifts, apply_effects, leaking, take_out_by_effects
from fluidgraph_plugins.solvers.looped.kernels.excuses import set_weak_load_marks
from fluidgraph_plugins.solvers.looped.kernels.first_guess import follow_normal
from fluidgraph_plugins.solvers.looped.kernels.first_harm import begin_search, continue_search, remember
from fluidgraph_plugins.solvers.looped.kernels.history import row_at, write_step
from fluidgraph_plugins.solvers.looped.kernels.initialisation import load_inputs, restart
from fluidgraph_plugins.solvers.looped.kernels.interruption import is_set
from fluidgraph_plugins.solvers.looped.kernels.lanes import store
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, count_of, first_of, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import DRY, HARMED, SECONDS, SINCE, TIME, Work
from fluidgraph_plugins.solvers.looped.kernels.periods import enter_periods, period_of
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Inputs, Plan
from fluidgraph_plugins.solvers.looped.kernels.refilling import (
    assign_case,
    count_loads_on_storage,
    guess_flows,
    hand_over,
    load_cases,
)
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Batch, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.solving import solve_and_judge
from fluidgraph_plugins.solvers.looped.kernels.stepping import MAX_CHATTER, take_step
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels, find_limits, measure_inflows
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, draw_demands

_AT_FIRST_HARM, _AT_FIRST_DRY = int(Stop.AT_FIRST_HARM), int(Stop.AT_FIRST_DRY)
_WORTH_REFILLING = 60
"""Idle steps, summed over the free lanes."""
_WORTH_HANDING_BACK = 4
"""Steps to go."""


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
    free = all_but(running)
    return free if not running or count_of(free) * idle_steps >= _WORTH_REFILLING else 0


@kernel
def _read_clocks(work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int) -> None:
    """Find each lane's time of day, and its place in normal running."""
    for lane in lanes_in(lanes):
        clock, progress, closing_times = time_state.clocks[lane], work.progress[lane], tally.closing_times
        time_state.times[0, lane], time_state.times[1, lane] = clock.time, (clock.time + schedule.clock_start) % DAY
        clock.row = row_at(batch.normal.times, clock.row, clock.time)
        progress.mark_row = row_at(tally.times, progress.mark_row, clock.time - clock.closing)
        case = batch.cases[progress.case]
        work.totals[TIME, lane], progress.closing_row, progress.closing = clock.time, -1, clock.closing
        progress.at_repair = clock.closing and clock.time == case.repair
        between_steps = len(closing_times) > 0 and clock.time != batch.normal.times[clock.row]
        unsampled = clock.closing or (between_steps and clock.time in (case.start, case.repair))
        if unsampled and len(closing_times) and not clock.searching:
            row = row_at(closing_times, 0, clock.time)
            progress.closing_row = row if closing_times[row] == clock.time else -1
    for progress in work.progress:
        progress.same_mark_lanes = 0
        for lane in range(WIDTH):
            progress.same_mark_lanes |= lane_if(work.progress[lane].mark_row == progress.mark_row, lane)
    set_weak_load_marks(work, tally, lanes)


@kernel
def _hash_changes(plan: Plan, work: Work, time_state: TimeState, lanes: int, new_period: int) -> None:
    for lane in range(WIDTH):
        clock = time_state.clocks[lane]
        clock.change = _hashed(-2 - clock.period) if has(new_period, lane) else 0
    for t in range(len(plan.tanks)):
        for lane in lanes_in(work.limit_changed[t]):
            empty, full = has(work.empty[plan.tanks[t].node], lane), has(work.full[plan.tanks[t].node], lane)
            time_state.clocks[lane].change ^= _hashed((t + 1) << 34 | full << 33 | empty << 32)
    for a in range(len(time_state.pending)):
        for lane in lanes_in(lanes & time_state.pending[a]):
            time_state.clocks[lane].change ^= _hashed(int(time_state.wanted[a, lane]))


@kernel
def _reconnect(plan: Plan, work: Work, lanes: int, reconnect: int, redistribute: bool, new_demands: bool) -> None:
    """Make the lanes ready to be solved again after what has changed."""
    for lane in lanes_in(lanes):  # a supply limit is shared out anew
        reconnect |= lane_if(work.progress[lane].source_head_restored or work.progress[lane].source_head_lost, lane)
    if reconnect:
        redistribute |= connect(plan, work, reconnect)
        for d in range(len(plan.devices)):
            prime(plan, work, d, reconnect & ~(work.closed[d] | dead_headed(plan, work, d)))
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
    lanes: int,
    loaded: int,
    midway: int,
) -> int:
    """Let all happen that each lane's time calls for, but in those `midway` through a solve. Returns the lanes that
    start cold."""
    affected, new_period, acting = 0, 0, 0
    for lane in lanes_in(lanes):
        clock = time_state.clocks[lane]
        new_period |= lane_if(period_of(schedule, clock) != clock.period, lane)
        clock.period, found = period_of(schedule, clock), False
        if clock.placed or clock.time - clock.closing >= clock.next_effect:
            affected, found = affected | only(lane), apply_effects(plan, work, time_state, batch, lane)
        acting |= lane_if(found or not (clock.closing or clock.placed), lane)
        clock.placed = False
    reconnect, renewed = affected, affected | new_period
    if affected:
        take_out_by_effects(plan, work, inputs.outage, time_state, batch, lanes | midway)
    if renewed:
        reconnect |= enter_periods(plan, work, schedule, time_state, batch, renewed)
    _read_clocks(work, tally, schedule, time_state, batch, lanes)
    cold = guess_flows(plan, work, schedule, time_state, batch, loaded) if loaded else 0

    limits = find_limits(plan, work, acting)
    issue_commands(plan, work, schedule, time_state, acting)
    _hash_changes(plan, work, time_state, acting, new_period)
    has_outflows = len(plan.outlets) > 0 and not tally.pressure_driven  # normal running's demands did not fall
    follow_normal(plan, work, schedule, time_state, batch, acting & ~loaded, has_outflows)
    commanded, switched = apply_commands(plan, work, time_state, acting)
    _reconnect(plan, work, lanes, reconnect | limits | commanded, switched or affected != 0, renewed != 0)
    restart(work, lanes, batch.tolerance)
    for lane in lanes_in(lanes):
        unharmed = tally.figures[work.progress[lane].case].first_harm == math.inf
        if (batch.hands_over or batch.hands_back or unharmed) and not time_state.clocks[lane].searching:
            remember(plan, work, time_state, lane)
    return cold


@kernel
def _note_empty_tanks(plan: Plan, work: Work, tally: Tally, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        for lane in lanes_in(lanes & work.empty[plan.tanks[t].node]):
            if math.isnan(tally.empty_at[work.progress[lane].case, t]):
                tally.empty_at[work.progress[lane].case, t] = work.totals[SINCE, lane]


@kernel
def _search_for_first_harm(
    plan: Plan, work: Work, tally: Tally, time_state: TimeState, batch: Batch, count: int, lanes: int, solved: int
) -> int:
    """Returns the lanes that this has put back in time."""
    searching = 0
    for lane in lanes_in(lanes if batch.seeks_first_harm and len(plan.tanks) else 0):
        clock, number = time_state.clocks[lane], work.progress[lane].case
        if clock.searching:
            undone = continue_search(plan, work, time_state, count, lane, has(solved, lane))
            tally.figures[number].lost_volume -= clock.leaking * undone
            searching |= only(lane)
        elif (
            has(solved, lane)
            and work.totals[HARMED, lane] > 0
            and clock.time - clock.closing < batch.cases[number].until
        ):
            began = begin_search(plan, work, tally, time_state, count, lane, batch.cases[number].start)
            searching |= lane_if(began, lane)
    return searching


@kernel
def _record(
    plan: Plan, work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch, count: int
) -> bool:
    """Write down the step of lane 0. Returns whether there was room."""
    clock, history, row = time_state.clocks[0], batch.history, batch.written[0]
    batch.seconds_reached[0] = clock.time
    if clock.time + schedule.hydraulic_step > history.since:
        batch.written[0] += 1
        if row == len(history.times):
            return False
        write_step(plan, work, tally, count, time_state, history, row)
        history.lost[row] = leaking(plan, work, batch, clock, 0)
    return True


@kernel
def _ends_early(plan: Plan, work: Work, tally: Tally, time_state: TimeState, batch: Batch, lane: int) -> bool:
    """Whether a lane that is solved and counted has shown all that is asked of it."""
    clock, number, totals = time_state.clocks[lane], work.progress[lane].case, work.totals
    case, levels_apart = batch.cases[number], compare_tanks(plan, work, tally, time_state, batch, lane)
    if totals[HARMED, lane] > 0:
        return bool(case.stop == _AT_FIRST_HARM or (case.stop == _AT_FIRST_DRY and totals[DRY, lane] > 0))
    if batch.ends_when_recovered and not clock.closing and has_recovered(work, time_state, batch, lane, levels_apart):
        tally.figures[number].solved_for = case.until - case.start
        return True
    return False


@kernel
def _most_left(time_state: TimeState, lanes: int) -> int:
    """How many lanes may be left midway. Those in one period have their hard steps together, and so stay together."""
    together = 0
    for lane in lanes_in(lanes):
        together += time_state.clocks[lane].period == time_state.clocks[first_of(lanes)].period
    return 0 if together > WIDTH // 2 else (count_of(lanes) - 1) // 2


@kernel
def _solve_step(
    plan: Plan, work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int, cold: int
) -> tuple[int, int]:
    """Solve and judge the lanes, and move them on. Returns those whose cases have ended, and the few slow ones that
    are left midway, so that the others need not wait."""
    clocks, recording, most_left = time_state.clocks, len(batch.history.times) > 0, _most_left(time_state, lanes)
    solved, count, low_pressure_lanes, midway = solve_and_judge(plan, work, tally, lanes, lanes, cold, most_left)
    lanes &= ~midway
    lanes &= ~_search_for_first_harm(plan, work, tally, time_state, batch, count, lanes, solved)

    solved, closing, counted, ending, instants = solved & lanes, 0, 0, 0, 0
    for lane in lanes_in(lanes):
        clock, number = clocks[lane], work.progress[lane].case
        case, figures = batch.cases[number], tally.figures[number]
        closing |= lane_if(clock.closing, lane)
        instants |= lane_if(case.until == case.start, lane)
        counted |= lane_if(case.start <= clock.time - clock.closing < max(case.until, case.start + 1), lane)
        ending |= lane_if(clock.time >= case.until and not (clock.closing and recording), lane)
        runs_low = batch.hands_over and has(low_pressure_lanes & counted, lane)
        is_over = case.repair < clock.time < case.until - _WORTH_HANDING_BACK * schedule.hydraulic_step
        case.is_clear = batch.hands_back and is_over and has(solved & ~low_pressure_lanes, lane)
        solved &= ~lane_if(runs_low or case.is_clear or clock.chatter_count > MAX_CHATTER, lane)
        figures.supported, figures.solved_for = has(solved, lane), clock.time - case.start
        work.totals[SINCE, lane], case.time, case.closing = clock.time - case.start, clock.time, clock.closing
        if has(solved & counted, lane):
            ending |= lane_if(_ends_early(plan, work, tally, time_state, batch, lane), lane)
        elif (batch.hands_over or case.is_clear) and not has(solved, lane):
            hand_over(plan, work, tally, time_state, batch, lane)
    counted &= solved
    measure_inflows(plan, work, solved & ~closing)
    if recording and solved & ~closing and not _record(plan, work, tally, schedule, time_state, batch, count):
        return lanes, 0
    _note_empty_tanks(plan, work, tally, counted)
    compare_heads(work, tally, time_state, batch.normal, counted & ~closing)
    compare_instant(plan, work, tally, time_state, batch.normal, counted & instants)

    moving = solved & ~closing & ~ending
    add_drifts(plan, work, time_state, batch, moving)
    take_step(plan, work, schedule, time_state, moving)
    accumulate(work, tally, count, counted)
    accumulate_doubts(plan, work, tally, counted)
    for lane in lanes_in(lanes):
        clock, number = clocks[lane], work.progress[lane].case
        clock.closing = has(moving, lane) and clock.time == clock.next_effect and clock.time > batch.cases[number].start
        clock.searched, clock.leaking = False, leaking(plan, work, batch, clock, lane) if has(moving, lane) else 0.0
        tally.figures[number].lost_volume += clock.leaking * work.totals[SECONDS, lane]
    return (lanes & ~solved) | ending, midway


@entry_point
def run_cases(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch
) -> None:
    """If `batch.history` has too little room, `batch.written` ends up beyond it."""
    load_inputs(plan, work, inputs)
    if len(plan.tanks) and batch.counts_storage:
        count_loads_on_storage(plan, work, inputs, tally, schedule, time_state, batch)
        load_inputs(plan, work, inputs)
    store(work.totals, SECONDS, 0.0)
    advance_levels(plan, work, ALL)
    restart(work, ALL, batch.tolerance)
    running, midway, taken = 0, 0, 0
    while (running or taken < len(batch.order)) and not is_set(work.stop_flag):
        loaded = 0
        for lane in lanes_in(_lanes_to_refill(work, schedule, time_state, batch, running)):
            if taken < len(batch.order):
                assign_case(work, schedule, time_state, batch, lane, batch.order[taken])
                loaded, taken = loaded | only(lane), taken + 1
        if loaded:
            load_cases(plan, work, tally, schedule, time_state, batch, loaded)
        running |= loaded
        cold = _begin_step(plan, work, inputs, tally, schedule, time_state, batch, running & ~midway, loaded, midway)
        ended, midway = _solve_step(plan, work, tally, schedule, time_state, batch, running, cold)
        running &= ~ended
        for lane in lanes_in(ended if running or taken < len(batch.order) else 0):  # or it would slow the others
            restart(work, only(lane), batch.tolerance)
            work.progress[lane].has_floating_zone = False
