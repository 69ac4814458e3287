"""What puts a case in doubt, and how far its loads stand above their normal pressures."""

import math

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, load, maximum, minimum, store
from fluidgraph_plugins.solvers.looped.kernels.masks import lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import ABOVE_VACUUM, PRESSURE_RISE, Work
from fluidgraph_plugins.solvers.looped.kernels.pump_doubts import note_pump_doubts, pumps_in_doubt, with_element
from fluidgraph_plugins.solvers.looped.kernels.records import Plan
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally


@kernel
def measure_pressures(work: Work, tally: Tally) -> None:
    """With heads in `node_head`, total the least height above a vacuum and the greatest above normal running."""
    least, rise = broadcast(math.inf), broadcast(0.0)
    for node in range(len(tally.head_limits)):
        head, limits = load(work.node_head, node), tally.head_limits[node]
        least, rise = minimum(head - limits.vacuum, least), maximum(head - limits.highest, rise)
    store(work.totals, ABOVE_VACUUM, least)
    store(work.totals, PRESSURE_RISE, rise)


@kernel
def accumulate_doubts(plan: Plan, work: Work, tally: Tally, lanes: int) -> None:
    """Add the solution of some lanes to their cases' figures."""
    if not len(tally.head_limits):
        return
    for lane in lanes_in(lanes & (load(work.totals, PRESSURE_RISE) > 0.0)):
        figures = tally.figures[work.progress[lane].case]
        figures.pressure_rise = max(figures.pressure_rise, work.totals[PRESSURE_RISE, lane])
    for lane in lanes_in(lanes & pumps_in_doubt(plan, work)):
        note_pump_doubts(plan, work, tally.excused_pumps, tally.figures[work.progress[lane].case], lane)
    for lane in lanes_in(lanes & (load(work.totals, ABOVE_VACUUM) < 0.0)):
        figures = tally.figures[work.progress[lane].case]
        for node in range(0 if figures.vacuum else len(tally.head_limits)):
            if work.node_head[node, lane] - tally.head_limits[node].vacuum <= work.totals[ABOVE_VACUUM, lane]:
                figures.vacuum = with_element(0, tally.head_limits[node].element)
                break
