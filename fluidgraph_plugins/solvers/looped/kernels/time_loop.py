"""The entry for runs over time, of one case or of thousands.

Each lane has its own clock, and takes the steps that its own tanks, controls and rules call for. Lanes wait for each
other only at the end of a pattern period, so that they can share its demands.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.commands import enter_period, give_commands, obey
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connecting import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import prime, set_variant
from fluidgraph_plugins.solvers.looped.kernels.history import follow_normal, row_at, write_step
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, account, lower_spans
from fluidgraph_plugins.solvers.looped.kernels.lanes import store
from fluidgraph_plugins.solvers.looped.kernels.loading import begin, load_inputs, restart, take_out
from fluidgraph_plugins.solvers.looped.kernels.memory import HARMED, SECONDS, SINCE, Work
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, draw_demands
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Cases, Inputs, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Batch, Clockwork, History, Schedule
from fluidgraph_plugins.solvers.looped.kernels.settling import settle
from fluidgraph_plugins.solvers.looped.kernels.stepping import GIVING_UP, take_step
from fluidgraph_plugins.solvers.looped.kernels.storage import count_stored, mark_stored
from fluidgraph_plugins.solvers.looped.kernels.tanks import fill, find_limits, measure_inflows

NO_ROOM = -1


@inlined
def _period(schedule: Schedule, clock: Record) -> int:
    return int((clock.time - clock.closing + schedule.pattern_start) // schedule.pattern_step)


@inlined
def _hashed(number: int) -> int:
    mixed = (number + 1) * 0x2545F4914F6CDD1D
    return mixed ^ mixed >> 29


@kernel
def _load(plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, batch: Batch, cases: Cases) -> int:
    """Load the cases as they stand before their outages. Returns the lanes that start cold."""
    load_inputs(plan, work, inputs)
    if len(plan.tanks) and not tally.lowered:  # who is left on storage, were every pump to start that can
        take_out(plan, work, inputs.outage, batch.failures, cases, ALL)
        for variant in schedule.openers:
            set_variant(plan, work, int(variant), ALL)
        work.empty[:] = work.full[:] = 0
        connect(plan, work, ALL)
        if mark_stored(plan, work, tally)[0]:
            count_stored(work, tally, cases)
        load_inputs(plan, work, inputs)
    take_out(plan, work, inputs.outage, batch.failures, cases, 0)
    store(work.totals, SECONDS, 0.0)
    fill(plan, work, ALL)
    return begin(plan, work, inputs, batch.tolerance)


@kernel
def _read_clocks(work: Work, tally: Tally, schedule: Schedule, clockwork: Clockwork, normal: History, due: int) -> None:
    """Find each lane's time of day, and its place in normal running."""
    for lane in range(WIDTH):
        clock, progress = clockwork.clocks[lane], work.progress[lane]
        if due >> lane & 1:
            clockwork.times[0, lane], clockwork.times[1, lane] = clock.time, (clock.time + schedule.clock_start) % DAY
            clock.row = row_at(normal.times, int(clock.row), int(clock.time))
            progress.marks = row_at(tally.times, int(progress.marks), int(clock.time - clock.closing))
    for progress in work.progress:
        progress.alike = 0
        for lane in range(WIDTH):
            progress.alike |= (work.progress[lane].marks == progress.marks) << lane
    lower_spans(work, tally, due)


@kernel
def _name_changes(clockwork: Clockwork, lanes: int, period_change: int, limits: int) -> None:
    for lane in range(WIDTH):
        clockwork.clocks[lane].change = period_change ^ limits >> lane & 1
    for a in range(len(clockwork.pending)):
        for lane in range(WIDTH if lanes & clockwork.pending[a] else 0):
            if clockwork.pending[a] >> lane & 1:
                clockwork.clocks[lane].change ^= _hashed(int(clockwork.wanted[a, lane]))


@kernel
def _resume(plan: Plan, work: Work, due: int, rewired: int, reshared: bool, new_demands: bool) -> None:
    """Make the lanes ready to be solved again after what has changed."""
    for lane in range(WIDTH):  # a supply limit is shared out anew
        rewired |= due & (work.progress[lane].anchored or work.progress[lane].collapsed) << lane
    if rewired:
        reshared |= connect(plan, work, rewired)
        for d in range(len(plan.devices)):
            prime(plan, work, d, rewired & ~work.closed[d])
    if reshared:
        apportion(plan, work)
    elif new_demands:
        draw_demands(plan, work)


