"""From one solution to the next: how long a step is, and what tanks and rules do in it. Steps are EPANET's."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.controls import time_to_next_control
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, load, maximum, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lane_if, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, VERDICT_HOLDS_FOR, Work
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.rules import test_rules
from fluidgraph_plugins.solvers.looped.kernels.schedule import DEMAND, FLOW, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.tank_oscillation import damp_oscillations
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows

_SLOW_CONTROLS_AT, MAX_CHATTER = 100.0, 5000.0
"""How many more events than minutes a lane may have before level controls are slowed, and before it ends unsolved."""


@inlined
def _longest_step(schedule: Schedule, clock: Record, time: int) -> int:
    seconds = min(
        schedule.hydraulic_step,
        schedule.pattern_step - (time + schedule.pattern_start) % schedule.pattern_step,
        schedule.report_step - time % schedule.report_step,
    )
    return int(min(seconds, clock.next_effect - time))


@inlined
def _time_to_tank_limit(plan: Plan, work: Work, seconds: Lanes) -> Lanes:
    for t in range(len(plan.tanks)):
        tank, volume, inflow = plan.tanks[t], load(work.volume, t), load(work.inflow, t)
        filling, draining = (inflow > 0.0) & (volume < tank.full_above), (inflow < 0.0) & (volume > tank.empty_below)
        wait = maximum((where(filling, tank.max_volume, tank.min_volume) - volume) / inflow, 1.0)
        seconds = where(filling | draining, minimum(wait, seconds), seconds)
    return seconds


@kernel
def take_step(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, lanes: int) -> None:
    """Move some lanes on to their next event, and leave in `totals[SECONDS]` how far each went."""
    clocks, chattering = time_state.clocks, 0
    store(work.totals, SECONDS, 0.0)
    if not lanes:
        return
    for lane in lanes_in(lanes):
        longest = _longest_step(schedule, clocks[lane], int(clocks[lane].time))
        work.totals[SECONDS, lane] = min(longest, work.totals[VERDICT_HOLDS_FOR, lane])
        chattering |= lane_if(clocks[lane].chatter_count > _SLOW_CONTROLS_AT, lane)
    seconds = damp_oscillations(plan, work, schedule, time_state, lanes, load(work.totals, SECONDS))
    seconds = time_to_next_control(
        plan, work, schedule, time_state, _time_to_tank_limit(plan, work, seconds), chattering
    )
    store(work.totals, SECONDS, seconds)
    for premise in schedule.premises:
        if premise.attribute in (FLOW, DEMAND):
            compute_segment_flows(plan, work)
            break
    for lane in range(WIDTH):
        clock = clocks[lane]
        length = int(work.totals[SECONDS, lane] + 0.5) if has(lanes, lane) else 0
        clock.began, clock.end = clock.time, clock.time + length

    unfinished = lanes
    while unfinished:  # to each test of the rules in turn; the first that changes a link ends the step
        for lane in range(WIDTH):
            clock = clocks[lane]
            to_test = schedule.rule_step - clock.time % schedule.rule_step if len(schedule.rules) else 1 << 62
            work.totals[SECONDS, lane] = min(clock.end - clock.time, to_test)
        advance_levels(plan, work, unfinished)
        for lane in lanes_in(unfinished):
            clock, passed = clocks[lane], int(work.totals[SECONDS, lane])
            clock.time += passed
            acted = len(schedule.rules) > 0 and test_rules(plan, work, schedule, time_state, lane, passed)
            unfinished &= ~lane_if(acted or clock.time >= clock.end, lane)

    store(work.totals, SECONDS, 0.0)
    for lane in lanes_in(lanes):
        clock = clocks[lane]
        work.totals[SECONDS, lane] = passed = clock.time - clock.began
        cut_short = passed < _longest_step(schedule, clock, int(clock.began))
        clock.chatter_count = max(clock.chatter_count + cut_short - passed / 60.0, 0.0)
