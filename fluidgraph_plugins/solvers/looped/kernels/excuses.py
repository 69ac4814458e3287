"""What of a load's trouble normal running excuses, by the rules of `outages.marks`."""

import math

from fluidgraph_plugins.outages.marks import CUT_OFF, GIVE_OR_TAKE, LEAST_MARK, LOWERED, SAME_MOMENT, UNDER
from fluidgraph_plugins.solvers.looped.kernels import memory as m
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import Lanes, absolute, broadcast, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import first_of, has, lane_if, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Record
from fluidgraph_plugins.solvers.looped.kernels.tally import LOW_FLOW, LOW_PRESSURE, Tally


@inlined
def _under_so_far(tally: Tally, row: int, weak: int, moment: int) -> float:
    mark = tally.marks[row, weak]
    return float(mark.under_for + (moment - tally.times[row] if mark.state >= UNDER else 0))


@kernel
def start_leeway(work: Work, tally: Tally, lane: int, row: int, start: int) -> None:
    """Begin to count a lane's time under the marks from that of normal running, whose row at `start` this is."""
    for weak in range(len(tally.weak)):
        work.seconds_under[weak, lane] = _under_so_far(tally, row, weak, start)


@inlined
def _leeway_left(work: Work, tally: Tally, weak: int, lane: int) -> float:
    progress = work.progress[lane]
    usual = _under_so_far(tally, progress.mark_row, weak, progress.time)
    return float(GIVE_OR_TAKE - (work.seconds_under[weak, lane] - usual))


@kernel
def set_weak_load_marks(work: Work, tally: Tally, lanes: int) -> None:
    """Hold the loads that are weak in normal running to the marks of each lane's time, and let them draw by those."""
    only_harm = not (tally.needs_all_heads or len(tally.statuses))
    while lanes:
        progress = work.progress[first_of(lanes)]
        alike = lanes & progress.same_mark_lanes
        for weak in range(len(tally.weak)):
            consumer, mark = tally.loads[tally.weak[weak]], tally.marks[progress.mark_row, weak]
            outlet, head = consumer.outlet, consumer.least_head
            if only_harm and mark.status >= LOW_PRESSURE and mark.flow <= 0.0:
                head = min(head, consumer.elevation + (LEAST_MARK if math.isnan(mark.head) else mark.head))
            store(work.harmless_head, weak, where(alike, head, load(work.harmless_head, weak)))
            if outlet >= 0 and tally.pressure_driven:
                store(work.span, outlet, where(alike, mark.span, load(work.span, outlet)))
                for lane in lanes_in(alike if mark.span < 0 and mark.state < UNDER and mark.shortfall <= 0 else 0):
                    if _leeway_left(work, tally, weak, lane) <= 0:
                        work.span[outlet, lane] = LEAST_MARK
        lanes &= ~alike


@inlined
def _lasting(tally: Tally, row: int, weak: int, state: int, time: int) -> int:
    """The seconds from a time in this row until normal running leaves a state; at most a step."""
    while tally.marks[row, weak].state >= state:
        row += 1
        if row == len(tally.times) or tally.times[row] - time >= tally.longest_step:
            return tally.longest_step
    return int(max(tally.times[row] - time, 0))


@kernel
def _cut_off_for(work: Work, tally: Tally, weak: int, lane: int) -> int:
    """How long being cut off is excused: while normal running is cut off, give or take rounding."""
    time, row = work.progress[lane].time, work.progress[lane].mark_row
    while row > 0 and tally.times[row] > time - SAME_MOMENT:
        row -= 1
    seconds = 0
    while row < len(tally.times) and tally.times[row] <= time + SAME_MOMENT and seconds <= 0:
        if tally.marks[row, weak].state == CUT_OFF:
            seconds = _lasting(tally, row, weak, CUT_OFF, time - SAME_MOMENT)
        row += 1
    return seconds


@kernel
def _under_for(work: Work, tally: Tally, weak: int, lane: int) -> int:
    """How long being under the mark is excused: while normal running is too, and for the leeway that is left."""
    progress = work.progress[lane]
    if progress.at_repair:
        return 0
    left = int(max(_leeway_left(work, tally, weak, lane), 0.0))
    return left if left >= tally.longest_step else left + _lasting(tally, progress.mark_row, weak, UNDER, progress.time)


@inlined
def excuse_weak_load(work: Work, tally: Tally, consumer: Record, finding: Record, flow: Lanes) -> tuple[Lanes, Lanes]:
    """Clear a weak load of what it suffers in normal running too. Returns its shortfall there, and its margin."""
    height = load(work.node_head, consumer.node) - consumer.elevation
    usual, margin, lanes = broadcast(0.0), broadcast(math.inf), int(finding.harmed)
    while lanes:
        progress = work.progress[first_of(lanes)]
        mark, alike = tally.marks[progress.mark_row, consumer.weak], lanes & progress.same_mark_lanes
        lanes, usual = lanes & ~alike, where(alike, mark.shortfall, usual)
        if mark.status < LOW_FLOW:
            continue
        dipping = alike & finding.low_flow
        if mark.status >= LOW_PRESSURE:
            low, least = alike & finding.low_pressure, LEAST_MARK if math.isnan(mark.head) else mark.head
            lower, short = low & ~(height >= least), low & (flow < mark.flow if mark.status == LOW_PRESSURE else 0)
            finding.under &= ~low | lower | short
            finding.worsened |= lower | short
            dipping |= lower & ~short if math.isnan(mark.head) else 0
            margin = where(alike, absolute(height - least), margin)
            if mark.head <= LOWERED * tally.dry_head:  # it is as low as that in normal running, but has water
                finding.dry &= ~(low & (height > 0.0))
        finding.harmed &= ~alike | finding.under
        finding.dipping |= dipping
        for lane in lanes_in(dipping | (alike & finding.cut_off)):
            cut_off = has(finding.cut_off, lane)
            seconds = (
                _cut_off_for(work, tally, consumer.weak, lane)
                if cut_off
                else _under_for(work, tally, consumer.weak, lane)
            )
            finding.harmed &= ~lane_if(seconds > 0, lane)
            if 0 < seconds < tally.longest_step:
                work.totals[m.EXCUSED_FOR, lane] = min(work.totals[m.EXCUSED_FOR, lane], seconds)
    return usual, margin


@inlined
def under_in_normal_too(work: Work, tally: Tally, index: int, compared: int) -> int:
    """Those of some lanes, each with a `closing_row`, in which normal running has a load under its mark as well."""
    lanes = 0
    for lane in lanes_in(compared):
        lanes |= lane_if(tally.under_at_closing[work.progress[lane].closing_row, index], lane)
    return lanes