@kernel
def _note_empty_tanks(plan: Plan, work: Work, tally: Tally, cases: Cases, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        empty = lanes & work.empty[plan.tanks[t].node]
        for lane in range(WIDTH if empty else 0):
            if empty >> lane & 1 and math.isnan(tally.empty_at[cases.first + lane, t]):
                tally.empty_at[cases.first + lane, t] = work.totals[SINCE, lane]


@kernel
def _run(
    plan: Plan,
    work: Work,
    inputs: Inputs,
    tally: Tally,
    schedule: Schedule,
    clockwork: Clockwork,
    batch: Batch,
    cases: Cases,
) -> int:
    """Take the lanes from `batch.origin` to their ends. Returns how many steps of lane 0 were written down."""
    cold, lanes = _load(plan, work, inputs, tally, schedule, batch, cases), (1 << cases.lanes) - 1
    clocks, history, period, was_out, rows = clockwork.clocks, batch.history, -1, 0, 0
    clockwork.pending[:] = 0
    for clock in clocks:
        clock.time, clock.row, clock.closing, clock.restless = batch.origin, batch.row, False, 0.0
    while lanes:
        earliest = 1 << 62
        for lane in range(cases.lanes):
            earliest = min(earliest, _period(schedule, clocks[lane])) if lanes >> lane & 1 else earliest
        due, closing, out, counted, ending = 0, 0, was_out, 0, 0
        for lane in range(cases.lanes):
            clock, outage, bit = clocks[lane], batch.outages[cases.first + lane], 1 << lane
            if lanes & bit and _period(schedule, clock) == earliest:
                due, closing = due | bit, closing | bit * clock.closing
                out = out & ~bit | bit * (outage.start <= clock.time - clock.closing < outage.repair)
                counted |= bit * (outage.start <= clock.time - clock.closing < max(outage.until, outage.start + 1))
                ending |= bit * (clock.time >= outage.until and not (clock.closing and len(history.times)))
                work.totals[SINCE, lane] = clock.time - outage.start
        # The commands of the first step were given already, by whatever run led to it.
        acting, new_period, rewired = 0 if period < 0 else due & ~closing, earliest != period, out ^ was_out

        if new_period and enter_period(plan, work, schedule, clockwork, earliest):
            rewired |= due
        if out != was_out:
            take_out(plan, work, inputs.outage, batch.failures, cases, out)
        _read_clocks(work, tally, schedule, clockwork, batch.normal, due)
        limits = find_limits(plan, work, acting)
        give_commands(plan, work, schedule, clockwork, earliest, acting)
        _name_changes(clockwork, acting, _hashed(-2 - earliest) if new_period else 0, limits)
        follow_normal(plan, work, clockwork, batch, cases, acting, out & was_out)
        commanded, switched = obey(plan, work, clockwork, acting)
        _resume(plan, work, due, rewired | limits | commanded, switched or out != was_out, new_period)
        restart(work, due, batch.tolerance)

        solved, count, running_low = settle(plan, work, tally, due, due, cold)
        cold, period, was_out = 0, earliest, out
        solved &= ~(running_low & counted) if batch.hand_over else ALL
        measure_inflows(plan, work, solved & ~closing)
        if solved & ~closing and len(history.times) and clocks[0].time + schedule.hydraulic_step > history.since:
            if rows == len(history.times):
                return NO_ROOM
            write_step(plan, work, tally, count, clocks[0], history, rows)
            rows += 1
        _note_empty_tanks(plan, work, tally, cases, solved & counted)
        for lane in range(cases.lanes):
            ending |= (batch.stop_at_harm and counted >> lane & 1 and work.totals[HARMED, lane] > 0) << lane
            if due >> lane & 1:
                case = tally.figures[cases.first + lane]
                solved &= ~((clocks[lane].restless > GIVING_UP) << lane)
                case.supported, case.solved_for = solved >> lane & 1, work.totals[SINCE, lane]
                clocks[lane].closing = False
        take_step(plan, work, schedule, clockwork, batch.outages, cases, solved & ~closing & ~ending)
        account(work, tally, count, cases, solved & counted)
        lanes &= ~(due & ~solved | ending)
    return rows


@entry_point
def run_outages(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, schedule: Schedule, clockwork: Clockwork, batch: Batch
) -> int:
    """Run the cases of a batch. Returns how many steps `batch.history` got, or `NO_ROOM`."""
    rows = 0
    for first in range(0, len(batch.outages), WIDTH):
        cases = Cases(first, min(WIDTH, len(batch.outages) - first))
        rows = _run(plan, work, inputs, tally, schedule, clockwork, batch, cases)
    return rows
