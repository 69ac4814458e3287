"""The result of a sweep of segments, and its report."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from attrs import evolve, field, frozen

from fluidgraph_core import Network, Node, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reliability.running.batches import HARMS
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.lead import case_caveats, harm_figures, worst_sentence
from fluidgraph_plugins.reliability.sweeps.map import case_map, mapped
from fluidgraph_plugins.reliability.sweeps.result import SweepResult
from fluidgraph_plugins.reliability.sweeps.scores import case_scores
from fluidgraph_plugins.reliability.sweeps.tables import (
    affected_table,
    case_table,
    doubt_section,
    harms,
    lasting_section,
    lasting_sentence,
    named,
    tone_of,
)
from fluidgraph_plugins.reporting import Column, Figure, Lead, Report, Section, Table
from fluidgraph_plugins.reporting.joining import Several, by_element
from fluidgraph_plugins.reporting.maps import Case
from fluidgraph_plugins.reporting.model import Row
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.simulation.basis import OVER_TIME_SCHEMA
from fluidgraph_plugins.studies import Excerpt, Scores
from fluidgraph_plugins.studies.results import Data


@frozen(kw_only=True)
class SegmentCase(SweepCase):
    """`failed` holds all that stops carrying water: the segment's links and sources, and its valves' links."""

    segment: int
    valves: tuple[Valve, ...]
    """Those to close."""
    links: tuple[str, ...]
    nodes: tuple[str, ...]
    load_only: bool
    """Whether it is just a load between its valves, with no pipework to maintain."""

    def to_dict(self) -> dict[str, Any]:
        parts = {"links": list(self.links), "nodes": list(self.nodes), "load_only": self.load_only}
        return (
            {"segment": self.segment, "valves": list(map(Valve.to_dict, self.valves))} | SweepCase.to_dict(self) | parts
        )


@frozen(kw_only=True, repr=False)
class SegmentResult(SweepResult):
    study: ClassVar[str] = "segments"
    table_names: ClassVar[Sequence[str]] = ("cases", "elements", "affected")

    cases: Sequence[SegmentCase]
    studied: Network = field(eq=False)
    valve_cases: Mapping[Valve, SweepCase] | None = field(default=None, hash=False)
    """The valves that cannot be shown to come out without harm, each with the shutdown of the segments on both sides.

    They are not examined where the pipework is known not to be maintainable.
    """

    @property
    def obstacles(self) -> list[SegmentCase]:
        """The segments that cannot be shown to come out without harm."""
        return [case for case in self.cases if case.counts and not case.load_only]

    @property
    def valve_obstacles(self) -> tuple[Valve, ...] | None:
        return None if self.valve_cases is None else tuple(self.valve_cases)

    @property
    def harmful(self) -> bool:
        return bool(self.obstacles or self.valve_cases)

    @property
    def pipework_maintainable(self) -> bool | None:
        """Whether any one segment can be out with every load served. Null where that is not known."""
        return self._verdict_on(self.obstacles)

    @property
    def concurrently_maintainable(self) -> bool | None:
        """Whether, besides, any one valve can be worked on."""
        return self._verdict_on([*self.obstacles, *(self.valve_cases or {}).values()])

    def _verdict_on(self, obstacles: Sequence[SweepCase]) -> bool | None:
        if self.fails_already or any(case.fails for case in obstacles):
            return False
        stored = () if self.timing.over_time else self.already_on_storage
        is_known = self.basis.conclusive and not (obstacles or self.basis.flow_alone)
        return True if is_known and (not stored or self.basis.are_spare({*stored, *self.already_failing})) else None

    def summary(self) -> dict[str, Any]:
        return SweepResult.summary(self) | {
            "schema_version": OVER_TIME_SCHEMA,
            "pipework_maintainable": self.pipework_maintainable,
            "concurrently_maintainable": self.concurrently_maintainable,
            "valve_obstacles": None if self.valve_obstacles is None else list(map(Valve.to_dict, self.valve_obstacles)),
        }

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        return case_scores(data, are_sections=True)

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        return SweepResult.reply_fields(self, excerpt) | {
            "harmful_cases": sum(case.fails for case in self.obstacles),
            **({} if excerpt.element is None else {"cases": excerpt.page(self.around(excerpt.element))}),
        }

    def around(self, id: str) -> list[SegmentCase]:
        """The segments to shut for work on a link or a node."""
        element = self.studied.elements[self.studied.find(id)]
        if isinstance(element, Node):
            return [case for case in self.cases if element.id in case.nodes]
        return [case for case in self.cases if element.id in case.links or Valve(element.id) in case.valves]

    def to_report(self, options: RenderOptions) -> Report:
        display, obstacles = self.display(options), self.obstacles
        count = _("Segments whose shutdown does harm: {count:,} of {total:,}.").format(
            count=sum(case.fails for case in obstacles), total=self.examined
        )
        words = [
            *self.before_any_failure(),
            self._verdict(),
            count,
            *harms(obstacles, _name, display),
            lasting_sentence(self.cases, _name),
        ]
        valves = self.valve_cases or {}
        if valves:
            caveat = _(
                "Work on a valve itself shuts both its sides, and that may interrupt service for these: {valves}."
            )
            words.append(caveat.format(valves=named(list(map(str, valves)), whole=False)))
        if spare := sum(case.tolerated and not case.load_only for case in self.cases):
            words.append(_("Segments that take out only spare loads, and do not count: {count:,}.").format(count=spare))
        if out := [*dict.fromkeys(id for case in (*obstacles, *valves.values()) for id in case.services_out)]:
            words.append(_("Services that are put out: {ids}.").format(ids=named(out, whole=False)))
        maintained, harmful = [case for case in self.cases if not case.load_only], sum(c.harmful for c in self.cases)
        every = self._shutdowns(self.cases, whole=True).ranked(harmful, rest=harmful + 1)
        names = {id(case): _name(case) for case in obstacles} | {id(case): str(each) for each, case in valves.items()}
        sections = [
            Section(_("Segments"), table=self._shutdowns(sorted(maintained, key=lambda case: not case.counts))),
            *doubt_section([*obstacles, *valves.values()], Column("work", _("Work on")), lambda case: names[id(case)]),
            *lasting_section(self.cases, Column("segment", _("Segment"), "count"), lambda case: case.segment),
            *self._follow_up(obstacles),
        ]
        if harming := [case for case in valves.values() if case.fails or not case.supported]:
            work = case_table(harming, self.timing, [Column("valve", _("Valve"))], lambda c: (names[id(c)],), False)
            sections.insert(0, Section(_("Valves that cannot be worked on"), table=work))
        if alone := [*dict.fromkeys(self._load_in(case) for case in self.cases if case.load_only)]:
            note = _("These loads stand alone between their valves, with no pipework to maintain: {loads}.")
            sections.append(Section(_("Left out of the verdict"), [note.format(loads=named(alone, whole=False))]))
        return Report(
            _("{network}: isolation segments in scenario {scenario}").format(
                network=self.base.network, scenario=self.case_name
            ),
            sentences([*words, *self.what_was_not_judged()]),
            tone_of([*obstacles, *valves.values()], bool(self.concurrently_maintainable) and not self.basis.unjudged),
            display,
            sections,
            {"cases": every, "elements": by_element(every, self.base)}
            | affected_table(self.cases, Column("segment", _("Segment"), "count"), lambda case: case.segment),
            self.warnings,
            assumptions=[*self.assumptions(), _("Tried: each segment ({count:,}).").format(count=self.examined)],
            analysis=self.base,
            map=lambda: evolve(case_map(self, self.cases, shown=_mapped), heading=_("Segments, worst first")),
            lead=self._segments_lead(),
        )

    def _segments_lead(self) -> Lead:
        figures = harm_figures(_("Segments whose shutdown does harm"), self.obstacles, self.examined)
        if self.valve_cases is not None:
            count = len(self.valve_cases)
            figures.insert(1, Figure(_("Valves that cannot be worked on"), count, tone="bad" if count else None))
        is_known = self.concurrently_maintainable is not None
        sentence = sentences([self._verdict(), worst_sentence(self.obstacles, _name)]) if is_known else ""
        caveats = [*self.caveats(), *case_caveats(self.cases, _name)]
        return Lead(_("Isolation segments"), sentence, figures[:4], caveats)

    def _verdict(self) -> str:
        if self.concurrently_maintainable is None:
            return _("It is not known whether the network is concurrently maintainable.")
        if not self.concurrently_maintainable:
            but_valves = _("Not concurrently maintainable: the pipework can be worked on, but not every valve.")
            return but_valves if self.pipework_maintainable else _("Not concurrently maintainable.")
        if not self.timing.over_time:
            return _("Concurrently maintainable: any one segment or valve can be out without loss of service.")
        sentence = _(
            "Concurrently maintainable: any one segment or valve can be out for {duration} without loss of service."
        )
        return sentence.format(duration=duration_text(self.timing.duration or 0))

    def _load_in(self, case: SegmentCase) -> str:
        harmed = (id for kind in HARMS for id in getattr(case.loads, kind, ()))
        inside = (*case.links, *case.nodes)
        return next((id for id in (*inside, *harmed) if id in self.basis.load_ids), inside[0])

    def _shutdowns(self, cases: Sequence[SegmentCase], whole: bool = False) -> Table:
        columns = [
            Column("segment", _("Segment"), "count"),
            Column("valves", _("Valves to close")),
            Column("links", _("Links"), detail=True, element="link"),
            Column("nodes", _("Nodes"), detail=True, element="node"),
        ]
        if not whole:
            columns[1:] = [Column("shutdown", _("Shutdown"), "prose")]

        def lead(case: SegmentCase) -> Row:
            valves = named(list(map(str, case.valves)))
            if whole:
                return case.segment, valves, Several.of(case.links), Several.of(case.nodes)
            nodes = set(case.nodes)
            sources = [id for id in case.failed if id.removeprefix("node:") in nodes]
            words = _("Close {valves} to work on {parts}.") if valves else _("No valve isolates {parts}.")
            return case.segment, words.format(parts=named([*sources, *case.links] or case.nodes, whole), valves=valves)

        return case_table(cases, self.timing, columns, lead, whole)


def _name(case: SegmentCase) -> str:
    return _("segment {number}").format(number=case.segment)


def _mapped(case: SegmentCase) -> Case:
    return evolve(
        mapped(case),
        name=_("Segment {number}").format(number=case.segment),
        number=case.segment,
        excused=case.supported and (case.load_only or not case.counts),
        shut=[f"link:{id}" for id in case.links],
        owners=[*(f"link:{id}" for id in case.links), *(f"node:{id}" for id in case.nodes)],
        valves=[valve.site for valve in case.valves],
    )
