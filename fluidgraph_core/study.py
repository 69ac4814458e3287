"""Many failure cases on one situation: what sweeps and reliability studies build on."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core.arrays import Ints
from fluidgraph_core.descriptors import Solver
from fluidgraph_core.registry import Registry
from fluidgraph_core.results import AnalysisResult
from fluidgraph_core.situation import Situation
from fluidgraph_core.solved import Solved
from fluidgraph_core.solving import solve
from fluidgraph_core.state import Harm, LinkState
from fluidgraph_core.verdicts import Baseline, harm_of, marks_of


class Study:
    def __init__(
        self, registry: Registry, situation: Situation, solver: str | None, report: Callable[[Solved], AnalysisResult]
    ) -> None:
        self._registry, self._solver, self._report = registry, solver, report
        self.situation = situation
        self.network = situation.network
        self.solved = solved = solve(registry, situation, solver)
        # Against an unsolved base every failure would look harmless, so count from a clean slate.
        before = self.network.derived(marks_of).passed if solved.undecided else solved.statuses
        self.baseline = Baseline(before, ~np.isnan(solved.storage_hours))
        chosen: Solver | None = None if solved.obstacle else registry.collect("solvers").get(solved.solver or "")
        self._judge = chosen.judge(solved, self.baseline) if chosen and chosen.judge else self._one_by_one

    @cached_property
    def base(self) -> AnalysisResult:
        """The analysis before any further failure."""
        return self._report(self.solved)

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
            solved = solve(self._registry, self.situation.failing(e for e in elements if e >= 0), self._solver)
            statuses[case], hours[case], supported[case] = solved.statuses, solved.storage_hours, not solved.undecided
        return evolve(harm_of(self.network, self.baseline, statuses, hours, detailed), supported=supported)
