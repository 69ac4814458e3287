"""The one entry to the kernels: failure cases in, a batch at a time."""

import math

from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.compiling import entry_point, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import first_mode
from fluidgraph_plugins.solvers.looped.kernels.judging import MARGIN, count_shortfalls, count_stored
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, magnitude, store, where
from fluidgraph_plugins.solvers.looped.kernels.losses import branch_losses
from fluidgraph_plugins.solvers.looped.kernels.newton import iterate
from fluidgraph_plugins.solvers.looped.kernels.reach import apportion, connect, first_branch, spread
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, EXACT, WIDTH, Plan, Start, Table, Tally, Work
from fluidgraph_plugins.solvers.looped.kernels.storage import lanes_on_storage, storage_hours


@kernel
def _take_out(plan: Plan, work: Work, outage: Table, failures: Table, cases: Table) -> None:
    shut, count = work.shut, len(plan.segments)
    for s in range(len(shut)):
        shut[s] = ALL if s < count and plan.segments[s].closed else 0
    any_source = False
    for element in outage:
        shut[plan.targets[element]] = ALL
        any_source |= plan.targets[element] >= count
    for lane in range(len(cases)):
        for k in range(failures.shape[1]):
            failed = failures[cases[lane], k]
            if failed >= 0:
                shut[plan.targets[failed]] |= 1 << lane
                any_source |= plan.targets[failed] >= count
    for s in range(count if any_source else 0):  # nothing passes through a stopped source
        shut[s] |= shut[count + plan.segments[s].start] | shut[count + plan.segments[s].end]


@kernel
def _begin(plan: Plan, work: Work, start: Start, tolerance: float) -> None:
    for node in range(len(start.head)):
        store(work.head, node, start.head[node])
        store(work.bias, node, 0.0)
    for e in range(len(start.flow)):
        store(work.flow, e, start.flow[e])
    for o in range(len(start.outflow)):
        store(work.outflow, o, start.outflow[o])
    for lane in range(WIDTH):
        for d in range(len(start.mode)):
            work.mode[d, lane] = first_mode(plan.variants[d]) if start.cold else start.mode[d]
            work.variant[d, lane], work.changed_at[d, lane], work.lagged[d, lane] = d, 0, 0.0
        progress = work.progress[lane]
        progress.error = progress.lag = math.inf
        progress.tolerance, progress.steps, progress.drifted = tolerance, 0, len(start.sealed) > 0
        progress.reviewed = progress.solved = progress.at_rest = progress.anchored = progress.collapsed = False


@kernel
def _all_heads(plan: Plan, work: Work) -> None:
    """Put every node's head in `field`; NaN where it is cut off or starved."""
    for node in range(len(work.head)):
        known = (load(work.share, node) > 0.0) & (magnitude(load(work.bias, node)) <= 0.0)
        store(work.field, node, where(known, load(work.head, node), math.nan))
    spread(plan, work, work.field, math.nan, True)


@kernel
def _close_calls(work: Work, count: int, newly_stored: int) -> int:
    """The lanes that go on to the accuracy of a single analysis, so that the two always agree."""
    lanes = 0
    for lane in range(count):
        progress = work.progress[lane]
        close = work.totals[MARGIN, lane] < 2 * progress.reached or progress.drifted or newly_stored >> lane & 1
        if close and progress.solved and progress.tolerance > EXACT:
            progress.tolerance, lanes = EXACT, lanes | 1 << lane
    return lanes


@kernel
def _write_counts(work: Work, tally: Tally, cases: Table) -> None:
    for lane in range(len(cases)):
        for column in range(r.COLUMNS):
            tally.counts[cases[lane], column] = work.totals[column, lane]
        tally.counts[cases[lane], r.SOLVED] = work.progress[lane].solved


@entry_point
def run(
    plan: Plan,
    work: Work,
    start: Start,
    tally: Tally,
    outage: Table,
    failures: Table,
    order: Table,
    tolerance: float,
    controlled: bool,
    hours: Table,
) -> None:
    """Solve and judge the rows of `failures` that `order` lists, each on top of `outage`.

    The last batch stays in `work`, with its heads in `field`. If `hours` has room, it gets lane 0's storage hours.
    """
    detailed = len(tally.statuses) > 0
    for first in range(0, len(order), WIDTH):
        cases = order[first : first + WIDTH]
        listed, lanes = cases[: len(cases) if detailed else 0], (1 << len(cases)) - 1
        _take_out(plan, work, outage, failures, cases)
        _begin(plan, work, start, tolerance)
        connect(plan, work, ALL)
        for node in start.sealed:
            store(work.share, node, 0.0)
        apportion(plan, work)
        cold, stored, newly_stored = start.cold, 0, 0
        while lanes:
            iterate(plan, work, lanes, cold, controlled)
            stored, newly_stored = lanes_on_storage(plan, work, tally)
            branch_losses(plan, work, first_branch(plan))
            _all_heads(plan, work)
            count_shortfalls(plan, work, tally, cases[:0])
            cold, lanes = False, _close_calls(work, len(cases), newly_stored)
        if detailed:
            count_shortfalls(plan, work, tally, listed)
        stored = stored & (1 << len(cases)) - 1 if detailed or len(hours) else newly_stored
        if stored:
            storage_hours(plan, work, stored)
        count_stored(work, tally, listed, stored != 0)
        _write_counts(work, tally, cases)
        if stored and len(hours):
            for node in range(len(hours)):
                hours[node] = work.field[node, 0]
            _all_heads(plan, work)
