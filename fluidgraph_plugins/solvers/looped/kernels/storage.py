"""Which loads only tanks supply, and how long those last at the present draw."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, required_by
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import flood, running, spread
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, FLOW_SLACK, WIDTH, Cases, Plan
from fluidgraph_plugins.solvers.looped.kernels.tanks import measure_inflows


@kernel
def _mark_beyond_tanks(plan: Plan, work: Work) -> None:
    """A circuit that no tank reaches is not on storage, though no source feeds it."""
    work.behind[:] = 0
    for tank in plan.tanks:
        work.behind[tank.node] = ALL
    flood(plan, work, work.behind, work.passes)
    for node in range(len(work.marked)):
        work.marked[node] |= ALL & ~work.behind[node]


@kernel
def mark_stored(plan: Plan, work: Work, tally: Tally) -> tuple[int, int]:
    """Put in `marked` the kept nodes that only tanks reach. With loads to judge, `field` is 1 at all such, else NaN.

    Returns the lanes that have any, and those in which a load is newly among them.
    """
    lanes, newly = 0, 0
    if len(plan.tanks):
        for node in range(len(work.marked)):
            work.marked[node] = running(plan, work, node)
        for tank in plan.tanks:
            work.marked[tank.node] = 0
        for e in plan.plant.vessels:
            work.marked[plan.edges[e].start] = 0
        flood(plan, work, work.marked, work.passes)
        if len(plan.plant.vessels) or len(plan.plant.exchangers):
            _mark_beyond_tanks(plan, work)
        for node in range(len(work.marked)):
            work.marked[node] = work.alive[node] & ~work.marked[node]
            lanes |= work.marked[node]
    if lanes and len(tally.loads):
        for node in range(len(work.marked)):
            store(work.field, node, where(work.marked[node], 1.0, math.nan))
        spread(plan, work, work.field, math.nan, False)
        for consumer in tally.loads:
            newly |= 0 if consumer.stored else load(work.field, consumer.node) > 0.0
    return lanes, newly


@kernel
def storage_hours(plan: Plan, work: Work, lanes: int) -> None:
    """Put in `field` each marked node's hours until the first tank of its zone is empty. NaN unless they drain."""
    kept, zone_of, members, topology = len(work.marked), work.label, work.queue, plan.topology
    measure_inflows(plan, work, lanes)
    for node in range(kept):
        store(work.field, node, math.nan)
    for lane in range(WIDTH):
        if not lanes >> lane & 1:
            continue
        zone_of[:kept] = kept
        for first in plan.tanks:
            if zone_of[first.node] < kept or not work.marked[first.node] >> lane & 1:
                continue
            members[0], zone_of[first.node], count, done = first.node, first.node, 1, 0
            while done < count:
                node, done = members[done], done + 1
                for k in range(topology.around_bounds[node], topology.around_bounds[node + 1]):
                    e, other = topology.around[k, 0] >> 1, topology.around[k, 1]
                    if zone_of[other] == kept and (work.marked[other] & ~work.blocked[e]) >> lane & 1:
                        members[count], zone_of[other], count = other, first.node, count + 1
            outflow, seconds = 0.0, math.inf
            for t in range(len(plan.tanks)):
                if zone_of[plan.tanks[t].node] == first.node:
                    outflow -= work.inflow[t, lane]
                    if work.inflow[t, lane] < 0:
                        seconds = min(seconds, (plan.tanks[t].least - work.volume[t, lane]) / work.inflow[t, lane])
            for member in range(count if outflow > FLOW_SLACK else 0):
                if work.share[members[member], lane] > 0.0:
                    work.field[members[member], lane] = seconds / 3600.0
    spread(plan, work, work.field, math.nan, False)


@kernel
def count_stored(work: Work, tally: Tally, cases: Cases) -> None:
    """Count the loads that have hours in `field` into the cases' figures."""
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        stored = load(work.field, consumer.node) >= 0.0
        for lane in range(cases.lanes if stored and (len(tally.stored) or not consumer.stored) else 0):
            if stored >> lane & 1:
                if len(tally.stored):
                    tally.stored[cases.first + lane, index] = True
                if not consumer.stored:
                    case = tally.figures[cases.first + lane]
                    case.on_storage += 1
                    case.storage_flow += required_by(work, consumer)
                    case.storage_hours = min(case.storage_hours, work.field[consumer.node, lane])
