"""The report of a comparison."""

from collections.abc import Iterator, Sequence

from attrs import astuple

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.explanation.changes import LoadChange, link_changes
from fluidgraph_plugins.reporting import Column, Display, Figure, Lead, Report, Section, Table, Tone
from fluidgraph_plugins.reporting.analysis import case_name, display_of, scenario_name
from fluidgraph_plugins.reporting.assumptions import assumptions_of
from fluidgraph_plugins.reporting.maps import Map
from fluidgraph_plugins.reporting.model import labelled, merged
from fluidgraph_plugins.reporting.outlook import after_outlook, outlook_sentences, tone_ahead
from fluidgraph_plugins.reporting.ranking import in_service
from fluidgraph_plugins.reporting.tables import term


def comparison_report(
    before: AnalysisResult,
    after: AnalysisResult,
    loads: Sequence[LoadChange],
    notes: Sequence[str],
    options: RenderOptions,
) -> Report:
    display, table = display_of(after, options), _load_table(loads, after)
    sections = [Section(_("Loads"), table=table)]
    if notes:
        sections.append(Section(_("Notes"), items=notes))
    name = f"{scenario_name(before)} → {scenario_name(after)}"
    return Report(
        _("{network}: from {before} to {after}").format(
            network=after.network, before=case_name(before), after=case_name(after)
        ),
        after_outlook(after, _ahead(before, after), sentences(_conclusion((before, after), loads, display))),
        tone_ahead(after, _tone(after, loads)),
        display,
        sections,
        {"loads": table, "links": _link_table(before, after)},
        merged([(case_name(side), side.warnings) for side in (before, after)]),
        map=lambda: Map(after, name, before=before, beside=[before]),
        assumptions=[*dict.fromkeys([*assumptions_of(before), *assumptions_of(after)])],
        analysis=after,
        lead=Lead(name, "", _figures((before, after), loads), spans_scenarios=True),
    )


def _figures(sides: Sequence[AnalysisResult], loads: Sequence[LoadChange]) -> list[Figure]:
    if not all(side.topology.supported for side in sides):
        return []
    worse, better = (sum(sign * change.status.worsening > 0 for change in loads) for sign in (1, -1))
    figures = [
        Figure(_("Loads whose status worsens"), worse, of=len(loads), tone="bad" if worse else None),
        Figure(_("Loads whose status improves"), better, of=len(loads), tone="good" if better else None),
    ]
    if changes := [(change.pressure.delta, change.load_id) for change in loads if change.pressure.delta]:
        delta, id = max(changes, key=lambda pair: abs(pair[0]))
        figures.append(Figure(_("Largest change, at {id}").format(id=id), delta, "pressure", signed=True))
    return figures


def _load_table(loads: Sequence[LoadChange], after: AnalysisResult) -> Table:
    by_flow = {load.is_exchanger for load in after.loads}
    no_nodes, no_exchangers = by_flow == {True}, True not in by_flow
    columns = [
        Column("load_id", _("Load"), element="load"),
        Column("status_before", _("Status before"), "status"),
        Column("status_after", _("Status after"), "status"),
        Column("pressure_before", _("Pressure before"), "pressure", detail=no_nodes),
        Column("pressure_after", _("Pressure after"), "pressure", detail=no_nodes),
        Column("pressure_delta", _("Change"), "pressure", signed=True, detail=no_nodes),
        Column("flow_before", _("Flow before"), "flow", detail=no_exchangers),
        Column("flow_after", _("Flow after"), "flow", detail=no_exchangers),
        Column("flow_delta", _("Flow change"), "flow", signed=True, detail=no_exchangers),
    ]
    return Table.lazy(
        columns,
        lambda: ((c.load_id, *astuple(c.status), *astuple(c.pressure), *astuple(c.flow)) for c in loads),
    )


def _link_table(before: AnalysisResult, after: AnalysisResult) -> Table:
    columns = [
        Column("link_id", _("Link"), element="link"),
        Column("state_before", _("State before")),
        Column("state_after", _("State after")),
        Column("flow_before", _("Flow before"), "flow"),
        Column("flow_after", _("Flow after"), "flow"),
        Column("flow_delta", _("Flow change"), "flow", signed=True),
        Column("velocity_before", _("Velocity before"), "velocity", detail=True),
        Column("velocity_after", _("Velocity after"), "velocity", detail=True),
        Column("velocity_delta", _("Velocity change"), "velocity", signed=True, detail=True),
    ]
    return Table.lazy(
        columns,
        lambda: (
            (c.link_id, *map(term, astuple(c.state)), *astuple(c.flow), *astuple(c.velocity))
            for c in link_changes(before, after)
        ),
    )


def _tone(after: AnalysisResult, loads: Sequence[LoadChange]) -> Tone:
    if any(change.status.worsening > 0 for change in loads):
        return "bad"
    return "good" if all(in_service(load.status) for load in after.loads) else "warning"


def _ahead(*sides: AnalysisResult) -> Iterator[str]:
    for side in sides:
        if words := sentences(outlook_sentences(side)):
            yield labelled(case_name(side), words)


def _conclusion(sides: Sequence[AnalysisResult], loads: Sequence[LoadChange], display: Display) -> Iterator[str]:
    if unsolved := [case_name(side) for side in sides if any(load.status == "UNSUPPORTED" for load in side.loads)]:
        yield _("Not solved: {ids}.").format(ids=listing(unsolved))
        yield _("The loads cannot be compared.")
        return
    worse = [change.load_id for change in loads if change.status.worsening > 0]
    better = [change.load_id for change in loads if change.status.worsening < 0]
    if worse:
        yield _("The status worsens for {loads}.").format(loads=listing(worse, 5))
    if better:
        yield _("The status improves for {loads}.").format(loads=listing(better, 5))
    if newly := [c.load_id for c in loads if not c.status.before and not in_service(c.status.after or "")]:
        yield _("New loads that are not served: {loads}.").format(loads=listing(newly, 5))
    if not (worse or better or newly):
        yield _("No load loses or regains service.")
    pressures = [(change.pressure.delta, change.load_id) for change in loads if change.pressure.delta]
    flows = [(change.flow.delta, change.load_id) for change in loads if change.flow.delta]
    for kind, delta, id, sentence in (
        ("pressure", *_extreme(pressures, -1), _("Pressure falls most at {id}, by {change}.")),
        ("pressure", *_extreme(pressures, 1), _("Pressure rises most at {id}, by {change}.")),
        ("flow", *_extreme(flows, -1), _("Flow falls most at {id}, by {change}.")),
        ("flow", *_extreme(flows, 1), _("Flow rises most at {id}, by {change}.")),
    ):
        unit = display.unit(kind)
        if round(delta / unit.size, unit.decimals) > 0:
            yield sentence.format(id=id, change=display.quantity(kind, delta))


def _extreme(deltas: list[tuple[float, str]], direction: int) -> tuple[float, str]:
    return max(((delta * direction, id) for delta, id in deltas), default=(0.0, ""))
