"""Starting an outage's steps from those of normal running."""

import math

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.effects import effects_of
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    add,
    broadcast,
    fma,
    gather,
    load,
    rarely,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, first_of, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import FLOW_GROWTH, MATCHING_ROW, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, CURVE_PUMP, FCV, PBV, Plan, Record, Singles
from fluidgraph_plugins.solvers.looped.kernels.schedule import OUT, Batch, History, Schedule, TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import guess_outflows, link_flow

_CLOSED, _ACTIVE = int(LinkState.CLOSED), int(LinkState.ACTIVE)
_MATCH_STEPS, MATCH_SECONDS = 100, 7200
"""How many steps away a change is looked for in normal running; and how long before the case's start, or ahead."""
_MOST_GROWTH = 4.0
_SHORT_STEP = 120
"""Seconds in which the levels alone move no flow enough to need a better guess."""


@inlined
def _matching_step(normal: History, clock: Record, start: int) -> int:
    """The nearest step of normal running that brought the same change, or 0."""
    for turn in range(2 * _MATCH_STEPS):
        row = clock.row + ((turn + 1) // 2 if turn % 2 else -(turn // 2))
        same = 0 < row < len(normal.times) and normal.changes[row] == clock.change
        if same and min(start, clock.time) - MATCH_SECONDS <= normal.times[row] <= clock.time + MATCH_SECONDS:
            return int(row)
    return 0


@inlined
def _growth(work: Work, batch: Batch, lane: int, row: int, moment: int) -> float:
    """How the flow that the failed links would carry has grown or turned, and with it the flow that they divert."""
    normal, now, before = batch.normal, 0.0, 0.0
    for k in effects_of(work, batch, lane):
        effect = batch.effects[k]
        if effect.kind == OUT and effect.since < moment < effect.until:
            now += link_flow(normal, row, effect.element)
            before += link_flow(normal, row - 1, effect.element)
    return now / before if abs(now) < _MOST_GROWTH * abs(before) else 1.0


@kernel
def _follow_modes(plan: Plan, work: Work, normal: History, row: int, lanes: int) -> None:
    for d in range(len(plan.devices)):
        now, before, kind = normal.states.mode[row, d], normal.states.mode[row - 1, d], plan.devices[d].kind
        regulates = holds_head(kind) or kind == FCV
        if now != before and kind != PBV and (regulates or _ACTIVE not in (now, before)):
            closed, active = work.closed[d], work.active[d]
            alike = lanes & (closed if before == _CLOSED else active if before == _ACTIVE else ~(closed | active))
            assign(work.closed, d, alike, all_if(now == _CLOSED))
            assign(work.active, d, alike, work.regulating[d] * (now == _ACTIVE))


@kernel
def _follow_throttling(plan: Plan, work: Work, normal: History, row: int, lanes: int) -> None:
    """Give the links of a tank at a limit the flows to which normal running throttles them, or let them go with it."""
    for tank in plan.tanks:
        node, topology = int(tank.node), plan.topology
        at_limit = lanes & plan.passes_through[node] & (work.empty[node] | work.full[node])
        for k in range(topology.adjacency_bounds[node], topology.adjacency_bounds[node + 1] if at_limit else 0):
            e, ends_here = topology.adjacency[k, 0] >> 1, topology.adjacency[k, 0] & 1
            d, flow = plan.edges[e].device, load(work.flow, e)
            now, before = normal.states.flow[row, d], normal.states.flow[row - 1, d]
            was_active = normal.states.mode[row - 1, d] == _ACTIVE
            alike = at_limit & (work.active[d] if was_active else ~work.active[d]) & ~work.blocked[e]
            if plan.devices[d].kind > CURVE_PUMP:
                continue
            if normal.states.mode[row, d] == _ACTIVE and now != 0.0:
                alike &= work.full[node] if (now > 0.0) == ends_here else work.empty[node]
                share = flow / before if was_active else broadcast(1.0)
                store(work.flow, e, where(alike, where((share > 0.5) & (share < 2.0), share, 1.0) * now, flow))
                assign(work.throttled_at_end, d, alike, all_if(ends_here))
                assign(work.active, d, alike, ALL)
                assign(work.closed, d, alike, 0)
                assign(work.no_inflow, node, alike, 0)
                assign(work.no_outflow, node, alike, 0)
            elif was_active:
                store(work.flow, e, where(alike, now, flow))
                assign(work.active, d, alike, 0)
                assign(work.closed, d, alike, all_if(normal.states.mode[row, d] == _CLOSED))


@inlined
def _before_and_after(table: Singles, rows: Lanes, column: int) -> tuple[Lanes, Lanes]:
    """A column of normal running on either side of the change that each lane follows."""
    width = table.shape[1]
    starts = rows * width
    return gather(table, starts, column - width), gather(table, starts, column)


@inlined
def _zero_if_nan(values: Lanes) -> Lanes:
    return where(values < math.inf, values, 0.0)


@kernel
def _follow_flows(plan: Plan, work: Work, normal: History, lanes: int) -> None:
    growth, rows = load(work.totals, FLOW_GROWTH), load(work.totals, MATCHING_ROW)
    for e in range(len(plan.edges) if normal.flow.shape[1] else 0):
        edge, flow, following = plan.edges[e], load(work.flow, e), lanes
        before, now = _before_and_after(normal.flow, rows, edge.link)
        before, now = _zero_if_nan(before) * edge.sign, _zero_if_nan(now) * edge.sign
        if rarely(edge.device >= 0) and not holds_head(plan.devices[edge.device].kind):
            following &= ~work.active[edge.device]
        store(work.flow, e, where(following, fma(flow - before, growth, now), flow))


@kernel
def _follow_heads(plan: Plan, work: Work, schedule: Schedule, normal: History, lanes: int) -> None:
    rows, per_pascal = load(work.totals, MATCHING_ROW), 1 / normal.weight
    for node in range(plan.topology.free):
        before, now = _before_and_after(normal.pressure, rows, schedule.source_at[node])
        add(work.head, node, where(lanes, _zero_if_nan((now - before) * per_pascal), 0.0))


@kernel
def follow_normal(
    plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, batch: Batch, lanes: int, outflows: bool
) -> None:
    """Change each lane's flows as the same event changed those of normal running. Most then need one Newton step.

    Heads matter only to the `outflows` that depend on them.
    """
    normal, matched = batch.normal, 0
    store(work.totals, MATCHING_ROW, 1.0)  # lanes with no match are read too
    for lane in lanes_in(lanes):
        clock, start = time_state.clocks[lane], batch.cases[work.progress[lane].case].start
        matters = clock.change != 0 or schedule.hydraulic_step > _SHORT_STEP
        if row := _matching_step(normal, clock, start) if matters else 0:
            matched, work.totals[MATCHING_ROW, lane] = matched | only(lane), row
            work.totals[FLOW_GROWTH, lane] = _growth(work, batch, lane, row, clock.time)
    if not matched:
        return
    _follow_flows(plan, work, normal, matched)
    rows, left = load(work.totals, MATCHING_ROW), matched
    while left:
        row = int(work.totals[MATCHING_ROW, first_of(left)])
        alike = left & (rows >= row) & (rows <= row)
        _follow_modes(plan, work, normal, row, alike)
        _follow_throttling(plan, work, normal, row, alike)
        left &= ~alike
    if outflows:
        _follow_heads(plan, work, schedule, normal, matched)
        guess_outflows(plan, work, matched)
