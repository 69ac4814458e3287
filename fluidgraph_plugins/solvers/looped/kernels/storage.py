"""Which loads only tanks supply, and how long those last at the present draw."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, has, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, FLOW_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.tanks import measure_inflows
from fluidgraph_plugins.solvers.looped.kernels.traversal import flood_fill, propagate, source_in_service


@kernel
def _mark_beyond_tanks(plan: Plan, work: Work) -> None:
    """A circuit that no tank reaches is not on storage, though no source feeds it."""
    work.reached_back[:] = 0
    for tank in plan.tanks:
        work.reached_back[tank.node] = ALL
    flood_fill(plan, work, work.reached_back, work.open_arcs)
    for node in range(len(work.on_storage)):
        work.on_storage[node] |= all_but(work.reached_back[node])


@kernel
def mark_stored(plan: Plan, work: Work, tally: Tally) -> tuple[int, int]:
    """Set `on_storage`. With loads to judge, `storage_hours` is then infinite at all such nodes, and else NaN.

    Returns the lanes that have any, and those in which a load is newly among them.
    """
    lanes, newly = 0, 0
    if len(plan.tanks):
        for node in range(len(work.on_storage)):
            work.on_storage[node] = source_in_service(plan, work, node)
        for tank in plan.tanks:
            work.on_storage[tank.node] = 0
        for e in plan.plant.vessels:
            work.on_storage[plan.edges[e].start] = 0
        flood_fill(plan, work, work.on_storage, work.open_arcs)
        if len(plan.plant.vessels) or len(plan.plant.exchangers):
            _mark_beyond_tanks(plan, work)
        for node in range(len(work.on_storage)):
            work.on_storage[node] = work.connected[node] & ~work.on_storage[node]
            lanes |= work.on_storage[node]
    if lanes and len(tally.loads):
        for node in range(len(work.on_storage)):
            store(work.storage_hours, node, where(work.on_storage[node], math.inf, math.nan))
        propagate(plan, work, work.storage_hours, math.nan, False)
        for consumer in tally.loads:
            newly |= 0 if consumer.stored else load(work.storage_hours, consumer.node) > 0.0
    return lanes, newly


@kernel
def find_storage_hours(plan: Plan, work: Work, lanes: int) -> None:
    """Give each node on storage the hours until the first tank of its zone is empty. NaN unless they drain."""
    kept, zone_of, members, topology = len(work.on_storage), work.storage_zone, work.queue, plan.topology
    measure_inflows(plan, work, lanes)
    for node in range(kept):
        store(work.storage_hours, node, math.nan)
    for lane in lanes_in(lanes):
        zone_of[:kept] = kept
        for first in plan.tanks:
            if zone_of[first.node] < kept or not has(work.on_storage[first.node], lane):
                continue
            members[0], zone_of[first.node], count, done = first.node, first.node, 1, 0
            while done < count:
                node, done = members[done], done + 1
                for k in range(topology.adjacency_bounds[node], topology.adjacency_bounds[node + 1]):
                    e, other = topology.adjacency[k, 0] >> 1, topology.adjacency[k, 1]
                    if zone_of[other] == kept and has(work.on_storage[other] & ~work.blocked[e], lane):
                        members[count], zone_of[other], count = other, first.node, count + 1
            outflow, seconds = 0.0, math.inf
            for t in range(len(plan.tanks)):
                if zone_of[plan.tanks[t].node] == first.node:
                    outflow -= work.inflow[t, lane]
                    if work.inflow[t, lane] < 0:
                        seconds = min(seconds, (plan.tanks[t].min_volume - work.volume[t, lane]) / work.inflow[t, lane])
            for member in range(count if outflow > FLOW_TOLERANCE else 0):
                if work.share[members[member], lane] > 0.0:
                    work.storage_hours[members[member], lane] = seconds / 3600.0
    propagate(plan, work, work.storage_hours, math.nan, False)


@kernel
def count_stored(work: Work, tally: Tally, lanes: int) -> None:
    """Count the loads that have hours in `work.storage_hours` into the cases' figures."""
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        stored = lanes & (load(work.storage_hours, consumer.node) >= 0.0)
        for lane in lanes_in(stored if len(tally.stored) or not consumer.stored else 0):
            if len(tally.stored):
                tally.stored[work.progress[lane].case, index] = True
            if not consumer.stored:
                case = tally.figures[work.progress[lane].case]
                case.on_storage += 1
                case.storage_flow += consumer.mean_flow
                case.storage_hours = min(case.storage_hours, work.storage_hours[consumer.node, lane])
