"""Writing down the steps of a run, and starting an outage's steps from those of normal running."""

import math

from fluidgraph_core import LinkState
from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head, variant_in_effect
from fluidgraph_plugins.solvers.looped.kernels.effects import effects_of
from fluidgraph_plugins.solvers.looped.kernels.judging import required_by, status_in
from fluidgraph_plugins.solvers.looped.kernels.lanes import fma, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, first_of, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import FLOW_GROWTH, Work
from fluidgraph_plugins.solvers.looped.kernels.pump_doubts import pump_doubts
from fluidgraph_plugins.solvers.looped.kernels.records import FCV, PBV, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import OUT, Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import edge_flow, link_flow, save_state
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows

_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)
_MATCH_STEPS, MATCH_SECONDS = 8, 7200
"""How much earlier or later a case may see the change that normal running does."""


@kernel
def write_step(
    plan: Plan, work: Work, tally: Tally, count: int, time_state: TimeState, history: History, row: int
) -> None:
    """Keep lane 0, with the first `count` findings."""
    history.times[row], history.changes[row] = time_state.clocks[0].time, time_state.clocks[0].change
    targets, links, segments = plan.topology.targets, len(plan.topology.signs), len(plan.segments)
    compute_segment_flows(plan, work)
    for link in range(links):
        s = targets[link]
        d = plan.edges[plan.topology.edge_of[s]].device if s < len(plan.topology.edge_of) else -1
        closed = work.shut[s] | (work.closed[d] | work.blocked[plan.devices[d].edge] if d >= 0 else 0)
        dry = work.share[plan.segments[s].start, 0] + work.share[plan.segments[s].end, 0] == 0
        if len(plan.plant.exchangers) and s < len(plan.topology.edge_of):  # a circuit runs on with no supply
            dry &= has(work.blocked[plan.topology.edge_of[s]], 0)
        history.flow[row, link] = (
            math.nan if has(closed, 0) or dry else work.segment_flow[s, 0] * plan.topology.signs[link]
        )
    for node in range(len(history.elevation)):
        head = work.node_head[targets[links + node] - segments, 0]
        history.pressure[row, node] = (head - history.elevation[node]) * history.weight
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        required = required_by(work, consumer, 0)
        given = work.outflow[consumer.outlet, 0] if consumer.outlet >= 0 else work.share[consumer.node, 0] * required
        given = work.exchanger_flow[consumer.exchanger, 0] if consumer.exchanger >= 0 else given
        given *= work.treated_share[consumer.node, 0] if consumer.treated else 1.0
        history.required[row, index], history.delivered[row, index] = required, given
    for finding in work.findings[:count]:
        history.status[row, finding.load] = status_in(finding, 0)
    for pump in range(len(plan.plant.pumps)):
        history.pump_doubts[row, pump] = pump_doubts(plan, work, plan.plant.pumps[pump], 0)
    save_state(plan, work, time_state, 0, history.states, row)
    for a in range(len(work.off)):
        history.states.variant[row, a] = variant_in_effect(plan, work, a, 0)


@inlined
def row_at(times: Ints, row: int, time: int) -> int:
    """The last row that begins by this time, or the first. The search starts at `row`."""
    while row + 1 < len(times) and times[row + 1] <= time:
        row += 1
    while row > 0 and times[row] > time:
        row -= 1
    return row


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
    """How the flow that the failed links would carry has grown, and with it the flow that their failure diverts."""
    normal, now, before = batch.normal, 0.0, 0.0
    for k in effects_of(work, batch, lane):
        effect = batch.effects[k]
        if effect.kind == OUT and effect.since < moment < effect.until:
            now += link_flow(normal, row, effect.element)
            before += link_flow(normal, row - 1, effect.element)
    return now / before if abs(now - before) < abs(before) else 1.0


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
        left &= ~alike
