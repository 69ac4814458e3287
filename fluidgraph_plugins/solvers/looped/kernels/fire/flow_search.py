"""Finding the available flow along with the heads: the fire's flow is corrected after every step of Newton's method.

The correction is the hydrant-test formula, by which the loss of head grows as a power of the flow. It is applied to
whichever margin is most used, with the power that the last two steps showed.
"""

import math

from fluidgraph_plugins.outages.fires import ACCURACY, MOST_FLOW
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import FireMonitor, find_tightest, observe
from fluidgraph_plugins.solvers.looped.kernels.lanes import fma, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import has, only
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.newton import evaluate_residuals, newton_step
from fluidgraph_plugins.solvers.looped.kernels.records import (
    LOOSE_TOLERANCE,
    TIGHT_TOLERANCE,
    WIDTH,
    Plan,
    Record,
    Records,
)
from fluidgraph_plugins.solvers.looped.kernels.solving import SINGLE_PRECISION_ERROR
from fluidgraph_plugins.solvers.looped.kernels.status_checks import EARLY_ITERATIONS
from fluidgraph_plugins.solvers.looped.kernels.traversal import draw_demands

FLOW, USED, EXPONENT, SCALE = range(4)
"""The rows of `FireMonitor.search`: the last flow, the part of the margin that it used, the exponent, the scaling."""
_USUAL_EXPONENT, _MIN_EXPONENT, _MAX_EXPONENT = 1.852, 0.5, 8.0
_MIN_GROWTH, _MAX_GROWTH = 0.025, 6.0
MAX_HEAD_ERROR = 0.5
"""Of any head, in metres, however wide the margins are."""
_MAX_ITERATIONS = 24
_NO_SUPPLY = 1e20


@kernel
def search_fire_flow(plan: Plan, work: Work, monitor: FireMonitor, fires: Records, lanes: int) -> None:
    """A fire that does not arrive at its available flow is left with a guess."""
    search = monitor.search
    store(search, USED, 0.0)
    store(search, EXPONENT, _USUAL_EXPONENT)
    for progress in work.progress:
        progress.tolerance = LOOSE_TOLERANCE
    for _step in range(_MAX_ITERATIONS):
        draw_demands(plan, work)
        for progress in work.progress:  # weighing the new flow is no step, and can finish no lane
            progress.iterations, progress.status_checked, progress.error = (
                max(progress.iterations - 1, 0),
                False,
                math.inf,
            )
        evaluate_residuals(plan, work, lanes, 0)
        newton_step(plan, work, lanes, False)
        evaluate_residuals(plan, work, lanes, 0)
        find_tightest(plan, work, monitor)
        for lane in range(WIDTH):
            if has(lanes, lane) and not _correct(work, monitor, fires[lane], lane):
                lanes &= ~only(lane)
        if not lanes:
            return
        for e in range(len(work.flow)):  # what the fire adds to each flow grows with it, which keeps every balance
            base, flow = load(monitor.base_flow, e), load(work.flow, e)
            store(work.flow, e, where(lanes, fma(flow - base, load(search, SCALE), base), flow))


@kernel
def _correct(work: Work, monitor: FireMonitor, fire: Record, lane: int) -> bool:
    """Choose a lane's next flow. False if it needs none, or if there is no telling."""
    progress, search = work.progress[lane], monitor.search
    used, margin = observe(work, monitor, fire, lane)
    error = work.totals[ERROR, lane] + progress.imbalance_error
    if not used < _NO_SUPPLY:  # a zone has no water, perhaps only until its valves have found their modes
        search[SCALE, lane], progress.iterations = 1.0, max(progress.iterations, EARLY_ITERATIONS + 1)
        return not (progress.status_checked and error < LOOSE_TOLERANCE)
    moved = math.log(fire.flow / search[FLOW, lane])
    if used > 0.0 and search[USED, lane] > 0.0 and abs(moved) > (1e-5 if error < abs(margin) else 2 * ACCURACY):
        search[EXPONENT, lane] = min(max(math.log(used / search[USED, lane]) / moved, _MIN_EXPONENT), _MAX_EXPONENT)
    window = ACCURACY * min(search[EXPONENT, lane], 1.0)  # that power is only an estimate, so it is trusted no further
    arrived = fire.holds and (used > 1.0 - window or fire.flow >= MOST_FLOW)
    error_bound = error + (SINGLE_PRECISION_ERROR if progress.tolerance > TIGHT_TOLERANCE else 0.0)
    if abs(margin) < 2 * SINGLE_PRECISION_ERROR:
        progress.tolerance = TIGHT_TOLERANCE
    if arrived and progress.status_checked and error_bound < min(margin, MAX_HEAD_ERROR):
        fire.solved = fire.is_most = True
        return False
    growth = ((1.0 - window / 2) / max(used, 1e-9)) ** (1.0 / search[EXPONENT, lane])
    growth = 1.0 if abs(1.0 - window / 2 - used) < window / 4 else growth  # so that the heads can settle
    progress.added_flow = min(fire.flow * min(max(growth, _MIN_GROWTH), _MAX_GROWTH), MOST_FLOW)
    search[FLOW, lane], search[USED, lane], search[SCALE, lane] = fire.flow, used, progress.added_flow / fire.flow
    return True
