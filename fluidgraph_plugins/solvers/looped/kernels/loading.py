"""Putting cases into the lanes."""

import math

from fluidgraph_core import LinkState
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.connecting import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.lanes import each, larger, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import AFFECTED, Work
from fluidgraph_plugins.solvers.looped.kernels.outlets import most_flow
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, shut_off, stop_sources
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Cases, Inputs, Plan, Table
from fluidgraph_plugins.solvers.looped.kernels.tanks import find_limits

_CLOSED, _ACTIVE = int(LinkState.CLOSED), int(LinkState.ACTIVE)


@kernel
def take_out(plan: Plan, work: Work, outage: Table, failures: Table, cases: Cases, lanes: int) -> None:
    """Take `outage` out of service in every lane, and in the given ones the row of `failures` that `cases` names."""
    out, count, targets = work.out, len(plan.segments), plan.topology.targets
    out[count:] = 0
    for s in range(count):
        out[s] = ALL * plan.segments[s].closed
    any_source = False
    for element in outage:
        out[targets[element]] = ALL
        any_source |= targets[element] >= count
    for lane in range(cases.lanes):
        for k in range(failures.shape[1] if lanes >> lane & 1 else 0):
            failed = failures[cases.first + lane, k]
            if failed >= 0:
                out[targets[failed]] |= 1 << lane
                any_source |= targets[failed] >= count
    if any_source:
        stop_sources(plan, out)
    shut_off(plan, work)


@kernel
def restart(work: Work, lanes: int, tolerance: float) -> None:
    """Have some lanes solved anew, from where they stand."""
    for lane in range(WIDTH):
        if lanes >> lane & 1:
            progress = work.progress[lane]
            progress.error = progress.lag = math.inf
            progress.tolerance, progress.steps, progress.drifted = tolerance, 0, progress.drifted or progress.at_rest
            progress.reviewed = progress.solved = progress.at_rest = progress.anchored = progress.collapsed = False


@kernel
def forget(plan: Plan, work: Work, lanes: int) -> None:
    """Drop every guess of some lanes, for a cold start."""
    highest = each(-math.inf)
    for node in range(len(work.head) - 1, -1, -1):
        if node >= plan.topology.free:
            highest = larger(load(work.head, node), highest)
        else:
            store(work.head, node, where(lanes, highest, load(work.head, node)))
        store(work.bias, node, where(lanes, 0.0, load(work.bias, node)))
    for e in range(len(plan.edges)):
        store(work.flow, e, where(lanes, 0.0, load(work.flow, e)))
    for o in range(len(plan.outlets)):
        guess = most_flow(work, plan.outlets[o]) if plan.outlets[o].is_load else plan.outlets[o].full_flow
        store(work.outflow, o, where(lanes, guess, load(work.outflow, o)))
    for lane in range(WIDTH):
        if lanes >> lane & 1:
            work.progress[lane].drifted = work.progress[lane].at_rest = False
            for d in range(len(plan.devices)):
                set_variant(plan, work, int(work.variant[d, lane]), 1 << lane)
                work.changed_at[d, lane] = 0
    connect(plan, work, lanes)
    apportion(plan, work)


@kernel
def load_inputs(plan: Plan, work: Work, inputs: Inputs) -> None:
    """Make every lane the same case, with nothing judged yet. `take_out` and `begin` follow."""
    for node in range(len(inputs.demand)):
        work.demand[node] = inputs.demand[node]
    for node in range(len(inputs.head)):
        store(work.head, node, inputs.head[node])
        store(work.bias, node, 0.0)
    for e in range(len(inputs.flow)):
        store(work.flow, e, inputs.flow[e])
    for o in range(len(inputs.outflow)):
        store(work.outflow, o, inputs.outflow[o])
        store(work.span, o, plan.outlets[o].span)
        store(work.conductance, len(plan.edges) + o, 0.0)
    for t in range(len(inputs.volume)):
        node = plan.tanks[t].node
        store(work.volume, t, inputs.volume[t])
        work.empty[node] = work.full[node] = work.no_exit[node] = work.no_entry[node] = 0
    find_limits(plan, work, ALL)
    for variant in inputs.variant:
        set_variant(plan, work, int(variant), ALL)
    for d in range(len(inputs.mode)):
        flow = inputs.flow[plan.devices[d].edge]
        work.closed[d], work.active[d] = ALL * (inputs.mode[d] == _CLOSED), ALL * (inputs.mode[d] == _ACTIVE)
        edge = plan.edges[plan.devices[d].edge]
        work.held_back_at_end[d] = work.full[edge.end] if flow >= 0 else work.empty[edge.end]
        store(work.flow, plan.devices[d].edge, flow)
        store(work.lagged, d, 0.0)
    work.changed_at[:] = 0
    work.suffered[:] = 0
    work.totals[AFFECTED:] = 0.0
    for progress in work.progress:
        progress.drifted, progress.at_rest = len(inputs.sealed) > 0, False
        progress.wary = True
        progress.marks, progress.alike, progress.added_at, progress.added_flow = inputs.marks, ALL, 0, 0.0


@kernel
def begin(plan: Plan, work: Work, inputs: Inputs, tolerance: float) -> int:
    """Work out what the loaded cases supply and draw. Returns the lanes that start cold."""
    restart(work, ALL, tolerance)
    if inputs.cold:
        forget(plan, work, ALL)
        return ALL
    connect(plan, work, ALL)
    for node in inputs.sealed:
        store(work.share, node, 0.0)
    apportion(plan, work)
    return 0
