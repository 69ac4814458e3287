"""Normal running between two times, as the outages within them are held against it."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.results import VACUUM
from fluidgraph_plugins.outages import Baseline
from fluidgraph_plugins.solvers.looped.doubts import doubted_during
from fluidgraph_plugins.solvers.looped.over_time.driver import Margins, TimeLoop
from fluidgraph_plugins.solvers.looped.over_time.effects import Program
from fluidgraph_plugins.solvers.looped.over_time.history import part
from fluidgraph_plugins.solvers.looped.over_time.normal import NormalRun


class Span:
    def __init__(self, normal: NormalRun, start: int, until: int) -> None:
        self.normal, self.model, self.start, self.until = normal, normal.timed.model, start, until
        self.rows = slice(int(normal.rows_at(start)), int(normal.rows_at(until)) + 1)
        self.steps, self.marks = (
            part(normal.history, self.rows.start, self.rows.stop),
            normal.baseline.marks.table[self.rows],
        )
        self.longest_step = normal.timed.stage.schedule.hydraulic_step
        highest = np.fmax.reduce(self.steps.pressure, axis=0, initial=np.nan)[self.model.scope.loads].astype(float)
        self.baseline = evolve(
            normal.baseline, highest_pressure=highest, doubted=doubted_during(self.model, self.steps)
        )
        """With the highest pressures and the doubts of these hours."""

    def loop(self, program: Program, baseline: Baseline | None = None) -> TimeLoop:
        return self.normal.loop(program, baseline or self.baseline, self.least_margins)

    @cached_property
    def least_margins(self) -> Margins:
        lowest = np.fmin.reduce(self.steps.pressure, axis=0, initial=np.inf).astype(float)
        nodes = np.where(lowest > VACUUM, (lowest - VACUUM) / self.steps.weight, np.inf)
        return Margins(self.normal.least_margins(self.rows), nodes)

    @cached_property
    def shares(self) -> Floats:
        """By step: its part of the time."""
        lasts = np.diff(self.steps.times, append=self.until + 1)
        shares: Floats = lasts / lasts.sum()
        return shares

    @cached_property
    def shows(self) -> Flags:
        """[step, state], for every state of each actuator that has several, and one more that all steps show."""
        states = np.hstack([self.steps.states.variant, self.steps.states.mode])
        varying = states.T[(states != states[:1]).any(axis=0)]
        columns = [each == value for each in varying for value in np.unique(each)]
        return np.array([np.ones(len(states), bool), *columns]).T

    @cached_property
    def groups(self) -> list[Ints]:
        """The steps, in groups around a few that between them show every state.

        Those of a group lack the heads of the same loads, since a step shows nothing of a head that it lacks.
        """
        has = self.shows
        unseen, centres = np.ones(has.shape[1], bool), []
        while unseen.any():
            centres.append(has[(has & unseen).sum(axis=1).argmax()])
            unseen &= ~centres[-1]
        nearest = np.array([(has != centre).sum(axis=1) for centre in centres]).argmin(axis=0)
        lacking = np.packbits(np.isnan(self.steps.pressure[:, self.model.scope.loads]), axis=1)
        groups = defaultdict[tuple[int, bytes], list[int]](list)
        for step, centre in enumerate(nearest.tolist()):
            groups[centre, lacking[step].tobytes()].append(step)
        return [np.array(group) for group in groups.values()]
