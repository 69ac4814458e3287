"""The data behind a page. Graphs and tables are held once, however many views use them."""

from collections.abc import Iterable, Sequence
from typing import Any

from fluidgraph_core import Status
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.harm import harm_data
from fluidgraph_plugins.renderers.html.state import change_data, state_data
from fluidgraph_plugins.renderers.html.views import View
from fluidgraph_plugins.reporting import Column, Display, Section, Table
from fluidgraph_plugins.reporting.tables import link_table, load_table, node_table
from fluidgraph_plugins.reporting.terminal import printable


class Contents:
    def __init__(self) -> None:
        self.graphs: list[dict[str, Any]] = []
        self.tables: list[list[dict[str, Any]]] = []
        self._graphs: list[Graph] = []
        self._tables: list[tuple[Table, Display]] = []

    def sections_of(self, sections: Iterable[Section], display: Display) -> list[dict[str, Any]]:
        """For the template: each section, with its table's number and columns if it has any rows."""
        found = []
        for section in sections:
            number = self._table_number(section.table, display) if section.table and section.table.rows else None
            found.append(
                {"text": section, "number": number, "columns": None if number is None else self.tables[number]}
            )
        return found

    def map_of(self, view: View) -> dict[str, Any] | None:
        analysis, display = view.analysis, view.report.display
        if analysis is None or not analysis.nodes:
            return None
        graph = Graph.of(analysis)
        if graph not in self._graphs:
            self._graphs.append(graph)
            self.graphs.append(graph.to_dict())
        # The panel lists an element's row of each. A column that two of them have is taken from the first.
        tables = [load_table(analysis), node_table(analysis), link_table(analysis)]
        if view.comparison:
            tables.insert(0, view.report.table())
        data = state_data(analysis, graph, display) | {
            "graph": self._graphs.index(graph),
            "facts": [self._table_number(table, display) for table in tables],
            "chosen": None if view.chosen_load is None else graph.node_elements[view.chosen_load],
        }
        if view.comparison:
            data |= change_data(view.comparison, graph, display)
        if view.study:
            data["study"] = harm_data(view.study, graph, display)
        return data

    def _table_number(self, table: Table, display: Display) -> int:
        if (table, display) not in self._tables:
            self._tables.append((table, display))
            columns = enumerate(table.columns)
            self.tables.append([_column(column, [row[n] for row in table.rows], display) for n, column in columns])
        return self._tables.index((table, display))


def _column(column: Column, values: Sequence[Any], display: Display) -> dict[str, Any]:
    """Cells are worded here, so the script rounds and converts nothing."""
    return {
        "key": column.key,
        "kind": "number" if column.numeric else column.kind,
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
