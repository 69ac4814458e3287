"""The tanks' levels, and when they are empty or full."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import on_curve
from fluidgraph_plugins.solvers.looped.kernels.lanes import absolute, broadcast, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import assign
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.throttling import release

MIN_TANK_FLOW = 1e-6 * 0.028317
"""A tank with less inflow or outflow stands still, as in EPANET."""
_SNAP = 0.501
"""Steps are whole seconds, so a tank this many seconds from a limit has reached it."""


@kernel
def find_limits(plan: Plan, work: Work, lanes: int) -> int:
    """Note which tanks are empty or full. Returns the lanes in which that changed, where `connect` must follow."""
    reconnect = 0
    for t in range(len(plan.tanks)):
        tank, volume, node = plan.tanks[t], load(work.volume, t), int(plan.tanks[t].node)
        empty, full = volume <= tank.empty_below, 0 if tank.overflow else volume >= tank.full_above
        changed = work.limit_changed[t] = lanes & ((empty ^ work.empty[node]) | (full ^ work.full[node]))
        if changed:
            assign(work.empty, node, changed, empty)
            assign(work.full, node, changed, full)
            assign(work.no_outflow, node, changed, empty & ~plan.passes_through[node])
            assign(work.no_inflow, node, changed, full & ~plan.passes_through[node])
            release(plan, work, node, changed)
            reconnect |= changed
    return reconnect


@kernel
def measure_inflows(plan: Plan, work: Work, lanes: int) -> None:
    for t in range(len(plan.tanks)):
        node, inflow = plan.tanks[t].node, broadcast(0.0)
        for k in range(plan.topology.adjacency_bounds[node], plan.topology.adjacency_bounds[node + 1]):
            arc = plan.topology.adjacency[k, 0]
            inflow += load(work.flow, arc >> 1) * (1.0 if arc & 1 else -1.0)
        store(work.inflow, t, where(lanes, where(absolute(inflow) > MIN_TANK_FLOW, inflow, 0.0), load(work.inflow, t)))


@kernel
def advance_levels(plan: Plan, work: Work, lanes: int) -> None:
    """Let `totals[SECONDS]` pass, and give the tanks their new heads."""
    for t in range(len(plan.tanks)):
        tank, before, inflow = plan.tanks[t], load(work.volume, t), load(work.inflow, t)
        volume = before + inflow * load(work.totals, SECONDS)
        soon = volume + inflow * _SNAP
        volume = where(
            soon >= tank.max_volume,
            tank.max_volume,
            where(soon <= tank.min_volume, tank.min_volume, maximum(volume, tank.min_volume)),
        )
        volume = where(lanes & (load(work.totals, SECONDS) > 0.0), volume, before)
        head, rise = on_curve(plan.points, tank, volume)
        store(work.volume, t, volume)
        store(work.head, tank.node, head)
        store(work.level_per_volume, t, rise)
