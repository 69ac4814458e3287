"""The tables and sentences that sweeps of elements and of segments share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units.dimensions import GRAVITY
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.outages.harm import NOTABLE_RISE
from fluidgraph_plugins.reliability.running.batches import KINDS
from fluidgraph_plugins.reliability.running.timing import Timing
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reporting import Column, Display, Section, Table, Tone
from fluidgraph_plugins.reporting.doubts import doubt_cell, doubt_sentences
from fluidgraph_plugins.reporting.joining import Several
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.simulation.basis import NAMED

Case = TypeVar("Case", bound=SweepCase)
_RARE = ("high_pressure", "low_flow", "worsened", "on_storage")
_MINOR = (
    *("on_storage", "storage_flow", "storage_hours", "customers_dry", "load_hours", "lowest_pressure", "pressure_rise"),
    *("first_harm", "first_dry", "load_hours_dry", "customer_hours", "lasts_for"),
)
_TIMES_THAT_MAY_NOT_COME = ("first_harm", "earliest_harm", "first_dry", "earliest_dry", "lasts_for", "storage_hours")


def figure_columns(timing: Timing) -> dict[str, Column]:
    """Those of the figures that mean something for this timing."""
    over_time, lasting = timing.over_time, timing.duration is not None
    columns = [
        Column("supported", _("Solved")),
        Column("unreachable", _("Cut off"), "count"),
        Column("low_pressure", _("Low pressure"), "count"),
        Column("high_pressure", _("High pressure"), "count"),
        Column("low_flow", _("Low flow"), "count"),
        Column("affected_flow", _("Demand affected"), "flow", detail=lasting),
        Column("on_storage", _("On storage"), "count", detail=over_time),
        Column("storage_flow", _("Demand on storage"), "flow", detail=True),
        Column("storage_hours", _("Time left"), "hours", detail=over_time),
        Column("worsened", _("Worsened"), "count"),
        Column("dry", _("Dry"), "count", detail=True),
        Column("customers", _("Customers"), "count", detail=over_time),
        Column("customers_dry", _("Customers dry"), "count", detail=True),
        Column("earliest_harm", _("Harm after"), "duration") if over_time else None,
        Column("earliest_dry", _("Dry after"), "duration") if over_time else None,
        Column("undelivered_volume", _("Undelivered"), "volume") if lasting else None,
        None if over_time else Column("undelivered_flow", _("Undelivered flow"), "flow", detail=lasting),
        Column("load_hours", _("Load-hours"), "number", detail=True) if lasting else None,
        Column("lowest_pressure", _("Lowest pressure"), "pressure", detail=True),
        Column("pressure_rise", _("Rise in pressure"), "pressure", detail=True),
        Column("tanks_emptied", _("Tanks emptied"), "count", detail=True) if over_time else None,
        Column("start", _("From"), "time", detail=len(timing.starts) == 1) if over_time else None,
        Column("first_harm", _("Harm after, from that start"), "duration", detail=True) if over_time else None,
        Column("first_dry", _("Dry after, from that start"), "duration", detail=True) if over_time else None,
        Column("load_hours_dry", _("Load-hours dry"), "number", detail=True) if lasting else None,
        Column("customer_hours", _("Customer-hours"), "number", detail=True) if lasting else None,
        Column("lasts_for", _("Lasts for"), "duration", detail=True) if over_time else None,
    ]
    return {column.key: column for column in columns if column}


def case_table(
    cases: Sequence[Case], timing: Timing, leading: Sequence[Column], lead: Callable[[Case], Row], whole: bool
) -> Table:
    """`whole` keeps every column and every id, for a file; otherwise the table holds what a reader needs."""
    shown, lists = figure_columns(timing), any(case.loads for case in cases)
    unused = [kind for kind in _RARE if not any(c.figures[kind] for c in cases)]
    unused += ["storage_flow", "storage_hours"] * ("on_storage" in unused)
    if all(case.customers is None for case in cases):
        shown = {key: column for key, column in shown.items() if not key.startswith("customer")}
    for key in (*unused, *["supported"] * all(case.supported for case in cases)):
        shown[key] = evolve(shown[key], detail=True, minor=True)
    shown |= {key: evolve(shown[key], minor=shown[key].detail) for key in _MINOR if key in shown}
    columns = [column for key, column in shown.items() if whole or key not in unused]
    if whole or any(case.doubts for case in cases):
        columns.append(
            Column("doubts", _("In doubt"), detail=not any(case.doubts and not case.fails for case in cases))
        )

    def cell(case: Case, key: str) -> object:
        if key == "doubts":
            return doubt_cell(case.doubts)
        value = getattr(case, key)
        never = value is None and case.supported and (key != "storage_hours" or not case.on_storage)
        if never and key in _TIMES_THAT_MAY_NOT_COME and not whole:
            return ""
        if key == "pressure_rise" and value and not whole:
            return round(value, -2)  # less than a centimetre of head is the solver's tolerance
        return yes_or_no(value) if key == "supported" else value

    def row(case: Case) -> Row:
        cells = (*lead(case), *(cell(case, column.key) for column in columns))
        return (*cells, sentences(_who(case, whole))) if lists else cells

    return Table.lazy([*leading, *columns, *[Column("loads", _("Loads"), "prose")] * lists], lambda: map(row, cases))


def affected_table(cases: Sequence[Case], label: Column, name: Callable[[Case], object]) -> dict[str, Table]:
    """A row for each case and each load that it affects, where the cases list their loads."""

    def rows() -> Iterator[Row]:
        for case in cases:
            for kind in KINDS if case.loads else ():
                ids, spells = getattr(case.loads, kind), case.loads.spells.get(kind) if case.loads else None
                times = np.full((len(ids), 4), np.nan) if spells is None else spells.astype(float)
                yield from ((name(case), id, kind, *nullable(spell)) for id, spell in zip(ids, times, strict=True))

    columns = [
        label,
        Column("load_id", _("Load"), element="load"),
        Column("effect", _("Worst effect")),
        Column("first_harm", _("Harm after"), "duration"),
        Column("harmed_for", _("Harmed for"), "duration"),
        Column("first_dry", _("Dry after"), "duration"),
        Column("dry_for", _("Dry for"), "duration"),
    ]
    return {"affected": Table.lazy(columns, rows)} if any(case.loads for case in cases) else {}


def named(ids: Sequence[str], whole: bool = True) -> str:
    return listing(ids, len(ids) if whole else 4 * NAMED)


def together(failed: Sequence[str]) -> str:
    return Several.of(failed, " + ")


def yes_or_no(answer: bool | None) -> str | None:
    return None if answer is None else _("yes") if answer else _("no")


def tone_of(harmful: Sequence[SweepCase], passes: bool) -> Tone:
    return "bad" if any(case.loads_harmed and case.fails for case in harmful) else "good" if passes else "warning"


def worst_of(cases: Sequence[Case]) -> Case | None:
    """They come worst first."""
    return next((case for case in cases if case.supported and case.loads_harmed and case.fails), None)


def harms(cases: Sequence[Case], name: Callable[[Case], str], display: Display) -> Iterator[str]:
    """What stands out among the harmful cases."""
    if worst := worst_of(cases):
        sentence = _("The worst is {case}, which leaves {amount} undelivered.")
        if worst.undelivered_volume is not None:
            amount = display.quantity("volume", worst.undelivered_volume)
        elif worst.undelivered_flow is not None:
            amount = display.quantity("flow", worst.undelivered_flow)
        else:
            sentence = _("The worst is {case}, which affects {amount} of demand.")
            amount = display.quantity("flow", worst.affected_flow)
        yield sentence.format(case=name(worst), amount=amount)
        if worst.customers is not None:
            yield _("Customers affected: {count:,.0f}.").format(count=worst.customers)
        if worst.earliest_harm:
            yield _("Its harm begins after {delay}.").format(delay=duration_text(worst.earliest_harm))
        if worst.earliest_dry and worst.earliest_dry > worst.earliest_harm:
            yield _("The first load is dry after {delay}.").format(delay=duration_text(worst.earliest_dry))
    if critical := sorted({id for case in cases for id in case.critical_loads}):
        reaching = listing([name(case) for case in cases if case.critical_loads], NAMED)
        yield _("Critical loads are harmed ({loads}) by: {cases}.").format(
            loads=listing(critical, NAMED), cases=reaching
        )
    if delayed := sum(bool(case.earliest_harm) for case in cases):
        yield _("Cases whose harm comes only later: {count:,}.").format(count=delayed)
    if stored := on_storage(cases):
        yield left_on_storage(listing(list(map(name, stored)), NAMED))
    if unsolved := [name(case) for case in cases if not case.supported]:
        yield not_solved(unsolved)
    if in_doubt := [name(case) for case in doubtful(cases)]:
        yield not_known_harmless(in_doubt)
    if partly := [name(case) for case in cases if case.supported and case.unsolved_starts]:
        yield _("Not solved from every start, and so perhaps worse: {cases}.").format(cases=listing(partly, NAMED))


def lasting(cases: Sequence[Case]) -> list[Case]:
    """Those that are harmless only until a tank runs out, the shortest first."""
    return sorted((case for case in cases if case.lasts_for is not None), key=lambda case: case.lasts_for)


def lasting_sentence(cases: Sequence[Case], name: Callable[[Case], str]) -> str | None:
    if not (found := lasting(cases)):
        return None
    sentence = _("Harmless only while the tanks last: {count:,}, of which {case} lasts least, {duration}.")
    return sentence.format(count=len(found), case=name(found[0]), duration=duration_text(found[0].lasts_for))


def lasting_section(cases: Sequence[Case], label: Column, name: Callable[[Case], object]) -> list[Section]:
    columns = [label, Column("lasts_for", _("Lasts for"), "duration"), Column("start", _("From"), "time")]
    rows = [(name(case), case.lasts_for, case.start) for case in lasting(cases)]
    return [Section(_("Harmless only while the tanks last"), table=Table(columns, rows))] if rows else []


def doubtful(cases: Sequence[Case]) -> list[Case]:
    """Those that only their doubts keep from passing."""
    return [case for case in cases if case.doubts and case.supported and not case.fails]


def not_known_harmless(names: Sequence[str]) -> str:
    return _("In doubt, and so not known to be harmless: {cases}.").format(cases=listing(names, NAMED))


def doubt_section(cases: Sequence[Case], label: Column, name: Callable[[Case], object]) -> list[Section]:
    rows = [(name(case), sentences(doubt_sentences(case.doubts))) for case in doubtful(cases)]
    return [Section(_("In doubt"), table=Table([label, Column("doubts", _("Why"), "prose")], rows))] if rows else []


def rises(cases: Sequence[Case], density: float | None) -> list[Case]:
    """Those that raise a load's pressure notably, the most first."""
    notable = (case for case in cases if (case.pressure_rise or 0.0) > NOTABLE_RISE * (density or 0.0) * GRAVITY)
    return sorted(notable, key=lambda case: -case.pressure_rise)


