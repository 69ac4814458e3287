"""How long tanks last where nothing else supplies a zone."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.reach import spread
from fluidgraph_plugins.solvers.looped.kernels.records import FLOW_SLACK, WIDTH, Plan, Tally, Work


@kernel
def lanes_on_storage(plan: Plan, work: Work, tally: Tally) -> tuple[int, int]:
    """The lanes in which only tanks reach some node, and those in which that is new for a load. It uses `field`."""
    lanes, newly = 0, 0
    for node in range(len(work.alive)):
        lanes |= work.alive[node] & ~work.mains[node]
    if lanes and len(tally.loads):
        for node in range(len(work.alive)):
            store(work.field, node, where(work.alive[node] & ~work.mains[node], 1.0, 0.0))
        spread(plan, work, work.field, 0.0, False)
        for index in range(len(tally.loads)):
            if not tally.stored_before[index]:
                newly |= load(work.field, tally.loads[index].node) > 0.0
    return lanes, newly


@kernel
def storage_hours(plan: Plan, work: Work, lanes: int) -> None:
    """Put in `field` each node's hours: its zone's stored volume over the tanks' net outflow. NaN if there is none."""
    kept, seen, members = len(work.alive), work.label, work.queue
    for node in range(kept):
        store(work.field, node, math.nan)
    for lane in range(WIDTH):
        if not lanes >> lane & 1:
            continue
        for node in range(kept):
            seen[node] = not (work.alive[node] & ~work.mains[node]) >> lane & 1
        for tank in range(plan.free, kept):
            if seen[tank]:
                continue
            members[0], seen[tank], count, done, volume, outflow = tank, True, 1, 0, 0.0, 0.0
            while done < count:
                node, done = members[done], done + 1
                is_tank = node >= plan.free
                if is_tank:
                    volume, outflow = volume + plan.stored_volume[node], outflow + work.draw[node, lane]
                for k in range(plan.around_bounds[node], plan.around_bounds[node + 1]):
                    way, other = plan.around[k, 0], plan.around[k, 1]
                    e = way >> 1
                    if is_tank:
                        outflow += work.taken[e, lane] - work.flow[e, lane] if way & 1 else work.flow[e, lane]
                    if not seen[other] and not work.blocked[e] >> lane & 1:
                        members[count], seen[other], count = other, True, count + 1
            for member in range(count if outflow > FLOW_SLACK else 0):
                if work.share[members[member], lane] > 0.0:
                    work.field[members[member], lane] = volume / outflow / 3600.0
    spread(plan, work, work.field, math.nan, False)
