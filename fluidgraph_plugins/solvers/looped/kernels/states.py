"""Saving a lane's state, and taking a run up from one."""

import math

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import most_flow
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.initialisation import set_mode
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, has, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.powers import power
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.schedule import History, Schedule, States, TimeState
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels, find_limits

_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)


@kernel
def save_state(plan: Plan, work: Work, time_state: TimeState, lane: int, states: States, row: int) -> None:
    for t in range(len(plan.tanks)):
        states.volume[row, t], states.inflow[row, t] = work.volume[t, lane], work.inflow[t, lane]
    for a in range(len(work.off)):
        pending = has(time_state.pending[a], lane)
        states.variant[row, a] = work.variant[a, lane]
        states.pending[row, a] = time_state.wanted[a, lane] if pending else -1
        states.cause[row, a] = time_state.causes[a, lane] if pending else work.cause[a, lane]
    for d in range(len(plan.devices)):
        mode = _CLOSED if has(work.closed[d], lane) else _ACTIVE if has(work.active[d], lane) else _OPEN
        states.mode[row, d], states.flow[row, d] = mode, work.flow[plan.devices[d].edge, lane]


@kernel
def restore_state(plan: Plan, work: Work, time_state: TimeState, lanes: int, states: States, row: int) -> None:
    """`connect` must follow."""
    for t in range(len(plan.tanks)):
        node = plan.tanks[t].node
        store(work.volume, t, where(lanes, states.volume[row, t], load(work.volume, t)))
        store(work.inflow, t, where(lanes, states.inflow[row, t], load(work.inflow, t)))
        for limits in (work.empty, work.full, work.no_outflow, work.no_inflow):
            limits[node] &= ~lanes
    store(work.totals, SECONDS, 0.0)
    advance_levels(plan, work, lanes)
    find_limits(plan, work, lanes)
    for d in range(len(plan.devices)):  # a PBV's variant reads its flow
        e = plan.devices[d].edge
        store(work.flow, e, where(lanes, states.flow[row, d], load(work.flow, e)))
    for a in range(len(work.off)):
        set_variant(plan, work, states.variant[row, a], lanes)
        assign(time_state.pending, a, lanes, all_if(states.pending[row, a] >= 0))
        for lane in lanes_in(lanes):
            work.cause[a, lane] = time_state.causes[a, lane] = states.cause[row, a]
            time_state.wanted[a, lane] = states.pending[row, a]
    for d in range(len(plan.devices)):
        set_mode(plan, work, d, states.mode[row, d], states.flow[row, d], lanes)


@inlined
def link_flow(history: History, row: int, link: int) -> float:
    """0 where it is closed, or no link."""
    flow = float(history.flow[row, link]) if link < history.flow.shape[1] else 0.0
    return 0.0 if math.isnan(flow) else flow


@kernel
def guess_from(plan: Plan, work: Work, schedule: Schedule, lanes: int, history: History, row: int) -> None:
    """Take a step's heads and flows as the first guess. The lanes have their devices, fixed heads and demands."""
    highest = broadcast(-math.inf)
    for node in range(len(work.head) - 1, -1, -1):
        if node >= plan.topology.free:
            highest = maximum(load(work.head, node), highest)
        else:
            at = schedule.source_at[node]
            head = history.elevation[at] + history.pressure[row, at] / history.weight
            store(
                work.head, node, where(lanes, highest if math.isnan(head) else broadcast(head), load(work.head, node))
            )
        store(work.head_bias, node, where(lanes, 0.0, load(work.head_bias, node)))
    for e in range(len(plan.edges)):
        edge = plan.edges[e]
        if edge.device < 0:
            store(work.flow, e, where(lanes, link_flow(history, row, edge.link) * edge.sign, load(work.flow, e)))
    guess_outflows(plan, work, lanes)


@kernel
def guess_outflows(plan: Plan, work: Work, lanes: int) -> None:
    """By their laws, at the present heads."""
    for o in range(len(plan.outlets)):
        outlet, span, most = plan.outlets[o], load(work.span, o), most_flow(plan, work, o)
        pressure = load(work.head, outlet.node) - outlet.base
        guess = most
        if not outlet.is_load or lanes & (pressure < span):
            part = where(pressure > 0.0, power(maximum(pressure / span, HEAD_TOLERANCE), outlet.exponent), 0.0)
            guess = minimum(part * (most if outlet.is_load else broadcast(outlet.full_flow)), most)
            guess = where(~(pressure < span) | (span < 0.0) if outlet.is_load else 0, most, guess)
        store(work.outflow, o, where(lanes, guess, load(work.outflow, o)))
        store(work.conductance, len(plan.edges) + o, where(lanes, 0.0, load(work.conductance, len(plan.edges) + o)))
