"""How far a case has moved from normal running: its `outages.SIGNALS`, and whether it has rejoined that."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.effects import effects_of
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, store
from fluidgraph_plugins.solvers.looped.kernels.masks import first_of, lane_if, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import HEAD_RISE, MARGIN_USED, VACUUM_USED, Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.refilling import in_the_same_row
from fluidgraph_plugins.solvers.looped.kernels.schedule import Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally

_COMPARE_EVERY, _SAME_STEP = 3000, 120
"""Seconds: how often a lane's heads are compared, and how far it may then be from a step of normal running."""


@inlined
def _same_commands(work: Work, normal: History, row: int, lane: int) -> bool:
    for a in range(len(work.off)):  # noqa: SIM110
        if work.variant[a, lane] != normal.states.variant[row, a]:
            return False
    return True


@kernel
def compare_tanks(plan: Plan, work: Work, tally: Tally, time_state: TimeState, batch: Batch, lane: int) -> float:
    """Returns the greatest difference in level, in metres."""
    clock, normal, number = time_state.clocks[lane], batch.normal, work.progress[lane].case
    row, following = clock.row, min(clock.row + 1, len(normal.times) - 1)
    part = (clock.time - normal.times[row]) / max(normal.times[following] - normal.times[row], 1)
    signals, apart, drawdown = tally.signals[number], 0.0, 0.0
    for t in range(len(plan.tanks)):
        usual = normal.states.volume[row, t] + part * (
            normal.states.volume[following, t] - normal.states.volume[row, t]
        )
        lower, room = usual - work.volume[t, lane], plan.tanks[t].max_volume - plan.tanks[t].min_volume
        apart = max(apart, abs(lower) * work.level_per_volume[t, lane])
        if room > 0:
            signals.tank_shift, drawdown = max(signals.tank_shift, abs(lower) / room), max(drawdown, lower / room)
    if clock.time <= batch.cases[number].repair:
        signals.tank_drawdown = drawdown
    return apart


@kernel
def has_recovered(work: Work, time_state: TimeState, batch: Batch, lane: int, levels_apart: float) -> bool:
    """Whether nothing more is to happen to a lane that stands as normal running does, to the accuracy of its heads."""
    clock, normal = time_state.clocks[lane], batch.normal
    if levels_apart > batch.tolerance or normal.times[-1] < batch.cases[work.progress[lane].case].until:
        return False
    for k in effects_of(work, batch, lane):
        if batch.effects[k].until > clock.time:
            return False
    return _same_commands(work, normal, clock.row, lane)


@kernel
def compare_heads(work: Work, tally: Tally, time_state: TimeState, normal: History, lanes: int) -> None:
    """Now and then, in a step that normal running has too, see how much of any load's least margin is gone."""
    clocks, left = time_state.clocks, 0
    for lane in lanes_in(lanes):
        clock = clocks[lane]
        due = (
            clock.time >= clock.compared_at + _COMPARE_EVERY and tally.signals[work.progress[lane].case].margin_used < 1
        )
        if due and clock.time - normal.times[clock.row] <= _SAME_STEP:
            left |= lane_if(_same_commands(work, normal, clock.row, lane), lane)
    while left:
        row, alike, used = clocks[first_of(left)].row, in_the_same_row(time_state, left), broadcast(0.0)
        for consumer in tally.loads:
            usual = consumer.elevation + normal.pressure[row, consumer.network_node] * (1 / normal.weight)
            used = maximum((usual - load(work.node_head, consumer.node)) * (1 / consumer.least_margin), used)
        store(work.totals, MARGIN_USED, used)
        for lane in lanes_in(alike):
            signals, clocks[lane].compared_at = tally.signals[work.progress[lane].case], clocks[lane].time
            signals.margin_used = max(signals.margin_used, work.totals[MARGIN_USED, lane])
        left &= ~alike


@kernel
def compare_instant(plan: Plan, work: Work, tally: Tally, time_state: TimeState, normal: History, lanes: int) -> None:
    """For cases of no length, each at a step of normal running: how far any head and any tank's inflow have moved."""
    targets, first = plan.topology.targets, len(plan.topology.signs)
    while lanes:
        alike = in_the_same_row(time_state, lanes)
        row, used, rise = time_state.clocks[first_of(lanes)].row, broadcast(0.0), broadcast(0.0)
        for node in range(len(normal.elevation)):
            usual = normal.elevation[node] + normal.pressure[row, node] * (1 / normal.weight)
            own = targets[first + node] - len(plan.segments)
            change = load(work.node_head, own) - usual
            used, rise = maximum(change * (-1 / tally.head_limits[own].least_margin), used), maximum(change, rise)
        store(work.totals, VACUUM_USED, used)
        store(work.totals, HEAD_RISE, rise)
        for lane in lanes_in(alike):
            number = work.progress[lane].case
            for t in range(len(plan.tanks)):
                tally.inflow_change[number, t] = work.inflow[t, lane] - normal.states.inflow[row, t]
            signals, unknown = tally.signals[number], 0.0 if _same_commands(work, normal, row, lane) else math.inf
            signals.vacuum_used = work.totals[VACUUM_USED, lane] + unknown
            signals.head_rise = work.totals[HEAD_RISE, lane] + unknown
        lanes &= ~alike
