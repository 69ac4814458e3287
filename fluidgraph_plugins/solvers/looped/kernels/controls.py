"""What speed patterns and simple controls do as time passes."""

from fluidgraph_plugins.solvers.looped.kernels import schedule as s
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.devices import set_variant
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, absolute, load, maximum, minimum, where
from fluidgraph_plugins.solvers.looped.kernels.masks import assign, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, WIDTH, Plan, Record
from fluidgraph_plugins.solvers.looped.kernels.schedule import DAY, Schedule, TimeState


@inlined
def _differing(work: Work, actuator: int, variant: int) -> int:
    lanes = 0
    for lane in range(WIDTH):
        lanes |= lane_if(work.variant[actuator, lane] != variant, lane)
    return lanes


@kernel
def command(plan: Plan, work: Work, time_state: TimeState, variant: int, cause: int, lanes: int) -> int:
    """Ask for a variant, over what was asked before. Returns the lanes in which it would change anything."""
    a = int(plan.variants[variant].actuator)
    changing = lanes & _differing(work, a, variant)
    assign(time_state.pending, a, lanes, changing)
    for lane in lanes_in(changing):
        time_state.wanted[a, lane], time_state.causes[a, lane] = variant, cause
    return changing


@inlined
def _firing(work: Work, time_state: TimeState, control: Record) -> int:
    if control.kind == s.TIMER or control.kind == s.CLOCK:
        return int(absolute(load(time_state.times, control.kind) - control.limit) < 0.5)
    if control.kind == s.ALWAYS:
        return ALL
    beyond = (load(work.volume, control.tank) - control.limit) * (1.0 if control.kind == s.ABOVE else -1.0)
    return int(beyond + absolute(load(work.inflow, control.tank)) >= 0.0)  # or within a second of it


@kernel
def issue_commands(plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, lanes: int) -> None:
    """Speed patterns override rules, and simple controls override both."""
    for speed in schedule.speeds:
        for lane in lanes_in(lanes):
            place = time_state.clocks[lane].period % schedule.patterns[speed.pattern].length
            command(plan, work, time_state, int(schedule.speed_variants[speed.first + place]), s.BY_PATTERN, only(lane))
    for control in schedule.controls:
        firing = lanes & _firing(work, time_state, control)
        if firing:
            command(plan, work, time_state, int(control.variant), int(control.cause), firing)


@kernel
def apply_commands(plan: Plan, work: Work, time_state: TimeState, lanes: int) -> tuple[int, bool]:
    """Carry out the pending commands. Returns the lanes that had any, and whether one was for a plain link."""
    reconnect, switched = 0, False
    for a in range(len(time_state.pending)):
        pending = lanes & time_state.pending[a]
        for lane in lanes_in(pending):
            set_variant(plan, work, int(time_state.wanted[a, lane]), only(lane))
            work.cause[a, lane] = time_state.causes[a, lane]
        time_state.pending[a] &= ~lanes
        reconnect, switched = reconnect | pending, switched or (pending != 0 and a >= len(plan.devices))
    return reconnect, switched


@kernel
def time_to_next_control(
    plan: Plan, work: Work, schedule: Schedule, time_state: TimeState, seconds: Lanes, chattering: int
) -> Lanes:
    """Shorten a step to the first control that would change anything. Level controls that chatter wait a minute."""
    for control in schedule.controls:
        if control.kind == s.TIMER or control.kind == s.CLOCK:
            wait = control.limit - load(time_state.times, control.kind)
            wait = where(wait < 0.0 if control.kind == s.CLOCK else 0, wait + DAY, wait)
            sooner, imminent = (wait > 0.5) & (wait < seconds), 0
        elif control.kind != s.ALWAYS:
            inflow = load(work.inflow, control.tank)
            wait = (control.limit - load(work.volume, control.tank)) / inflow
            sooner = (inflow > 0.0 if control.kind == s.ABOVE else inflow < 0.0) & (wait > 0.0) & (wait < seconds)
            imminent = wait < 0.5  # EPANET rounds that to no wait, and misses the control for a whole step
            wait = maximum(wait, where(chattering, 60.0, 1.0))
        else:
            continue
        if sooner:
            variant = plan.variants[control.variant]
            a = int(variant.actuator)
            # EPANET takes a step for a link that has shut by itself too, and levels follow its steps.
            shut = work.closed[a] & ~imminent if a < len(plan.devices) and not variant.closed else 0
            seconds = where(
                sooner & (_differing(work, a, int(control.variant)) | shut), minimum(wait, seconds), seconds
            )
    return seconds
