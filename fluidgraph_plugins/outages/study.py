"""Many failure cases at one instant."""

from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, LinkState, Situation, Solved, Status
from fluidgraph_core.arrays import Codes, Floats, Ints
from fluidgraph_core.results import marks_of, received
from fluidgraph_plugins.outages.candidates import candidates_of
from fluidgraph_plugins.outages.harm import WORSENED, Baseline, Harm, blank_figures
from fluidgraph_plugins.outages.marks import Marks, Service, marks_after
from fluidgraph_plugins.outages.screening import screen
from fluidgraph_plugins.outages.solver_hooks import BatchJudge


class Study:
    """`demand="fixed"` keeps fixed demands whole in the figure for undelivered water. Options share `marks_from`."""

    def __init__(
        self,
        engine: Engine,
        situation: Situation,
        solver: str | None = None,
        *,
        demand: str = "pressure",
        marks_from: "Study | None" = None,
    ) -> None:
        self.engine, self._solver = engine, solver
        self.situation, self.network = situation, situation.network
        self.loads = self.network.instant.loads
        self.solved = solved = engine.solve(situation, solver)
        marks = marks_from.baseline.marks.moved(marks_from.load_ids, self.load_ids) if marks_from else _marks(solved)
        statuses = self.network.derived(marks_of).passed.copy()
        statuses[marks.weak] = np.maximum(statuses[marks.weak], marks.table["status"][0])
        self.baseline: Baseline = Baseline(statuses, ~np.isnan(solved.storage_hours), marks, demand == "pressure")
        quick: BatchJudge | None = engine.registry.collect("judges").get("" if solved.obstacle else solved.solver or "")
        self._judge = quick.prepare(solved, self.baseline) if quick else self._one_by_one

    @property
    def load_ids(self) -> list[str]:
        return self.network.graph.load_ids(self.loads)

    @cached_property
    def base(self) -> AnalysisResult:
        """The analysis before any further failure."""
        return self.engine.result(self.solved)

    @cached_property
    def candidates(self) -> Ints:
        """The numbers of the links and sources that are in service, or that a control or a rule can bring in."""
        network, flags = self.network, self.situation.in_service.copy()
        flags[: len(network.links)] |= self.solved.state.link_state != LinkState.CLOSED
        return candidates_of(self.situation, flags)

    def judge(self, failures: Ints, detailed: bool = False) -> Harm:
        """Judge `[case, failure]` element numbers, padded with -1. Threads may call it side by side.

        A case's answer depends on no other case. A solver shares work within a call, so pass some hundreds at once.
        """
        failures = np.ascontiguousarray(failures, np.int64)
        harm = self._judge(failures, detailed)
        refused, warnings = screen(self.engine, self.situation, self.solved.solver, failures)
        if refused.any():  # another solver may take them
            harm.put(refused, self._one_by_one(failures[refused], detailed))
        return evolve(harm, warnings=warnings) if warnings else harm

    def _one_by_one(self, failures: Ints, detailed: bool) -> Harm:
        statuses = np.empty((len(failures), len(self.loads)), np.uint8)
        pressure, flow, hours = np.empty((3, *statuses.shape))
        undecided = np.empty(len(failures), bool)
        for case, elements in enumerate(failures.tolist()):
            solved = self.engine.solve(self.situation.failing(e for e in elements if e >= 0), self._solver)
            statuses[case], hours[case], undecided[case] = solved.statuses, solved.storage_hours, solved.undecided
            pressure[case], flow[case] = solved.state.pressure[self.loads], received(self.network, solved.state)
        harm = self._tallied(statuses, pressure, np.nan_to_num(flow), hours)
        harm.give_up(undecided)
        return harm if detailed else Harm(figures=harm.figures)

    def _tallied(self, statuses: Codes, pressure: Floats, flow: Floats, hours: Floats) -> Harm:
        """The rule that the looped solver's kernels apply too, on `[case, load]` tables."""
        instant, before = self.network.instant, self.baseline
        weak, marks = before.marks.weak, before.marks.table[0]
        grades = np.where((statuses > before.statuses) & (statuses >= Status.LOW_FLOW), statuses, 0).astype(np.uint8)
        still_low = (statuses[:, weak] == Status.LOW_PRESSURE) & (marks["status"] == Status.LOW_PRESSURE)
        lower = ~(pressure[:, weak] >= marks["head"] * instant.weight) & ~np.isnan(marks["head"])
        grades[:, weak] = np.where(still_low & (lower | (flow[:, weak] < marks["flow"])), WORSENED, grades[:, weak])
        lacking = instant.required_flow - flow
        lacking[:, weak] -= marks["shortfall"]
        left, figures = ~np.isnan(hours) & ~before.stored, blank_figures(len(statuses))
        for status in (Status.UNREACHABLE, Status.LOW_PRESSURE, Status.LOW_FLOW):
            figures[status.name.lower()] = (grades == status).sum(axis=1)
        figures["worsened"], figures["on_storage"] = (grades == WORSENED).sum(axis=1), left.sum(axis=1)
        figures["affected_flow"] = ((grades > WORSENED) * instant.required_flow).sum(axis=1)
        figures["storage_flow"] = (left * instant.required_flow).sum(axis=1)
        figures["storage_hours"] = np.fmin.reduce(np.where(left, hours, np.nan), axis=1, initial=np.nan)
        at_nodes = (grades > 0) & ~instant.is_exchanger
        figures["lowest_pressure"] = np.fmin.reduce(np.where(at_nodes, pressure, np.nan), axis=1, initial=np.nan)
        figures["first_harm"][grades.any(axis=1)] = 0.0
        figures["undelivered_flow"] = np.where(grades, lacking.clip(0), 0.0).sum(axis=1)
        if before.shrinking and self.network.options.demand_model == "fixed":  # no solve here tells what low loads get
            figures["undelivered_flow"][figures["low_pressure"] + figures["worsened"] > 0] = np.nan
        return Harm(figures=figures, statuses=statuses, grades=grades, stored=~np.isnan(hours))


def _marks(solved: Solved) -> Marks:
    instant, flow = solved.network.instant, received(solved.network, solved.state)
    # Against an unsolved base every failure would look harmless, so count from a clean slate.
    weak = np.flatnonzero(
        ((solved.statuses >= Status.LOW_FLOW) | (flow < instant.required_flow)) & (not solved.undecided)
    )
    head, row = solved.state.pressure[instant.loads] / instant.weight, (np.newaxis, weak)
    normal = Service(np.zeros(1, np.int64), solved.statuses[row], head[row], instant.required_flow[row], flow[row])
    normal = normal.judging(instant.is_exchanger[weak])
    return marks_after(normal, weak, instant.min_pressure[weak] / instant.weight, instant.min_flow[weak], False)
