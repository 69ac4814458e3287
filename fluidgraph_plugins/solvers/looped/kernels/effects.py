"""Putting into effect what each lane's case does to the network at its time."""

import math

from fluidgraph_core.arrays import Ints
from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import override, set_variant
from fluidgraph_plugins.solvers.looped.kernels.initialisation import close_off, put_in_service
from fluidgraph_plugins.solvers.looped.kernels.lanes import broadcast, store
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, has, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import SECONDS, Work
from fluidgraph_plugins.solvers.looped.kernels.records import Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import Batch, TimeState
from fluidgraph_plugins.solvers.looped.kernels.tanks import advance_levels

NEVER = 1 << 62


@inlined
def effects_of(work: Work, batch: Batch, lane: int) -> range:
    """Their places in `batch.effects`."""
    case = batch.cases[work.progress[lane].case]
    return range(case.first, case.last)


@inlined
def holds(effect: Record, moment: int) -> bool:
    return bool(effect.since <= moment < effect.until)


@inlined
def _sooner(soonest: int, time: int, moment: int) -> int:
    return min(soonest, time) if time > moment else soonest


@kernel
def take_out_by_effects(plan: Plan, work: Work, outage: Ints, time_state: TimeState, batch: Batch, lanes: int) -> None:
    """Set what is out of service in all lanes, of which the given ones have a case."""
    put_in_service(plan, work, outage)
    for lane in lanes_in(lanes):
        for k in effects_of(work, batch, lane):
            effect = batch.effects[k]
            if effect.kind <= s.IN_SERVICE and holds(effect, time_state.clocks[lane].effects_at):
                assign(work.out, plan.topology.targets[effect.element], only(lane), all_if(effect.kind == s.OUT))
    close_off(plan, work)


@kernel
def _set_found(plan: Plan, work: Work, time_state: TimeState, effect: Record, lane: int) -> None:
    if effect.kind == s.FOUND_VOLUME:
        work.volume[effect.index, lane] = effect.value
        store(work.totals, SECONDS, broadcast(0.0))
        advance_levels(plan, work, only(lane))
        return
    a = effect.index
    time_state.pending[a] &= ~only(lane)
    found = effect.when_off if plan.variants[work.variant[a, lane]].closed else effect.when_on
    if found >= 0:
        set_variant(plan, work, found, only(lane))
        work.cause[a, lane] = s.AS_FOUND


@kernel
def apply_effects(plan: Plan, work: Work, time_state: TimeState, batch: Batch, lane: int) -> bool:
    """Bring a lane's devices, leaks and tanks to its present moment. Returns whether anything was set as found.

    `take_out_by_effects`, `enter_periods` and `connect` must follow.
    """
    clock, case, found = time_state.clocks[lane], batch.cases[work.progress[lane].case], False
    moment = clock.time - clock.closing
    soonest = _sooner(_sooner(NEVER, case.start, moment), case.until, moment)
    for k in effects_of(work, batch, lane):  # what has ended first, since another effect may take its place
        effect = batch.effects[k]
        soonest = _sooner(_sooner(soonest, effect.since, moment), effect.until, moment)
        if holds(effect, clock.effects_at) and not holds(effect, moment):
            if effect.kind == s.OVERRIDE:
                override(plan, work, effect.index, lane, -1, -1)
            elif effect.kind == s.LEAK:
                work.span[len(plan.outlets) - effect.index, lane] = math.inf
    for k in effects_of(work, batch, lane):
        effect = batch.effects[k]
        if effect.kind >= s.FOUND_VARIANT and clock.effects_at < effect.since == moment:
            _set_found(plan, work, time_state, effect, lane)
            found = True
        elif effect.kind == s.OVERRIDE and holds(effect, moment):
            override(plan, work, effect.index, lane, effect.when_on, effect.when_off)
        elif effect.kind == s.LEAK and holds(effect, moment):
            o = len(plan.outlets) - effect.index
            work.span[o, lane] = (plan.outlets[o].full_flow / effect.value) ** 2
    clock.effects_at, clock.next_effect = moment, soonest
    return found


@kernel
def add_drifts(plan: Plan, work: Work, time_state: TimeState, batch: Batch, lanes: int) -> None:
    """A tank at a limit is left there, or it would leave it and return within seconds."""
    for lane in lanes_in(lanes):
        for k in effects_of(work, batch, lane):
            effect = batch.effects[k]
            if effect.kind in (s.DRIFT, s.HASTE) and holds(effect, time_state.clocks[lane].effects_at):
                node, inflow = plan.tanks[effect.index].node, work.inflow[effect.index, lane]
                hastened = math.copysign(max(abs(inflow) + effect.value, 0.0), inflow) if inflow else 0.0
                if not has(work.empty[node] | work.full[node], lane):
                    work.inflow[effect.index, lane] = hastened if effect.kind == s.HASTE else inflow + effect.value


@kernel
def leaking(plan: Plan, work: Work, batch: Batch, clock: Record, lane: int) -> float:
    """The flow out of a lane's leaks."""
    flow = 0.0
    for k in effects_of(work, batch, lane):
        effect = batch.effects[k]
        if effect.kind == s.LEAK and holds(effect, clock.effects_at):
            flow += work.outflow[len(plan.outlets) - effect.index, lane]
    return flow
