"""The result of a reliability study."""

from collections.abc import Sequence
from typing import Any

from attrs import asdict, frozen

from fluidgraph_core import RenderOptions
from fluidgraph_core.results import plain_rows
from fluidgraph_plugins.reliability.cut_sets.report import reliability_report
from fluidgraph_plugins.reliability.running.study_result import StudyResult
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase
from fluidgraph_plugins.reporting import Report

HOURS_A_YEAR = 8760.0
Failures = tuple[str, ...]


@frozen
class Bounds:
    low: float
    high: float


@frozen
class Importance:
    """Summed over the states that were enumerated and solved, and so exact at full order."""

    element: str
    birnbaum: float
    """How much likelier the outage is with the element down than with it up; negative where its failure helps."""
    fussell_vesely: float | None
    """The share of the outage during which a minimal cut set with this element is down. Null with no outage."""


@frozen(kw_only=True)
class Outage:
    """How likely it is that service is lost. All is null where no element has rates."""

    unavailability: Bounds | None = None
    on_storage: float | None = None
    """The probability of the examined states that leave service to tanks alone. It is not within the bounds."""
    importance: tuple[Importance, ...] | None = None
    """The elements that have any, the most important first."""

    @property
    def hours_per_year(self) -> Bounds | None:
        share = self.unavailability
        return share and Bounds(share.low * HOURS_A_YEAR, share.high * HOURS_A_YEAR)

    @property
    def storage_hours_per_year(self) -> float | None:
        return self.on_storage and self.on_storage * HOURS_A_YEAR

    def to_dict(self) -> dict[str, Any]:
        return {
            "unavailability": self.unavailability and asdict(self.unavailability),
            "hours_per_year": self.hours_per_year and asdict(self.hours_per_year),
            "on_storage": self.on_storage,
            "storage_hours_per_year": self.storage_hours_per_year,
            "importance": None if self.importance is None else plain_rows(self.importance),
        }


@frozen
class LoadReliability:
    load_id: str
    n_plus_1: bool | None
    """Whether no single failure puts it out of service or leaves it on storage; null where that is not known."""
    cut_sets: tuple[Failures, ...]
    """The minimal ones, smallest first. A load that fails already has the empty set alone."""
    storage_sets: tuple[Failures, ...]
    """The minimal combinations that leave it in service, but on tanks alone."""
    outage: Outage

    @property
    def single_points_of_failure(self) -> tuple[str, ...]:
        return tuple(cut_set[0] for cut_set in self.cut_sets if len(cut_set) == 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "load_id": self.load_id,
            "n_plus_1": self.n_plus_1,
            "single_points_of_failure": list(self.single_points_of_failure),
            "cut_sets": list(map(list, self.cut_sets)),
            "storage_sets": list(map(list, self.storage_sets)),
        } | self.outage.to_dict()


@frozen
class Doubt:
    """The probability of the states that make the gap between the bounds for every load."""

    not_enumerated: float
    unsolved: float


@frozen(kw_only=True, repr=False)
class ReliabilityResult(StudyResult):
    order: int
    examined: int
    elements: tuple[str, ...]
    """Those that were failed."""
    partial: bool
    """Whether others could have failed too, so that cut sets and N+1 do not speak of the whole network."""
    without_rates: tuple[str, ...]
    """The elements that count as never failing in the probabilities. They still appear in cut sets."""
    unsolved: Sequence[Failures]
    doubt: Doubt | None
    any_load: Outage
    """For the loss of at least one of the loads that are in service to begin with."""
    loads: Sequence[LoadReliability]
    """In the network's order."""
    cases: Sequence[SweepCase]
    """For the map, worst first: each set that is minimal for some load, or unsolved, with all the loads it harms."""

    @property
    def harmful(self) -> bool:
        return bool(self.unsolved) or any(load.cut_sets or load.storage_sets for load in self.loads)

    def worst_first(self) -> list[LoadReliability]:
        def badness(load: LoadReliability) -> tuple[float, ...]:
            bounds = load.outage.unavailability or Bounds(0.0, 0.0)
            counts = (len(load.single_points_of_failure), not load.n_plus_1, len(load.cut_sets))
            return (load.cut_sets == ((),), bounds.low + (load.outage.on_storage or 0.0), *counts)

        return sorted(self.loads, key=badness, reverse=True)

    def summary(self) -> dict[str, Any]:
        """`to_dict` without the loads."""
        return StudyResult.to_dict(self) | {
            "order": self.order,
            "examined": self.examined,
            "elements": list(self.elements),
            "partial": self.partial,
            "without_rates": list(self.without_rates),
            "unsolved": list(map(list, self.unsolved)),
            "doubt": self.doubt and asdict(self.doubt),
            "any_load": self.any_load.to_dict(),
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {"loads": [load.to_dict() for load in self.loads]}

    def to_report(self, options: RenderOptions) -> Report:
        return reliability_report(self, options)
