"""Calling the time loop: with fixed demands, which is quicker, and with falling ones while a load runs low."""

from typing import NamedTuple

import numpy as np
from attrs import evolve

from fluidgraph_core import InputError, Obstacle, Situation
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.cancelling import raise_if_cancelled, seconds_reached
from fluidgraph_plugins.clock import elapsed_text
from fluidgraph_plugins.outages import Baseline
from fluidgraph_plugins.solvers.looped.analysis import obstacle_in
from fluidgraph_plugins.solvers.looped.kernels import records as r
from fluidgraph_plugins.solvers.looped.kernels.memory import Work
from fluidgraph_plugins.solvers.looped.kernels.schedule import LANE_CLOCK, Batch, History, TimeState
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.kernels.time_loop import run_cases
from fluidgraph_plugins.solvers.looped.over_time.effects import Program
from fluidgraph_plugins.solvers.looped.over_time.history import most_steps, new_history, new_states, part
from fluidgraph_plugins.solvers.looped.over_time.scheduling import Stage
from fluidgraph_plugins.solvers.looped.planning import Model
from fluidgraph_plugins.solvers.looped.tallying import tally_for, with_cases

MAX_STEPS = 2_000_000
"""Of the file's own length, in one run: over three years of minutes."""
_LEAST_MARGIN = 0.005
"""Metres. Less is lost in the solver's error."""
_MOST_TURNS = 4
"""Fixed demands, falling ones, fixed ones again after the repair, and falling ones to the end."""


class Ending(NamedTuple):
    """When and why a run ended early."""

    time: int
    obstacle: Obstacle


class Margins(NamedTuple):
    """The least that normal running has over some hours, in metres; infinite where there is none to lose."""

    loads: Floats
    """From their marks."""
    nodes: Floats
    """Above a vacuum."""


class Reference(NamedTuple):
    """What else of normal running a case is held against. The tables are those of a `Tally`."""

    closing_times: Ints
    under_at_closing: Flags
    least_margins: Margins
    harmless: bool
    """Whether it harms nobody itself, as it may by another scenario's marks."""


class Recording(NamedTuple):
    history: History
    tally: Tally
    stage: Stage
    """That with falling demands, if any step needed them."""
    ending: Ending | None


