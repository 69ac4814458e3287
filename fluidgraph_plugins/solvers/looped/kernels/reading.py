"""Reading lane 0 back into the network's own numbering."""

import math
from typing import NamedTuple

from fluidgraph_core import LinkState
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.masks import has
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import HEAD_TOLERANCE, TIGHT_TOLERANCE, Plan
from fluidgraph_plugins.solvers.looped.kernels.traversal import first_branch

_OPEN, _CLOSED, _ACTIVE = int(LinkState.OPEN), int(LinkState.CLOSED), int(LinkState.ACTIVE)
_ROUNDING_FLOW = 1e-13
_REMNANT = 1e-3
"""Of the least pass mark. In a loop that nothing drives, the iteration leaves such a flow."""


class Reading(NamedTuple):
    """Columns of the `Instant`, and those of a `State` to fill in."""

    weight: float
    elevation: Floats
    source_pressure: Floats
    demand: Floats
    supplied: Flags
    starved: Flags
    """By node: supplied, but rationed or without a pressure."""
    pressure: Floats
    delivered: Floats
    storage_hours: Floats
    flow: Floats
    link_state: Codes


@kernel
def read_nodes(plan: Plan, work: Work, reading: Reading) -> None:
    """`node_head` has every head."""
    for node in range(len(reading.pressure)):
        at = plan.topology.targets[len(reading.flow) + node] - len(plan.segments)
        share, demand, stated = work.share[at, 0], reading.demand[node], reading.source_pressure[node]
        pressure = (work.node_head[at, 0] - reading.elevation[node]) * reading.weight
        # Going through heads must not blur a source's stated pressure.
        reading.pressure[node] = stated if abs(pressure - stated) < HEAD_TOLERANCE * reading.weight else pressure
        reading.supplied[node], reading.starved[node] = share > 0, (share > 0) & ((share < 1) | (pressure != pressure))
        reading.delivered[node] = min(demand, demand * share) if share > 0 else math.nan


@kernel
def read_links(plan: Plan, work: Work, outage: Ints, reading: Reading) -> None:
    """`segment_flow` has every flow."""
    topology, count = plan.topology, len(plan.segments)
    for s in range(count):
        work.closed_itself[s] = plan.segments[s].closed
    for k in range(len(topology.switched)):
        work.closed_itself[topology.switched[k]] = work.off[len(plan.devices) + k]
    for element in outage:
        work.closed_itself[topology.targets[element]] = 1
    least, stranded = math.inf, 0
    for x in range(len(work.stranded)):
        least, stranded = min(least, plan.plant.exchangers[x].least_flow), stranded | work.stranded[x]
    remnant = _REMNANT * least if has(stranded, 0) else _ROUNDING_FLOW
    for link in range(len(reading.flow)):
        s = topology.targets[link]
        start, end, state, d, blocked = plan.segments[s].start, plan.segments[s].end, _OPEN, -1, True
        if s < first_branch(plan):
            d, blocked = plan.edges[topology.edge_of[s]].device, has(work.blocked[topology.edge_of[s]], 0)
        circulating = (len(work.stranded) > 0) & (not blocked)  # a circuit can run, supplied or not
        fed, feeds = circulating | (work.share[start, 0] > 0), circulating | (work.share[end, 0] > 0)
        if d >= 0:
            # A blocked device decided nothing. With water on one side alone, it is a one-way link that is shut.
            stopped = has(work.shut[count + start] | work.shut[count + end], 0)
            if has(work.off[d], 0) | (((fed != feeds) | (fed & blocked)) & (not stopped)):
                state = _CLOSED
            elif (fed | feeds) & (not blocked):
                state = has(work.closed[d], 0) * _CLOSED + has(work.active[d], 0) * _ACTIVE
        reading.link_state[link] = state = _CLOSED if has(work.closed_itself[s], 0) else state
        flow = work.segment_flow[s, 0] * topology.signs[link]
        flow = 0.0 if (abs(flow) < remnant) & (abs(work.segment_loss[s, 0]) < TIGHT_TOLERANCE) else flow
        reading.flow[link] = flow if (state != _CLOSED) & (fed | feeds) else math.nan
