"""The result of a simulation."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import NDArray

from fluidgraph_core import AnalysisResult, Diagnostic, Doubt, Engine, Situation, Solved
from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import _
from fluidgraph_core.results import named_doubts, plain_rows
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.clock import Time, bad_time, elapsed_text, time_of
from fluidgraph_plugins.explanation.explaining import find_load, verdict_of
from fluidgraph_plugins.inspection.runs import run_of
from fluidgraph_plugins.inspection.steps import warnings_over
from fluidgraph_plugins.outages import Trace
from fluidgraph_plugins.outages.doubts import doubts_of, merged
from fluidgraph_plugins.simulation import tables
from fluidgraph_plugins.simulation.basis import OVER_TIME_SCHEMA, Basis
from fluidgraph_plugins.simulation.emitters import emitter_caveats
from fluidgraph_plugins.simulation.events import Event, events_of
from fluidgraph_plugins.simulation.incidents import Incident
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


@frozen(kw_only=True, repr=False, eq=False)
class Simulation(Result):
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

    def __repr__(self) -> str:
        return f"<SimulationResult {self.situation.network.name!r}, until {elapsed_text(self.until)}>"

    @property
    def before(self) -> AnalysisResult:
        """Normal running as the outage starts."""
        return self.engine.result(self.normal().solved_at(self.start)) if self.normal else self.at(0)


def _first_harmed_first(loads: Sequence[LoadHistory]) -> list[LoadHistory]:
    """It may lose little, and so come last, yet it is the one that sets the time to act."""
    harmed = (load for load in loads if load.first_harm is not None)
    first = min(harmed, key=lambda load: load.first_harm or 0.0, default=None)
    return sorted(loads, key=lambda load: load is not first)
