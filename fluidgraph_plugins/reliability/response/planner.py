"""Plans of action on one case, each judged by running it."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, Harm, RunEvaluator, events_of
from fluidgraph_plugins.outages.cases import EVENT
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.reliability.response.candidates import Candidate, by_promise
from fluidgraph_plugins.reliability.response.search import Choice, Outcome, Search

MOST = 3
QUICK = 0.2
"""The effort of a search that is one of many, or beside the point of the question."""
_BATCH, _LANES = 40, 8
_LEAST_BUDGET, _BUDGET_LINKS = 150, 300_000
"""A search tries `_BUDGET_LINKS` / links plans of each size, and in no network fewer than `_LEAST_BUDGET`."""
_MINUTE, _PROBES = 60, 7
Plan = Sequence[Candidate]


@frozen(eq=False)
class _Judge:
    """What a batch of plans is set against."""

    evaluator: RunEvaluator
    counted: Flags
    """By load: those whose loss a plan is to cut."""
    critical: Flags
    without: Harm
    too_high_without: Flags

    def losses(self, harm: Harm) -> Floats:
        """Undelivered water; or hours of harm, for some loads alone or where no water goes undelivered."""
        by_volume = self.counted.all() and self.without.figures["undelivered_volume"][0] > 0
        hours = (np.nan_to_num(harm.tables["seconds_harmed"]) + _MINUTE * (harm.tables["grades"] > 0)) @ self.counted
        return np.where(harm.figures["supported"], harm.figures["undelivered_volume"] if by_volume else hours, np.inf)

    def critical_dried(self, harm: Harm) -> Flags:
        """[case, load], as is the next."""
        dried: Flags = harm.tables["dried"] & ~self.without.tables["dried"] & self.critical
        return dried

    def too_high(self, cases: Cases, harm: Harm) -> Flags:
        high: Flags = _too_high(self.evaluator, cases, harm) & ~self.too_high_without
        return high


def _too_high(evaluator: RunEvaluator, cases: Cases, harm: Harm) -> Flags:
    """A load's grade is its worst, which hides a high pressure after it was dry. So likely cases are traced."""
    baseline, high = evaluator.baseline, np.zeros((len(cases), len(evaluator.loads)), bool)
    if baseline.has_maximums:
        limits = baseline.harmful_pressure(evaluator.network.instant.weight)
        least_room = np.nan_to_num(limits - baseline.highest_pressure, nan=0.0).min()
        for case in np.flatnonzero(~(harm.figures["pressure_rise"] < least_room)).tolist():
            trace = evaluator.trace(cases[case : case + 1])
            high[case] = (trace.pressure[trace.times >= cases.start[case]][:, evaluator.loads] > limits).any(axis=0)
    return high


def _judged(judge: _Judge, cases: Cases) -> dict[str, Any]:
    harm = judge.evaluator.evaluate(cases, True)
    drawbacks = (judge.critical_dried(harm) | judge.too_high(cases, harm)).any(axis=1) | in_doubt(harm.figures)
    return {"loss": judge.losses(harm), "drawback": drawbacks, "harmed": np.packbits(harm.tables["grades"] > 0, axis=1)}


