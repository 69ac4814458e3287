"""Judging each lane's loads by the core's verdict rule, and against normal running. `outages.marks` has the rules."""

import math
from typing import NamedTuple

from fluidgraph_core import Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_plugins.solvers.looped.kernels import memory as m
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_at, demand_in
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
from fluidgraph_plugins.solvers.looped.kernels.masks import first_of, has, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import WIDTH, Record, Records, record

LOAD = record("node", "elevation least_head least_flow design_flow", "outlet weak exchanger", "spared stored")
"""`least_flow` is NaN where it must get its whole demand. `outlet`, and `weak`, its column of the marks, are -1 for
none. A `spared` load is not judged, and a `stored` one is on tanks alone before any failure. Only an `exchanger`,
which is negative for a node, has a `design_flow`."""
_LOW_FLOW, _LOW_PRESSURE, _UNREACHABLE = int(Status.LOW_FLOW), int(Status.LOW_PRESSURE), int(Status.UNREACHABLE)
_WHOLE = 1 - 1e-9


class Tally(NamedTuple):
    """What is judged, and where the answers go. The tables by case and load are empty unless they are wanted."""

    loads: Records
    weak: Ints
    """The load of each column of the marks."""
    times: Ints
    marks: Records
    """`outages.marks.MARK` by [row, weak load]. Each row holds from its time."""
    checks_flow: bool
    """Whether a load can be short of water at a pressure that passes."""
    pressure_driven: bool
    """Whether loads draw by their marks."""
    needs_all_heads: bool
    """Whether more is read from the lanes than the verdicts."""
    figures: Records
    """`outages.FIGURES` by case."""
    statuses: Codes
    grades: Codes
    """The worst harm: 1 for `worsened`, or a failing status."""
    stored: Flags
    first_harmed: Floats
    seconds_harmed: Floats
    empty_at: Floats
    """By [case, tank]."""


@kernel
def set_weak_load_spans(work: Work, tally: Tally, lanes: int) -> None:
    """Let the loads that are weak in normal running draw by the marks of each lane's time."""
    for lane in range(WIDTH if tally.pressure_driven else 0):
        alike = lanes & work.progress[lane].same_mark_lanes
        if has(lanes, lane):
            for weak in range(len(tally.weak)):
                outlet, span = (
                    tally.loads[tally.weak[weak]].outlet,
                    tally.marks[work.progress[lane].mark_row, weak].span,
                )
                if outlet >= 0:
                    store(work.span, outlet, where(alike, span, load(work.span, outlet)))
        lanes &= ~alike


@inlined
def required_by(work: Work, consumer: Record, lane: int) -> float:
    return float(consumer.design_flow if consumer.exchanger >= 0 else max(demand_in(work, consumer.node, lane), 0.0))


@inlined
def _beyond_normal(work: Work, tally: Tally, consumer: Record, finding: Record, flow: Lanes) -> tuple[Lanes, Lanes]:
    """Clear a weak load of what it suffers in normal running too. Returns its shortfall there, and its margin."""
    height = load(work.node_head, consumer.node) - consumer.elevation
    usual, margin, lanes = broadcast(0.0), broadcast(math.inf), int(finding.harmed)
    while lanes:
        lane = first_of(lanes)
        mark, alike = tally.marks[work.progress[lane].mark_row, consumer.weak], work.progress[lane].same_mark_lanes
        alike &= lanes
        lanes, usual = lanes & ~alike, where(alike, mark.shortfall, usual)
        if mark.status == _LOW_PRESSURE:
            lower = 0 if math.isnan(mark.head) else ~(height >= mark.head)
            finding.worsened |= alike & finding.low_pressure & (lower | (flow < mark.flow))
            margin = where(alike, absolute(height - mark.head), margin)
        usual_too = finding.low_flow if mark.status >= _LOW_FLOW else 0
        usual_too |= finding.low_pressure & ~finding.worsened if mark.status >= _LOW_PRESSURE else 0
        finding.harmed &= ~(alike & (usual_too | (finding.cut_off if mark.status >= _UNREACHABLE else 0)))
    return usual, margin


