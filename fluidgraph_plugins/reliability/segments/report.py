"""The report of a sweep of segments."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.reliability.sweeps.map import case_map, mapped
from fluidgraph_plugins.reliability.sweeps.tables import before_any_failure, case_table, harms, named, tone_of
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.reporting.analysis import case_name, display_of
from fluidgraph_plugins.reporting.maps import Case, ValveSite
from fluidgraph_plugins.reporting.model import Row

if TYPE_CHECKING:
    from fluidgraph_plugins.reliability.segments.study import SegmentCase, SegmentResult

_VERDICTS = {
    True: N_("Concurrently maintainable: any one segment can be out with every load served."),
    False: N_("Not concurrently maintainable."),
    None: N_("It is not known whether the network is concurrently maintainable."),
}


def segment_report(result: "SegmentResult", options: RenderOptions) -> Report:
    display, obstacles, verdict = display_of(result.base, options), result.obstacles, result.concurrently_maintainable
    count = _("Segments whose shutdown does harm: {count:,} of {total:,}.").format(
        count=sum(case.supported for case in obstacles), total=result.examined
    )
    words = [_(_VERDICTS[verdict]), *before_any_failure(result), count, *harms(obstacles, _name, display)]
    if result.valve_obstacles:
        caveat = _("Work on a valve itself shuts both its sides, and that may interrupt service for these: {valves}.")
        words.append(caveat.format(valves=named(list(map(str, result.valve_obstacles)), whole=False)))
    sections = [Section(_("Segments"), table=_table([case for case in result.cases if not case.load_only]))]
    if alone := [case.nodes[0] for case in result.cases if case.load_only]:
        note = _("These loads stand alone between their valves, with no pipework to maintain: {loads}.")
        sections.append(Section(_("Left out of the verdict"), [note.format(loads=named(alone, whole=False))]))
    return Report(
        _("{network}: isolation segments in scenario {scenario}").format(
            network=result.base.network, scenario=case_name(result.base)
        ),
        display.restate(sentences(words)),
        tone_of(obstacles) if verdict or obstacles else "warning",
        display,
        sections,
        {"cases": _table(result.cases, whole=True)},
        result.warnings,
        map=lambda: case_map(result.base, (case for case in result.cases if not case.load_only), shown=_mapped),
    )


def _mapped(case: "SegmentCase") -> Case:
    return evolve(
        mapped(case),
        name=_("Segment {number}").format(number=case.segment),
        number=case.segment,
        owners=[*(f"link:{id}" for id in case.links), *(f"node:{id}" for id in case.nodes)],
        valves=[ValveSite(str(valve), valve.link, valve.node) for valve in case.valves],
    )


def _name(case: "SegmentCase") -> str:
    return _("segment {number}").format(number=case.segment)


def _table(cases: Sequence["SegmentCase"], whole: bool = False) -> Table:
    columns = [
        Column("segment", _("Segment"), "count"),
        Column("valves", _("Valves to close")),
        Column("links", _("Links"), detail=True),
        Column("nodes", _("Nodes"), detail=True),
    ]
    if not whole:
        columns[1:] = [Column("shutdown", _("Shutdown"), "prose")]

    def lead(case: "SegmentCase") -> Row:
        valves = named(list(map(str, case.valves)))
        if whole:
            return case.segment, valves, named(case.links), named(case.nodes)
        nodes = set(case.nodes)
        sources = [id for id in case.failed if id.removeprefix("node:") in nodes]
        words = _("Close {valves} to work on {parts}.") if valves else _("No valve isolates {parts}.")
        return case.segment, words.format(parts=named([*sources, *case.links] or case.nodes, whole), valves=valves)

    return case_table(cases, columns, lead, whole)
