"""Writing down the steps of a run, and finding them again."""

import math

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import variant_in_effect
from fluidgraph_plugins.solvers.looped.kernels.judging import required_by, status_in
from fluidgraph_plugins.solvers.looped.kernels.masks import has
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.pump_doubts import pump_doubts
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.schedule import History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import save_state
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows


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
        history.status[row, index] = 0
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
