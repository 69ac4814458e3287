"""The entry for fire flow: fires in, a batch at a time."""

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.fire.flow_search import MAX_HEAD_ERROR, search_fire_flow
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import (
    FireMonitor,
    find_tightest,
    observe,
    record_base_state,
)
from fluidgraph_plugins.solvers.looped.kernels.initialisation import load_inputs, prepare, take_out
from fluidgraph_plugins.solvers.looped.kernels.interruption import is_set
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.pump_doubts import note_pump_doubts, pumps_in_doubt
from fluidgraph_plugins.solvers.looped.kernels.records import (
    ALL,
    TIGHT_TOLERANCE,
    WIDTH,
    CaseRange,
    Inputs,
    Plan,
    Records,
)
from fluidgraph_plugins.solvers.looped.kernels.solving import solve
from fluidgraph_plugins.solvers.looped.kernels.traversal import draw_demands


@kernel
def _load(plan: Plan, work: Work, inputs: Inputs, failures: Ints, cases: CaseRange) -> int:
    load_inputs(plan, work, inputs)
    take_out(plan, work, inputs.outage, failures, cases, ALL)
    return prepare(plan, work, inputs, TIGHT_TOLERANCE)


@kernel
def _apply_fire_flows(work: Work, monitor: FireMonitor, fires: Records, solved_without_fire: int, seeking: bool) -> int:
    """Add each fire's flow to its lane. Returns the lanes to solve: not those where no flow is to be sought."""
    lanes = 0
    for lane in range(len(fires)):
        fire, progress, own = fires[lane], work.progress[lane], monitor.hydrants[fires[lane].node]
        fire.solved = fire.holds = fire.is_most = False
        fire.beyond_curve = fire.unknown_pressure = 0
        progress.added_node, progress.added_flow, progress.iterations = own.at, fire.flow, 0
        if not seeking or monitor.base_head[own.at, lane] > own.value:
            lanes |= solved_without_fire & only(lane)
        elif has(solved_without_fire, lane):
            fire.flow, fire.pressure, fire.limit = 0.0, monitor.base_head[own.at, lane], own.element
            fire.solved = fire.is_most = True
    return lanes


@kernel
def _control_acted(work: Work, inputs: Inputs, lane: int) -> bool:
    acted = False
    for actuator in range(len(inputs.variant)):
        acted |= work.variant[actuator, lane] != inputs.variant[actuator]
    return acted


@kernel
def _controls_unchanged(plan: Plan, work: Work, inputs: Inputs, monitor: FireMonitor, lane: int) -> bool:
    """Whether no pressure control acted without the fire, and the fire leaves each one's node well on the same side."""
    for control in plan.controls:
        base, now = (
            monitor.base_head[control.node, lane] - control.head,
            work.node_head[control.node, lane] - control.head,
        )
        if not (base * now > 0.0 and abs(now) > MAX_HEAD_ERROR):
            return False
    return len(plan.controls) == 0 or not _control_acted(work, inputs, lane)


@kernel
def _seek(plan: Plan, work: Work, inputs: Inputs, monitor: FireMonitor, fires: Records, lanes: int) -> None:
    """The search waits for no control and no pump's speed, so where one might react its flow is only a guess."""
    search_fire_flow(plan, work, monitor, fires, lanes)
    for lane in range(len(fires)):
        if has(lanes, lane) and (len(plan.plant.holds) or not _controls_unchanged(plan, work, inputs, monitor, lane)):
            fires[lane].is_most = False


@kernel
def _try(plan: Plan, work: Work, monitor: FireMonitor, fires: Records, lanes: int, cold: int) -> None:
    draw_demands(plan, work)
    solved = solve(plan, work, lanes, cold, 0)[0]
    find_tightest(plan, work, monitor)
    for lane in range(len(fires)):
        if has(solved, lane):
            observe(work, monitor, fires[lane], lane)
            fires[lane].solved = True


@entry_point
def try_fires(
    plan: Plan, work: Work, inputs: Inputs, monitor: FireMonitor, fires: Records, failures: Ints, seeking: bool
) -> None:
    """Solve the fires, with their heads for pressures. `failures` has a row for each, or no column."""
    with_failures, base_differs, solved_without_fire = failures.shape[1] > 0, False, 0
    for first in range(0, len(fires), WIDTH):
        if is_set(work.stop_flag):
            return
        batch, cold = fires[first : first + WIDTH], 0
        cases = CaseRange(first, len(batch))
        if first == 0 or with_failures or (seeking and base_differs):
            solved_without_fire = solve(plan, work, ALL, _load(plan, work, inputs, failures, cases), 0)[0]
            record_base_state(plan, work, monitor)
            base_differs = with_failures or inputs.cold or _control_acted(work, inputs, 0)
        if not (seeking and base_differs):  # controls latch, so a flow that is to count starts from before they act
            cold = _load(plan, work, inputs, failures, cases)
        lanes = _apply_fire_flows(work, monitor, batch, solved_without_fire, seeking)
        if seeking:
            _seek(plan, work, inputs, monitor, batch, lanes)
        else:
            _try(plan, work, monitor, batch, lanes, cold)
        for lane in lanes_in(lanes & pumps_in_doubt(plan, work)):
            note_pump_doubts(plan, work, monitor.excused_pumps, batch[lane], lane)
