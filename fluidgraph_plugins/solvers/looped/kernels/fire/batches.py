"""The entry for fire flow: fires in, a batch at a time."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import Watch, find_tightest, note_calm, observe
from fluidgraph_plugins.solvers.looped.kernels.fire.steering import MOST_ERROR, steer
from fluidgraph_plugins.solvers.looped.kernels.loading import begin, load_inputs, take_out
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import draw_demands
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, WIDTH, Cases, Inputs, Plan, Table
from fluidgraph_plugins.solvers.looped.kernels.settling import solve


@kernel
def _load(plan: Plan, work: Work, inputs: Inputs, failures: Table, cases: Cases) -> int:
    load_inputs(plan, work, inputs)
    take_out(plan, work, inputs.outage, failures, cases, ALL)
    return begin(plan, work, inputs, EXACT)


@kernel
def _light(work: Work, watch: Watch, fires: Table, calm: int, seeking: bool) -> int:
    """Add each fire's flow to its lane. Returns the lanes to solve: not those where no flow is to be sought."""
    lanes = 0
    for lane in range(len(fires)):
        fire, progress, own = fires[lane], work.progress[lane], watch.hydrants[fires[lane].node]
        fire.solved = fire.holds = fire.is_most = False
        progress.added_at, progress.added_flow, progress.steps = own.at, fire.flow, 0
        if not seeking or watch.calm_head[own.at, lane] > own.value:
            lanes |= calm & 1 << lane
        elif calm >> lane & 1:
            fire.flow, fire.pressure, fire.limit = 0.0, watch.calm_head[own.at, lane], own.element
            fire.solved = fire.is_most = True
    return lanes


@kernel
def _control_acted(work: Work, inputs: Inputs, lane: int) -> bool:
    acted = False
    for actuator in range(len(inputs.variant)):
        acted |= work.variant[actuator, lane] != inputs.variant[actuator]
    return acted


@kernel
def _controls_rest(plan: Plan, work: Work, inputs: Inputs, watch: Watch, lane: int) -> bool:
    """Whether no pressure control acted without the fire, and the fire leaves each one's node well on the same side."""
    for control in plan.controls:
        calm, now = watch.calm_head[control.node, lane] - control.head, work.field[control.node, lane] - control.head
        if not (calm * now > 0.0 and abs(now) > MOST_ERROR):
            return False
    return len(plan.controls) == 0 or not _control_acted(work, inputs, lane)


@kernel
def _seek(plan: Plan, work: Work, inputs: Inputs, watch: Watch, fires: Table, lanes: int) -> None:
    """Steering does not wait for controls, so where one might react its flow is only a guess."""
    steer(plan, work, watch, fires, lanes)
    for lane in range(len(fires)):
        if lanes >> lane & 1 and not _controls_rest(plan, work, inputs, watch, lane):
            fires[lane].is_most = False


@kernel
def _try(plan: Plan, work: Work, watch: Watch, fires: Table, lanes: int, cold: int) -> None:
    draw_demands(plan, work)
    solved = solve(plan, work, lanes, cold)
    find_tightest(plan, work, watch)
    for lane in range(len(fires)):
        if solved >> lane & 1:
            observe(work, watch, fires[lane], lane)
            fires[lane].solved = True


@entry_point
def try_fires(
    plan: Plan, work: Work, inputs: Inputs, watch: Watch, fires: Table, failures: Table, seeking: bool
) -> None:
    """Solve the fires, with their heads for pressures. `failures` has a row for each, or no column."""
    with_failures, far_from_calm, calm = failures.shape[1] > 0, False, 0
    for first in range(0, len(fires), WIDTH):
        batch, cold = fires[first : first + WIDTH], 0
        cases = Cases(first, len(batch))
        if first == 0 or with_failures or (seeking and far_from_calm):
            calm = solve(plan, work, ALL, _load(plan, work, inputs, failures, cases))
            note_calm(plan, work, watch)
            far_from_calm = with_failures or inputs.cold or _control_acted(work, inputs, 0)
        if not (seeking and far_from_calm):  # controls latch, so a flow that is to count starts from before they act
            cold = _load(plan, work, inputs, failures, cases)
        lanes = _light(work, watch, batch, calm, seeking)
        if seeking:
            _seek(plan, work, inputs, watch, batch, lanes)
        else:
            _try(plan, work, watch, batch, lanes, cold)
