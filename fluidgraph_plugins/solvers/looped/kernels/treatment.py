"""The treated share of each stream: plant units add to it, loads use it up, and streams mix by flow.

Shares rise from zero, sweep after sweep along the flow, to the least solution. So no loop keeps a share that no plant
unit gave it, and to stop early can only understate one.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import is_pump
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import FLOW_TOLERANCE, Plan

_MAX_SWEEPS, _TOLERANCE = 20_000, 1e-13


@inlined
def _flow_along(work: Work, arc: int, lane: int) -> float:
    """Rounding moves no water."""
    flow = -work.flow[arc >> 1, lane] if arc & 1 else work.flow[arc >> 1, lane]
    return float(flow) if flow > FLOW_TOLERANCE and not has(work.blocked[arc >> 1], lane) else 0.0


@inlined
def _runs_downhill(plan: Plan, work: Work, arc: int, lane: int) -> bool:
    d = plan.edges[arc >> 1].device
    return _flow_along(work, arc, lane) > 0.0 and not (d >= 0 and is_pump(plan.devices[d].kind))


@kernel
def _order_along_flow(plan: Plan, work: Work, lane: int) -> None:
    """Put the kept nodes in `queue`, each after those that feed it other than through a pump, as far as can be."""
    adjacency, bounds, waiting, kept = (
        plan.topology.adjacency,
        plan.topology.adjacency_bounds,
        work.feeds_left,
        len(work.head),
    )
    count = 0
    for node in range(kept):
        waiting[node] = 0
        for k in range(bounds[node], bounds[node + 1]):
            waiting[node] += _runs_downhill(plan, work, adjacency[k, 0] ^ 1, lane)
        if not waiting[node]:
            work.queue[count], count = node, count + 1
    done = 0
    while done < count:
        node, done = work.queue[done], done + 1
        for k in range(bounds[node], bounds[node + 1]):
            if _runs_downhill(plan, work, adjacency[k, 0], lane):
                waiting[adjacency[k, 1]] -= 1
                if not waiting[adjacency[k, 1]]:
                    work.queue[count], count = adjacency[k, 1], count + 1
    for node in range(kept):  # behind a loop in which rounding leaves a flow
        if waiting[node]:
            work.queue[count], count = node, count + 1


@kernel
def _share_after(plan: Plan, work: Work, arc: int, flow: float, share: float, lane: int) -> float:
    """Pass a stream through the exchangers on an arc. A plant unit treats nothing that runs through it backwards."""
    first, last = int(plan.plant.unit_bounds[arc >> 1]), int(plan.plant.unit_bounds[(arc >> 1) + 1])
    for k in range(last - first):
        unit = plan.plant.units[last - 1 - k if arc & 1 else first + k]
        if unit.exchanger >= 0:
            work.inlet_share[unit.exchanger, lane], share = share, max(share - unit.design_flow / flow, 0.0)
        elif unit.arc == arc:
            share = min(share + unit.design_flow / flow, 1.0)
    return share


@kernel
def _mixed_share(plan: Plan, work: Work, node: int, lane: int) -> float:
    """What a source or an inflow adds is untreated."""
    treated, arriving, leaving = 0.0, 0.0, max(work.draw[node, lane], 0.0)
    for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
        arc, other = int(plan.topology.adjacency[k, 0]), plan.topology.adjacency[k, 1]
        leaving, flow = leaving + _flow_along(work, arc, lane), _flow_along(work, arc ^ 1, lane)
        if flow > 0.0:
            treated += flow * _share_after(plan, work, arc ^ 1, flow, work.treated_share[other, lane], lane)
            arriving += flow
    return treated / (leaving if leaving > arriving + 10 * FLOW_TOLERANCE else arriving) if treated > 0.0 else 0.0


@kernel
def _find_shares(plan: Plan, work: Work, lanes: int) -> None:
    """Set `treated_share`, and `inlet_share` for the exchangers among the plant's `units`."""
    for lane in lanes_in(lanes):
        for unit in plan.plant.units:
            if unit.exchanger >= 0:
                work.inlet_share[unit.exchanger, lane] = 0.0
        for node in range(len(work.head)):
            work.treated_share[node, lane] = 0.0
        _order_along_flow(plan, work, lane)
        for _sweep in range(_MAX_SWEEPS):
            change = 0.0
            for node in work.queue:
                share = _mixed_share(plan, work, node, lane)
                change, work.treated_share[node, lane] = max(change, share - work.treated_share[node, lane]), share
            if change < _TOLERANCE:
                break


@kernel
def keep_useful_flows(plan: Plan, work: Work, lanes: int) -> None:
    """Leave of `exchanger_flow` the part that is treated."""
    _find_shares(plan, work, lanes)
    for unit in plan.plant.units:
        if unit.exchanger >= 0:
            useful = load(work.exchanger_flow, unit.exchanger) * load(work.inlet_share, unit.exchanger)
            store(work.exchanger_flow, unit.exchanger, useful)
