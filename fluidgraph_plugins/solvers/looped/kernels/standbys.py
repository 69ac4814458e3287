"""Standbys: which duties are lost, and which standby covers each. It follows from what is in service, with no memory.

A duty or a standby is *cut off* if no load could get water through it, even with every standby open.
"""

from fluidgraph_plugins.solvers.looped.kernels.circuits import follow_ways
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.reach import find_ways, shut_off
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Plan


@kernel
def _serving(plan: Plan, work: Work, inlet: int, outlet: int) -> int:
    """The lanes in which water that leaves `outlet` can serve a load, and get to `inlet`. A source has no inlet."""
    plant, ahead, behind = plan.plant, work.marked, work.behind
    ahead[:], behind[:] = 0, ALL * (inlet < 0)
    ahead[outlet] = ALL
    follow_ways(plan, work, ahead, 0, inlet)
    if inlet >= 0:
        behind[inlet] = ALL
        follow_ways(plan, work, behind, 1, outlet)
    fed, drained, circling = ALL * (inlet < 0), 0, 0
    for node in range(len(ahead)):
        fed |= behind[node] & plant.entries[node] & ~work.empty[node] if node != outlet else 0
        drained |= ahead[node] & plant.exits[node] if node != (inlet if inlet >= 0 else outlet) else 0
    for exchanger in plant.exchangers:
        if exchanger.way >= 0:
            circling |= ahead[exchanger.before] & work.onward[exchanger.way] & behind[exchanger.after]
    return fed & drained | circling


@kernel
def _find_lost(plan: Plan, work: Work, standbys: bool) -> int:
    """Note in `lost` where each duty, or each standby, is out or cut off. Returns the lanes that have any."""
    lanes = 0
    for k in range(len(plan.plant.roles)):
        role = plan.plant.roles[k]
        if role.is_standby if standbys else role.is_duty:
            whole = ALL & ~work.out[role.gate] if not role.stopped else 0
            serving = _serving(plan, work, role.inlet, role.outlet) if whole else 0
            if role.two_way and whole & ~serving:
                serving |= _serving(plan, work, role.outlet, role.inlet)
            if role.inlet < 0:  # an empty tank is not cut off, but neither can it cover
                serving = serving & ~work.empty[role.outlet] if standbys else serving | work.empty[role.outlet]
            work.lost[k] = ALL & ~(whole & serving)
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
    pairs, paired, came_by, wanting = plan.plant.pairs, work.paired, work.came_by, work.label
    came_by[:] = -1
    wanting[0], count, done = duty, 1, 0
    while done < count:
        done += 1
        for p in range(len(pairs)):
            standby = pairs[p].standby
            if pairs[p].duty != wanting[done - 1] or came_by[standby] >= 0:
                continue
            role = plan.plant.roles[standby]
            unfit = work.out[role.gate] if cut_off_too else work.lost[standby]
            idle = work.off[role.actuator] >> lane & 1 or covering(plan, work, role.actuator, lane)
            if unfit >> lane & 1 or not idle:
                continue
            came_by[standby] = p
            if paired[standby, 0] >= 0:
                wanting[count], count = pairs[paired[standby, 0]].duty, count + 1
                continue
            while standby >= 0:
                relieved = pairs[came_by[standby]].duty
                before = paired[relieved, 1]
                paired[standby, 0], paired[relieved, 1] = came_by[standby], standby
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
            lost = work.out[role.gate] | ALL * role.stopped if cut_off_too else work.lost[duty]
            if lost >> lane & 1 and _following(plan, work, p, lane) >= 0 and work.paired[duty, 1] < 0:
                _cover(plan, work, duty, lane, cut_off_too > 0)


@kernel
def start_standbys(plan: Plan, work: Work, lanes: int) -> None:
    """Give every standby the variant that follows its duty's, or close it again."""
    plant = plan.plant
    for role in plant.roles:
        if role.is_standby:
            work.off[role.actuator] = 0
    shut_off(plan, work)
    find_ways(plan, work)
    for way in range(len(work.onward)):
        work.onward[way] = work.passes[way]
    for exchanger in plant.exchangers:
        if exchanger.way >= 0:
            work.onward[exchanger.way ^ 1] = 0
    if _find_lost(plan, work, False) & lanes:
        _find_lost(plan, work, True)
    for role in plant.roles:
        for lane in range(WIDTH):
            work.off[role.actuator] |= plan.variants[work.variant[role.actuator, lane]].closed << lane

    for lane in range(WIDTH):
        if lanes >> lane & 1:
            _match(plan, work, lane)
            for k in range(len(plant.roles)):
                role, pair = plant.roles[k], work.paired[k, 0]
                if pair >= 0 or covering(plan, work, role.actuator, lane):
                    wanted = _following(plan, work, pair, lane) if pair >= 0 else role.at_rest
                    if wanted != work.variant[role.actuator, lane]:
                        set_variant(plan, work, int(wanted), 1 << lane)
