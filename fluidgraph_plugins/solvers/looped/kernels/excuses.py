"""What of a load's trouble normal running excuses, by the rules of `outages.marks`."""

import math

from fluidgraph_plugins.outages.marks import CLEAR, CUT_OFF, GIVE_OR_TAKE, LEAST_MARK, LOWERED, SAME_MOMENT, UNDER
from fluidgraph_plugins.solvers.looped.kernels import memory as m
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    absolute,
    broadcast,
    load,
    maximum,
    minimum,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.masks import all_if, assign, first_of, lane_if, lanes_in, only
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Record
from fluidgraph_plugins.solvers.looped.kernels.tally import LOW_FLOW, LOW_PRESSURE, Tally


@inlined
def _under_so_far(tally: Tally, row: int, weak: int, moment: Lanes) -> Lanes:
    """The seconds for which normal running has been under the mark by a moment in this row, or by each lane's."""
    mark = tally.marks[row, weak]
    return (moment - tally.times[row]) * (1.0 if mark.state >= UNDER else 0.0) + mark.under_for


@kernel
def start_leeway(work: Work, tally: Tally, lane: int, row: int, start: int) -> None:
    """Begin to count a lane's time under the marks from that of normal running, whose row at `start` this is."""
    for weak in range(len(tally.weak)):
        work.seconds_under[weak, lane] = _under_so_far(tally, row, weak, start)


@inlined
def _leeway_left(work: Work, tally: Tally, row: int, weak: int) -> Lanes:
    """For the lanes in this row of the marks."""
    usual = _under_so_far(tally, row, weak, load(work.totals, m.TIME))
    return GIVE_OR_TAKE - (load(work.seconds_under, weak) - usual)


@kernel
def set_weak_load_marks(work: Work, tally: Tally, lanes: int) -> None:
    """Hold the loads that are weak in normal running to the marks of each lane's time, and let them draw by those."""
    only_harm = not (tally.needs_all_heads or len(tally.statuses))
    within_the_hour = tally.longest_step <= GIVE_OR_TAKE
    while lanes:
        progress = work.progress[first_of(lanes)]
        row, alike = progress.mark_row, lanes & progress.same_mark_lanes
        for weak in range(len(tally.weak)):
            consumer, mark = tally.loads[tally.weak[weak]], tally.marks[row, weak]
            outlet, head, lasting = consumer.outlet, consumer.least_head, CLEAR
            if only_harm and mark.status >= LOW_PRESSURE and mark.flow <= 0.0:
                head = min(head, consumer.elevation + (LEAST_MARK if math.isnan(mark.head) else mark.head))
                lasting = mark.lasting_state if math.isnan(mark.head) and within_the_hour else CLEAR
            assign(work.low_excused, weak, alike, all_if(lasting >= UNDER))
            assign(work.cut_off_excused, weak, alike, all_if(lasting == CUT_OFF))
            store(work.harmless_head, weak, where(alike, head, load(work.harmless_head, weak)))
            if outlet >= 0 and tally.pressure_driven:
                spent = 0
                if mark.span < 0 and mark.state < UNDER and mark.shortfall <= 0:
                    spent = _leeway_left(work, tally, row, weak) <= 0.0
                store(work.span, outlet, where(alike, where(spent, LEAST_MARK, mark.span), load(work.span, outlet)))
        lanes &= ~alike


@inlined
def _lasting(tally: Tally, row: int, weak: int, state: int, time: Lanes) -> Lanes:
    """The seconds from times in this row, or just before it, until normal running leaves a state; at most a step."""
    last = row + 1
    while tally.marks[row, weak].state >= state:
        row += 1
        if row == len(tally.times) or tally.times[row] - tally.times[last] >= tally.longest_step:
            return broadcast(tally.longest_step)
    return minimum(maximum(tally.times[row] - time, 0.0), tally.longest_step)


@kernel
def _until_shared(work: Work, tally: Tally, weak: int, state: int, lanes: int, seconds: Lanes) -> Lanes:
    """Give these lanes the seconds until normal running next enters a state, if that may be within their step."""
    while lanes:
        progress = work.progress[first_of(lanes)]
        row, alike = progress.mark_row + 1, lanes & progress.same_mark_lanes
        while row < len(tally.times) and tally.times[row] - tally.times[progress.mark_row + 1] < tally.longest_step:
            if tally.marks[row, weak].state >= state > tally.marks[row - 1, weak].state:
                seconds = where(alike, tally.times[row] - load(work.totals, m.TIME), seconds)
                break
            row += 1
        lanes &= ~alike
    return seconds


