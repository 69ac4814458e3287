"""What a crew reads first on its sheet, and its map."""

from collections.abc import Iterator, Sequence

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.isolation.sheet import Sheet
from fluidgraph_plugins.reporting import Column, Display, Figure, Lead, Table, maps
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.simulation import LoadHistory
from fluidgraph_plugins.simulation.basis import NAMED
from fluidgraph_plugins.simulation.effects import effects_of, emptied_in, plant_state


def sheet_lead(sheet: Sheet, display: Display, caveats: Sequence[str | None]) -> Lead:
    run, counted = sheet.run, sheet.basis.counted(sheet.affected)
    figures = [
        Figure(_("Shut at the worst start") if len(sheet.starts) > 1 else _("Shut at"), display.dated(run.start)),
        # "By" would promise that nobody is harmed until then.
        Figure(_("Reopen by") if sheet.passes else _("Planned reopening"), display.dated(run.start + run.duration)),
        Figure(_("Loads affected"), len(sheet.affected))
        if counted["customers"] is None
        else Figure(_("Customers affected"), counted["customers"]),
    ]
    if sheet.safety and sheet.safety.asked.supported:
        safe = sheet.safety.asked.safe_duration
        text = _("a week or more") if safe is None else duration_text(safe) if safe else _("none")
        is_short = safe is not None and safe < run.duration
        # It is not safe for those inside, who are off from the start.
        label = _("Longest safe outage for those outside") if sheet.inside else _("Longest safe outage")
        if sheet.safety.asked.start != run.start and safe is not None:
            label = _("{figure}, from {start}").format(figure=label, start=display.dated(sheet.safety.asked.start))
        figures.append(Figure(label, text, tone="bad" if is_short else None))
    stuck = [valve.site.name for valve in sheet.stuck]
    critical = _("Critical loads among them: {loads}.").format(loads=listing(counted["critical_loads"]))
    subject = _("Shutdown of {link}").format(link=listing([sheet.link, *sheet.also]))
    return Lead(
        _("{shutdown}, with {valves} stuck open").format(shutdown=subject, valves=listing(stuck)) if stuck else subject,
        sentences(_answer(sheet, display)),
        figures,
        [
            critical if counted["critical_loads"] else None,
            sentences(in_doubt(run.new_doubts)),
            *caveats,
        ],
    )


def _answer(sheet: Sheet, display: Display) -> Iterator[str]:
    if stuck := [valve.site.name for valve in sheet.stuck if valve.site.link in sheet.links]:
        yield _("{valves} will not close, so the section is larger.").format(valves=listing(stuck))
    if sheet.valves:
        yield _("Close {valves}.").format(valves=listing([valve.site.name for valve in sheet.valves]))
    if sheet.inside:
        yield _("Off while it is shut: {loads}.").format(loads=listing(sheet.inside, NAMED))
    if harmed := sheet.harmed_outside:
        yield _("Loads outside the section are harmed from {time}: {loads}.").format(
            time=display.dated(sheet.run.start + (harmed[0].first_harm or 0)),
            loads=listing([load.load_id for load in harmed], NAMED),
        )
    elif sheet.passes:
        yield _("No load outside the section is harmed.")
    else:
        yield _("It is not known that the loads outside the section are unharmed: see the conclusion.")
    if sheet.harms_only_spares:
        yield _("The services can spare the loads that are harmed.")


def load_table(sheet: Sheet, loads: Sequence[LoadHistory]) -> Table:
    """Whom to tell, and of what."""
    customers, critical = sheet.basis.customers, set(sheet.basis.critical)
    counts = {node.id: node.customers for node in sheet.basis.drawing}
    only_dry, only_low = all(load.first_dry == load.first_harm for load in loads), not any(map(is_dry, loads))
    never_supplied = all(load.status == "UNREACHABLE" for load in loads)
    columns = [
        Column("load_id", _("Load"), element="load"),
        Column("status", _("Worst status"), "status"),
        Column("harmed_at", _("From"), "time", dated=True),
        Column("hours_out", _("Time out"), "hours"),
        None if only_low else Column("dry_at", _("First dry"), "time", detail=only_dry, dated=True),
        None if never_supplied else Column("lowest_pressure", _("Lowest"), "pressure"),
        Column("undelivered_volume", _("Undelivered"), "volume"),
        None if customers is None else Column("customers", _("Customers"), "count"),
        Column("critical", _("Critical")) if critical else None,
    ]
    kept = [column for column in columns if column]

    def row(load: LoadHistory) -> Row:
        cells = {
            "harmed_at": "" if load.first_harm is None else sheet.run.start + load.first_harm,
            "dry_at": "" if load.first_dry is None else sheet.run.start + load.first_dry,
            "lowest_pressure": "" if load.status == "UNREACHABLE" else load.lowest_pressure,  # of the hours with water
            "customers": counts.get(load.load_id),
            "critical": _("yes") if load.load_id in critical else "",
        }
        return tuple(cells[column.key] if column.key in cells else getattr(load, column.key) for column in kept)

    return Table(kept, list(map(row, loads)))


def is_dry(load: LoadHistory) -> bool:
    return load.first_dry is not None


def sheet_map(sheet: Sheet) -> maps.Map:
    run, graph = sheet.run, sheet.run.situation.network.graph
    section = [graph.references[graph.link_index[link]] for link in sheet.links]
    valves = [
        *(maps.Annotation("stuck", [each.site], each.site.name, _("stuck open")) for each in sheet.stuck),
        *(maps.Annotation("keep_shut", [each.site], each.site.name, _("keep shut")) for each in sheet.shut_valves),
    ]
    case = maps.Case(
        listing([sheet.link, *sheet.also]),
        run.failed,
        [sheet.shutdown.undelivered_volume],
        effects_of(sheet.shutdown),
        run.supported,
        emptied=emptied_in(sheet.shutdown),
        valves=[valve.site for valve in sheet.valves],
        owners=section,
        shut=section,
        worked_on=[sheet.link, *sheet.also],
        annotations=valves,
        doubtful=not sheet.passes,
        state=plant_state(run, run.start),
    )
    scale = maps.Scale(Column("undelivered_volume", _("Undelivered"), "volume"))
    return maps.Map(sheet.before, cases=[case], case_scales=[scale], chosen=case)
