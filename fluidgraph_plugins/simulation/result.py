"""The result of a simulation, and its report."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from fluidgraph_core import AnalysisResult, Diagnostic, Doubt, Engine, RenderOptions, Situation, Solved
from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import named_doubts, plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.clock import Time, bad_time, duration_text, elapsed_text, time_of, time_text
from fluidgraph_plugins.explanation.explaining import find_load, verdict_of
from fluidgraph_plugins.inspection.runs import run_of
from fluidgraph_plugins.inspection.steps import warnings_over
from fluidgraph_plugins.outages import Trace
from fluidgraph_plugins.outages.doubts import doubts_of, merged
from fluidgraph_plugins.reporting import Display, Report, Section, maps
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.ranking import tone_of
from fluidgraph_plugins.simulation import tables
from fluidgraph_plugins.simulation.basis import NAMED, OVER_TIME_SCHEMA, Basis
from fluidgraph_plugins.simulation.emitters import emitter_caveats
from fluidgraph_plugins.simulation.events import Event, events_of
from fluidgraph_plugins.simulation.incidents import Incident
from fluidgraph_plugins.simulation.lead import run_lead
from fluidgraph_plugins.simulation.rows import (
    LoadHistory,
    TankHistory,
    known,
    load_histories,
    tank_histories,
    undelivered_volumes,
)
from fluidgraph_plugins.simulation.scores import run_scores
from fluidgraph_plugins.simulation.series import Columns, Ids, Series
from fluidgraph_plugins.studies import Excerpt, Page, Result, Scores
from fluidgraph_plugins.studies.replies import unknown_ids
from fluidgraph_plugins.studies.results import Data

_SWITCHED = ("open", "active", "closed", "failed")


@frozen(kw_only=True, repr=False, eq=False)
class SimulationResult(Result):
    """Times are seconds from the start of the run. Rows are made when they are first read."""

    study: ClassVar[str] = "simulate"
    table_names: ClassVar[Sequence[str]] = (
        "loads",
        "tanks",
        "events",
        "levels",
        "pressures",
        "heads",
        "flows",
        "statuses",
    )
    newest_schema: ClassVar[int] = OVER_TIME_SCHEMA

    engine: Engine = field()
    situation: Situation
    """What it has out of service is so in the outage, or throughout."""
    incident: Incident
    start: int
    duration: int
    until: int
    basis: Basis
    trace: Trace
    normal: Callable[[], Trace] | None = None
    """Gives the same hours without the outage."""
    recovery: int = 0
    beyond: NDArray[np.void] | None = None
    """The figures of the whole outage and its recovery, where the run ends before that and has found no harm."""

    @property
    def supported(self) -> bool:
        """Whether the run was solved to its end."""
        return self.trace.supported

    @property
    def failed(self) -> tuple[str, ...]:
        situation = self.situation
        return tuple(situation.network.graph.references[each] for each in sorted(situation.failed | situation.closed))

    @property
    def first_harm(self) -> float | None:
        """From the start of the outage until a load is worse off than in normal running."""
        return nullable(self._figures["first_harm"])[0]

    @property
    def first_dry(self) -> float | None:
        return nullable(self._figures["first_dry"])[0]

    @property
    def lost_volume(self) -> float | None:
        """Through a burst."""
        return known(self.trace, self.trace.figures["lost_volume"])[0] if self.incident.burst else 0.0

    @property
    def _is_eventful(self) -> bool:
        """Whether it is more than normal running."""
        return bool(self.failed or self.incident or self.basis.given)

    @property
    def _draws_in_full(self) -> bool:
        return self.basis.demand_model == "fixed" and (self.basis.outage_demand == "fixed" or not self._is_eventful)

    @property
    def _figures(self) -> NDArray[np.void]:
        return self.trace.figures if self.beyond is None else self.beyond

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """At any time of the run, outage or none."""
        return merged([named_doubts(self.situation.network, self.trace.doubted), self.new_doubts])

    @property
    def new_doubts(self) -> tuple[Doubt, ...]:
        """As a sweep charges the outage with them."""
        return doubts_of(self._figures, self.situation.network.graph.references)[0]

    @cached_property
    def undelivered_volume(self) -> float | None:
        return known(self.trace, undelivered_volumes(self.situation.network, self.trace).sum(keepdims=True))[0]

    @cached_property
    def times(self) -> list[float]:
        return list(self.trace.times.tolist())

    @cached_property
    def tanks(self) -> Sequence[TankHistory]:
        return tank_histories(self.situation.network, self.trace)

    @cached_property
    def loads(self) -> Sequence[LoadHistory]:
        return load_histories(self.situation.network, self.trace)

    @cached_property
    def events(self) -> Sequence[Event]:
        return events_of(self.situation.network, self.trace)

    @cached_property
    def warnings(self) -> list[Diagnostic]:
        found = [
            *self.incident.caveats,
            *self.basis.caveats(),
            *self.situation.network.warnings,
            *self.situation.warnings,
        ]
        found += emitter_caveats(self.situation.network, self.trace.pressure)
        if len(self.trace.times):
            found += warnings_over(self.engine, run_of(self.situation.network, self.trace), self.solved_at)
        if obstacle := self.trace.obstacle:
            code = obstacle.code or "no_steady_state"
            found.insert(0, Diagnostic(code, "warning", obstacle.reason, suggestion=obstacle.suggestion))
        return found

    @property
    def passes(self) -> bool:
        """Whether the outage is known to do no harm or, with none, every load to be served throughout."""
        if self._is_eventful:
            sound = self.first_harm is None or self._harms_only_spares
        else:
            sound = self.basis.are_spare([load.load_id for load in self.loads if load.status != "NORMAL"])
        solved = self.supported and bool(self._figures["supported"].all())
        sound = sound and not (self.new_doubts if self._is_eventful else self.doubts)
        return sound and solved and self.basis.conclusive and self.basis.are_spare(self.basis.put_out)

    @property
    def _harms_only_spares(self) -> bool:
        """Whether the services can spare all the loads that it harms, and the run has seen the whole of that."""
        harmed = [load.load_id for load in self.loads if load.first_harm is not None]
        services, is_whole = self.basis.services, self.until >= self.start + self.duration + self.recovery
        if not (services and is_whole and self.beyond is None and services.covered[self.basis.marked(harmed)].all()):
            return False
        return not self.trace.services_out(services, self.start).any()

    @cached_property
    def _series(self) -> Series:
        return Series(self.situation.network, self.trace, self.solved_at)

    def pressures(self, nodes: Ids = None) -> Columns:
        """For `pandas.DataFrame(run.pressures(), run.times)`, as are the next three. By default, of every node."""
        return self._series.pressures(nodes)

    def heads(self, nodes: Ids = None) -> Columns:
        return self._series.heads(nodes)

    def flows(self, links: Ids = None) -> Columns:
        return self._series.flows(links)

    def statuses(self, elements: Ids = None) -> Columns:
        """A link's `open`, `active`, `closed` or `failed`, and a load's status."""
        return self._series.statuses(elements)

    def at(self, time: Time) -> AnalysisResult:
        """The network as it stands at a time of the run."""
        return self.engine.result(self.solved_at(time_of(self.situation.network, time, "at", after=self.start)))

    def solved_at(self, seconds: int) -> Solved:
        if seconds > self.until:
            message = _("The run ends at {until}, before {time}.")
            message = message.format(until=elapsed_text(self.until), time=elapsed_text(seconds))
            raise bad_time("at", message, _("Choose an earlier time, or run for longer with --until."))
        solved = self.trace.solved_at(seconds)
        out, closed = frozenset(solved.situation.outage), self.situation.closed
        return evolve(
            solved, situation=evolve(self.situation, network=solved.network, failed=out - closed, closed=out & closed)
        )

    def summary(self) -> dict[str, Any]:
        return {
            "schema_version": OVER_TIME_SCHEMA,
            "study": self.study,
            "network": self.situation.network.name,
            "scenario_id": self.situation.scenario_id,
            "failed": list(self.failed),
            "burst": self.incident.burst and self.incident.burst.to_dict(self.situation.network),
            "supported": self.supported,
            "start": self.start,
            "duration": self.duration,
            "recovery": self.recovery,
            "until": self.until,
            "first_harm": self.first_harm,
            "first_dry": self.first_dry,
            "undelivered_volume": self.undelivered_volume,
            "lost_volume": self.lost_volume,
            **self.basis.counted([load.load_id for load in self.loads if load.first_out is not None]),
            "passes": self.passes,
            **self.basis.to_dict(),
            "doubts": plain_rows(self.doubts),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {
            "warnings": [warning.to_dict() for warning in self.warnings],
            "times": self.times,
            "tanks": [tank.to_dict() for tank in self.tanks],
            "loads": plain_rows(self.loads),
            "events": plain_rows(self.events),
        }

    @classmethod
    def scores_of(cls, data: Data) -> Scores:
        return run_scores(data)

    def to_reply(self, excerpt: Excerpt) -> Reply:
        loads, tanks, events = (
            tables.worst_first(self.loads),
            [tank.to_dict() for tank in self.tanks],
            list(self.events),
        )
        data, warnings, is_narrowed = self.summary(), self.warnings, excerpt.element is not None
        data |= {"loads_out": sum(load.first_out is not None for load in loads), "unjudged": Page(self.basis.unjudged)}
        if excerpt.element is not None:
            id, graph = excerpt.element.removeprefix("node:"), self.situation.network.graph
            warnings += unknown_ids([id], [*graph.node_ids, *graph.references])
            loads, tanks = [load for load in loads if load.load_id == id], [t for t in tanks if t["node_id"] == id]
            events = [event for event in events if event.element.removeprefix("node:") == id]
            if loads and loads[0].first_out is not None:
                state = self.at(loads[0].first_out)
                data["explanation"] = str(verdict_of(state, find_load(state, id)))
        if excerpt.whole or (tanks and is_narrowed):
            data["times"] = excerpt.page(self.times)
        for tank in tanks:
            levels = tank.pop("levels")
            tank |= {"levels": excerpt.page(levels)} if "times" in data else {}
        tanks.sort(key=lambda tank: (tank["empty_at"] is None, tank["empty_at"]))
        lists = {
            "loads": excerpt.page(loads, rank=_first_harmed_first),
            "tanks": Page(tanks, how="Call again with element."),
        }
        return Reply(data | lists | {"events": excerpt.page(events)}, warnings)

    def to_report(self, options: RenderOptions) -> Report:
        network, first = self.situation.network, self.at(0)
        display = Display.of(options, network.fluid.density, self.basis.clock_start)
        loads, tanks = tables.load_table(self.loads), tables.tank_table(self.tanks)
        events = tables.event_table(self.events)
        sections = [Section(_("Loads"), table=loads)]
        if self.tanks:
            bands = [(self.start, self.start + self.duration, _("Outage"))] if self._has_outage else []
            sections.append(Section(_("Tanks"), table=tanks, chart=tables.level_chart(self.times, self.tanks, bands)))
        if self.events:
            sections.append(Section(_("Events"), table=events))
        tone = tone_of(load.status for load in self.loads)
        return Report(
            _("{network}: simulation of scenario {scenario}").format(
                network=network.name, scenario=self.situation.scenario_id
            ),
            sentences([*self.basis.faults(), *self._conclusion(display), self.basis.unrated_sentence()]),
            "bad" if self.first_harm is not None else "warning" if tone == "good" and not self.passes else tone,
            display,
            sections,
            {"loads": loads, "tanks": tanks, "events": events, "levels": tables.level_table(self.times, self.tanks)},
            self.warnings,
            assumptions=[*self.outage_assumed(), *self.basis.assumptions()],
            analysis=first,
            on_request=self._series.tables,
            map=lambda: maps.Map(first, timeline=self._timeline() if self.times else None),
            lead=run_lead(
                self.failed, self.loads, self.undelivered_volume, self.basis, self.supported, self.new_doubts
            ),
        )

    def __repr__(self) -> str:
        return f"<SimulationResult {self.situation.network.name!r}, until {elapsed_text(self.until)}>"

    def _when(self, seconds: float) -> str:
        return time_text(seconds, self.basis.clock_start)

    def _conclusion(self, display: Display) -> Iterator[str]:
        yield from in_doubt(self.new_doubts)
        if obstacle := self.trace.obstacle:
            yield from (_("The run ends early, so what follows is not known to be harmless."), obstacle.reason)
        if self.first_harm is not None and self.beyond is not None:
            yield _("The outage does harm at {time}, after this run ends. See it with a later --until.").format(
                time=self._when(self.start + self.first_harm)
            )
        elif self.first_harm is not None:
            harmed = sorted((load.first_harm, load.load_id) for load in self.loads if load.first_harm is not None)
            later = _("The outage first does harm at {time}, after {delay}. It harms {loads}.")
            yield (
                later if self.first_harm else _("The outage does harm at once, at {time}. It harms {loads}.")
            ).format(
                time=self._when(self.start + self.first_harm),
                delay=duration_text(self.first_harm),
                loads=listing([id for _first, id in harmed], NAMED),
            )
            if self._harms_only_spares:
                yield _("Their services can spare them.")
            if self.first_dry is not None and self.first_dry > self.first_harm:
                yield _("The first load is dry after {delay}.").format(delay=duration_text(self.first_dry))
        elif self.supported and not self._figures["supported"].all():
            yield _("What follows this run has no solution, so the outage is not known to be harmless.")
        elif self._is_eventful and self.passes:
            yield _("The outage harms no load.")
            if self.tanks and self.beyond is None and self.until <= self.start + self.duration:
                yield _("The run ends with the outage, and drained tanks can do harm after it: see --until.")
        if out := [load.first_out for load in self.loads if load.first_out is not None]:
            yield _(
                "Loads out of service at some time: {count:,} of {total:,}, the first at {time}. Undelivered: {volume}."
            ).format(
                count=len(out),
                total=len(self.loads),
                time=self._when(min(out)),
                volume=display.quantity("volume", self.undelivered_volume),
            )
            if self._draws_in_full and any(load.status == "LOW_PRESSURE" for load in self.loads):
                yield _("That leaves out what low pressure withholds, since each fixed demand is drawn in full.")
        elif self.supported and self.loads:
            yield _("Every load is supplied throughout ({total} of {total}).").format(total=len(self.loads))
        yield from self.basis.people([load.load_id for load in self.loads if load.first_out is not None])
        if self.incident.burst:
            yield _("The burst loses {volume}.").format(volume=display.quantity("volume", self.lost_volume))
        if emptied := sorted((tank.empty_at, tank.node_id) for tank in self.tanks if tank.empty_at is not None):
            names = [_("{id} at {time}").format(id=id, time=self._when(time)) for time, id in emptied]
            yield _("Tanks that run empty: {tanks}.").format(tanks=listing(names, NAMED))

    def outage_assumed(self) -> Iterator[str]:
        yield _("Time: from {start} to {end}.").format(start=self._when(0), end=self._when(self.until))
        if self.failed:
            yield _("Outage: {ids}, from {start} for {duration}.").format(
                ids=listing(self.failed), start=self._when(self.start), duration=duration_text(self.duration)
            )
        elif not self._is_eventful:
            yield _("Outage: none. Name what goes out of service with --fail.")
        if burst := self.incident.burst:
            yield sentences(burst.assumptions(self.situation.network))

    @property
    def before(self) -> AnalysisResult:
        """Normal running as the outage starts."""
        return self.engine.result(self.normal().solved_at(self.start)) if self.normal else self.at(0)

    @property
    def _has_outage(self) -> bool:
        return bool(self.failed or self.incident)

    def _steps(self, trace: Trace) -> maps.Timeline:
        return maps.Timeline(
            times=trace.times.tolist(),
            pressures=trace.pressure,
            flows=trace.flow,
            loads=self.basis.load_ids,
            statuses=trace.statuses,
            tanks=[tank.node_id for tank in self.tanks],
            levels=trace.levels,
        )

    def _timeline(self) -> maps.Timeline:
        harmed = {load.load_id: self.start + load.first_harm for load in self.loads if load.first_harm is not None}
        return evolve(
            self._steps(self.trace),
            normal=self._steps(self.normal()) if self.normal and self._has_outage else None,
            harmed=harmed if self._has_outage else None,
            emptied=[tank.node_id for tank in self.tanks if tank.empty_at is not None],
            events=[
                maps.TimelineEntry(e.time, e.element, e.description, e.state if e.state in _SWITCHED else None)
                for e in self.events
            ],
            outage=(self.start, self.start + self.duration) if self._has_outage else None,
        )


def _first_harmed_first(loads: Sequence[LoadHistory]) -> list[LoadHistory]:
    """It may lose little, and so come last, yet it is the one that sets the time to act."""
    harmed = (load for load in loads if load.first_harm is not None)
    first = min(harmed, key=lambda load: load.first_harm or 0.0, default=None)
    return sorted(loads, key=lambda load: load is not first)
