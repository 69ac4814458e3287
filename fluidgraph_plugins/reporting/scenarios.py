"""The report of several analyses of one network."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap

from attrs import evolve, frozen

from fluidgraph_core import AnalysisResult, Diagnostic, RenderOptions
from fluidgraph_core.language import _, ngettext
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.reporting.analysis import analysis_report
from fluidgraph_plugins.reporting.assumptions import assumptions_of
from fluidgraph_plugins.reporting.display import Column
from fluidgraph_plugins.reporting.model import (
    Parts,
    Report,
    Row,
    Section,
    Streamed,
    Table,
    Tone,
    labelled,
    merged,
    merged_assumptions,
)
from fluidgraph_plugins.reporting.outlook import bodes_ill, harmed_later
from fluidgraph_plugins.reporting.ranking import in_service, tone_of


@frozen
class _Outline:
    """The little that is kept of each analysis, since a thousand of them would not fit in memory."""

    number: int
    id: str
    statuses: Counter[str]
    warnings: Sequence[Diagnostic]
    assumptions: Sequence[str]
    bodes_ill: bool
    harmed_later: int
    in_doubt: bool

    @classmethod
    def of(cls, number: int, result: AnalysisResult) -> "_Outline":
        statuses = Counter(load.status for load in result.loads)
        ahead = bodes_ill(result), len(harmed_later(result)), bool(result.doubts)
        return cls(number, result.scenario_id, statuses, result.warnings, assumptions_of(result), *ahead)

    @property
    def failing(self) -> int:
        return sum(count for status, count in self.statuses.items() if not in_service(status))


def scenarios_report(results: Sequence[AnalysisResult], options: RenderOptions) -> Report:
    ranked = sorted(
        starmap(_Outline.of, enumerate(results)), key=lambda outline: (-outline.failing, -outline.bodes_ill)
    )
    overview, ids = _overview(ranked), [outline.id for outline in ranked]
    parts = Parts(overview.columns[0], ids, lambda rank: analysis_report(results[ranked[rank].number], options))

    def sections() -> Iterator[Section]:
        yield Section(_("Scenarios"), table=overview)
        for id, report in parts:
            yield Section(report.title, [report.conclusion], report.table())
            for section in report.sections:
                if section.table and section.table is not report.table():
                    yield evolve(section, title=labelled(id, section.title))

    return Report(
        _("{network}: all scenarios").format(network=results[ranked[0].number].network),
        _conclusion(ranked),
        _tone(ranked),
        parts.first.display,
        Streamed(sections),
        parts.tables | {"scenarios": overview},
        merged([(outline.id, outline.warnings) for outline in sorted(ranked, key=lambda outline: outline.number)]),
        assumptions=merged_assumptions([(outline.id, outline.assumptions) for outline in ranked]),
        parts=parts,
    )


def _tone(outlines: Sequence[_Outline]) -> Tone:
    if any(outline.bodes_ill for outline in outlines):
        return "bad"
    tone = tone_of(status for outline in outlines for status in outline.statuses)
    return "warning" if tone == "good" and any(outline.in_doubt for outline in outlines) else tone


def _overview(outlines: Sequence[_Outline]) -> Table:
    high = any("HIGH_PRESSURE" in outline.statuses for outline in outlines)

    def row(outline: _Outline) -> Row:
        counts = outline.statuses
        numbers = (
            counts["UNREACHABLE"],
            counts["LOW_PRESSURE"],
            counts["LOW_FLOW"],
            *[counts["HIGH_PRESSURE"]] * high,
            counts["NORMAL"] + counts["UNRATED"],
            outline.harmed_later,
        )
        return outline.id, *(None if counts["UNSUPPORTED"] else number for number in numbers)

    columns = [
        Column("scenario_id", _("Scenario")),
        Column("unreachable", _("Cut off"), "count"),
        Column("low_pressure", _("Low pressure"), "count"),
        Column("low_flow", _("Low flow"), "count"),
        *[Column("high_pressure", _("High pressure"), "count")] * high,
        Column("served", _("Served"), "count"),
        Column("harmed_later", _("Harmed later"), "count", detail=not any(each.harmed_later for each in outlines)),
    ]
    return Table(columns, [*map(row, outlines)])


def _conclusion(outlines: Sequence[_Outline]) -> str:
    statuses = {outline.id: outline.statuses for outline in outlines}
    unsolved = [id for id, found in statuses.items() if "UNSUPPORTED" in found]
    harmful = [id for id, found in statuses.items() if id not in unsolved and not all(map(in_service, found))]
    parts = []
    if later := [outline.id for outline in outlines if outline.bodes_ill and not outline.failing]:
        parts.append(_("Harm comes later, or cannot be ruled out, in: {ids}.").format(ids=listing(later)))
    if harmful:
        parts.append(
            _("Loads lose service in {count} of {total} scenarios: {ids}.").format(
                count=len(harmful), total=len(outlines), ids=listing(harmful)
            )
        )
    if unsolved:
        parts.append(_("Not solved: {ids}.").format(ids=listing(unsolved)))
    if doubtful := [outline.id for outline in outlines if outline.in_doubt and outline.id not in harmful]:
        parts.append(_("In doubt, and so not known to be harmless: {cases}.").format(cases=listing(doubtful)))
    if not parts:
        parts.append(
            ngettext(
                "No load loses service in the one scenario.",
                "No load loses service in any of the {total} scenarios.",
                len(outlines),
            ).format(total=len(outlines))
        )
    if any("UNRATED" in found for found in statuses.values()):
        parts.append(_("Some loads have no minimum pressure to be judged by; --min-pressure sets one."))
    return sentences(parts)
