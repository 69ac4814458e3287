"""Writing down the steps of a run, and starting an outage's steps from those of normal running."""

import math

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import holds_head
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, required_by, status_in
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import carry
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH, Plan, Record, Table
from fluidgraph_plugins.solvers.looped.kernels.schedule import Clockwork, History

_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)
_REACH = 8
"""How many steps earlier or later an outage may see the change that normal running does."""


@kernel
def write_step(plan: Plan, work: Work, tally: Tally, count: int, clock: Record, history: History, row: int) -> None:
    """Keep lane 0, with the first `count` findings."""
    history.times[row], history.changes[row] = clock.time, clock.change
    targets, links, segments = plan.topology.targets, len(plan.topology.signs), len(plan.segments)
    carry(plan, work)
    for link in range(links):
        s = targets[link]
        d = plan.edges[plan.topology.edge_of[s]].device if s < len(plan.topology.edge_of) else -1
        closed = work.shut[s] | (work.closed[d] | work.blocked[plan.devices[d].edge] if d >= 0 else 0)
        dry = work.share[plan.segments[s].start, 0] + work.share[plan.segments[s].end, 0] == 0
        if len(plan.plant.exchangers) and s < len(plan.topology.edge_of):  # a circuit runs on with no supply
            dry &= work.blocked[plan.topology.edge_of[s]] & 1 > 0
        history.flow[row, link] = math.nan if closed & 1 or dry else work.carried[s, 0] * plan.topology.signs[link]
    for node in range(len(history.elevation)):
        head = work.field[targets[links + node] - segments, 0]
        history.pressure[row, node] = (head - history.elevation[node]) * history.weight
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        required = required_by(work, consumer)
        given = work.outflow[consumer.outlet, 0] if consumer.outlet >= 0 else work.share[consumer.node, 0] * required
        given = work.passed[consumer.exchanger, 0] if consumer.exchanger >= 0 else given
        history.required[row, index], history.delivered[row, index] = required, given
        history.status[row, index], history.harmed[row, index] = 0, False
    for finding in work.findings[:count]:
        history.status[row, finding.load], history.harmed[row, finding.load] = status_in(finding, 0), finding.harmed & 1
    for t in range(len(plan.tanks)):
        history.volume[row, t], history.inflow[row, t] = work.volume[t, 0], work.inflow[t, 0]
    for a in range(len(work.off)):
        history.variant[row, a], history.cause[row, a] = work.variant[a, 0], work.cause[a, 0]
    for d in range(len(plan.devices)):
        history.mode[row, d] = _CLOSED if work.closed[d] & 1 else _ACTIVE if work.active[d] & 1 else _OPEN


@inlined
def row_at(times: Table, row: int, time: int) -> int:
    """The last row that begins by this time, from a row that does."""
    while row + 1 < len(times) and times[row + 1] <= time:
        row += 1
    return row


@inlined
def _like_step(normal: History, clock: Record) -> int:
    """The nearest step of normal running that brought the same change, or 0."""
    for turn in range(2 * _REACH):
        row = clock.row + ((turn + 1) // 2 if turn % 2 else -(turn // 2))
        if 0 < row < len(normal.times) and normal.changes[row] == clock.change:
            return int(row)
    return 0


@kernel
def follow_normal(plan: Plan, work: Work, clockwork: Clockwork, normal: History, lanes: int) -> None:
    """Change each lane's flows as the same event changed those of normal running. Most then need one Newton step."""
    signs = plan.topology.signs
    for first in range(WIDTH):
        row = _like_step(normal, clockwork.clocks[first]) if lanes >> first & 1 else 0
        if not row:
            continue
        alike = 0
        for lane in range(first, WIDTH):
            alike |= (lanes >> lane & 1 and _like_step(normal, clockwork.clocks[lane]) == row) << lane
        lanes &= ~alike
        for e in range(len(plan.edges)):
            edge = plan.edges[e]
            now, before = normal.flow[row, edge.link], normal.flow[row - 1, edge.link]
            change = ((now if now == now else 0.0) - (before if before == before else 0.0)) * signs[edge.link]
            throttles = edge.device >= 0 and not holds_head(plan.devices[edge.device].kind)
            add(work.flow, e, where(alike & ~work.active[edge.device] if throttles else alike, change, 0.0))