def rise_sentence(rising: Sequence[Case], name: Callable[[Case], str], display: Display) -> str | None:
    if not rising:
        return None
    sentence = _("Cases that raise a load's pressure by 10 m or more: {count:,}. The most is {rise}, by {case}.")
    return sentence.format(
        count=len(rising), rise=display.quantity("pressure", rising[0].pressure_rise), case=name(rising[0])
    )


def rise_section(rising: Sequence[Case], label: Column, name: Callable[[Case], object]) -> list[Section]:
    columns = [label, Column("pressure_rise", _("Rise in pressure"), "pressure")]
    rows = [(name(case), case.pressure_rise) for case in rising]
    return [Section(_("Pressures well above normal"), table=Table(columns, rows))] if rows else []


def tolerance(cases: Sequence[SweepCase]) -> Iterator[str]:
    """What services and own branches make of the harmful cases."""
    if tolerated := sum(case.tolerated for case in cases):
        yield _(
            "Of these, {count:,} take out only a spare load, or an exchanger with its own branch, and do not count."
        ).format(count=tolerated)
    if out := Counter(id for case in cases for id in case.services_out):
        yield _("Services that are put out: {ids}.").format(ids=listing([id for id, _n in out.most_common()], NAMED))


def on_storage(cases: Sequence[Case]) -> list[Case]:
    """Those of an instant, which cannot tell whether the tanks last. The most demand comes first."""
    return sorted((c for c in cases if c.on_storage and c.start is None), key=lambda case: -case.storage_flow)


def left_on_storage(cases: str) -> str:
    return _("These leave loads on tanks alone, and so supplied only for a time: {cases}.").format(cases=cases)


def not_solved(names: Sequence[str]) -> str:
    return _("Not solved, and so not known to be harmless: {cases}.").format(cases=listing(names, NAMED))


def _who(case: SweepCase, whole: bool) -> Iterator[str]:
    if case.services_out:
        yield _("Services that are put out: {ids}.").format(ids=named(case.services_out, whole))
    if loads := case.loads:
        for sentence, ids in (
            (_("Cut off: {loads}."), loads.unreachable),
            (_("Short of pressure: {loads}."), loads.low_pressure),
            (_("Under too much pressure: {loads}."), loads.high_pressure),
            (_("Short of flow: {loads}."), loads.low_flow),
            (_("Low already, and made worse: {loads}."), loads.worsened),
            # Over time it is a stage on the way to harm, or no harm at all.
            (_("On tanks alone: {loads}."), loads.on_storage if whole or case.start is None else ()),
        ):
            if ids:
                yield sentence.format(loads=named(ids, whole))
