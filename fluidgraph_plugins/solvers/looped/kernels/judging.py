"""Counting what each lane's failures do to the loads, against the marks of the core's verdict rule."""

import math

from fluidgraph_core import Status
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, each, load, magnitude, smaller, store, where
from fluidgraph_plugins.solvers.looped.kernels.records import ALL, Plan, Table, Tally, Work

MARGIN = r.COLUMNS
"""The row of `totals` with the least distance of a load's head from its mark."""
_LOW_FLOW, _LOW_PRESSURE, _UNREACHABLE = int(Status.LOW_FLOW), int(Status.LOW_PRESSURE), int(Status.UNREACHABLE)


@inlined
def _mark(table: Table, cases: Table, lanes: int, index: int, value: int) -> None:
    for lane in range(len(cases)):
        if lanes >> lane & 1:
            table[cases[lane], index] = value


@kernel
def count_shortfalls(plan: Plan, work: Work, tally: Tally, cases: Table) -> None:
    """With heads in `field`, count into `totals`. For the given cases, also write each load's status."""
    totals, margin = work.totals, each(math.inf)
    for column in range(r.UNREACHABLE, r.ON_STORAGE):
        store(totals, column, 0.0)
    for index in range(len(tally.loads)):
        consumer, before = tally.loads[index], tally.before[index]
        above, share = load(work.field, consumer.node) - consumer.least_head, load(work.share, consumer.node)
        flow = load(work.outflow, consumer.outlet) if consumer.outlet >= 0 else share * consumer.required_flow
        margin = smaller(magnitude(above), margin)
        low_pressure, low_flow = ALL & ~(above >= 0.0), flow < consumer.least_flow
        if not low_pressure | low_flow:
            continue
        cut_off = share <= 0.0
        low_flow, low_pressure, harmed = low_flow & ~low_pressure, low_pressure & ~cut_off, 0
        for lanes, status, column in (
            (cut_off, _UNREACHABLE, r.UNREACHABLE),
            (low_pressure, _LOW_PRESSURE, r.LOW_PRESSURE),
            (low_flow, _LOW_FLOW, r.LOW_FLOW),
        ):
            if lanes:
                _mark(tally.statuses, cases, lanes, index, status)
                if before < status:
                    add(totals, column, where(lanes, 1.0, 0.0))
                    harmed |= lanes
        add(totals, r.AFFECTED_FLOW, where(harmed, consumer.required_flow, 0.0))
    for o in range(len(plan.outlets)):  # an outlet that all but runs dry may be its zone's last fixed head
        pressure = load(work.head, plan.outlets[o].node) - plan.outlets[o].base
        margin = smaller(where(load(work.outflow, o) > 0.0, magnitude(pressure), math.inf), margin)
    store(totals, MARGIN, margin)


@kernel
def count_stored(work: Work, tally: Tally, cases: Table, any_stored: bool) -> None:
    """With storage hours in `field`, count into `totals`."""
    count, flow, least = each(0.0), each(0.0), each(math.inf)
    for index in range(len(tally.loads) if any_stored else 0):
        consumer = tally.loads[index]
        hours = load(work.field, consumer.node)
        stored = hours >= 0.0
        if stored:
            _mark(tally.stored, cases, stored, index, 1)
            if not tally.stored_before[index]:
                count, flow = count + where(stored, 1.0, 0.0), flow + where(stored, consumer.required_flow, 0.0)
                least = smaller(hours, least)
    store(work.totals, r.ON_STORAGE, count)
    store(work.totals, r.STORAGE_FLOW, flow)
    store(work.totals, r.STORAGE_HOURS, where(count > 0.0, least, math.nan))
