"""What a result of each kind puts on the page. The reader switches between its views."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.explanation import Comparison, Explanation
from fluidgraph_plugins.reliability import ReliabilityResult, SweepResult
from fluidgraph_plugins.reporting import Report, Section, report_of
from fluidgraph_plugins.reporting.analysis import case_name

MOST_ELEMENTS = 200_000
"""The links and nodes that a page holds over all its views, which keeps it small enough to mail."""


@frozen
class View:
    name: str
    report: Report
    analysis: AnalysisResult | None = None
    """What the map shows. A plugin's own kind of result has no map."""
    study: SweepResult | ReliabilityResult | None = None
    comparison: Comparison | None = None
    chosen_load: str | None = None


def views_of(result: Any, options: RenderOptions) -> list[View]:
    results = list(result) if isinstance(result, Sequence) else [result]
    views = [_view(each, report_of(each, options)) for each in (*results, *_baselines(results))]
    held = 0
    for number in sorted(range(len(views)), key=lambda n: ("bad", "warning", "good").index(views[n].report.tone)):
        if analysis := views[number].analysis:
            size = len(analysis.links) + len(analysis.nodes)
            if held and held + size > MOST_ELEMENTS:
                views[number] = _conclusion_only(views[number])
            held += size
    return views


def _conclusion_only(view: View) -> View:
    note = _("The page has no room for this scenario's map and tables. Report it alone to see them.")
    return View(view.name, evolve(view.report, sections=[Section(_("Details"), [note])]))


def overview_of(result: Any, options: RenderOptions) -> Report | None:
    """The conclusion over several scenarios, which stands above the one that is shown."""
    if isinstance(result, Sequence) and len(result) > 1 and all(isinstance(each, AnalysisResult) for each in result):
        return report_of(result, options)
    return None


def _baselines(results: Sequence[Any]) -> Iterator[AnalysisResult]:
    """A comparison's map shows how things end, so how they began gets a view of its own."""
    yield from {id(each.before): each.before for each in results if isinstance(each, Comparison)}.values()


def _view(result: Any, report: Report) -> View:
    match result:
        case AnalysisResult():
            return View(case_name(result), report, result)
        case Explanation():
            return View(result.load.load_id, report, result.analysis, chosen_load=result.load.load_id)
        case Comparison():
            name = _("From {before} to {after}").format(before=case_name(result.before), after=case_name(result.after))
            return View(name, report, result.after, comparison=result)
        case SweepResult() | ReliabilityResult():
            return View(case_name(result.base), report, result.base, study=result)
    return View(report.title, report)