class Planner:
    """With `load`, a plan is judged by what it does for that load alone."""

    def __init__(self, evaluator: RunEvaluator, case: Cases, job: Job, load: int | None = None) -> None:
        self._evaluator, self._case, self._job, network = evaluator, case, job, evaluator.network
        nodes = network.graph.drawing(evaluator.loads).tolist()
        critical = np.zeros(len(evaluator.loads), bool)
        critical[: len(nodes)] = [network.nodes[node].critical for node in nodes]
        counted = np.ones_like(critical) if load is None else np.arange(len(critical)) == load
        without = evaluator.evaluate(case, True)
        self.judge = _Judge(evaluator, counted, critical, without, _too_high(evaluator, case, without))
        self.loss = float(self.judge.losses(self.judge.without)[0])

    def search(self, candidates: Sequence[Candidate], most: int, effort: float = 1.0) -> tuple[list[Plan], Search]:
        """The best plans. With less than the whole `effort`, it stops at the first size that leaves next to no loss."""
        network, harmed = self._evaluator.network, (self.judge.without.tables["grades"][0] > 0) & self.judge.counted
        acted_on = {each.element for each in candidates} | {each.element for each in self._evaluator.timetable.entries}
        shut = set(range(len(network.links))) - set(self._evaluator.candidates.tolist()) - acted_on
        failed = shut.union(self._evaluator.situation.out_of_service, self._case.failures[0].tolist())
        nodes = self._evaluator.loads[harmed].tolist()
        ranked = by_promise(network, candidates, nodes, failed) if 0 < self.loss < np.inf else []

        def trial(choices: Sequence[Choice]) -> list[Outcome]:
            if choices == [()]:
                return [Outcome(False, self.loss)]
            found = self._run([[ranked[number].event() for number in choice] for choice in choices])
            return list(map(Outcome, found["drawback"].tolist(), found["loss"].tolist()))

        budget = round(effort * max(_BUDGET_LINKS // len(network.links), _LEAST_BUDGET))
        search = Search(trial, [each.subject for each in ranked], budget).run(most, stop_when_solved=effort < 1)
        return [[ranked[number] for number in choice] for choice in search.best()], search

    def case_of(self, plan: Plan) -> Cases:
        return self._case.adding(events_of(each.event() for each in plan))

    def latest(self, plans: Sequence[Plan], allowance: float) -> list[list[int]]:
        """For each action, the last whole minute up to which it can be put off, with the others unmoved.

        Put off so, it loses at most `allowance` more, and harms no load that the plan spares.
        """
        duration, horizon = (int(self._case.timing[name][0]) for name in ("duration", "horizon"))
        own = self._run([[each.event() for each in plan] for plan in plans]) if plans else {}
        # By plan and action: a delay that will do, and a later one that will not or is past the end.
        bounds = {
            (number, place): (each.delay, min(duration if each.delay < duration else horizon, horizon))
            for number, plan in enumerate(plans)
            for place, each in enumerate(plan)
        }
        while probes := [(key, delay) for key, pair in bounds.items() for delay in _between(*pair)]:
            moved = [
                [each.event(delay if place == key[1] else None) for place, each in enumerate(plans[key[0]])]
                for key, delay in probes
            ]
            found = self._run(moved)
            for row, (key, delay) in enumerate(probes):
                (good, bad), plan = bounds[key], key[0]
                will_do = found["loss"][row] <= own["loss"][plan] + allowance
                will_do &= not (found["harmed"][row] & ~own["harmed"][plan]).any()
                will_do &= found["drawback"][row] <= own["drawback"][plan]
                if delay < bad:
                    bounds[key] = (delay, bad) if will_do else (good, delay)
        return [[bounds[number, place][0] for place in range(len(plan))] for number, plan in enumerate(plans)]

    def _run(self, plans: Sequence[Sequence[tuple[int, int, int, float]]]) -> dict[str, Any]:
        events = np.zeros((len(plans), max(map(len, plans))), EVENT)
        for row, plan in enumerate(plans):
            events[row, : len(plan)] = [(after, value, element, kind) for after, kind, element, value in plan]
        cases = self._case[np.zeros(len(plans), np.int64)].adding(events)
        found = [arrays for _batch, arrays in self._job.map(_judged, self.judge, _batches(cases))]
        return {name: np.concatenate([arrays[name] for arrays in found]) for name in found[0]}


def _batches(cases: Cases) -> list[Cases]:
    """An even number of like size, so that two threads end together. The solver takes `_LANES` cases at a time."""
    count = 2 * ceil(len(cases) / (2 * _BATCH))
    size = _LANES * ceil(len(cases) / (count * _LANES))
    return [cases[first : first + size] for first in range(0, len(cases), size)]


def _between(good: int, bad: int) -> list[int]:
    """A few whole minutes, evenly spread."""
    minutes = np.linspace(good // _MINUTE, -(-bad // _MINUTE), _PROBES + 2).round().astype(np.int64) * _MINUTE
    return [delay for delay in np.unique(minutes).tolist() if good < delay < bad]
