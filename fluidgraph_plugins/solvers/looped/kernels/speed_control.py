"""Pumps that hold a pressure: an outer iteration on their speeds, around Newton's method at fixed ones.

One hold is adjusted at a time, by the secant method on the square of its speed, in which head is about linear, within
a bracket. Pressure controls latch, so they see only states in which every hold is met.
"""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.connectivity import connect
from fluidgraph_plugins.solvers.looped.kernels.devices import held_speed
from fluidgraph_plugins.solvers.looped.kernels.initialisation import restart
from fluidgraph_plugins.solvers.looped.kernels.lanes import load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.newton import iterate
from fluidgraph_plugins.solvers.looped.kernels.records import Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.status_checks import apply_pressure_controls
from fluidgraph_plugins.solvers.looped.kernels.traversal import distribute_demands

_MAX_TRIALS, _SECANT_TRIALS = 400, 8
"""For all holds together; and for one, after which every other trial is a bisection."""
_HEAD_TOLERANCE, _SPEED_TOLERANCE = 1e-6, 1e-9


@inlined
def _sensed_head(work: Work, node: int, lane: int, is_differential: bool) -> float:
    known = work.connected[node] & (-1 if is_differential else ~work.unpressurised[node])
    return float(work.head[node, lane] + work.head_bias[node, lane]) if has(known, lane) else math.nan


@kernel
def _excess_head(work: Work, hold: Record, lane: int) -> float:
    """Over what is to be held. A sensor that is cut off calls for full speed."""
    head = _sensed_head(work, hold.node, lane, hold.against >= 0)
    head -= _sensed_head(work, hold.against, lane, True) if hold.against >= 0 else 0.0
    return -math.inf if math.isnan(head) else float(head - hold.head)


@kernel
def _is_running(plan: Plan, work: Work, h: int, lane: int) -> bool:
    running = False
    for d in plan.plant.pumps:
        running |= plan.devices[d].hold == h and not has(work.blocked[plan.devices[d].edge], lane)
    return running


@kernel
def _next_speed(hold: Record, search: Record, speed: float, excess: float) -> float:
    if excess < 0.0:
        search.too_slow = speed
    else:
        search.too_fast = speed
    if search.own_trials:
        slope = (excess - search.excess) / (speed * speed - search.speed * search.speed)
    else:  # in a closed circuit, the whole differential goes with the square of the speed
        slope = (excess + hold.head) / (speed * speed) if hold.against >= 0 else hold.shut_off
    search.speed, search.excess, search.own_trials = speed, excess, search.own_trials + 1
    guess = hold.max_speed if excess < 0.0 else hold.min_speed
    if 0.0 < slope < math.inf:
        guess = min(max(math.sqrt(max(speed * speed - excess / slope, 0.0)), hold.min_speed), hold.max_speed)
    is_slow = search.own_trials > _SECANT_TRIALS and search.own_trials % 2 == 0
    if is_slow or not search.too_slow < guess < search.too_fast:
        guess = (max(search.too_slow, hold.min_speed) + min(search.too_fast, hold.max_speed)) / 2
    return float(guess)


@kernel
def _adjust_speed(plan: Plan, work: Work, lane: int) -> bool:
    """Change the speed of the first hold that is not met, from the last one that was changed. False if all are met."""
    holds, search = plan.plant.holds, work.speed_searches[lane]
    tolerance = max(_HEAD_TOLERANCE, 2 * work.progress[lane].tolerance)
    for turn in range(len(holds)):
        h = (search.hold + turn) % len(holds)
        speed, excess = work.hold_speed[h, lane], _excess_head(work, holds[h], lane)
        at_limit = speed >= holds[h].max_speed if excess < 0.0 else speed <= holds[h].min_speed
        at_jump = turn == 0 and search.too_fast - search.too_slow < _SPEED_TOLERANCE
        if abs(excess) < tolerance or at_limit or at_jump or not _is_running(plan, work, h, lane):
            continue
        if turn:
            _open_search(search, h)
        work.hold_speed[h, lane], search.trials = _next_speed(holds[h], search, speed, excess), search.trials + 1
        return True
    return False


@inlined
def _open_search(search: Record, h: int) -> None:
    search.hold, search.own_trials, search.too_slow, search.too_fast = h, 0, 0.0, math.inf


@kernel
def _adjust_speeds(plan: Plan, work: Work, lanes: int) -> int:
    """Returns the lanes that must be solved again. One that takes too many trials is left unsolved."""
    changed, reconnect = 0, 0
    for lane in lanes_in(lanes):
        progress = work.progress[lane]
        if progress.solved and _adjust_speed(plan, work, lane):
            reconnect |= lane_if(progress.source_head_restored or progress.source_head_lost, lane)
            changed |= lane_if(work.speed_searches[lane].trials < _MAX_TRIALS, lane)
            restart(work, only(lane), progress.tolerance)
    for d in plan.plant.pumps:
        if plan.devices[d].hold >= 0:
            store(work.setting, d, where(changed, held_speed(work, plan.devices[d]), load(work.setting, d)))
    if reconnect:  # a supply limit is shared out anew
        connect(plan, work, reconnect)
        distribute_demands(plan, work)
    return changed


@kernel
def iterate_with_holds(plan: Plan, work: Work, lanes: int, cold: int) -> None:
    for lane in lanes_in(lanes):
        work.speed_searches[lane].trials = 0
        _open_search(work.speed_searches[lane], 0)
    while lanes:
        searching = lanes
        while searching:
            iterate(plan, work, searching, cold, False, 0)
            searching, cold = _adjust_speeds(plan, work, searching), 0
        for lane in lanes_in(lanes):
            lanes &= ~lane_if(not (len(plan.controls) and work.progress[lane].solved), lane)
        acted = _apply_controls(plan, work, lanes)
        for lane in lanes_in(acted):
            search = work.speed_searches[lane]
            _open_search(search, 0)
            search.trials += 1
            restart(work, only(lane), work.progress[lane].tolerance)
            acted &= ~lane_if(search.trials >= _MAX_TRIALS, lane)
        lanes = acted


@kernel
def _apply_controls(plan: Plan, work: Work, lanes: int) -> int:
    """Returns the lanes in which one acted."""
    acted = 0
    for lane in lanes_in(lanes):
        acted |= lane_if(apply_pressure_controls(plan, work, lane), lane)
    if acted:
        connect(plan, work, acted)
        distribute_demands(plan, work)
    return acted