@kernel
def _cut_off_for(work: Work, tally: Tally, weak: int, lane: int) -> Lanes:
    """How long a lane's being cut off is excused: while normal running is cut off, give or take rounding."""
    time, row = work.totals[m.TIME, lane], work.progress[lane].mark_row
    while row > 0 and tally.times[row] > time - SAME_MOMENT:
        row -= 1
    seconds = broadcast(0.0)
    while row < len(tally.times) and tally.times[row] <= time + SAME_MOMENT and seconds <= 0.0:
        if tally.marks[row, weak].state == CUT_OFF:
            seconds = _lasting(tally, row, weak, CUT_OFF, broadcast(time - SAME_MOMENT))
        row += 1
    return seconds


@inlined
def _under_for(work: Work, tally: Tally, row: int, weak: int) -> Lanes:
    """How long being under the mark is excused: while normal running is too, and for the leeway that is left."""
    left = maximum(_leeway_left(work, tally, row, weak), 0.0)
    return left + _lasting(tally, row, weak, UNDER, load(work.totals, m.TIME))


@inlined
def excuse_weak_load(
    work: Work, tally: Tally, consumer: Record, finding: Record, flow: Lanes, at_repair: int
) -> tuple[Lanes, Lanes]:
    """Clear a weak load of what it suffers in normal running too. Returns its shortfall there, and its margin."""
    height = load(work.node_head, consumer.node) - consumer.elevation
    usual, margin, seconds, lanes = broadcast(0.0), broadcast(math.inf), broadcast(0.0), int(finding.harmed)
    above_mark, worsened, dipping, wet = 0, 0, 0, 0
    while lanes:
        progress = work.progress[first_of(lanes)]
        mark, alike = tally.marks[progress.mark_row, consumer.weak], lanes & progress.same_mark_lanes
        lanes, usual = lanes & ~alike, where(alike, mark.shortfall, usual)
        if mark.status < LOW_FLOW:
            continue
        dipping |= alike & finding.low_flow
        if mark.status >= LOW_PRESSURE:
            low, least = alike & finding.low_pressure, LEAST_MARK if math.isnan(mark.head) else mark.head
            lower, short = low & ~(height >= least), low & (flow < mark.flow if mark.status == LOW_PRESSURE else 0)
            above_mark, worsened = above_mark | (low & ~(lower | short)), worsened | lower | short
            dipping |= lower & ~short if math.isnan(mark.head) else 0
            margin = where(alike, absolute(height - least), margin)
            if mark.head <= LOWERED * tally.dry_head:  # it is as low as that in normal running, but has water
                wet |= low & (height > 0.0)
        excused = alike & dipping & ~at_repair
        if excused:
            seconds = where(excused, _under_for(work, tally, progress.mark_row, consumer.weak), seconds)
        for lane in lanes_in(alike & finding.cut_off):
            seconds = where(only(lane), _cut_off_for(work, tally, consumer.weak, lane), seconds)
    work.under_mark[consumer.weak] = finding.harmed & ~above_mark
    finding.harmed &= ~(above_mark | (seconds > 0.0))
    finding.worsened, finding.dipping, finding.dry = worsened, dipping, finding.dry & ~wet
    if finding.harmed:  # which ends where normal running comes to suffer the same
        seconds = _until_shared(work, tally, consumer.weak, UNDER, finding.harmed & dipping & ~finding.cut_off, seconds)
        seconds = _until_shared(work, tally, consumer.weak, CUT_OFF, finding.harmed & finding.cut_off, seconds)
    soon = (seconds > 0.0) & (seconds < load(work.totals, m.VERDICT_HOLDS_FOR)) & (seconds < tally.longest_step)
    if soon:
        store(work.totals, m.VERDICT_HOLDS_FOR, where(soon, seconds, load(work.totals, m.VERDICT_HOLDS_FOR)))
    return usual, margin


@inlined
def under_in_normal_too(work: Work, tally: Tally, index: int, compared: int) -> int:
    """Those of some lanes, each with a `closing_row`, in which normal running has a load under its mark as well."""
    lanes = 0
    for lane in lanes_in(compared):
        lanes |= lane_if(tally.under_at_closing[work.progress[lane].closing_row, index], lane)
    return lanes
