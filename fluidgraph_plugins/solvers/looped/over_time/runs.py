"""Normal running, and the outages that start from it, through the time loop."""

from typing import cast

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from fluidgraph_core import Engine, InputError, Network, Obstacle, Situation, Solved, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.outages import (
    GIVE_OR_TAKE,
    LEAST_MARK,
    OUTAGE,
    Baseline,
    Harm,
    Marks,
    Service,
    StateChange,
    Trace,
    blank_figures,
    marks_after,
)
from fluidgraph_plugins.outages.marks import MARK
from fluidgraph_plugins.solvers.looped.analysis import solve_one
from fluidgraph_plugins.solvers.looped.equivalent_cases import EquivalentCases
from fluidgraph_plugins.solvers.looped.kernels.schedule import History
from fluidgraph_plugins.solvers.looped.over_time import tracing
from fluidgraph_plugins.solvers.looped.over_time.driver import NEVER, TimeLoop
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE
from fluidgraph_plugins.solvers.looped.tallying import harm_in, tally_for, with_cases


class LoopedRuns:
    def __init__(self, engine: Engine, situation: Situation, start: int, until: int) -> None:
        self._engine, self._situation, self._start, self._until = engine, situation, start, until
        timed = situation.network.derived(TimedModel)
        self._model = model = timed.model
        self._loop, scope = TimeLoop(timed, situation), model.scope
        self.loads = scope.loads
        unrated = np.isnan(scope.min_pressure) & (np.arange(len(self.loads)) < len(timed.demands.loads))
        no_marks = Marks(np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros((1, 0), MARK))
        clean = Baseline(unrated * np.uint8(Status.UNRATED), np.zeros(len(unrated), bool), no_marks, False)

        tally = with_cases(tally_for(model, clean, over_time=True), 1, True, len(model.plan.tanks))
        outage = np.array([(until, NEVER, until + GIVE_OR_TAKE)], OUTAGE)  # a step falls on its start
        self._normal, self._ended = self._loop.record(model, tally, NO_FAILURE, outage, None, start - GIVE_OR_TAKE)
        self.baseline = evolve(clean, stored=tally.stored[0], marks=self._marks() or no_marks)

        first, last = self._rows(start, until)
        self._usually_empty = (self._normal.volume[first:last] <= model.plan.tanks["empty_below"]).any(axis=0)
        self._same: EquivalentCases | None = None

    def normal(self) -> Trace:
        history = tracing.part(self._normal, *self._rows(self._start, self._until))
        figures, outage = blank_figures(1, over_time=True), np.array([(NEVER, NEVER, self._until)], OUTAGE)
        obstacle = self._ended[1] if self._ended and self._ended[0] <= self._until else None
        figures["supported"] = obstacle is None
        return self._trace(self._model, self.baseline, history, obstacle, figures, NO_FAILURE, outage)

    def network_at(self, seconds: int) -> Network:
        if self._ended and self._ended[0] <= seconds:
            raise InputError.of("no_steady_state", self._ended[1].reason, self._ended[1].suggestion)
        tally = tally_for(self._model, self.baseline, over_time=True)
        inputs = self._loop.inputs_at(self._model, tally, self._normal, self._rows(seconds, seconds)[0])
        return tracing.network_in(self._model, inputs, seconds)

    def judge(
        self,
        baseline: Baseline,
        failures: Ints,
        outages: NDArray[np.void],
        detailed: bool,
        spared: Flags,
        stop_at_first_harm: bool,
    ) -> Harm:
        if self._same is None:
            diverted_flow = np.fmax.reduce(np.abs(self._normal.flow), axis=0, initial=0.0)
            self._same = EquivalentCases(
                self._model, np.append(diverted_flow, np.full(len(self._model.network.nodes), np.inf))
            )
        first, distinct, place = self._same.distinct(failures, outages.view((np.int64, 3)))
        outages = outages[first]

        def judged(model: Model, cases: Flags | slice, abort_on_low_pressure: bool) -> Harm:
            tally = with_cases(tally_for(model, baseline, True), len(distinct[cases]), detailed, len(model.plan.tanks))
            tally.loads["spared"] = spared
            if len(tally.figures) and self._reaches(outages["start"][cases].min()):
                self._loop.judge(
                    model,
                    tally,
                    distinct[cases],
                    outages[cases],
                    self._normal,
                    abort_on_low_pressure,
                    stop_at_first_harm,
                )
            return self._finished(harm_in(tally, model, baseline.statuses, detailed, over_time=True))

        reruns = baseline.shrinking and not self._model.driven_loads
        harm = judged(self._model, slice(None), reruns)
        if reruns and (again := ~harm.figures["supported"]).any():
            harm.put(again, judged(self._model.pressure_driven, again, False))
        return harm.take(place)

    def trace(self, baseline: Baseline, failures: Ints, outage: NDArray[np.void]) -> Trace:
        start, reruns = int(outage["start"][0]), baseline.shrinking and not self._model.driven_loads
        if not self._reaches(start):
            return self.normal()
        for abort_on_low_pressure in (reruns, False):
            model = self._model.pressure_driven if reruns and not abort_on_low_pressure else self._model
            tally = with_cases(tally_for(model, baseline, over_time=True), 1, True, len(model.plan.tanks))
            history, ended = self._loop.record(model, tally, failures, outage, self._normal, 0, abort_on_low_pressure)
            if not (ended and abort_on_low_pressure):
                break
        before = tracing.part(self._normal, self._rows(self._start, start)[0], self._rows(start, start)[0])
        history = tracing.joined(before, history)
        figures = self._finished(harm_in(tally, model, baseline.statuses, False, over_time=True)).figures
        trace = self._trace(model, baseline, history, ended and ended[1], figures, failures, outage)
        return evolve(trace, first_harmed=tally.first_harmed[0])

    def _rows(self, start: int, until: int) -> tuple[int, int]:
        """Those of normal running that cover these times."""
        first, last = np.searchsorted(self._normal.times, [start, until], "right").tolist()
        return max(first - 1, 0), last

    def _reaches(self, seconds: int) -> bool:
        return not self._ended or seconds < self._ended[0]

    def _marks(self) -> Marks | None:
        normal, scope, weight = self._normal, self._model.scope, self._normal.weight
        if not len(normal.times):
            return None
        weak = np.flatnonzero(normal.status.any(axis=0) | (normal.delivered < normal.required).any(axis=0))
        given = (column[:, weak].astype(float) for column in (normal.required, normal.delivered))
        service = Service(
            normal.times, normal.status[:, weak], cast(Floats, normal.pressure[:, self.loads[weak]] / weight), *given
        )
        service = service.judging(weak >= len(self.loads) - len(self._model.plan.plant.exchangers))
        marks = marks_after(service, weak, scope.min_pressure[weak] / weight, scope.min_flow[weak], over_time=True)
        if not self._ended:
            return marks
        clean = np.zeros((1, len(weak)), MARK)  # past the end of normal running, count from a clean slate
        clean["span"] = np.nan_to_num(scope.min_pressure[weak] / weight, nan=LEAST_MARK)
        return Marks(np.append(marks.times, self._ended[0]), weak, np.vstack([marks.table, clean]))

    def _finished(self, harm: Harm) -> Harm:
        if harm.empty_at is not None:
            harm.empty_at[:, self._usually_empty] = np.nan
            figures, first = harm.figures, np.fmin.reduce(harm.empty_at, axis=1, initial=np.nan)
            figures["tanks_emptied"] = (~np.isnan(harm.empty_at)).sum(axis=1)
            figures["storage_hours"] = np.where(figures["on_storage"] > 0, first / 3600, np.nan)
        return harm

    def _trace(
        self,
        model: Model,
        baseline: Baseline,
        history: History,
        obstacle: Obstacle | None,
        figures: NDArray[np.void],
        failures: Ints,
        outage: NDArray[np.void],
    ) -> Trace:
        (start, repair, _until), last = outage[0].tolist(), history.times[-1] if len(history.times) else -1
        failed = [element for element in failures[0].tolist() if element >= 0]
        events = [
            e for e in tracing.events_in(model, history) if not (e.element in failed and start <= e.time < repair)
        ]
        for time, state in ((start, "failed"), (repair, "open")):
            events = [
                *(StateChange(time, element, state, None, "outage") for element in failed if time <= last),
                *events,
            ]
        empty = history.volume <= model.plan.tanks["empty_below"]

        def solved_at(seconds: int) -> Solved:
            situation = self._situation.failing(failed if start <= seconds < repair else ())
            if seconds > last and obstacle:
                network = evolve(model.network, at=float(seconds), origin=model.network)
                return evolve(
                    Solved.blocked(evolve(situation, network=network), obstacle, "looped"), engine=self._engine
                )
            tally = tally_for(model, baseline, over_time=True)
            inputs = self._loop.inputs_at(
                model, tally, history, int(np.searchsorted(history.times, seconds, "right")) - 1, seconds
            )
            situation = evolve(situation, network=tracing.network_in(model, inputs, seconds))
            if isinstance(outcome := solve_one(model, situation, inputs, with_cases(tally, 1)), Obstacle):
                return evolve(Solved.blocked(situation, outcome, "looped"), engine=self._engine)
            return Solved(situation, outcome, "looped", engine=self._engine)

        return Trace(
            times=history.times,
            obstacle=obstacle,
            figures=figures,
            tanks=np.array(model.scope.equipment.tanks, np.int64),
            levels=tracing.levels_in(model, history.volume),
            empty_at=np.fmin.reduce(np.where(empty, history.times[:, np.newaxis], np.nan), axis=0, initial=np.nan),
            pressure=cast(Floats, history.pressure),
            flow=cast(Floats, history.flow),
            loads=self.loads,
            required=cast(Floats, history.required),
            delivered=cast(Floats, history.delivered),
            statuses=np.maximum(history.status, baseline.statuses),
            first_harmed=np.full(len(self.loads), np.nan),
            events=sorted(events, key=lambda event: event.time),
            solved_at=solved_at,
        )
