"""Keeping tanks from swinging past each other.

Flows hold for a whole step, so two tanks on a short main would overshoot the levels at which they rise and fall
together. The main's own law gives those levels. Water that would take the tanks further stays in the one it left.
"""

from fluidgraph_plugins.solvers.looped.kernels.compiling import kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import open_loss
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    add,
    each,
    larger,
    load,
    magnitude,
    smaller,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.losses import head_loss
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import Clockwork, Schedule

SWING = 1e-3
"""Metres of overshoot that are let pass."""
_FAR_APART, _VIOLENT, _APPROACH = 0.02, 10.0, 0.15
"""Tanks this many metres from their balance, which a step would overshoot so many times, go this part of the way."""
_MOST_ROUNDS = 200


@kernel
def _further_loss(plan: Plan, work: Work, schedule: Schedule, pair: Record, more: Lanes) -> tuple[Lanes, int]:
    """What `more` flow adds to the head loss between a pair, and the lanes in which that way is not open."""
    total, shut = each(0.0), 0
    for way in schedule.ways[pair.first : pair.last]:
        edge, sign, flow = plan.edges[way >> 1], -1.0 if way & 1 else 1.0, load(work.flow, way >> 1)
        shut |= work.blocked[way >> 1]
        if edge.device >= 0:
            d = int(edge.device)
            shut |= work.closed[d] | work.active[d]
            total += (open_loss(plan, work, d, flow + more * sign)[0] - open_loss(plan, work, d, flow)[0]) * sign
        for s in range(edge.first, edge.last):
            segment = plan.segments[s]
            total += (head_loss(segment, flow + more * sign, ALL)[0] - head_loss(segment, flow, ALL)[0]) * sign
            flow -= load(work.draw, segment.end)
    return magnitude(total), shut


@kernel
def damp_swings(plan: Plan, work: Work, schedule: Schedule, clockwork: Clockwork, lanes: int, seconds: Lanes) -> Lanes:
    """Correct the tanks' inflows for a step of this length. A correction may upset a third tank, so go round.

    Returns the step, which is cut short while two tanks rush towards each other.
    """
    clockwork.exchanged[:] = 0.0
    for _round in range(_MOST_ROUNDS):
        corrected = 0
        for p in range(len(schedule.pairs)):
            pair, exchanged = schedule.pairs[p], load(clockwork.exchanged, p)
            rise, other_rise = load(work.rise, pair.tank), load(work.rise, pair.other)
            parting = load(work.inflow, pair.tank) * rise - load(work.inflow, pair.other) * other_rise
            evening, change = parting / (rise + other_rise), magnitude(parting) * seconds
            more = exchanged + evening
            if not lanes & (change > more * more * pair.resistance + SWING):
                continue
            allowed, shut = _further_loss(plan, work, schedule, pair, more)
            swinging = lanes & ~shut & (change > allowed + SWING)
            rushing = swinging & (allowed > _FAR_APART) & (change > _VIOLENT * allowed) & (seconds > 1.0)
            seconds = where(rushing, larger(seconds * _APPROACH * allowed / change, 1.0), seconds)
            corrected, swinging = corrected | rushing, swinging & ~rushing
            # Other mains may join them too, and lose less. To be sure, stop where the two stand level.
            gap = load(work.head, pair.node) - load(work.head, pair.other_node)
            allowed = where((gap * parting < 0.0) & (magnitude(gap) > SWING), smaller(magnitude(gap), allowed), allowed)
            moved = where(swinging, evening * (1.0 - allowed / change), 0.0)
            store(clockwork.exchanged, p, exchanged + moved)
            add(work.inflow, pair.tank, 0.0 - moved)
            add(work.inflow, pair.other, moved)
            corrected |= swinging
        store(work.inflow, len(plan.tanks), 0.0)
        lanes = corrected
        if not lanes:
            break
    return seconds
