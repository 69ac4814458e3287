"""What a report puts on the page. The reader switches between its views."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.reporting import Report, Section, report_of
from fluidgraph_plugins.reporting.analysis import case_name
from fluidgraph_plugins.reporting.maps import Map

MOST_ELEMENTS = 200_000
"""The links and nodes that a page holds over all its views, which keeps it small enough to mail."""


@frozen
class View:
    name: str
    report: Report
    map: Map | None = None


def views_of(result: Any, options: RenderOptions) -> list[View]:
    views = [_view(report_of(each, options)) for each in (result if isinstance(result, Sequence) else [result])]
    beside = {id(other): other for view in views if view.map for other in view.map.beside}
    views += [_view(report_of(other, options)) for other in beside.values()]
    held = 0
    for number in sorted(range(len(views)), key=lambda n: ("bad", "warning", "good").index(views[n].report.tone)):
        if map_ := views[number].map:
            size = len(map_.analysis.links) + len(map_.analysis.nodes)
            if held and held + size > MOST_ELEMENTS:
                views[number] = _conclusion_only(views[number])
            held += size
    return views


def overview_of(result: Any, options: RenderOptions) -> Report | None:
    """The conclusion over several scenarios, which stands above the one that is shown."""
    if isinstance(result, Sequence) and len(result) > 1 and all(isinstance(each, AnalysisResult) for each in result):
        return report_of(result, options)
    return None


def _view(report: Report) -> View:
    map_ = report.map() if report.map else None
    if not map_ or not map_.analysis.nodes:
        return View(report.title, report)
    return View(map_.name or case_name(map_.analysis), report, map_)


def _conclusion_only(view: View) -> View:
    note = _("The page has no room for this scenario's map and tables. Report it alone to see them.")
    return View(view.name, evolve(view.report, sections=[Section(_("Details"), [note])]))
