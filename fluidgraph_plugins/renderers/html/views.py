"""What a result of each kind puts on the page. The reader switches between its views."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.explanation import Comparison, Explanation
from fluidgraph_plugins.reliability import ReliabilityResult, SweepResult
from fluidgraph_plugins.reporting import Report, report_of
from fluidgraph_plugins.reporting.analysis import case_name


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
    return [_view(each, report_of(each, options)) for each in (*results, *_baselines(results))]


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
