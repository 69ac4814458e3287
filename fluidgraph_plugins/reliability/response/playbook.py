"""The best plan against each harmful case of a sweep."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from attrs import asdict, frozen

from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, RunEvaluator
from fluidgraph_plugins.reliability.response.candidates import usable
from fluidgraph_plugins.reliability.response.options import PlanOptions
from fluidgraph_plugins.reliability.response.planner import QUICK, Planner
from fluidgraph_plugins.reliability.response.plans import PlannedAction, planned_actions
from fluidgraph_plugins.segments.sections import known_valves


@frozen
class CaseResponse:
    actions: tuple[PlannedAction, ...]
    undelivered_volume: float
    newly_harmed: tuple[str, ...]
    exhaustive: bool

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Playbook:
    def __init__(self, evaluator: RunEvaluator, options: PlanOptions, job: Job) -> None:
        self._evaluator, self._most, self._job = evaluator, options.most, job
        self._valves = known_valves(evaluator.network, None) or []
        self._candidates = options.candidates(evaluator.situation, self._valves)

    def response_to(self, failures: Iterable[int], case: Cases) -> CaseResponse | None:
        """None where nothing helps, or only a plan with a drawback does."""
        evaluator, horizon = self._evaluator, case.timing["horizon"][0]
        in_time = (each for each in self._candidates if each.delay < horizon)
        planner = Planner(evaluator, case, self._job)
        plans, search = planner.search(usable(in_time, evaluator, failures, self._valves), self._most, QUICK)
        if not plans or search.tried[search.best()[0]].has_drawback:
            return None
        harm, (latest,) = (
            evaluator.evaluate(planner.case_of(plans[0]), True),
            planner.latest(plans[:1], search.least_gain),
        )
        newly = np.flatnonzero((harm.tables["grades"][0] > 0) & (planner.judge.without.tables["grades"][0] == 0))
        return CaseResponse(
            planned_actions(evaluator.network, plans[0], latest, int(case.start[0]), self._valves),
            float(harm.figures["undelivered_volume"][0]),
            tuple(evaluator.load_ids[load] for load in newly.tolist()),
            search.exhaustive,
        )
