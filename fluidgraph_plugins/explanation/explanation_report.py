"""The report of an explanation."""

from collections.abc import Iterator, Sequence

from fluidgraph_core import AnalysisResult, LoadResult, NodeResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.explanation.load_path import PathStep
from fluidgraph_plugins.reporting import Column, Display, Figure, Lead, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import display_of, instant_name
from fluidgraph_plugins.reporting.assumptions import assumptions_of
from fluidgraph_plugins.reporting.maps import Map
from fluidgraph_plugins.reporting.model import labelled
from fluidgraph_plugins.reporting.outlook import tone_ahead
from fluidgraph_plugins.reporting.ranking import margin, tone_of

_SHORT_PATH = 15
_LARGEST = 8


def explanation_report(
    analysis: AnalysisResult,
    load: LoadResult,
    explanation: str,
    remedies: Sequence[str],
    source: NodeResult | None,
    steps: Sequence[PathStep],
    options: RenderOptions,
) -> Report:
    display, verdict, path = display_of(analysis, options), _verdict_table(load), _path_table(steps)
    sections = [Section(_("Verdict"), table=verdict)]
    if remedies:
        sections.append(Section(_("Remedies"), items=remedies))
    return Report(
        _("{network}: load {load}").format(network=analysis.network, load=load.load_id),
        explanation,
        tone_ahead(analysis, tone_of([load.status]), load.load_id),
        display,
        [*sections, *(_path_sections(source, steps, path, display) if source else ())],
        {"verdict": verdict} | ({"path": path} if path.rows else {}),
        analysis.warnings,
        map=lambda: Map(analysis, load.load_id, chosen=load.load_id),
        assumptions=assumptions_of(analysis),
        analysis=analysis,
        lead=Lead(labelled(load.load_id, instant_name(analysis)), "", list(_figures(load))),
    )


def _figures(load: LoadResult) -> Iterator[Figure]:
    yield Figure(_("Status"), load.status, tone=tone_of([load.status]))
    if not load.is_exchanger:
        yield Figure(_("Pressure"), load.pressure, "pressure")
    if (spare := margin(load.pressure, load.min_pressure)) is not None:
        yield Figure(_("Margin"), spare, "pressure", signed=True)
    yield Figure(_("Flow"), load.useful_flow, "flow")


def _path_sections(source: NodeResult, path: Sequence[PathStep], table: Table, display: Display) -> Iterator[Section]:
    if source.head is None:
        start, level = (
            _("The main route starts at {source}, at {level}."),
            display.quantity("pressure", source.pressure),
        )
    else:
        start, level = (
            _("The main route starts at {source}, at a head of {level}."),
            display.quantity("length", source.head),
        )
    origin = start.format(source=source.node_id, level=level)
    if long := len(path) > _SHORT_PATH:
        largest = sorted(range(len(path)), key=lambda n: -abs(path[n].loss or 0.0))[:_LARGEST]
        note = _("Of its {count} links, these lose or add the most pressure.").format(count=len(path))
        rows = [table.rows[n] for n in sorted(largest)]
        yield Section(_("Largest losses"), [origin, note], Table(table.columns, rows))
    yield Section(_("Supply path"), () if long else [origin], table, detail=long)


def _verdict_table(load: LoadResult) -> Table:
    spare_pressure, spare_flow = margin(load.pressure, load.min_pressure), margin(load.useful_flow, load.min_flow)
    unrated, no_margin = load.min_pressure is None, spare_pressure is None
    cells = [
        (Column("load_id", _("Load"), detail=True, element="load"), load.load_id),
        (Column("status", _("Status"), "status"), load.status),
        (Column("pressure", _("Pressure"), "pressure"), load.pressure),
        (Column("min_pressure", _("Minimum"), "pressure", detail=unrated), load.min_pressure),
        (Column("pressure_margin", _("Margin"), "pressure", signed=True, detail=no_margin), spare_pressure),
        (Column("flow", _("Flow"), "flow"), load.flow),
        (Column("required_flow", _("Required"), "flow"), load.required_flow),
        (Column("min_flow", _("Minimum flow"), "flow", detail=load.min_flow is None), load.min_flow),
        (Column("flow_margin", _("Flow margin"), "flow", signed=True, detail=True), spare_flow),
        (Column("isolation_point", _("Isolation point"), "reference", detail=True), load.isolation_point or ""),
    ]
    columns, row = zip(*cells, strict=True)
    return Table(columns, [row])


def _path_table(path: Sequence[PathStep]) -> Table:
    columns = [
        Column("link_id", _("Link"), element="link"),
        Column("from", _("From"), detail=True),
        Column("to", _("To")),
        Column("flow", _("Flow"), "flow"),
        Column("loss", _("Loss"), "pressure"),
        Column("elevation", _("Elevation"), "length", detail=all(step.elevation is None for step in path)),
        Column("pressure", _("End pressure"), "pressure"),
    ]
    return Table(columns, [(s.link_id, s.start, s.end, s.flow, s.loss, s.elevation, s.pressure) for s in path])
