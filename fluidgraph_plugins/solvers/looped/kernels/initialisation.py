"""Putting cases into the lanes, with their first guesses."""

import math

from fluidgraph_core import LinkState
from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.demands import most_flow
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant, stick_valves
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, has, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, CaseRange, Inputs, Plan
from fluidgraph_plugins.solvers.looped.kernels.tanks import find_limits
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands, shut_off, stop_sources

_CLOSED, _ACTIVE = int(LinkState.CLOSED), int(LinkState.ACTIVE)


@kernel
def put_in_service(plan: Plan, work: Work, outage: Ints) -> None:
    """In every lane, leave out only the closed links and the elements in `outage`. `close_off` must follow."""
    out, count = work.out, len(plan.segments)
    out[count:] = 0
    for s in range(count):
        out[s] = all_if(plan.segments[s].closed)
    for element in outage:
        out[plan.topology.targets[element]] = ALL


@kernel
def close_off(plan: Plan, work: Work) -> None:
    """Shut what is out, and the links of the sources that are."""
    stopped = 0
    for node in range(len(work.head)):
        stopped |= work.out[len(plan.segments) + node]
    if stopped:
        stop_sources(plan, work.out)
    stick_valves(plan, work)
    shut_off(plan, work)


@kernel
def take_out(plan: Plan, work: Work, outage: Ints, failures: Ints, cases: CaseRange, lanes: int) -> None:
    """Take `outage` out of service in every lane, and in the given ones the row of `failures` that `cases` names."""
    put_in_service(plan, work, outage)
    for lane in range(cases.lanes):
        for k in range(failures.shape[1] if has(lanes, lane) else 0):
            failed = failures[cases.first + lane, k]
            if failed >= 0:
                work.out[plan.topology.targets[failed]] |= only(lane)
    close_off(plan, work)


@kernel
def restart(work: Work, lanes: int, tolerance: float) -> None:
    """Have some lanes solved anew, from where they stand."""
    for t in range(len(work.has_shares)):
        work.finding_shares[t], work.has_shares[t] = work.finding_shares[t] & ~lanes, work.has_shares[t] & ~lanes
    for lane in lanes_in(lanes):
        progress = work.progress[lane]
        progress.error = progress.imbalance_error = math.inf
        progress.tolerance, progress.iterations = tolerance, 0
        progress.has_floating_zone = progress.has_floating_zone or progress.zones_sealed
        progress.status_checked = progress.solved = progress.zones_sealed = False
        progress.source_head_restored = progress.source_head_lost = progress.started_cold = False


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
        guess = most_flow(plan, work, o) if plan.outlets[o].is_load else broadcast(plan.outlets[o].full_flow)
        store(work.outflow, o, where(lanes, guess, load(work.outflow, o)))
    for lane in lanes_in(lanes):
        work.progress[lane].has_floating_zone = work.progress[lane].zones_sealed = False
        for d in range(len(plan.devices)):
            set_variant(plan, work, int(work.variant[d, lane]), only(lane))
            work.changed_at[d, lane] = 0
    connect(plan, work, lanes)
    distribute_demands(plan, work)


@kernel
def set_mode(plan: Plan, work: Work, d: int, mode: int, flow: float, lanes: int) -> None:
    """Give a device a `LinkState` and a flow, with no memory of earlier iterations."""
    e, edge = plan.devices[d].edge, plan.edges[plan.devices[d].edge]
    assign(work.closed, d, lanes, all_if(mode == _CLOSED))
    assign(work.active, d, lanes, all_if(mode == _ACTIVE))
    assign(work.throttled_at_end, d, lanes, work.full[edge.end] if flow >= 0 else work.empty[edge.end])
    store(work.flow, e, where(lanes, flow, load(work.flow, e)))
    store(work.previous_imbalance, d, where(lanes, 0.0, load(work.previous_imbalance, d)))
    store(work.previous_excess, d, where(lanes, 0.0, load(work.previous_excess, d)))
    for lane in lanes_in(lanes):
        work.changed_at[d, lane] = 0


@kernel
def reset_devices(plan: Plan, work: Work, lanes: int) -> None:
    """Leave nothing of what some lanes' last cases did to their actuators. Their variants must then be set."""
    for a in range(len(work.overridden)):
        work.overridden[a] &= ~lanes
    for d in plan.plant.regulators:
        work.stuck_open[d] &= ~lanes
    for h in range(len(plan.plant.holds)):
        store(work.hold_speed, h, where(lanes, plan.plant.holds[h].max_speed, load(work.hold_speed, h)))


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
    reset_devices(plan, work, ALL)
    for variant in inputs.variant:
        set_variant(plan, work, int(variant), ALL)
    for d in range(len(inputs.mode)):
        set_mode(plan, work, d, inputs.mode[d], inputs.flow[plan.devices[d].edge], ALL)
    work.suffered[:] = 0
    for progress in work.progress:
        progress.has_floating_zone, progress.zones_sealed = len(inputs.isolated) > 0, False
        progress.verify_residual = True
        progress.mark_row, progress.same_mark_lanes = inputs.mark_row, ALL
        progress.added_node, progress.added_flow = 0, 0.0
        progress.closing_row, progress.at_repair = -1, False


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
