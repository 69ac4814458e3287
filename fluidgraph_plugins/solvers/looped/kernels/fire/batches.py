"""The entry for fire flow: fires in, a batch at a time."""

from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import Watch, find_tightest, note_calm, observe
from fluidgraph_plugins.solvers.looped.kernels.fire.steering import steer
from fluidgraph_plugins.solvers.looped.kernels.loading import begin, load_inputs, take_out
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import draw_demands
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, WIDTH, Cases, Inputs, Plan, Rows, Table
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


@entry_point
def try_fires(
    plan: Plan,
    work: Work,
    inputs: Inputs,
    watch: Watch,
    course: Rows,
    fires: Table,
    failures: Table,
    seeking: bool,
) -> None:
    """Solve the fires, with their heads for pressures. `failures` has a row for each."""
    calm_varies, calm = failures.shape[1] > 0 or len(plan.controls) > 0 or inputs.cold, 0
    for first in range(0, len(fires), WIDTH):
        batch, cold = fires[first : first + WIDTH], 0
        cases = Cases(first, len(batch))
        if calm_varies or first == 0:
            calm = solve(plan, work, ALL, _load(plan, work, inputs, failures, cases))
            note_calm(plan, work, watch)
        if not (calm_varies and seeking):  # controls latch, so a flow that is to count starts from before they act
            cold = _load(plan, work, inputs, failures, cases)
        lanes = _light(work, watch, batch, calm, seeking)
        if seeking:
            steer(plan, work, watch, course, batch, lanes)
            continue
        draw_demands(plan, work)
        lanes = solve(plan, work, lanes, cold)
        find_tightest(plan, work, watch)
        for lane in range(len(batch)):
            if lanes >> lane & 1:
                observe(work, watch, batch[lane], lane)
                batch[lane].solved = True
