"""Giving each lane the demands and reservoir heads of its pattern period."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_at, most_flow
from fluidgraph_plugins.solvers.looped.kernels.effects import effects_of, holds
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import first_of, lane_if, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import NEW_DEMAND, Batch, Schedule, TimeState


@inlined
def period_of(schedule: Schedule, clock: Record) -> int:
    return int((clock.time - clock.closing + schedule.pattern_start) // schedule.pattern_step)


@kernel
def _set_factors(work: Work, schedule: Schedule, time_state: TimeState, lanes: int) -> None:
    factors, left = work.factors, lanes
    while left:
        period, alike = time_state.clocks[first_of(left)].period, 0
        for lane in lanes_in(left):
            alike |= lane_if(time_state.clocks[lane].period == period, lane)
        for p in range(len(schedule.patterns)):
            factor = schedule.factors[schedule.patterns[p].first + period % schedule.patterns[p].length]
            store(factors, p, where(alike, factor, load(factors, p)))
        left &= ~alike
    for row in range(len(schedule.patterns), len(factors)):
        store(factors, row, where(lanes, 0.0, load(factors, row)))
    for term in schedule.sums:
        add(factors, term.node, where(lanes, load(factors, term.pattern) * term.base, 0.0))


@kernel
def _impose_demands(plan: Plan, work: Work, batch: Batch, clock: Record, lane: int) -> None:
    clock.added_demand = 0.0
    for k in effects_of(work, batch, lane):
        effect = batch.effects[k]
        if effect.kind == NEW_DEMAND and holds(effect, clock.effects_at):
            row = work.demand_factor[plan.topology.targets[effect.element] - len(plan.segments)]
            clock.added_demand += max(effect.value, 0.0) - max(work.factors[row, lane], 0.0)
            work.factors[row, lane] = effect.value


@kernel
def enter_periods(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int) -> int:
    """Each lane's clock has its period. Returns the lanes in which an inflow starts or stops."""
    for o in range(len(plan.outlets)):  # a load keeps the part of its demand that it had
        if plan.outlets[o].is_load:
            most, outflow = most_flow(plan, work, o), load(work.outflow, o)
            store(work.outflow, o, where(lanes, where(most > 0.0, outflow / most, 1.0), outflow))
    for node in schedule.inflows:
        work.had_inflow[node] = demand_at(work, node) < 0.0
    _set_factors(work, schedule, time_state, lanes)
    for lane in lanes_in(lanes):
        _impose_demands(plan, work, batch, time_state.clocks[lane], lane)
    changed = 0
    for node in schedule.inflows:
        changed |= work.had_inflow[node] ^ (demand_at(work, node) < 0.0)
    for o in range(len(plan.outlets)):
        if plan.outlets[o].is_load:
            store(work.outflow, o, load(work.outflow, o) * where(lanes, most_flow(plan, work, o), 1.0))
    for term in schedule.heads:
        store(
            work.head, term.node, where(lanes, load(work.factors, term.pattern) * term.base, load(work.head, term.node))
        )
    return changed
