"""The entry for runs over time, of one case or of thousands.

Each lane has its own clock, and takes the steps that its own tanks, controls and rules call for. Lanes wait for each
other only at the end of a pattern period, so that they can share its demands.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.controls import apply_commands, enter_period, issue_commands
from fluidgraph_plugins.solvers.looped.kernels.devices import prime, set_variant
from fluidgraph_plugins.solvers.looped.kernels.history import follow_normal, row_at, write_step
from fluidgraph_plugins.solvers.looped.kernels.initialisation import load_inputs, prepare, restart, take_out
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, accumulate, set_weak_load_spans
from fluidgraph_plugins.solvers.looped.kernels.lanes import store
from fluidgraph_plugins.solvers.looped.kernels.masks import first_lanes, has, lane_if, merged, only
from fluidgraph_plugins.solvers.looped.kernels.memory import HARMED, SECONDS, SINCE, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, CaseRange, Inputs, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Batch, History, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.solving import solve_and_judge
from fluidgraph_plugins.solvers.looped.kernels.stepping import MAX_CHATTER, take_step
from fluidgraph_plugins.solvers.looped.kernels.storage import count_stored, mark_stored
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels, find_limits, measure_inflows
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, draw_demands

NO_ROOM = -1


@inlined
def _period(schedule: Schedule, clock: Record) -> int:
    return int((clock.time - clock.closing + schedule.pattern_start) // schedule.pattern_step)


@inlined
def _hashed(number: int) -> int:
    mixed = (number + 1) * 0x2545F4914F6CDD1D
    return mixed ^ mixed >> 29


@kernel
def _load(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, batch: Batch, cases: CaseRange
) -> int:
    """Load the cases as they stand before their outages. Returns the lanes that start cold."""
    load_inputs(plan, work, inputs)
    if len(plan.tanks) and not tally.pressure_driven:  # who is left on storage, were every pump to start that can
        take_out(plan, work, inputs.outage, batch.failures, cases, ALL)
        for variant in schedule.opening_variants:
            set_variant(plan, work, int(variant), ALL)
        work.empty[:] = work.full[:] = 0
        connect(plan, work, ALL)
        if mark_stored(plan, work, tally)[0]:
            count_stored(work, tally, cases)
        load_inputs(plan, work, inputs)
    take_out(plan, work, inputs.outage, batch.failures, cases, 0)
    store(work.totals, SECONDS, 0.0)
    advance_levels(plan, work, ALL)
    return prepare(plan, work, inputs, batch.tolerance)


@kernel
def _read_clocks(
    work: Work, tally: Tally, schedule: Schedule, time_state: TimeState, normal: History, due: int
) -> None:
    """Find each lane's time of day, and its place in normal running."""
    for lane in range(WIDTH):
        clock, progress = time_state.clocks[lane], work.progress[lane]
        if has(due, lane):
            time_state.times[0, lane], time_state.times[1, lane] = clock.time, (clock.time + schedule.clock_start) % DAY
            clock.row = row_at(normal.times, int(clock.row), int(clock.time))
            progress.mark_row = row_at(tally.times, int(progress.mark_row), int(clock.time - clock.closing))
    for progress in work.progress:
        progress.same_mark_lanes = 0
        for lane in range(WIDTH):
            progress.same_mark_lanes |= lane_if(work.progress[lane].mark_row == progress.mark_row, lane)
    set_weak_load_spans(work, tally, due)


@kernel
def _hash_changes(time_state: TimeState, lanes: int, period_change: int, limits: int) -> None:
    for lane in range(WIDTH):
        time_state.clocks[lane].change = period_change ^ has(limits, lane)
    for a in range(len(time_state.pending)):
        for lane in range(WIDTH if lanes & time_state.pending[a] else 0):
            if has(time_state.pending[a], lane):
                time_state.clocks[lane].change ^= _hashed(int(time_state.wanted[a, lane]))


@kernel
def _resume(plan: Plan, work: Work, due: int, reconnect: int, redistribute: bool, new_demands: bool) -> None:
    """Make the lanes ready to be solved again after what has changed."""
    for lane in range(WIDTH):  # a supply limit is shared out anew
        reconnect |= due & lane_if(
            work.progress[lane].source_head_restored or work.progress[lane].source_head_lost, lane
        )
    if reconnect:
        redistribute |= connect(plan, work, reconnect)
        for d in range(len(plan.devices)):
            prime(plan, work, d, reconnect & ~work.closed[d])
    if redistribute:
        distribute_demands(plan, work)
    elif new_demands:
        draw_demands(plan, work)


