"""Adding what `judge` has found to the cases' figures and tables."""

import math

from fluidgraph_plugins.outages.harm import SPELL_GAP
from fluidgraph_plugins.solvers.looped.kernels import memory as m
from fluidgraph_plugins.solvers.looped.kernels.compiling import inlined, kernel
from fluidgraph_plugins.solvers.looped.kernels.judging import status_in
from fluidgraph_plugins.solvers.looped.kernels.lanes import add, broadcast, load, store, where
from fluidgraph_plugins.solvers.looped.kernels.masks import has, lanes_in
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.records import Record
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally

_HARMED, _FAILING, _HIGH_PRESSURE, _LOW_PRESSURE, _CUT_OFF, _DRY = range(m.GRADES)


@inlined
def _count(case: Record, consumer: Record, grade: int) -> None:
    """Count a load that has reached a grade of harm, and no more under the grade before."""
    if grade == _HARMED:
        case.worsened += 1
        case.customers += consumer.customers
    elif grade == _FAILING:
        case.worsened, case.low_flow = case.worsened - 1, case.low_flow + 1
        case.affected_flow += consumer.mean_flow
    elif grade == _HIGH_PRESSURE:
        case.low_flow, case.high_pressure = case.low_flow - 1, case.high_pressure + 1
    elif grade == _LOW_PRESSURE:
        case.high_pressure, case.low_pressure = case.high_pressure - 1, case.low_pressure + 1
    elif grade == _CUT_OFF:
        case.low_pressure, case.unreachable = case.low_pressure - 1, case.unreachable + 1
    else:
        case.dry += 1
        case.customers_dry += consumer.customers


@inlined
def _note_dry(tally: Tally, case: int, index: int, since: float, seconds: float) -> None:
    spell, first = tally.spells[case, index], math.isnan(tally.first_dry[case, index])
    if first:
        tally.first_dry[case, index] = since
    if first or since - spell.ended >= SPELL_GAP:
        spell.began = spell.ended = since
    before, length = spell.ended - spell.began, since + seconds - spell.began
    spell.ended = since + seconds
    tally.seconds_dry[case, index] += seconds
    if length >= tally.longer_than:
        tally.seconds_interrupted[case, index] += length - (before if before >= tally.longer_than else 0)


@inlined
def _detail(work: Work, tally: Tally, finding: Record, lane: int) -> None:
    index, status, case = finding.load, status_in(finding, lane), work.progress[lane].case
    since, seconds = work.totals[m.SINCE, lane], work.totals[m.SECONDS, lane]
    if len(tally.statuses) and status:
        tally.statuses[case, index] = status
    if has(finding.harmed, lane):
        tally.grades[case, index] = max(tally.grades[case, index], 1 if has(finding.worsened, lane) else status)
        tally.dried[case, index] |= has(finding.dry, lane)
        if len(tally.first_harmed):
            tally.seconds_harmed[case, index] += seconds
            if math.isnan(tally.first_harmed[case, index]):
                tally.first_harmed[case, index] = since
            if has(finding.dry, lane):
                _note_dry(tally, case, index, since, seconds)


@kernel
def accumulate(work: Work, tally: Tally, count: int, lanes: int) -> None:
    """The first `count` findings began at `totals[SINCE]` and last `totals[SECONDS]`."""
    totals, customers, dry_customers = work.totals, broadcast(0.0), broadcast(0.0)
    for weak in range(len(tally.weak)):
        if lanes & work.under_mark[weak]:
            add(work.seconds_under, weak, where(lanes & work.under_mark[weak], load(totals, m.SECONDS), 0.0))
    for finding in work.findings[:count]:
        consumer, harmed = tally.loads[finding.load], lanes & finding.harmed
        failing = harmed & ~finding.worsened
        by_pressure, dry = failing & ~finding.low_flow, harmed & finding.dry
        reached = (harmed, failing, by_pressure, by_pressure & ~finding.high_pressure, failing & finding.cut_off, dry)
        for grade in range(m.GRADES if harmed else 0):
            new = reached[grade] & ~work.suffered[finding.load, grade]
            work.suffered[finding.load, grade] |= new
            for lane in lanes_in(new):
                _count(tally.figures[work.progress[lane].case], consumer, grade)
        customers += where(harmed, consumer.customers, 0.0)
        dry_customers += where(dry, consumer.customers, 0.0)
        for lane in lanes_in(lanes if len(tally.statuses) else harmed if len(tally.grades) else 0):
            _detail(work, tally, finding, lane)
    store(totals, m.CUSTOMERS, customers)
    store(totals, m.DRY_CUSTOMERS, dry_customers)
    for lane in lanes_in(lanes & (load(totals, m.HARMED) > 0.0)):
        case, seconds = tally.figures[work.progress[lane].case], totals[m.SECONDS, lane]
        case.first_harm = min(case.first_harm, totals[m.SINCE, lane])
        case.lowest_pressure = min(case.lowest_pressure, totals[m.LOWEST, lane])
        case.undelivered_flow = totals[m.UNDELIVERED, lane]
        case.undelivered_volume += totals[m.UNDELIVERED, lane] * seconds
        case.load_hours += totals[m.HARMED, lane] * seconds / 3600.0
        case.customer_hours += totals[m.CUSTOMERS, lane] * seconds / 3600.0
        case.harmed_for += seconds
        if totals[m.DRY, lane] > 0:
            case.first_dry = min(case.first_dry, totals[m.SINCE, lane])
            case.load_hours_dry += totals[m.DRY, lane] * seconds / 3600.0
            case.dry_customer_hours += totals[m.DRY_CUSTOMERS, lane] * seconds / 3600.0
            case.dry_for += seconds
