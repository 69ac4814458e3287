"""Many failure cases on one situation: what sweeps and reliability studies build on."""

from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, LinkState, Situation
from fluidgraph_core.arrays import Ints
from fluidgraph_core.results import marks_of
from fluidgraph_plugins.outages.harm import Baseline, BatchJudge, Harm, harm_of


class Study:
    def __init__(self, engine: Engine, situation: Situation, solver: str | None = None) -> None:
        self.engine, self._solver = engine, solver
        self.situation = situation
        self.network = situation.network
        self.solved = solved = engine.solve(situation, solver)
        # Against an unsolved base every failure would look harmless, so count from a clean slate.
        before = self.network.derived(marks_of).passed if solved.undecided else solved.statuses
        self.baseline = Baseline(before, ~np.isnan(solved.storage_hours))
        quick: BatchJudge | None = (
            None if solved.obstacle else engine.registry.collect("judges").get(solved.solver or "")
        )
        self._judge = quick.prepare(solved, self.baseline) if quick else self._one_by_one

    @cached_property
    def base(self) -> AnalysisResult:
        """The analysis before any further failure."""
        return self.engine.result(self.solved)

    @cached_property
    def candidates(self) -> Ints:
        """The numbers of the open links and running sources, those that a pressure control opens included."""
        flags = self.situation.in_service.copy()
        flags[: len(self.network.links)] |= self.solved.state.link_state != LinkState.CLOSED
        return np.flatnonzero(flags)

    def judge(self, failures: Ints, detailed: bool = False) -> Harm:
        """Judge `[case, failure]` element numbers, padded with -1. Threads may call it side by side.

        A case's answer depends on no other case. A solver shares work within a call, so pass some hundreds at once.
        """
        return self._judge(np.ascontiguousarray(failures, np.int64), detailed)

    def _one_by_one(self, failures: Ints, detailed: bool) -> Harm:
        statuses = np.empty((len(failures), len(self.baseline.statuses)), np.uint8)
        hours, supported = np.empty(statuses.shape), np.empty(len(failures), bool)
        for case, elements in enumerate(failures.tolist()):
            solved = self.engine.solve(self.situation.failing(e for e in elements if e >= 0), self._solver)
            statuses[case], hours[case], supported[case] = solved.statuses, solved.storage_hours, not solved.undecided
        return evolve(harm_of(self.network, self.baseline, statuses, hours, detailed), supported=supported)
