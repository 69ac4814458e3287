"""Finding when, within a step, a pressure that moves with the tanks first fell under its mark.

A lane that finds its first harm goes back to the step before, and is solved with its tanks part of the way, by
bisection. It then goes on from the crossing as from any other step, or from where it was if there is none.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import store
from fluidgraph_plugins.solvers.looped.kernels.masks import assign, has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.schedule import TimeState
from fluidgraph_plugins.solvers.looped.kernels.states import restore_state, save_state
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels

_CLOSE_ENOUGH = 30
"""Seconds."""


@inlined
def remember(plan: Plan, work: Work, time_state: TimeState, lane: int) -> None:
    """Save a lane that is about to be solved."""
    clock = time_state.clocks[lane]
    clock.slot, clock.solved_before, clock.solved_at = 1 - clock.slot, clock.solved_at, clock.time
    save_state(plan, work, time_state, lane, time_state.unsolved, 2 * lane + clock.slot)


@kernel
def _go_to(plan: Plan, work: Work, time_state: TimeState, lane: int, time: int, closing: bool, earlier: bool) -> None:
    """Put a lane back as it was before its last solve or, with its tanks at this time, before the `earlier` one."""
    clock, saved = time_state.clocks[lane], time_state.unsolved
    late, early = 2 * lane + clock.slot, 2 * lane + 1 - clock.slot
    restore_state(plan, work, time_state, only(lane), saved, early if earlier else late)
    if earlier:
        part = (time - clock.solved_before) / (clock.solved_at - clock.solved_before)
        for t in range(len(plan.tanks)):
            work.volume[t, lane] += part * (saved.volume[late, t] - saved.volume[early, t])
        store(work.totals, SECONDS, 0.0)
        advance_levels(plan, work, only(lane))
    clock.time, clock.closing, clock.placed = time, closing, True


@kernel
def begin_search(
    plan: Plan, work: Work, tally: Tally, time_state: TimeState, count: int, lane: int, start: int
) -> bool:
    """Returns whether the harm among the first `count` findings is a case's first, and may have begun earlier."""
    clock, found = time_state.clocks[lane], False
    if clock.searched or clock.solved_before < start or clock.time - clock.solved_before <= _CLOSE_ENOUGH:
        return False
    if tally.figures[work.progress[lane].case].first_harm < math.inf:
        return False
    for index in range(len(tally.loads)):
        work.crossing[index] &= ~only(lane)
    for finding in work.findings[:count]:
        sinking = finding.harmed & ~(finding.cut_off | finding.dipping)
        assign(work.crossing, finding.load, only(lane), sinking)
        found |= has(sinking, lane)
    if found:
        clock.searching, clock.was_closing = True, clock.closing
        clock.clear_at, clock.harmed_at = clock.solved_before, clock.time
        _go_to(
            plan,
            work,
            time_state,
            lane,
            (clock.clear_at + clock.time) // 2 if clock.closing else clock.time,
            True,
            True,
        )
    return found


@kernel
def continue_search(plan: Plan, work: Work, time_state: TimeState, count: int, lane: int, solved: bool) -> int:
    """Narrow the search by the first `count` findings. Returns the seconds of the last step that are undone."""
    clock, harmed = time_state.clocks[lane], False
    for finding in work.findings[: count if solved else 0]:
        harmed |= has(finding.harmed & work.crossing[finding.load], lane)
    if harmed:
        clock.harmed_at = clock.time
    else:
        clock.clear_at = clock.time
    if clock.harmed_at - clock.clear_at > _CLOSE_ENOUGH:
        _go_to(plan, work, time_state, lane, (clock.clear_at + clock.harmed_at) // 2, True, True)
        return 0
    clock.searching, clock.searched, undone = False, True, clock.solved_at - clock.harmed_at
    _go_to(plan, work, time_state, lane, clock.harmed_at, clock.was_closing and not undone, undone > 0)
    return int(undone)
