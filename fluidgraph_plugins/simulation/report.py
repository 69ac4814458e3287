"""A simulation in words, tables and a map over time."""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.clock import duration_text, time_text
from fluidgraph_plugins.outages import Trace
from fluidgraph_plugins.reporting import Display, Report, Section, maps
from fluidgraph_plugins.reporting.doubts import in_doubt
from fluidgraph_plugins.reporting.ranking import tone_of
from fluidgraph_plugins.simulation import tables
from fluidgraph_plugins.simulation.basis import NAMED
from fluidgraph_plugins.simulation.events import Event
from fluidgraph_plugins.simulation.lead import run_lead
from fluidgraph_plugins.simulation.result import Simulation
from fluidgraph_plugins.simulation.rows import (
    in_order_of_harm,
)

_SWITCHED = ("open", "active", "closed", "failed")


class SimulationResult(Simulation):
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

    @property
    def _draws_in_full(self) -> bool:
        return self.basis.demand_model == "fixed" and (self.basis.outage_demand == "fixed" or not self._is_eventful)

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
            harmed = in_order_of_harm(self.loads)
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
            events=[maps.TimelineEntry(e.time, e.element, e.description, self._drawn_as(e)) for e in self.events],
            outage=(self.start, self.start + self.duration) if self._has_outage else None,
        )

    def _drawn_as(self, event: Event) -> str | None:
        if event.state == "failed" and event.element in self._only_shut:
            return "closed"
        return event.state if event.state in _SWITCHED else None

    @cached_property
    def _only_shut(self) -> set[str]:
        """What a crew shuts with a failure, and is sound itself."""
        incident, references = self.incident, self.situation.network.graph.references
        broken = {*incident.names, references[incident.burst.link]} if incident.burst else set(incident.names)
        return {references[element] for element in incident.out} - broken
