"""The goals that a study of risk measures: customer-hours a year, minutes per property, and the worst repair."""

import math
from collections.abc import Iterable
from functools import lru_cache

from attrs import evolve, frozen

from fluidgraph_core import InputError, Network, Situation
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import evaluator_for, varies_with_time
from fluidgraph_plugins.reliability.investment.ledger import Goal
from fluidgraph_plugins.reliability.investment.projects import Catalogue, Programme
from fluidgraph_plugins.reliability.renewal.consequences import Consequence, Consequences
from fluidgraph_plugins.reliability.renewal.failures import Failure, failures_of
from fluidgraph_plugins.segments.sections import Sections

_NO_FLOW_CHANGES = ("failure_rate", "repair_time", "attributes", "critical", "x", "y", "vertices")
_FIRST_REPAIRS, _DESIGNS_KEPT, _MOST_SINGLE_VALVES = 6, 8, 200
_LEAST_GAIN = 1e-6


@frozen
class Design:
    """A programme, as a study of risk sees it."""

    situation: Situation
    sections: Sections
    failures: list[Failure]
    """Those that count for the goal."""
    found: Consequences
    """Shared by all programmes whose water runs alike, such as those that differ in valves or in rates."""


class RepairGoal(Goal):
    def __init__(self, name: str, catalogue: Catalogue, today: Consequences, otherwise: int | None, job: Job) -> None:
        self.is_worst, self.is_minutes = name == "worst", name == "minutes"
        self.catalogue, self.today, self.otherwise, self._job = catalogue, today, otherwise, job
        self._found = lru_cache(_DESIGNS_KEPT)(self._consequences)
        design = self.design(Programme())
        today.solve(failure.repair for failure in design.failures if failure.repair)
        if not design.failures:
            message = _("No link has both a failure_rate and a repair_time, so none can be ranked.")
            raise InputError.of("missing_rates", message, _("State them in the file, or in a table given with --data."))
        self._worth = {failure.element: self.value(failure, today) for failure in design.failures}
        self.unsolved = self._unsolved_in(design)
        self.tolerance = _LEAST_GAIN * self.total(self._worth.values())

    def design(self, programme: Programme) -> Design:
        projects, situation = self.catalogue.projects, self.catalogue.situation(programme)
        flowing = Programme(
            number
            for number in programme
            if any(key not in _NO_FLOW_CHANGES for values in projects[number].changes.values() for key in values)
        )
        sections = Sections(situation, self.catalogue.valves(programme))
        failures = failures_of(situation.network, sections, self.otherwise)
        counted = [failure for failure in failures if failure.repair and (self.is_worst or failure.per_year)]
        return Design(situation, sections, counted, self._found(flowing) if flowing else self.today)

    def layout(self, programme: Programme) -> tuple[Network, Sections]:
        situation = self.catalogue.situation(programme)
        return situation.network, Sections(situation, self.catalogue.valves(programme))

    def score(self, programme: Programme, bound: float) -> float | None:
        design = self.design(programme)
        ranked = sorted(design.failures, key=lambda failure: -self._worth.get(failure.element, 0.0))
        repairs = [*dict.fromkeys(failure.repair for failure in ranked if failure.repair)]
        for count in (_FIRST_REPAIRS, len(repairs) // 2) if bound < math.inf else ():
            design.found.solve(repairs[:count])
            if self.figure(design, (f for f in ranked if f.repair in design.found.known)) > bound + self.tolerance:
                return None
        design.found.solve(repairs)
        # What an unsolved repair did not find is not known to be nothing, so it must not pass for a gain.
        return self.figure(design, design.failures) if self._unsolved_in(design) <= self.unsolved else math.inf

    def by_own_marks(self, programme: Programme) -> float | None:
        """What `risk` finds with the programme built, if that holds any load to another mark than today's network."""
        design = self.design(programme)
        conditions = evolve(design.found.evaluator.conditions, marks_from=None)
        if design.found is self.today or not any(
            len(evaluator.baseline.marks.weak) for evaluator in (self.today.evaluator, evaluator_for(conditions))
        ):
            return None
        found = Consequences(evaluator_for(conditions), self.today.timing, self._job)
        found.solve(failure.repair for failure in design.failures if failure.repair)
        return self.figure(evolve(design, found=found), design.failures)

    def valves_between_segments(self) -> set[int]:
        """The projects of one valve that could spare a side the repair of a link which lies between two segments."""
        design, near = self.design(Programme()), set[int]()
        for failure in design.failures:
            if (
                failure.kind == "link"
                and self._worth[failure.element]
                and design.sections.segment_of(failure.element) is None
            ):
                near.update(failure.repair.stopped if failure.repair else ())
        index, projects = design.situation.network.graph.link_index, enumerate(self.catalogue.projects)
        found = [
            number for number, project in projects if project.is_one_valve and index[project.valves[0].link] in near
        ]
        return set(found[:_MOST_SINGLE_VALVES])

    def figure(self, design: Design, failures: Iterable[Failure]) -> float:
        return self.total(self.value(failure, design.found) for failure in failures)

    def total(self, values: Iterable[float]) -> float:
        return max(values, default=0.0) if self.is_worst else math.fsum(values)

    def value(self, failure: Failure, found: Consequences) -> float:
        return self.weight(failure) * self.harm(found[failure.repair], found) if failure.repair else 0.0

    def weight(self, failure: Failure) -> float:
        return 1.0 if self.is_worst else failure.per_year or 0.0

    def harm(self, consequence: Consequence, found: Consequences) -> float:
        return (
            found.minutes_per_property(consequence.interrupted_hours) if self.is_minutes else consequence.customer_hours
        )

    def harm_of_one_cut_off(self, seconds: int, found: Consequences) -> float:
        if not self.is_minutes:
            return seconds / HOUR
        return found.minutes_per_property(seconds / HOUR) * (seconds >= found.evaluator.conditions.longer_than)

    def _unsolved_in(self, design: Design) -> set[int]:
        return {f.element for f in design.failures if f.repair and not design.found[f.repair].supported}

    def _consequences(self, programme: Programme) -> Consequences:
        today, situation = self.today.evaluator, self.catalogue.situation(programme, _NO_FLOW_CHANGES)
        if varies_with_time(situation.network) and not today.over_time:
            message = _("A candidate makes the network vary with time, and today's does not.")
            raise InputError.of("invalid_table", message, _("Compare the two with risk, as scenarios."))
        evaluator = type(today)(evolve(today.conditions, situation=situation, marks_from=today))
        return Consequences(evaluator, self.today.timing, self._job)
