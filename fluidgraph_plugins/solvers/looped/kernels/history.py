"""Writing down the steps of a run, and starting an outage's steps from those of normal running."""

import math

from fluidgraph_core import LinkState
from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, required_by, status_in
from fluidgraph_plugins.solvers.looped.kernels.lanes import fma, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import FLOW_GROWTH, Work
from fluidgraph_plugins.solvers.looped.kernels.records import FCV, PBV, CaseRange, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows

_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)
_MATCH_WINDOW = 8
"""How many steps earlier or later an outage may see the change that normal running does."""


@kernel
def write_step(plan: Plan, work: Work, tally: Tally, count: int, clock: Record, history: History, row: int) -> None:
    """Keep lane 0, with the first `count` findings."""
    history.times[row], history.changes[row] = clock.time, clock.change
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
        required = required_by(work, consumer)
        given = work.outflow[consumer.outlet, 0] if consumer.outlet >= 0 else work.share[consumer.node, 0] * required
        given = work.exchanger_flow[consumer.exchanger, 0] if consumer.exchanger >= 0 else given
        history.required[row, index], history.delivered[row, index] = required, given
    for finding in work.findings[:count]:
        history.status[row, finding.load] = status_in(finding, 0)
    for t in range(len(plan.tanks)):
        history.volume[row, t], history.inflow[row, t] = work.volume[t, 0], work.inflow[t, 0]
    for a in range(len(work.off)):
        history.variant[row, a], history.cause[row, a] = work.variant[a, 0], work.cause[a, 0]
    for d in range(len(plan.devices)):
        history.mode[row, d] = _CLOSED if has(work.closed[d], 0) else _ACTIVE if has(work.active[d], 0) else _OPEN


@inlined
def row_at(times: Ints, row: int, time: int) -> int:
    """The last row that begins by this time, from a row that does."""
    while row + 1 < len(times) and times[row + 1] <= time:
        row += 1
    return row


@inlined
def _matching_step(normal: History, clock: Record) -> int:
    """The nearest step of normal running that brought the same change, or 0."""
    for turn in range(2 * _MATCH_WINDOW):
        row = clock.row + ((turn + 1) // 2 if turn % 2 else -(turn // 2))
        if 0 < row < len(normal.times) and normal.changes[row] == clock.change:
            return int(row)
    return 0


@inlined
def _flow_in(normal: History, row: int, link: int) -> float:
    flow = float(normal.flow[row, link])
    return 0.0 if math.isnan(flow) else flow


@inlined
def _growth(normal: History, row: int, failures: Ints) -> float:
    """How the flow that some failed links would carry has grown, and with it the flow that their failure diverts."""
    now, before = 0.0, 0.0
    for link in failures:
        if 0 <= link < normal.flow.shape[1]:
            now, before = now + _flow_in(normal, row, link), before + _flow_in(normal, row - 1, link)
    return now / before if abs(now - before) < abs(before) else 1.0


@kernel
def _follow_modes(plan: Plan, work: Work, normal: History, row: int, lanes: int) -> None:
    for d in range(len(plan.devices)):
        now, before, kind = normal.mode[row, d], normal.mode[row - 1, d], plan.devices[d].kind
        regulates = holds_head(kind) or kind == FCV
        if now != before and kind != PBV and (regulates or _ACTIVE not in (now, before)):
            closed, active = work.closed[d], work.active[d]
            alike = lanes & (closed if before == _CLOSED else active if before == _ACTIVE else ~(closed | active))
            assign(work.closed, d, alike, all_if(now == _CLOSED))
            assign(work.active, d, alike, work.regulating[d] * (now == _ACTIVE))


@kernel
def follow_normal(
    plan: Plan, work: Work, time_state: TimeState, batch: Batch, cases: CaseRange, lanes: int, out: int
) -> None:
    """Change each lane's flows as the same event changed those of normal running. Most then need one Newton step."""
    normal, signs, clocks = batch.normal, plan.topology.signs, time_state.clocks
    for lane in range(cases.lanes):
        clocks[lane].matching_row = _matching_step(normal, clocks[lane]) if has(lanes, lane) else 0
    for first in range(cases.lanes):
        row, alike = clocks[first].matching_row, 0
        if not row:
            continue
        for lane in range(first, cases.lanes):
            if clocks[lane].matching_row == row:
                alike, clocks[lane].matching_row = alike | only(lane), 0
                growth = _growth(normal, row, batch.failures[cases.first + lane]) if has(out, lane) else 1.0
                work.totals[FLOW_GROWTH, lane] = growth
        growth = load(work.totals, FLOW_GROWTH)
        for e in range(len(plan.edges)):
            edge, flow = plan.edges[e], load(work.flow, e)
            now, before = _flow_in(normal, row, edge.link), _flow_in(normal, row - 1, edge.link)
            throttles = edge.device >= 0 and not holds_head(plan.devices[edge.device].kind)
            guess = fma(flow - before * signs[edge.link], growth, now * signs[edge.link])
            store(work.flow, e, where(alike & ~work.active[edge.device] if throttles else alike, guess, flow))
        _follow_modes(plan, work, normal, row, alike)
