"""Damping the numerical oscillation of explicit time steps between tanks.

Flows hold for a whole step, so two tanks on a short main would overshoot the levels at which they rise and fall
together. The main's own law gives those levels. Water that would take the tanks further stays in the one it left.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import open_loss
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    absolute,
    add,
    broadcast,
    load,
    maximum,
    minimum,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.losses import rough_loss
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import Schedule, TimeState

OVERSHOOT_TOLERANCE = 1e-3
"""Metres of overshoot that are let pass."""
_FAR_APART, _LARGE_OVERSHOOT, _APPROACH = 0.02, 10.0, 0.15
"""Tanks this many metres from their balance, which a step would overshoot so many times, go this part of the way."""
_MAX_ROUNDS = 200


@kernel
def _further_loss(plan: Plan, work: Work, schedule: Schedule, pair: Record, more: Lanes) -> tuple[Lanes, int]:
    """What `more` flow adds to the head loss between a pair, and the lanes in which that way is not open."""
    total, shut = broadcast(0.0), 0
    for arc in schedule.arcs[pair.first : pair.last]:
        edge, sign, flow = plan.edges[arc >> 1], -1.0 if arc & 1 else 1.0, load(work.flow, arc >> 1)
        shut |= work.blocked[arc >> 1]
        if edge.device >= 0:
            d = int(edge.device)
            shut |= work.closed[d] | work.active[d]
            total += (open_loss(plan, work, d, flow + more * sign)[0] - open_loss(plan, work, d, flow)[0]) * sign
        for s in range(edge.first, edge.last):
            segment = plan.segments[s]
            total += (rough_loss(segment, flow + more * sign) - rough_loss(segment, flow)) * sign
            flow -= load(work.draw, segment.end)
    return absolute(total), shut


@kernel
def damp_oscillations(
    plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, lanes: int, seconds: Lanes
) -> Lanes:
    """Correct the tanks' inflows for a step of this length. A correction may upset a third tank, so go round.

    Returns the step, which is cut short while two tanks rush towards each other.
    """
    time_state.exchanged[:] = 0.0
    for _round in range(_MAX_ROUNDS):
        corrected = 0
        for p in range(len(schedule.pairs)):
            pair, exchanged = schedule.pairs[p], load(time_state.exchanged, p)
            rise, other_rise = load(work.level_per_volume, pair.tank), load(work.level_per_volume, pair.other)
            divergence = load(work.inflow, pair.tank) * rise - load(work.inflow, pair.other) * other_rise
            equalising_flow, change = divergence / (rise + other_rise), absolute(divergence) * seconds
            more = exchanged + equalising_flow
            if not lanes & (change > more * more * pair.resistance + OVERSHOOT_TOLERANCE):
                continue
            allowed, shut = _further_loss(plan, work, schedule, pair, more)
            oscillating = lanes & ~shut & (change > allowed + OVERSHOOT_TOLERANCE)
            too_fast = oscillating & (allowed > _FAR_APART) & (change > _LARGE_OVERSHOOT * allowed) & (seconds > 1.0)
            seconds = where(too_fast, maximum(seconds * _APPROACH * allowed / change, 1.0), seconds)
            corrected, oscillating = corrected | too_fast, oscillating & ~too_fast
            # Other mains may join them too, and lose less. To be sure, stop where the two stand level.
            gap = load(work.head, pair.node) - load(work.head, pair.other_node)
            allowed = where(
                (gap * divergence < 0.0) & (absolute(gap) > OVERSHOOT_TOLERANCE),
                minimum(absolute(gap), allowed),
                allowed,
            )
            moved = where(oscillating, equalising_flow * (1.0 - allowed / change), 0.0)
            store(time_state.exchanged, p, exchanged + moved)
            add(work.inflow, pair.tank, 0.0 - moved)
            add(work.inflow, pair.other, moved)
            corrected |= oscillating
        store(work.inflow, len(plan.tanks), 0.0)
        lanes = corrected
        if not lanes:
            break
    return seconds
