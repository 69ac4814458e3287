"""The risk of one link, source or group."""

from typing import Any

from attrs import field, frozen

from fluidgraph_plugins.reliability.renewal.failures import Kind
from fluidgraph_plugins.segments.boundaries import Segment


@frozen
class LinkRisk:
    """Without a repair time nothing is known of a failure. An unsolved one holds only what was found until then."""

    link_id: str
    failures_per_year: float | None
    repair_time: int | None
    supported: bool | None = None
    customers_out: float | None = None
    """At the worst start."""
    critical_loads: tuple[str, ...] = ()
    customer_hours: float | None = None
    """For one failure, as is the volume."""
    undelivered_volume: float | None = None
    loads: tuple[str, ...] = field(default=(), repr=False)
    """Those that it harms at any start."""
    stopped: tuple[int, ...] = field(default=(), repr=False)
    kind: Kind = "link"
    section: Segment | None = field(default=None, repr=False, eq=False)
    """What a link's repair shuts."""
    dry_customer_hours: float | None = None
    minutes: float | None = None
    """What one failure adds to the minutes per property."""

    @property
    def is_ranked(self) -> bool:
        return self.failures_per_year is not None and self.repair_time is not None

    @property
    def customer_hours_per_year(self) -> float | None:
        return self._yearly(self.customer_hours)

    @property
    def undelivered_volume_per_year(self) -> float | None:
        return self._yearly(self.undelivered_volume)

    @property
    def dry_customer_hours_per_year(self) -> float | None:
        return self._yearly(self.dry_customer_hours)

    @property
    def minutes_per_property(self) -> float | None:
        return self._yearly(self.minutes)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED} | {"critical_loads": list(self.critical_loads)}

    def _yearly(self, once: float | None) -> float | None:
        return None if once is None or self.failures_per_year is None else once * self.failures_per_year


YEARLY = (
    "customer_hours_per_year",
    "dry_customer_hours_per_year",
    "minutes_per_property",
    "undelivered_volume_per_year",
)
_ONCE = ("customers_out", "customer_hours", "dry_customer_hours", "undelivered_volume")
_SAVED = ("link_id", "kind", "supported", "failures_per_year", "repair_time", *_ONCE, *YEARLY)
