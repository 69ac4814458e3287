"""What a reliability study finds for each load."""

from typing import Any

from attrs import asdict, frozen

from fluidgraph_core import Doubt
from fluidgraph_core.results import plain_rows

HOURS_A_YEAR = 8760.0
Failures = tuple[str, ...]


@frozen
class Bounds:
    low: float
    high: float


@frozen
class DoubtfulCase:
    failed: Failures
    doubts: tuple[Doubt, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"failed": list(self.failed), "doubts": plain_rows(self.doubts)}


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
    """Whether no single failure puts it out of service or, at an instant, leaves it on storage; null if not known."""
    cut_sets: tuple[Failures, ...]
    """The minimal ones, smallest first. At an instant, a load that fails already has the empty set alone."""
    storage_sets: tuple[Failures, ...]
    """The minimal combinations that leave it in service, but on tanks alone."""
    outage: Outage
    own_failures: tuple[str, ...] = ()
    """Those of an exchanger's cut sets that are one part of its own branch."""
    services: tuple[str, ...] = ()
    """Those that take its place in the verdict."""
    doubts: tuple[Doubt, ...] = ()
    """Those that keep `n_plus_1` from being true."""

    @property
    def single_points_of_failure(self) -> tuple[str, ...]:
        return tuple(
            cut_set[0] for cut_set in self.cut_sets if len(cut_set) == 1 and cut_set[0] not in self.own_failures
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "load_id": self.load_id,
            "n_plus_1": self.n_plus_1,
            "single_points_of_failure": list(self.single_points_of_failure),
            "own_failures": list(self.own_failures),
            "services": list(self.services),
            "doubts": plain_rows(self.doubts),
            "cut_sets": list(map(list, self.cut_sets)),
            "storage_sets": list(map(list, self.storage_sets)),
        } | self.outage.to_dict()


@frozen(kw_only=True)
class ServiceReliability(LoadReliability):
    """Its own id is its `load_id`."""

    loads: tuple[str, ...]
    needs: int

    def to_dict(self) -> dict[str, Any]:
        return {"load_id": self.load_id, "loads": list(self.loads), "needs": self.needs} | LoadReliability.to_dict(self)