@kernel
def _note_empty_tanks(plan: Plan, work: Work, tally: Tally, cases: CaseRange, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        empty = lanes & work.empty[plan.tanks[t].node]
        for lane in range(WIDTH if empty else 0):
            if has(empty, lane) and math.isnan(tally.empty_at[cases.first + lane, t]):
                tally.empty_at[cases.first + lane, t] = work.totals[SINCE, lane]


@kernel
def _run(
    plan: Plan,
    work: Work,
    inputs: Inputs,
    tally: Tally,
    schedule: Schedule,
    time_state: TimeState,
    batch: Batch,
    cases: CaseRange,
) -> int:
    """Take the lanes from `batch.origin` to their ends. Returns how many steps of lane 0 were written down."""
    cold, lanes = _load(plan, work, inputs, tally, schedule, batch, cases), first_lanes(cases.lanes)
    clocks, history, period, was_out, rows = time_state.clocks, batch.history, -1, 0, 0
    time_state.pending[:] = 0
    for clock in clocks:
        clock.time, clock.row, clock.closing, clock.chatter_count = batch.origin, batch.row, False, 0.0
    while lanes:
        earliest = 1 << 62
        for lane in range(cases.lanes):
            earliest = min(earliest, _period(schedule, clocks[lane])) if has(lanes, lane) else earliest
        due, closing, out, counted, ending = 0, 0, was_out, 0, 0
        for lane in range(cases.lanes):
            clock, outage, bit = clocks[lane], batch.outages[cases.first + lane], only(lane)
            if lanes & bit and _period(schedule, clock) == earliest:
                due, closing = due | bit, closing | lane_if(clock.closing, lane)
                out = merged(out, bit, lane_if(outage.start <= clock.time - clock.closing < outage.repair, lane))
                counted |= lane_if(
                    outage.start <= clock.time - clock.closing < max(outage.until, outage.start + 1), lane
                )
                ending |= lane_if(clock.time >= outage.until and (not (clock.closing and len(history.times))), lane)
                work.totals[SINCE, lane] = clock.time - outage.start
        # The commands of the first step were given already, by whatever run led to it.
        acting, new_period, reconnect = 0 if period < 0 else due & ~closing, earliest != period, out ^ was_out

        if new_period and enter_period(plan, work, schedule, time_state, earliest):
            reconnect |= due
        if out != was_out:
            take_out(plan, work, inputs.outage, batch.failures, cases, out)
        _read_clocks(work, tally, schedule, time_state, batch.normal, due)
        limits = find_limits(plan, work, acting)
        issue_commands(plan, work, schedule, time_state, earliest, acting)
        _hash_changes(time_state, acting, _hashed(-2 - earliest) if new_period else 0, limits)
        follow_normal(plan, work, time_state, batch, cases, acting, out & was_out)
        commanded, switched = apply_commands(plan, work, time_state, acting)
        _resume(plan, work, due, reconnect | limits | commanded, switched or out != was_out, new_period)
        restart(work, due, batch.tolerance)

        solved, count, low_pressure_lanes = solve_and_judge(plan, work, tally, due, due, cold)
        cold, period, was_out = 0, earliest, out
        solved &= ~(low_pressure_lanes & counted) if batch.abort_on_low_pressure else ALL
        measure_inflows(plan, work, solved & ~closing)
        if solved & ~closing and len(history.times) and clocks[0].time + schedule.hydraulic_step > history.since:
            if rows == len(history.times):
                return NO_ROOM
            write_step(plan, work, tally, count, clocks[0], history, rows)
            rows += 1
        _note_empty_tanks(plan, work, tally, cases, solved & counted)
        for lane in range(cases.lanes):
            ending |= lane_if(batch.stop_at_first_harm and has(counted, lane) and (work.totals[HARMED, lane] > 0), lane)
            if has(due, lane):
                case = tally.figures[cases.first + lane]
                solved &= ~lane_if(clocks[lane].chatter_count > MAX_CHATTER, lane)
                case.supported, case.solved_for = has(solved, lane), work.totals[SINCE, lane]
                clocks[lane].closing = False
        take_step(plan, work, schedule, time_state, batch.outages, cases, solved & ~closing & ~ending)
        accumulate(work, tally, count, cases, solved & counted)
        lanes &= ~((due & ~solved) | ending)
    return rows


@entry_point
def run_outages(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, time_state: TimeState, batch: Batch
) -> int:
    """Run the cases of a batch. Returns how many steps `batch.history` got, or `NO_ROOM`."""
    rows = 0
    for first in range(0, len(batch.outages), WIDTH):
        cases = CaseRange(first, min(WIDTH, len(batch.outages) - first))
        rows = _run(plan, work, inputs, tally, schedule, time_state, batch, cases)
    return rows
