"""The pumps that put a lane's solution in doubt."""

from fluidgraph_core.arrays import Codes
from fluidgraph_plugins.outages.doubts import ELEMENT_BITS, MAX_ELEMENTS
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import load
from fluidgraph_plugins.solvers.looped.kernels.masks import has
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import BEYOND_CURVE, OVERLIFTING, Plan, Record


@inlined
def with_element(packed: int, element: int) -> int:
    """Add an element to a figure of `outages.doubts`, if it is new and there is room."""
    for place in range(MAX_ELEMENTS):
        held = (packed >> (place * ELEMENT_BITS)) & ((1 << ELEMENT_BITS) - 1)
        if held == 0 or held == element + 1:
            return packed | ((element + 1) << (place * ELEMENT_BITS))
    return packed


@inlined
def _beyond_curve(plan: Plan, work: Work, d: int) -> int:
    e = plan.devices[d].edge
    beyond = load(work.flow, e) > plan.devices[d].max_flow * load(work.setting, d)
    return int(beyond & ~(work.blocked[e] | work.closed[d]))


@inlined
def pump_doubts(plan: Plan, work: Work, d: int, lane: int) -> int:
    """`BEYOND_CURVE`, `OVERLIFTING` or 0, after `compute_node_heads`."""
    return BEYOND_CURVE * has(_beyond_curve(plan, work, d), lane) + OVERLIFTING * has(work.overlifting[d], lane)


@kernel
def pumps_in_doubt(plan: Plan, work: Work) -> int:
    """The lanes that have any."""
    lanes = 0
    for d in plan.plant.pumps:
        lanes |= _beyond_curve(plan, work, d) | work.overlifting[d]
    return lanes


@kernel
def note_pump_doubts(plan: Plan, work: Work, excused: Codes, figures: Record, lane: int) -> None:
    """Add a lane's pumps to some figures, but for the doubts that are `excused`, by device."""
    for d in plan.plant.pumps:
        doubts, link = pump_doubts(plan, work, d, lane) & ~excused[d], plan.edges[plan.devices[d].edge].link
        if doubts & BEYOND_CURVE:
            figures.beyond_curve = with_element(figures.beyond_curve, link)
        if doubts & OVERLIFTING:
            figures.unknown_pressure = with_element(figures.unknown_pressure, link)
