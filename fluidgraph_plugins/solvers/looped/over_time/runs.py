"""The cases that start from normal running, through the time loop."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core import Engine, InputError, Network, Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages import Baseline, Cases, Harm, Trace, blank_figures
from fluidgraph_plugins.outages.harm import BY_CUSTOMER
from fluidgraph_plugins.solvers.looped.kernels.schedule import EFFECT
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.over_time.effects import Program, plain_program, programs_of
from fluidgraph_plugins.solvers.looped.over_time.history import bytes_in, joined, part
from fluidgraph_plugins.solvers.looped.over_time.normal import NormalRun
from fluidgraph_plugins.solvers.looped.over_time.screen import Screen
from fluidgraph_plugins.solvers.looped.over_time.small_tanks import RunnableModel
from fluidgraph_plugins.solvers.looped.over_time.span import Span
from fluidgraph_plugins.solvers.looped.over_time.tracing import Steps
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE
from fluidgraph_plugins.solvers.looped.tallying import harm_in

_NO_CASE = Cases.failing(NO_FAILURE)
_MOST_CELLS = 2**25
"""Cases times loads in one call of the time loop, which keeps a byte for each."""


class LoopedRuns:
    def __init__(
        self, engine: Engine, situation: Situation, start: int, until: int, normal: NormalRun | None = None
    ) -> None:
        self._engine, self._situation = engine, situation
        self._normal = normal or NormalRun(situation.network.derived(RunnableModel).timed, situation, start, until)
        self._span = Span(self._normal, start, until)
        self._timed, self.baseline = self._normal.timed, self._span.baseline
        self.loads = self._timed.model.scope.loads

    @property
    def nbytes(self) -> int:
        return bytes_in(self._normal.history) + self.baseline.marks.table.nbytes

    def within(self, start: int, until: int) -> "LoopedRuns | None":
        covered = self._normal.start <= start and until <= self._normal.until
        return LoopedRuns(self._engine, self._situation, start, until, self._normal) if covered else None

    def normal(self, baseline: Baseline) -> Trace:
        figures = blank_figures(1, over_time=True)
        figures["supported"] = self._steps.obstacle is None
        return evolve(self._steps, baseline=baseline).trace(_NO_CASE, figures, *np.full((2, len(self.loads)), np.nan))

    def network_at(self, seconds: int) -> Network:
        if (obstacle := self._steps.obstacle) and (seconds >= self._span.until or not self._normal.reaches(seconds)):
            raise InputError.of("no_steady_state", obstacle.reason, obstacle.suggestion)
        return self._steps.network_at(seconds)

    def evaluate(self, baseline: Baseline, cases: Cases, detailed: bool, spared: Flags) -> Harm:
        harms, place = list[Harm](), np.empty(len(cases), np.int64)
        for program, given, own_place in self._programs(cases):
            place[given] = sum(len(harm.figures) for harm in harms) + own_place
            order = np.argsort(program.cases["start"], kind="stable")
            order = order[self._normal.reaches(program.cases["start"][order])]
            screened = (
                self._screen.screened(program, baseline) if program.timed is self._timed and not spared.any() else None
            )
            order = order[~screened.answered[order]] if screened else order
            tally = self._span.loop(program, baseline).judge(order, detailed, spared)
            if screened:
                screened.write(tally)
            harms.append(self._harm(tally, baseline, cases[program.members], detailed))
        return Harm.joined(harms).take(place)

    def trace(self, baseline: Baseline, case: Cases) -> Trace:
        start, normal = int(case.start[0]), self._normal
        if not normal.reaches(start):
            return self.normal(baseline)
        (program,) = programs_of(self._timed, case, self._situation.out_of_service)
        before = program.timed.adopted(part(normal.history, *normal.rows_at(np.array([self._span.start, start]))))
        loop = self._span.loop(program, baseline)
        history, tally, stage, ending = loop.record(int(normal.history.times[normal.rows_at(start)]))
        steps = evolve(
            self._steps,
            baseline=baseline,
            stage=stage,
            history=joined(before, history),
            effects=program.effects,
            obstacle=ending.obstacle if ending else None,
        )
        return steps.trace(
            case, self._harm(tally, baseline, case, False).figures, tally.first_harmed[0], tally.first_dry[0]
        )

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._span)

    @cached_property
    def _steps(self) -> Steps:
        """Those of normal running between the two times, with one at the last."""
        normal, until, history = self._normal, self._span.until, self._span.steps
        ending = None if normal.reaches(until) else normal.ending
        if not ending and history.times[-1] < until:
            last, _tally, _stage, ending = normal.step_at(until)
            history = joined(history, part(last, 1, len(last.times)))
        timed, obstacle = self._timed, ending.obstacle if ending else None
        return Steps(
            self._engine,
            self._situation,
            self.baseline,
            timed.demands,
            timed.stage,
            history,
            np.zeros(0, EFFECT),
            obstacle,
        )

    def _programs(self, cases: Cases) -> Iterator[tuple[Program, Ints, Ints]]:
        """Each with the cases that it answers for, and their places in it. Its members are those that it runs."""
        plain, size = np.flatnonzero(cases.plain), max(_MOST_CELLS // max(len(self.loads), 1), 1)
        for first in range(0, max(len(plain), not len(cases)), size):
            given = plain[first : first + size]
            times = cases.timing[given].view((np.int64, 4))
            members, failures, place = self._normal.equivalent.distinct(cases[given].failures, times)
            yield (
                plain_program(self._timed, cases[given[members]], failures)._replace(members=given[members]),
                given,
                place,
            )
        others = np.flatnonzero(~cases.plain)
        for first in range(0, len(others), size):
            given = others[first : first + size]
            for program in programs_of(self._timed, cases[given], self._situation.out_of_service):
                members = given[program.members]
                yield program._replace(members=members), members, np.arange(len(members))

    def _harm(self, tally: Tally, baseline: Baseline, cases: Cases, detailed: bool) -> Harm:
        harm = harm_in(tally, self._timed.model, baseline.statuses, detailed, over_time=True)
        tally.empty_at[self._normal.empties(cases.start, cases.until)] = np.nan
        figures, first = harm.figures, np.fmin.reduce(tally.empty_at, axis=1, initial=np.nan)
        figures["tanks_emptied"] = (~np.isnan(tally.empty_at)).sum(axis=1)
        figures["storage_hours"] = np.where(figures["on_storage"] > 0, first / 3600, np.nan)
        for name in BY_CUSTOMER if baseline.customers is None else ():
            figures[name] = np.nan
        if (
            tally.checks_flow or tally.checks_high or len(self._timed.model.plan.plant.exchangers)
        ):  # heads alone do not tell
            tally.signals["margin_used"] = 1.0
        return harm