class TimeLoop:
    """Runs a program's cases from `normal` running, or with none from time zero."""

    def __init__(self, program: Program, situation: Situation, baseline: Baseline, normal: History | None) -> None:
        self._program, self._situation, self._baseline, model = program, situation, baseline, program.timed.model
        self._normal = program.timed.adopted(normal) if normal else new_history(model, 0, 0)
        self.tolerance = model.tolerance if normal else r.LOOSE_TOLERANCE
        self.counts_storage = True
        self.reserve = 0.0
        """The share of each least margin by which the marks are raised. Demands then stay as they are."""
        self.reference: Reference | None = None
        """Without one, a case is judged at its steps alone, and followed to its end."""

    def judge(self, order: Ints, detailed: bool, spared: Flags | bool = False) -> Tally:
        """Run some of the cases. The others stay unsolved."""
        return self._run(order, detailed, spared, new_history(self._program.timed.model, 0, 0)).tally

    def record(self, since: int) -> Recording:
        """The steps of the one case, from that which holds `since`."""
        timed, (case,) = self._program.timed, self._program.cases
        step = timed.stage.schedule.hydraulic_step
        if case["until"] // step > MAX_STEPS:
            message = _("The run would take over {most} steps of {step} s.").format(most=MAX_STEPS, step=step)
            raise InputError.of("run_too_long", message, _("Choose a shorter run, or longer time steps."))
        most, seconds = most_steps(timed.model), int(case["until"]) - max(since, 0)
        room = min(10 * (seconds // step) + 500, most // 20 + 1)  # a first part shows how many steps the whole takes
        while True:
            recording = self._run(np.zeros(1, np.int64), True, False, new_history(timed.model, since, room))
            if len(times := recording.history.times) < room:
                return recording
            expected = room * seconds // max(int(times[-1] - times[0]), 1)
            if room >= most or (expected > most and room > most // 20):
                message = _("The run has more steps than the {most} that can be kept of this network.").format(
                    most=most
                )
                raise InputError.of("run_too_long", message, _("Choose a shorter run, or longer time steps."))
            room = min(max(3 * room, 2 * expected), most if expected <= most else most // 20 + 1)

    def _run(self, order: Ints, detailed: bool, spared: Flags | bool, history: History) -> Recording:
        cases, stage = self._program.cases.copy(), self._program.timed.stage
        hands_over = self._baseline.pressure_driven and not (stage.model.driven_loads or self.reserve)
        tally = self._tally(stage.model, spared, history)
        tally = with_cases(tally, len(cases), detailed, len(stage.model.plan.tanks))
        batch = Batch(
            normal=self._normal,
            cases=cases,
            effects=self._program.effects,
            order=order,
            tolerance=self.tolerance,
            hands_over=hands_over,
            hands_back=False,
            handed_over=new_states(stage.model, len(cases) * hands_over),
            suffered=np.zeros((len(cases) * hands_over, len(tally.loads)), np.uint8),
            seconds_under=np.zeros((len(cases) * hands_over, len(tally.weak)), np.int32),
            counts_storage=self.counts_storage,
            seeks_first_harm=self.reference is not None,
            ends_when_recovered=bool(self.reference and self.reference.harmless and not len(history.times)),
            history=history,
            written=np.zeros(1, np.int64),
            seconds_reached=seconds_reached(),
        )
        ending, stages = self._call(stage, tally, batch), [(stage, tally)]
        for turn in range(1, _MOST_TURNS if hands_over else 0):
            driven = turn % 2
            if not len(order := order[~tally.figures["supported"][order] if driven else cases["is_clear"][order]]):
                break
            if turn == 1:
                stages.append(self._pressure_driven(tally, spared, history))
            cases["resumes"][order], order = True, order[np.argsort(cases["time"][order], kind="stable")]
            batch = batch._replace(order=order, hands_over=not driven, hands_back=turn == 1, counts_storage=False)
            ending = self._call(*stages[driven], batch)
        return Recording(part(history, 0, int(batch.written[0])), tally, stages[-1][0], ending)

    def _pressure_driven(self, tally: Tally, spared: Flags | bool, history: History) -> tuple[Stage, Tally]:
        """The tally keeps its cases."""
        stage = self._program.timed.pressure_driven
        judged = self._tally(stage.model, spared, history)
        return stage, tally._replace(
            loads=judged.loads,
            head_limits=judged.head_limits,
            excused_pumps=judged.excused_pumps,
            checks_flow=judged.checks_flow,
            pressure_driven=True,
        )

    def _tally(self, model: Model, spared: Flags | bool, history: History) -> Tally:
        tally = tally_for(model, self._baseline, over_time=True)
        tally = tally._replace(longest_step=self._program.timed.stage.schedule.hydraulic_step)
        tally.loads["spared"], tally.loads["least_margin"] = spared, np.inf
        if known := self.reference:
            tally = tally._replace(closing_times=known.closing_times, under_at_closing=known.under_at_closing)
            loads, nodes = tally.loads, tally.head_limits
            loads["least_margin"] = known.least_margins.loads.clip(_LEAST_MARGIN)
            nodes["least_margin"][model.topology.number[: len(known.least_margins.nodes)]] = known.least_margins.nodes
            for table, name in ((loads, "elevation"), (loads, "least_head"), (nodes, "vacuum")) if self.reserve else ():
                table[name] += self.reserve * np.nan_to_num(table["least_margin"], posinf=0.0)
        return tally._replace(needs_all_heads=True) if len(history.times) else tally

    def _call(self, stage: Stage, tally: Tally, batch: Batch) -> Ending | None:
        """Returns how a recorded case ended early."""
        if len(batch.history.times) < batch.written[0]:
            return None
        model, actuators = stage.model, len(stage.model.cold.variant)
        inputs = model.cold._replace(demand=stage.demand, outage=model.outage(self._situation))
        time_state = TimeState(
            clocks=np.zeros(r.WIDTH, LANE_CLOCK),
            times=np.zeros((2, r.WIDTH)),
            wanted=np.zeros((actuators, r.WIDTH), np.int32),
            causes=np.zeros((actuators, r.WIDTH), np.int32),
            pending=np.zeros(actuators, r.MASK),
            exchanged=np.zeros((len(stage.schedule.pairs), r.WIDTH)),
            unsolved=new_states(model, 2 * r.WIDTH),
        )
        with model.topology.work(model.plan) as lent:
            work = lent._replace(demand_factor=stage.demand_factor, factors=np.ones((stage.factors, r.WIDTH)))
            run_cases(model.plan, work, inputs, tally, stage.schedule, time_state, batch)
            goes_on = batch.hands_over or batch.cases["is_clear"][:1].any()
            if not len(batch.history.times) or goes_on or tally.figures["supported"][0]:
                return None
            raise_if_cancelled()  # a run that was stopped has no obstacle to find
            return _ending(model, work, int(batch.cases["time"][0]))


def _ending(model: Model, work: Work, time: int) -> Ending:
    if work.progress["solved"][0]:
        obstacle = Obstacle(_("Tanks and controls keep changing state, second after second."))
    else:
        obstacle = obstacle_in(model, work)
    reason = _("At {time}: {reason}").format(time=elapsed_text(time), reason=obstacle.reason)
    return Ending(time, evolve(obstacle, reason=reason))
