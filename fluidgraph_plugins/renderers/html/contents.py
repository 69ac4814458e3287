"""The data behind a page, as `report.js` takes it. Graphs and tables are held once, however many views use them."""

from collections.abc import Container, Iterable, Iterator
from importlib.metadata import version
from typing import Any

from fluidgraph_core import Diagnostic, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.renderers.html.cases import CaseData, annotation_data
from fluidgraph_plugins.renderers.html.charts import chart_data
from fluidgraph_plugins.renderers.html.graph import Graph
from fluidgraph_plugins.renderers.html.scales import colouring_data
from fluidgraph_plugins.renderers.html.state import change_data, state_colourings, state_data, state_tables
from fluidgraph_plugins.renderers.html.tables import rows_that_matter, table_data
from fluidgraph_plugins.renderers.html.timeline import TimelineData
from fluidgraph_plugins.renderers.html.views import View, overview_of, title_of, views_of
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.reporting.building import report_for_reading
from fluidgraph_plugins.reporting.lead import Figure
from fluidgraph_plugins.reporting.maps import Case, Map
from fluidgraph_plugins.reporting.model import Verbatim


class Contents:
    def __init__(self, result: Any, options: RenderOptions) -> None:
        whole, options = report_for_reading(result, options)
        self.views, self.overview = list(views_of(whole, options)), overview_of(whole)
        self._top = options.top
        self._graphs: list[Graph] = []
        self._tables: list[tuple[Table, Wording]] = []

    def to_dict(self, known_graphs: Container[str] = ()) -> dict[str, Any]:
        """A graph whose `key` the page has from an earlier answer comes as that key alone."""
        views, overview = list(map(self._view, self.views)), self.overview and self._view(self.overview)
        graphs = ({"key": graph.key} if graph.key in known_graphs else graph.to_dict() for graph in self._graphs)
        return {
            "version": version("fluidgraph"),
            "top": self._top,
            "units": Wording.around(self.views[0].report).units_data(),
            "overview": overview,
            "views": views,
            "graphs": list(graphs),
            "tables": [table_data(table, wording) for table, wording in self._tables],
        }

    def _view(self, view: View) -> dict[str, Any]:
        report, wording = view.report, Wording.around(view.report)
        lead, say = report.lead, wording.restate
        return {
            "name": say(view.name),
            "title": title_of(view),
            "file": say(report.analysis.origin.file or "") if report.analysis else "",
            "tone": report.tone,
            "verdict": lead and lead.verdict,
            "sentence": say((lead and lead.sentence) or report.conclusion),
            "figures": [_figure(figure, wording) for figure in lead.figures] if lead else [],
            "caveats": list(map(say, _caveats(report))),
            "conclusion": say(report.conclusion),
            "assumptions": list(map(say, report.assumptions)),
            "warnings": [_warning(warning, wording) for warning in report.warnings],
            "sections": [self._section(section, wording) for section in report.sections],
            "map": view.map and self._map(view.map, report, wording),
        }

    def _section(self, section: Section, wording: Wording) -> dict[str, Any]:
        paragraphs = list(section.paragraphs)
        return {
            "title": wording.restate(section.title),
            "paragraphs": [wording.restate(each) for each in paragraphs if not isinstance(each, Verbatim)],
            "commands": [wording.restate(each) for each in paragraphs if isinstance(each, Verbatim)],
            "chart": section.chart and chart_data(section.chart, wording),
            "table": self._table_number(section.table, wording) if section.table and section.table.rows else None,
            "needed": rows_that_matter(section),
            "items": list(map(wording.restate, section.items)),
        }

    def _map(self, map_: Map, report: Report, wording: Wording) -> dict[str, Any]:
        graph, analysis = Graph.of(map_), map_.analysis
        if graph not in self._graphs:
            self._graphs.append(graph)
        data = state_data(analysis, graph, wording) | _additions(map_, graph, wording)
        # The tables of a plain analysis say no more than those of its state.
        says_more = map_.timeline or map_.before or data["underlying"]
        found = [section.table for section in report.sections if section.table and says_more]
        state = [] if map_.timeline else state_tables(analysis)
        facts = {"found": list(self._facts(found, graph, wording)), "state": list(self._facts(state, graph, wording))}
        return data | {"graph": self._graphs.index(graph), "facts": facts}

    def _facts(self, tables: Iterable[Table], graph: Graph, wording: Wording) -> Iterator[dict[str, Any]]:
        """The tables that have one row for an element, with the column that names it and each row's element."""
        numbers = {"load": graph.load_elements, "node": graph.node_elements, "link": graph.link_elements}
        for table in tables:
            for at, column in enumerate(table.columns):
                if column.element in numbers:
                    elements = [numbers[column.element].get(row[at]) for row in table.rows]
                    if len(known := [each for each in elements if each is not None]) == len(set(known)):
                        yield {"table": self._table_number(table, wording), "naming": at, "elements": elements}
                    break

    def _table_number(self, table: Table, wording: Wording) -> int:
        if (table, wording) not in self._tables:
            self._tables.append((table, wording))
        return self._tables.index((table, wording))


