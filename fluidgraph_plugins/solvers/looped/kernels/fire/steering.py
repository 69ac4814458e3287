"""Finding the available flow along with the heads: the fire's flow is corrected after every step of Newton's method.

The correction is the hydrant-test formula, by which the loss of head grows as a power of the flow. It is applied to
whichever margin is most used, with the power that the last two steps showed.
"""

import math

from fluidgraph_plugins.outages.fires import ACCURACY, MOST_FLOW
from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.fire.margins import Watch, find_tightest, observe
from fluidgraph_plugins.solvers.looped.kernels.lanes import fused, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.memory import ERROR, Work
from fluidgraph_plugins.solvers.looped.kernels.newton import assess, improve
from fluidgraph_plugins.solvers.looped.kernels.reach import draw_demands
from fluidgraph_plugins.solvers.looped.kernels.records import EXACT, SETTLED, WIDTH, Plan, Record, Table
from fluidgraph_plugins.solvers.looped.kernels.review import EAGER_STEPS
from fluidgraph_plugins.solvers.looped.kernels.settling import ROUGH_HEAD

FLOW, USED, POWER, SCALE = range(4)
"""The rows of `Watch.course`: the last flow, the part of the margin that it used, its power, and the correction."""
_USUAL_POWER, _LEAST_POWER, _MOST_POWER = 1.852, 0.5, 8.0
_LEAST_GROWTH, _MOST_GROWTH = 0.025, 6.0
MOST_ERROR = 0.5
"""Of any head, in metres, however wide the margins are."""
_MOST_STEPS = 24
_ALL_AND_MORE = 1e20


@kernel
def steer(plan: Plan, work: Work, watch: Watch, fires: Table, lanes: int) -> None:
    """A fire that does not arrive at its available flow is left with a guess."""
    course = watch.course
    store(course, USED, 0.0)
    store(course, POWER, _USUAL_POWER)
    for progress in work.progress:
        progress.tolerance = SETTLED
    for _step in range(_MOST_STEPS):
        draw_demands(plan, work)
        for progress in work.progress:  # weighing the new flow is no step, and can finish no lane
            progress.steps, progress.reviewed, progress.error = max(progress.steps - 1, 0), False, math.inf
        assess(plan, work, lanes, 0)
        improve(plan, work, lanes, False)
        assess(plan, work, lanes, 0)
        find_tightest(plan, work, watch)
        for lane in range(WIDTH):
            if lanes >> lane & 1 and not _correct(work, watch, fires[lane], lane):
                lanes &= ~(1 << lane)
        if not lanes:
            return
        for e in range(len(work.flow)):  # what the fire adds to each flow grows with it, which keeps every balance
            calm, flow = load(watch.calm_flow, e), load(work.flow, e)
            store(work.flow, e, where(lanes, fused(flow - calm, load(course, SCALE), calm), flow))


@kernel
def _correct(work: Work, watch: Watch, fire: Record, lane: int) -> bool:
    """Choose a lane's next flow. False if it needs none, or if there is no telling."""
    progress, course = work.progress[lane], watch.course
    used, margin = observe(work, watch, fire, lane)
    error = work.totals[ERROR, lane] + progress.lag
    if not used < _ALL_AND_MORE:  # a zone has no water, perhaps only until its valves have found their modes
        course[SCALE, lane], progress.steps = 1.0, max(progress.steps, EAGER_STEPS + 1)
        return not (progress.reviewed and error < SETTLED)
    moved = math.log(fire.flow / course[FLOW, lane])
    if used > 0.0 and course[USED, lane] > 0.0 and abs(moved) > (1e-5 if error < abs(margin) else 2 * ACCURACY):
        course[POWER, lane] = min(max(math.log(used / course[USED, lane]) / moved, _LEAST_POWER), _MOST_POWER)
    window = ACCURACY * min(course[POWER, lane], 1.0)  # that power is only an estimate, so it is trusted no further
    arrived = fire.holds and (used > 1.0 - window or fire.flow >= MOST_FLOW)
    doubt = error + (ROUGH_HEAD if progress.tolerance > EXACT else 0.0)
    if abs(margin) < 2 * ROUGH_HEAD:
        progress.tolerance = EXACT
    if arrived and progress.reviewed and doubt < min(margin, MOST_ERROR):
        fire.solved = fire.is_most = True
        return False
    growth = ((1.0 - window / 2) / max(used, 1e-9)) ** (1.0 / course[POWER, lane])
    growth = 1.0 if abs(1.0 - window / 2 - used) < window / 4 else growth  # so that the heads can settle
    progress.added_flow = min(fire.flow * min(max(growth, _LEAST_GROWTH), _MOST_GROWTH), MOST_FLOW)
    course[FLOW, lane], course[USED, lane], course[SCALE, lane] = fire.flow, used, progress.added_flow / fire.flow
    return True
