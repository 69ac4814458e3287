"""The entry for one instant: failure cases in, a batch at a time."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally, account, lower_spans
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, magnitude
from fluidgraph_plugins.solvers.looped.kernels.loading import begin, load_inputs, take_out
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import carry
from fluidgraph_plugins.solvers.looped.kernels.reading import Reading, read_links, read_nodes
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, WIDTH, Cases, Inputs, Plan, Table
from fluidgraph_plugins.solvers.looped.kernels.settling import settle
from fluidgraph_plugins.solvers.looped.kernels.storage import count_stored, mark_stored, storage_hours


@kernel
def _touchy(plan: Plan, work: Work, lanes: int, newly_stored: int, tolerance: float) -> int:
    """Send on to the accuracy of a single analysis the lanes whose answer a small error could tip."""
    touchy = newly_stored
    for o in range(len(plan.outlets)):  # an outlet that all but runs dry may be its zone's last fixed head
        pressure = load(work.head, plan.outlets[o].node) - plan.outlets[o].base
        touchy |= (load(work.outflow, o) > 0.0) & (magnitude(pressure) < 2 * tolerance)
    going = 0
    for lane in range(WIDTH):
        progress = work.progress[lane]
        if lanes >> lane & 1 and progress.tolerance > EXACT and (progress.drifted or touchy >> lane & 1):
            progress.tolerance, going = EXACT, going | 1 << lane
    return going


@entry_point
def judge_instants(
    plan: Plan, work: Work, inputs: Inputs, tally: Tally, failures: Table, tolerance: float, reading: Reading
) -> None:
    """Solve and judge the rows of `failures`.

    If `reading` has room, it gets the last batch's lane 0.
    """
    for first in range(0, len(failures), WIDTH):
        cases = Cases(first, min(WIDTH, len(failures) - first))
        load_inputs(plan, work, inputs)
        take_out(plan, work, inputs.outage, failures, cases, ALL)
        for progress in work.progress:
            progress.wary = tally.every_head or tally.lowered
        lower_spans(work, tally, ALL)
        cold, lanes, count, stored, newly_stored = begin(plan, work, inputs, tolerance), (1 << cases.lanes) - 1, 0, 0, 0
        going = lanes
        while going:
            lanes, count, _running_low = settle(plan, work, tally, lanes, going, cold)
            read_nodes(plan, work, reading)
            if tally.lowered:  # only the undelivered water is wanted
                break
            stored, newly_stored = mark_stored(plan, work, tally)
            cold, going = 0, _touchy(plan, work, lanes, newly_stored, tolerance)
        account(work, tally, count, cases, lanes)
        stored = lanes & (stored if len(tally.stored) or len(reading.pressure) else newly_stored)
        if stored:
            storage_hours(plan, work, stored)
            count_stored(work, tally, cases)
        for lane in range(cases.lanes):
            tally.figures[cases.first + lane].supported = lanes >> lane & 1
        if len(reading.pressure):
            for node in range(len(reading.pressure)):
                at = plan.topology.targets[len(reading.flow) + node] - len(plan.segments)
                reading.storage_hours[node] = work.field[at, 0] if stored & 1 else math.nan
            carry(plan, work)
            read_links(plan, work, inputs.outage, reading)
