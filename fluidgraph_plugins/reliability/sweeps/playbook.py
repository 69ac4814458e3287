"""The best plan against each harmful case of a sweep."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from attrs import asdict, evolve, field, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.language import _
from fluidgraph_core.model import failure_named
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, RunEvaluator
from fluidgraph_plugins.reliability.response.candidates import usable
from fluidgraph_plugins.reliability.response.options import PlanOptions
from fluidgraph_plugins.reliability.response.planner import QUICK, Planner
from fluidgraph_plugins.reliability.response.plans import PlannedAction, as_json, drawbacks_of, planned_actions
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reliability.sweeps.result import SweepResult
from fluidgraph_plugins.reliability.sweeps.tables import together
from fluidgraph_plugins.reporting import Column, Report, Section, Table
from fluidgraph_plugins.segments.sections import known_valves


@frozen
class CaseResponse:
    actions: tuple[PlannedAction, ...]
    undelivered_volume: float
    newly_harmed: tuple[str, ...]
    drawbacks: tuple[str, ...]
    exhaustive: bool

    def to_dict(self) -> dict[str, Any]:
        return as_json(self)


@frozen
class PlaybookCase(SweepCase):
    response: CaseResponse | None = field(default=None, kw_only=True)

    @property
    def undelivered_after_response(self) -> float | None:
        return self.response.undelivered_volume if self.response else self.figures["undelivered_volume"]

    def to_dict(self) -> dict[str, Any]:
        left = {"undelivered_after_response": self.undelivered_after_response}
        return SweepCase.to_dict(self) | {"response": self.response and self.response.to_dict()} | left


@frozen(kw_only=True, repr=False)
class PlaybookResult(SweepResult):
    """Its cases are ranked by what is left, since only money can mend that."""

    cases: Sequence[PlaybookCase]

    def to_report(self, options: RenderOptions) -> Report:
        report, harmful = SweepResult.to_report(self, options), [case for case in self.cases if case.harmful]
        columns = [
            Column("failed", _("Failed"), element="either"),
            Column("start", _("From"), "time", detail=True),
            Column("undelivered_volume", _("Undelivered"), "volume"),
            Column("undelivered_after_response", _("Left after the response"), "volume"),
            Column("latest", _("Act within"), "duration"),
            Column("response", _("What to do"), "prose"),
        ]

        def row(case: PlaybookCase) -> tuple[Any, ...]:
            actions = case.response.actions if case.response else ()
            within = min((action.latest_after for action in actions), default="")
            orders = [_("{action}.").format(action=action.words) for action in actions]
            plan = sentences([*orders, *case.response.drawbacks]) if case.response else _("No plan was found.")
            return (
                together(case.failed),
                case.start,
                case.undelivered_volume,
                case.undelivered_after_response,
                within,
                plan,
            )

        table, helped = Table(columns, [*map(row, harmful)]), sum(case.response is not None for case in harmful)
        said = _("A plan of action lessens {count:,} of the {total:,} that do harm. They are ranked by what is left.")
        assumed = _("Plans: the best from each case's worst start. 'respond' searches further.")
        return evolve(
            report,
            conclusion=sentences(
                [report.conclusion, said.format(count=helped, total=len(harmful)) if harmful else None]
            ),
            sections=[*([Section(_("What to do"), table=table)] if harmful else ()), *report.sections],
            tables={"playbook": table, **report.tables},
            assumptions=[*report.assumptions, assumed],
        )


def playbook_of(result: SweepResult, study: FailureStudy, options: PlanOptions) -> PlaybookResult:
    assert isinstance(study.evaluator, RunEvaluator)
    playbook = _Playbook(study.evaluator, options, study.job)

    def answered(case: SweepCase) -> PlaybookCase:
        response = None
        if case.supported and case.harmful:
            failures = [failure_named(study.network, id) for id in case.failed]
            response = playbook.response_to(failures, study.timing.cases(np.array([failures])).timed(case.start))
        return PlaybookCase(**asdict(case, recurse=False), response=response)

    def rank(case: PlaybookCase) -> tuple[bool, bool, float]:
        return case.supported, not case.harmful, -(case.undelivered_after_response or 0.0)

    fields = asdict(result, recurse=False)
    fields["cases"] = sorted(map(answered, result.cases), key=rank)
    return PlaybookResult(**fields)


class _Playbook:
    def __init__(self, evaluator: RunEvaluator, options: PlanOptions, job: Job) -> None:
        self._evaluator, self._most, self._job = evaluator, options.most, job
        self._valves = known_valves(evaluator.network, None) or []
        self._candidates = options.candidates(evaluator.situation, self._valves)

    def response_to(self, failures: Iterable[int], case: Cases) -> CaseResponse | None:
        """None where nothing helps."""
        evaluator, horizon = self._evaluator, case.timing["horizon"][0]
        in_time = (each for each in self._candidates if each.delay < horizon)
        planner = Planner(evaluator, case, self._job)
        plans, search = planner.search(usable(in_time, evaluator, failures, self._valves), self._most, QUICK)
        if not plans:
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
            drawbacks_of(planner, planner.case_of(plans[0]), harm),
            search.exhaustive,
        )
