"""From one solution to the next: how long a step is, and what tanks and rules do in it. Steps are EPANET's."""

from fluidgraph_plugins.solvers.looped.kernels.commands import until_a_control
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, larger, load, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.reach import carry
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH, Cases, Plan, Record, Table
from fluidgraph_plugins.solvers.looped.kernels.rules import test_rules
from fluidgraph_plugins.solvers.looped.kernels.schedule import DEMAND, FLOW, Clockwork, Schedule
from fluidgraph_plugins.solvers.looped.kernels.swings import damp_swings
from fluidgraph_plugins.solvers.looped.kernels.tanks import fill

_CHATTERING, GIVING_UP = 100.0, 5000.0
"""How many more events than minutes a lane may have before level controls are slowed, and before it ends unsolved."""


@inlined
def _longest_step(schedule: Schedule, outage: Record, time: int) -> int:
    seconds = min(
        schedule.hydraulic_step,
        schedule.pattern_step - (time + schedule.pattern_start) % schedule.pattern_step,
        schedule.report_step - time % schedule.report_step,
    )
    for moment in (outage.start, outage.repair, outage.until):
        seconds = min(seconds, moment - time) if moment > time else seconds
    return int(seconds)


@inlined
def _until_a_limit(plan: Plan, work: Work, seconds: Lanes) -> Lanes:
    for t in range(len(plan.tanks)):
        tank, volume, inflow = plan.tanks[t], load(work.volume, t), load(work.inflow, t)
        filling, draining = (inflow > 0.0) & (volume < tank.full_above), (inflow < 0.0) & (volume > tank.empty_below)
        wait = larger((where(filling, tank.most, tank.least) - volume) / inflow, 1.0)
        seconds = where(filling | draining, smaller(wait, seconds), seconds)
    return seconds


@kernel
def take_step(
    plan: Plan, work: Work, schedule: Schedule, clockwork: Clockwork, outages: Table, cases: Cases, lanes: int
) -> None:
    """Move some lanes on to their next event, and leave in `totals[SECONDS]` how far each went."""
    clocks, restless = clockwork.clocks, 0
    store(work.totals, SECONDS, 0.0)
    if not lanes:
        return
    for lane in range(cases.lanes):
        work.totals[SECONDS, lane] = _longest_step(schedule, outages[cases.first + lane], int(clocks[lane].time))
        restless |= (clocks[lane].restless > _CHATTERING) << lane
    seconds = damp_swings(plan, work, schedule, clockwork, lanes, load(work.totals, SECONDS))
    seconds = until_a_control(plan, work, schedule, clockwork, _until_a_limit(plan, work, seconds), restless)
    store(work.totals, SECONDS, seconds)
    for premise in schedule.premises:
        if premise.attribute in (FLOW, DEMAND):
            carry(plan, work)
            break
    for lane in range(WIDTH):
        clock = clocks[lane]
        clock.began, clock.end = clock.time, clock.time + int(work.totals[SECONDS, lane] + 0.5) * (lanes >> lane & 1)

    going = lanes
    while going:  # to each test of the rules in turn; the first that changes a link ends the step
        for lane in range(WIDTH):
            clock = clocks[lane]
            to_test = schedule.rule_step - clock.time % schedule.rule_step if len(schedule.rules) else 1 << 62
            work.totals[SECONDS, lane] = min(clock.end - clock.time, to_test)
        fill(plan, work, going)
        for lane in range(WIDTH):
            if going >> lane & 1:
                clock, passed = clocks[lane], int(work.totals[SECONDS, lane])
                clock.time += passed
                acted = len(schedule.rules) > 0 and test_rules(plan, work, schedule, clockwork, lane, passed)
                going &= ~((acted or clock.time >= clock.end) << lane)

    for lane in range(cases.lanes):
        clock, outage = clocks[lane], outages[cases.first + lane]
        work.totals[SECONDS, lane] = clock.time - clock.began
        if lanes >> lane & 1:
            passed = clock.time - clock.began
            cut_short = passed < _longest_step(schedule, outage, int(clock.began))
            clock.restless = max(clock.restless + cut_short - passed / 60.0, 0.0)
            clock.closing = clock.time > outage.start and (clock.time == outage.repair or clock.time == outage.until)
