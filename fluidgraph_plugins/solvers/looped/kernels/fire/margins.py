"""How much a fire has used of the margins that there are without it."""

import math
from typing import NamedTuple

from fluidgraph_core.arrays import Codes
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, broadcast, load, maximum, minimum, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import LOOSE_TOLERANCE, Plan, Record, Records, Rows, record
from fluidgraph_plugins.solvers.looped.kernels.solving import compute_node_heads
from fluidgraph_plugins.solvers.looped.kernels.traversal import compute_segment_flows

LIMIT = record("at element", "value")
"""The least head at a node, or the most flow in a segment."""
LEFT, ELEMENT, MARGIN = range(3)
"""The rows of `FireMonitor.tightest`: the least part left of any margin, whose it is, and the least in metres."""
_NO_HEAD = -1e30


class FireMonitor(NamedTuple):
    heads: Records
    flows: Records
    """These two are `LIMIT`s."""
    hydrants: Records
    """The `LIMIT` of each node of the network, should it be the hydrant."""
    excused_pumps: Codes
    """By device: the doubts that it has without a fire."""
    weights: Rows
    """For each of `heads` and then `flows`: 1 over its margin without the fire, or 0 if it has none."""
    base_head: Rows
    base_flow: Rows
    """By node and by edge, without the fire."""
    tightest: Rows
    search: Rows
    """What `flow_search` keeps between iterations."""


@kernel
def record_base_state(plan: Plan, work: Work, monitor: FireMonitor) -> None:
    """Take the lanes as they stand for the state without a fire."""
    compute_node_heads(plan, work)
    compute_segment_flows(plan, work)
    for node in range(len(work.node_head)):
        store(monitor.base_head, node, load(work.node_head, node))
    for e in range(len(work.flow)):
        store(monitor.base_flow, e, load(work.flow, e))
    for k in range(len(monitor.weights)):
        if k < len(monitor.heads):
            margin = load(work.node_head, monitor.heads[k].at) - monitor.heads[k].value
        else:
            limit = monitor.flows[k - len(monitor.heads)]
            margin = limit.value - absolute(load(work.segment_flow, limit.at))
        store(monitor.weights, k, where(margin > 0.0, 1.0 / margin, 0.0))


@kernel
def find_tightest(plan: Plan, work: Work, monitor: FireMonitor) -> None:
    """Fill in `tightest` for the loads and links. The hydrant's own margin is left to `observe`."""
    compute_node_heads(plan, work)
    least, element, least_margin = (
        broadcast(1.0),
        broadcast(-1.0),
        broadcast(LOOSE_TOLERANCE if len(monitor.flows) else math.inf),
    )
    for k in range(len(monitor.heads)):
        limit, weight = monitor.heads[k], load(monitor.weights, k)
        margin = where(weight > 0.0, maximum(load(work.node_head, limit.at), _NO_HEAD) - limit.value, math.inf)
        element = where(margin * weight < least, limit.element, element)
        least, least_margin = minimum(margin * weight, least), minimum(margin, least_margin)
    if len(monitor.flows):
        compute_segment_flows(plan, work)
    for k in range(len(monitor.flows)):
        limit, weight = monitor.flows[k], load(monitor.weights, len(monitor.heads) + k)
        used = 1.0 - (limit.value - absolute(load(work.segment_flow, limit.at))) * weight
        left = where(weight > 0.0, 1.0 - used * absolute(used), 1.0)  # squared, to grow with the fire as losses do
        least, element = minimum(left, least), where(left < least, limit.element, element)
    store(monitor.tightest, LEFT, least)
    store(monitor.tightest, ELEMENT, element)
    store(monitor.tightest, MARGIN, least_margin)


@kernel
def observe(work: Work, monitor: FireMonitor, fire: Record, lane: int) -> tuple[float, float]:
    """Write down what a fire does. Returns the most that it uses of any margin, and the least that it leaves, in m."""
    own, tightest = monitor.hydrants[fire.node], monitor.tightest
    head = work.node_head[own.at, lane] if work.share[own.at, lane] > 1.0 - 1e-9 else math.nan
    margin, base_margin = head - own.value, monitor.base_head[own.at, lane] - own.value
    left = margin / base_margin if base_margin > 0.0 and not math.isnan(head) else -math.inf
    fire.flow, fire.pressure = work.progress[lane].added_flow, head
    fire.limit = own.element if left <= tightest[LEFT, lane] else int(tightest[ELEMENT, lane])
    left = min(left, tightest[LEFT, lane])
    fire.holds = left >= 0.0
    return 1.0 - left, min(margin, tightest[MARGIN, lane])
