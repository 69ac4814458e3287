"""What each lane's nodes ask for, and the most that its outlets can take."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, load, maximum, where
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan


@inlined
def demand_at(work: Work, node: int) -> Lanes:
    """Negative for an inflow."""
    return load(work.factors, work.demand_factor[node]) * work.demand[node]


@inlined
def demand_in(work: Work, node: int, lane: int) -> float:
    return float(work.factors[work.demand_factor[node], lane] * work.demand[node])


@inlined
def most_flow(plan: Plan, work: Work, o: int) -> Lanes:
    if plan.outlets[o].is_load:
        return maximum(demand_at(work, plan.outlets[o].node), 0.0)
    return where(load(work.span, o) < math.inf, math.inf, 0.0)


@inlined
def most_flow_in(plan: Plan, work: Work, o: int, lane: int) -> float:
    if plan.outlets[o].is_load:
        return max(demand_in(work, plan.outlets[o].node, lane), 0.0)
    return math.inf if work.span[o, lane] < math.inf else 0.0
