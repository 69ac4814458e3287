"""Normal running, recorded once, and the marks that follow from it."""

from functools import cached_property
from typing import cast

import numpy as np
from attrs import evolve

from fluidgraph_core import Situation, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.outages import FOREVER, GIVE_OR_TAKE, LEAST_MARK, Baseline, Cases, Marks, Service, marks_after
from fluidgraph_plugins.outages.harm import customers_of, most_pressures
from fluidgraph_plugins.outages.marks import CLEAR, MARK, unless_high
from fluidgraph_plugins.solvers.looped.equivalent_cases import EquivalentCases
from fluidgraph_plugins.solvers.looped.kernels.first_guess import MATCH_SECONDS
from fluidgraph_plugins.solvers.looped.kernels.records import LOOSE_TOLERANCE
from fluidgraph_plugins.solvers.looped.over_time.driver import Margins, Recording, Reference, TimeLoop
from fluidgraph_plugins.solvers.looped.over_time.effects import Program, plain_program
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE

_MOST_CLOSINGS, _CLOSINGS_AT_ONCE = 2000, 64


class NormalRun:
    """It reaches so far beyond the two times that nothing between them depends on where it was cut off."""

    def __init__(self, timed: TimedModel, situation: Situation, start: int, until: int) -> None:
        self._situation, self.start, self.until = situation, start, until
        self._closings: dict[int, Flags] = {}
        self.timed = timed
        scope, schedule = timed.model.scope, timed.stage.schedule
        unrated = np.isnan(scope.min_pressure) & (np.arange(len(scope.loads)) < len(timed.demands.loads))
        no_marks = Marks(np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros((1, 0), MARK))
        clean = Baseline(
            unrated * np.uint8(Status.UNRATED),
            np.zeros(len(unrated), bool),
            no_marks,
            False,
            customers_of(situation.network, scope.loads),
            most_pressure=most_pressures(situation.network, scope.loads),
            highest_pressure=np.full(len(unrated), np.nan),
        )

        margin = max(MATCH_SECONDS, GIVE_OR_TAKE) + schedule.hydraulic_step
        program = plain_program(timed, Cases.failing(NO_FAILURE, 0, 0, until + margin), NO_FAILURE)
        program.cases["start"] = FOREVER  # so that nothing is counted
        recording = TimeLoop(program, situation, clean, None).record(start - margin - schedule.hydraulic_step)
        self.history, self.ending = recording.history, recording.ending
        self.baseline = evolve(clean, stored=recording.tally.stored[0], marks=self._marks() or no_marks)

    def rows_at(self, times: Ints | int) -> Ints:
        """The steps that hold these times."""
        rows: Ints = np.maximum(np.searchsorted(self.history.times, times, "right") - 1, 0)
        return rows

    def reaches(self, times: Ints | int) -> Flags:
        return np.asarray(times) < (self.ending.time if self.ending else FOREVER)

    def empties(self, starts: Ints, ends: Ints, within: float = 0.0) -> Flags:
        """[case, tank]: whether it is empty, or `within` a share of its volume of that, between the two times."""
        tanks = self.timed.model.plan.tanks
        empty = self.history.states.volume <= tanks["empty_below"] + within * (
            tanks["max_volume"] - tanks["min_volume"]
        )
        so_far = np.vstack([np.zeros(empty.shape[1]), np.cumsum(empty, axis=0)])
        emptied: Flags = so_far[np.searchsorted(self.history.times, ends, "right")] > so_far[self.rows_at(starts)]
        return emptied

    def loop(self, program: Program, baseline: Baseline, least_margins: Margins) -> TimeLoop:
        """For cases that are judged against this run."""
        effects, cases, own = program.effects, program.cases, baseline.marks is self.baseline.marks
        later = effects["since"] > np.repeat(cases["start"], cases["last"] - cases["first"])
        bounds = np.concatenate([cases["start"], cases["repair"]])
        between = bounds[self.history.times[self.rows_at(bounds)] != bounds] if len(self.history.times) else bounds
        ends = cases["until"][cases["until"] > cases["start"]]
        times = np.unique(np.concatenate([effects["until"], effects["since"][later], ends, between]))
        loop = TimeLoop(program, self._situation, baseline, self.history)
        times = times[(times >= max(self.start, 1)) & (times <= self.until) & self.reaches(times)]
        loop.reference = Reference(times, self._under_at_closing(times, baseline), least_margins, own)
        return loop

    def loop_alone(self, program: Program, baseline: Baseline, least_margins: Margins) -> TimeLoop:
        """For pieces of this run itself, which nothing excuses at their ends."""
        loop = TimeLoop(program, self._situation, baseline, self.history)
        loop.reference = Reference(np.zeros(0, np.int64), np.zeros((0, 0), bool), least_margins, False)
        return loop

    def _under_at_closing(self, times: Ints, baseline: Baseline) -> Flags:
        """[time, load]: a case is sampled just before its events, so it must be compared with the same sample here."""
        known = self._closings if baseline.marks is self.baseline.marks and len(self._closings) < _MOST_CLOSINGS else {}
        new = np.array([time for time in times.tolist() if time not in known], np.int64)
        for first in range(0, len(new), _CLOSINGS_AT_ONCE):
            ends = new[first : first + _CLOSINGS_AT_ONCE]
            starts, nothing = self.history.times[self.rows_at(ends - 1)], np.zeros((len(ends), 0), np.int64)
            program = plain_program(self.timed, Cases.failing(nothing, starts, ends - starts), nothing)
            loop = TimeLoop(program, self._situation, evolve(baseline, pressure_driven=False), self.history)
            loop.counts_storage = False
            known.update(zip(ends.tolist(), loop.judge(np.arange(len(ends)), True).grades > 0, strict=True))
        return np.array([known[time] for time in times.tolist()], bool).reshape(len(times), len(baseline.stored))

    def step_at(self, time: int) -> Recording:
        """The step that holds a time, and one more at that very time."""
        program = plain_program(self.timed, Cases.failing(NO_FAILURE, time), NO_FAILURE)
        loop = TimeLoop(program, self._situation, self.baseline, self.history)
        loop.tolerance, loop.counts_storage = LOOSE_TOLERANCE, False
        return loop.record(int(self.history.times[self.rows_at(time)]))

    def least_margins(self, rows: slice) -> Floats:
        """By load: how near its head comes to its mark, in metres; infinite with no demand."""
        normal, scope, marks = self.history, self.timed.model.scope, self.baseline.marks
        margins = normal.pressure[rows].take(scope.loads, axis=1)
        margins /= np.float32(normal.weight)
        table, weak_heads = marks.table[: len(normal.times)][rows], margins.take(marks.weak, axis=1)
        margins -= np.nan_to_num(scope.min_pressure / normal.weight, nan=LEAST_MARK).astype(np.float32)
        lowered = weak_heads - np.fmax(table["head"], LEAST_MARK, dtype=np.float32)
        is_low = table["status"] >= int(Status.LOW_PRESSURE)
        margins[:, marks.weak] = np.where(is_low, lowered, margins.take(marks.weak, axis=1))
        margins[normal.required[rows] <= 0] = np.nan
        return cast(Floats, np.fmin.reduce(np.abs(margins, out=margins), axis=0, initial=np.inf).astype(float))

    @cached_property
    def equivalent(self) -> EquivalentCases:
        model, flow = self.timed.model, self.history.flow
        diverted_flow = np.fmax(np.fmax.reduce(flow, axis=0, initial=0.0), -np.fmin.reduce(flow, axis=0, initial=0.0))
        return EquivalentCases(model, np.append(diverted_flow, np.full(len(model.network.nodes), np.inf)))

    def _marks(self) -> Marks | None:
        normal, model, weight = self.history, self.timed.model, self.history.weight
        if not len(normal.times):
            return None
        scope = model.scope
        status = unless_high(normal.status)
        weak = np.flatnonzero(status.any(axis=0) | (normal.delivered < normal.required).any(axis=0))
        given = (cast(Floats, column.take(weak, axis=1)) for column in (normal.required, normal.delivered))
        head = cast(Floats, normal.pressure.take(scope.loads[weak], axis=1) / weight)
        service = Service(normal.times, status.take(weak, axis=1), head, *given)
        service = service.judging(weak >= len(scope.loads) - len(model.plan.plant.exchangers))
        marks = marks_after(service, weak, scope.min_pressure[weak] / weight, scope.min_flow[weak], over_time=True)
        if not self.ending:
            return marks
        clean = np.zeros((1, len(weak)), MARK)  # past the end of normal running, count from a clean slate
        clean["span"] = np.nan_to_num(scope.min_pressure[weak] / weight, nan=LEAST_MARK)
        marks.table["lasting_state"] = CLEAR
        clean["under_for"] = marks.table["under_for"][-1]
        return Marks(np.append(marks.times, self.ending.time), weak, np.vstack([marks.table, clean]))
