"""Judging each lane's loads by the core's verdict rule, and against normal running."""

import math

import numpy as np

from fluidgraph_plugins.outages.marks import LOWERED
from fluidgraph_plugins.solvers.looped.kernels import memory as m
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.demands import demand_at, demand_in
from fluidgraph_plugins.solvers.looped.kernels.excuses import excuse_weak_load, under_in_normal_too
from fluidgraph_plugins.solvers.looped.kernels.lanes import (
    Lanes,
    absolute,
    broadcast,
    load,
    maximum,
    minimum,
    rarely,
    store,
    where,
)
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lane_if, lanes_in, merged
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Record
from fluidgraph_plugins.solvers.looped.kernels.tally import HIGH_PRESSURE, LOW_FLOW, LOW_PRESSURE, UNREACHABLE, Tally

_WHOLE = 1 - 1e-9


@inlined
def required_by(work: Work, consumer: Record, lane: int) -> float:
    return float(consumer.design_flow if consumer.exchanger >= 0 else max(demand_in(work, consumer.node, lane), 0.0))


@kernel
def _list_suspects(work: Work, tally: Tally, lanes: int, at_repair: int, margin: Lanes) -> tuple[int, Lanes]:
    """Put in `suspects` the loads that may fail in some lane. Returns their number, and the least margin of head."""
    count = 0
    work.under_mark[: len(tally.weak)] = 0
    for index in range(len(tally.loads)):
        consumer = tally.loads[index]
        head, weak = load(work.node_head, consumer.node), consumer.weak
        spare = head - (load(work.harmless_head, np.uint32(weak)) if weak >= 0 else broadcast(consumer.least_head))
        if not rarely(lanes & ~(spare >= margin) | consumer.has_other_marks):
            continue
        drawing = lanes & (demand_at(work, consumer.node) > 0.0) if consumer.exchanger < 0 else 0
        margin, low = minimum(where(drawing, absolute(spare), math.inf), margin), drawing & ~(spare >= 0.0)
        if low and weak >= 0:
            cut_off, work.under_mark[weak] = load(work.share, consumer.node) <= 0.0, low
            low &= at_repair | ~merged(work.low_excused[weak], cut_off, work.cut_off_excused[weak])
        if low or consumer.has_other_marks:
            work.suspects[count], count = index, count + 1
    return count, margin


@kernel
def judge(work: Work, tally: Tally, lanes: int, margin: Lanes) -> tuple[int, int]:
    """With heads in `node_head`, list the failing loads in `findings`, and sum their harm in `totals`.

    Returns their number, and the lanes in which a node that is still supplied is harmed. `margin` is the exchangers'.
    """
    undelivered, harmed, dry, lowest = broadcast(0.0), broadcast(0.0), broadcast(0.0), broadcast(math.inf)
    count, low_pressure_lanes, compared, closing, at_repair = 0, 0, 0, 0, 0
    for lane in lanes_in(lanes):
        compared |= lane_if(work.progress[lane].closing_row >= 0, lane)
        closing |= lane_if(work.progress[lane].closing, lane)
        at_repair |= lane_if(work.progress[lane].at_repair, lane)
    store(work.totals, m.VERDICT_HOLDS_FOR, math.inf)
    suspects, margin = _list_suspects(work, tally, lanes, at_repair, margin)
    for index in work.suspects[:suspects]:
        consumer, high, too_high = tally.loads[index], 0, 0
        if consumer.exchanger >= 0:
            required, above, drawing = broadcast(consumer.design_flow), broadcast(math.nan), lanes
            flow = load(work.exchanger_flow, consumer.exchanger)
            cut_off = low_pressure = lanes & work.stranded[consumer.exchanger]
        else:
            above, required = load(work.node_head, consumer.node) - consumer.least_head, demand_at(work, consumer.node)
            drawing = lanes & (required > 0.0)
            low_pressure = drawing & ~(above >= 0.0)
            if tally.checks_high:  # whether or not it draws
                head = load(work.node_head, consumer.node)
                high, too_high = lanes & (head > consumer.most_head) & ~low_pressure, head > consumer.harmful_head
                margin = minimum(absolute(head - consumer.harmful_head), margin)
            if not (low_pressure or high or tally.checks_flow or drawing & (required < consumer.least_flow)):
                continue
            share = load(work.share, consumer.node)
            flow = load(work.outflow, consumer.outlet) if consumer.outlet >= 0 else share * required
            if consumer.treated:
                flow *= load(work.treated_share, consumer.node)
            cut_off = drawing & (share <= 0.0)
        least_flow = _WHOLE * required if math.isnan(consumer.least_flow) else broadcast(consumer.least_flow)
        low_flow = drawing & (flow < least_flow) & ~low_pressure
        if not low_pressure | low_flow | high:
            continue
        finding, usual, count = work.findings[count], broadcast(0.0), count + 1
        height = above + (consumer.least_head - consumer.elevation)
        finding.load, finding.cut_off, finding.low_pressure = index, cut_off, low_pressure & ~cut_off
        finding.high_pressure, finding.low_flow, finding.worsened, finding.dipping = high, low_flow & ~high, 0, 0
        finding.harmed = low_pressure | low_flow
        is_wet = (height > tally.dry_head) | (~(height <= tally.dry_head) & (flow >= required))  # as `has_water`
        finding.dry = cut_off | (low_pressure & ~is_wet)
        if consumer.weak >= 0:
            usual, near = excuse_weak_load(work, tally, consumer, finding, flow, at_repair)
            margin = minimum(near, margin)
        finding.harmed |= high & too_high
        if not finding.harmed:
            finding.worsened = finding.dry = 0
            continue
        alike = compared & (closing | (height >= LOWERED * (consumer.least_head - consumer.elevation)))
        finding.harmed &= ~under_in_normal_too(work, tally, index, alike & finding.harmed & ~cut_off)
        low_pressure_lanes |= finding.harmed & ~(cut_off | high) if consumer.exchanger < 0 else 0
        if consumer.spared:
            finding.harmed = 0
        finding.worsened &= finding.harmed
        finding.dry &= finding.harmed
        undelivered += where(finding.harmed, maximum(required - flow - usual, 0.0), 0.0)
        harmed += where(finding.harmed, 1.0, 0.0)
        dry += where(finding.dry, 1.0, 0.0)
        lowest = minimum(where(finding.harmed & ~high, height, math.inf), lowest)
    store(work.totals, m.MARGIN, margin)
    store(work.totals, m.UNDELIVERED, undelivered)
    store(work.totals, m.HARMED, harmed)
    store(work.totals, m.DRY, dry)
    store(work.totals, m.LOWEST, lowest)
    return count, low_pressure_lanes


@inlined
def status_in(finding: Record, lane: int) -> int:
    """A failing status, or 0."""
    if has(finding.cut_off, lane):
        return UNREACHABLE
    if has(finding.low_pressure, lane):
        return LOW_PRESSURE
    return HIGH_PRESSURE if has(finding.high_pressure, lane) else LOW_FLOW if has(finding.low_flow, lane) else 0
