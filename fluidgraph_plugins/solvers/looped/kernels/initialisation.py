"""Putting cases into the lanes, with their first guesses."""

import math

from fluidgraph_core import LinkState
from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, has, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import AFFECTED, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import most_flow
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, CaseRange, Inputs, Plan
from fluidgraph_plugins.solvers.looped.kernels.tanks import find_limits
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, shut_off, stop_sources

_CLOSED, _ACTIVE = int(LinkState.CLOSED), int(LinkState.ACTIVE)


@kernel
def take_out(plan: Plan, work: Work, outage: Ints, failures: Ints, cases: CaseRange, lanes: int) -> None:
    """Take `outage` out of service in every lane, and in the given ones the row of `failures` that `cases` names."""
    out, count, targets = work.out, len(plan.segments), plan.topology.targets
    out[count:] = 0
    for s in range(count):
        out[s] = all_if(plan.segments[s].closed)
    any_source = False
    for element in outage:
        out[targets[element]] = ALL
        any_source |= targets[element] >= count
    for lane in range(cases.lanes):
        for k in range(failures.shape[1] if has(lanes, lane) else 0):
            failed = failures[cases.first + lane, k]
            if failed >= 0:
                out[targets[failed]] |= only(lane)
                any_source |= targets[failed] >= count
    if any_source:
        stop_sources(plan, out)
    shut_off(plan, work)


@kernel
def restart(work: Work, lanes: int, tolerance: float) -> None:
    """Have some lanes solved anew, from where they stand."""
    for lane in lanes_in(lanes):
        progress = work.progress[lane]
        progress.error = progress.imbalance_error = math.inf
        progress.tolerance, progress.iterations, progress.has_floating_zone = (
            tolerance,
            0,
            progress.has_floating_zone or progress.zones_sealed,
        )
        progress.status_checked = progress.solved = progress.zones_sealed = progress.source_head_restored = (
            progress.source_head_lost
        ) = False


@kernel
def cold_start(plan: Plan, work: Work, lanes: int) -> None:
    """Drop every guess of some lanes, for a cold start."""
    highest = broadcast(-math.inf)
    for node in range(len(work.head) - 1, -1, -1):
        if node >= plan.topology.free:
            highest = maximum(load(work.head, node), highest)
        else:
            store(work.head, node, where(lanes, highest, load(work.head, node)))
        store(work.head_bias, node, where(lanes, 0.0, load(work.head_bias, node)))
    for e in range(len(plan.edges)):
        store(work.flow, e, where(lanes, 0.0, load(work.flow, e)))
    for o in range(len(plan.outlets)):
        guess = most_flow(work, plan.outlets[o]) if plan.outlets[o].is_load else plan.outlets[o].full_flow
        store(work.outflow, o, where(lanes, guess, load(work.outflow, o)))
    for lane in lanes_in(lanes):
        work.progress[lane].has_floating_zone = work.progress[lane].zones_sealed = False
        for d in range(len(plan.devices)):
            set_variant(plan, work, int(work.variant[d, lane]), only(lane))
            work.changed_at[d, lane] = 0
    connect(plan, work, lanes)
    distribute_demands(plan, work)


@kernel
def load_inputs(plan: Plan, work: Work, inputs: Inputs) -> None:
    """Make every lane the same case, with nothing judged yet. `take_out` and `prepare` follow."""
    for node in range(len(inputs.demand)):
        work.demand[node] = inputs.demand[node]
    for node in range(len(inputs.head)):
        store(work.head, node, inputs.head[node])
        store(work.head_bias, node, 0.0)
    for e in range(len(inputs.flow)):
        store(work.flow, e, inputs.flow[e])
    for o in range(len(inputs.outflow)):
        store(work.outflow, o, inputs.outflow[o])
        store(work.span, o, plan.outlets[o].span)
        store(work.conductance, len(plan.edges) + o, 0.0)
    for t in range(len(inputs.volume)):
        node = plan.tanks[t].node
        store(work.volume, t, inputs.volume[t])
        work.empty[node] = work.full[node] = work.no_outflow[node] = work.no_inflow[node] = 0
    find_limits(plan, work, ALL)
    for variant in inputs.variant:
        set_variant(plan, work, int(variant), ALL)
    for d in range(len(inputs.mode)):
        flow = inputs.flow[plan.devices[d].edge]
        work.closed[d], work.active[d] = all_if(inputs.mode[d] == _CLOSED), all_if(inputs.mode[d] == _ACTIVE)
        edge = plan.edges[plan.devices[d].edge]
        work.throttled_at_end[d] = work.full[edge.end] if flow >= 0 else work.empty[edge.end]
        store(work.flow, plan.devices[d].edge, flow)
        store(work.previous_imbalance, d, 0.0)
        store(work.throttle_gain, d, 0.0)
    work.changed_at[:] = 0
    work.suffered[:] = 0
    work.totals[AFFECTED:] = 0.0
    for progress in work.progress:
        progress.has_floating_zone, progress.zones_sealed = len(inputs.isolated) > 0, False
        progress.verify_residual = True
        progress.mark_row, progress.same_mark_lanes, progress.added_node, progress.added_flow = (
            inputs.mark_row,
            ALL,
            0,
            0.0,
        )


@kernel
def prepare(plan: Plan, work: Work, inputs: Inputs, tolerance: float) -> int:
    """Work out what the loaded cases supply and draw. Returns the lanes that start cold."""
    restart(work, ALL, tolerance)
    if inputs.cold:
        cold_start(plan, work, ALL)
        return ALL
    connect(plan, work, ALL)
    for node in inputs.isolated:
        store(work.share, node, 0.0)
    distribute_demands(plan, work)
    return 0