def _caveats(report: Report) -> list[str]:
    """A conclusion that stands in for the lead's sentence holds its caveats, but no warning."""
    own = report.lead.caveats if report.lead and report.lead.sentence else ()
    # Without valves, a study of repairs answers another question than the one that was asked.
    of_valves = (warning.message for warning in report.warnings if warning.code == "no_isolation_valves")
    return [caveat for caveat in (*own, *of_valves) if caveat]


def _figure(figure: Figure, wording: Wording) -> dict[str, Any]:
    column = Column("", figure.label, figure.kind, signed=figure.signed)
    return {
        "label": wording.restate(figure.label),
        "text": wording.worded(column, figure.value),
        "of": None if figure.of is None else _("of {total:,}").format(total=figure.of),
        "tone": figure.tone,
    }


def _warning(warning: Diagnostic, wording: Wording) -> dict[str, Any]:
    text = wording.restate(sentences([warning.message, warning.suggestion]))
    return {"text": text, "code": warning.code, "line": warning.line and _("line {line}").format(line=warning.line)}


def _additions(map_: Map, graph: Graph, wording: Wording) -> dict[str, Any]:
    """What the map adds to its analysis. `underlying` titles that analysis where it is only the ground of a study."""
    data: dict[str, Any] = {
        "chosen": _chosen(map_, graph),
        "underlying": _("In normal running") if map_.colourings or map_.annotations else None,
        "heading": wording.restate(map_.heading),
        "annotations": [annotation_data(each, graph, wording) for each in map_.annotations],
    }
    colourings = [colouring_data(colouring, graph, wording) for colouring in map_.colourings]
    if map_.cases is not None:
        cases = CaseData(map_, graph, wording)
        data |= cases.to_dict() | {"underlying": _("Before any failure")}
        colourings += cases.colourings()
    if not map_.case_scales:
        colourings.append({"key": "status", "title": _("Status")})
    if map_.before:
        data |= change_data(map_.before, map_.analysis, graph, wording)
    if map_.timeline:
        timeline = TimelineData(map_.timeline, graph, wording)
        data |= {"timeline": timeline.to_dict(), "chosen": data["chosen"] | {"step": timeline.opening_step}}
    else:
        colourings += [colouring_data(colouring, graph, wording) for colouring in state_colourings(map_.analysis)]
    return data | {"colourings": colourings}


def _chosen(map_: Map, graph: Graph) -> dict[str, int]:
    if isinstance(map_.chosen, Case):
        return {"failure": (map_.cases or ()).index(map_.chosen)}
    return {} if map_.chosen is None else {"element": graph.load_elements[map_.chosen]}
