"""How much a fire has used of the margins that there are without it."""

import math
from typing import NamedTuple

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import each, larger, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import carry
from fluidgraph_plugins.solvers.looped.kernels.records import SETTLED, Plan, Record, Rows, Table, record
from fluidgraph_plugins.solvers.looped.kernels.settling import all_heads

LIMIT = record("at element", "value")
"""The least head at a node, or the most flow in a segment."""
LEFT, ELEMENT, MARGIN = range(3)
"""The rows of `Watch.tightest`: the least part that is left of any margin, whose it is, and the least in metres."""
_NO_HEAD = -1e30


class Watch(NamedTuple):
    heads: Table
    flows: Table
    """These two are `LIMIT`s."""
    hydrants: Table
    """The `LIMIT` of each node of the network, should it be the one that burns."""
    weights: Rows
    """For each of `heads` and then `flows`: 1 over its margin without the fire, or 0 if it has none."""
    calm_head: Rows
    calm_flow: Rows
    """By node and by edge, without the fire."""
    tightest: Rows
    course: Rows
    """What steering remembers from step to step."""


@kernel
def note_calm(plan: Plan, work: Work, watch: Watch) -> None:
    """Take the lanes as they stand for the state without a fire."""
    all_heads(plan, work)
    carry(plan, work)
    for node in range(len(work.field)):
        store(watch.calm_head, node, load(work.field, node))
    for e in range(len(work.flow)):
        store(watch.calm_flow, e, load(work.flow, e))
    for k in range(len(watch.weights)):
        if k < len(watch.heads):
            margin = load(work.field, watch.heads[k].at) - watch.heads[k].value
        else:
            limit = watch.flows[k - len(watch.heads)]
            margin = limit.value - magnitude(load(work.carried, limit.at))
        store(watch.weights, k, where(margin > 0.0, 1.0 / margin, 0.0))


@kernel
def find_tightest(plan: Plan, work: Work, watch: Watch) -> None:
    """Fill in `tightest` for the loads and links. The hydrant's own margin is left to `observe`."""
    all_heads(plan, work)
    least, element, least_margin = each(1.0), each(-1.0), each(SETTLED if len(watch.flows) else math.inf)
    for k in range(len(watch.heads)):
        limit, weight = watch.heads[k], load(watch.weights, k)
        margin = where(weight > 0.0, larger(load(work.field, limit.at), _NO_HEAD) - limit.value, math.inf)
        element = where(margin * weight < least, limit.element, element)
        least, least_margin = smaller(margin * weight, least), smaller(margin, least_margin)
    if len(watch.flows):
        carry(plan, work)
    for k in range(len(watch.flows)):
        limit, weight = watch.flows[k], load(watch.weights, len(watch.heads) + k)
        used = 1.0 - (limit.value - magnitude(load(work.carried, limit.at))) * weight
        left = where(weight > 0.0, 1.0 - used * magnitude(used), 1.0)  # squared, to grow with the fire as losses do
        least, element = smaller(left, least), where(left < least, limit.element, element)
    store(watch.tightest, LEFT, least)
    store(watch.tightest, ELEMENT, element)
    store(watch.tightest, MARGIN, least_margin)


@kernel
def observe(work: Work, watch: Watch, fire: Record, lane: int) -> tuple[float, float]:
    """Write down what a fire does. Returns the most that it uses of any margin, and the least that it leaves, in m."""
    own, tightest = watch.hydrants[fire.node], watch.tightest
    head = work.field[own.at, lane] if work.share[own.at, lane] > 1.0 - 1e-9 else math.nan
    margin, calm_margin = head - own.value, watch.calm_head[own.at, lane] - own.value
    left = margin / calm_margin if calm_margin > 0.0 and not math.isnan(head) else -math.inf
    fire.flow, fire.pressure = work.progress[lane].added_flow, head
    fire.limit = own.element if left <= tightest[LEFT, lane] else int(tightest[ELEMENT, lane])
    left = min(left, tightest[LEFT, lane])
    fire.holds = left >= 0.0
    return 1.0 - left, min(margin, tightest[MARGIN, lane])
