"""The result of a reliability study, and its report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from attrs import asdict, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import figure
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.explanation.explaining import find_load
from fluidgraph_plugins.outages.doubts import merged
from fluidgraph_plugins.reliability.cut_sets.loads import (
    Bounds,
    DoubtfulCase,
    Failures,
    LoadReliability,
    Outage,
    ServiceReliability,
)
from fluidgraph_plugins.reliability.cut_sets.tables import cut_set_table, element_table, importance_table, load_table
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.map import case_map
from fluidgraph_plugins.reliability.sweeps.tables import left_on_storage, not_known_harmless, not_solved, together
from fluidgraph_plugins.reporting import Column, Figure, Lead, Report, Section, Table
from fluidgraph_plugins.reporting.assumptions import elements_assumed
from fluidgraph_plugins.reporting.doubts import doubt_sentences
from fluidgraph_plugins.simulation.basis import NAMED, OVER_TIME_SCHEMA
from fluidgraph_plugins.studies import Excerpt, Page, Scores
from fluidgraph_plugins.studies.results import Data, Values, is_judged, number, unsolved_total

_LISTS = ("single_points_of_failure", "cut_sets", "storage_sets", "importance")


@frozen
class Gap:
    """The probability of the states that make the gap between the bounds for every load."""

    not_enumerated: float
    unsolved: float
    not_simulated: float = 0.0
    """The part of the examined states that outlasts the outage."""
    doubtful: float = 0.0
    """The examined states that have a doubt. They widen the gap of the loads that they seem to serve."""


@frozen(kw_only=True, repr=False)
class ReliabilityResult(StudyResult):
    study: ClassVar[str] = "reliability"
    table_names: ClassVar[Sequence[str]] = ("loads", "cut_sets", "services", "importance", "elements")

    order: int
    examined: int
    elements: tuple[str, ...]
    """Those that were failed."""
    partial: bool
    """Whether others could have failed too, so that cut sets and N+1 do not speak of the whole network."""
    without_rates: tuple[str, ...]
    """The elements that count as never failing in the probabilities. They still appear in cut sets."""
    unsolved: Sequence[Failures]
    doubtful: Sequence[DoubtfulCase]
    """The smallest combinations that have a doubt, and seem to leave something in service."""
    doubt: Gap | None
    any_load: Outage
    """For the loss of at least one of the `judged` that are in service to begin with."""
    loads: Sequence[LoadReliability]
    """In the network's order."""
    services: Sequence[ServiceReliability]
    demands: Sequence[float]
    """Each load's mean demand in normal running."""
    cases: Sequence[SweepCase]
    """For the map, worst first: each set that is minimal for some load, or unsolved, with all the loads it harms."""

    @property
    def judged(self) -> list[LoadReliability]:
        """What the verdict is about: the services, and the loads that belong to none."""
        return [*self.services, *(load for load in self.loads if not load.services)]

    @property
    def harmful(self) -> bool:
        """The verdict is N+1, whatever the order: every network has cut sets at some order."""
        unknown = [*self.unsolved, *(case.failed for case in self.doubtful)]
        return any(len(each) <= 1 for each in unknown) or any(row.n_plus_1 is False for row in self.judged)

    def worst_first(self, rows: Iterable[LoadReliability] | None = None) -> list[LoadReliability]:
        """By default, the loads."""

        def badness(load: LoadReliability) -> tuple[float, ...]:
            bounds = load.outage.unavailability or Bounds(0.0, 0.0)
            stored = 0.0 if self.timing.over_time else load.outage.on_storage or 0.0
            counts = (len(load.single_points_of_failure), not load.n_plus_1, len(load.cut_sets))
            return (load.cut_sets == ((),), bounds.low + stored, *counts)

        return sorted(self.loads if rows is None else rows, key=badness, reverse=True)

    def summary(self) -> dict[str, Any]:
        return StudyResult.summary(self) | {
            "schema_version": OVER_TIME_SCHEMA,
            "order": self.order,
            "examined": self.examined,
            "elements": list(self.elements),
            "partial": self.partial,
            "without_rates": list(self.without_rates),
            "unsolved": list(map(list, self.unsolved)),
            "doubtful": [case.to_dict() for case in self.doubtful],
            "doubt": self.doubt and asdict(self.doubt),
            "any_load": self.any_load.to_dict(),
            "services": [service.to_dict() for service in self.services],
        }

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        judged = [*data.get("services", ()), *(load for load in data["loads"] if not load.get("services"))]
        loads = {(str(load["load_id"]),): load for load in judged}
        singles = Column("single_points_of_failure", _("Single points of failure"), "count")
        measures: list[tuple[Column, Values]] = [(singles, {id: len(load[singles.key]) for id, load in loads.items()})]
        exposed = sum(load["n_plus_1"] is not True for load in loads.values())
        totals: list[tuple[Column, float | None]] = [
            (Column("not_n_plus_1", _("Loads not shown to be N+1"), "count"), exposed)
        ]
        if bounds := data["any_load"]["hours_per_year"]:
            hours = Column("most_hours_per_year", _("Hours out a year, at most"), "number")
            measures.insert(0, (hours, {id: number(load["hours_per_year"]["high"]) for id, load in loads.items()}))
            totals.append((hours, number(bounds["high"])))
        totals.append(unsolved_total(len(data["unsolved"])))
        element = Column("load_id", _("Load"), element="load")
        return Scores(totals, element, measures, bool(data.get("passes")), is_judged=is_judged(data))

    def reply_fields(self, excerpt: Excerpt) -> dict[str, Any]:
        verdicts, how = Counter(load.n_plus_1 for load in self.judged), "The command line lists them all."
        data: dict[str, Any] = {
            "n_plus_1_counts": {"yes": verdicts[True], "no": verdicts[False], "unknown": verdicts[None]},
            "elements": Page(self.elements, share=0.5, how=how),
            "doubtful": Page(self.doubtful, share=0.2, how=how),
            "without_rates": Page(self.without_rates, share=0.5, how=how),
        }
        data["services"] = Page(self.worst_first(self.services), share=0.3, spell=_briefly, how=how)
        if (id := excerpt.element) is None:
            return data | {"loads": excerpt.page(self.worst_first(), spell=_briefly)}
        if id not in (*self.basis.load_ids, *self.basis.services.ids):  # even if it draws nothing as the outage starts
            id = find_load(self.base, id).load_id
        row = next(load for load in (*self.services, *self.loads) if load.load_id == id).to_dict()
        return data | {
            "loads": [row | {key: Page(row[key], excerpt.offset, excerpt.limit) for key in _LISTS if row[key]}]
        }

    def to_report(self, options: RenderOptions) -> Report:
        loads, rated, lasts = self.worst_first(), self.doubt is not None, self.timing.over_time
        services, judged = self.worst_first(self.services), self.judged
        tables = {"loads": load_table(loads, rated, whole=True), "cut_sets": cut_set_table([*services, *loads])}
        if services:
            tables["services"] = load_table(services, rated, whole=True)
        alone, covered = [load for load in loads if not load.services], [load for load in loads if load.services]
        parts = ((_("Services"), services), (_("Loads"), alone), (_("Loads of the services"), covered))
        sections = [
            Section(title, table=load_table(rows, rated, whole=False, storage=not lasts), detail=rows is covered)
            for title, rows in parts
            if rows
        ]
        if self.doubtful:
            rows = [(together(case.failed), sentences(doubt_sentences(case.doubts))) for case in self.doubtful]
            columns = [Column("failed", _("Failed"), "reference"), Column("doubts", _("Why"), "prose")]
            sections.append(Section(_("In doubt"), table=Table(columns, rows)))
        if rated:
            tables |= {
                "importance": importance_table([*services, *loads]),
                "elements": element_table(self.any_load, judged, self._demands_of_judged()),
            }
        if self.any_load.importance:
            note = _(
                "For the loss of any load. Birnbaum: how much an element's failure adds to the chance of that loss."
            )
            share = _("Fussell-Vesely: the share of the loss in which the element has a part.")
            sections.append(Section(_("Elements that matter most"), [sentences([note, share])], tables["elements"]))
        verdicts = Counter(load.n_plus_1 for load in judged)
        words = [*self._redundancy(judged), *self._availability([*services, *alone]), *self.what_was_not_judged()]
        return Report(
            _("{network}: reliability of scenario {scenario}").format(
                network=self.base.network, scenario=self.case_name
            ),
            sentences([*self.before_any_failure(), *words]),
            "bad" if verdicts[False] else "warning" if verdicts[None] or self._in_doubt else "good",
            self.display(options),
            [*sections, Section(_("Basis"), items=list(self._coverage()))],
            tables,
            self.warnings,
            assumptions=[*self.assumptions(), elements_assumed(self.elements, self.partial, bool(self.basis.groups))],
            analysis=self.base,
            map=lambda: case_map(self, self.cases, self.elements),
            lead=self._lead(),
        )

    def _lead(self) -> Lead:
        judged = self.judged
        verdicts, untried = Counter(row.n_plus_1 for row in judged), self.not_among(self.elements)
        points = [point for row in judged for point in row.single_points_of_failure]
        label = _("Services and loads that are N+1") if self.services else _("Loads that are N+1")
        figures = [
            Figure(label, verdicts[True], of=len(judged), tone="bad" if verdicts[False] else None),
            Figure(_("Single points of failure"), len(set(points)), tone="bad" if points else None),
        ]
        if hours := self.any_load.hours_per_year:
            figures.append(Figure(_("Hours a year with service interrupted"), _range(hours)))
        sentence = ""
        if verdicts[False] and points:
            sentence = _("Single points of failure, those of most loads first: {ids}.").format(ids=_commonest(points))
        elif verdicts[True] == len(judged) and not self._in_doubt:
            sentence = _("Service withstands any single failure.")
        unsolved = [together(failures) for failures in self.unsolved if failures]
        caveats = [
            *self.caveats(len(untried) * self.partial),
            not_solved(unsolved) if unsolved else None,
            sentences(self._doubts()),
        ]
        return Lead(_("Reliability"), sentence, figures, caveats)

    def _demands_of_judged(self) -> list[float]:
        """A service's is that of all its loads."""
        of_services = [sum(self.demands[load] for load in places.tolist()) for places in self.basis.services.places]
        return [*of_services, *(flow for load, flow in zip(self.loads, self.demands, strict=True) if not load.services)]

    @property
    def _in_doubt(self) -> bool:
        return bool(self.unsolved) or self.partial or not self.basis.conclusive

    def _redundancy(self, judged: Sequence[LoadReliability]) -> Iterator[str]:
        if self.timing.over_time:
            of_services = _("Services that withstand any single failure for {duration} (N+1): {count:,} of {total:,}.")
            of_loads = _("Loads that withstand any single failure for {duration} (N+1): {count:,} of {total:,}.")
        else:
            of_services = _("Services that withstand any single failure (N+1): {count:,} of {total:,}.")
            of_loads = _("Loads that withstand any single failure (N+1): {count:,} of {total:,}.")
        duration, verdicts = duration_text(self.timing.duration or 0), Counter(row.n_plus_1 for row in judged)
        for sentence, rows in ((of_services, self.services), (of_loads, judged[len(self.services) :])):
            if rows:
                yield sentence.format(
                    duration=duration, count=sum(row.n_plus_1 is True for row in rows), total=len(rows)
                )
        if self.partial:
            yield _("That counts only failures of {ids}.").format(ids=listing(self.elements, NAMED))
        if verdicts[None]:
            sentence = _("Loads and services for which that is not known: {count:,}.")
            sentence = sentence if self.services else _("Loads for which that is not known: {count:,}.")
            yield sentence.format(count=verdicts[None])
        if points := _commonest(point for load in judged for point in load.single_points_of_failure):
            yield _("Single points of failure, those of most loads first: {ids}.").format(ids=points)
        points = _commonest(some[0] for load in judged for some in load.storage_sets if len(some) == 1)
        if points and not self.timing.over_time:
            yield left_on_storage(points)
        if unsolved := [together(failures) for failures in self.unsolved if failures]:
            yield not_solved(unsolved)
        yield from self._doubts()

    def _doubts(self) -> Iterator[str]:
        """Only those of single failures bear on N+1."""
        if singles := [case for case in self.doubtful if len(case.failed) == 1]:
            points = {point for row in self.judged for point in row.single_points_of_failure}
            names = [together(case.failed) for case in singles]
            if unknown := [name for name in names if name not in points]:
                yield not_known_harmless(unknown)
            if harmful := [name for name in names if name in points]:
                sentence = _("In doubt, and so may harm more loads than were found: {cases}.")
                yield sentence.format(cases=listing(harmful, NAMED))
            yield from doubt_sentences(merged(case.doubts for case in singles))

    def _availability(self, loads: Sequence[LoadReliability]) -> Iterator[str]:
        if loads and (hours := self.any_load.hours_per_year):
            sentence = _("Expected hours a year in which failures put some load out of service: {hours}.")
            if self.services:
                sentence = _("Expected hours a year in which failures interrupt service: {hours}.")
            yield sentence.format(hours=_range(hours))
        out = [(bounds, load.load_id) for load in loads if (bounds := load.outage.hours_per_year) and bounds.low]
        if out and not (self.services and len(loads) == 1):
            hours, id = max(out, key=lambda pair: pair[0].low)
            sentence = _("The least available load is {id}, out for {hours} hours a year.")
            if id in self.basis.services.ids:
                sentence = _("The least available service is {id}, out for {hours} hours a year.")
            if len(tied := [other for bounds, other in out if _range(bounds) == _range(hours)]) > 1:
                sentence = _("The least available are {id}, each out for {hours} hours a year.")
            yield sentence.format(id=listing(tied, 2 * NAMED), hours=_range(hours))
        if (stored := self.any_load.storage_hours_per_year) and not self.timing.over_time:
            yield _(
                "For a further {hours} hours a year, failures leave loads on tanks alone. "
                "Any of these that outlast the tanks are lost as well."
            ).format(hours=figure(stored, 2))

    def _coverage(self) -> Iterator[str]:
        yield _("Cases examined: {total:,}, with up to {order} of {elements:,} elements failed.").format(
            total=self.examined, order=self.order, elements=len(self.elements)
        )
        if self.doubt is None:
            yield _(
                "Nothing in service has both a failure_rate and a repair_time, so unavailability has no value (null)."
            )
            return
        yield _(
            "The high bounds include the chance of a state that was not examined ({unseen:.2g}) or not solved "
            "({unsolved:.2g})."
        ).format(unseen=self.doubt.not_enumerated, unsolved=self.doubt.unsolved)
        if self.doubt.not_simulated:
            sentence = _(
                "They also include repairs that outlast the outage ({chance:.2g}); a longer --for covers those."
            )
            yield sentence.format(chance=self.doubt.not_simulated)
        if self.doubt.doubtful:
            yield _("They also include states that are in doubt ({chance:.2g}).").format(chance=self.doubt.doubtful)
        if self.without_rates:
            yield _("These have no rates and count as never failing: {ids}.").format(ids=listing(self.without_rates))


def _commonest(ids: Iterable[str]) -> str:
    return listing([id for id, _count in Counter(ids).most_common()], NAMED)


def _range(bounds: Bounds) -> str:
    low, high = figure(bounds.low, 2), figure(bounds.high, 2)
    return low if low == high else _("{low} to {high}").format(low=low, high=high)


def _briefly(loads: Sequence[LoadReliability]) -> list[dict[str, Any]]:
    rows = (load.to_dict() for load in loads)
    return [row | {key: Page(row[key], how="Call again with load_id.") for key in _LISTS if row[key]} for row in rows]
