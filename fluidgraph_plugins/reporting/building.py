"""From a result of any kind to its report."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.reporting.analysis import analysis_report
from fluidgraph_plugins.reporting.changes import scenario_assumed
from fluidgraph_plugins.reporting.display import Column, Display
from fluidgraph_plugins.reporting.model import Parts, Report, Section, merged
from fluidgraph_plugins.reporting.own_units import in_own_units
from fluidgraph_plugins.reporting.scenarios import scenarios_report


def report_of(result: Any, options: RenderOptions) -> Report:
    """The core's results have their reports here. Any other kind brings its own, as `to_report(options)`."""
    if isinstance(result, Report):
        return result
    if isinstance(result, AnalysisResult):
        report = analysis_report(result, options)
    elif not isinstance(result, Sequence):
        report = result.to_report(options)
    elif isinstance(result[0], AnalysisResult):
        report = scenarios_report(result, options)
    else:
        report = _joined([report_of(each, options) for each in result])
    restate = report.display.restate
    assumptions = dict.fromkeys([*report.assumptions, *(scenario_assumed(report.analysis) if report.analysis else ())])
    report = evolve(report, conclusion=restate(report.conclusion), assumptions=[*map(restate, assumptions)])
    if options.table:
        title = _("Table: {name}").format(name=options.table)
        return evolve(report, sections=[Section(title, table=report.table(options.table))])
    return report


def report_for_reading(result: Any, options: RenderOptions) -> tuple[Report, RenderOptions]:
    """The report in the units of its input, unless the options name others, and the options that say which."""
    first = result[0] if isinstance(result, Sequence) else result
    sample = None if isinstance(first, AnalysisResult) else report_of(first, options)
    analysis = sample.analysis if sample else first
    own = in_own_units(options, analysis) if analysis else options
    is_done = sample and first is result and Display.of(own) == Display.of(options)
    return sample if sample and is_done else report_of(result, own), own


def display_for_reading(result: Any, options: RenderOptions) -> Display:
    """That of `report_for_reading`, without the whole report."""
    first = result[0] if isinstance(result, Sequence) else result
    analysis = first if isinstance(first, AnalysisResult) else report_of(first, options).analysis
    return Display.of(in_own_units(options, analysis), analysis.density) if analysis else Display.of(options)


def _joined(reports: Sequence[Report]) -> Report:
    """Reports of one kind, one after another."""
    first, titles = reports[0], [report.title for report in reports]
    sections = list(first.sections)
    for report in reports[1:]:
        sections += [Section(report.title, [report.conclusion]), *report.sections]
    parts = Parts(Column("report", _("Report")), titles, reports.__getitem__)
    return evolve(
        first,
        sections=sections,
        tables=parts.tables,
        assumptions=[*dict.fromkeys(each for report in reports for each in report.assumptions)],
        parts=parts,
        warnings=merged([(report.title, report.warnings) for report in reports]),
    )
