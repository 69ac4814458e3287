"""The report of several analyses of one network."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from fluidgraph_core import AnalysisResult, RenderOptions
from fluidgraph_core.language import _, ngettext
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.reporting.analysis import analysis_report
from fluidgraph_plugins.reporting.display import Column
from fluidgraph_plugins.reporting.model import Report, Row, Section, Table, labelled, merged, stacked
from fluidgraph_plugins.reporting.ranking import in_service, tone_of


def scenarios_report(results: Sequence[AnalysisResult], options: RenderOptions) -> Report:
    ranked = sorted(results, key=lambda result: -sum(not in_service(load.status) for load in result.loads))
    reports = [analysis_report(result, options) for result in ranked]
    overview = _overview(ranked)
    sections = [Section(_("Scenarios"), table=overview)]
    for result, report in zip(ranked, reports, strict=True):
        sections.append(Section(report.title, [report.conclusion], report.table()))
        sections += [
            evolve(section, title=labelled(result.scenario_id, section.title))
            for section in report.sections
            if section.table and section.table is not report.table()
        ]
    label, ids = overview.columns[0], [result.scenario_id for result in ranked]
    tables = {name: stacked(label, ids, [report.tables[name] for report in reports]) for name in reports[0].tables}
    return Report(
        _("{network}: all scenarios").format(network=results[0].network),
        _conclusion(ranked),
        tone_of(load.status for result in results for load in result.loads),
        reports[0].display,
        sections,
        tables | {"scenarios": overview},
        merged([(result.scenario_id, result.warnings) for result in results]),
    )


def _overview(results: Sequence[AnalysisResult]) -> Table:
    def row(result: AnalysisResult) -> Row:
        counts = Counter(load.status for load in result.loads)
        numbers = (
            counts["UNREACHABLE"],
            counts["LOW_PRESSURE"],
            counts["LOW_FLOW"],
            counts["NORMAL"] + counts["UNRATED"],
        )
        return result.scenario_id, *(None if counts["UNSUPPORTED"] else number for number in numbers)

    columns = [
        Column("scenario_id", _("Scenario")),
        Column("unreachable", _("Cut off"), "count"),
        Column("low_pressure", _("Low pressure"), "count"),
        Column("low_flow", _("Low flow"), "count"),
        Column("served", _("Served"), "count"),
    ]
    return Table(columns, [row(result) for result in results])


def _conclusion(results: Sequence[AnalysisResult]) -> str:
    statuses = {result.scenario_id: {load.status for load in result.loads} for result in results}
    unsolved = [id for id, found in statuses.items() if "UNSUPPORTED" in found]
    harmful = [id for id, found in statuses.items() if id not in unsolved and not all(map(in_service, found))]
    parts = []
    if harmful:
        parts.append(
            _("Loads lose service in {count} of {total} scenarios: {ids}.").format(
                count=len(harmful), total=len(results), ids=listing(harmful)
            )
        )
    if unsolved:
        parts.append(_("Not solved: {ids}.").format(ids=listing(unsolved)))
    if not parts:
        parts.append(
            ngettext(
                "No load loses service in the one scenario.",
                "No load loses service in any of the {total} scenarios.",
                len(results),
            ).format(total=len(results))
        )
    if any("UNRATED" in found for found in statuses.values()):
        parts.append(_("Some loads have no minimum pressure to be judged by; --min-pressure sets one."))
    return sentences(parts)
