"""Starting an outage's steps from those of normal running."""

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.effects import effects_of
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, fma, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, first_of, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import FLOW_GROWTH, Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, CURVE_PUMP, FCV, PBV, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import OUT, Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import edge_flow, link_flow

_CLOSED, _ACTIVE = int(LinkState.CLOSED), int(LinkState.ACTIVE)
_MATCH_STEPS, MATCH_SECONDS = 8, 7200
"""How much earlier or later a case may see the change that normal running does."""
_MOST_GROWTH = 4.0


@inlined
def _matching_step(normal: History, clock: Record) -> int:
    """The nearest step of normal running that brought the same change, or 0."""
    for turn in range(2 * _MATCH_STEPS):
        row = clock.row + ((turn + 1) // 2 if turn % 2 else -(turn // 2))
        near = 0 < row < len(normal.times) and abs(normal.times[row] - clock.time) <= MATCH_SECONDS
        if near and normal.changes[row] == clock.change:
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


@kernel
def follow_normal(plan: Plan, work: Work, time_state: TimeState, batch: Batch, lanes: int) -> None:
    """Change each lane's flows as the same event changed those of normal running. Most then need one Newton step."""
    normal, clocks, left = batch.normal, time_state.clocks, 0
    for lane in lanes_in(lanes):
        row = clocks[lane].matching_row = _matching_step(normal, clocks[lane])
        if row:
            left |= only(lane)
            work.totals[FLOW_GROWTH, lane] = _growth(work, batch, lane, row, clocks[lane].time)
    growth = load(work.totals, FLOW_GROWTH)
    while left:
        row, alike = clocks[first_of(left)].matching_row, 0
        for lane in lanes_in(left):
            alike |= lane_if(clocks[lane].matching_row == row, lane)
        for e in range(len(plan.edges)):
            edge, flow = plan.edges[e], load(work.flow, e)
            now, before = edge_flow(plan, normal, row, edge.link), edge_flow(plan, normal, row - 1, edge.link)
            throttles = edge.device >= 0 and not holds_head(plan.devices[edge.device].kind)
            guess = fma(flow - before, growth, now)
            store(work.flow, e, where(alike & ~work.active[edge.device] if throttles else alike, guess, flow))
        _follow_modes(plan, work, normal, row, alike)
        _follow_throttling(plan, work, normal, row, alike)
        left &= ~alike
