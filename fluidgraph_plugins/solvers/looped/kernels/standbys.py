"""Standbys: which duties are lost, and which standby covers each. It follows from what is in service, with no memory.

A duty or a standby is *cut off* if no load could get water through it, even with every standby open.
"""

from fluidgraph_plugins.solvers.looped.kernels.circuits import follow_arcs
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant, variant_in_effect
from fluidgraph_plugins.solvers.looped.kernels.masks import all_but, all_if, has, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Plan
from fluidgraph_plugins.solvers.looped.kernels.traversal import find_open_arcs, shut_off


@kernel
def _serving(plan: Plan, work: Work, inlet: int, outlet: int) -> int:
    """The lanes in which water that leaves `outlet` can serve a load, and get to `inlet`. A source has no inlet."""
    plant, ahead, reached_back = plan.plant, work.reached, work.reached_back
    ahead[:], reached_back[:] = 0, all_if(inlet < 0)
    ahead[outlet] = ALL
    follow_arcs(plan, work, ahead, 0, inlet)
    if inlet >= 0:
        reached_back[inlet] = ALL
        follow_arcs(plan, work, reached_back, 1, outlet)
    fed, drained, circulating = all_if(inlet < 0), 0, 0
    for node in range(len(ahead)):
        fed |= reached_back[node] & plant.entries[node] & ~work.empty[node] if node != outlet else 0
        drained |= ahead[node] & plant.exits[node] if node != (inlet if inlet >= 0 else outlet) else 0
    for exchanger in plant.exchangers:
        if exchanger.arc >= 0:
            circulating |= ahead[exchanger.before] & work.forward_arcs[exchanger.arc] & reached_back[exchanger.after]
    return (fed & drained) | circulating


@kernel
def _find_lost(plan: Plan, work: Work, standbys: bool) -> int:
    """Note in `lost` where each duty, or each standby, is out or cut off. Returns the lanes that have any."""
    lanes = 0
    for k in range(len(plan.plant.roles)):
        role = plan.plant.roles[k]
        if role.is_standby if standbys else role.is_duty:
            whole = all_but(work.out[role.out_index]) if not role.stopped else 0
            serving = _serving(plan, work, role.inlet, role.outlet) if whole else 0
            if role.two_way and whole & ~serving:
                serving |= _serving(plan, work, role.outlet, role.inlet)
            if role.inlet < 0:  # an empty tank is not cut off, but neither can it cover
                serving = serving & ~work.empty[role.outlet] if standbys else serving | work.empty[role.outlet]
            work.lost[k] = all_but(whole & serving)
            lanes |= work.lost[k]
    return lanes


@inlined
def covering(plan: Plan, work: Work, actuator: int, lane: int) -> bool:
    return bool(work.variant[actuator, lane] >= plan.plant.first_cover)


@inlined
def _following(plan: Plan, work: Work, pair: int, lane: int) -> int:
    duty = plan.plant.roles[plan.plant.pairs[pair].duty]
    return int(plan.plant.follows[pair, work.variant[duty.actuator, lane]])


@kernel
def _cover(plan: Plan, work: Work, duty: int, lane: int, cut_off_too: bool) -> None:
    """Find a standby for one more duty, if need be by handing others on to further standbys."""
    pairs, paired, reached_by, wanting = plan.plant.pairs, work.paired, work.reached_by, work.duty_queue
    reached_by[:] = -1
    wanting[0], count, done = duty, 1, 0
    while done < count:
        done += 1
        for p in range(len(pairs)):
            standby = pairs[p].standby
            if pairs[p].duty != wanting[done - 1] or reached_by[standby] >= 0:
                continue
            role = plan.plant.roles[standby]
            unfit = work.out[role.out_index] if cut_off_too else work.lost[standby]
            idle = has(work.off[role.actuator], lane) or covering(plan, work, role.actuator, lane)
            if has(unfit, lane) or not idle:
                continue
            reached_by[standby] = p
            if paired[standby, 0] >= 0:
                wanting[count], count = pairs[paired[standby, 0]].duty, count + 1
                continue
            while standby >= 0:
                relieved = pairs[reached_by[standby]].duty
                before = paired[relieved, 1]
                paired[standby, 0], paired[relieved, 1] = reached_by[standby], standby
                standby = before
            return


@kernel
def _match(plan: Plan, work: Work, lane: int) -> None:
    """Put in `paired` each standby's pair and each duty's standby. A standby that is cut off is the last resort."""
    work.paired[:] = -1
    for cut_off_too in range(2):
        for p in range(len(plan.plant.pairs)):
            duty = plan.plant.pairs[p].duty
            role = plan.plant.roles[duty]
            lost = work.out[role.out_index] | all_if(role.stopped) if cut_off_too else work.lost[duty]
            if has(lost, lane) and _following(plan, work, p, lane) >= 0 and work.paired[duty, 1] < 0:
                _cover(plan, work, duty, lane, cut_off_too > 0)


@kernel
def start_standbys(plan: Plan, work: Work, lanes: int) -> None:
    """Give every standby the variant that follows its duty's, or close it again."""
    plant = plan.plant
    for role in plant.roles:
        if role.is_standby:
            work.off[role.actuator] = 0
    shut_off(plan, work)
    find_open_arcs(plan, work)
    for arc in range(len(work.forward_arcs)):
        work.forward_arcs[arc] = work.open_arcs[arc]
    for exchanger in plant.exchangers:
        if exchanger.arc >= 0:
            work.forward_arcs[exchanger.arc ^ 1] = 0
    if _find_lost(plan, work, False) & lanes:
        _find_lost(plan, work, True)
    for role in plant.roles:
        for lane in range(WIDTH):
            variant = plan.variants[variant_in_effect(plan, work, role.actuator, lane)]
            work.off[role.actuator] |= lane_if(variant.closed, lane)
        work.off[role.actuator] &= ~work.stuck_open[role.actuator] if role.actuator < len(plan.devices) else ALL

    for lane in lanes_in(lanes):
        _match(plan, work, lane)
        for k in range(len(plant.roles)):
            role, pair = plant.roles[k], work.paired[k, 0]
            if pair >= 0 or covering(plan, work, role.actuator, lane):
                wanted = _following(plan, work, pair, lane) if pair >= 0 else role.closed_variant
                if wanted != work.variant[role.actuator, lane]:
                    set_variant(plan, work, int(wanted), only(lane))
