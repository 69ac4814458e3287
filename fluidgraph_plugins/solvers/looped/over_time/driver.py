"""Calling the time loop."""

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from fluidgraph_core import InputError, Obstacle, Situation
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import elapsed_text
from fluidgraph_plugins.solvers.looped.analysis import obstacle_in
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.judging import Tally
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.schedule import LANE_CLOCK, Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.time_loop import NO_ROOM, run_outages
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel
from fluidgraph_plugins.solvers.looped.over_time.tracing import levels_in, new_history, part
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.steady_model import guessed

NEVER = 2**60
MAX_STEPS = 2_000_000
"""Of the file's own length, in one run: over three years of minutes."""

Outages = NDArray[np.void]


class TimeLoop:
    def __init__(self, timed: TimedModel, situation: Situation) -> None:
        self._timed, self._outage = timed, timed.model.outage(situation)
        self._nothing = new_history(timed.model, 0, 0)

    def judge(
        self,
        model: Model,
        tally: Tally,
        failures: Ints,
        outages: Outages,
        normal: History,
        abort_on_low_pressure: bool,
        stop_at_first_harm: bool,
    ) -> None:
        with model.topology.work(model.plan) as work:
            self._run(
                model,
                work,
                tally,
                Batch(
                    0,
                    0,
                    normal,
                    failures,
                    outages,
                    model.tolerance,
                    abort_on_low_pressure,
                    stop_at_first_harm,
                    self._nothing,
                ),
            )

    def record(
        self,
        model: Model,
        tally: Tally,
        failure: Ints,
        outage: Outages,
        normal: History | None,
        since: int,
        abort_on_low_pressure: bool = False,
    ) -> tuple[History, tuple[int, Obstacle] | None]:
        """The steps of one case, which with no `normal` is that run itself; and when and why it ended early."""
        step, (start, _repair, until) = self._timed.schedule(model).hydraulic_step, outage[0].tolist()
        if until // step > MAX_STEPS:
            message = _("The run would take over {most} steps of {step} s.").format(most=MAX_STEPS, step=step)
            raise InputError.of("run_too_long", message, _("Choose a shorter run, or longer time steps."))
        blank, rows = [np.copy(table) for table in _answers(tally)], NO_ROOM
        room = 2 * ((until - (start if normal else max(since, 0))) // step) + 500
        with model.topology.work(model.plan) as work:
            while rows == NO_ROOM:
                for table, empty in zip(_answers(tally), blank, strict=True):
                    table[:] = empty
                history, room = new_history(model, since, room), 3 * room
                batch = Batch(
                    0,
                    0,
                    normal or self._nothing,
                    failure,
                    outage,
                    model.tolerance if normal else r.LOOSE_TOLERANCE,
                    abort_on_low_pressure,
                    False,
                    history,
                )
                rows = self._run(model, work, tally._replace(needs_all_heads=True), batch)
            if tally.figures["supported"][0]:
                return part(history, 0, rows), None
            time = start + int(tally.figures["solved_for"][0])
            return part(history, 0, rows), (time, _obstacle(model, work, time))

    def inputs_at(self, model: Model, tally: Tally, history: History, row: int, seconds: int | None = None) -> r.Inputs:
        """Those that take a run up at one of its steps, or some time into that."""
        schedule, demands, time = self._timed.schedule(model), self._timed.demands, int(history.times[row])
        seconds, tanks = time if seconds is None else seconds, model.plan.tanks
        period, head = (seconds + schedule.pattern_start) // schedule.pattern_step, model.cold.head.copy()
        volume = (history.volume[row] + history.inflow[row] * (seconds - time)).clip(
            tanks["min_volume"], tanks["max_volume"]
        )
        head[tanks["node"]] = levels_in(model, volume[np.newaxis])[0] + history.elevation[model.scope.equipment.tanks]
        head[schedule.heads["node"]] = demands.in_period(schedule.heads, period)
        inputs = model.cold._replace(
            demand=np.bincount(
                schedule.demands["node"], demands.in_period(schedule.demands, period), len(model.cold.demand)
            ).astype(float),
            head=head,
            mode=history.mode[row].copy(),
            variant=history.variant[row].copy(),
            volume=volume,
            outage=self._outage,
            mark_row=max(int(np.searchsorted(tally.times, seconds, "right")) - 1, 0),
        )
        return guessed(model, inputs, history.pressure[row], history.flow[row])

    def _run(self, model: Model, work: Work, tally: Tally, batch: Batch) -> int:
        schedule, inputs, actuators = (
            self._timed.schedule(model),
            model.cold._replace(outage=self._outage),
            len(work.off),
        )
        if len(batch.normal.times):
            row = max(int(np.searchsorted(batch.normal.times, batch.outages["start"].min(), "right")) - 1, 0)
            inputs = self.inputs_at(model, tally, batch.normal, row)
            batch = batch._replace(origin=int(batch.normal.times[row]), row=row)
        time_state = TimeState(
            clocks=np.zeros(r.WIDTH, LANE_CLOCK),
            times=np.zeros((2, r.WIDTH)),
            factors=np.zeros(len(schedule.patterns)),
            wanted=np.zeros((actuators, r.WIDTH), np.int32),
            causes=np.zeros((actuators, r.WIDTH), np.int32),
            pending=np.zeros(actuators, r.MASK),
            exchanged=np.zeros((len(schedule.pairs), r.WIDTH)),
        )
        return run_outages(model.plan, work, inputs, tally, schedule, time_state, batch)


def _answers(tally: Tally) -> list[NDArray[np.generic]]:
    return [tally.figures, tally.grades, tally.first_harmed, tally.seconds_harmed, tally.empty_at]


def _obstacle(model: Model, work: Work, time: int) -> Obstacle:
    if work.progress["solved"][0]:
        obstacle = Obstacle(_("Tanks and controls keep changing state, second after second."))
    else:
        obstacle = obstacle_in(model, work)
    return evolve(obstacle, reason=_("At {time}: {reason}").format(time=elapsed_text(time), reason=obstacle.reason))
