"""What a report puts on the page. The reader switches between its views."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.model import BASE
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Report, Section, report_of
from fluidgraph_plugins.reporting.analysis import scenario_name
from fluidgraph_plugins.reporting.maps import Annotation, Map

MOST_ELEMENTS = 200_000
"""The links and nodes that a page holds over all its views, which keeps it small enough to mail."""


@frozen
class View:
    name: str
    report: Report
    map: Map | None = None


def views_of(whole: Report, options: RenderOptions) -> Iterator[View]:
    """One for each part of a report. They come worst first, so those that find no room matter least."""
    held = 0
    for view in _in_full(whole, options):
        size = len(view.map.analysis.links) + len(view.map.analysis.nodes) if view.map else 0
        yield _conclusion_only(view) if size and held and held + size > MOST_ELEMENTS else view
        held += size


def overview_of(whole: Report) -> View | None:
    """What is said of several parts together, which stands above the one that is shown."""
    parts = whole.parts
    if not parts or len(parts.names) < 2 or whole.title == parts.first.title:
        return None
    return View(whole.title, evolve(whole, sections=whole.sections[:1]))


def title_of(view: View) -> str:
    report, analysis = view.report, view.report.analysis
    title = report.title
    if report.lead and analysis:
        scenario = [] if analysis.scenario_id == BASE or report.lead.spans_scenarios else [analysis.scenario_id]
        title = " · ".join([analysis.network, report.lead.subject, *scenario])
    return Wording.around(report, switchable=False).restate(title)


def _in_full(whole: Report, options: RenderOptions) -> Iterator[View]:
    beside: dict[int, Any] = {}
    new: list[Annotation] = []
    for _name, report in whole.parts or [("", whole)]:
        yield (view := _view(report))
        beside |= {id(other): other for other in view.map.beside} if view.map else {}
        new += [each for each in view.map.annotations if each.kind == "new"] if view.map else []
    yield from (_with_new(_view(report_of(other, options)), new) for other in beside.values())


def _with_new(view: View, new: Sequence[Annotation]) -> View:
    """What a comparison draws as new is new in the option that has it, too."""
    if not view.map:
        return view
    own = [each for each in new if all(element in view.map.analysis.changes for element in each.elements)]
    return evolve(view, map=evolve(view.map, annotations=[*view.map.annotations, *own]))


def _view(report: Report) -> View:
    map_ = report.map() if report.map else None
    if not map_ or not map_.analysis.nodes:
        return View(report.title, report)
    if map_.timeline and not map_.timeline.times:  # not even its first step was solved
        map_ = evolve(map_, timeline=None)
    return View(map_.name or scenario_name(map_.analysis), report, map_)


def _conclusion_only(view: View) -> View:
    """A new report, since the old one would keep its analysis in memory."""
    report, note = (
        view.report,
        _("The page has no room for this scenario's map and tables. Report it alone to see them."),
    )
    said = report.title, report.conclusion, report.tone, report.display, [Section(_("Details"), [note])]
    return View(view.name, Report(*said, warnings=report.warnings, assumptions=report.assumptions, lead=report.lead))
