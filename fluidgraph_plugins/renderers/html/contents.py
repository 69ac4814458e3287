"""The data behind a page. Graphs and tables are held once, however many views use them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fluidgraph_core import Status
from fluidgraph_core.language import _
from fluidgraph_plugins.renderers.html.cases import CaseData
from fluidgraph_plugins.renderers.html.charts import chart_data
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.scales import colouring_data
from fluidgraph_plugins.renderers.html.state import change_data, state_colourings, state_data, state_tables
from fluidgraph_plugins.renderers.html.timeline import TimelineData
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from fluidgraph_plugins.reporting.maps import Case, Map
from fluidgraph_plugins.reporting.terminal import printable

_NAMING = {"from": "node", "to": "node"}


class Contents:
    def __init__(self) -> None:
        self.graphs: list[dict[str, Any]] = []
        self.tables: list[list[dict[str, Any]]] = []
        self.charts: list[dict[str, Any]] = []
        self._graphs: list[Graph] = []
        self._tables: list[tuple[Table, Display]] = []

    def sections_of(self, sections: Iterable[Section], display: Display) -> Iterator[dict[str, Any]]:
        """For the template: each section, with its chart's number, and its table's and the columns if it has rows."""
        for section in sections:
            table = self._table_number(section.table, display) if section.table and section.table.rows else None
            if section.chart:
                self.charts.append(chart_data(section.chart, display))
            yield {
                "text": section,
                "chart": len(self.charts) - 1 if section.chart else None,
                "table": table,
                "columns": None if table is None else self.tables[table],
            }

    def map_of(self, map_: Map, report: Report) -> dict[str, Any]:
        graph, display, analysis = Graph.of(map_), report.display, map_.analysis
        if graph not in self._graphs:
            self._graphs.append(graph)
            self.graphs.append(graph.to_dict())
        data = state_data(analysis, graph, display) | _additions(map_, graph, display)
        # The tables of a plain analysis say no more than those of its state.
        says_more = map_.timeline or map_.before or data["underlying"]
        found = [section.table for section in report.sections if section.table and says_more]
        state = [] if map_.timeline else state_tables(analysis)
        facts = {"found": list(self._facts(found, graph, display)), "state": list(self._facts(state, graph, display))}
        return data | {"graph": self._graphs.index(graph), "facts": facts}

    def _facts(self, tables: Iterable[Table], graph: Graph, display: Display) -> Iterator[dict[str, Any]]:
        """The tables that have one row for an element, with the column that names it and each row's element."""
        numbers = {"load": graph.load_elements, "node": graph.node_elements, "link": graph.link_elements}
        for table in tables:
            for at, column in enumerate(table.columns):
                if column.element in numbers:
                    elements = [numbers[column.element].get(row[at]) for row in table.rows]
                    if len(known := [each for each in elements if each is not None]) == len(set(known)):
                        yield {"table": self._table_number(table, display), "naming": at, "elements": elements}
                    break

    def _table_number(self, table: Table, display: Display) -> int:
        if (table, display) not in self._tables:
            self._tables.append((table, display))
            columns = enumerate(table.columns)
            self.tables.append([_column(column, [row[n] for row in table.rows], display) for n, column in columns])
        return self._tables.index((table, display))


def _additions(map_: Map, graph: Graph, display: Display) -> dict[str, Any]:
    """What the map adds to its analysis. `underlying` titles that analysis where it is only the ground of a study."""
    data: dict[str, Any] = {"chosen": _chosen(map_, graph), "underlying": None}
    if map_.colourings:
        data["underlying"] = _("In normal running")
    colourings = [colouring_data(colouring, graph, display) for colouring in map_.colourings]
    if map_.cases is not None:
        cases = CaseData(map_, graph, display)
        data |= cases.to_dict() | {"underlying": _("Before any failure")}
        colourings += cases.colourings()
    if not map_.case_scales:
        colourings.append({"key": "status", "title": _("Status")})
    if map_.before:
        data |= change_data(map_.before, map_.analysis, graph, display)
    if map_.timeline:
        timeline = TimelineData(map_.timeline, graph, display)
        data |= {"timeline": timeline.to_dict(), "chosen": data["chosen"] | {"step": timeline.opening_step}}
    else:
        colourings += [colouring_data(colouring, graph, display) for colouring in state_colourings(map_.analysis)]
    return data | {"colourings": colourings}


def _chosen(map_: Map, graph: Graph) -> dict[str, int]:
    if isinstance(map_.chosen, Case):
        return {"failure": (map_.cases or ()).index(map_.chosen)}
    return {} if map_.chosen is None else {"element": graph.load_elements[map_.chosen]}


def _column(column: Column, values: Sequence[Any], display: Display) -> dict[str, Any]:
    """Cells are worded here, so the script rounds and converts nothing."""
    return {
        "key": column.key,
        "kind": "number" if column.numeric else column.kind,
        "names": column.element or _NAMING.get(column.key) or ("either" if column.kind == "reference" else None),
        "title": column.title,
        "unit": display.label(column),
        "cells": [printable(display.cell(column, value)) for value in values],
        "ranks": _ranks(column, values),
    }


def _ranks(column: Column, values: Sequence[Any]) -> list[int | None] | None:
    """What a column sorts by, where that is not its text. A cell with no value has no rank."""
    if column.kind == "status":
        return [Status.__members__.get(value) for value in values]
    if not column.numeric:
        return None
    numbers = sorted({value for value in values if not isinstance(value, str | None)})
    return list(map({number: rank for rank, number in enumerate(numbers)}.get, values))
