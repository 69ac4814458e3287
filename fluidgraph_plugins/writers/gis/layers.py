"""A report's tables, laid onto every link and node of its network. A layer is a table led by a column of shapes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from fluidgraph_core import AnalysisResult, InputError, RenderOptions
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.reporting import Column, Report, Table
from fluidgraph_plugins.reporting.joining import IDENTITY, Elements, Particulars, identity, repeatable
from fluidgraph_plugins.reporting.model import Row, Streamed
from fluidgraph_plugins.reporting.tables import term
from fluidgraph_plugins.writers.gis.coordinates import require_coordinates, shapes, valve_shapes

SHAPE = Column("geometry", "geometry")


def layers_of(report: Report, options: RenderOptions, in_degrees: bool) -> dict[str, Table]:
    """The links, the nodes and any valves. With several scenarios, each is there once for every one."""
    analysis = _analysis(report.parts.first if report.parts else report)
    require_coordinates(analysis.nodes)
    if unplaced := [node.node_id for node in analysis.nodes if node.x is None or node.y is None]:
        message = _("These nodes have no coordinates, so they and their links have no shape: {ids}.")
        log.warning(message.format(ids=listing(unplaced)))
    if not options.crs:
        log.warning(_("The coordinates are written as they stand, in no system. Name theirs with --crs."))
    makers = {
        f"{kind}s": partial(_layer, kind=kind, options=options, in_degrees=in_degrees) for kind in ("link", "node")
    }
    valves = (report.parts.first if report.parts else report).tables.get("valves")
    if valves and [column.key for column in valves.columns[:3]] == ["valve", "link", "node"]:
        makers["valves"] = partial(_valve_layer, options=options, in_degrees=in_degrees)
    return {name: report.parts.stacked(make) if report.parts else make(report) for name, make in makers.items()}


def merged(*layers: Table) -> Table:
    """The layers as one, with the columns of any."""
    columns = {column.key: column for layer in layers for column in layer.columns}

    def rows() -> Iterator[Row]:
        for layer in layers:
            keys = [column.key for column in layer.columns]
            yield from (tuple(map(dict(zip(keys, row, strict=True)).get, columns)) for row in layer.rows)

    return Table([*columns.values()], Streamed(rows))


def tables_off_the_map(report: Report, options: RenderOptions) -> list[str]:
    """The tables of which the layers hold nothing, or only each element's worst row."""
    part = report.parts.first if report.parts else report
    elements = Elements(_analysis(part))
    shown = {name for name, table in part.tables.items() if _one_row_each(table, elements)}
    return [name for name in ([options.table] if options.table else report.tables) if name not in shown]


def _analysis(report: Report) -> AnalysisResult:
    if report.analysis is None:
        message = _("This result holds no network, so it cannot be written as a map layer.")
        raise InputError.of("no_coordinates", message, _("Write .xlsx or .csv."))
    return report.analysis


def _one_row_each(table: Table, elements: Elements) -> bool:
    """One that is led by something else, such as a time, may be so only by chance, and does not count."""
    if not table.columns[0].element:
        return False
    seen: set[int] = set()
    for _row, found in elements.of_rows(table):
        if len(found) != 1 or id(found[0]) in seen:
            return False
        seen.add(id(found[0]))
    return True


def _valve_layer(report: Report, options: RenderOptions, in_degrees: bool) -> Table:
    table = report.tables["valves"]
    points = valve_shapes(_analysis(report), (row[1:3] for row in table.rows), options.crs, in_degrees)
    rows = [(point, row[0], "valve", *row) for point, row in zip(points, table.rows, strict=True)]
    return Table([SHAPE, *IDENTITY, *table.columns], rows)


def _layer(report: Report, kind: str, options: RenderOptions, in_degrees: bool) -> Table:
    """The main table gives each element its worst row. The other tables join in where they have one row for each."""
    analysis = _analysis(report)
    elements, main = Elements(analysis), report.table(options.table)
    others = [] if options.table else [table for table in report.tables.values() if table is not main]
    members = (elements.links if kind == "link" else elements.nodes).values()
    columns = {column.key: column for column in (SHAPE, *IDENTITY, Column("type", _("Type")))}
    features: dict[int, dict[str, Any]] = {
        id(member): dict(zip(columns, (shape, *identity(member), term(member.type)), strict=True))
        for member, shape in zip(members, shapes(analysis, kind, options.crs, in_degrees), strict=True)
    }
    for table in (main, *others):
        if kind in elements.kinds_in(table) and (table is main or _one_row_each(table, elements)):
            columns |= {column.key: column for column in table.columns if column.key not in columns}
            for row, found in elements.of_rows(table):
                cells = {
                    column.key: cell for column, cell in zip(table.columns, repeatable(row, len(found)), strict=True)
                }
                for key in features.keys() & map(id, found):
                    features[key] = cells | features[key]
    particulars = Particulars(elements, {kind}, [*columns.values()])
    rows = [(*map(features[id(member)].get, columns), *particulars.cells(member)) for member in members]
    return Table([*columns.values(), *particulars.columns], rows)