@kernel
def judge(work: Work, tally: Tally, lanes: int, margin: Lanes) -> tuple[int, int]:
    """With heads in `node_head`, list the failing loads in `findings`, and sum their harm in `totals`.

    Returns their number, and the lanes in which a node that is still supplied is harmed. `margin` is the exchangers'.
    """
    undelivered, harmed, lowest = broadcast(0.0), broadcast(0.0), broadcast(math.inf)
    count, low_pressure_lanes = 0, 0
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        if consumer.exchanger >= 0:
            required, above, drawing = broadcast(consumer.design_flow), broadcast(math.nan), lanes
            flow = load(work.exchanger_flow, consumer.exchanger)
            cut_off = low_pressure = lanes & work.stranded[consumer.exchanger]
        else:
            above = load(work.node_head, consumer.node) - consumer.least_head
            if not (lanes & ~(above >= margin) or tally.checks_flow or consumer.least_flow > 0.0):  # as most loads
                continue
            required = demand_at(work, consumer.node)
            drawing = lanes & (required > 0.0)
            margin, low_pressure = minimum(where(drawing, absolute(above), math.inf), margin), drawing & ~(above >= 0.0)
            if not (low_pressure or tally.checks_flow or drawing & (required < consumer.least_flow)):
                continue
            share = load(work.share, consumer.node)
            flow = load(work.outflow, consumer.outlet) if consumer.outlet >= 0 else share * required
            cut_off = drawing & (share <= 0.0)
        least_flow = _WHOLE * required if math.isnan(consumer.least_flow) else broadcast(consumer.least_flow)
        low_flow = drawing & (flow < least_flow) & ~low_pressure
        if not low_pressure | low_flow:
            continue
        finding, usual, count = work.findings[count], broadcast(0.0), count + 1
        finding.load, finding.cut_off, finding.low_pressure = index, cut_off, low_pressure & ~cut_off
        finding.low_flow, finding.harmed, finding.worsened = low_flow, low_pressure | low_flow, 0
        if consumer.weak >= 0:
            usual, near = _beyond_normal(work, tally, consumer, finding, flow)
            margin = minimum(near, margin)
        low_pressure_lanes |= finding.harmed & ~cut_off if consumer.exchanger < 0 else 0
        if consumer.spared:
            finding.harmed = finding.worsened = 0
        undelivered += where(finding.harmed, maximum(required - flow - usual, 0.0), 0.0)
        harmed += where(finding.harmed, 1.0, 0.0)
        lowest = minimum(where(finding.harmed, above + (consumer.least_head - consumer.elevation), math.inf), lowest)
    store(work.totals, m.MARGIN, margin)
    store(work.totals, m.UNDELIVERED, undelivered)
    store(work.totals, m.HARMED, harmed)
    store(work.totals, m.LOWEST, lowest)
    return count, low_pressure_lanes


@inlined
def status_in(finding: Record, lane: int) -> int:
    """A failing status, or 0."""
    if has(finding.cut_off, lane):
        return _UNREACHABLE
    return _LOW_PRESSURE if has(finding.low_pressure, lane) else _LOW_FLOW if has(finding.low_flow, lane) else 0


@inlined
def _detail(work: Work, tally: Tally, finding: Record, lane: int, case: int) -> None:
    index, status = finding.load, status_in(finding, lane)
    if len(tally.statuses) and status:
        tally.statuses[case, index] = status
    if has(finding.harmed, lane):
        tally.grades[case, index] = max(tally.grades[case, index], 1 if has(finding.worsened, lane) else status)
        if len(tally.first_harmed):
            tally.seconds_harmed[case, index] += work.totals[m.SECONDS, lane]
            if math.isnan(tally.first_harmed[case, index]):
                tally.first_harmed[case, index] = work.totals[m.SINCE, lane]


@inlined
def _promote(work: Work, tally: Tally, consumer: Record, grade: int, lane: int) -> None:
    """Move a load from the count of the grade before into that of this one."""
    case = tally.figures[work.progress[lane].case]
    case.worsened += int(grade == 0) - int(grade == 1)
    case.low_flow += int(grade == 1) - int(grade == 2)
    case.low_pressure += int(grade == 2) - int(grade == 3)
    case.unreachable += int(grade == 3)
    if grade == 1:
        case.affected_flow += required_by(work, consumer, lane)


@kernel
def accumulate(work: Work, tally: Tally, count: int, lanes: int) -> None:
    """Add what `judge` found to the cases' figures. It began at `totals[SINCE]` and lasts `totals[SECONDS]`."""
    totals = work.totals
    for finding in work.findings[:count]:
        harmed = lanes & finding.harmed
        failing = harmed & ~finding.worsened
        at_least = (harmed, failing, failing & ~finding.low_flow, failing & finding.cut_off)
        for grade in range(m.GRADES if harmed else 0):
            new = at_least[grade] & ~work.suffered[finding.load, grade]
            work.suffered[finding.load, grade] |= new
            for lane in lanes_in(new):
                _promote(work, tally, tally.loads[finding.load], grade, lane)
        for lane in lanes_in(lanes if len(tally.grades) else 0):
            _detail(work, tally, finding, lane, work.progress[lane].case)
    for lane in lanes_in(lanes & (load(totals, m.HARMED) > 0.0)):
        case, seconds = tally.figures[work.progress[lane].case], totals[m.SECONDS, lane]
        case.first_harm = min(case.first_harm, totals[m.SINCE, lane])
        case.lowest_pressure = min(case.lowest_pressure, totals[m.LOWEST, lane])
        case.undelivered_flow = totals[m.UNDELIVERED, lane]
        case.undelivered_volume += totals[m.UNDELIVERED, lane] * seconds
        case.load_hours += totals[m.HARMED, lane] * seconds / 3600.0
        case.harmed_for += seconds
